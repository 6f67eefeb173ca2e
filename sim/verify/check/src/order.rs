//! Happens-before: what fences, barriers, spawns, atomics and waits for the unit let each thread know.

use foldhash::HashMap;
use warpmesh_isa::Config;
use warpmesh_simt::{CoreEvent, Site};

use crate::clock::{Agent, Clock, Known, Pool, View};
use crate::origins::OriginId;
use crate::shadow::Stamp;

/// Room for the clocks of locks and flags. Beyond it, further words share one clock, which may hide a race.
const SIGNAL_BYTES: usize = 256 << 20;

/// Barriers that a thread remembers, to say before which one a fence is missing.
const KEPT_BARRIERS: usize = 4;

/// The fence that a thread has just executed, until its next store or barrier.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Fenced {
    #[default]
    No,
    /// `fence rw, w`, with which a compiler makes a store atomic.
    ForStore,
    /// Any other.
    Fully,
}

/// A write to a lock or flag.
#[derive(Clone, Copy)]
pub struct Signalled {
    pub word: u32,
    pub stamp: Stamp,
    /// How much of the writer's past it handed over.
    pub done: u32,
}

pub struct Thread {
    pub view: View,
    pub fenced: Fenced,
    /// Which of [`Order::groups`] it is in, if it is a work-item.
    group: Option<usize>,
    /// The latest last. This and the rest serve only to suggest fixes.
    pub barriers: [Stamp; KEPT_BARRIERS],
    pub signalled: Option<Signalled>,
    /// The lock or flag that it read last.
    pub polled: u32,
    /// Where it last waited for the unit, and the latest command that it knew of then.
    pub waited: Option<(OriginId, u32)>,
}

pub struct Order {
    pub threads: Vec<Thread>,
    lanes: u32,
    warps: u32,
    pub blank: Clock,
    /// By agent: the time at which its present work-item started. What is earlier was another's.
    born: Vec<u32>,
    /// By cluster and slot: what a work-group has learnt from outside it. A thread's own clock does not serve for
    /// earlier work-items, since to know of one would be to know of all that its thread has run before.
    groups: Vec<Clock>,
    /// By unit and barrier: what those that have arrived know.
    gathering: HashMap<(Agent, u32), Pool>,
    /// What the barrier that opened last gives to each warp that leaves it.
    opened: Clock,
    /// By core: what its lanes knew when they stopped.
    stopped: Vec<Pool>,
    /// By word: what has been released there.
    signals: HashMap<u32, Pool>,
    most_signals: usize,
}

/// The members of a set of lanes or warps, in ascending order.
#[inline]
pub fn members(mut set: u32) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros());
        set &= set.wrapping_sub(1);
        lowest
    })
}

impl Order {
    pub fn new(config: &Config) -> Self {
        let threads = config.clusters * config.threads();
        let agents = threads + config.clusters;
        let blank = Clock::new(agents);
        let thread = |me| Thread {
            view: View::new(me, config.lanes, threads + me / config.threads(), &blank),
            fenced: Fenced::No,
            group: None,
            barriers: Default::default(),
            signalled: None,
            polled: 0,
            waited: None,
        };
        Self {
            threads: (0..threads).map(thread).collect(),
            lanes: config.lanes,
            warps: config.warps,
            born: vec![0; agents as usize],
            groups: vec![blank.clone(); (threads / config.lanes) as usize],
            gathering: HashMap::default(),
            opened: blank.clone(),
            stopped: vec![Pool::new(&blank); (config.clusters * config.cores) as usize],
            signals: HashMap::default(),
            most_signals: SIGNAL_BYTES / (agents as usize * size_of::<Known>() + size_of::<Pool>()),
            blank,
        }
    }

    /// The threads of a site.
    #[inline]
    pub fn group(&self, site: &Site) -> impl Iterator<Item = usize> + Clone + use<> {
        let first = self.lane_0(site);
        members(site.lanes).map(move |lane| first + lane as usize)
    }

