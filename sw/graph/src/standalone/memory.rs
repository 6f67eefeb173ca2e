//! Cuts the buffer plan in two: the weights, and an arena that starts with the library's exchange.

use warpmesh_isa::Config;

use crate::error::Error;
use crate::lower::Lowered;
use crate::plan::{self, ALIGNMENT, BASE};
use crate::schedule::Step;
use crate::view::{Buffer, BufferId, View};

/// Where a buffer is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub is_constant: bool,
    /// In the weights if so, and otherwise in the arena.
    pub offset: usize,
    /// With its padding, so that it shares no line of a cache.
    pub bytes: usize,
}

pub struct Memory {
    /// Never empty.
    pub weights: Vec<u8>,
    pub exchange_bytes: usize,
    pub arena_bytes: usize,
    places: Vec<Place>,
}

impl Memory {
    pub fn new(program: &Lowered, steps: &[Step], config: &Config) -> Result<Self, Error> {
        let (addresses, end) = plan::addresses(program, steps)?;
        let offsets = || addresses.iter().map(|address| (address - BASE) as usize);
        let mut weights = Vec::new();
        for (buffer, offset) in program.buffers.iter().zip(offsets()) {
            if let Buffer::Constant(bytes) = buffer {
                weights.resize(weights.len().max(offset + padded(bytes.len())), 0);
                weights[offset..][..bytes.len()].copy_from_slice(bytes);
            }
        }
        // Two blocks of weights, a row of biases and one of scales; and the accumulator's contents.
        let constants = 2 * config.dim * config.dim + 2 * config.accumulator_row_bytes();
        let exchange_bytes = padded(constants as usize) + config.accumulator_kib as usize * 1024;
        let place = |(buffer, offset): (&Buffer, usize)| {
            let is_constant = matches!(buffer, Buffer::Constant(_));
            // A buffer that nothing uses has the first address.
            let offset = if is_constant { offset } else { exchange_bytes + offset.saturating_sub(weights.len()) };
            Place { is_constant, offset, bytes: padded(buffer.bytes()) }
        };
        let places = program.buffers.iter().zip(offsets()).map(place).collect();
        let arena_bytes = exchange_bytes + (end - BASE) as usize - weights.len();
        weights.resize(padded(weights.len()), 0);
        Ok(Self { weights, exchange_bytes, arena_bytes, places })
    }

    pub fn place(&self, buffer: BufferId) -> Place {
        self.places[buffer]
    }

    /// That of a tensor's first element.
    pub fn offset(&self, view: &View) -> usize {
        self.place(view.buffer).offset + view.layout.offset * view.format.bytes()
    }
}

fn padded(bytes: usize) -> usize {
    bytes.max(1).next_multiple_of(ALIGNMENT as usize)
}
