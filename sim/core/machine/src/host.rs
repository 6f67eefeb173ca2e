//! The host's way into memory and the unit's registers, before and after a run.
//!
//! Shared memory has no back door: these accesses go through the unit's port, a line a cycle, on the machine's clock.

use std::ops::Range;

use warpmesh_engine::{Line, Requests, SharedAccess};
use warpmesh_isa::Config;
use warpmesh_isa::map::{RAM_BASE, SHARED_BASE};

use crate::node::Node;
use crate::{Error, Machine, Program};

const LINE_BYTES: usize = size_of::<Line>();

/// Cycles for which the port may refuse an access or withhold an answer before it counts as broken.
const TIMEOUT_CYCLES: u32 = 1 << 22;

/// More cycles than the port takes to answer a read.
const READ_CYCLES: u32 = 32;

const CHECKED: &str = "the range was checked";

impl Machine {
    fn check_range(&self, address: u64, bytes: u64) -> Result<(), Error> {
        let end = self.system.config.shared_end();
        let fits = address >= RAM_BASE.into() && address.saturating_add(bytes) <= end.into();
        if fits { Ok(()) } else { Err(Error::OutsideMemory { address, bytes, end }) }
    }

    /// Checks that [`Self::read`] would take a range: with several clusters, it must keep out of shared memory.
    pub fn check_readable(config: &Config, address: u32, bytes: u64) -> Result<(), Error> {
        let is_shared = bytes > 0 && u64::from(address).saturating_add(bytes) > SHARED_BASE.into();
        if is_shared && config.clusters > 1 { Err(Error::WhoseSharedMemory(config.clusters)) } else { Ok(()) }
    }

    /// Stores `bytes` in main memory, or in every cluster's shared memory. Cycles spent on shared memory before a run
    /// count towards its `cycles`.
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Error> {
        self.check_range(address.into(), bytes.len() as u64)?;
        let in_main = main_part(address, bytes.len());
        self.system.memory_mut().write(address.min(SHARED_BASE), &bytes[..in_main]).expect(CHECKED);
        let write = |(line, within, part): (u32, Range<usize>, Range<usize>)| {
            let strobe = (u32::MAX >> (LINE_BYTES - within.len())) << within.start;
            let mut data = Line::default();
            data[within].copy_from_slice(&bytes[part]);
            SharedAccess { line, strobe, data }
        };
        self.system
            .nodes
            .iter_mut()
            .try_for_each(|node| node.transfer(shared_parts(address, bytes.len()).map(write)).map(drop))
    }

    /// Fills `bytes` from main or shared memory.
    pub fn read(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Error> {
        self.check_range(address.into(), bytes.len() as u64)?;
        Self::check_readable(&self.system.config, address, bytes.len() as u64)?;
        let in_main = main_part(address, bytes.len());
        self.system.memory().read(address.min(SHARED_BASE), &mut bytes[..in_main]).expect(CHECKED);
        let read = |(line, _, _)| SharedAccess { line, strobe: 0, data: Line::default() };
        let lines = self.system.nodes[0].transfer(shared_parts(address, bytes.len()).map(read))?;
        for ((_, within, part), line) in shared_parts(address, bytes.len()).zip(lines) {
            bytes[part].copy_from_slice(&line[within]);
        }
        Ok(())
    }

    /// Copies in the program's segments. Main memory starts as zeros; shared memory does not.
    pub(crate) fn load(&mut self, program: &Program) -> Result<(), Error> {
        for segment in &program.segments {
            self.check_range(segment.address, segment.bytes)
                .map_err(|error| Error::Unsuitable(format!("has a segment outside memory: {error}")))?;
            let (start, end) = (segment.address as u32, (segment.address + segment.bytes) as u32);
            self.write(start, &program.file[segment.in_file.clone()])?;
            let zeros = SHARED_BASE.max(start + segment.in_file.len() as u32)..end;
            self.write(zeros.start, &vec![0; zeros.len()])?;
        }
        Ok(())
    }
}

impl Node {
    pub fn read_register(&mut self, offset: u32) -> u32 {
        while self.cores.requests().read.is_some() {
            self.tick(&self.cores.requests());
        }
        self.tick(&Requests { read: Some(offset), ..self.cores.requests() }).read_value
    }

    /// Makes accesses to shared memory, and returns the lines that were read.
    fn transfer(&mut self, accesses: impl Iterator<Item = SharedAccess>) -> Result<Vec<Line>, Error> {
        let mut accesses = accesses.peekable();
        if accesses.peek().is_some() {
            self.drain_cores()?;
        }
        let (mut lines, mut reads, mut waited) = (Vec::new(), 0, 0);
        while accesses.peek().is_some() || lines.len() < reads {
            let responses = self.tick(&Requests { shared: accesses.peek().copied(), ..self.cores.requests() });
            lines.extend(responses.shared_data);
            waited += 1;
            if let Some(taken) = accesses.next_if(|_| responses.shared_taken) {
                reads += usize::from(taken.strobe == 0);
                waited = 0;
            } else if waited == TIMEOUT_CYCLES {
                return Err(Error::PortStuck);
            }
        }
        Ok(lines)
    }

    /// Completes the accesses to shared memory that the cores had made when a run was cut short.
    fn drain_cores(&mut self) -> Result<(), Error> {
        let mut quiet = 0;
        for _ in 0..TIMEOUT_CYCLES {
            if quiet == READ_CYCLES || self.cores.state() != warpmesh_simt::State::UsingUnit {
                return Ok(());
            }
            let requests = self.cores.requests();
            quiet = if requests.shared.is_some() { 0 } else { quiet + 1 };
            self.tick(&requests);
        }
        Err(Error::PortStuck)
    }
}

/// How much of a range is in main memory.
fn main_part(address: u32, bytes: usize) -> usize {
    bytes.min(SHARED_BASE.saturating_sub(address) as usize)
}

/// Splits the rest of a range into lines: the line, the range within it, and the range within the whole.
fn shared_parts(address: u32, bytes: usize) -> impl Iterator<Item = (u32, Range<usize>, Range<usize>)> {
    let mut done = main_part(address, bytes);
    std::iter::from_fn(move || {
        (done < bytes).then(|| {
            let offset = address as usize + done - SHARED_BASE as usize;
            let (from, start) = (offset % LINE_BYTES, done);
            let length = (LINE_BYTES - from).min(bytes - done);
            done += length;
            ((offset / LINE_BYTES) as u32, from..from + length, start..done)
        })
    })
}
