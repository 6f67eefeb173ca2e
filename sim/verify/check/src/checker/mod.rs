//! The observer, which hands each event to the part that it concerns.

mod accesses;
mod commands;
mod findings;
mod fix;
mod jobs;
mod launches;
mod pointers;
mod strays;
mod wording;

use std::io;
use std::ops::Range;
use std::sync::mpsc::Sender;

use warpmesh_isa::Config;
use warpmesh_machine::{CoreEvent, Event, Finding, FindingKind, Interest, Observer, Outcome, Program, Site, Sources};
use warpmesh_simt::Operation;

use self::accesses::Access;
use self::commands::Unit;
use self::findings::Findings;
use self::launches::Launches;
use self::pointers::Pointers;
use crate::defect::Defect;
use crate::layout::{Area, Layout};
use crate::objects::Objects;
use crate::order::{Fenced, Order};
use crate::origins::{Origins, Role};
use crate::shadow::{PAGE_BYTES, Shadow, Stamp, pages, words};

/// Watches one run of a program, and gathers findings. It stops the run only if the host's memory runs out.
pub struct Checker<'a> {
    config: Config,
    /// The program, unless kernels are launched.
    bare: Option<(&'a Program, Sources<'a>)>,
    launches: Launches,
    layout: Layout,
    objects: Objects,
    pointers: Pointers,
    order: Order,
    origins: Origins,
    shadow: Shadow,
    /// By cluster.
    units: Vec<Unit>,
    findings: Findings,
    /// Who is told of each new finding at once.
    listener: Option<Sender<(Site, Finding)>>,
}

impl<'a> Checker<'a> {
    /// A checker for a machine that has been loaded with `program` and with `areas`, and has not run.
    pub fn new(config: &Config, program: &'a Program, areas: &[Area]) -> Self {
        let mut config = config.clone();
        if program.is_rv64() {
            (config.clusters, config.cores, config.warps, config.lanes) = (1, 1, 1, 1);
        }
        let references = program.references();
        let layout = Layout::new(&config, program, areas, references.as_ref().is_none_or(|it| it.uses_heap));
        let mut checker = Self { bare: Some((program, Sources::new(program))), layout, ..Self::for_launches(&config) };
        if let Some(references) = &references {
            checker.follow_pointers(program, references, areas);
        }
        checker
    }

    /// The most clusters like those of `config` that can be checked. Each one's shared memory needs addresses of its
    /// own.
    pub fn most_clusters(config: &Config) -> u32 {
        warpmesh_isa::map::SHARED_BASE.wrapping_neg() / crate::layout::cluster_stride(config)
    }

    /// A checker for a [`warpmesh_machine::Device`], which must see all of that device's events.
    pub fn for_launches(config: &Config) -> Self {
        let (config, order) = (config.clone(), Order::new(config));
        Self {
            bare: None,
            launches: Launches::new(config.clusters * config.cores * config.warps, &order.blank),
            layout: Layout::for_launches(&config),
            objects: Objects::default(),
            pointers: Pointers::default(),
            order,
            origins: Origins::new(),
            shadow: Shadow::new(),
            units: (0..config.clusters).map(|_| Unit::new(&config)).collect(),
            findings: Findings::default(),
            listener: None,
            config,
        }
    }

    /// From now on, sends each new finding as soon as it is made, with the lanes and the instruction that drew it.
    pub fn tell(&mut self, listener: Sender<(Site, Finding)>) {
        self.listener = Some(listener);
    }

    #[cold]
    fn announce(&self, event: &Event, known: usize) {
        let site = match *event {
            Event::Decoded { site, .. } => Some(site),
            Event::Core(event) => event.site(),
            _ => None,
        };
        if let Some((listener, site)) = self.listener.as_ref().zip(site) {
            self.findings.since(known).for_each(|finding| _ = listener.send((site, finding.clone())));
        }
    }

    /// Adds what was found to the run's outcome, in the order found, ahead of any finding that ended the run.
    pub fn finish(mut self, outcome: &mut Outcome) {
        let results = self.layout.owned.areas.iter().filter(|it| it.is_result && outcome.is_success());
        for result in results.map(|it| it.range.clone()).collect::<Vec<_>>() {
            pages(result).for_each(|part| self.read_result(part));
        }
        for ending in outcome.findings.iter_mut().filter(|it| it.is_out_of_bounds()) {
            ending.kind = FindingKind::OutOfBounds;
        }
        // The checker has these too, with every repeat and the names of their variables.
        outcome.findings.retain(|it| !it.is_misuse());
        outcome.findings.splice(..0, self.findings.finish());
    }

