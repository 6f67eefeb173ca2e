//! The SIMT cluster: cores of warps of lanes, each lane an RV32IMAFC hart.
//!
//! In each cycle each core, in order of number, issues one instruction from one ready warp. The warp's next instruction
//! is fetched at once, which tells when the warp will be ready again; until then it costs nothing.
//!
//! | Part | Modules |
//! |---|---|
//! | The clock, and whose turn it is | `run`, `scheduler`, `timing` |
//! | A warp and its lanes | `warp`, `flow`, `registers` |
//! | What each instruction means | `execute`, and from there `access`, `csr`, `stack`, `mma` and `barrier` |
//! | Quicker ways to the same results | `fast` |
//! | Memory | `answers` and `reservations`; `devices` and `port` for what lies beyond main memory |
//! | Runs that are observed, shuffled or debugged | `watch`, `shuffle`, `inspect` |
//! | Work-groups | `groups` |

mod access;
mod answers;
mod barrier;
mod csr;
mod devices;
mod execute;
mod fast;
mod flow;
mod groups;
mod inspect;
mod mma;
mod port;
mod registers;
mod reservations;
mod run;
mod scheduler;
mod shuffle;
mod stack;
mod timing;
mod warp;
mod watch;

use warpmesh_engine::{Lookahead, MainMemory, Requests, Responses};
use warpmesh_isa::Config;
use warpmesh_isa::map::{PRINT_BYTES_PER_CORE, STACK_TOP};
use warpmesh_memory::{RequestQueue, lookahead};

use self::barrier::Barriers;
use self::fast::{IssueLoop, Prepared, Repeats};
use self::groups::Groups;
pub use self::groups::{Departure, Exchange, Group};
use self::port::Port;
use self::reservations::Reservations;
use self::scheduler::Wheel;
use self::shuffle::Shuffle;
use self::timing::Gaps;
pub use self::warp::Request;
use self::warp::Warp;
use crate::cache::{Arrival, L1};
use crate::lanes::Mask;
use crate::riscv::{Fetcher, Xlen};
use crate::{Activity, Fault, Inspect, Journal, Processor, Site, State, WarpCycles};

/// A cluster of SIMT cores that share a matrix unit.
pub struct Cluster {
    /// Core by core.
    warps: Box<[Warp]>,
    cores: Box<[Core]>,
    common: Common,
    wheels: Box<[Wheel]>,
    fetcher: Fetcher<Prepared>,
    /// Where the cores start, until they have.
    entry: Option<u32>,
    /// Warps with a lane that can run.
    runnable_warps: usize,
    /// The least time from a request to the memory system until its answer.
    lookahead: u64,
    issue_loop: IssueLoop,
    repeats: Repeats,
    shuffle: Option<Shuffle>,
}

struct Core {
    /// When the divider, which is not pipelined, can start again.
    divider_free: u64,
    /// The same for the `mma` unit.
    mma_free: u64,
    l1: L1,
    /// The cache's requests that some warp has waited for the MSHRs of.
    requests: u64,
    /// What a handler's load still waits for.
    slowest: Arrival,
    /// When the lines that its owner last had it write back have arrived.
    written_back: Arrival,
    /// Warps with an enabled lane.
    active_warps: Mask,
    /// Warps that spin on `active_warps` in a loop of two instructions, which only a change of it can end.
    polling_warps: Mask,
    /// Its warps' instructions so far, brought up to date only for one that reads them.
    retired: u64,
    /// Bytes that its lanes have read from main memory.
    bytes_read: u64,
    /// When its main-memory accesses will all have been through the cache.
    drained: u64,
    /// The number of its latest shared-memory transfer.
    last_transfer: u64,
    /// Words that it has stored to the counters' area.
    counter_words: u32,
}

/// What the cores share.
struct Common {
    config: Config,
    gaps: Gaps,
    port: Port,
    barriers: Barriers,
    groups: Groups,
    reservations: Reservations,
    print_buffer: Box<[u8]>,
    journal: Journal,
    /// The cycle in which the cores started.
    launch: u64,
    /// The `mhartid` of the cluster's first thread.
    first_thread: usize,
    has_fast_paths: bool,
    /// Whether the program lays its stacks out as the configuration does. Another toolchain's need not.
    has_usual_stacks: bool,
    /// How many of all cores' warps are in their `polling_warps`.
    polling_warps: usize,
    /// The lanes in which the latest `sc.w` succeeded.
    succeeded: Mask,
    /// Counts the instructions that read or changed more than their own warp, main memory and the port.
    changes: u64,
}

impl Common {
    #[inline(always)]
    fn is_interrupted(&self) -> bool {
        self.groups.interrupt() | (self.journal.has_new_end & self.journal.ends_interrupt)
    }
}

impl Cluster {
    /// The first cluster of a machine; see [`Self::numbered`].
    pub fn new(config: &Config, entry: u32) -> Result<Self, String> {
        Self::numbered(config, 0, entry)
    }

