//! The FIFO and the credit FIFO against a list.

use std::collections::VecDeque;
use std::sync::LazyLock;

use warpmesh_isa::Element;
use warpmesh_unit::blocks::{credit_fifo, fifo};

use crate::bench::{Bench, Variants, assert_back_to_back, small};

/// A queue has no configuration, so `dim` stands for a FIFO's depth and a credit FIFO's latency.
fn sized<const N: usize>(sizes: [u32; N]) -> [warpmesh_isa::Config; N] {
    sizes.map(|size| small(Element::Int8, size, |_| ()))
}

static FIFOS: LazyLock<Variants> =
    LazyLock::new(|| Variants::build("fifos", &sized([3, 4, 9, 16]), |it| fifo("fifo", 16, it.dim as usize)));
static CREDIT_FIFOS: LazyLock<Variants> = LazyLock::new(|| {
    Variants::build("credit_fifos", &sized([1, 4, 5, 12]), |it| credit_fifo("credit_fifo", 16, it.dim as usize))
});

const WORDS: usize = 1000;

/// Sends 1, 2, 3 and so on through a FIFO, and returns the cycles in which they left.
fn through_fifo(b: &mut Bench) -> Vec<usize> {
    let (mut sent, mut left) = (0, Vec::new());
    while left.len() < WORDS {
        b.set("push_data", sent + 1).offer("push", sent < WORDS);
        b.accept("pop", &["data"]);
        assert_eq!(b.settle().is_high("occupied"), sent > left.len());
        assert!(b.is_high("push_ready") || sent - left.len() >= b.dim(), "full too soon");
        sent += usize::from(b.moves("push"));
        if b.moves("pop") {
            left.push(b.cycle());
            assert_eq!(b.get("pop_data"), left.len());
        }
        b.tick();
    }
    assert!(!b.is_high("pop_valid") && !b.is_high("occupied"));
    left
}

/// The same, through a pipeline that cannot stall and its credit FIFO.
fn through_credit_fifo(b: &mut Bench) -> Vec<usize> {
    let (mut reserved, mut left, mut pipeline) = (0, Vec::new(), VecDeque::from(vec![None; b.dim()]));
    while left.len() < WORDS {
        assert_eq!(b.is_high("idle"), reserved == left.len());
        let reserves = b.is_high("has_credit") && reserved < WORDS && b.is_willing("reserve");
        reserved += usize::from(reserves);
        pipeline.push_back(reserves.then_some(reserved));
        let word = pipeline.pop_front().unwrap();
        b.set("reserve", reserves.into())
            .set("push_valid", word.is_some().into())
            .set("push_data", word.unwrap_or(0xDEAD));
        b.accept("pop", &["data"]);
        if b.settle().moves("pop") {
            left.push(b.cycle());
            assert_eq!(b.get("pop_data"), left.len());
        }
        b.tick();
    }
    assert!(!b.is_high("pop_valid") && b.is_high("idle"));
    left
}

fn a_fifo_keeps_its_order_and_loses_nothing(is_long: bool) {
    FIFOS.stalling(is_long).for_each(|mut b| drop(through_fifo(&mut b)));
}

fn a_credit_fifo_has_a_place_for_every_word_that_was_reserved(is_long: bool) {
    CREDIT_FIFOS.stalling(is_long).for_each(|mut b| drop(through_credit_fifo(&mut b)));
}

#[test]
fn queues_pass_a_word_a_cycle() {
    for mut b in FIFOS.steady() {
        let left = through_fifo(&mut b);
        assert_eq!(left[0], 2);
        assert_back_to_back(&left, WORDS);
    }
    CREDIT_FIFOS.steady().for_each(|mut b| assert_back_to_back(&through_credit_fifo(&mut b), WORDS));
}

#[test]
fn a_fifo_holds_a_whole_ram_and_a_register() {
    for mut b in FIFOS.steady() {
        let mut held = 0;
        for _ in 0..40 {
            held += usize::from(b.set("push_valid", 1).settle().moves("push"));
            b.tick();
        }
        assert_eq!(held, b.dim().next_power_of_two() + 1);
    }
}

warpmesh_testing::tiers!(long_blocks:
    a_fifo_keeps_its_order_and_loses_nothing,
    a_credit_fifo_has_a_place_for_every_word_that_was_reserved,
);
