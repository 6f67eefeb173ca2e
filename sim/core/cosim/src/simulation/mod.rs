//! A running model, driven through its ports.
//!
//! Ports are read and written in place, through pointers into the model. Only this module follows them.

#![allow(unsafe_code)]

mod gate;
mod part;
mod record;
mod runner;
mod storage;

use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use cxx::UniquePtr;
use warpmesh_engine::SignalSink;
use warpmesh_hdl::{Design, Direction, Port, Variable};

use self::gate::Gate;
use self::part::Part;
use self::storage::Storage;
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
    sink: Option<SignalSink>,
    /// Recorded cycles that the sink has not been given.
    unsent: u64,
    /// Its hints are those that the model was built with.
    design: Arc<Design>,
    gates: Vec<Gate>,
    parts: Vec<Part>,
    memories: Vec<Storage>,
    tally: Option<Tally>,
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.finish();
        if let Some(tally) = &self.tally {
            tally.add(|file| self.model.pin_mut().write_coverage(file.as_raw_fd()));
        }
    }
}

// SAFETY: a model owns all its state, its Verilator context included, and the slots, gates and parts point only into it.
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
        let parts: Vec<_> = library.parts.iter().map(|it| Self::start(it, seed)).collect::<Result<_, _>>()?;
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
        let hints = &library.design.hints;
        let mut find = |it: &Variable| Storage::find(model.pin_mut(), &it.scope, &it.name);
        let holds = library.ports.len() - hints.gated.len()..;
        let gates = hints.gated.iter().zip(holds).map(|(it, hold)| Gate::new(it, Handle(hold), &mut find)).collect();
        let memories = hints.memories.iter().map(find).collect();
        let join = |(block, sim): (&warpmesh_hdl::Apart, _)| {
            Part::new(block, sim, |port| Storage::find(model.pin_mut(), &block.scope, port))
        };
        let parts = hints.apart.iter().zip(parts).map(join).collect();
        let (design, clock, sink, window) = (library.design.clone(), None, None, 0..0);
        let mut this = Self {
            model,
            slots,
            clock,
            cycle: 0,
            may_record,
            window,
            sink,
            unsent: 0,
            design,
            gates,
            parts,
            memories,
            tally,
        };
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
        let handle = port.handle(self);
        let port = &self.slots[handle.0].port;
        assert!(port.direction == Direction::In, "`{}` is an output", port.name);
        let fits = match value.get(port.width / 8..) {
            None | Some([]) => true,
            Some([last]) => !port.width.is_multiple_of(8) && last >> (port.width % 8) == 0,
            Some(_) => false,
        };
        assert!(fits, "{value:02x?} is too wide for {port:?}");
        let (low, high) = self.storage_mut(handle).split_at_mut(value.len());
        low.copy_from_slice(value);
        high.fill(0);
        self
    }

    /// Reads a port of any width as little-endian bytes.
    #[inline]
    #[track_caller]
    pub fn bytes(&self, port: impl PortName) -> &[u8] {
        let port = port.handle(self);
        &self.storage(port)[..self.width(port).div_ceil(8)]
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
        self.parts.iter_mut().for_each(Part::show_outputs);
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
            self.eval().dump(false);
        }
        self.drive_clock(0);
        if recording {
            self.dump(true);
        }
        let sampled = sample(self);
        self.clock_edge(Some(self.cycle));
        self.cycle += 1;
        if recording {
            self.end_recorded_cycle();
        }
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
                self.clock_uncounted();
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

    /// Evaluates the rising edge, for the blocks that it would change. It ends `cycle`, if that counts.
    #[inline]
    fn clock_edge(&mut self, cycle: Option<u64>) {
        for gate in &mut self.gates {
            let is_held = gate.skips_edge() && !cycle.is_some_and(|it| self.window.contains(&it));
            // SAFETY: see `Slot::address`. The model is not running, since `self` is borrowed.
            unsafe { self.slots[gate.hold.0].address.write(is_held.into()) };
        }
        self.parts.iter_mut().for_each(|part| part.before_edge(cycle));
        if let Some(clock) = self.clock {
            self.set(clock, 1);
        }
        self.model.pin_mut().eval();
        self.parts.iter_mut().for_each(Part::after_edge);
    }

    /// Runs a cycle that is neither counted nor recorded.
    fn clock_uncounted(&mut self) {
        self.drive_clock(0);
        self.clock_edge(None);
    }

    /// Counts the cycles before `cycle` as over. Their edges must be ones that would have changed nothing.
    #[inline]
    pub fn skip_to(&mut self, cycle: u64) -> &mut Self {
        self.cycle = self.cycle.max(cycle);
        self
    }

    /// Lets a block that was Verilated apart run on a thread of its own, for as long as that is quicker.
    pub fn allow_threads(&mut self) {
        self.parts.iter_mut().for_each(|part| part.runner.may_use_thread = !part.is_traced);
    }

    /// The words of an instance's RAM with this number, if the design [shows](warpmesh_hdl::Hints::memories) it and
    /// the model is not a quick one.
    pub fn memory(&mut self, scope: &str, number: usize) -> Option<&mut [u8]> {
        let all = self.design.hints.memories.iter().zip(&mut self.memories);
        all.filter(|it| it.0.scope == scope).nth(number).map(|it| it.1.contents())
    }

    /// All the bytes in which a port is kept.
    #[inline]
    fn storage(&self, port: Handle) -> &[u8] {
        let Slot { address, bytes, .. } = self.slots[port.0];
        // SAFETY: see `Slot::address`. Nothing changes the port while `self` is borrowed.
        unsafe { std::slice::from_raw_parts(address, bytes) }
    }

    #[inline]
    fn storage_mut(&mut self, port: Handle) -> &mut [u8] {
        let Slot { address, bytes, .. } = self.slots[port.0];
        // SAFETY: see `Slot::address`. Nothing else refers to the port, since `self` is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(address, bytes) }
    }
}
