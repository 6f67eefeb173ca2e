//! A DRAM device with its scheduler, in DRAMsim3, on the clock of the cores.

mod parts;

use std::io::{self, Write};

#[cfg(target_arch = "x86_64")]
use dramsim3::MemorySystem as Dramsim;
use warpmesh_isa::MemorySettings;

use self::parts::Part;
#[cfg(not(target_arch = "x86_64"))]
use self::unavailable::Dramsim;

/// DRAMsim3 ignores the address bits from this one up, and hands them back. A tag there tells the accesses apart, which
/// also keeps it from merging any: each one that is counted crosses the pins.
const TAG_SHIFT: u32 = 40;

/// Takes bursts, each with a `T` that it hands back when a read's data has come or a write is in its queue.
pub struct Device<T> {
    dramsim: Dramsim,
    part: Part,
    clock_mhz: u64,
    /// The next cycle, and how far that is beyond DRAMsim3's next tick, in periods of both clocks multiplied.
    now: u64,
    owed: u64,
    /// By tag.
    under_way: Vec<Option<T>>,
    /// Tags are reused in turn, since a write stays in DRAMsim3's queue after it has been handed back.
    next_tag: usize,
    outstanding: usize,
}

impl<T: Clone> Device<T> {
    /// Tags, which are far more than the queues of all channels hold.
    const TAGS: usize = 1 << 16;

    /// There is none for `simple` memory. The settings have been checked, as DRAMsim3 ends the process on a bad one.
    pub fn new(settings: &MemorySettings) -> io::Result<Option<Self>> {
        let Some(part) = Part::of(settings.dram) else { return Ok(None) };
        let file = tempfile::NamedTempFile::new()
            .and_then(|mut file| file.write_all(part.ini(settings.dram_channels).as_bytes()).map(|()| file))
            .map_err(|error| io::Error::new(error.kind(), format!("cannot write DRAMsim3's settings: {error}")))?;
        let dramsim = Dramsim::new(file.path(), parts::OUTPUT_FOLDER)
            .map_err(|error| io::Error::other(format!("cannot start DRAMsim3: {error:?}")))?;
        let (clock_mhz, under_way) = (settings.clock_mhz.into(), vec![None; Self::TAGS]);
        Ok(Some(Self { dramsim, part, clock_mhz, now: 0, owed: 0, under_way, next_tag: 0, outstanding: 0 }))
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn burst_bytes(&self) -> u32 {
        self.part.bus.burst_bytes()
    }

    pub fn is_idle(&self) -> bool {
        self.outstanding == 0
    }

    /// Offers a burst in the present cycle, and returns whether it was taken.
    pub fn add(&mut self, address: u32, is_write: bool, payload: T) -> bool {
        let tagged = (self.next_tag as u64) << TAG_SHIFT | u64::from(address);
        let is_taken = self.under_way[self.next_tag].is_none()
            && self.dramsim.can_add(tagged, is_write)
            && self.dramsim.add(tagged, is_write);
        if is_taken {
            self.under_way[self.next_tag] = Some(payload);
            (self.next_tag, self.outstanding) = ((self.next_tag + 1) % Self::TAGS, self.outstanding + 1);
        }
        is_taken
    }

    /// Runs the present cycle.
    pub fn tick(&mut self, mut done: impl FnMut(T)) {
        self.now += 1;
        self.owed += u64::from(self.part.bus.clock_mhz);
        while self.owed >= self.clock_mhz {
            self.owed -= self.clock_mhz;
            self.dramsim.tick(|tagged, _| {
                self.outstanding -= 1;
                done(self.under_way[(tagged >> TAG_SHIFT) as usize].take().expect("each burst is answered once"));
            });
        }
    }

    /// Passes the cycles before `cycle`, while it is idle. After one refresh, further whole intervals change nothing.
    pub fn idle_until(&mut self, cycle: u64) {
        let owed = u128::from(self.owed) + u128::from(cycle - self.now) * u128::from(self.part.bus.clock_mhz);
        let (ticks, interval) = ((owed / u128::from(self.clock_mhz)) as u64, self.part.refresh_interval());
        (0..ticks.min(interval + ticks % interval)).for_each(|_| self.dramsim.tick(|_, _| ()));
        (self.now, self.owed) = (cycle, (owed % u128::from(self.clock_mhz)) as u64);
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod unavailable {
    pub enum Dramsim {}

    impl Dramsim {
        pub fn new(_: &std::path::Path, _: &str) -> Result<Self, &'static str> {
            Err("its Rust bindings are for x86-64, so this host has only dram = simple")
        }

        pub fn can_add(&self, _: u64, _: bool) -> bool {
            match *self {}
        }

        pub fn add(&mut self, _: u64, _: bool) -> bool {
            match *self {}
        }

        pub fn tick(&mut self, _: impl FnMut(u64, bool)) {
            match *self {}
        }
    }
}
