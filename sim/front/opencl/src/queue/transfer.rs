//! Moves a box of bytes between buffers and the host. It takes no simulated time.

use std::io;
use std::ops::Range;
use std::rc::Rc;

use crate::cl::*;
use crate::devices::{Devices, pieces};
use crate::objects::Buffer;
use crate::wire::{Address, Host};

/// Bytes in a row, rows in a slice, and slices.
pub type Region = [u64; 3];

/// One end of a transfer.
pub struct Place {
    /// Without one, the place is in the host.
    pub buffer: Option<Rc<Buffer>>,
    /// Its first byte, in the host or in the devices.
    start: u64,
    /// From row to row, and from slice to slice.
    pitches: [u64; 2],
}

/// A place as a host program gives it. A pitch of 0 stands for the tightest.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub origin: [u64; 3],
    pub pitches: [u64; 2],
}

impl Layout {
    pub fn at(offset: u64) -> Self {
        Self { origin: [offset, 0, 0], ..Self::default() }
    }

    /// The offset of the first byte and the pitches, if the region ends within `bytes`.
    fn resolve(self, region: Region, bytes: u64) -> Option<(u64, [u64; 2])> {
        let at_least = |pitch, least| if pitch == 0 { Some(least) } else { (pitch >= least).then_some(pitch) };
        let row = at_least(self.pitches[0], region[0])?;
        let slice = at_least(self.pitches[1], row.checked_mul(region[1])?).filter(|it| it.is_multiple_of(row))?;
        let offset = |[x, y, z]: [u64; 3]| x.checked_add(y.checked_mul(row)?)?.checked_add(z.checked_mul(slice)?);
        let (first, last) = (offset(self.origin)?, offset(region.map(|side| side.saturating_sub(1)))?);
        (!region.contains(&0) && first.checked_add(last)? < bytes).then_some((first, [row, slice]))
    }
}

impl Place {
    pub fn in_buffer(buffer: &Rc<Buffer>, layout: Layout, region: Region) -> Result<Self> {
        let (offset, pitches) = layout.resolve(region, buffer.bytes()).ok_or(CL_INVALID_VALUE)?;
        Ok(Self { buffer: Some(buffer.clone()), start: u64::from(buffer.range.start) + offset, pitches })
    }

    pub fn in_host(pointer: Address, layout: Layout, region: Region) -> Result<Self> {
        ensure(pointer != 0, CL_INVALID_VALUE)?;
        let (offset, pitches) = layout.resolve(region, u64::MAX - pointer).ok_or(CL_INVALID_VALUE)?;
        Ok(Self { buffer: None, start: pointer + offset, pitches })
    }

    /// In ascending order.
    fn rows(&self, [bytes, rows, slices]: Region) -> impl Iterator<Item = Range<u64>> {
        let starts = (0..slices)
            .flat_map(move |z| (0..rows).map(move |y| self.start + y * self.pitches[0] + z * self.pitches[1]));
        starts.map(move |start| start..start + bytes)
    }
}

pub struct Transfer {
    pub from: Place,
    pub to: Place,
    pub region: Region,
}

impl Transfer {
    /// Whether two places in buffers share a byte.
    pub fn overlaps(&self) -> bool {
        let mut others = self.to.rows(self.region).peekable();
        self.from.rows(self.region).any(|row| {
            while others.next_if(|other| other.end <= row.start).is_some() {}
            others.peek().is_some_and(|other| other.start < row.end)
        })
    }

    pub fn perform(&self, host: &mut Host, devices: &mut Devices) -> io::Result<()> {
        for (from, to) in self.from.rows(self.region).zip(self.to.rows(self.region)) {
            for piece in pieces(0..self.region[0] as u32) {
                let [from, to] = [&from, &to].map(|row| row.start + u64::from(piece.start));
                let bytes = match &self.from.buffer {
                    Some(buffer) => {
                        devices.read(buffer.context.devices[0], from as u32..from as u32 + piece.len() as u32)
                    }
                    None => host.read_list(from, piece.len() as u64)?,
                };
                match &self.to.buffer {
                    Some(buffer) => devices.write(&buffer.context.devices, to as u32, &bytes),
                    None => host.write(to, &bytes)?,
                }
            }
        }
        if self.to.buffer.is_none() { host.sync() } else { Ok(()) }
    }
}
