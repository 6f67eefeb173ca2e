//! Checks the outputs that only tell of the unit: the counters, `activity_*`, `irq` and the fixed signals of AXI.

use warpmesh_cosim::{Error, Handle, Library, Simulation};
use warpmesh_engine::{Activity, Responses};
use warpmesh_hdl::Direction;
use warpmesh_isa::fields::interrupts;
use warpmesh_isa::{Command, Config, MeshState};

use super::counters::{Counters, Moment};

const ENGINES: [&str; 3] = ["load", "execute", "store"];

/// Cycles that `irq` may take to follow its causes.
const IRQ_LAG: u64 = 2;

/// The attributes of every burst: ID 0, not exclusive, modifiable but not bufferable, and unprivileged data.
const ATTRIBUTES: [(&str, u64); 4] = [("id", 0), ("lock", 0), ("cache", 0b0010), ("prot", 0)];

/// The random states that a reset is tried on.
const POWER_UPS: u64 = 16;

pub struct StatusMonitor {
    running: [Handle; 3],
    jobs: [Handle; 3],
    /// Whether the next product waits for each engine.
    waits: [Handle; 3],
    adds: Handle,
    /// The signals that are all high when a read burst starts, a read burst ends, and likewise for writes.
    bursts: [Vec<Handle>; 4],
    irq: Handle,
    now: Moment,
    outstanding: [u32; 2],
    waiting: [bool; 3],
    /// Cycles in which the mesh was said to be busy, less the rows that it has given the accumulator.
    spare_rows: u64,
    counters: Counters,
    /// What `irq` should be, and for how many cycles that has held.
    due_irq: (Option<bool>, u64),
}

impl StatusMonitor {
    pub fn new(sim: &Simulation) -> Self {
        let probes = |name: fn(&str) -> String| ENGINES.map(|engine| sim.port(&format!("probe_{}", name(engine))));
        let bursts = [
            &["arvalid", "arready"][..],
            &["rvalid", "rready", "rlast"],
            &["awvalid", "awready"],
            &["bvalid", "bready"],
        ];
        Self {
            running: probes(|engine| format!("{engine}_running")),
            jobs: probes(|engine| format!("{engine}_jobs")),
            waits: probes(|engine| format!("execute_waits_for_{engine}")),
            adds: sim.port("probe_execute_adds"),
            bursts: bursts.map(|signals| signals.iter().map(|signal| sim.port(&format!("m_axi_{signal}"))).collect()),
            irq: sim.port("irq"),
            now: Moment::default(),
            outstanding: [0; 2],
            waiting: [false; 3],
            spare_rows: 0,
            counters: Counters::default(),
            due_irq: (None, 0),
        }
    }

    /// Sees the ports just before the clock's edge.
    pub fn sample(&mut self, sim: &Simulation) -> Result<(), String> {
        let [reads_outstanding, writes_outstanding] = self.outstanding;
        let (running, jobs) = (self.running.map(|port| sim.is_high(port)), self.jobs.map(|port| sim.get(port) as u32));
        self.now = Moment { running, jobs, reads_outstanding, writes_outstanding };
        self.waiting = self.waits.map(|port| sim.is_high(port));
        for (count, pair) in self.outstanding.iter_mut().zip(self.bursts.chunks(2)) {
            let [starts, ends] = [0, 1].map(|it| pair[it].iter().all(|&port| sim.is_high(port)));
            *count = *count + u32::from(starts) - u32::from(ends);
        }
        if (reads_outstanding > 0 && !running[0]) || (writes_outstanding > 0 && !running[2]) {
            return Err("an engine is said to be idle while one of its bursts is outstanding".into());
        }
        if (0..3).any(|engine| running[engine] && jobs[engine] == 0) {
            return Err("an engine that has no job is said to be running".into());
        }
        let spare = self.spare_rows.checked_sub(sim.get(self.adds));
        self.spare_rows = spare.ok_or("more rows left the mesh than `activity_mesh` says that it took")?;
        Ok(())
    }

    /// Sees the outputs after the edge. `taken` is a COUNTER command of this cycle, and `enables` the value of
    /// INTERRUPTS, unless a write to it is under way.
    pub fn check(
        &mut self,
        sim: &Simulation,
        responses: &Responses,
        taken: Option<Command>,
        enables: Option<u32>,
    ) -> Result<(), String> {
        let found = responses.command_result;
        if let Some(expected) = self.counters.clock(self.now, taken).filter(|&expected| expected != found) {
            return Err(format!("a counter reads {found} instead of {expected}"));
        }
        self.check_activity(responses.activity)?;

        let causes = interrupts::DONE.put((!responses.busy).into()) | interrupts::ERROR.put(responses.error.into());
        let due = enables.map(|enables| enables & causes as u32 != 0);
        self.due_irq = (due, if due == self.due_irq.0 { self.due_irq.1 + 1 } else { 0 });
        // Nothing is enabled after reset, so there is no lag to allow for.
        let is_settled = self.due_irq.1 >= IRQ_LAG || sim.cycle() <= IRQ_LAG;
        if is_settled && due == Some(!sim.is_high(self.irq)) {
            return Err(format!("`irq` is {} with INTERRUPTS {:#x}", sim.get(self.irq), enables.unwrap_or(0)));
        }
        Ok(())
    }

    fn check_activity(&mut self, found: Activity) -> Result<(), String> {
        let [loading, executing, storing] = self.now.running;
        let mesh = match (self.waiting, found.mesh) {
            (_, state @ (MeshState::Busy | MeshState::Bank)) if executing => state,
            ([true, _, _], _) => MeshState::Load,
            ([_, _, true], _) => MeshState::Store,
            ([_, true, _], _) => MeshState::Bank,
            _ if loading => MeshState::Load,
            _ if storing => MeshState::Store,
            _ => MeshState::Command,
        };
        self.spare_rows += u64::from(mesh == MeshState::Busy);
        let expected = Activity { mesh, loading, storing };
        if found == expected { Ok(()) } else { Err(format!("it reports {found:?} instead of {expected:?}")) }
    }
}

pub fn check_attributes(sim: &Simulation) -> Result<(), String> {
    let ports = ["ar", "aw"]
        .into_iter()
        .flat_map(|channel| ATTRIBUTES.map(|(name, value)| (format!("m_axi_{channel}{name}"), value)));
    let wrong = ports.into_iter().find(|(port, value)| sim.get(port) != *value);
    wrong.map_or(Ok(()), |(port, value)| Err(format!("`{port}` is not {value}")))
}

/// After a reset no output, valid or not, may depend on the state at power-up: a four-state simulator would show an X.
pub fn check_power_up(library: &Library, config: &Config) -> Result<Result<(), String>, Error> {
    let mut outputs = warpmesh_unit::export(config).ports;
    outputs.retain(|port| port.direction == Direction::Out);
    let mut from_zeros = library.start()?;
    from_zeros.reset();
    for seed in 0..POWER_UPS {
        let mut sim = library.start_random(seed)?;
        sim.reset();
        if let Some(port) = outputs.iter().find(|port| sim.bytes(&port.name) != from_zeros.bytes(&port.name)) {
            return Ok(Err(format!("after a reset, `{}` depends on the state before it", port.name)));
        }
    }
    Ok(Ok(()))
}