    /// One of a machine's clusters, in which lane 0 of warp 0 of each core is about to run from `entry`. Fails with the
    /// rule that the configuration breaks.
    pub fn numbered(config: &Config, cluster: u32, entry: u32) -> Result<Self, String> {
        config.check().and_then(|()| config.check_stacks(Config::STACKS_BYTES)).map_err(|error| error.to_string())?;
        assert!(config.warps.max(config.lanes) <= Mask::BITS, "a core's warps and a warp's lanes each fit a mask");
        if cluster >= config.clusters {
            return Err(format!("there is no cluster {cluster}, since `clusters` is {}", config.clusters));
        }
        let wheel = |core, number| (core * config.warps + number) as usize / Wheel::capacity(config);
        let warps = |core| (0..config.warps).map(move |it| Warp::new(cluster, core, it, wheel(core, it), config));
        let stacks = STACK_TOP - config.clusters * config.threads() * config.stack_stride()..STACK_TOP;
        let core = |_| Core {
            divider_free: 0,
            mma_free: 0,
            l1: L1::new(config, config.timing.l1_latency, stacks.clone()),
            requests: 0,
            slowest: Arrival::default(),
            written_back: Arrival::default(),
            active_warps: 0,
            polling_warps: 0,
            retired: 0,
            bytes_read: 0,
            drained: 0,
            last_transfer: 0,
            counter_words: 0,
        };
        Ok(Self {
            warps: (0..config.cores).flat_map(warps).collect(),
            cores: (0..config.cores).map(core).collect(),
            common: Common {
                config: config.clone(),
                gaps: Gaps::new(config),
                port: Port::default(),
                barriers: Barriers::new(config.cores, config.warps),
                groups: Groups::default(),
                reservations: Reservations::new(config.threads()),
                print_buffer: vec![0; (PRINT_BYTES_PER_CORE * config.cores) as usize].into(),
                journal: Journal::default(),
                launch: 0,
                first_thread: (cluster * config.threads()) as usize,
                has_fast_paths: true,
                has_usual_stacks: config.threads() == 1,
                polling_warps: 0,
                succeeded: 0,
                changes: 0,
            },
            wheels: Wheel::all(config),
            fetcher: Fetcher::new(Xlen::Rv32),
            entry: Some(entry),
            runnable_warps: 0,
            lookahead: lookahead(config),
            issue_loop: fast::select_issue_loop(),
            repeats: Repeats::default(),
            shuffle: None,
        })
    }

    fn index(&self, core: usize, warp: usize) -> usize {
        core * self.common.config.warps as usize + warp
    }
}

impl Processor for Cluster {
    fn advance(&mut self, now: &mut u64, until: u64, memory: &mut MainMemory) -> Result<(), Box<Fault>> {
        self.run(now, until, memory, None)
    }

    fn run_ahead(
        &mut self,
        now: &mut u64,
        until: u64,
        memory: &mut MainMemory,
        lookahead: &Lookahead,
    ) -> Result<(), Box<Fault>> {
        self.run(now, until, memory, Some(lookahead))
    }

    fn queues<'a>(&'a mut self, all: &mut Vec<&'a mut RequestQueue>) {
        all.extend(self.cores.iter_mut().map(|core| &mut core.l1.queue));
    }

    fn awaits_memory(&self) -> bool {
        self.cores.iter().any(|core| core.l1.queue.is_waiting())
    }

    fn receive(&mut self, now: u64) {
        (0..self.cores.len()).for_each(|core| self.receive_for(core, now));
    }

    fn write_back(&mut self, now: u64) {
        self.common.changes += 1;
        self.cores.iter_mut().for_each(|core| core.written_back = core.write_back(now));
    }

    fn shuffle(&mut self, seed: u64) {
        self.shuffle = Some(Shuffle::new(seed, self.common.first_thread));
        self.repeats = Repeats::never();
    }

    fn disable_fast_paths(&mut self) {
        (self.common.has_fast_paths, self.repeats) = (false, Repeats::never());
    }

    fn account(&mut self, now: u64) -> Vec<WarpCycles> {
        self.common.changes += 1;
        let journal = &mut self.common.journal;
        (journal.thread_instructions, journal.operations) = Default::default();
        for warp in &self.warps {
            journal.thread_instructions += warp.counts.instructions.total();
            warp.counts.instructions.add_to(&mut journal.operations);
        }
        journal.traffic.l1_lines = self.cores.iter().map(|core| core.l1.queue.issued()).sum();
        let total = |warp: &mut Warp| {
            warp.ready = warp.counts.wait(warp.ready, now, &mut self.common.journal);
            warp.counts.total()
        };
        self.warps.iter_mut().map(total).collect()
    }

    fn requests(&self) -> Requests {
        self.common.port.requests()
    }

    fn requester(&self) -> Option<Site> {
        self.common.port.writers().next()
    }

    fn accept(&mut self, now: u64, responses: &Responses) {
        if !self.common.port.is_idle() {
            self.answer(now, responses);
        }
    }

    fn is_interrupted(&self) -> bool {
        self.common.is_interrupted()
    }

    fn state(&self) -> State {
        if !self.common.port.is_idle() {
            State::UsingUnit
        } else if self.has_work() || self.entry.is_some() || self.common.groups.are_in_use() {
            State::Running
        } else if self.cores.iter().all(|core| core.active_warps == 0) {
            State::Stopped
        } else {
            State::Deadlocked
        }
    }

    fn threads(&self) -> Vec<(Site, Activity)> {
        let writers: Vec<_> = self.common.port.writers().collect();
        let is_writer =
            |site: &Site| writers.iter().any(|it| (it.core, it.warp, it.lanes) == (site.core, site.warp, site.lanes));
        let is_polling = |warp: &Warp| self.cores[warp.home].polling_warps >> warp.number & 1 != 0;
        let others =
            self.warps.iter().flat_map(|warp| warp.threads(is_polling(warp))).filter(|(site, _)| !is_writer(site));
        writers.iter().map(|&site| (site, Activity::Issuing)).chain(others).collect()
    }

    fn inspect(&mut self) -> &mut dyn Inspect {
        self
    }

    fn journal(&mut self) -> &mut Journal {
        self.common.journal.traffic.main_read = self.cores.iter().map(|core| core.bytes_read).sum();
        &mut self.common.journal
    }
}
