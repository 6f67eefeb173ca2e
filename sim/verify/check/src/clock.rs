//! Vector clocks.
//!
//! An *agent* is a thread or a matrix unit. A thread's time counts its synchronisations, and a unit's its commands.
//! After a barrier all threads know the same, so they share one [`Clock`]. What a thread learns between barriers is
//! mostly about its own warp and its own unit, and it keeps that beside the clock, in its [`View`].

use std::rc::Rc;

/// Threads come first, by `mhartid`, and then the units.
pub type Agent = u32;

/// What is known of one agent.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Known {
    /// Its accesses up to this time have been issued.
    pub issued: u32,
    /// Those up to this time have taken effect: a thread has fenced them, or somebody has waited for the unit.
    pub done: u32,
}

impl Known {
    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self { issued: self.issued.max(other.issued), done: self.done.max(other.done) }
    }

    #[inline]
    fn exceeds(self, other: Self) -> bool {
        (self.issued > other.issued) | (self.done > other.done)
    }
}

/// What is known of every agent. Clones share it until one is raised.
#[derive(Clone)]
pub struct Clock(Rc<[Known]>);

impl Clock {
    pub fn new(agents: u32) -> Self {
        Self(vec![Known::default(); agents as usize].into())
    }

    #[inline]
    pub fn of(&self, agent: Agent) -> Known {
        self.0[agent as usize]
    }

    fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    fn exceeds(&self, other: &Self) -> bool {
        self.0.iter().zip(&*other.0).fold(false, |any, (mine, theirs)| any | mine.exceeds(*theirs))
    }

    /// Adds what `other` knows, and shares its storage if that is all there is to know.
    pub fn join(&mut self, other: &Self) {
        if self.is(other) {
        } else if !self.exceeds(other) {
            *self = other.clone();
        } else if other.exceeds(self) {
            Rc::make_mut(&mut self.0).iter_mut().zip(&*other.0).for_each(|(mine, theirs)| *mine = mine.or(*theirs));
        }
    }

    pub fn raise(&mut self, agent: Agent, known: Known) {
        let old = self.0[agent as usize];
        if known.exceeds(old) {
            Rc::make_mut(&mut self.0)[agent as usize] = old.or(known);
        }
    }
}

/// A clock that threads add their views to, as at a barrier or in a lock.
#[derive(Clone)]
pub struct Pool {
    pub clock: Clock,
    /// The clock that was added last. The next thread most likely has it too.
    latest: Clock,
}

impl Pool {
    pub fn new(blank: &Clock) -> Self {
        Self { clock: blank.clone(), latest: blank.clone() }
    }

    pub fn add(&mut self, view: &View) {
        self.add_others(view);
        self.clock.raise(view.me, view.near[view.lane()]);
    }

    /// Adds all but what the thread knows of itself.
    pub fn add_others(&mut self, view: &View) {
        if !self.latest.is(&view.far) {
            self.clock.join(&view.far);
            self.latest = view.far.clone();
        }
        let lanes = (view.first..).zip(&view.near).filter(|(agent, _)| *agent != view.me);
        lanes.for_each(|(agent, known)| self.clock.raise(agent, *known));
        self.clock.raise(view.unit, view.of_unit);
    }
}

/// What one thread knows.
pub struct View {
    pub me: Agent,
    /// The thread's time, which its accesses are stamped with.
    pub now: u32,
    /// Its cluster's unit.
    pub unit: Agent,
    pub of_unit: Known,
    /// Lane 0 of its warp.
    first: Agent,
    /// By lane of its warp.
    near: Box<[Known]>,
    far: Clock,
    /// The clock that it learnt from last. A thread that polls is offered the same again and again.
    learnt: Clock,
}

impl View {
    pub fn new(me: Agent, lanes: u32, unit: Agent, blank: &Clock) -> Self {
        let (near, far, learnt) = (vec![Known::default(); lanes as usize].into(), blank.clone(), blank.clone());
        Self { me, now: 1, unit, of_unit: Known::default(), first: me - me % lanes, near, far, learnt }
    }

    fn lane(&self) -> usize {
        (self.me - self.first) as usize
    }

    #[inline]
    pub fn shares_warp(&self, agent: Agent) -> bool {
        (agent.wrapping_sub(self.first) as usize) < self.near.len()
    }

    #[inline]
    pub fn of(&self, agent: Agent) -> Known {
        let far = self.far.0[agent as usize];
        match self.near.get(agent.wrapping_sub(self.first) as usize) {
            Some(near) => far.or(*near),
            None if agent == self.unit => far.or(self.of_unit),
            None => far,
        }
    }

    /// Ends the thread's epoch, so that others can learn of its accesses so far.
    pub fn tick(&mut self) {
        self.near[self.lane()].issued = self.now;
        self.now = self.now.saturating_add(1);
    }

    /// Completes the accesses of the thread, and those of its warp that it knows of.
    pub fn fence(&mut self) {
        for (near, far) in self.near.iter_mut().zip(&self.far.0[self.first as usize..]) {
            near.done = near.issued.max(far.issued);
        }
    }

    pub fn learn(&mut self, clock: &Clock) {
        if !self.learnt.is(clock) {
            self.far.join(clock);
            self.learnt = clock.clone();
        }
    }

    /// Makes it a new thread's, which knows only `past` and whose time starts at `now`.
    pub fn restart(&mut self, now: u32, past: &Clock) {
        self.near.fill(Known::default());
        (self.now, self.far, self.learnt) = (now, past.clone(), past.clone());
    }

    /// Takes a clock that this view has been added to.
    pub fn adopt(&mut self, clock: &Clock) {
        self.far = clock.clone();
    }

    /// Adds what another lane of the warp knows.
    pub fn learn_from(&mut self, other: &Self) {
        self.far.join(&other.far);
        self.near.iter_mut().zip(&other.near).for_each(|(mine, theirs)| *mine = mine.or(*theirs));
        self.of_unit = self.of_unit.or(other.of_unit);
    }
}
