//! A running model, driven through its ports.
//!
//! Ports are read and written in place, through pointers into the model. This is the only file that follows them.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use cxx::UniquePtr;
use warpmesh_hdl::{Design, Direction, Port};

use crate::coverage::Tally;
use crate::{Builder, Error, Library, bridge};

const _: () = assert!(cfg!(target_endian = "little"), "ports are copied as little-endian bytes");

/// Cycles for which [`Simulation::reset`] holds `rst`.
const RESET_CYCLES: usize = 4;

/// A port that has been looked up once, for loops in which looking it up by name would show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle(usize);

/// A port's name or its [`Handle`].
pub trait PortName: Copy {
    /// The port's handle in `simulation`. Panics if there is no such port.
    fn handle(self, simulation: &Simulation) -> Handle;
}

impl PortName for Handle {
    #[inline]
    fn handle(self, _: &Simulation) -> Handle {
        self
    }
}

impl<T: AsRef<str> + ?Sized> PortName for &T {
    #[track_caller]
    fn handle(self, simulation: &Simulation) -> Handle {
        simulation.port(self.as_ref())
    }
}

/// What to record, and where.
///
/// The file is a VCD in nanoseconds. Cycle `n` lasts from `10 * n`, where the clock rises and the cycle's inputs
/// appear, to `10 * n + 10`, where the next edge samples them. The top module is the scope `TOP.<its name>`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Waveform {
    /// The file to write.
    pub path: PathBuf,
    /// The cycles to record. Cycle 0 is the first after reset.
    pub cycles: Range<u64>,
    /// Levels of modules to record, 1 being the top module alone. `None` records all.
    pub depth: Option<u32>,
}

impl Waveform {
    /// Nanoseconds in a cycle.
    pub const PERIOD: u64 = 10;

    /// Every signal in every cycle.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), cycles: 0..u64::MAX, depth: None }
    }
}

/// The bytes in which Verilator keeps a port.
pub(crate) fn storage_bytes(width: usize) -> usize {
    if width <= 64 { width.div_ceil(8).next_power_of_two() } else { 4 * width.div_ceil(32) }
}

struct Slot {
    /// Valid, and aligned, for `bytes` bytes while the model lives. The wrapper checks `bytes` when it is compiled.
    address: *mut u8,
    bytes: usize,
    /// How many values the port has if it is an input of one byte, as nearly all that a cycle sets are. Otherwise 0.
    byte_values: u64,
    port: Port,
}

/// One instance of a design. Inputs start at 0 and keep their values until they are set again.
///
/// Misuse, such as an unknown name or a value too wide for its port, is a bug in the caller and panics.
///
/// ```no_run
/// # fn test(design: &warpmesh_hdl::Design) -> Result<(), warpmesh_cosim::Error> {
/// let mut adder = warpmesh_cosim::Simulation::quick(design)?;
/// adder.reset();
/// adder.set("a", 2).set("b", 3).tick();
/// assert_eq!(adder.get("sum"), 5);
/// # Ok(())
/// # }
/// ```
pub struct Simulation {
    model: UniquePtr<bridge::Model>,
    slots: Vec<Slot>,
    clock: Option<Handle>,
    cycle: u64,
    /// The model was built for tracing and has not recorded yet.
    may_record: bool,
    /// Empty unless a waveform is open.
    window: Range<u64>,
    /// After `model`, which flushes an unfinished waveform into it when dropped.
    file: Option<File>,
    tally: Option<Tally>,
}

impl Drop for Simulation {
    fn drop(&mut self) {
        if let Some(tally) = &self.tally {
            tally.add(|file| self.model.pin_mut().write_coverage(file.as_raw_fd()));
        }
    }
}

// SAFETY: a model owns all its state, its Verilator context included, and the slots point only into it.
unsafe impl Send for Simulation {}

impl Library {
    /// Starts an instance whose registers and memories hold zeros.
    pub fn start(&self) -> Result<Simulation, Error> {
        Simulation::start(self, None)
    }

    /// Starts an instance whose registers and memories hold random values, as at power-up.
    pub fn start_random(&self, seed: u64) -> Result<Simulation, Error> {
        Simulation::start(self, Some(seed))
    }
}

impl Simulation {
    /// Builds `design` for speed, or finds it in the cache, and starts it from zeros.
    pub fn new(design: &Design) -> Result<Self, Error> {
        Builder::default().build(design)?.start()
    }

    /// Like [`Self::new`], but builds sooner and runs slower.
    pub fn quick(design: &Design) -> Result<Self, Error> {
        Builder::default().quick(true).build(design)?.start()
    }

