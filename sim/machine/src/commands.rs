//! Follows the commands that the unit takes, to count their multiply-adds and to say who issued one that fails.
//!
//! It checks nothing: that is the unit's work, and the first refusal ends the run.

use std::collections::VecDeque;
use std::ops::Range;

use warpmesh_engine::{OperandRegisters, Requests, Responses, Unmapped};
use warpmesh_isa::fields::{
    config, config_execute, config_load, config_store, local, loop_bounds, loop_pair, loop_ws, tile, transfer,
};
use warpmesh_isa::map::{GARBAGE_ADDRESS, register};
use warpmesh_isa::{Command, Config, ConfigKind, Element, Field, Opcode, cisc};
use warpmesh_simt::Site;

use crate::Issued;

/// Far more commands than the unit's queues hold.
const REMEMBERED: usize = 1024;

pub struct CommandLog {
    config: Config,
    cisc: Vec<cisc::Expansion>,
    operands: OperandRegisters,
    /// The core and warp that have begun to write a command's registers.
    writer: Option<(u32, u32)>,
    /// Whether one warp has ever written a register in the middle of another's command.
    has_rivals: bool,
    recent: VecDeque<Entry>,
    /// Commands after CISC expansion, as ERROR_INDEX counts them.
    expanded: u32,
    issued: u64,
    latest: Option<(Site, Issued)>,
    macs: u64,
    output_stationary: bool,
    preload: Command,
    loads: [Command; 4],
    store: Command,
    slots: [Slot; 2],
    loops: usize,
}

/// One command, after CISC expansion.
pub struct Entry {
    pub site: Site,
    pub issued: Issued,
    /// `None` for an undefined CISC word.
    pub command: Option<Command>,
    reads: [Matrix; 3],
    writes: Matrix,
}

/// The latest of each command that sets up a loop.
#[derive(Clone, Copy, Default)]
struct Slot {
    bounds: Command,
    /// For A and B, then for D and C.
    addresses: [Command; 2],
    strides: [Command; 2],
}

/// Rows in main memory.
#[derive(Clone, Copy, Default)]
struct Matrix {
    address: u32,
    stride: u32,
    rows: u32,
    row_bytes: u32,
}

impl Matrix {
    /// From its lowest byte to its highest. A stride with its top bit set goes downwards.
    fn span(&self) -> Option<Range<u64>> {
        let first = u64::from(self.address);
        let last = first.saturating_add_signed(i64::from(self.rows.checked_sub(1)?) * i64::from(self.stride as i32));
        Some(first.min(last)..first.max(last) + u64::from(self.row_bytes))
    }

    fn overlaps(&self, access: Unmapped) -> bool {
        let mut starts = (0..self.rows).map(|row| self.address.wrapping_add(row.wrapping_mul(self.stride)));
        starts.any(|start| {
            access.address.wrapping_sub(start) < self.row_bytes
                || (start.wrapping_sub(access.address) as usize) < access.bytes
        })
    }
}

impl CommandLog {
    pub fn new(config: &Config) -> Self {
        Self {
            config: config.clone(),
            cisc: cisc::table(config),
            operands: OperandRegisters::default(),
            writer: None,
            has_rivals: false,
            recent: VecDeque::new(),
            expanded: 0,
            issued: 0,
            latest: None,
            macs: 0,
            output_stationary: false,
            preload: Command::default(),
            loads: Default::default(),
            store: Command::default(),
            slots: Default::default(),
            loops: 0,
        }
    }

    pub fn macs(&self) -> u64 {
        self.macs
    }

    /// How many commands and CISC words the unit has taken.
    pub fn issued(&self) -> u64 {
        self.issued
    }

    pub fn has_rivals(&self) -> bool {
        self.has_rivals
    }

    pub fn latest(&self) -> Option<(Site, Issued)> {
        self.latest
    }

    /// The spans of main memory that the latest command uses, each with whether it is written.
    pub fn latest_spans(&self) -> impl Iterator<Item = (Range<u64>, bool)> {
        let uses = |entry: &Entry| entry.reads.map(|it| (it, false)).into_iter().chain([(entry.writes, true)]);
        self.recent.back().map(uses).into_iter().flatten().filter_map(|(it, is_write)| Some((it.span()?, is_write)))
    }

