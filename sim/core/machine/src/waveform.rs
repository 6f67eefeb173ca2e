//! The cores' half of a waveform.
//!
//! Cycle `n` lasts from `10 * n` ns until the next. What the unit shows after that cycle's clock edge appears in cycle
//! `n + 1`, where the Verilated design's own signals have it.

use std::io;
use std::ops::Range;

use vcd::{IdCode, TimescaleUnit, Value};
use warpmesh_engine::{CYCLE_NS, Line, Requests, Responses, SignalSink};
use warpmesh_isa::Config;
use warpmesh_isa::fields::instruction;
use warpmesh_isa::map::{REGISTERS_BYTES, SHARED_LINE_BYTES};
use warpmesh_simt::Inspect;

use crate::{CoreEvent, Event, Issued, Program};

const IN_MEMORY: &str = "the text is kept in memory";

/// The signals of each warp, in the order in which they are declared.
#[derive(Clone, Copy)]
enum WarpSignal {
    Issue,
    Pc,
    Lanes,
    CommandTaken,
    Command,
    CiscTaken,
    Cisc,
}

const WARP_SIGNALS: usize = WarpSignal::Cisc as usize + 1;

/// Follows a cluster's events, and writes its warps and its unit's ports as a VCD.
pub(crate) struct Waveform {
    out: vcd::Writer<Vec<u8>>,
    sink: SignalSink,
    pub window: Range<u64>,
    cores: u32,
    warps_per_core: u32,
    line_bits: u32,
    /// The warps' signals, warp by warp, and then the ports'.
    signals: Vec<Signal>,
    first_port: usize,
    /// Signals that have been set since they were last written.
    changed: Vec<usize>,
    /// Signals that are high for this cycle alone.
    pulses: Vec<usize>,
    last_responses: Responses,
    /// The cycle after the last one recorded.
    end: Option<u64>,
}

struct Signal {
    id: IdCode,
    width: u32,
    /// Little-endian.
    value: Line,
    written: Option<Line>,
    is_listed: bool,
}

impl Waveform {
    /// Writes the header. It records nothing until it is given a window.
    pub fn new(config: &Config, program: &Program, sink: SignalSink) -> Self {
        let [cores, warps, lanes] = if program.is_rv64() { [1; 3] } else { [config.cores, config.warps, config.lanes] };
        let mut it = Self {
            out: vcd::Writer::new(Vec::new()),
            sink,
            window: 0..0,
            cores,
            warps_per_core: warps,
            line_bits: (config.scratchpad_bytes() / SHARED_LINE_BYTES).max(2).ilog2(),
            signals: Vec::new(),
            first_port: (cores * warps) as usize * WARP_SIGNALS,
            changed: Vec::new(),
            pulses: Vec::new(),
            last_responses: Responses::default(),
            end: None,
        };
        it.write_header(lanes).expect(IN_MEMORY);
        it
    }

    fn write_header(&mut self, lanes: u32) -> io::Result<()> {
        let per_warp: [_; WARP_SIGNALS] = [
            ("issue", 1),
            ("pc", 32),
            ("lanes", lanes),
            ("command_taken", 1),
            ("command", instruction::OPCODE.width as u32),
            ("cisc_taken", 1),
            ("cisc", 32),
        ];
        self.out.timescale(1, TimescaleUnit::NS)?;
        self.out.add_module("cluster")?;
        for core in 0..self.cores {
            self.out.add_module(&format!("core{core}"))?;
            (0..self.warps_per_core).try_for_each(|warp| self.declare(&format!("warp{warp}"), &per_warp))?;
            self.out.upscope()?;
        }
        let ports = self.ports(0, &Requests::default(), &Responses::default());
        self.declare("ports", &ports.map(|(name, width, _)| (name, width)))?;
        self.out.upscope()?;
        self.out.enddefinitions()
    }

    /// Gives the sink all that comes before the cycle `until`, and returns whether it wants more.
    pub fn hand_over(&mut self, until: u64) -> bool {
        if let Some(end) = self.end.take_if(|_| until >= self.window.end) {
            self.out.timestamp(end * CYCLE_NS).expect(IN_MEMORY);
        }
        (self.sink)(&std::mem::take(self.out.writer()), until)
    }

    /// Learns what the warps last issued, after cycles in which it was not told.
    pub fn catch_up(&mut self, warps: &dyn Inspect) {
        for (index, position) in (0..warps.warps()).map(|index| (index as u32, warps.position(index))) {
            let lanes = if position.enabled == 0 { 0 } else { position.latest.lanes };
            let values = [(WarpSignal::Pc, position.latest.pc), (WarpSignal::Lanes, lanes)];
            self.set_warp(index / self.warps_per_core, index % self.warps_per_core, None, &values);
        }
    }

    fn declare(&mut self, scope: &str, signals: &[(&str, u32)]) -> io::Result<()> {
        self.out.add_module(scope)?;
        for &(name, width) in signals {
            let id = self.out.add_wire(width, name)?;
            self.changed.push(self.signals.len());
            self.signals.push(Signal { id, width, value: Line::default(), written: None, is_listed: true });
        }
        self.out.upscope()
    }

