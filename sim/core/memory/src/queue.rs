//! One requester's requests, and their answers.

use crate::NEVER;

/// A read or a write of whole, aligned beats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// When it is made: no sooner than the one before it, and not in a cycle that has passed.
    pub cycle: u64,
    /// Its first byte.
    pub address: u32,
    /// Its length, which is not 0.
    pub bytes: u32,
    /// Its direction.
    pub is_write: bool,
    /// For a write, whether it leaves some bytes of its first beat as they are, and of its last.
    pub is_partial: [bool; 2],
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

impl Piece {
    /// The narrowest beat.
    const WORD_BYTES: u32 = 4;

    /// A bit for each word that it has of the aligned block around it, which is of at most 32 words.
    pub fn words(&self, block_bytes: u32) -> u32 {
        (u32::MAX >> (u32::BITS - self.bytes / Self::WORD_BYTES)) << (self.address % block_bytes / Self::WORD_BYTES)
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    request: Request,
    answer: Answer,
    /// Granted pieces that are still under way.
    unfinished: u32,
}

/// Requests in order, each with a serial number from 0 up. An answer is there by its cycle, and often sooner.
pub struct RequestQueue {
    beat_bytes: u32,
    /// The most requests that may be outstanding, or [`NEVER`].
    window: u64,
    /// A ring, whose length is a power of two, indexed by serial number.
    entries: Vec<Entry>,
    /// The first request that is remembered, the first without an answer, the first not wholly granted, and the next.
    kept: u64,
    answered: u64,
    granted: u64,
    issued: u64,
    granted_bytes: u32,
    latest_answer: u64,
}

impl RequestQueue {
    /// A queue whose requests compete with the others' a beat at a time. With a `window`, a request goes out only once
    /// the one that many before it has been answered.
    pub fn new(beat_bytes: u32, window: Option<u32>) -> Self {
        let (kept, answered, granted, issued, granted_bytes, latest_answer) = Default::default();
        let (window, entries) = (window.map_or(NEVER, u64::from), vec![Entry::default()]);
        Self { beat_bytes, window, entries, kept, answered, granted, issued, granted_bytes, latest_answer }
    }

    /// Sets the window, before the first request or to what it is already.
    #[inline]
    pub fn set_window(&mut self, window: u32) {
        self.window = window.into();
    }

    /// Adds a request, and returns its serial number.
    #[inline]
    pub fn push(&mut self, request: Request) -> u64 {
        let serial = self.issued;
        if serial - self.kept == self.entries.len() as u64 {
            // Each entry is then also where the longer ring wants it.
            self.entries.extend_from_within(..);
        }
        *self.entry_mut(serial) = Entry { request, ..Entry::default() };
        self.issued += 1;
        serial
    }

    /// How many requests there have been.
    #[inline]
    pub fn issued(&self) -> u64 {
        self.issued
    }

    /// How many of them have their answers.
    #[inline]
    pub fn answered(&self) -> u64 {
        self.answered
    }

    /// Whether some request lacks its answer.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.answered < self.issued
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
        serial.checked_sub(self.window)
    }

    /// Forgets the answered requests before `serial`, but for a window's worth.
    #[inline]
    pub fn retire(&mut self, serial: u64) {
        let spared = if self.window == NEVER { 0 } else { self.window };
        self.kept = serial.min(self.answered).saturating_sub(spared).max(self.kept);
    }

    #[inline(always)]
    fn entry(&self, serial: u64) -> &Entry {
        debug_assert!((self.kept..self.issued).contains(&serial), "request {serial} is not remembered");
        &self.entries[serial as usize & (self.entries.len() - 1)]
    }

    #[inline(always)]
    fn entry_mut(&mut self, serial: u64) -> &mut Entry {
        let index = serial as usize & (self.entries.len() - 1);
        &mut self.entries[index]
    }

    #[inline(always)]
    pub(crate) fn beat_bytes(&self) -> u32 {
        self.beat_bytes
    }

    /// When the next piece has gone out and `latency` has passed, or [`NEVER`] if that is not known.
    #[inline(always)]
    pub(crate) fn due(&self, latency: u64) -> u64 {
        match self.makes_room_for(self.granted) {
            _ if self.granted == self.issued => NEVER,
            None => self.request(self.granted).cycle + latency,
            Some(older) => {
                self.answer(older).map_or(NEVER, |it| it.last.max(self.request(self.granted).cycle) + latency)
            }
        }
    }

    /// Grants the next piece, of at most these bytes.
    #[inline(always)]
    pub(crate) fn take(&mut self, most_bytes: u32) -> Piece {
        let piece = self.grant(most_bytes);
        self.hold(piece);
        piece
    }

    /// [`Self::take`] and [`Self::finish`] in one, for a queue whose pieces all end in order. `time` is given its
    /// bytes. Returns the piece and its last cycle.
    #[inline(always)]
    pub(crate) fn take_and_finish(&mut self, most_bytes: u32, time: impl FnOnce(u32) -> Answer) -> (Piece, u64) {
        let (is_first, piece) = (self.granted_bytes == 0, self.grant(most_bytes));
        let (times, answer) = (time(piece.bytes), &mut self.entry_mut(piece.serial).answer);
        *answer = Answer { first: if is_first { times.first } else { answer.first }, last: times.last };
        if self.granted_bytes == 0 {
            (self.answered, self.latest_answer) = (self.granted, times.last);
        }
        (piece, times.last)
    }

    #[inline(always)]
    fn grant(&mut self, most_bytes: u32) -> Piece {
        let (serial, offset) = (self.granted, self.granted_bytes);
        let Request { address, bytes: all, is_write, .. } = self.request(serial);
        let bytes = most_bytes.min(all - offset);
        (self.granted, self.granted_bytes) =
            if offset + bytes == all { (serial + 1, 0) } else { (serial, offset + bytes) };
        Piece { serial, address: address.wrapping_add(offset), bytes, is_write }
    }

    /// Whether a piece lies in a beat of which not every byte is written.
    pub(crate) fn is_partial(&self, piece: Piece) -> bool {
        let Request { address, bytes, is_partial: [first, last], .. } = self.request(piece.serial);
        let offset = piece.address.wrapping_sub(address);
        first && offset < self.beat_bytes || last && offset >= bytes - self.beat_bytes
    }

    /// Has a piece wait for one more call of [`Self::finish`].
    #[inline(always)]
    pub(crate) fn hold(&mut self, piece: Piece) {
        self.entry_mut(piece.serial).unfinished += 1;
    }

    /// Ends a piece in this cycle.
    #[inline]
    pub(crate) fn finish(&mut self, piece: Piece, cycle: u64) {
        let Entry { request, answer, unfinished } = self.entry_mut(piece.serial);
        if piece.address == request.address {
            answer.first = answer.first.max(cycle);
        }
        (answer.last, *unfinished) = (answer.last.max(cycle), *unfinished - 1);
        while self.answered < self.granted && self.entry(self.answered).unfinished == 0 {
            let (latest, answer) = (self.latest_answer, &mut self.entry_mut(self.answered).answer);
            *answer = Answer { first: answer.first.max(latest), last: answer.last.max(latest) };
            (self.latest_answer, self.answered) = (answer.last, self.answered + 1);
        }
    }
}
