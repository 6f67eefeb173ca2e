//! What the waveform shows of the array and of the overlap between jobs.

use warpmesh_isa::map::{OPERAND_A, OPERAND_B, RESULT};
use warpmesh_testing::Trace;

use crate::host::{DIM, Host, ROW_BYTES, Setup, during, small_config, transfers};

/// The matrices are this many blocks wide.
const BLOCKS: u32 = 3;
const SIDE: u32 = BLOCKS * DIM;

/// No two elements of A are equal, so each can be followed through the array.
fn a(row: u32, column: u32) -> f32 {
    (1 + row * SIDE + column) as f32
}

fn b(row: u32, column: u32) -> f32 {
    ((3 * row + 5 * column) % 7) as f32 - 2.5
}

fn matrix(element: impl Fn(u32, u32) -> f32) -> Vec<u8> {
    (0..SIDE * SIDE).flat_map(|index| element(index / SIDE, index % SIDE).to_le_bytes()).collect()
}

/// Issues `count` products with no fence between them, and checks them all.
fn multiply(setup: Setup, count: u32) -> Trace {
    let mut host = Host::new(setup);
    host.memory.write(OPERAND_A, &matrix(a)).unwrap();
    host.memory.write(OPERAND_B, &matrix(b)).unwrap();
    let bytes = SIDE * BLOCKS * ROW_BYTES;
    (0..count).for_each(|index| host.multiply(BLOCKS, [OPERAND_A, OPERAND_B, RESULT + index * bytes]));
    let trace = host.finish();
    let product = matrix(|row, column| (0..SIDE).map(|k| a(row, k) * b(k, column)).sum());
    assert_eq!(host.bytes(RESULT, count * bytes), product.repeat(count as usize));
    trace
}

/// A signal of one processing element in every cycle, as a number.
fn in_element(trace: &Trace, row: u32, column: u32, signal: &str) -> Vec<f32> {
    let suffix = format!(".pe_{row}_{column}.{signal}");
    let name = trace.signals.keys().find(|name| name.ends_with(&suffix)).expect(&suffix);
    trace.values(name).into_iter().map(|bits| f32::from_bits(bits as u32)).collect()
}

/// The cycles in which the first element of A is in the top left corner of the array.
fn starts(trace: &Trace) -> Vec<usize> {
    let corner = in_element(trace, 0, 0, "a");
    (0..corner.len() - 1).filter(|&cycle| corner[cycle..cycle + 2] == [a(0, 0), a(1, 0)]).collect()
}

#[test]
fn a_row_crosses_the_array_as_a_skewed_wavefront() {
    let trace = multiply(Setup::default(), 1);
    let (start, stages) = (starts(&trace)[0], small_config().pe_stages as usize);
    for (row, column) in (0..DIM).flat_map(|row| (0..DIM).map(move |column| (row, column))) {
        let arrival = start + row as usize * stages + column as usize;
        let signal = |name| in_element(&trace, row, column, name);
        let (operand, weight, sum) = (signal("a"), signal("weight"), signal("sum_out"));
        for i in 0..DIM {
            let cycle = arrival + i as usize;
            let partial_sum: f32 = (0..=row).map(|k| a(i, k) * b(k, column)).sum();
            let found = (operand[cycle], weight[cycle], sum[cycle + stages]);
            assert_eq!(found, (a(i, row), b(row, column), partial_sum), "row {i} in element {row}, {column}");
        }
    }
}

#[test]
fn blocks_follow_each_other_without_a_bubble() {
    let trace = multiply(Setup::default(), 1);
    let mut expected = Vec::new();
    for (k, j) in (0..BLOCKS).flat_map(|k| (0..BLOCKS).map(move |j| (k * DIM, j * DIM))) {
        expected.extend((0..SIDE).map(|i| (a(i, k), b(k, j))));
    }
    let corner = in_element(&trace, 0, 0, "a").into_iter().zip(in_element(&trace, 0, 0, "weight"));
    assert_eq!(corner.skip(starts(&trace)[0]).take(expected.len()).collect::<Vec<_>>(), expected);
}

#[test]
fn the_next_load_and_the_last_store_run_under_a_compute() {
    let trace = multiply(Setup { latency: Some(10), ..Setup::default() }, 2);
    // A's first block enters once for each column of blocks in B.
    let starts = starts(&trace);
    assert_eq!(starts.len(), 2 * BLOCKS as usize);
    let rows = u64::from(BLOCKS * BLOCKS * SIDE);
    let [first, second] = [starts[0], starts[BLOCKS as usize]].map(|start| start as u64..start as u64 + rows);

    let (reads, writes) = (transfers(&trace, "r"), transfers(&trace, "w"));
    let hidden_reads = reads.iter().filter(|&cycle| first.contains(cycle)).count();
    let hidden_writes = writes.iter().filter(|&cycle| second.contains(cycle)).count();
    // One loop's traffic is half of all. The second's loads begin even before the first product.
    assert!(hidden_reads >= reads.len() / 4, "{hidden_reads} of {} read beats", reads.len());
    assert!(reads.iter().all(|&cycle| cycle < first.end));
    assert!(hidden_writes > writes.len() / 4, "{hidden_writes} of {} write beats", writes.len());
}

#[test]
fn busy_falls_only_after_the_last_write_is_answered() {
    for stalls in [None, Some(1), Some(2)] {
        let trace = multiply(Setup { latency: Some(200), stalls, depth: Some(1) }, 1);
        let replies = transfers(&trace, "b");
        assert_eq!(replies.len(), transfers(&trace, "aw").len());
        let last_reply = *replies.last().unwrap();
        assert!(last_reply >= transfers(&trace, "w").last().unwrap() + 200);

        // The first command is taken in cycle 0.
        let until_then: Vec<u64> = (1..=last_reply).collect();
        assert!(during(&trace, "busy", &until_then).iter().all(|&busy| busy == 1));
        let end = *trace.cycles().end();
        assert_eq!(during(&trace, "busy", &[0, end]), [0, 0]);
        assert!(end <= last_reply + 8, "busy lingered from {last_reply} to {end}");
    }
}
