//! The memory system, with scripted requesters.

mod dram;
mod l2;
mod sharing;

use warpmesh_isa::Config;
use warpmesh_isa::map::RAM_BASE;
use warpmesh_memory::{Answer, Counts, MemorySystem, Request, RequestQueue, lookahead};

const BEAT: u32 = 32;

/// The queues of each cluster here.
const READS: usize = 0;
const WRITES: usize = 1;
const CORES: [usize; 2] = [2, 3];
const QUEUES: usize = 4;

fn config(settings: &str) -> Config {
    warpmesh_testing::config(format!("virgo-fp32 {settings}").trim())
}

fn read(cycle: u64, offset: u32, bytes: u32) -> Request {
    Request { cycle, address: RAM_BASE + offset, bytes, ..Request::default() }
}

fn write(cycle: u64, offset: u32, bytes: u32) -> Request {
    Request { is_write: true, ..read(cycle, offset, bytes) }
}

#[derive(Debug, PartialEq)]
struct Run {
    /// By queue.
    answers: Vec<Vec<Answer>>,
    counts: Vec<Counts>,
    end: u64,
}

impl Run {
    fn new(settings: &str, requests: &[(usize, Request)]) -> Self {
        Self::in_steps(&config(settings), requests, |lookahead| lookahead)
    }

    /// Makes `requests`, which are in order of cycle, and serves them after each `step` of at most the lookahead.
    fn in_steps(config: &Config, requests: &[(usize, Request)], mut step: impl FnMut(u64) -> u64) -> Self {
        let clusters = config.clusters as usize;
        let mut system = MemorySystem::new(config, clusters, QUEUES).unwrap();
        let window = |queue: usize| CORES.contains(&(queue % QUEUES)).then_some(config.memory.l1_mshrs);
        let mut queues: Vec<_> = (0..clusters * QUEUES).map(|it| RequestQueue::new(BEAT, window(it))).collect();
        let (mut now, mut known, mut rest) = (0, vec![0; queues.len()], requests.iter().peekable());
        let mut horizons = vec![Vec::new(); queues.len()];
        let last = requests.last().unwrap().1.cycle + 1;
        while now < last {
            now = last.min(now + step(lookahead(config)));
            while let Some((queue, request)) = rest.next_if(|it| it.1.cycle < now) {
                queues[*queue].push(*request);
            }
            system.serve(now, &mut Vec::from_iter(&mut queues));
            for ((queue, known), horizons) in queues.iter().zip(&mut known).zip(&mut horizons) {
                horizons.extend((std::mem::replace(known, queue.answered())..queue.answered()).map(|_| now));
            }
        }
        let end = system.drain(now, &mut Vec::from_iter(&mut queues));
        let answers = |queue: &RequestQueue| Vec::from_iter((0..queue.issued()).map(|it| queue.answer(it).unwrap()));
        let answers: Vec<_> = queues.iter().map(answers).collect();
        for (answers, told) in answers.iter().zip(horizons) {
            assert!(answers.iter().zip(told).all(|(answer, told)| answer.last >= told), "an answer came late");
        }
        Self { answers, counts: (0..clusters).map(|it| system.counts(it)).collect(), end }
    }

    fn lasts(&self, queue: usize) -> Vec<u64> {
        self.answers[queue].iter().map(|it| it.last).collect()
    }

    fn end_of(&self, queue: usize) -> u64 {
        self.answers[queue].last().unwrap().last
    }

    fn dram_bytes(&self) -> u64 {
        self.counts.iter().map(|it| it.dram_read + it.dram_written).sum()
    }
}
