//! Functional coverage: which commands, with which flags, have met which hazards in the hardware.
//!
//! The bins follow from the configuration, so each can be filled. Those of a job are its command × each flag, set and
//! clear × each hazard that it can meet. A hazard counts only if the older job was still unfinished in the RTL when the
//! younger entered its queue, and the younger then ran to its end, so that it was checked.

mod bin;
mod forms;
mod hazard;

use std::fmt;
use std::ops::Range;

use warpmesh_commands::{Decoded, Issued, Queue, UnitJob};
use warpmesh_cosim::Direction;
use warpmesh_isa::fields::cisc_word;
use warpmesh_isa::{Config, Violation, cisc};
use warpmesh_lockstep::Epoch;

pub(crate) use self::bin::Bin;
use self::bin::Condition;
use self::forms::{Form, Seen, forms};
use self::hazard::Hazard;
use crate::bench::timeline::{Timed, job_name, timeline};
use crate::stream::text::{DIRECTIONS, RESPONSES};
use crate::{Outcome, provoke};

/// How often each bin of a configuration has been hit.
#[derive(Clone)]
pub struct Coverage {
    forms: Vec<Form>,
    /// Sorted.
    bins: Vec<(Bin, u64)>,
}

impl Coverage {
    /// Every bin that `config` can fill, empty.
    pub fn new(config: &Config) -> Self {
        let forms = forms(config);
        let mut bins = Vec::new();
        for (index, form) in forms.iter().enumerate() {
            let flags = form.flags.iter().enumerate();
            let flags =
                flags.flat_map(|(at, it)| [(Some((at, false)), form.uses), (Some((at, true)), form.uses & it.uses)]);
            for (flag, uses) in flags.chain([(None, form.uses)]) {
                let mut add = |meets| bins.push(Bin::Command { form: index, flag, meets });
                match form.queue {
                    Some(_) => Hazard::possible(config, uses).map(Condition::Hazard).for_each(&mut add),
                    None => Queue::ALL.map(Condition::Under).into_iter().for_each(&mut add),
                }
            }
        }
        let words = cisc::table(config).into_iter().filter(|it| !it.steps.is_empty());
        bins.extend(words.flat_map(|word| Queue::ALL.map(|queue| Bin::Word(word.opcode, queue))));
        let causes = Violation::ALL.iter().filter(|it| !matches!(it, Violation::BusRead | Violation::BusWrite));
        bins.extend(causes.filter(|&&it| !provoke(config, it).is_empty()).map(|&it| Bin::Refusal(it as u8)));
        bins.extend(Queue::ALL.map(Bin::ResetInJob));
        for direction in Direction::ALL {
            bins.extend([false, true].map(|is_decode_error| Bin::BusError(direction, is_decode_error)));
            bins.push(Bin::ResetInBurst(direction));
        }
        bins.sort();
        Self { forms, bins: bins.into_iter().map(|bin| (bin, 0)).collect() }
    }

    /// Counts what one stream of this configuration did under [`check`](crate::check).
    pub fn add(&mut self, outcome: &Outcome) {
        for hit in &outcome.hits {
            match self.bins.binary_search_by_key(hit, |&(bin, _)| bin) {
                Ok(index) => self.bins[index].1 += 1,
                // What has happened can happen.
                Err(index) => self.bins.insert(index, (*hit, 1)),
            }
        }
    }

    /// Each bin's name, and the number of streams that hit it.
    pub fn bins(&self) -> impl ExactSizeIterator<Item = (impl fmt::Display, u64)> {
        self.bins.iter().map(move |&(bin, streams)| (fmt::from_fn(move |f| self.name(bin, f)), streams))
    }