    /// The name, width and value of each port.
    fn ports(&self, cycle: u64, requests: &Requests, responses: &Responses) -> [(&'static str, u32, Line); 23] {
        let (write, command, shared) = (requests.write, requests.command, requests.shared);
        let before = &self.last_responses;
        let offset_bits = REGISTERS_BYTES.ilog2();
        [
            ("cycle", 64, number(cycle)),
            ("reg_write_valid", 1, number(write.is_some())),
            ("reg_write_taken", 1, number(responses.write_taken)),
            ("reg_write_offset", offset_bits, number(write.map_or(0, |it| it.offset))),
            ("reg_write_data", 32, number(write.map_or(0, |it| it.value))),
            ("reg_read_valid", 1, number(requests.read.is_some())),
            ("reg_read_offset", offset_bits, number(requests.read.unwrap_or(0))),
            ("reg_read_data", 32, number(before.read_value)),
            ("cmd_valid", 1, number(command.is_some())),
            ("cmd_taken", 1, number(responses.command_taken)),
            ("cmd_funct", instruction::OPCODE.width as u32, number(command.map_or(0, |it| it.number))),
            ("cmd_rs1", 64, number(command.map_or(0, |it| it.rs1))),
            ("cmd_rs2", 64, number(command.map_or(0, |it| it.rs2))),
            ("cmd_result", 32, number(before.command_result)),
            ("smem_valid", 1, number(shared.is_some())),
            ("smem_taken", 1, number(responses.shared_taken)),
            ("smem_line", self.line_bits, number(shared.map_or(0, |it| it.line))),
            ("smem_strobe", SHARED_LINE_BYTES, number(shared.map_or(0, |it| it.strobe))),
            ("smem_wdata", 8 * SHARED_LINE_BYTES, shared.map(|it| it.data).unwrap_or_default()),
            ("smem_rvalid", 1, number(before.shared_data.is_some())),
            ("smem_rdata", 8 * SHARED_LINE_BYTES, before.shared_data.unwrap_or_default()),
            ("busy", 1, number(before.busy)),
            ("error", 1, number(before.error)),
        ]
    }

    fn set(&mut self, index: usize, value: Line) {
        let signal = &mut self.signals[index];
        signal.value = value;
        if !std::mem::replace(&mut signal.is_listed, true) {
            self.changed.push(index);
        }
    }

    fn set_warp(&mut self, core: u32, warp: u32, pulse: Option<WarpSignal>, values: &[(WarpSignal, u32)]) {
        let first = (core % self.cores * self.warps_per_core + warp) as usize * WARP_SIGNALS;
        values.iter().for_each(|&(signal, value)| self.set(first + signal as usize, number(value)));
        if let Some(pulse) = pulse {
            self.set(first + pulse as usize, number(true));
            self.pulses.push(first + pulse as usize);
        }
    }

    fn write_cycle(&mut self, cycle: u64) -> io::Result<()> {
        self.end = Some(cycle + 1);
        self.out.timestamp(cycle * CYCLE_NS)?;
        for index in self.changed.drain(..) {
            let signal = &mut self.signals[index];
            signal.is_listed = false;
            if signal.written.replace(signal.value) == Some(signal.value) {
                continue;
            }
            let bit = |index: u32| signal.value[index as usize / 8] >> (index % 8) & 1 != 0;
            if signal.width == 1 {
                self.out.change_scalar(signal.id, bit(0))?;
            } else {
                let highest = (0..signal.width).rfind(|&index| bit(index)).unwrap_or(0);
                self.out.change_vector(signal.id, (0..=highest).rev().map(|index| Value::from(bit(index))))?;
            }
        }
        Ok(())
    }

    /// Takes one of its cluster's events. [`Event::Ports`] ends a cycle.
    pub fn observe(&mut self, cycle: u64, event: &Event<'_>) {
        use WarpSignal::*;
        match *event {
            _ if cycle >= self.window.end => {}
            Event::Core(CoreEvent::Issue { core, warp, pc, lanes }) => {
                self.set_warp(core, warp, Some(Issue), &[(Pc, pc), (Lanes, lanes)]);
            }
            Event::Core(CoreEvent::Stop { core, warp }) => self.set_warp(core, warp, None, &[(Lanes, 0)]),
            Event::Command { site, issued: Issued::Command(command) } => {
                self.set_warp(site.core, site.warp, Some(CommandTaken), &[(Command, command.number.into())]);
            }
            Event::Command { site, issued: Issued::Cisc(word) } => {
                self.set_warp(site.core, site.warp, Some(CiscTaken), &[(Cisc, word)]);
            }
            Event::Ports { requests, responses } => {
                if cycle >= self.window.start {
                    for (index, (.., value)) in self.ports(cycle, requests, responses).into_iter().enumerate() {
                        self.set(self.first_port + index, value);
                    }
                    self.write_cycle(cycle).expect(IN_MEMORY);
                }
                self.last_responses = *responses;
                while let Some(pulse) = self.pulses.pop() {
                    self.set(pulse, number(false));
                }
            }
            _ => {}
        }
    }
}

fn number(value: impl Into<u64>) -> Line {
    let mut bytes = Line::default();
    bytes[..8].copy_from_slice(&value.into().to_le_bytes());
    bytes
}
