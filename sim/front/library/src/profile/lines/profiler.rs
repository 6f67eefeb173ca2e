//! Makes a profile by line from a run's events.
//!
//! Each lane has a stack of *contexts*, and a context is a chain of calls. A cost goes to an instruction in the context
//! of the lowest lane that issued it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;

use foldhash::HashMap;
use warpmesh_commands::{Decoded, Queue};
use warpmesh_machine::{CoreEvent, Event, Frame, Interest, LaunchId, Observer, Site, Sources, Stall};
use warpmesh_model::Demand;

use super::{Cost, LineProfile, Stack};
use crate::{Config, Program};

/// The first instruction's cost, which takes the cycles of stopped warps.
const NOWHERE: usize = 0;

struct Context {
    program: usize,
    /// The caller's context and the address of the call, unless a warp starts here.
    call: Option<(usize, u32)>,
}

struct Instruction {
    context: usize,
    pc: u32,
    cost: Cost,
    /// How often it was the first of a function that was called.
    entries: u64,
}

#[derive(Clone, Default)]
struct Warp {
    /// The context in which it started.
    root: usize,
    /// By lane, the contexts of the calls that it is inside.
    stacks: Vec<Vec<usize>>,
    /// The lanes whose last instruction was a call.
    entering: u32,
    latest: usize,
    /// The stalls that its next instruction will be charged.
    waited: Vec<(Stall, u64)>,
}

pub struct Profiler {
    config: Config,
    /// Each with the context in which its warps start.
    programs: Vec<(Program, usize)>,
    launches: HashMap<LaunchId, usize>,
    contexts: Vec<Context>,
    callees: HashMap<(usize, u32), usize>,
    instructions: Vec<Instruction>,
    by_address: HashMap<(usize, u32), usize>,
    /// The instructions that have issued commands, by program, address and callers.
    issuers: HashMap<(usize, u32, [u32; 8]), usize>,
    warps: Vec<Warp>,
}

impl Profiler {
    /// For the run of a `program`, or else of launches.
    pub fn new(config: &Config, program: Option<&Program>) -> Self {
        let warp = Warp { stacks: vec![Vec::new(); config.lanes as usize], ..Warp::default() };
        let (programs, launches, contexts, callees, by_address, issuers) = Default::default();
        let instructions = vec![Instruction { context: 0, pc: 0, cost: Cost::default(), entries: 0 }];
        let warps = vec![warp; (config.clusters * config.cores * config.warps) as usize];
        let mut it = Self {
            config: config.clone(),
            programs,
            launches,
            contexts,
            callees,
            instructions,
            by_address,
            issuers,
            warps,
        };
        program.into_iter().for_each(|program| _ = it.root(program));
        it
    }

    fn root(&mut self, program: &Program) -> usize {
        self.programs.iter().find(|it| it.0.is(program)).map(|it| it.1).unwrap_or_else(|| {
            self.contexts.push(Context { program: self.programs.len(), call: None });
            self.programs.push((program.clone(), self.contexts.len() - 1));
            self.contexts.len() - 1
        })
    }

    fn warp(&mut self, core: u32, warp: u32) -> &mut Warp {
        &mut self.warps[(core * self.config.warps + warp) as usize]
    }

    /// The calls that lead to a context, innermost first, each with the context that it makes.
    fn calls(&self, context: usize) -> impl Iterator<Item = (usize, u32)> {
        let step = |context: usize| self.contexts[context].call.map(|(caller, pc)| (context, pc, caller));
        std::iter::successors(step(context), move |it| step(it.2)).map(|it| (it.0, it.1))
    }

    /// A call that recurs gets the context of its first time, so that there are few.
    fn callee(&mut self, caller: usize, pc: u32) -> usize {
        if let Some(&known) = self.callees.get(&(caller, pc)) {
            return known;
        }
        let earlier = self.calls(caller).find(|it| it.1 == pc).map(|it| it.0);
        let callee = earlier.unwrap_or_else(|| {
            self.contexts.push(Context { program: self.contexts[caller].program, call: Some((caller, pc)) });
            self.contexts.len() - 1
        });
        self.callees.insert((caller, pc), callee);
        callee
    }

    #[inline]
    fn issue(&mut self, [core, warp, pc, lanes]: [u32; 4]) {
        let warp = &mut self.warps[(core * self.config.warps + warp) as usize];
        let context = *warp.stacks[lanes.trailing_zeros() as usize].last().unwrap_or(&warp.root);
        warp.latest = *self.by_address.entry((context, pc)).or_insert_with(|| {
            self.instructions.push(Instruction { context, pc, cost: Cost::default(), entries: 0 });
            self.instructions.len() - 1
        });
        let Instruction { cost, entries, .. } = &mut self.instructions[warp.latest];
        cost.issued += 1;
        warp.waited.drain(..).for_each(|(cause, cycles)| cost.stalled[cause as usize] += cycles);
        *entries += u64::from(warp.entering & lanes != 0);
        warp.entering &= !lanes;
    }

    /// A wait for an operand or a turn is the waiting instruction's. Any other follows from the instruction before.
    #[inline]
    fn stall(&mut self, core: u32, warp: u32, cause: Stall, cycles: u64) {
        use Stall::{Arithmetic, MainMemory, SharedMemory, Stopped, Turn, UnitRead};
        let warp = self.warp(core, warp);
        let instruction = match cause {
            Arithmetic | MainMemory | SharedMemory | UnitRead | Turn => return warp.waited.push((cause, cycles)),
            Stopped => NOWHERE,
            _ => warp.latest,
        };
        self.instructions[instruction].cost.stalled[cause as usize] += cycles;
    }

