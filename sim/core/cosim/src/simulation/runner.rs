//! Evaluates the edges of a [part](super::part), on this thread or on one of its own. No result depends on which.
//!
//! The two threads meet in every cycle, so they spin. That pays only while each has a core to itself: when this one
//! has had to wait long, it takes the work back for a while.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;

use super::{Handle, Simulation};

/// The choice of thread is made again after this many edges.
const EPOCH: u64 = 1024;
/// The most epochs for which a thread that did not pay is done without.
const LONGEST_REST: u32 = 512;
/// Edges that are timed in an epoch on this thread, and what one must take to be worth sending to another.
const TIMED_EDGES: u32 = 32;
const WORTH_A_THREAD: Duration = Duration::from_nanos(600);
/// Looks at the other thread's progress before a wait counts as long, which take some tens of microseconds.
const SPINS: u32 = 2000;
/// The long waits that a thread is forgiven at first. It earns a quarter of the time for which it serves, up to this.
const PATIENCE: Duration = Duration::from_millis(8);

/// A sequence of messages from one thread to another, of which the last two can be read.
struct Mailbox {
    sent: CachePadded<AtomicU64>,
    slots: [Box<[CachePadded<[AtomicU64; Self::WORDS]>]>; 2],
}

impl Mailbox {
    /// The words that share their padding.
    const WORDS: usize = 16;

    fn new(bytes: usize) -> Self {
        let slot = || (0..bytes.div_ceil(8 * Self::WORDS)).map(|_| CachePadded::default()).collect();
        Self { sent: CachePadded::default(), slots: [slot(), slot()] }
    }

    fn slot(&self, number: u64) -> impl Iterator<Item = &AtomicU64> {
        self.slots[number as usize % 2].iter().flat_map(|words| words.iter())
    }

    #[inline]
    fn send(&self, number: u64, message: &[u64]) {
        self.slot(number).zip(message).for_each(|(place, &word)| place.store(word, Relaxed));
        self.sent.store(number + 1, Release);
    }

    /// Whether a message has come, or does soon.
    #[inline]
    fn awaits(&self, number: u64) -> bool {
        (0..SPINS).any(|_| {
            let has_come = self.sent.load(Acquire) > number;
            if !has_come {
                std::hint::spin_loop();
            }
            has_come
        })
    }

    #[inline]
    fn read(&self, number: u64, message: &mut [u64]) {
        self.slot(number).zip(message).for_each(|(place, word)| *word = place.load(Relaxed));
    }
}

struct Shared {
    inputs: Mailbox,
    outputs: Mailbox,
    /// No more inputs will be sent to the thread.
    is_over: AtomicBool,
}

/// The part's model, and the edges that it has evaluated.
struct Worker {
    sim: Simulation,
    /// Its inputs and its outputs.
    ports: [Vec<Handle>; 2],
    message: Vec<u64>,
    done: u64,
}

impl Worker {
    fn step(&mut self, shared: &Shared, cycle: Option<u64>) {
        let Self { sim, ports: [inputs, outputs], message, done } = self;
        shared.inputs.read(*done, message);
        let mut bytes: &[u8] = bytemuck::cast_slice(message);
        for &input in &*inputs {
            let storage = sim.storage_mut(input);
            storage.copy_from_slice(bytes.split_off(..storage.len()).expect("they are all there"));
        }
        match cycle {
            Some(cycle) => _ = sim.skip_to(cycle).tick(),
            None => sim.clock_uncounted(),
        }
        let mut room: &mut [u8] = bytemuck::cast_slice_mut(message);
        for storage in outputs.iter().map(|&output| sim.storage(output)) {
            room.split_off_mut(..storage.len()).expect("there is room for all").copy_from_slice(storage);
        }
        shared.outputs.send(*done, message);
        *done += 1;
    }

    fn serve(mut self: Box<Self>, shared: &Shared) -> Box<Self> {
        loop {
            let is_over = shared.is_over.load(Acquire);
            if shared.inputs.awaits(self.done) {
                self.step(shared, None);
            } else if is_over {
                return self;
            } else {
                thread::park();
            }
        }
    }
}

pub struct Runner {
    /// Whether a thread may be started.
    pub may_use_thread: bool,
    /// The edges so far.
    pub started: u64,
    shared: Arc<Shared>,
    /// One of these has the model.
    worker: Option<Box<Worker>>,
    thread: Option<JoinHandle<Box<Worker>>>,
    message: Vec<u64>,
    /// What the epoch's timed edges took, and when it began.
    effort: Duration,
    epoch_start: Instant,
    /// What is left of [`PATIENCE`].
    patience: Duration,
    /// Epochs until a thread is tried again, and how many that will be the next time.
    rest: u32,
    next_rest: u32,
}