    /// The command that ERROR_INDEX names.
    pub fn numbered(&self, index: u32) -> Option<&Entry> {
        self.recent.iter().nth_back(self.expanded.wrapping_sub(index).wrapping_sub(1) as usize)
    }

    /// The first remembered command that reads, or writes, some of these bytes.
    pub fn toucher(&self, access: Unmapped, is_write: bool) -> Option<&Entry> {
        self.recent.iter().find(|entry| {
            if is_write { entry.writes.overlaps(access) } else { entry.reads.iter().any(|it| it.overlaps(access)) }
        })
    }

    /// Notes what the unit took in one cycle.
    pub fn watch(&mut self, requests: &Requests, responses: &Responses, site: Site) {
        if let Some(write) = requests.write.filter(|_| responses.write_taken) {
            let writer = (site.core, site.warp);
            self.has_rivals |= self.writer.is_some_and(|it| it != writer);
            self.writer = (!matches!(write.offset, register::INST | register::CISC)).then_some(writer);
            match write.offset {
                register::INST => self.take(site, Issued::Command(self.operands.command(write.value))),
                register::CISC => self.take(site, Issued::Cisc(write.value)),
                _ => self.operands.write(write),
            }
        }
        if let Some(command) = requests.command.filter(|_| responses.command_taken) {
            self.take(site, Issued::Command(command));
        }
    }

    fn take(&mut self, site: Site, issued: Issued) {
        self.issued += 1;
        self.latest = Some((site, issued));
        match issued {
            Issued::Command(command) => self.remember(site, issued, Some(command)),
            Issued::Cisc(word) => match cisc::expand(&self.cisc, word) {
                Some(commands) => commands.into_iter().for_each(|command| self.remember(site, issued, Some(command))),
                None => self.remember(site, issued, None),
            },
        }
    }

    fn remember(&mut self, site: Site, issued: Issued, command: Option<Command>) {
        let mut entry = Entry { site, issued, command, reads: Default::default(), writes: Matrix::default() };
        if let Some(command) = command {
            self.follow(command, &mut entry);
        }
        if self.recent.len() == REMEMBERED {
            self.recent.pop_front();
        }
        self.recent.push_back(entry);
        self.expanded = self.expanded.wrapping_add(1);
    }

    fn follow(&mut self, command: Command, entry: &mut Entry) {
        let slot = &mut self.slots[self.loops % 2];
        match command.opcode() {
            Some(Opcode::Config) => self.configure(command),
            Some(Opcode::Mvin) => entry.reads[0] = self.loaded(command, 0),
            Some(Opcode::Mvin2) => entry.reads[0] = self.loaded(command, 1),
            Some(Opcode::Mvin3) => entry.reads[0] = self.loaded(command, 2),
            Some(Opcode::Mvout) => {
                let is_wide = local::ACCUMULATOR.is_set(command.rs2) && local::FULL_WIDTH.is_set(command.rs2);
                entry.writes = self.moved(command, self.store.get(config_store::STRIDE), is_wide);
                if self.store.flag(config_store::POOL_STRIDE) {
                    use config_store::*;
                    let [rows, columns, pitch] =
                        [POOLED_ROWS, POOLED_COLUMNS, POOL_OUT_DIM].map(|it| self.store.get(it) as u32);
                    entry.writes.rows = rows.saturating_sub(1) * pitch + columns;
                }
            }
            Some(Opcode::Preload) => self.preload = command,
            Some(Opcode::ComputePreloaded | Opcode::ComputeAccumulated) => self.compute(command),
            Some(Opcode::LoopBounds) => slot.bounds = command,
            Some(Opcode::LoopAddressesAb) => slot.addresses[0] = command,
            Some(Opcode::LoopAddressesDc) => slot.addresses[1] = command,
            Some(Opcode::LoopStridesAb) => slot.strides[0] = command,
            Some(Opcode::LoopStridesDc) => slot.strides[1] = command,
            Some(Opcode::LoopWs) => self.run_loop(command, entry),
            _ => {}
        }
    }

