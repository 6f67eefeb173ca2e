//! COUNTER. The counters read the cycle estimate, so their values are estimates too.

use warpmesh_isa::Command;
use warpmesh_isa::fields::counter;

use crate::Queue::{Execute, Load, Store};
use crate::timing::Timing;

const COUNT: usize = 1 << counter::INDEX.width;

/// The engines that are active, as (load, store, execute), in each of the events 1 to 7.
const EXACT_EVENTS: [(bool, bool, bool); 7] = [
    (true, false, false),
    (false, true, false),
    (false, false, true),
    (true, true, false),
    (true, false, true),
    (false, true, true),
    (true, true, true),
];

#[derive(Clone, Copy, Default)]
struct Counter {
    event: u64,
    is_level: bool,
    cycles: u32,
    /// The running total that a level counts from.
    origin: u32,
}

impl Counter {
    fn total(&self, timing: &Timing) -> u32 {
        match self.event {
            4 => timing.traffic(Load).0,
            5 => timing.traffic(Store).0,
            6 => timing.traffic(Load).1,
            7 => timing.traffic(Store).1,
            _ => 0,
        }
    }

    fn value(&self, timing: &Timing) -> u32 {
        match (self.is_level, self.event) {
            (false, _) => self.cycles,
            (true, 1) => timing.pending(Load) as u32,
            (true, 2) => timing.pending(Store) as u32,
            (true, 3) => timing.pending(Execute) as u32,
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
            (bound.event, bound.is_level) = (command.get(counter::EVENT), command.flag(counter::LEVEL));
            bound.clear(timing);
        }
        result
    }

    /// Counts one cycle.
    pub fn tick(&mut self, timing: &Timing) {
        let active @ (load, store, execute) =
            (timing.is_active(Load), timing.is_active(Store), timing.is_active(Execute));
        for counter in &mut self.live {
            let happens = match counter.event {
                event @ 1..=7 => EXACT_EVENTS[event as usize - 1] == active,
                9 => load,
                12 => store,
                24 => execute,
                _ => false,
            };
            counter.cycles = counter.cycles.wrapping_add(happens.into());
        }
    }
}