    /// The warp may have gone on since, so the instruction is found by the calls that the site has.
    fn command(&mut self, site: &Site, decoded: &Decoded) {
        let root = self.warp(site.core, site.warp).root;
        let program = self.contexts[root].program;
        let issuer = self.issuers.get(&(program, site.pc, site.callers)).copied().unwrap_or_else(|| {
            let likeness =
                |it: &Instruction| self.calls(it.context).zip(site.callers).take_while(|(a, b)| a.1 == *b).count();
            let same = self
                .instructions
                .iter()
                .enumerate()
                .filter(|it| it.1.pc == site.pc && self.contexts[it.1.context].program == program);
            same.max_by_key(|it| likeness(it.1)).map_or(NOWHERE, |it| it.0)
        });
        self.issuers.insert((program, site.pc, site.callers), issuer);
        let cost = &mut self.instructions[issuer].cost;
        cost.commands += 1;
        for job in decoded.jobs() {
            let demand = Demand::of(job, &self.config);
            cost.unit_macs += job.macs();
            cost.mesh_busy += demand.mesh_cycles;
            *if job.queue() == Queue::Load { &mut cost.dma_read } else { &mut cost.dma_written } += demand.bus_bytes;
        }
    }

    fn follow(&mut self, event: &CoreEvent) {
        let each = |lanes: u32| (0..u32::BITS as usize).filter(move |lane| lanes >> lane & 1 != 0);
        match *event {
            CoreEvent::Issue { core, warp, pc, lanes } => self.issue([core, warp, pc, lanes]),
            CoreEvent::Stall { core, warp, cause, from, until } => self.stall(core, warp, cause, until - from),
            CoreEvent::Call { core, warp, pc, lanes } => {
                let latest = self.warp(core, warp).latest;
                let callee = self.callee(self.instructions[latest].context, pc);
                let warp = self.warp(core, warp);
                each(lanes).for_each(|lane| warp.stacks[lane].push(callee));
                warp.entering |= lanes;
            }
            CoreEvent::Return { core, warp, lanes } => {
                let warp = self.warp(core, warp);
                each(lanes).for_each(|lane| _ = warp.stacks[lane].pop());
            }
            CoreEvent::Enable { site, lanes } => {
                let stacks = &mut self.warp(site.core, site.warp).stacks;
                each(lanes).for_each(|lane| stacks[lane] = stacks[site.lanes.trailing_zeros() as usize].clone());
            }
            CoreEvent::Stop { core, warp } => self.warp(core, warp).stacks.iter_mut().for_each(Vec::clear),
            CoreEvent::Dispatch { site, launch, .. } => {
                self.warp(site.core, site.warp).root = self.launches[&LaunchId(launch)];
            }
            _ => {}
        }
    }

    pub fn finish(mut self) -> LineProfile {
        for warp in &mut self.warps {
            let cost = &mut self.instructions[warp.latest].cost;
            warp.waited.drain(..).for_each(|(cause, cycles)| cost.stalled[cause as usize] += cycles);
        }
        let sources = Vec::from_iter(self.programs.iter().map(|it| Sources::new(&it.0)));
        // A host gives its sources as strings, which all have one name.
        let tag = |program: &Program| BuildHasherDefault::<DefaultHasher>::new().hash_one(program.file()) as u32;
        let tags = Vec::from_iter(self.programs.iter().map(|it| (!self.launches.is_empty()).then(|| tag(&it.0))));
        let frames_of = |program: usize, pc| {
            let mut frames = sources[program].frames_at(pc);
            let files = frames.iter_mut().filter_map(|it| Some(&mut it.location.as_mut()?.file));
            for file in files.filter(|it| !it.starts_with('/')) {
                file.extend(tags[program].map(|tag| format!("@{tag:08x}")));
            }
            frames
        };
        let mut known = HashMap::<_, Vec<Frame>>::default();
        let mut stacks =
            vec![Stack { frames: Vec::new(), cost: self.instructions[NOWHERE].cost.clone(), entries: (0, 0) }];
        for Instruction { context, pc, cost, entries } in &self.instructions[NOWHERE + 1..] {
            let program = self.contexts[*context].program;
            let mut frames_at = |pc| known.entry((program, pc)).or_insert_with(|| frames_of(program, pc)).clone();
            let mut frames = frames_at(*pc);
            let entries = (*entries, frames.len());
            self.calls(*context).for_each(|(_, call)| frames.extend(frames_at(call)));
            stacks.push(Stack { frames, cost: cost.clone(), entries });
        }
        LineProfile { stacks }
    }
}

impl Observer for Profiler {
    fn observe(&mut self, _cycle: u64, event: &Event<'_>) -> io::Result<()> {
        match event {
            Event::Core(event) => self.follow(event),
            Event::Decoded { site, decoded } => self.command(site, decoded),
            Event::Launched { id, launch } => {
                let root = self.root(&launch.program);
                self.launches.insert(*id, root);
            }
            _ => {}
        }
        Ok(())
    }

    fn interest(&self) -> Interest {
        let mut interest = Interest::NONE;
        (interest.issues, interest.stalls, interest.calls) = (true, true, true);
        interest
    }
}