    fn configure(&mut self, command: Command) {
        let is = |kind: ConfigKind| command.get(config::KIND) == kind as u64;
        if is(ConfigKind::Execute) && !command.flag(config_execute::STEPS_ONLY) {
            self.output_stationary = !command.flag(config_execute::WEIGHT_STATIONARY);
        } else if is(ConfigKind::Load) {
            self.loads[command.get(config_load::STATE) as usize] = command;
        } else if is(ConfigKind::Store) {
            self.store = command;
        }
    }

    fn element_bytes(&self, is_wide: bool) -> u32 {
        if is_wide { Element::ACCUMULATOR_BYTES } else { self.config.element.bytes() }
    }

    fn loaded(&self, command: Command, state: usize) -> Matrix {
        let state = self.loads[state];
        let is_wide = local::ACCUMULATOR.is_set(command.rs2) && !state.flag(config_load::SHRUNK);
        let reads_nothing = !command.flag(transfer::MAIN_ADDRESS);
        if reads_nothing { Matrix::default() } else { self.moved(command, state.get(config_load::STRIDE), is_wide) }
    }

    fn moved(&self, command: Command, stride: u64, is_wide: bool) -> Matrix {
        Matrix {
            address: command.get(transfer::MAIN_ADDRESS) as u32,
            stride: stride as u32,
            rows: tile::ROWS.get(command.rs2) as u32,
            row_bytes: tile::COLUMNS.get(command.rs2) as u32 * self.element_bytes(is_wide),
        }
    }

    fn compute(&mut self, command: Command) {
        let side = |word: u64, field: Field| field.get(word).min(self.config.dim.into());
        let operand = |word: u64| tile::ADDRESS.get(word) != GARBAGE_ADDRESS.into();
        // B comes with the command when the output stays. When the weights stay, C is as wide as they are.
        let as_wide = if self.output_stationary { command.rs2 } else { self.preload.rs2 };
        if operand(command.rs1) && operand(as_wide) {
            let macs = side(command.rs1, tile::ROWS) * side(command.rs1, tile::COLUMNS) * side(as_wide, tile::COLUMNS);
            self.macs = self.macs.saturating_add(macs);
        }
    }

    fn run_loop(&mut self, command: Command, entry: &mut Entry) {
        use {loop_bounds::*, loop_pair::*, loop_ws::*};
        let slot = self.slots[self.loops % 2];
        self.loops += 1;
        let side = |blocks, pad| {
            (slot.bounds.get(blocks) as u32 * self.config.dim).saturating_sub(slot.bounds.get(pad) as u32)
        };
        let (m, n, k) = (side(I, PAD_I), side(J, PAD_J), side(K, PAD_K));
        let is_sum = command.flag(RESADD);
        if !is_sum && !command.flag(SKIP_COMPUTE) {
            self.macs = self.macs.saturating_add((u64::from(m) * u64::from(n)).saturating_mul(k.into()));
        }

        let matrix = |skip: Field, pair: usize, half: Field, (rows, columns): (u32, u32), is_wide: bool| {
            let (address, bytes) = (slot.addresses[pair].get(half) as u32, self.element_bytes(is_wide));
            let rows = if command.flag(skip) || address == 0 { 0 } else { rows };
            let stride = (slot.strides[pair].get(half) as u32).wrapping_mul(bytes);
            Matrix { address, stride, rows, row_bytes: columns * bytes }
        };
        let stored = |transposed: Field, rows, columns| match () {
            () if is_sum => (m, n),
            () if command.flag(transposed) => (columns, rows),
            () => (rows, columns),
        };
        entry.reads = [
            matrix(SKIP_LOAD_A, 0, FIRST, stored(TRANSPOSE_A, m, k), false),
            matrix(SKIP_LOAD_B, 0, SECOND, stored(TRANSPOSE_B, k, n), false),
            matrix(SKIP_LOAD_D, 1, FIRST, (m, n), !command.flag(LOW_D)),
        ];
        if !command.flag(SPAD_ONLY) {
            entry.writes = matrix(SKIP_STORE, 1, SECOND, (m, n), command.flag(FULL_C));
        }
    }
}