    /// The site's warp, counted across all cores.
    #[inline]
    pub fn warp(&self, site: &Site) -> usize {
        (site.core * self.warps + site.warp) as usize
    }

    #[inline]
    pub fn lane_0(&self, site: &Site) -> usize {
        self.warp(site) * self.lanes as usize
    }

    /// Whether a thread comes after an earlier access.
    #[inline]
    pub fn follows(&self, thread: &Thread, earlier: Stamp, wrote: bool) -> bool {
        let (agent, view) = (earlier.agent(), &thread.view);
        let (known, may_linger) = match thread.group {
            _ if earlier.time() == 0 => return true,
            Some(group) if earlier.time() < self.born[agent as usize] => (self.groups[group].of(agent), wrote),
            _ if agent == view.me => return true,
            _ => (view.of(agent), self.is_unit(agent) || wrote && !view.shares_warp(agent)),
        };
        earlier.time() <= if may_linger { known.done } else { known.issued }
    }

    /// The lowest thread of a site.
    #[inline]
    pub fn leader(&self, site: &Site) -> usize {
        self.lane_0(site) + site.lanes.trailing_zeros() as usize
    }

    /// The thread as a site of one lane, with no instruction.
    pub fn site_of(&self, thread: Agent) -> Site {
        let warp = thread / self.lanes;
        Site { core: warp / self.warps, warp: warp % self.warps, lanes: 1 << (thread % self.lanes), ..Site::default() }
    }

    #[inline]
    pub fn is_unit(&self, agent: Agent) -> bool {
        agent as usize >= self.threads.len()
    }

    /// Lanes of one warp are in step. A warp's accesses take effect in its order, so this needs no fence.
    pub fn meet(&mut self, site: &Site) {
        self.group(site).for_each(|thread| self.threads[thread].view.tick());
        let (leader, others) = (self.leader(site), self.group(site).skip(1));
        for (to, from) in others.clone().map(|other| (leader, other)).chain(others.map(|other| (other, leader))) {
            let [to, from] = self.threads.get_disjoint_mut([to, from]).expect("two lanes of a warp");
            to.view.learn_from(&from.view);
        }
    }

    pub fn fence(&mut self, site: &Site, fenced: Fenced) {
        self.meet(site);
        for thread in self.group(site) {
            self.threads[thread].view.fence();
            self.threads[thread].fenced = fenced;
        }
    }

    /// Completes one thread's accesses, as an atomic's `rl` bit does.
    pub fn complete(&mut self, thread: usize) {
        self.threads[thread].view.tick();
        self.threads[thread].view.fence();
    }

    /// A warp arrives only when none of its lanes can run, so the barrier orders even those that are not at it.
    pub fn arrive(&mut self, site: &Site, id: u32, origin: OriginId) {
        let first = self.lane_0(site);
        let warp = &mut self.threads[first..first + self.lanes as usize];
        let pool = self.gathering.entry((warp[0].view.unit, id)).or_insert_with(|| Pool::new(&self.blank));
        for thread in warp {
            thread.barriers.rotate_left(1);
            thread.barriers[KEPT_BARRIERS - 1] = Stamp::new(thread.view.me, thread.view.now, origin);
            thread.fenced = Fenced::No;
            thread.view.tick();
            pool.add(&thread.view);
        }
    }

    pub fn leave(&mut self, site: &Site, id: u32) {
        let first = self.lane_0(site);
        if let Some(pool) = self.gathering.remove(&(self.threads[first].view.unit, id)) {
            self.opened = pool.clock;
        }
        self.threads[first..first + self.lanes as usize].iter_mut().for_each(|thread| thread.view.adopt(&self.opened));
    }