    pub(crate) fn start(library: &Library, seed: Option<u64>) -> Result<Self, Error> {
        let seed = seed.map_or(0, |seed| fastrand::Rng::with_seed(seed).i32(1..));
        let mut model = bridge::instantiate(library.path.as_os_str().as_bytes(), seed)
            .map_err(|exception| Error::Load { reason: exception.what().to_owned() })?;
        let slot = |(index, port): (usize, &Port)| Slot {
            address: model.pin_mut().port(index),
            bytes: storage_bytes(port.width),
            byte_values: if port.direction == Direction::In && port.width <= 8 { 1 << port.width } else { 0 },
            port: port.clone(),
        };
        let slots = library.ports.iter().enumerate().map(slot).collect();
        let (may_record, tally) = (library.traced, library.tally.clone());
        let mut this = Self { model, slots, clock: None, cycle: 0, may_record, window: 0..0, file: None, tally };
        for (index, _) in library.ports.iter().enumerate().filter(|(_, port)| port.direction == Direction::In) {
            this.set_bytes(Handle(index), &[]);
        }
        for (input, value) in &library.ties {
            this.set(input, *value);
        }
        // Between cycles the clock is high. Its level at the first evaluation is not an edge.
        this.clock = this.find("clk");
        this.drive_clock(1);
        Ok(this)
    }

    fn find(&self, name: &str) -> Option<Handle> {
        self.slots.iter().position(|slot| slot.port.name == name).map(Handle)
    }

    /// Looks a port up.
    #[track_caller]
    pub fn port(&self, name: &str) -> Handle {
        let Some(handle) = self.find(name) else {
            let names: Vec<_> = self.slots.iter().map(|slot| slot.port.name.as_str()).collect();
            panic!("there is no port `{name}`, only {}", names.join(", "));
        };
        handle
    }

    /// A port's width in bits.
    #[track_caller]
    pub fn width(&self, port: impl PortName) -> usize {
        self.slots[port.handle(self).0].port.width
    }

    /// Sets an input. Outputs follow at the next [`Self::eval`] or [`Self::tick`].
    #[inline(always)]
    #[track_caller]
    pub fn set(&mut self, port: impl PortName, value: u64) -> &mut Self {
        let handle = port.handle(self);
        let Slot { address, byte_values, .. } = &self.slots[handle.0];
        if value >= *byte_values {
            return self.set_any(handle, value);
        }
        // SAFETY: see `Slot::address`. The model is not running, since `self` is borrowed.
        unsafe { address.write(value as u8) };
        self
    }

    #[track_caller]
    fn set_any(&mut self, handle: Handle, value: u64) -> &mut Self {
        let Slot { address, bytes, port, .. } = &self.slots[handle.0];
        if *bytes > 8 {
            return self.set_bytes(handle, &value.to_le_bytes());
        }
        assert!(port.direction == Direction::In, "`{}` is an output", port.name);
        assert!(port.width == 64 || value >> port.width == 0, "{value:#x} is too wide for {port:?}");
        // SAFETY: see `Slot::address`. The model is not running, since `self` is borrowed.
        unsafe {
            match bytes {
                1 => address.write(value as u8),
                2 => address.cast::<u16>().write(value as u16),
                4 => address.cast::<u32>().write(value as u32),
                _ => address.cast::<u64>().write(value),
            }
        }
        self
    }

    /// Reads a port of at most 64 bits.
    #[inline(always)]
    #[track_caller]
    pub fn get(&self, port: impl PortName) -> u64 {
        let slot = &self.slots[port.handle(self).0];
        // SAFETY: see `Slot::address`. The model is not running, since `self` is borrowed.
        if slot.bytes == 1 { unsafe { slot.address.read().into() } } else { Self::get_wide(slot) }
    }

    #[track_caller]
    fn get_wide(Slot { address, bytes, port, .. }: &Slot) -> u64 {
        // SAFETY: as for `get`, from which the slot is borrowed.
        unsafe {
            match bytes {
                2 => address.cast::<u16>().read().into(),
                4 => address.cast::<u32>().read().into(),
                8 => address.cast::<u64>().read(),
                _ => panic!("{port:?} is wider than 64 bits: use `bytes` or `lanes`"),
            }
        }
    }

    /// Whether a port of at most 64 bits is not zero.
    #[inline(always)]
    #[track_caller]
    pub fn is_high(&self, port: impl PortName) -> bool {
        self.get(port) != 0
    }

    /// Sets an input of any width from little-endian bytes, extended with zeros.
    #[inline]
    #[track_caller]
    pub fn set_bytes(&mut self, port: impl PortName, value: &[u8]) -> &mut Self {
        let Slot { address, bytes, port, .. } = &self.slots[port.handle(self).0];
        assert!(port.direction == Direction::In, "`{}` is an output", port.name);
        let fits = match value.get(port.width / 8..) {
            None | Some([]) => true,
            Some([last]) => port.width % 8 != 0 && last >> (port.width % 8) == 0,
            Some(_) => false,
        };
        assert!(fits, "{value:02x?} is too wide for {port:?}");
        // SAFETY: see `Slot::address`. Nothing else refers to the port, since `self` is borrowed exclusively.
        let storage = unsafe { std::slice::from_raw_parts_mut(*address, *bytes) };
        let (low, high) = storage.split_at_mut(value.len());
        low.copy_from_slice(value);
        high.fill(0);
        self
    }

    /// Reads a port of any width as little-endian bytes.
    #[inline]
    #[track_caller]
    pub fn bytes(&self, port: impl PortName) -> &[u8] {
        let Slot { address, port, .. } = &self.slots[port.handle(self).0];
        // SAFETY: see `Slot::address`. Nothing changes the port while `self` is borrowed.
        unsafe { std::slice::from_raw_parts(*address, port.width.div_ceil(8)) }
    }

