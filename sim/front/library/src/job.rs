//! A program with its data.

use warpmesh_check::{Area, Checker};
use warpmesh_isa::Config;
use warpmesh_isa::map::RAM_BASE;
use warpmesh_machine::{Machine, Program};

use crate::{Result, Scalar};

/// A range of main or shared memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// Its first byte.
    pub address: u32,
    /// Its length.
    pub bytes: u32,
}

impl Region {
    /// Checks that the range is in the memory of a machine with this configuration.
    pub fn new(config: &Config, address: u64, bytes: u64) -> Result<Self> {
        let end = config.shared_end();
        if address < u64::from(RAM_BASE) || address.saturating_add(bytes) > u64::from(end) {
            return Err(warpmesh_machine::Error::OutsideMemory { address, bytes, end }.into());
        }
        Ok(Self { address: address as u32, bytes: bytes as u32 })
    }

    pub(crate) fn read(self, machine: &mut Machine) -> Result<Vec<u8>, warpmesh_machine::Error> {
        let mut bytes = vec![0; self.bytes as usize];
        machine.read(self.address, &mut bytes)?;
        Ok(bytes)
    }
}

/// A matrix that a program must compute.
#[derive(Clone)]
pub(crate) struct Computed {
    pub name: String,
    pub region: Region,
    pub shape: [usize; 2],
    pub scalar: Scalar,
    /// Which of the job's loads is the pattern that it starts as.
    pub pattern: usize,
}

/// A program, what to put in memory before it starts, and what to take out when it ends.
#[derive(Clone)]
#[non_exhaustive]
pub struct Job {
    /// The program.
    pub program: Program,
    /// Addresses and their bytes, stored in this order after the program is loaded.
    pub loads: Vec<(u32, Vec<u8>)>,
    /// What to read back.
    pub saves: Vec<Region>,
    /// The multiply-adds that the program is expected to do, by which its progress is measured.
    pub macs: Option<u64>,
    /// What the program owns besides its loads and saves, and the names of its matrices.
    areas: Vec<Area>,
    /// Which loads are only a pattern.
    patterns: Vec<usize>,
    pub(crate) computed: Option<Computed>,
    /// What to read back at each of the program's first `MARK_END`s.
    pub(crate) laps: Vec<Region>,
}

impl Job {
    /// A program with no data.
    pub fn new(program: Program) -> Self {
        let (areas, patterns, laps) = Default::default();
        Self { program, loads: Vec::new(), saves: Vec::new(), macs: None, areas, patterns, computed: None, laps }
    }

    /// Saves a result, and first fills its place with a pattern, so that an element which is never written shows.
    pub fn expect_result(&mut self, region: Region) {
        let pattern = 0xDEAD_BEEF_u32.to_le_bytes().into_iter().cycle();
        self.patterns.push(self.loads.len());
        self.loads.push((region.address, pattern.take(region.bytes as usize).collect()));
        self.saves.push(region);
    }

    /// Makes it a finding, in a checked run, if some of a result in main memory is never written.
    pub fn expect_all_written(&mut self, region: Region) {
        self.areas.push(Area::result(region.address, region.bytes));
    }

    /// [`Self::expect_result`] for the one matrix, of `[rows, columns]` in main memory, that the program is there to
    /// compute. In any run, it is a finding if an element is never written, or depends on the pattern.
    pub fn expect_computed(&mut self, name: &str, address: u32, shape: [usize; 2], scalar: Scalar) {
        let region = Region { address, bytes: (shape[0] * shape[1] * scalar.bytes()) as u32 };
        self.computed = Some(Computed { name: name.into(), region, shape, scalar, pattern: self.loads.len() });
        self.expect_result(region);
        self.expect_all_written(region);
    }

    /// Gives the program memory to work in. In a checked run it owns only that, its loads and its saves.
    pub fn reserve(&mut self, region: Region) {
        self.areas.push(Area::empty(region.address, region.bytes));
    }

    /// Reserves a dense, row-major matrix of `[rows, columns]`, whose elements findings then give by its name.
    pub fn name_matrix(&mut self, name: &str, address: u32, shape: [usize; 2], scalar: Scalar) {
        self.areas.push(Area::matrix(name, address, shape.map(|side| side as u32), scalar.bytes() as u32));
    }

    pub(crate) fn checker(&self, config: &Config) -> Checker<'_> {
        let loads = self.loads.iter().enumerate().filter(|(index, _)| !self.patterns.contains(index));
        let loads = loads.map(|(_, (address, bytes))| Area::filled(*address, bytes.len() as u32));
        let saves = self.saves.iter().map(|it| Area::empty(it.address, it.bytes));
        let areas: Vec<_> = self.areas.iter().cloned().chain(loads).chain(saves).collect();
        Checker::new(config, &self.program, &areas)
    }
}