impl Runner {
    /// `ports` are the inputs and the outputs, in the order in which their bytes are given and returned.
    pub fn new(sim: Simulation, ports: [Vec<Handle>; 2]) -> Self {
        let [taken, given] = ports.each_ref().map(|it| it.iter().map(|&port| sim.storage(port).len()).sum());
        let shared = Shared { inputs: Mailbox::new(taken), outputs: Mailbox::new(given), is_over: false.into() };
        let message = vec![0; taken.max(given).div_ceil(8)];
        Self {
            may_use_thread: false,
            started: 0,
            shared: shared.into(),
            worker: Some(Worker { sim, ports, message: message.clone(), done: 0 }.into()),
            thread: None,
            message,
            effort: Duration::ZERO,
            epoch_start: Instant::now(),
            patience: PATIENCE,
            rest: 0,
            next_rest: 1,
        }
    }

    /// The part's model, which this takes back from any thread.
    pub fn simulation(&mut self) -> &mut Simulation {
        if let Some(thread) = self.thread.take() {
            self.shared.is_over.store(true, Release);
            thread.thread().unpark();
            self.worker = Some(thread.join().expect("evaluating a model does not panic"));
        }
        &mut self.worker.as_mut().expect("no thread has it").sim
    }

    pub fn has_thread(&self) -> bool {
        self.thread.is_some()
    }

    /// Starts the next edge, which is recorded only on this thread. The outputs of all but the last must have been asked for, or never be.
    #[inline]
    pub fn start(&mut self, inputs: &[u8], recorded_cycle: Option<u64>) {
        if self.started % EPOCH == EPOCH - 1 {
            self.choose_thread();
        }
        bytemuck::cast_slice_mut(&mut self.message)[..inputs.len()].copy_from_slice(inputs);
        self.shared.inputs.send(self.started, &self.message[..inputs.len().div_ceil(8)]);
        if let Some(worker) = &mut self.worker {
            let start = (self.may_use_thread && self.started % EPOCH < u64::from(TIMED_EDGES)).then(Instant::now);
            worker.step(&self.shared, recorded_cycle);
            self.effort += start.map_or(Duration::ZERO, |it| it.elapsed());
        }
        self.started += 1;
    }

    /// The outputs after one of the last two edges, counted from 0, and perhaps some more bytes.
    #[inline]
    pub fn outputs(&mut self, edge: u64) -> &[u8] {
        if !self.shared.outputs.awaits(edge) {
            self.wait_long(edge);
        }
        self.shared.outputs.read(edge, &mut self.message);
        bytemuck::cast_slice(&self.message)
    }

    /// The thread has gone to sleep for want of work, has lost its core, or has very much to do.
    #[cold]
    fn wait_long(&mut self, edge: u64) {
        let (start, thread) = (Instant::now(), self.thread.as_ref().expect("nothing else is waited for"));
        thread.thread().unpark();
        while !self.shared.outputs.awaits(edge) {
            assert!(!thread.is_finished(), "a part's thread has panicked");
            thread::yield_now();
        }
        let lost = start.elapsed().saturating_sub(self.effort / TIMED_EDGES);
        self.patience = self.patience.saturating_sub(lost);
        if self.patience.is_zero() {
            self.simulation();
            (self.rest, self.next_rest) = (self.next_rest, LONGEST_REST.min(4 * self.next_rest));
            self.effort = Duration::ZERO;
        }
    }

    #[cold]
    fn choose_thread(&mut self) {
        let lasted = std::mem::replace(&mut self.epoch_start, Instant::now()).elapsed();
        if self.has_thread() {
            self.patience = PATIENCE.min(self.patience + lasted / 4);
            self.next_rest -= u32::from(self.patience == PATIENCE && self.next_rest > 1);
        } else if self.rest > 0 || self.effort < WORTH_A_THREAD * TIMED_EDGES {
            (self.rest, self.effort) = (self.rest.saturating_sub(1), Duration::ZERO);
        } else {
            self.start_thread();
        }
    }

    /// A thread that the host refuses is done without.
    fn start_thread(&mut self) {
        let (shared, (sender, receiver)) = (self.shared.clone(), std::sync::mpsc::channel::<Box<Worker>>());
        shared.is_over.store(false, Relaxed);
        let serve = move || receiver.recv().expect("it is sent at once").serve(&shared);
        self.thread = thread::Builder::new().name("part".into()).spawn(serve).ok();
        if let Some(worker) = self.worker.take_if(|_| self.thread.is_some()) {
            sender.send(worker).expect("the thread waits for it");
            self.patience = PATIENCE / 2;
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        if !thread::panicking() {
            self.simulation();
        }
    }
}