    pub fn spawn(&mut self, site: &Site, warps: u32) {
        let mut pool = Pool::new(&self.blank);
        for thread in self.group(site) {
            self.complete(thread);
            pool.add(&self.threads[thread].view);
        }
        for warp in members(warps) {
            let started = self.lane_0(&Site { warp, ..*site });
            self.threads[started].view.learn(&pool.clock);
        }
    }

    pub fn stop(&mut self, site: &Site) {
        for thread in self.group(site) {
            self.complete(thread);
            self.stopped[site.core as usize].add(&self.threads[thread].view);
        }
    }

    /// Gives a warp new work-items, of the group in `slot`, which know only `past`. Returns their first time.
    pub fn admit(&mut self, site: &Site, slot: u32, past: &Clock) -> u32 {
        let (first, clusters) = (self.lane_0(site), self.born.len() - self.threads.len());
        let (all, unit) = (self.threads.len(), self.threads[first].view.unit);
        let group = (unit as usize - all) * self.groups.len() / clusters + slot as usize;
        self.groups[group] = past.clone();
        self.gathering.remove(&(unit, CoreEvent::FIRST_GROUP_BARRIER + slot));
        let warp = &mut self.threads[first..first + self.lanes as usize];
        let born = warp.iter().map(|thread| thread.view.now).fold(0, u32::max);
        self.born[first..][..warp.len()].fill(born);
        for thread in warp {
            thread.view.restart(born, past);
            (thread.fenced, thread.group) = (Fenced::No, Some(group));
        }
        born
    }

    /// Completes the accesses of a warp's work-items, and adds them to `left`.
    pub fn retire_warp(&mut self, warp: usize, left: &mut Pool) {
        for thread in warp * self.lanes as usize..(warp + 1) * self.lanes as usize {
            self.complete(thread);
            left.add(&self.threads[thread].view);
        }
    }

    /// Lanes have looked at which of their core's warps have stopped.
    pub fn see_stopped(&mut self, site: &Site) {
        self.group(site).for_each(|thread| self.threads[thread].view.learn(&self.stopped[site.core as usize].clock));
    }

    /// Lanes have seen that the unit has finished the commands up to this one. That tells them nothing of commands that
    /// they do not know to have been issued, since in another run they might have looked sooner.
    pub fn see_finished(&mut self, site: &Site, command: u32, mut origin: impl FnMut() -> OriginId) {
        for thread in self.group(site) {
            let Thread { view, waited, .. } = &mut self.threads[thread];
            let known = view.of(view.unit);
            if known.issued > known.done {
                view.of_unit.done = known.done.max(command.min(known.issued));
                *waited = Some((origin(), known.issued));
            }
        }
    }

    /// The key of a word's clock.
    fn signal(&self, word: u32) -> u32 {
        if self.signals.len() < self.most_signals || self.signals.contains_key(&word) { word } else { 0 }
    }

    /// A write to a lock or flag hands over what its thread had fenced by then. A plain store is known for one only
    /// when somebody polls it, so the thread may have gone on since, and a little too much is handed over.
    pub fn release(&mut self, word: u32, stamp: Stamp) {
        let (key, thread) = (self.signal(word), stamp.agent() as usize);
        let Thread { view, signalled, .. } = &mut self.threads[thread];
        let pool = self.signals.entry(key).or_insert_with(|| Pool::new(&self.blank));
        let (own, before) = (view.of(view.me), stamp.time() - 1);
        let known = Known { issued: own.issued.min(before), done: own.done.min(before) };
        pool.add_others(view);
        pool.clock.raise(view.me, known);
        *signalled = Some(Signalled { word, stamp, done: known.done });
    }

    pub fn acquire(&mut self, word: u32, thread: usize) {
        self.threads[thread].polled = word;
        if let Some(pool) = self.signals.get(&self.signal(word)) {
            let Thread { view, group, .. } = &mut self.threads[thread];
            view.learn(&pool.clock);
            group.iter().for_each(|&group| self.groups[group].join(&pool.clock));
        }
    }
}
