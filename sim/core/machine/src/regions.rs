//! The regions that a program names, and the cycles that its warps spend in them.

use std::collections::HashMap;

use serde::Serialize;
use warpmesh_engine::MainMemory;
use warpmesh_simt::RegionMark;

/// Longer names are cut short.
const LONGEST_NAME: u32 = 128;

/// The totals of all regions with one name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RegionCycles {
    /// The name that the program gave.
    pub name: String,
    /// How often a warp entered it from outside.
    pub entries: u64,
    /// The cycles in which some warp was inside; with several clusters, in the cluster that had most.
    pub cycles: u64,
    /// The cycles inside it, summed over warps.
    pub warp_cycles: u64,
}

/// One cluster's regions, in the order of their first entries.
#[derive(Default)]
pub(crate) struct Regions {
    all: Vec<Region>,
    by_address: HashMap<u32, usize>,
}

#[derive(Default)]
struct Region {
    totals: RegionCycles,
    /// For each core and warp that has a lane inside, how many times over each lane is.
    depths: HashMap<(u32, u32), [u64; u32::BITS as usize]>,
    /// The cycle up to which the totals go.
    counted: u64,
}

impl Region {
    fn count(&mut self, now: u64) {
        let (cycles, warps) = (now - std::mem::replace(&mut self.counted, now), self.depths.len() as u64);
        self.totals.cycles += cycles * warps.min(1);
        self.totals.warp_cycles += cycles * warps;
    }
}

impl Regions {
    /// Returns the region's name if this mark is its first warp's entry or its last warp's exit.
    pub fn follow(&mut self, mark: RegionMark, memory: &MainMemory) -> Option<&str> {
        let index = *self.by_address.entry(mark.name).or_insert_with(|| {
            let bytes = (0..LONGEST_NAME).map_while(|offset| memory.load(mark.name.wrapping_add(offset)).ok());
            let name = Vec::from_iter(bytes.map(|[byte]| byte).take_while(|&byte| byte != 0));
            let name = String::from_utf8_lossy(&name).into_owned();
            self.all.iter().position(|it| it.totals.name == name).unwrap_or_else(|| {
                self.all.push(Region { totals: RegionCycles { name, ..RegionCycles::default() }, ..Region::default() });
                self.all.len() - 1
            })
        });
        let (region, warp) = (&mut self.all[index], (mark.core, mark.warp));
        region.count(mark.cycle);
        let (was_empty, inside) = (region.depths.is_empty(), region.depths.remove(&warp));
        region.totals.entries += u64::from(mark.enters && inside.is_none());
        let mut depths = inside.unwrap_or_default();
        for (_, depth) in depths.iter_mut().enumerate().filter(|(lane, _)| mark.lanes >> lane & 1 != 0) {
            *depth = if mark.enters { *depth + 1 } else { depth.saturating_sub(1) };
        }
        region.depths.extend(depths.iter().any(|&it| it > 0).then_some((warp, depths)));
        (was_empty != region.depths.is_empty()).then_some(&region.totals.name)
    }

    /// Adds this cluster's totals for a run of `cycles` to those of the others.
    pub fn add_to(&mut self, totals: &mut Vec<RegionCycles>, cycles: u64) {
        for region in &mut self.all {
            region.count(cycles);
            let own = &region.totals;
            let Some(all) = totals.iter_mut().find(|it| it.name == own.name) else {
                totals.push(own.clone());
                continue;
            };
            (all.entries, all.cycles) = (all.entries + own.entries, all.cycles.max(own.cycles));
            all.warp_cycles += own.warp_cycles;
        }
    }
}
