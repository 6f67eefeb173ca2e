//! Reads the hardware's probes and its AXI port into the [`Log`], and gives the monitors the [`Signals`] of each cycle.

use std::collections::VecDeque;

use warpmesh_commands::Memory;
use warpmesh_cosim::{Handle, Simulation};
use warpmesh_isa::Config;

use crate::bus::{Bus, BusWatch};
use crate::log::{Access, Log, Path, RowRead};
use crate::memories::Memories;

/// In the order of [`warpmesh_commands::Queue`].
pub const QUEUES: [&str; 3] = ["load", "execute", "store"];

/// One queue in one cycle. Arrays of three are indexed by [`warpmesh_commands::Queue`].
#[derive(Clone, Copy, Default)]
pub struct QueueState {
    /// Unfinished jobs, counting one that is `done` in this cycle.
    pub jobs: u32,
    pub running: bool,
    pub done: bool,
    /// The queues whose jobs hold up the next one here.
    pub waits_for: [bool; 3],
}

/// The unit's state in one cycle, before the clock edge.
#[derive(Clone, Copy, Default)]
pub struct Signals {
    pub busy: bool,
    pub error: bool,
    pub occupancy: u32,
    pub queues: [QueueState; 3],
    pub bus: Bus,
    /// The index and cause of a command that is being refused.
    pub refusal: Option<(u32, u8)>,
    /// An engine accesses a memory, or finishes a job.
    pub moves: bool,
}

/// The probes of one write port.
struct WriteProbe {
    happens: Handle,
    address: Handle,
    strobe: Handle,
    data: Handle,
}

impl WriteProbe {
    fn find(sim: &Simulation, name: &str) -> Self {
        let [happens, address, strobe, data] =
            ["", "_address", "_strobe", "_data"].map(|part| sim.port(&format!("probe_{name}{part}")));
        Self { happens, address, strobe, data }
    }

    fn sample(&self, sim: &Simulation, cycle: u64) -> Option<Access> {
        sim.is_high(self.happens).then(|| Access {
            cycle,
            address: sim.get(self.address) as u32,
            strobe: sim.get(self.strobe).into(),
            data: sim.bytes(self.data).to_vec(),
        })
    }
}

/// The probes of one queue.
struct QueueProbe {
    jobs: Handle,
    running: Handle,
    done: Handle,
    waits_for: [Handle; 3],
}

impl QueueProbe {
    fn find(sim: &Simulation, name: &str) -> Self {
        let probe = |part: &str| sim.port(&format!("probe_{name}_{part}"));
        let waits_for = QUEUES.map(|other| probe(&format!("waits_for_{other}")));
        Self { jobs: probe("jobs"), running: probe("running"), done: probe("done"), waits_for }
    }

    fn sample(&self, sim: &Simulation) -> QueueState {
        let [load, execute, store] = self.waits_for;
        QueueState {
            jobs: sim.get(self.jobs) as u32,
            running: sim.is_high(self.running),
            done: sim.is_high(self.done),
            waits_for: [sim.is_high(load), sim.is_high(execute), sim.is_high(store)],
        }
    }
}

pub struct Watch {
    /// Whether a read happens, and its row.
    readers: [[Handle; 2]; 4],
    /// Without a path, a write comes out of the accumulator's pipeline.
    writers: Vec<(Memory, Option<Path>, WriteProbe)>,
    adders: [(Path, Handle); 2],
    /// Whose writes are in the accumulator's pipeline.
    adding: VecDeque<Path>,
    serves_cores: Handle,
    reads_sums: Handle,
    queues: [QueueProbe; 3],
    refusal_index: Handle,
    refusal_cause: Handle,
    busy: Handle,
    error: Handle,
    occupancy: Handle,
    bus: BusWatch,
}

impl Watch {
    pub fn new(sim: &Simulation, config: &Config) -> Self {
        let probe = |name: &str| sim.port(&format!("probe_{name}"));
        let mut writers = vec![
            (Memory::Scratchpad, Some(Path::LoadRow), "write_load"),
            (Memory::Scratchpad, Some(Path::CopyRow), "write_store"),
            (Memory::Accumulator, Some(Path::LoadReplace), "replace_sum"),
            (Memory::Accumulator, None, "write_sum"),
        ];
        if config.features.compute_to_scratchpad {
            writers.push((Memory::Scratchpad, Some(Path::ExecuteRow), "write_execute"));
        }
        Self {
            readers: ["read_a", "read_b", "read_d", "read_store"]
                .map(|it| [probe(it), probe(&format!("{it}_address"))]),
            writers: writers.into_iter().map(|(memory, path, it)| (memory, path, WriteProbe::find(sim, it))).collect(),
            adders: [(Path::LoadAdd, probe("load_adds")), (Path::ExecuteSum, probe("execute_adds"))],
            adding: VecDeque::new(),
            serves_cores: probe("serves_cores"),
            reads_sums: probe("reads_sums"),
            queues: QUEUES.map(|name| QueueProbe::find(sim, name)),
            refusal_index: probe("refusal_index"),
            refusal_cause: probe("refusal_cause"),
            busy: sim.port("busy"),
            error: sim.port("error"),
            occupancy: probe("occupancy"),
            bus: BusWatch::new(sim, config.axi_bytes),
        }
    }

    /// Logs what happens at the coming clock edge. Reads go first, since they see what was there before it.
    pub fn sample(&mut self, sim: &Simulation, cycle: u64, log: &mut Log, memories: &mut Memories) -> Signals {
        let bus = self.bus.sample(sim, cycle, log);
        let mut moves = bus.moves() || sim.is_high(self.reads_sums);
        for (&[happens, row], reads) in self.readers.iter().zip(&mut log.reads) {
            if sim.is_high(happens) {
                let row = sim.get(row) as u32;
                reads.push_back(RowRead { cycle, row, from_cores: memories.stored_by_cores(row) });
                moves = true;
            }
        }
        if sim.is_high(self.serves_cores) {
            memories.serve(cycle);
        }
        for (memory, path, probe) in &self.writers {
            if let Some(write) = probe.sample(sim, cycle) {
                memories.write(*memory, &write);
                let path = path.or_else(|| self.adding.pop_front()).unwrap_or(Path::ExecuteSum);
                log.writes[path as usize].push_back(write);
                moves = true;
            }
        }
        self.adding.extend(self.adders.iter().filter(|(_, enters)| sim.is_high(*enters)).map(|(path, _)| *path));

        let mut queues = [QueueState::default(); 3];
        for ((state, probe), finished) in queues.iter_mut().zip(&self.queues).zip(&mut log.finished) {
            *state = probe.sample(sim);
            *finished += u32::from(state.done);
            moves |= state.done;
        }
        let cause = sim.get(self.refusal_cause) as u8;
        Signals {
            busy: sim.is_high(self.busy),
            error: sim.is_high(self.error),
            occupancy: sim.get(self.occupancy) as u32,
            queues,
            bus,
            refusal: (cause != 0).then(|| (sim.get(self.refusal_index) as u32, cause)),
            moves,
        }
    }

    /// Forgets what was under way.
    pub fn reset(&mut self, log: &mut Log) {
        self.adding.clear();
        self.bus.reset(log);
    }
}
