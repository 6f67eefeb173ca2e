//! Runs several clusters, a round at a time, on one host thread or more.
//!
//! The [`Interconnect`] makes a round's result the same however its clusters are spread over threads. So the choice is
//! free, and is made by the host's clock: a round goes to the workers only if the last one was worth waking them for.

use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::Scope;
use std::time::{Duration, Instant};

use warpmesh_engine::{Engine, Interconnect};
use warpmesh_isa::Config;

use crate::event::Audience;
use crate::node::Node;

/// The work that a round must have for each thread, which is several times what it takes to wake one.
const WORTH_A_THREAD: Duration = Duration::from_micros(40);

/// A cluster with its engine.
pub struct Seat<'a, E: ?Sized> {
    pub node: &'a mut Node,
    pub engine: &'a mut E,
}

/// Neighbouring clusters that one thread runs, in order.
type Bench<'a> = Vec<Seat<'a, dyn Engine + Send + 'static>>;

/// A thread that takes a bench and the cycle to run it until, and hands it back with the time that this took.
struct Worker<'a> {
    work: Sender<(Bench<'a>, u64)>,
    done: Receiver<(Bench<'a>, Duration)>,
}

/// All the clusters. The first stays on the calling thread.
pub struct Rounds<'a> {
    first: Seat<'a, dyn Engine + 'static>,
    others: Bench<'a>,
    workers: Vec<Worker<'a>>,
    /// What the last round took, summed over threads.
    effort: Duration,
    /// A read is known one latency before it uses any bandwidth, so a round of that length can be planned for. Shorter
    /// rounds would be slow, and longer ones would keep stores from the other clusters for too long.
    round_cycles: u64,
    /// The first cycle of the next round.
    pub now: u64,
}

impl<'a> Rounds<'a> {
    pub fn new(config: &Config, first: Seat<'a, dyn Engine + 'static>, others: Bench<'a>) -> Self {
        let round_cycles = config.dram_latency.clamp(32, 128).into();
        Self { now: first.node.now, first, others, workers: Vec::new(), effort: Duration::ZERO, round_cycles }
    }

    /// Starts workers, so that there are up to `threads` in all. One that the host refuses is done without.
    pub fn hire<'scope>(&mut self, scope: &'scope Scope<'scope, '_>, threads: usize)
    where
        'a: 'scope,
    {
        for _ in 1..threads.min(1 + self.others.len()) {
            let ((work, to_do), (report, done)) = (channel::<(Bench, u64)>(), channel());
            let serve = move || {
                for (mut bench, until) in to_do {
                    let start = Instant::now();
                    take_turns(&mut bench, 0, until, &mut Audience::default()).expect("only observers can fail");
                    // Sending fails only while the caller's thread unwinds.
                    report.send((bench, start.elapsed())).ok();
                }
            };
            if std::thread::Builder::new().name("cluster".into()).spawn_scoped(scope, serve).is_ok() {
                self.workers.push(Worker { work, done });
            }
        }
    }

    pub fn nodes(&mut self) -> impl Iterator<Item = &mut Node> {
        std::iter::once(&mut *self.first.node).chain(self.others.iter_mut().map(|seat| &mut *seat.node))
    }

    /// Gives each cluster its view of memory for a round.
    pub fn begin(&mut self, interconnect: &mut Interconnect) {
        let cycles = self.round_cycles;
        let first = (&mut self.first.node.memory, self.first.engine.appetite(cycles));
        let others = self.others.iter_mut().map(|seat| (&mut seat.node.memory, seat.engine.appetite(cycles)));
        interconnect.begin_round(cycles, std::iter::once(first).chain(others));
    }

    /// Runs the round that has begun, which stops short at `limit`. Observers keep it on this thread.
    pub fn play(&mut self, interconnect: &mut Interconnect, limit: u64, audience: &mut Audience) -> io::Result<()> {
        let until = limit.min(self.now + self.round_cycles);
        let worth = (self.effort.as_nanos() / WORTH_A_THREAD.as_nanos()) as usize;
        let threads = if audience.is_empty() { worth.clamp(1, 1 + self.workers.len()) } else { 1 };
        let (workers, clusters) = (&self.workers[..threads - 1], 1 + self.others.len());
        for (index, worker) in workers.iter().enumerate().rev() {
            let bench = self.others.split_off((index + 1) * clusters / threads - 1);
            worker.work.send((bench, until)).expect(WORKER_PANICKED);
        }
        let (start, here) = (Instant::now(), Turns(&mut self.others));
        let result = take_turns(std::slice::from_mut(&mut self.first), 0, until, audience)
            .and_then(|()| take_turns(here.0, 1, until, audience));
        drop(here);
        self.effort = start.elapsed();
        for worker in workers {
            let (bench, time) = worker.done.recv().expect(WORKER_PANICKED);
            self.others.extend(bench);
            self.effort += time;
        }

        interconnect.end_round(self.nodes().map(|node| &mut node.memory));
        self.now = until;
        result
    }
}

const WORKER_PANICKED: &str = "a cluster's thread has panicked";

/// Runs each of `seats`, the first of which is the cluster numbered `cluster`.
fn take_turns<E: Lend + ?Sized>(
    seats: &mut [Seat<E>],
    cluster: u32,
    until: u64,
    audience: &mut Audience,
) -> io::Result<()> {
    let turns = Turns(seats);
    for (Seat { node, engine }, cluster) in turns.0.iter_mut().zip(cluster..) {
        audience.enter(cluster);
        node.run_until(engine.lend(), until, audience)?;
        node.memory.end_turn();
    }
    Ok(())
}

/// Ends the turns that an error or a panic has cut short, or other threads would wait for them for ever.
struct Turns<'a, 'b, E: ?Sized>(&'a mut [Seat<'b, E>]);

impl<E: ?Sized> Drop for Turns<'_, '_, E> {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|seat| seat.node.memory.end_turn());
    }
}

/// An engine, whether or not it is [`Send`].
trait Lend {
    fn lend(&mut self) -> &mut dyn Engine;
}

impl Lend for dyn Engine {
    fn lend(&mut self) -> &mut dyn Engine {
        self
    }
}

impl Lend for dyn Engine + Send {
    fn lend(&mut self) -> &mut dyn Engine {
        self
    }
}
