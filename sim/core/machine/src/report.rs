//! The words of a finding: what happened, to whom, where, and what the unit was doing.

use std::collections::{BTreeMap, HashMap};

use warpmesh_engine::{Divergence, Unmapped};
use warpmesh_isa::fields::{error, status};
use warpmesh_isa::{Config, Violation};
use warpmesh_simt::{Activity, Fault, FaultKind, Site};

use crate::commands::{CommandLog, Entry};
use crate::source::{Place, Sources};
use crate::{Finding, FindingKind, Program};

/// Most places that one finding lists.
const MOST_PLACES: usize = 12;

/// Most terms in the name of a set of threads.
const MOST_TERMS: usize = 4;

/// Lanes by core and warp.
type Threads = BTreeMap<u32, BTreeMap<u32, u32>>;

/// Words the findings of one cluster.
pub struct Report<'a> {
    sources: Sources<'a>,
    has_one_hart: bool,
    config: &'a Config,
    /// Such as ` of cluster 2`, or nothing if there is only one.
    of_cluster: String,
}

impl<'a> Report<'a> {
    pub fn new(program: &'a Program, config: &'a Config, cluster: u32) -> Self {
        let of_cluster = if config.clusters > 1 { format!(" of cluster {cluster}") } else { String::new() };
        Self { sources: Sources::new(program), has_one_hart: program.is_rv64(), config, of_cluster }
    }

    pub fn fault(&self, fault: &Fault) -> Finding {
        let mut finding = Finding::new(FindingKind::Fault, fault.kind.to_string());
        finding.is_out_of_bounds = matches!(fault.kind, FaultKind::Unmapped(_) | FaultKind::OutsideLocal(..));
        self.add_site(&mut finding, "", &fault.site);
        finding
    }

    pub fn deadlock(&self, threads: &[(Site, Activity)]) -> Finding {
        let (cores, of_cluster) = (self.config.cores, &self.of_cluster);
        let message = format!("no thread{of_cluster} can run, and nothing can release those that wait");
        let mut finding = Finding::new(FindingKind::Deadlock, message);
        self.add_threads(&mut finding, threads);
        let mut barriers = BTreeMap::new();
        for (site, activity) in threads {
            if let Activity::Barrier { id, warps } = activity {
                let (_, arrived) = barriers.entry(id).or_insert_with(|| (*warps, vec![0u32; cores as usize]));
                arrived[(site.core % cores) as usize] |= 1 << site.warp;
            }
        }
        for (id, (wanted, warps)) in barriers {
            let counts: Vec<_> = warps.iter().map(|warps| warps.count_ones().to_string()).collect();
            finding.add_line(format!("warps at barrier {id}, core by core: {}", counts.join(", ")), None);
            let mut absent = Threads::new();
            for (site, _) in threads.iter().filter(|(it, _)| warps[(it.core % cores) as usize] >> it.warp & 1 == 0) {
                *absent.entry(site.core).or_default().entry(site.warp).or_default() |= site.lanes;
            }
            absent.retain(|core, _| warps[(core % cores) as usize].count_ones() < wanted);
            if !absent.is_empty() {
                finding.add_line(format!("never came to barrier {id}: {}", self.name_threads(&absent)), None);
            }
        }
        finding
    }

    pub fn cycle_limit(&self, cycles: u64, threads: &[(Site, Activity)]) -> Finding {
        let mut finding = Finding::new(FindingKind::CycleLimit, format!("the run had not ended after {cycles} cycles"));
        self.add_threads(&mut finding, threads);
        finding
    }

    /// Explains a command that the unit carried out, although it cannot have been meant.
    pub fn misuse(&self, Entry { site, decoded }: &Entry) -> Option<Finding> {
        let misuse = decoded.misuses.first()?;
        let mut finding = Finding::new(FindingKind::BadCommand, misuse.describe(&format!("{:#x}", misuse.address())));
        self.add_site(&mut finding, &format!("{decoded}, issued by "), site);
        finding.add_line(format!("cure: {}", misuse.fix()), None);
        finding.is_misuse = true;
        Some(finding)
    }

    /// Explains the ERROR and ERROR_INDEX registers.
    pub fn unit_error(&self, error: u32, index: u32, commands: &CommandLog, refusal: Option<Unmapped>) -> Finding {
        let cause = error::CAUSE.get(error) as u8;
        let violation = Violation::from_code(cause);
        let rule = violation.map_or_else(|| format!("error {cause}"), |it| it.to_string());
        let culprit = commands.at_fault(error, index, refusal);
        let mut finding = if let Some(bus @ (Violation::BusRead | Violation::BusWrite)) = violation {
            let subject =
                culprit.map_or(format!("the matrix unit's DMA{}", self.of_cluster), |it| it.decoded.to_string());
            let verb = if bus == Violation::BusWrite { "write" } else { "read" };
            let reason = refusal.map_or(rule, |access| access.to_string());
            Finding::new(FindingKind::Fault, format!("{subject} could not {verb}: {reason}"))
        } else {
            let subject =
                culprit.map_or_else(|| format!("command {}", error::OPCODE.get(error)), |it| it.decoded.to_string());
            let message = format!("the matrix unit{} refused {subject}: {rule}", self.of_cluster);
            Finding::new(FindingKind::BadCommand, message)
        };
        use Violation::{BusRead, BusWrite, LoopDoesNotFit, RowsPastEnd};
        finding.is_out_of_bounds = matches!(violation, Some(BusRead | BusWrite | RowsPastEnd | LoopDoesNotFit));
        if let Some(culprit) = culprit {
            self.add_site(&mut finding, "issued by ", &culprit.site);
        }
        if commands.has_rivals {
            let hint = "several warps wrote the unit's registers at once, which mixes up their commands: `main` runs \
                        on every core, so issue from one thread, or build a scalar program with `--target rv64`";
            finding.add_line(hint.into(), None);
        }
        finding
    }

