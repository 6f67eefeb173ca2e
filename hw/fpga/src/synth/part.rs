//! FPGA families and parts: what they hold, and what each of their cells uses of it.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::iter::Sum;
use std::ops::AddAssign;
use std::str::FromStr;

use serde::Serialize;
use serde_json::json;

use crate::Error;

/// A family of FPGAs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Family {
    /// The Xilinx 7 series.
    Xc7,
    /// The Lattice ECP5.
    Ecp5,
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.trim().to_ascii_lowercase().as_str() {
            "xc7" => Ok(Self::Xc7),
            "ecp5" => Ok(Self::Ecp5),
            _ => Err(Error::Refused("the targets are xc7 and ecp5".into())),
        }
    }
}

impl Family {
    /// What each cell of a mapped netlist uses. Wide multiplexers and Xilinx carry chains come free with their LUTs.
    fn cells(self) -> impl Iterator<Item = (&'static str, Resources)> {
        const NONE: Resources = Resources { luts: 0, memory_luts: 0, ffs: 0, dsps: 0, brams: 0 };
        const XC7: &[(&[&str], Resources)] = &[
            (&["INV", "LUT1", "LUT2", "LUT3", "LUT4", "LUT5", "LUT6"], Resources { luts: 1, ..NONE }),
            (&["SRL16E", "SRLC16E", "SRLC32E", "RAM32X1S", "RAM64X1S"], Resources { luts: 1, memory_luts: 1, ..NONE }),
            (&["RAM32X1D", "RAM64X1D", "RAM128X1S"], Resources { luts: 2, memory_luts: 2, ..NONE }),
            (&["RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"], Resources { luts: 4, memory_luts: 4, ..NONE }),
            (&["FDRE", "FDSE"], Resources { ffs: 1, ..NONE }),
            (&["DSP48E1"], Resources { dsps: 1, ..NONE }),
            (&["RAMB18E1"], Resources { brams: 1, ..NONE }),
            (&["RAMB36E1"], Resources { brams: 2, ..NONE }),
            (&["CARRY4", "MUXF7", "MUXF8", "$scopeinfo"], NONE),
        ];
        const ECP5: &[(&[&str], Resources)] = &[
            (&["LUT4"], Resources { luts: 1, ..NONE }),
            (&["CCU2C"], Resources { luts: 2, ..NONE }),
            // Four LUTs hold the bits, and the write port takes two more.
            (&["TRELLIS_DPR16X4"], Resources { luts: 6, memory_luts: 6, ..NONE }),
            (&["TRELLIS_FF"], Resources { ffs: 1, ..NONE }),
            (&["MULT18X18D"], Resources { dsps: 1, ..NONE }),
            (&["DP16KD", "PDPW16KD"], Resources { brams: 1, ..NONE }),
            (&["PFUMX", "L6MUX21", "$scopeinfo"], NONE),
        ];
        let kinds = if self == Self::Xc7 { XC7 } else { ECP5 };
        kinds.iter().flat_map(|&(names, cost)| names.iter().map(move |&name| (name, cost)))
    }

    pub(super) fn cost(self, cell: &str) -> Option<Resources> {
        self.cells().find(|it| it.0 == cell).map(|it| it.1)
    }
}

/// The parts and the costs of their cells as JSON, so that the exported SoC is counted as the unit is.
pub(crate) fn catalogue() -> String {
    let cells = |family: Family| BTreeMap::from_iter(family.cells());
    let all = json!({"parts": PARTS, "cells": {"xc7": cells(Family::Xc7), "ecp5": cells(Family::Ecp5)}});
    format!("{all:#}\n")
}

/// What a design uses of an FPGA.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Resources {
    /// Every LUT: logic, ECP5 carry chains, and `memory_luts`.
    pub luts: u64,
    /// The LUTs that serve as RAM or as shift registers.
    pub memory_luts: u64,
    /// Flip-flops, apart from those inside DSPs and block RAMs.
    pub ffs: u64,
    /// DSP48E1 or MULT18X18D blocks.
    pub dsps: u64,
    /// Block RAMs of 18 Kibit. A RAMB36E1 counts as two.
    pub brams: u64,
}