    /// Sets an input that is a vector: `lanes` share its width equally, and the first is the least significant.
    #[track_caller]
    pub fn set_lanes(&mut self, port: impl PortName, lanes: &[u64]) -> &mut Self {
        let port = port.handle(self);
        let width = self.lane_width(port, lanes.len());
        let mut bytes = vec![0; self.width(port).div_ceil(8)];
        for (index, &lane) in lanes.iter().enumerate() {
            assert!(u128::from(lane) >> width == 0, "{lane:#x} is too wide for a lane of {width} bits");
            let shifted = (u128::from(lane) << (index * width % 8)).to_le_bytes();
            bytes[index * width / 8..].iter_mut().zip(shifted).for_each(|(byte, bits)| *byte |= bits);
        }
        self.set_bytes(port, &bytes)
    }

    /// Reads a port as a vector of `count` equal lanes, the least significant first.
    #[track_caller]
    pub fn lanes(&self, port: impl PortName, count: usize) -> Vec<u64> {
        let port = port.handle(self);
        let (width, bytes) = (self.lane_width(port, count), self.bytes(port));
        let lane = |first: usize| {
            let covering = &bytes[first / 8..(first + width).div_ceil(8)];
            let window = covering.iter().rfold(0, |high, &byte| high << 8 | u128::from(byte));
            (window >> (first % 8)) as u64 & u64::MAX >> (64 - width)
        };
        (0..count).map(|index| lane(index * width)).collect()
    }

    #[track_caller]
    fn lane_width(&self, port: Handle, count: usize) -> usize {
        let port = &self.slots[port.0].port;
        let divides = port.width.is_multiple_of(count) && port.width / count <= 64;
        assert!(divides, "{port:?} is not {count} lanes of at most 64 bits");
        port.width / count
    }

    /// Lets the inputs reach the outputs, without a clock edge.
    #[inline]
    pub fn eval(&mut self) -> &mut Self {
        self.model.pin_mut().eval();
        self
    }

    /// Runs one cycle with the present inputs. Afterwards the outputs are those just after the clock's rising edge.
    #[inline]
    pub fn tick(&mut self) -> &mut Self {
        self.tick_sampling(|_| ());
        self
    }

    /// Like [`Self::tick`], and shows `sample` the ports just before the edge, which is when handshakes are decided.
    #[inline]
    pub fn tick_sampling<T>(&mut self, sample: impl FnOnce(&Self) -> T) -> T {
        let recording = self.window.contains(&self.cycle);
        if recording {
            self.eval().dump(0);
        }
        self.drive_clock(0);
        if recording {
            self.dump(Waveform::PERIOD / 2);
        }
        let sampled = sample(self);
        self.drive_clock(1);
        self.cycle += 1;
        sampled
    }

    /// Holds `rst`, if the design has one, for a few cycles. They are neither counted nor recorded.
    pub fn reset(&mut self) -> &mut Self {
        if let Some(reset) = self.find("rst") {
            self.set(reset, 1);
            for left in (0..RESET_CYCLES).rev() {
                // The state at power-up takes branches that no test should get credit for.
                if left == 0 && self.cycle == 0 {
                    self.model.pin_mut().clear_coverage();
                }
                self.drive_clock(0);
                self.drive_clock(1);
            }
            self.set(reset, 0).eval();
        }
        self
    }

    /// The number of ticks so far, which is the number of the next cycle.
    pub fn cycle(&self) -> u64 {
        self.cycle
    }

    #[inline]
    fn drive_clock(&mut self, level: u64) {
        if let Some(clock) = self.clock {
            self.set(clock, level);
        }
        self.eval();
    }

    fn dump(&mut self, phase: u64) {
        self.model.pin_mut().dump(self.cycle * Waveform::PERIOD + phase);
    }

    /// Starts the instance's one waveform. The model must have been built with [`Builder::traced`].
    #[track_caller]
    pub fn record(&mut self, waveform: &Waveform) -> Result<(), Error> {
        assert!(self.may_record, "only a traced model can record a waveform, and only one");
        let Waveform { path, cycles, depth } = waveform;
        let file = File::create(path).map_err(|cause| Error::Waveform { path: path.clone(), cause })?;
        // To Verilator, a depth of 0 means all.
        let depth = depth.and_then(|depth| i32::try_from(depth.max(1)).ok()).unwrap_or(i32::MAX);
        self.model.pin_mut().open_trace(file.as_raw_fd(), depth);
        (self.may_record, self.window, self.file) = (false, cycles.clone(), Some(file));
        Ok(())
    }

    /// Completes the waveform, if one is open, and reports any failure to write it.
    pub fn finish(&mut self) -> io::Result<()> {
        self.window = 0..0;
        let Some(_open) = self.file.take() else { return Ok(()) };
        match self.model.pin_mut().close_trace() {
            0 => Ok(()),
            errno => Err(io::Error::from_raw_os_error(errno)),
        }
    }
}