    pub fn divergence(&self, divergence: &Divergence, commands: &CommandLog) -> Finding {
        let Divergence { cycle, command, what } = divergence;
        let culprit = command.and_then(|index| commands.numbered(index));
        let subject = culprit.map_or(format!("the matrix unit{}", self.of_cluster), |it| it.decoded.to_string());
        let mut finding = Finding::new(FindingKind::Mismatch, format!("in cycle {cycle}, {subject} {what}"));
        finding.cycle = Some(*cycle);
        if let Some(culprit) = culprit {
            self.add_site(&mut finding, "issued by ", &culprit.site);
        }
        finding
    }

    /// Adds what the STATUS and BUSY registers say.
    pub fn with_unit(&self, mut finding: Finding, status: u32, busy: u32) -> Finding {
        let queues = [
            (status::LOAD_PENDING, status::LOAD_BLOCKED, "loading", "a load"),
            (status::EXECUTE_PENDING, status::EXECUTE_BLOCKED, "computing", "a compute"),
            (status::STORE_PENDING, status::STORE_BLOCKED, "storing", "a store"),
        ];
        let mut doings = Vec::new();
        for (pending, blocked, doing, job) in queues {
            if blocked.is_set(status) {
                doings.push(format!("{job} waits for an older job on the same rows"));
            } else if pending.is_set(status) {
                doings.push(doing.into());
            }
        }
        doings.extend(status::COMMANDS_QUEUED.is_set(status).then(|| "commands wait to be decoded".into()));
        let doings = match (doings.is_empty(), busy) {
            (true, 0) => "idle, waiting for a command".into(),
            (true, _) => "finishing its last job".into(),
            (false, _) => doings.join("; "),
        };
        finding.add_line(format!("matrix unit{}: {doings}", self.of_cluster), None);
        finding
    }

    fn add_site(&self, finding: &mut Finding, lead: &str, site: &Site) {
        let who = self.name_threads(&[(site.core, [(site.warp, site.lanes)].into())].into());
        let place = self.sources.place(site);
        finding.add_line(format!("{lead}{who}: {place}"), Some(place));
    }

    /// Adds a line for each set of threads that do the same in the same place.
    pub fn add_threads(&self, finding: &mut Finding, threads: &[(Site, Activity)]) {
        let mut places = HashMap::new();
        let mut alike: Vec<(Activity, Place, Threads)> = Vec::new();
        for (site, activity) in threads {
            let place = places.entry((site.pc, site.callers)).or_insert_with(|| self.sources.place(site));
            let index = alike.iter().position(|it| it.0 == *activity && it.1 == *place).unwrap_or_else(|| {
                alike.push((*activity, place.clone(), Threads::new()));
                alike.len() - 1
            });
            *alike[index].2.entry(site.core).or_default().entry(site.warp).or_default() |= site.lanes;
        }
        alike.sort_by_key(|it| it.0 == Activity::Stopped);
        let unlisted = alike.split_off(alike.len().min(MOST_PLACES));
        for (activity, place, threads) in alike {
            finding.add_line(format!("{}: {activity}, {place}", self.name_threads(&threads)), Some(place));
        }
        if !unlisted.is_empty() {
            finding.add_line(format!("and threads in {} more places", unlisted.len()), None);
        }
    }

    /// Such as `core 0, warp 0, lanes 1-7; cores 1-3, warps 0-7, lanes 0-7`. If there are several clusters, each term
    /// begins with its own, and cores are counted within them.
    fn name_threads(&self, threads: &Threads) -> String {
        if self.has_one_hart {
            return "the hart".into();
        }
        let Config { clusters, cores, .. } = *self.config;
        let by_cluster = (0..clusters).flat_map(|cluster| {
            let by_core = threads.range(cluster * cores..(cluster + 1) * cores).flat_map(|(&core, warps)| {
                let same_lanes = gather(warps.iter().map(|(&warp, &lanes)| (warp, lanes)));
                same_lanes.into_iter().map(move |term| (core % cores, term))
            });
            gather(by_core).into_iter().map(move |term| (cluster, term))
        });
        let terms = gather(by_cluster);
        let mut names: Vec<_> = (terms.iter().take(MOST_TERMS))
            .map(|&(cluster_set, (cores, (warps, lanes)))| {
                let sets = [("cluster", cluster_set), ("core", cores), ("warp", warps), ("lane", lanes.into())];
                sets.map(|(noun, set)| name_set(noun, set))[usize::from(clusters == 1)..].join(", ")
            })
            .collect();
        names.extend((terms.len() > MOST_TERMS).then(|| "and others".into()));
        names.join("; ")
    }
}

/// For each value, in order of appearance, the set of numbers that have it.
fn gather<T: PartialEq>(numbered: impl Iterator<Item = (u32, T)>) -> Vec<(u64, T)> {
    let mut sets: Vec<(u64, T)> = Vec::new();
    for (number, value) in numbered {
        match sets.iter_mut().find(|it| it.1 == value) {
            Some((set, _)) => *set |= 1 << number,
            None => sets.push((1 << number, value)),
        }
    }
    sets
}

/// Such as `lane 3` or `lanes 0-2,5`.
fn name_set(noun: &str, set: u64) -> String {
    let members: Vec<_> = (0..u64::BITS).filter(|number| set >> number & 1 != 0).collect();
    let runs = members.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    format!("{noun}{} {}", if members.len() == 1 { "" } else { "s" }, runs.collect::<Vec<_>>().join(","))
}
