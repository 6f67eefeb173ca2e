//! Holds each access of the model's against the next in the hardware's log.

use std::collections::VecDeque;
use std::ops::Range;

use warpmesh_commands::{Memory, Queue, UnitJob};
use warpmesh_engine::Unmapped;
use warpmesh_isa::{Config, NumberFormat};
use warpmesh_model::{AccessHooks, Reader};

use crate::log::{Access, Log, Path};
use crate::memories::Memories;

/// The cycle of a wrong access, and what was wrong with it.
type Mismatch = (u64, String);

/// Checks one job. Of several mismatches it keeps the earliest in time.
pub struct Comparator<'a> {
    config: &'a Config,
    log: &'a mut Log,
    memories: &'a mut Memories,
    job: &'a UnitJob,
    /// The cycle by which the job had finished. If a reset cut it short, any of its last accesses may be missing.
    finished: Option<u64>,
    /// For each of its rows in main memory that is still to come, whether the next one continues it.
    joins: VecDeque<bool>,
    /// The bytes of the next written beat that belong to earlier rows.
    earlier_strobe: u128,
    pub mismatch: Option<Mismatch>,
}

/// The part of a row in main memory that lies in one beat.
struct Part {
    /// That of the beat.
    address: u32,
    in_beat: Range<usize>,
    in_row: Range<usize>,
    /// The next row has bytes in the same beat.
    is_shared: bool,
}

impl Part {
    /// The next of `beats`, which stays there if it is shared.
    fn take(&self, beats: &mut VecDeque<Access>) -> Option<Access> {
        if self.is_shared { beats.front().cloned() } else { beats.pop_front() }
    }
}

impl<'a> Comparator<'a> {
    pub fn new(
        config: &'a Config,
        log: &'a mut Log,
        memories: &'a mut Memories,
        job: &'a UnitJob,
        finished: Option<u64>,
    ) -> Self {
        let mut joins = VecDeque::new();
        job.for_each_main_row(|row| joins.push_back(row.is_continued));
        Self { config, log, memories, job, finished, joins, earlier_strobe: 0, mismatch: None }
    }

    fn report(&mut self, cycle: u64, what: impl FnOnce() -> String) {
        if self.mismatch.as_ref().is_none_or(|(earlier, _)| cycle < *earlier) {
            self.mismatch = Some((cycle, what()));
        }
    }

    fn misses(&mut self, what: impl FnOnce() -> String) {
        if let Some(cycle) = self.finished {
            self.report(cycle, || format!("finished without {}", what()));
        }
    }

    /// The format of a sum or of an element, and its size.
    fn type_of(&self, is_sum: bool) -> (NumberFormat, usize) {
        let formats = self.config.element.formats();
        let format = if is_sum { formats.sum } else { formats.element };
        (format, format.bytes() as usize)
    }

    /// The parts of the job's next row, which is `length` bytes at `address`.
    fn parts(&mut self, address: u32, length: usize) -> impl Iterator<Item = Part> + use<> {
        let (width, is_continued) = (self.config.axi_bytes as usize, self.joins.pop_front() == Some(true));
        let offset = address as usize % width;
        (0..offset + length).step_by(width).map(move |start| {
            let (from, to) = (start.max(offset), (start + width).min(offset + length));
            Part {
                address: (address - offset as u32).wrapping_add(start as u32),
                in_beat: from - start..to - start,
                in_row: from - offset..to - offset,
                is_shared: is_continued && to < start + width,
            }
        })
    }
}

