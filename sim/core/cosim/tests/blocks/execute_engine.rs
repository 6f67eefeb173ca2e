//! The execute engine against three nested loops.

use std::collections::{HashMap, VecDeque};
use std::sync::LazyLock;

use warpmesh_isa::{Config, Element};
use warpmesh_unit::blocks::{Product, execute_engine, write_latency};

use crate::arith::reference::{multiply_add, relu, shift, to_element, widen, width};
use crate::bench::local::{Reads, Rows, Write};
use crate::bench::record::{Record, record};
use crate::bench::{Bench, Variants, assert_back_to_back, small};

static ENGINES: LazyLock<Variants> = LazyLock::new(|| {
    let configs = [small(Element::Int8, 4, |it| it.features.output_stationary = true), small(Element::Fp16, 4, |_| ())];
    Variants::build("executes", &configs, execute_engine)
});

const READ_PORTS: [&str; 3] = ["read_a", "read_b", "read_d"];

/// What the array keeps from one product to the next.
#[derive(Default)]
struct Array {
    weights: Rows,
    sums: Rows,
}

impl Array {
    fn multiply(&mut self, config: &Config, scratchpad: &Rows, job: &Record) -> Vec<Write> {
        let (e, dim, [is, js, ks]) = (config.element, config.dim as usize, ["i", "j", "k"].map(|axis| job[axis]));
        let size = |field: &str, index: usize, count: usize| if index + 1 == count { job[field] } else { dim };
        // A block, padded with zeros.
        let block = |first: usize, step: usize, rows: usize, columns: usize, transposed: bool| -> Rows {
            let at = |r: usize, c: usize| match (r < rows && c < columns, transposed) {
                (false, _) => 0,
                (true, false) => scratchpad[first + r * step][c],
                (true, true) => scratchpad[first + c * step][r],
            };
            (0..dim).map(|r| (0..dim).map(|c| at(r, c)).collect()).collect()
        };
        let mut writes = Vec::new();
        for (k, j, i) in (0..ks * js * is).map(|n| (n / (js * is), n / is % js, n % is)) {
            let first = job["a_row"] + dim * if job.flag("a_by_column") { k * is + i } else { i * ks + k };
            let a =
                block(first, job["a_step"], size("a_rows", i, is), size("a_columns", k, ks), job.flag("transpose_a"));
            if job.flag("loads_weights") {
                let first = job["b_row"] + dim * if job.flag("b_by_column") { j * ks + k } else { k * js + j };
                self.weights =
                    block(first, 1, size("b_rows", k, ks), size("b_columns", j, js), job.flag("transpose_b"));
            }
            let d = block(job["d_row"], 1, job["d_rows"], job["d_columns"], false);
            let sum = |r: usize, c: usize| {
                let bias = if job.flag("continues") { self.sums[r][c] } else { widen(e, d[r][c]) };
                (0..dim).fold(bias, |sum, n| multiply_add(e, a[r][n], self.weights[n][c], sum))
            };
            self.sums = (0..dim).map(|r| (0..dim).map(|c| sum(r, c)).collect()).collect();
            let finish = |&x: &u32| {
                let x = if job.flag("output_stationary") { shift(e, x, job["shift"] as u32) } else { x };
                if job.flag("to_scratchpad") { relu(e, width(e), job["relu"] as u32, to_element(e, x)) } else { x }
            };
            writes.extend((0..size("c_rows", i, is)).map(|r| Write {
                row: job["c_row"] + (i * js + j) * dim + r * job["c_step"],
                adds: !job.flag("to_scratchpad") && (k > 0 || job.flag("accumulate")),
                values: self.sums[r][..size("c_columns", j, js)].iter().map(finish).collect(),
            }));
        }
        writes
    }
}

