//! Gathers what goes wrong, and folds repeats: those of one kind, at the same source lines, on the same object.

use foldhash::HashMap;
use warpmesh_machine::{Finding, FindingKind};

use super::Checker;
use crate::defect::{Class, Defect};
use crate::objects::Lifetime;
use crate::origins::OriginId;

/// Most findings that a run reports.
const MOST_FINDINGS: usize = 50;

#[derive(Default)]
pub struct Findings {
    entries: Vec<Entry>,
    /// Indices of entries, by instructions and object. Most repeats get no further than this.
    by_origin: HashMap<(Class, [Option<OriginId>; 2], u32), usize>,
    /// The same, by source lines and object.
    by_line: HashMap<(Class, [Option<String>; 2], u32), usize>,
}

struct Entry {
    /// The first occurrence, unless there were too many findings before it.
    finding: Option<Finding>,
    kind: FindingKind,
    lines: [Option<String>; 2],
    object: u32,
    count: u64,
    lowest: u32,
    highest: u32,
    is_result: bool,
}

impl Checker<'_> {
    #[cold]
    pub(super) fn report(&mut self, defect: Defect, address: u32) {
        let (class, origins) = defect.identity();
        // All the blocks from one call count as one object.
        let object = match defect.object().map(|id| self.objects.get(id)) {
            Some(object) => match object.life {
                Lifetime::Static | Lifetime::ThreadLocal => object.bytes.start,
                Lifetime::Allocated(allocated) | Lifetime::Freed { allocated, .. } => allocated.0,
            },
            None => self.object_at(address),
        };
        let index = self.findings.by_origin.get(&(class, origins, object)).copied().unwrap_or_else(|| {
            let index = self.fold(defect, address, object);
            self.findings.by_origin.insert((class, origins, object), index);
            index
        });
        let (entry, address) = (&mut self.findings.entries[index], self.layout.as_addressed(address));
        (entry.count, entry.lowest, entry.highest) =
            (entry.count + 1, entry.lowest.min(address), entry.highest.max(address));
    }

    fn fold(&mut self, defect: Defect, address: u32, object: u32) -> usize {
        let (class, origins) = defect.identity();
        let line = |origin| {
            let place = self.place(origin);
            place.locations().next().map_or_else(|| place.to_string(), |it| it.to_string())
        };
        let mut lines = origins.map(|origin| origin.map(line));
        lines.sort();
        let next = self.findings.entries.len();
        let index = *self.findings.by_line.entry((class, lines.clone(), object)).or_insert(next);
        if index == next {
            let finding = (next < MOST_FINDINGS).then(|| self.explain(defect, address));
            let (kind, is_result) = (defect.kind(), matches!(defect, Defect::NoResult));
            let entry = Entry { finding, kind, lines, object, count: 0, lowest: u32::MAX, highest: 0, is_result };
            self.findings.entries.push(entry);
        }
        index
    }
}

impl Findings {
    #[inline]
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// The first occurrence of each that came after `count` others.
    pub fn since(&self, count: usize) -> impl Iterator<Item = &Finding> {
        self.entries[count..].iter().flat_map(|it| &it.finding)
    }

    pub fn finish(self) -> Vec<Finding> {
        // A read that only came too early is the race's doing.
        let is_explained = |read: &Entry| {
            let mut races = self.entries.iter().take(MOST_FINDINGS).filter(|it| it.kind == FindingKind::Race);
            read.kind == FindingKind::Uninitialized
                && races.any(|race| race.object == read.object && race.lines.contains(&read.lines[1]))
        };
        let mut findings: Vec<_> =
            self.entries.iter().filter(|it| !is_explained(it)).filter_map(Entry::tally).collect();
        if let (Some(last), more @ 1..) = (findings.last_mut(), self.entries.len().saturating_sub(MOST_FINDINGS)) {
            last.message += &format!("\n  further findings that are not listed: {more}");
        }
        findings
    }
}

impl Entry {
    fn tally(&self) -> Option<Finding> {
        let Self { count, lowest, highest, .. } = *self;
        let mut finding = self.finding.clone()?;
        if count > 1 {
            finding.message += &format!("\n  {count} {}", if self.is_result { "words" } else { "times" });
        }
        if lowest != highest {
            finding.message += &format!(", from {lowest:#010x} to {highest:#010x}");
        }
        Some(finding)
    }
}