    fn name(&self, bin: Bin, f: &mut fmt::Formatter) -> fmt::Result {
        match bin {
            Bin::Command { form, flag, meets } => {
                let form = &self.forms[form];
                f.write_str(&form.name)?;
                if let Some((flag, is_set)) = flag {
                    write!(f, " {} {}", if is_set { "with" } else { "without" }, form.flags[flag].name)?;
                }
                match meets {
                    Condition::Hazard(hazard) => write!(f, ": {hazard}"),
                    Condition::Under(queue) => write!(f, ": under an unfinished {}", job_name(queue)),
                }
            }
            Bin::Word(opcode, queue) => write!(f, "CISC word {opcode}: under an unfinished {}", job_name(queue)),
            Bin::Refusal(code) => write!(f, "refusal: {}", Violation::from_code(code).map_or("", Violation::message)),
            Bin::BusError(direction, kind) => {
                write!(f, "{} on a {}", RESPONSES[usize::from(kind)], DIRECTIONS[direction as usize])
            }
            Bin::ResetInJob(queue) => write!(f, "reset: in a running {}", job_name(queue)),
            Bin::ResetInBurst(direction) => write!(f, "reset: in a {} burst", DIRECTIONS[direction as usize]),
        }
    }
}

/// The bins, each once, that a `history` hit with the commands that were accepted in `cycles`.
pub(crate) fn hits(config: &Config, history: &[Epoch], cycles: Range<u64>) -> Vec<Bin> {
    let (forms, mut hits) = (forms(config), Vec::new());
    for epoch in history {
        let mut walk = Walk { jobs: timeline(epoch), next: 0 };
        for (cycle, decoded) in &epoch.commands {
            let counts = cycles.contains(cycle);
            walk.step(decoded, config, &forms, &mut |bin| hits.extend(counts.then_some(bin)));
        }
        hits.extend(epoch.bus_errors.iter().map(|&(direction, kind)| Bin::BusError(direction, kind)));
        hits.extend(Queue::ALL.into_iter().filter(|&it| epoch.interrupted[it as usize]).map(Bin::ResetInJob));
        hits.extend(
            Direction::ALL.into_iter().filter(|&it| epoch.interrupted_bursts[it as usize]).map(Bin::ResetInBurst),
        );
    }
    hits.sort_unstable();
    hits.dedup();
    hits
}

/// Goes through an epoch's commands in order.
struct Walk<'a> {
    jobs: Vec<Timed<'a>>,
    /// The first job of the next command.
    next: usize,
}

impl<'a> Walk<'a> {
    /// The older jobs that were unfinished when this one entered its queue.
    fn unfinished_before(&self, job: usize) -> impl Iterator<Item = &'a UnitJob> {
        let entered = self.jobs.get(job).filter(|it| it.finished.is_some()).and_then(|it| it.entered);
        let older = self.jobs[..job].iter();
        older.filter(move |it| entered.is_some_and(|cycle| it.is_unfinished_in(cycle))).map(|it| it.job)
    }

    fn step(&mut self, decoded: &Decoded, config: &Config, forms: &[Form], hit: &mut dyn FnMut(Bin)) {
        let jobs = match &decoded.outcome {
            Ok(jobs) => jobs,
            Err(violation) => return hit(Bin::Refusal(*violation as u8)),
        };
        let Some(command) = decoded.command else { return };
        let mut record = |job: Option<&UnitJob>, conditions: &[Condition]| {
            let seen = Seen { command, job, config, settings: &decoded.settings };
            for (index, form) in forms.iter().enumerate().filter(|(_, form)| form.matches(&seen)) {
                let flags = form.flags.iter().enumerate().map(|(at, flag)| Some((at, (flag.is_set)(&seen))));
                for flag in flags.chain([None]) {
                    conditions.iter().for_each(|&meets| hit(Bin::Command { form: index, flag, meets }));
                }
            }
        };

        // Commands are decoded in order, so what was unfinished when the next job entered was so for this command.
        let under = |queue: &Queue| self.unfinished_before(self.next).any(|it| it.queue() == *queue);
        let under: Vec<_> = Queue::ALL.into_iter().filter(under).collect();
        record(None, &under.iter().copied().map(Condition::Under).collect::<Vec<_>>());
        for (index, job) in (self.next..).zip(jobs) {
            let hazards = self.unfinished_before(index).flat_map(|older| Hazard::between(older, job));
            let mut conditions: Vec<_> = hazards.map(Condition::Hazard).collect();
            conditions.sort_unstable();
            conditions.dedup();
            record(Some(job), &conditions);
        }
        if let Issued::Cisc(word) = decoded.issued {
            under.into_iter().for_each(|queue| hit(Bin::Word(cisc_word::OPCODE.get(word) as u8, queue)));
        }
        self.next += jobs.len();
    }
}
