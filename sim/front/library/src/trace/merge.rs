//! Joins VCDs that come in pieces, in order of time.
//!
//! Only their headers are parsed in full. The rest has one time or one change to a line, and is taken apart where it
//! lies, which is many times faster.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use warpmesh_engine::CYCLE_NS;

use super::format::{Format, Writer};
use super::header::{Catalogue, Targets, index};
use super::room::Room;

pub enum Message {
    /// More of a source's text, which is then complete before the cycle `until`. Sources are numbered in the order of
    /// their first pieces, which have their headers and the paths of their top modules, and come before any change.
    Piece {
        source: usize,
        root: Option<String>,
        text: Vec<u8>,
        until: u64,
    },
    End,
}

/// Why no more messages are wanted.
pub enum Stop {
    Ended,
    /// The file is whole so far, but cannot grow.
    Full(io::Error),
    Failed(io::Error),
}

#[derive(Default)]
struct Source {
    targets: Targets,
    text: Vec<u8>,
    /// How much of that has been written.
    done: usize,
    /// The time of the changes that come next.
    time: u64,
    until: u64,
}

pub struct Merger<'a> {
    file: Arc<File>,
    format: Format,
    catalogue: Catalogue<'a>,
    sources: Vec<Source>,
    /// It is made when the first time is known.
    writer: Option<Box<dyn Writer>>,
    room: Room,
    /// The first time and the latest.
    times: Range<u64>,
}

/// The cycles in a file, why there are no more, and each variable's path and width.
pub type Summary = (Range<u64>, Option<io::Error>, Vec<(String, u32)>);

impl<'a> Merger<'a> {
    pub fn new(file: Arc<File>, format: Format, catalogue: Catalogue<'a>) -> Self {
        Self { room: Room::new(file.clone()), file, format, catalogue, sources: Vec::new(), writer: None, times: 0..0 }
    }

    pub fn take(&mut self, message: Message) -> Result<(), Stop> {
        let Message::Piece { source, root, text, until } = message else {
            return self.write_until(u64::MAX).and(Err(Stop::Ended));
        };
        let mut text = &text[..];
        if let Some(root) = root {
            let targets = self.catalogue.add(&root, &mut text).map_err(Stop::Failed)?;
            self.sources.push(Source { targets, ..Source::default() });
        }
        let source = &mut self.sources[source];
        source.text.drain(..std::mem::take(&mut source.done));
        source.text.extend_from_slice(text);
        source.until = until;
        self.write_until(self.sources.iter().map(|it| it.until).min().unwrap_or(0).saturating_mul(CYCLE_NS))
    }

    fn write_until(&mut self, limit: u64) -> Result<(), Stop> {
        loop {
            let mut next = None;
            for (number, source) in self.sources.iter_mut().enumerate() {
                if source.has_changes() && source.time < next.map_or(limit, |(time, _)| time) {
                    next = Some((source.time, number));
                }
            }
            let Some((time, number)) = next else { return Ok(()) };
            self.begin(time)?;
            let writer = self.writer.as_deref_mut().expect("it has just begun");
            if let Some(clock) = self.catalogue.clock {
                let level = if time.is_multiple_of(CYCLE_NS) { b"1" } else { b"0" };
                writer.change_if_new(clock, level).map_err(Stop::Failed)?;
            }
            self.sources[number].copy_changes(&mut self.catalogue, writer).map_err(Stop::Failed)?;
        }
    }

    /// Moves the file on to `time`, if there is room for another cycle.
    fn begin(&mut self, time: u64) -> Result<(), Stop> {
        let Some(writer) = &mut self.writer else {
            self.writer = Some(self.format.start(&self.file, &self.catalogue, time).map_err(Stop::Failed)?);
            self.times = time..time;
            return self.room.measure(&self.catalogue.widths).map_err(Stop::Full);
        };
        if time <= self.times.end {
            return Ok(());
        }
        if time.is_multiple_of(CYCLE_NS)
            && writer.pending_bytes() >= self.room.next_write.min(self.format.block_bytes())
        {
            // An FST's last block must not be empty, so the time is written whether or not there is room for more.
            let has_room = writer.flush().and_then(|()| self.room.measure(&self.catalogue.widths));
            writer.time(time).map_err(Stop::Failed)?;
            self.times.end = time;
            return has_room.map_err(Stop::Full);
        }
        self.times.end = time;
        writer.time(time).map_err(Stop::Failed)
    }

    /// Completes the file, for which `stop` is the last answer of [`Self::take`].
    pub fn finish(mut self, stop: Result<(), Stop>) -> io::Result<Summary> {
        let mut cut_short = match stop {
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::Full(error)) => Some(error),
            Ok(()) | Err(Stop::Ended) => None,
        };
        let writer = self.writer.take().map_or_else(|| self.format.start(&self.file, &self.catalogue, 0), Ok)?;
        let end = match writer.finish() {
            Ok(()) => self.times.end,
            Err((error, None)) => return Err(error),
            Err((error, Some(end))) => {
                cut_short.get_or_insert(error);
                end
            }
        };
        Ok((self.times.start / CYCLE_NS..end.div_ceil(CYCLE_NS), cut_short, self.catalogue.paths()))
    }
}

impl Source {
    /// Whether a time is known at which it has something to write, which may be only that time.
    fn has_changes(&mut self) -> bool {
        while let Some(line) = self.line() {
            match line {
                [b'#', digits @ ..] => {
                    self.time = digits.iter().fold(0, |high, digit| 10 * high + u64::from(digit - b'0'));
                    return true;
                }
                _ => self.done += line.len() + 1,
            }
        }
        false
    }

    #[inline]
    fn line(&self) -> Option<&[u8]> {
        let rest = &self.text[self.done..];
        memchr::memchr(b'\n', rest).map(|end| &rest[..end])
    }

    /// Writes the changes between the time that comes next and the one after it.
    fn copy_changes(&mut self, catalogue: &mut Catalogue, writer: &mut dyn Writer) -> io::Result<()> {
        self.done += self.line().map_or(0, |time| time.len() + 1);
        while let Some(line) = self.line().filter(|it| !it.starts_with(b"#")) {
            let (value, identifier) = match line {
                [b'b', rest @ ..] => {
                    let space = rest.iter().rposition(|&it| it == b' ').unwrap_or(0);
                    (&rest[..space], &rest[space + 1..])
                }
                [] | [b'$', ..] => (line, &[][..]),
                _ => line.split_at(1),
            };
            if let Some(Some(target)) = self.targets.get(index(identifier)) {
                writer.change(target.signal, value)?;
                if let Some((signal, namer)) = target.names {
                    writer.change_if_new(signal, catalogue.names.name(namer, value))?;
                }
            }
            self.done += line.len() + 1;
        }
        Ok(())
    }
}
