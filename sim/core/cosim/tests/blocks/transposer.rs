//! The transposer against the definition of a transpose.

use std::sync::LazyLock;

use warpmesh_isa::Element;
use warpmesh_unit::blocks::transposer;

use crate::bench::local::Rows;
use crate::bench::{Bench, Variants, assert_back_to_back, small};

static TRANSPOSERS: LazyLock<Variants> = LazyLock::new(|| {
    let configs = [(Element::Fp32, 2), (Element::Fp16, 4), (Element::Int8, 8)].map(|(e, dim)| small(e, dim, |_| ()));
    Variants::build("transposers", &configs, transposer)
});

const BLOCKS: usize = 100;

/// Sends blocks, of which the plain ones have any height. Returns the cycles in which rows left.
fn run(b: &mut Bench, is_transposed: impl Fn(&mut Bench) -> bool) -> Vec<usize> {
    let (mut lines, mut expected, dim) = (Vec::new(), Rows::new(), b.dim());
    for _ in 0..BLOCKS {
        let transposed = is_transposed(b);
        let block: Rows = (0..if transposed { dim } else { b.pick(1..=dim) }).map(|_| b.elements()).collect();
        let column = |c: usize| block.iter().map(|line| line[c]).collect();
        expected.extend(if transposed { (0..dim).map(column).collect() } else { block.clone() });
        lines.extend(block.into_iter().map(|line| (line, transposed)));
    }
    let (mut sent, mut left) = (0, Vec::new());
    while left.len() < expected.len() {
        if let Some((line, transposed)) = lines.get(sent) {
            b.set_row("lines_data", line).set("transposed", (*transposed).into());
        }
        b.offer("lines", sent < lines.len());
        b.accept("rows", &["data"]);
        sent += usize::from(b.settle().moves("lines"));
        if b.moves("rows") {
            assert_eq!(b.row("rows_data"), expected[left.len()], "row {}", left.len());
            left.push(b.cycle());
        }
        b.tick();
    }
    assert!(!b.set("lines_valid", 0).settle().is_high("rows_valid"));
    left
}

fn transposed_and_plain_blocks_keep_their_turn(is_long: bool) {
    TRANSPOSERS.stalling(is_long).for_each(|mut b| drop(run(&mut b, |b| b.one_in(2))));
}

#[test]
fn either_kind_passes_a_line_a_cycle() {
    for mut b in TRANSPOSERS.steady() {
        let turned = run(&mut b, |_| true);
        assert_eq!(turned[0], b.dim());
        assert_back_to_back(&turned, BLOCKS * b.dim());
        let (start, plain) = (b.cycle(), run(&mut b, |_| false));
        assert_eq!(plain[0], start);
        assert_back_to_back(&plain, plain.len());
    }
}

warpmesh_testing::tiers!(long_blocks: transposed_and_plain_blocks_keep_their_turn);