impl AddAssign for Resources {
    fn add_assign(&mut self, other: Self) {
        self.luts += other.luts;
        self.memory_luts += other.memory_luts;
        self.ffs += other.ffs;
        self.dsps += other.dsps;
        self.brams += other.brams;
    }
}

impl Sum for Resources {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}

/// An FPGA.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Part {
    /// The maker's name for it, without package or speed grade.
    pub name: &'static str,
    /// Its family.
    pub family: Family,
    /// Its LUTs.
    pub luts: u64,
    /// Its flip-flops.
    pub ffs: u64,
    /// Its DSP48E1 or MULT18X18D blocks.
    pub dsps: u64,
    /// Its block RAMs of 18 Kibit.
    pub brams: u64,
    /// How nextpnr names it, if nextpnr can route it.
    #[serde(skip)]
    pub(super) device: Option<&'static str>,
}

const fn xc7(name: &'static str, [luts, ffs, dsps, brams]: [u64; 4]) -> Part {
    Part { name, family: Family::Xc7, luts, ffs, dsps, brams, device: None }
}

const fn ecp5(name: &'static str, device: &'static str, [luts, ffs, dsps, brams]: [u64; 4]) -> Part {
    Part { name, family: Family::Ecp5, luts, ffs, dsps, brams, device: Some(device) }
}

/// Each family's default comes first.
const PARTS: [Part; 9] = [
    xc7("XC7A200T", [134_600, 269_200, 740, 730]),
    xc7("XC7A100T", [63_400, 126_800, 240, 270]),
    xc7("XC7A35T", [20_800, 41_600, 90, 100]),
    xc7("XC7Z020", [53_200, 106_400, 220, 280]),
    xc7("XC7K325T", [203_800, 407_600, 840, 890]),
    xc7("XC7VX485T", [303_600, 607_200, 2800, 2060]),
    ecp5("LFE5U-85F", "85k", [83_640, 83_640, 156, 208]),
    ecp5("LFE5U-45F", "45k", [43_848, 43_848, 72, 108]),
    ecp5("LFE5U-25F", "25k", [24_288, 24_288, 28, 56]),
];

impl Part {
    fn all(family: Family) -> impl Iterator<Item = Self> {
        PARTS.into_iter().filter(move |part| part.family == family)
    }

    /// The Artix-7 200T, or the LFE5U-85F.
    pub fn default_of(family: Family) -> Self {
        Self::all(family).next().expect("every family has a part")
    }

    /// The part of `family` with this name, in any letter case.
    pub fn named(family: Family, name: &str) -> Result<Self, Error> {
        Self::all(family).find(|part| part.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names: Vec<_> = Self::all(family).map(|part| part.name).collect();
            Error::Refused(format!("`{name}` is not among this target's parts, which are {}", names.join(", ")))
        })
    }

    pub(super) fn shortages(&self, needs: Resources) -> Vec<Shortage> {
        let resources = [
            ("LUTs", needs.luts, self.luts),
            ("flip-flops", needs.ffs, self.ffs),
            ("DSPs", needs.dsps, self.dsps),
            ("block RAMs", needs.brams, self.brams),
        ];
        let all = resources.map(|(resource, needed, available)| Shortage { resource, needed, available });
        all.into_iter().filter(|it| it.needed > it.available).collect()
    }
}

/// A resource of which the part has too little.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Shortage {
    /// `LUTs`, `flip-flops`, `DSPs` or `block RAMs`.
    pub resource: &'static str,
    /// The least that the design needs.
    pub needed: u64,
    /// What the part has.
    pub available: u64,
}

impl Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "it needs at least {} {}, and the part has {}", self.needed, self.resource, self.available)
    }
}
