//! Runs a round's clusters on one host thread or more.
//!
//! The interconnect makes a round's result the same however its clusters are spread over threads. So the choice is
//! free, and is made by the host's clock: a round goes to the workers only if the last one was worth waking them for.

use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use crate::event::Observers;
use crate::node::Node;

/// The work that a round must have for each thread, which is several times what it takes to wake one.
const WORTH_A_THREAD: Duration = Duration::from_micros(40);

const WORKER_PANICKED: &str = "a cluster's thread has panicked";

/// A thread that takes neighbouring clusters and the cycle to run them until, and hands them back with the time that
/// this took. It ends when this is dropped.
struct Worker {
    work: Sender<(Vec<Node>, u64)>,
    done: Receiver<(Vec<Node>, Duration)>,
}

impl Worker {
    fn start() -> io::Result<Self> {
        let ((work, to_do), (report, done)) = (channel::<(Vec<Node>, u64)>(), channel());
        std::thread::Builder::new().name("cluster".into()).spawn(move || {
            for (mut nodes, until) in to_do {
                let start = Instant::now();
                run_in_order(&mut nodes, until, &mut Observers::default()).expect("only observers can fail");
                // Sending fails only while the caller's thread unwinds.
                report.send((nodes, start.elapsed())).ok();
            }
        })?;
        Ok(Self { work, done })
    }
}

#[derive(Default)]
pub struct Threads {
    workers: Vec<Worker>,
    /// What the last round took, summed over threads.
    effort: Duration,
}

impl Threads {
    /// Runs the cycles before `until` on at most `most` threads. The first cluster stays on this one, and so do all if
    /// there are observers.
    pub fn run(&mut self, nodes: &mut Vec<Node>, until: u64, most: usize, observers: &mut Observers) -> io::Result<()> {
        let (clusters, worth) = (nodes.len(), (self.effort.as_nanos() / WORTH_A_THREAD.as_nanos()) as usize);
        if clusters.min(most) <= 1 || !observers.is_empty() {
            return run_in_order(nodes, until, observers);
        }
        let wanted = worth.clamp(1, clusters.min(most)) - 1;
        // A thread that the host refuses is done without.
        self.workers.extend((self.workers.len()..wanted).map_while(|_| Worker::start().ok()));
        let workers = &self.workers[..wanted.min(self.workers.len())];
        for (index, worker) in workers.iter().enumerate().rev() {
            let share = nodes.split_off((index + 1) * clusters / (workers.len() + 1));
            worker.work.send((share, until)).expect(WORKER_PANICKED);
        }
        let start = Instant::now();
        let result = run_in_order(nodes, until, observers);
        self.effort = start.elapsed();
        for worker in workers {
            let (share, time) = worker.done.recv().expect(WORKER_PANICKED);
            nodes.extend(share);
            self.effort += time;
        }
        result
    }
}

fn run_in_order(nodes: &mut [Node], until: u64, observers: &mut Observers) -> io::Result<()> {
    let turns = Turns(nodes);
    for node in turns.0.iter_mut() {
        observers.enter(node.index);
        node.run_until(until, observers)?;
        node.memory.end_turn();
    }
    Ok(())
}

/// Ends the turns that an error or a panic has cut short, or other threads would wait for them for ever.
struct Turns<'a>(&'a mut [Node]);

impl Drop for Turns<'_> {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|node| node.memory.end_turn());
    }
}
