//! COUNTER. The counters read the cycle estimate, so their values are estimates too.

use warpmesh_commands::Queue::{Execute, Load, Store};
use warpmesh_isa::Command;
use warpmesh_isa::fields::counter;
use warpmesh_isa::map::event::*;

use crate::timing::Timing;

const COUNT: usize = 1 << counter::INDEX.width;

#[derive(Clone, Copy, Default)]
struct Counter {
    event: u32,
    is_level: bool,
    cycles: u32,
    /// The running total that a level counts from.
    origin: u32,
}

impl Counter {
    fn total(&self, timing: &Timing) -> u32 {
        match self.event {
            BYTES_READ => timing.traffic(Load).0,
            BYTES_WRITTEN => timing.traffic(Store).0,
            READ_LATENCY => timing.traffic(Load).1,
            WRITE_LATENCY => timing.traffic(Store).1,
            _ => 0,
        }
    }

    fn value(&self, timing: &Timing) -> u32 {
        match (self.is_level, self.event) {
            (false, _) => self.cycles,
            (true, LOADS_QUEUED) => timing.pending(Load) as u32,
            (true, STORES_QUEUED) => timing.pending(Store) as u32,
            (true, EXECUTES_QUEUED) => timing.pending(Execute) as u32,
            (true, _) => self.total(timing).wrapping_sub(self.origin),
        }
    }

    fn clear(&mut self, timing: &Timing) {
        (self.cycles, self.origin) = (0, self.total(timing));
    }
}

#[derive(Default)]
pub(crate) struct Counters {
    live: [Counter; COUNT],
    snapshot: Option<[u32; COUNT]>,
}

impl Counters {
    /// Carries out a COUNTER command, and returns its result.
    pub fn access(&mut self, command: Command, timing: &Timing) -> u32 {
        let index = command.get(counter::INDEX) as usize;
        let values = self.live.map(|it| it.value(timing));
        let result = self.snapshot.unwrap_or(values)[index];
        if command.flag(counter::RESET) {
            self.live.iter_mut().for_each(|it| it.clear(timing));
            self.snapshot = None;
        } else if command.flag(counter::LEAVE_SNAPSHOT) {
            self.snapshot = None;
        } else if command.flag(counter::TAKE_SNAPSHOT) {
            self.snapshot = Some(values);
        }
        if command.flag(counter::BIND) {
            let bound = &mut self.live[index];
            (bound.event, bound.is_level) = (command.get(counter::EVENT) as u32, command.flag(counter::LEVEL));
            bound.clear(timing);
        }
        result
    }

    /// Counts `cycles` in which nothing starts or finishes.
    pub fn count(&mut self, cycles: u64, timing: &Timing) {
        let [load, store, execute] = [Load, Store, Execute].map(|queue| timing.is_active(queue));
        for counter in &mut self.live {
            let happens = match counter.event {
                ONLY_LOAD => load && !store && !execute,
                ONLY_STORE => !load && store && !execute,
                ONLY_EXECUTE => !load && !store && execute,
                LOAD_AND_STORE => load && store && !execute,
                LOAD_AND_EXECUTE => load && !store && execute,
                STORE_AND_EXECUTE => !load && store && execute,
                ALL_THREE => load && store && execute,
                LOAD_ACTIVE => load,
                STORE_ACTIVE => store,
                EXECUTE_ACTIVE => execute,
                _ => false,
            };
            counter.cycles = counter.cycles.wrapping_add(u32::from(happens) * cycles as u32);
        }
    }
}
