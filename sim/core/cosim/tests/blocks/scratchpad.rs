//! The scratchpad against an array of bytes, with all its ports in use at once.

use std::collections::VecDeque;
use std::ops::Range;

use warpmesh_isa::map::SHARED_LINE_BYTES;
use warpmesh_isa::{Config, Element};
use warpmesh_unit::blocks::scratchpad;

use crate::bench::{Bench, Variants, member, small};

const LINE: usize = SHARED_LINE_BYTES as usize;
/// Highest priority first. The cores come after all of them, but write slices ahead of the last two.
const READERS: [&str; 4] = ["read_d", "read_a", "read_b", "read_store"];
const WRITERS: [&str; 3] = ["write_execute", "write_load", "write_store"];

/// A row or a line. A write has a strobe bit for each `grain` bytes.
struct Access {
    place: Range<usize>,
    data: Vec<u8>,
    strobe: usize,
    grain: usize,
}

impl Access {
    fn random(b: &mut Bench, size: usize, grain: usize) -> Self {
        let start = size * b.pick(..b.config.scratchpad_bytes() as usize / size);
        Self { place: start..start + size, data: b.noise(size), strobe: b.pick(..1 << (size / grain)), grain }
    }

    /// The first `size` bytes, which are taken off this.
    fn take_slice(&mut self, size: usize) -> Self {
        let (start, strobe) = (self.place.start, self.strobe);
        (self.place.start, self.strobe) = (start + size, strobe >> size);
        Self { place: start..start + size, data: self.data.drain(..size).collect(), strobe, grain: 1 }
    }

    /// Takes this access's bank, unless it is among those `taken`.
    fn claim(&self, config: &Config, taken: &mut Vec<usize>) -> bool {
        let bank = self.place.start / config.bank_word_bytes() as usize % Config::SCRATCHPAD_BANKS as usize;
        let is_free = !taken.contains(&bank);
        taken.push(bank);
        is_free
    }

    fn write(&self, memory: &mut [u8]) {
        for (index, byte) in memory[self.place.clone()].iter_mut().enumerate() {
            if self.strobe >> (index / self.grain) & 1 == 1 {
                *byte = self.data[index];
            }
        }
    }
}

/// Makes a random request of a row port, now and then.
fn request(b: &mut Bench, port: &'static str) -> Option<Access> {
    let (size, grain) = (b.config.row_bytes() as usize, b.config.element.bytes() as usize);
    let (access, is_valid) = (Access::random(b, size, grain), b.is_willing(port));
    b.set(&member(port, "valid"), is_valid.into()).set(&member(port, "address"), access.place.start / size);
    if WRITERS.contains(&port) {
        b.set(&member(port, "strobe"), access.strobe).set_bytes(&member(port, "data"), &access.data);
    }
    is_valid.then_some(access)
}

/// Fills the memory through the cores' port, which takes a slice a cycle when it is alone.
fn fill(b: &mut Bench) -> Vec<u8> {
    let memory = b.noise(b.config.scratchpad_bytes() as usize);
    for (line, data) in memory.chunks(LINE).enumerate() {
        b.set("shared_valid", 1).set("shared_line", line).set("shared_strobe", (1 << LINE) - 1);
        assert!(b.set_bytes("shared_wdata", data).settle().moves("shared"));
        b.tick();
        for _ in 1..b.config.slices.smem_slices {
            assert!(!b.set("shared_valid", 0).settle().is_high("shared_ready"));
            b.tick();
        }
    }
    b.set("shared_valid", 0).tick();
    memory
}

fn run(b: &mut Bench) {
    let mut memory = fill(b);
    let writers = &WRITERS[usize::from(!b.config.features.compute_to_scratchpad)..];
    let slice = b.config.smem_slice_bytes() as usize;
    let before_cores = writers.len() - if slice < LINE { 2 } else { 0 };
    // The slices that the port has taken, each after whether its line is read.
    let (mut offered, mut waiting) = (None::<Access>, VecDeque::<(bool, Access)>::new());
    let (mut answers, mut answer, mut answered) = (VecDeque::new(), Vec::new(), 0);
    while answered < 150 {
        let reads = READERS.map(|port| request(b, port));
        let mut writes: Vec<_> = writers.iter().map(|port| request(b, port)).collect();
        let line = offered.get_or_insert_with(|| {
            let line = Access::random(b, LINE, 1);
            Access { strobe: line.strobe * b.pick(..2), ..line }
        });
        b.set("shared_line", line.place.start / LINE).set("shared_strobe", line.strobe);
        b.set_bytes("shared_wdata", &line.data).offer("shared", true);
        b.settle();

        let (mut read_banks, mut write_banks) = (Vec::new(), Vec::new());
        let serve = |ports: &[&'static str], requests: Vec<Option<Access>>, banks: &mut Vec<usize>| {
            let mut requests: Vec<_> = ports.iter().zip(requests).filter_map(|(port, it)| Some((*port, it?))).collect();
            for (port, access) in &requests {
                assert_eq!(b.moves(port), access.claim(&b.config, banks), "`{port}` in cycle {}", b.cycle());
            }
            requests.retain(|(port, _)| b.moves(port));
            requests
        };
        let reads = serve(&READERS, reads.into(), &mut read_banks);
        let later = writes.split_off(before_cores);
        let mut writes = serve(&writers[..before_cores], writes, &mut write_banks);
        let served = waiting.pop_front_if(|(is_read, it)| {
            it.claim(&b.config, if *is_read { &mut read_banks } else { &mut write_banks })
        });
        writes.extend(serve(&writers[before_cores..], later, &mut write_banks));
        assert_eq!(b.is_high("shared_ready"), waiting.is_empty());
        if let Some(mut line) = offered.take_if(|_| b.moves("shared")) {
            let is_read = line.strobe == 0;
            waiting.extend((0..LINE / slice).map(|_| (is_read, line.take_slice(slice))));
        }

        // Reads give what was there before this cycle's writes.
        let rows: Vec<_> = reads.into_iter().map(|(port, access)| (port, memory[access.place].to_vec())).collect();
        if let Some((true, access)) = &served {
            answer.extend(&memory[access.place.clone()]);
            answers.extend((answer.len() == LINE).then(|| (b.cycle() + 2, std::mem::take(&mut answer))));
        }
        let accesses = writes.iter().map(|it| &it.1).chain(served.iter().map(|it| &it.1));
        accesses.for_each(|access| access.write(&mut memory));
        b.tick();

        for (port, row) in rows {
            assert_eq!(b.bytes(&member(port, "data")), row, "`{port}` in cycle {}", b.cycle());
        }
        let due = answers.pop_front_if(|(cycle, _)| *cycle == b.cycle()).map(|(_, line)| line);
        answered += usize::from(due.is_some());
        assert_eq!(b.is_high("shared_rvalid").then(|| b.bytes("shared_rdata").to_vec()), due);
    }
}

fn each_bank_serves_its_first_reader_and_writer_whatever_the_width_of_a_row(is_long: bool) {
    let configs = [
        small(Element::Int8, 4, |it| it.scratchpad_kib = 1),
        small(Element::Fp16, 16, |it| it.features.compute_to_scratchpad = false),
        small(Element::Int8, 4, |it| (it.scratchpad_kib, it.slices.smem_slices) = (1, 4)),
        small(Element::Fp32, 16, |_| ()),
    ];
    Variants::build("scratchpads", &configs, scratchpad).stalling(is_long).for_each(|mut b| run(&mut b));
}

warpmesh_testing::tiers!(long_blocks: each_bank_serves_its_first_reader_and_writer_whatever_the_width_of_a_row);
