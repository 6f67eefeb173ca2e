//! Devices that live across launches of kernels, on one clock and joined by links.
//!
//! The clock moves only in [`Board::run`], and only while some launch can move. Several busy devices take turns that
//! are no longer than a link's latency, so nothing that one does in a turn can matter to another in the same turn.

mod channels;
mod device;
mod dispatch;
mod endings;
mod launch;
mod pipe;

use std::ops::Range;

use warpmesh_engine::Engine;
use warpmesh_isa::Config;
use warpmesh_isa::map::launch::{LOCAL_WINDOW, LOCAL_WINDOW_BYTES};
use warpmesh_isa::map::{RAM_BASE, SHARED_BASE};

pub use self::channels::{Channel, Link};
use self::channels::{Channels, Links};
pub use self::device::Device;
pub use self::launch::{ChannelId, Completion, Launch, LaunchId};
use crate::system::PROGRESS_CYCLES;
use crate::{Error, Outcome, Progress, RunOptions};

const WINDOW: Range<u64> = LOCAL_WINDOW as u64..(LOCAL_WINDOW + LOCAL_WINDOW_BYTES) as u64;

/// Whether bytes are in main memory, and not in the part that the local window hides.
fn is_in_main_memory(address: u32, bytes: usize) -> bool {
    let (start, end) = (u64::from(address), u64::from(address).saturating_add(bytes as u64));
    address >= RAM_BASE && end <= SHARED_BASE.into() && (end <= WINDOW.start || start >= WINDOW.end)
}

/// Devices that run kernels in work-groups. Each has the configuration's clusters, and a main memory of its own.
pub struct Board {
    devices: Vec<Device>,
    link: Link,
    launches: u64,
}

/// Why [`Board::run`] returned.
#[derive(Debug)]
pub enum Pause {
    /// These launches have ended, in this order.
    Ended(Vec<Completion>),
    /// The time is up.
    Time,
    /// There are launches, and none can move unless another is made. [`Board::deadlock`] gives them up.
    Stuck,
    /// There is no launch.
    Idle,
}

impl Board {
    /// A board that has just left reset. `engines` has, for each device, one for each of its clusters.
    pub fn new(config: &Config, engines: Vec<Vec<Box<dyn Engine + Send>>>, link: Link) -> Result<Self, Error> {
        if engines.is_empty() {
            return Err(Error::Unsupported("a board needs a device".into()));
        }
        let links = Links::new(link, engines.len())?;
        let device = |(number, engines)| Device::new(config, number, engines, Channels::new(number, links.clone()));
        Ok(Self { devices: engines.into_iter().enumerate().map(device).collect::<Result<_, _>>()?, link, launches: 0 })
    }

    /// The next cycle.
    pub fn now(&self) -> u64 {
        self.devices[0].system.now
    }

    /// One of the devices, which must exist.
    pub fn device(&mut self, number: usize) -> &mut Device {
        &mut self.devices[number]
    }

    /// Writes a launch's metadata block, and lets its groups start as soon as there is room, beside any others.
    pub fn launch(&mut self, device: usize, launch: Launch) -> Result<LaunchId, Error> {
        let id = LaunchId(self.launches);
        self.devices[device].launch(id, launch)?;
        self.launches += 1;
        Ok(id)
    }

    /// Runs until a launch ends, nothing can move, or the cycle `until` has come. It may go a few thousand cycles past
    /// that, so that no result depends on `until`.
    ///
    /// `options` has one entry for each device. Its cycle limit holds for each launch by itself.
    pub fn run(&mut self, until: u64, options: &mut [RunOptions<'_>]) -> Result<Pause, Error> {
        self.subscribe(options)?;
        loop {
            let mut ended = self.completions();
            let busy: Vec<_> = (0..self.devices.len()).filter(|&it| self.devices[it].is_busy()).collect();
            if !ended.is_empty() {
                ended.sort_by_key(|it| (it.end, it.id));
                return Ok(Pause::Ended(ended));
            } else if busy.is_empty() {
                return Ok(Pause::Idle);
            } else if self.devices.iter_mut().all(Device::is_stuck) {
                return Ok(Pause::Stuck);
            } else if self.now() >= until {
                return Ok(Pause::Time);
            }

            let turn = if busy.len() > 1 { PROGRESS_CYCLES.min(self.link.latency.into()) } else { PROGRESS_CYCLES };
            let (start, mut end) = (self.now(), (self.now() + 1).next_multiple_of(turn));
            if let [alone] = busy[..] {
                self.devices[alone].advance(end, true, &mut options[alone])?;
                end = self.devices[alone].system.now;
            }
            for (device, options) in self.devices.iter_mut().zip(&mut *options) {
                device.advance(end, false, options)?;
                if end / PROGRESS_CYCLES != start / PROGRESS_CYCLES {
                    options.show_progress(Progress { cycles: end, macs: 0 });
                }
            }
        }
    }

    fn subscribe(&mut self, options: &mut [RunOptions<'_>]) -> Result<(), Error> {
        assert_eq!(options.len(), self.devices.len(), "each device has its own options");
        Ok(self.devices.iter_mut().zip(options).try_for_each(|(device, options)| device.subscribe(options))?)
    }

    fn completions(&mut self) -> Vec<Completion> {
        self.devices.iter_mut().flat_map(|device| device.dispatcher.completions.drain(..)).collect()
    }

    /// Ends every launch with a `deadlock` finding that says what it waits for. For use after [`Pause::Stuck`].
    pub fn deadlock(&mut self) -> Vec<Completion> {
        for device in &mut self.devices {
            device.dispatcher.deadlock(&mut device.system.nodes, device.system.now);
        }
        self.completions()
    }

    /// Ends a launch, if it is still going, with no completion and no finding.
    pub fn cancel(&mut self, launch: LaunchId) {
        for device in &mut self.devices {
            device.dispatcher.end(launch, None, &mut device.system.nodes, device.system.now);
            device.dispatcher.completions.retain(|it| it.id != launch);
        }
    }

    /// Accounts for each device's cycles so far. Its `kernel_cycles` are those in which it had a launch.
    pub fn conclude(&mut self, options: &mut [RunOptions<'_>]) -> Result<Vec<Outcome>, Error> {
        self.subscribe(options)?;
        let cycles = self.devices.iter_mut().fold(0, |all, device| all.max(device.system.cycles(!device.is_busy())));
        self.devices.iter_mut().zip(options).map(|(device, options)| Ok(device.conclude(cycles, options)?)).collect()
    }

    /// Lets the engines complete their waveforms.
    pub fn finish(mut self) -> Result<(), Error> {
        Ok(self.devices.iter_mut().try_for_each(|device| device.system.finish())?)
    }
}
