//! A timed queue of bytes, which is a channel or a link.
//!
//! Each end moves one element a cycle. Bytes can be read a latency after the wire has carried them, and their room can
//! be written again a latency after they were read. Each end has its own idea of the present.

use std::collections::VecDeque;

pub struct Pipe {
    latency: u64,
    bytes_per_cycle: u128,
    /// When the wire is free, in bytes' times.
    wire: u128,
    bytes: VecDeque<u8>,
    reader: End,
    writer: End,
}

#[derive(Default)]
struct End {
    /// Bytes that it may read, or write.
    credit: u64,
    /// More of those, each from some cycle on.
    coming: VecDeque<(u64, u64)>,
    /// When its latest element has been moved.
    free: u64,
    /// The room that the channel at this end adds.
    buffer: u64,
}

impl End {
    /// When an element that is offered `now` will have been moved, if there is credit for it.
    fn take(&mut self, now: u64, bytes: usize) -> Option<u64> {
        while let Some((_, bytes)) = self.coming.pop_front_if(|it| it.0 <= now) {
            self.credit += bytes;
        }
        self.credit = self.credit.checked_sub(bytes as u64)?;
        self.free = self.free.max(now) + 1;
        Some(self.free)
    }
}

impl Pipe {
    /// It holds what its wire carries in a round trip, so that ends which keep up can keep the wire busy.
    pub fn new(latency: u32, bytes_per_cycle: u32) -> Self {
        let writer = End { credit: 2 * u64::from(latency) * u64::from(bytes_per_cycle), ..End::default() };
        let (latency, bytes_per_cycle) = (latency.into(), bytes_per_cycle.into());
        Self { latency, bytes_per_cycle, wire: 0, bytes: VecDeque::new(), reader: End::default(), writer }
    }

    /// Gives one end a buffer of at least so many bytes.
    pub fn widen(&mut self, is_writer: bool, bytes: u64) {
        let buffer = if is_writer { &mut self.writer.buffer } else { &mut self.reader.buffer };
        let more = bytes.saturating_sub(*buffer);
        *buffer += more;
        self.writer.credit += more;
    }

    /// Returns the cycle in which the writer can go on, unless there is no room.
    pub fn write(&mut self, now: u64, element: &[u8]) -> Option<u64> {
        let done = self.writer.take(now, element.len())?;
        self.bytes.extend(element);
        self.wire = self.wire.max(u128::from(done) * self.bytes_per_cycle) + element.len() as u128;
        let carried = self.wire.div_ceil(self.bytes_per_cycle) as u64;
        self.reader.coming.push_back((carried + self.latency, element.len() as u64));
        Some(done)
    }

    /// Returns the cycle in which the reader can go on, unless the element has not come.
    pub fn read(&mut self, now: u64, element: &mut [u8]) -> Option<u64> {
        let (bytes, done) = (element.len(), self.reader.take(now, element.len())?);
        element.iter_mut().zip(self.bytes.drain(..bytes)).for_each(|(place, byte)| *place = byte);
        self.writer.coming.push_back((done + self.latency, bytes as u64));
        Some(done)
    }

    /// When an end that has just been refused should try again, unless that is up to the other end.
    pub fn next_chance(&self, is_writer: bool) -> Option<u64> {
        (if is_writer { &self.writer } else { &self.reader }).coming.front().map(|it| it.0)
    }
}