impl AccessHooks for Comparator<'_> {
    fn read_main(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Unmapped> {
        for part in self.parts(address, bytes.len()) {
            let (beat, Part { address: expected, in_beat, in_row, .. }) = (part.take(&mut self.log.beats_read), part);
            match beat {
                Some(beat) if beat.address == expected => bytes[in_row].copy_from_slice(&beat.data[in_beat]),
                Some(beat) => self.report(beat.cycle, || {
                    format!("read main memory at {:#x} where the reference reads {expected:#x}", beat.address)
                }),
                None => self.misses(|| format!("reading main memory at {expected:#x}")),
            }
        }
        Ok(())
    }

    fn write_main(&mut self, address: u32, bytes: &[u8]) -> Result<(), Unmapped> {
        // An element may lie across beats, so a wrong one is shown once its row is whole.
        let (mut row, mut first_wrong) = (bytes.to_vec(), None);
        for part in self.parts(address, bytes.len()) {
            let (beat, Part { address: expected, in_beat, in_row, is_shared }) =
                (part.take(&mut self.log.beats_written), part);
            let Some(beat) = beat else {
                self.misses(|| format!("an answered write to main memory at {expected:#x}"));
                break;
            };
            // The strobes of a shared beat are compared with the last row that has bytes in it.
            let strobe = self.earlier_strobe | low_bits(in_beat.len()) << in_beat.start;
            self.earlier_strobe = if is_shared { strobe } else { 0 };
            if beat.address != expected || beat.strobe != strobe && !is_shared {
                self.report(beat.cycle, || {
                    let (address, found) = (beat.address, beat.strobe);
                    format!(
                        "wrote main memory at {address:#x} with strobes {found:#x} \
                         where the reference writes {expected:#x} with {strobe:#x}"
                    )
                });
            } else {
                row[in_row.clone()].copy_from_slice(&beat.data[in_beat]);
                first_wrong =
                    first_wrong.or_else(|| Some((beat.cycle, in_row.clone().find(|&at| row[at] != bytes[at])?)));
            }
        }
        if let Some((cycle, byte)) = first_wrong {
            let (format, size) = self.type_of(self.job.stores_sums());
            let (column, start) = (byte / size, byte - byte % size);
            let [found, expected] = [&row[..], bytes].map(|it| show(&it[start..][..size], format));
            let address = address.wrapping_add(start as u32);
            self.report(cycle, || format!("wrote {found} to main memory at {address:#x}, element {column} of its row, where the reference has {expected}"));
        }
        Ok(())
    }

    fn read_local(&mut self, reader: Reader, row: u32) -> Vec<(usize, u8)> {
        match self.log.reads[reader as usize].pop_front() {
            Some(read) if read.row == row => {
                let written_at = &self.memories.written_at[(row * self.config.row_bytes()) as usize..];
                let newer = read.from_cores.into_iter().filter(|&(offset, when, _)| when > written_at[offset]);
                return newer.map(|(offset, _, byte)| (offset, byte)).collect();
            }
            Some(read) => self
                .report(read.cycle, || format!("read scratchpad row {} where the reference reads row {row}", read.row)),
            None => self.misses(|| format!("reading scratchpad row {row}")),
        }
        Vec::new()
    }

    fn wrote_local(&mut self, memory: Memory, row: u32, first: usize, bytes: &[u8], added: bool) {
        let path = match (self.job.queue(), memory) {
            (Queue::Load, Memory::Scratchpad) => Path::LoadRow,
            (Queue::Load, Memory::Accumulator) if added => Path::LoadAdd,
            (Queue::Load, Memory::Accumulator) => Path::LoadReplace,
            (Queue::Execute, Memory::Scratchpad) => Path::ExecuteRow,
            (Queue::Execute, Memory::Accumulator) => Path::ExecuteSum,
            (Queue::Store, _) => Path::CopyRow,
        };
        let name = memory.name();
        let (format, size) = self.type_of(memory == Memory::Accumulator);
        let Some(write) = self.log.writes[path as usize].pop_front() else {
            return self.misses(|| format!("writing {name} row {row}"));
        };
        if memory == Memory::Scratchpad {
            self.memories.written_at[(row * self.config.row_bytes()) as usize + first * size..][..bytes.len()]
                .fill(write.cycle + 1);
        }

        let strobe = low_bits(bytes.len() / size) << first;
        let wrong =
            (first..).zip(write.data.chunks(size).skip(first).zip(bytes.chunks(size))).find(|(_, (a, b))| a != b);
        if (write.address, write.strobe) != (row, strobe) {
            self.report(write.cycle, || {
                let (found_row, found) = (write.address, write.strobe);
                format!(
                    "wrote elements {found:#b} of {name} row {found_row} \
                     where the reference writes elements {strobe:#b} of row {row}"
                )
            });
        } else if let Some((column, (found, expected))) = wrong {
            self.report(write.cycle, || {
                let [found, expected] = [found, expected].map(|value| show(value, format));
                format!("wrote {found} to {name} row {row}, element {column}, where the reference has {expected}")
            });
        }
    }
}

fn low_bits(count: usize) -> u128 {
    u128::MAX >> (128 - count)
}

/// A number's value and bits.
fn show(bytes: &[u8], format: NumberFormat) -> String {
    let bits = bytes.iter().rfold(0, |high, &low| high << 8 | u32::from(low));
    let value = match format {
        NumberFormat::FP32 => format!("{:?}", f32::from_bits(bits)),
        NumberFormat::FP16 => format!("{:?}", half::f16::from_bits(bits as u16)),
        NumberFormat::BF16 => format!("{:?}", half::bf16::from_bits(bits as u16)),
        _ => ((bits ^ format.sign()).wrapping_sub(format.sign()) as i32).to_string(),
    };
    format!("{value} ({bits:#0width$x})", width = 2 + 2 * bytes.len())
}