    /// Reads a result's part of one page, and makes no shadow for it.
    fn read_result(&mut self, part: Range<u32>) {
        let mut untouched =
            self.shadow.find(part.start).is_none().then(|| self.layout.page(part.start & !(PAGE_BYTES - 1)));
        for (address, bytes) in words(part.start, part.len() as u32) {
            let cells = match &mut untouched {
                Some(page) => std::slice::from_mut(page.cell(address)),
                None => self.shadow.cells(address, bytes),
            };
            if let Some(byte) = cells.iter().position(|it| it.write == Stamp::UNWRITTEN) {
                self.report(Defect::NoResult, address + byte as u32);
            }
        }
    }

    /// The error that ends a run for which the host has no more memory, with what has been found until then.
    #[cold]
    fn give_up(&mut self) -> io::Error {
        let mut message = format!(
            "the check has run out of memory, with {} MiB of shadow for what the program has touched; check a smaller \
             problem, or allow more memory",
            self.shadow.host_bytes() >> 20
        );
        message.extend(std::mem::take(&mut self.findings).finish().iter().map(|it| format!("\n{it}")));
        io::Error::new(io::ErrorKind::OutOfMemory, message)
    }

    /// Whether it watches launches.
    #[inline]
    fn is_device(&self) -> bool {
        self.bare.is_none()
    }

    fn has_one_hart(&self) -> bool {
        self.bare.as_ref().is_some_and(|(program, _)| program.is_rv64())
    }

    /// The program that origins know by this number.
    fn program(&self, number: usize) -> &Program {
        self.bare.as_ref().map_or_else(|| &self.launches.programs[number], |(program, _)| *program)
    }

    fn with_sources<T>(&self, program: usize, ask: impl FnOnce(&Sources) -> T) -> T {
        match &self.bare {
            Some((_, sources)) => ask(sources),
            None => ask(&Sources::new(self.program(program))),
        }
    }

    fn cluster(&self, site: &Site) -> u32 {
        if self.units.len() == 1 { 0 } else { site.core / self.config.cores }
    }

    fn follow(&mut self, event: &CoreEvent) {
        match event {
            &CoreEvent::Access { ref site, kind, bytes, release, value, repeats, ref addresses, registers, .. } => {
                self.enter_launch(site);
                self.access(&Access { site, kind, bytes, release, value, repeats, addresses, registers });
            }
            &CoreEvent::Compute { core, warp, pc, lanes, operation, registers, ref values } => {
                let warp = (core * self.config.warps + warp) as usize;
                if operation == Operation::Command {
                    self.units[0].operands =
                        [registers.rs1, registers.rs2].map(|it| (None, self.pointers.get(warp, it, 0)));
                }
                self.pointers.compute(warp, [pc, lanes], operation, registers, values);
            }
            CoreEvent::StackPointer { site, values } => {
                let first = self.order.lane_0(site);
                self.order
                    .group(site)
                    .for_each(|thread| self.layout.move_stack_pointer(thread, values[thread - first]));
            }
            CoreEvent::Fence { site, before, after } if before & CoreEvent::FENCE_WRITES != 0 => {
                let fenced = if *after == CoreEvent::FENCE_WRITES { Fenced::ForStore } else { Fenced::Fully };
                self.order.fence(site, fenced);
            }
            CoreEvent::Arrive { site, id } => self.order.arrive(site, *id, self.origins.number(site, Role::Control)),
            CoreEvent::Release { site, id } => self.order.leave(site, *id),
            CoreEvent::Spawn { site, warps } => self.order.spawn(site, *warps),
            CoreEvent::Meet { site } => self.order.meet(site),
            CoreEvent::Enable { site, lanes } => self.order.meet(&Site { lanes: site.lanes | lanes, ..*site }),
            CoreEvent::Disable { site } => self.order.stop(site),
            CoreEvent::WarpMask { site, .. } => self.order.see_stopped(site),
            CoreEvent::RegisterRead { site, offset, value } => self.read_register(site, *offset, *value),
            CoreEvent::RegisterWrite { site, offset, .. } => self.write_register(site, *offset),
            _ => self.follow_group(event),
        }
    }
}

impl Observer for Checker<'_> {
    fn observe(&mut self, _cycle: u64, event: &Event<'_>) -> io::Result<()> {
        let known = self.findings.count();
        match event {
            Event::Core(event) => self.follow(event),
            Event::Decoded { site, decoded } => self.issue(site, decoded),
            _ => self.follow_host(event),
        }
        if self.findings.count() > known {
            self.announce(event, known);
        }
        if self.shadow.is_full() { Err(self.give_up()) } else { Ok(()) }
    }

    fn interest(&self) -> Interest {
        let mut interest = Interest::NONE;
        (interest.order, interest.arithmetic) = (true, self.pointers.is_on());
        interest
    }
}
