//! One requester's requests, and their answers.

use std::collections::VecDeque;

use crate::NEVER;

/// A read or a write of whole, aligned beats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// When it is made: no sooner than the one before it, and not in a cycle that has passed.
    pub cycle: u64,
    /// Its first byte.
    pub address: u32,
    /// Its length, which is not 0.
    pub bytes: u32,
    /// Its direction.
    pub is_write: bool,
}

/// When a request's bytes have arrived, or have been written. Requests are answered in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// The cycle of the first beat.
    pub first: u64,
    /// The cycle of the last.
    pub last: u64,
}

/// A part of a request that has been granted.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub serial: u64,
    pub address: u32,
    pub bytes: u32,
    pub is_write: bool,
}

struct Entry {
    request: Request,
    answer: Answer,
    /// Granted pieces that are still under way.
    unfinished: u32,
}

/// Requests in order, each with a serial number from 0 up. An answer is there by its cycle, and often sooner.
pub struct RequestQueue {
    beat_bytes: u32,
    /// The most requests that may be outstanding, if there is a limit.
    window: Option<u64>,
    entries: VecDeque<Entry>,
    /// The serial numbers of the first entry, of the first without an answer, and of the first not wholly granted.
    base: u64,
    answered: u64,
    granted: u64,
    granted_bytes: u32,
    latest_answer: u64,
}

impl RequestQueue {
    /// A queue whose requests compete with the others' a beat at a time. With a `window`, a request goes out only once
    /// the one that many before it has been answered.
    pub fn new(beat_bytes: u32, window: Option<u32>) -> Self {
        let (entries, base, answered, granted, granted_bytes, latest_answer) = Default::default();
        let window = window.map(u64::from);
        Self { beat_bytes, window, entries, base, answered, granted, granted_bytes, latest_answer }
    }

    /// Adds a request, and returns its serial number.
    #[inline]
    pub fn push(&mut self, request: Request) -> u64 {
        self.entries.push_back(Entry { request, answer: Answer::default(), unfinished: 0 });
        self.issued() - 1
    }

    /// How many requests there have been.
    #[inline]
    pub fn issued(&self) -> u64 {
        self.base + self.entries.len() as u64
    }

    /// How many of them have their answers.
    #[inline]
    pub fn answered(&self) -> u64 {
        self.answered
    }

    /// Whether some request lacks its answer.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.answered < self.issued()
    }

    /// The last cycle of the latest answer.
    #[inline]
    pub fn latest_answer(&self) -> u64 {
        self.latest_answer
    }

    /// A request that has not been [retired](Self::retire).
    #[inline]
    pub fn request(&self, serial: u64) -> Request {
        self.entry(serial).request
    }

    /// Its answer, if that is known.
    #[inline]
    pub fn answer(&self, serial: u64) -> Option<Answer> {
        (serial < self.answered).then(|| self.entry(serial).answer)
    }

    /// The request whose answer makes room for the one with this number, if the window has ever filled.
    #[inline]
    pub fn makes_room_for(&self, serial: u64) -> Option<u64> {
        serial.checked_sub(self.window?)
    }

    /// Forgets the answered requests before `serial`, but for a window's worth.
    #[inline]
    pub fn retire(&mut self, serial: u64) {
        let kept = serial.min(self.answered).saturating_sub(self.window.unwrap_or(0)).max(self.base);
        self.entries.drain(..(kept - self.base) as usize);
        self.base = kept;
    }

    #[inline]
    fn entry(&self, serial: u64) -> &Entry {
        &self.entries[(serial - self.base) as usize]
    }

    #[inline]
    pub(crate) fn beat_bytes(&self) -> u32 {
        self.beat_bytes
    }

    /// When the next piece has gone out and `latency` has passed, or [`NEVER`] if that is not known.
    #[inline]
    pub(crate) fn due(&self, latency: u64) -> u64 {
        let Some(next) = self.entries.get((self.granted - self.base) as usize) else { return NEVER };
        let room = self.makes_room_for(self.granted).map_or(0, |it| self.answer(it).map_or(NEVER, |it| it.last));
        room.max(next.request.cycle).saturating_add(latency)
    }

    /// Grants the next piece, of at most these bytes.
    #[inline]
    pub(crate) fn take(&mut self, most_bytes: u32) -> Piece {
        let (serial, offset) = (self.granted, self.granted_bytes);
        let entry = &mut self.entries[(serial - self.base) as usize];
        let Request { address, bytes, is_write, .. } = entry.request;
        let piece =
            Piece { serial, address: address.wrapping_add(offset), bytes: most_bytes.min(bytes - offset), is_write };
        entry.unfinished += 1;
        (self.granted, self.granted_bytes) =
            if offset + piece.bytes == bytes { (serial + 1, 0) } else { (serial, offset + piece.bytes) };
        piece
    }

    /// Has a piece wait for one more call of [`Self::finish`].
    pub(crate) fn hold(&mut self, piece: Piece) {
        self.entries[(piece.serial - self.base) as usize].unfinished += 1;
    }

    /// Ends a piece, whose own first and last beats come at these `times`.
    #[inline]
    pub(crate) fn finish(&mut self, piece: Piece, times: Answer) {
        let Entry { request, answer, unfinished } = &mut self.entries[(piece.serial - self.base) as usize];
        if piece.address == request.address {
            answer.first = answer.first.max(times.first);
        }
        (answer.last, *unfinished) = (answer.last.max(times.last), *unfinished - 1);
        while self.answered < self.granted
            && let Entry { answer, unfinished: 0, .. } = &mut self.entries[(self.answered - self.base) as usize]
        {
            *answer = Answer { first: answer.first.max(self.latest_answer), last: answer.last.max(self.latest_answer) };
            (self.latest_answer, self.answered) = (answer.last, self.answered + 1);
        }
    }
}

impl Answer {
    pub(crate) fn at(cycle: u64) -> Self {
        Self { first: cycle, last: cycle }
    }
}