/// Plays both memories. Returns the cycles in which rows were written.
fn run(b: &mut Bench, jobs: &[Record]) -> Vec<usize> {
    let scratchpad: Rows = (0..200).map(|_| b.elements()).collect();
    // For each port, its writes beside their job.
    let (mut array, mut expected) = (Array::default(), <[VecDeque<(usize, Write)>; 2]>::default());
    for (n, job) in jobs.iter().enumerate() {
        expected[job["to_scratchpad"]]
            .extend(array.multiply(&b.config, &scratchpad, job).into_iter().map(|it| (n, it)));
    }
    let packed: Vec<_> = jobs.iter().map(Record::pack::<Product>).collect();
    let (mut sent, mut done, mut reads) = (0, 0, Reads::default());
    let (mut cycles, mut last_write) = (Vec::new(), HashMap::new());
    b.set("accumulator_ready", 1).set("scratchpad_ready", 1);
    while done < jobs.len() {
        b.offer_word("jobs", packed.get(sent));
        READ_PORTS.into_iter().for_each(|port| reads.drive(b, port));
        sent += usize::from(b.settle().moves("jobs"));
        READ_PORTS.into_iter().for_each(|port| reads.take(b, port, &scratchpad));
        done += b.get("done");
        for (port, expected) in ["accumulator", "scratchpad"].into_iter().zip(&mut expected) {
            assert!(expected.front().is_none_or(|(n, _)| *n >= done), "a job is done before its writes");
            if let Some(write) = b.written(port) {
                let (n, wanted) = expected.pop_front().expect("a row to write");
                assert_eq!(write, wanted, "job {n}: {:?}", jobs[n]);
                let since = last_write.insert((port, write.row), b.cycle()).map(|cycle| b.cycle() - cycle);
                let overtakes = write.adds && since.is_some_and(|gap| gap < write_latency(&b.config));
                assert!(!overtakes, "job {n} adds to a row that is still being written");
                cycles.push(b.cycle());
            }
        }
        b.tick();
    }
    cycles
}

/// A product of whole blocks.
fn whole(dim: usize, [i, j, k]: [usize; 3]) -> Record {
    record! {
        i: i, j: j, k: k, a_step: 1, c_step: 1, a_rows: dim, a_columns: dim, b_rows: dim, b_columns: dim, c_rows: dim,
        c_columns: dim, b_row: 100, loads_weights: true,
    }
}

/// A ragged loop, or one block with any of the things that only a COMPUTE can ask for.
fn random_job(b: &mut Bench, before: Option<&Record>) -> Record {
    let dim = b.dim();
    let mut job = record! {
        a_row: b.pick(..100), b_row: b.pick(..100), c_row: b.pick(..dim), accumulate: b.one_in(2),
        transpose_a: b.one_in(3), transpose_b: b.one_in(3), ..whole(dim, [1; 3])
    };
    for size in ["a_rows", "a_columns", "b_rows", "b_columns", "c_rows", "c_columns"] {
        job = job.with(size, b.pick(1..2 * dim).min(dim));
    }
    if b.one_in(4) {
        let [i, j, k] = [(); 3].map(|()| b.pick(1..=3));
        return record! { i: i, j: j, k: k, a_by_column: b.one_in(2), b_by_column: b.one_in(2), ..job };
    }
    let output_stationary = b.config.features.output_stationary && b.one_in(2);
    let continues = output_stationary && before.is_some_and(|it| it.flag("output_stationary")) && b.one_in(2);
    record! {
        a_step: b.pick(..3), c_step: if output_stationary { 1 } else { b.pick(..3) }, c_rows: b.pick(..=dim),
        d_row: b.pick(..100), d_rows: if continues { 0 } else { b.pick(..=dim) }, d_columns: b.pick(1..=dim),
        loads_weights: output_stationary || before.is_none() || b.one_in(2), to_scratchpad: b.one_in(3),
        relu: b.one_in(2), output_stationary: output_stationary, continues: continues, shift: b.pick(..10), ..job
    }
}

fn ragged_transposed_and_chained_products_give_their_rows_in_order(is_long: bool) {
    for mut b in ENGINES.stalling(is_long) {
        let mut jobs = Vec::new();
        (0..120).for_each(|_| jobs.push(random_job(&mut b, jobs.last())));
        run(&mut b, &jobs);
    }
}

#[test]
fn there_is_no_bubble_between_blocks_even_when_each_has_new_weights() {
    for mut b in ENGINES.steady() {
        let dim = b.dim();
        let (tall, flat) = (whole(dim, [3, 2, 2]), whole(dim, [1, 4, 3]));
        for job in [tall, record! { transpose_a: true, ..flat }, record! { transpose_b: true, ..flat }, flat] {
            assert_back_to_back(&run(&mut b, &[job.clone(), job]), 2 * 12 * dim);
        }
    }
}

#[test]
fn there_is_no_bubble_between_jobs_of_one_block() {
    for mut b in ENGINES.steady() {
        let dim = b.dim();
        let job = |n: usize| {
            let biased = record! { d_rows: dim, d_columns: dim, ..whole(dim, [1; 3]) };
            record! { b_row: n, c_row: n % 4 * dim, accumulate: true, ..biased }
        };
        assert_back_to_back(&run(&mut b, &(0..30).map(job).collect::<Vec<_>>()), 30 * dim);
    }
}

warpmesh_testing::tiers!(long_blocks: ragged_transposed_and_chained_products_give_their_rows_in_order);
