//! The sets of statistics, and what updates them.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Layout, Module, Net, ports};
use warpmesh_isa::Config;
use warpmesh_isa::map::STATISTICS_SETS;

use super::divider::{Divider, Totals};
use crate::arith::{factor_multiplier, integer_to_float};
use crate::control::Wired;
use crate::job::{Count, Word};
use crate::memory::first_elements;
use crate::queue::{UncheckedFifo, unchecked_fifo};
use crate::record::record;
use crate::shape::Widths;
use crate::sideband::sideband;

const SETS: usize = STATISTICS_SETS as usize;

/// What one local row does to a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Update {
    pub scale: Word,
    pub columns: Count,
    pub step: Bits<3>,
    pub set: Bits<2>,
    /// Its terms go into the sum, and their number into the count.
    pub adds: Bit,
    pub counts: Bit,
    pub finds_maximum: Bit,
    /// The sum and the count then go to the divider.
    pub closes: Bit,
    pub clears: Bit,
}

ports! {
    /// The ports of the [`statistics`].
    pub struct Statistics { read_set, mean, top, factor, valid, terms, update, found_maximum, closed, closed_set }
}

/// Gives the `mean`, `top` and `factor` of `read_set` within the cycle, and takes a row of `terms` with its `update` in
/// every cycle that is `valid`. `found_maximum` pulses as a row changes a `top`, and `closed` as the divider changes
/// the mean or the factor of `closed_set`. Only one row of each set may be waiting for that.
///
/// Cost: a tree of DIM - 1 adders and comparators, and 145 bits of registers for each set.
#[docs_const]
pub fn statistics(config: &Config) -> Module {
    let mut m = Module::new("statistics").documented(STATISTICS_DOCS);
    let widths = Widths::new(config);
    let (valid, terms) = (m.input("valid", 1), m.input("terms", widths.sums));
    let update = m.input("update", Layout::of::<Update>());
    let read_set = m.input("read_set", update.field("set").width());
    let total = reduce(&mut m, &terms, &update, widths);
    let (valid, update) = sideband(&mut m, "reducing", &valid, &update, widths.dim.ilog2() as usize);
    let (set, of) = (update.field("set"), |name: &str| update.field(name));

    let mut registers =
        |name: &str, width| Vec::from_iter((0..SETS).map(|it| m.state_reset(&format!("{name}_{it}"), width)));
    let [sums, tops, means, factors] = ["sum", "top", "mean", "factor"].map(|name| registers(name, widths.sum));
    let (counts, has_peaks) = (registers("count", u16::BITS as usize), registers("has_peak", 1));
    let sum = m.wire("new_sum", set.select(&sums) + &total);
    let count = m.wire("new_count", set.select(&counts) + of("columns").resize(counts[0].width()));
    let top = m.wire("old_top", set.select(&tops));
    let top = m.wire("new_top", (set.select(&has_peaks) & total.less_signed(&top)).mux(top, total));
    m.output("found_maximum", &valid & of("finds_maximum"));

    let totals = [
        ("sum", sum.clone()),
        ("count", count.clone()),
        ("scale", of("scale")),
        ("step", of("step")),
        ("set", set.clone()),
    ];
    let queue =
        UncheckedFifo::from(m.instance("closing", unchecked_fifo("totals_queue", Layout::of::<Totals>(), SETS)));
    m.drive(&queue.push_valid, &valid & of("closes"));
    m.drive(&queue.push_data, record::<Totals>(&totals));
    let (to_float, multiplier) = (integer_to_float(), factor_multiplier());
    let divider = Divider::new(to_float.latency, multiplier.latency).instance(&mut m, "divider");
    let (to_float, multiplier) = (m.instance("to_float", to_float.module), m.instance("multiplier", multiplier.module));
    m.join(&queue.pop, &divider.totals);
    m.drive(&divider.float, &to_float["y"]);
    m.drive(&multiplier["scale"], queue.pop.data.field("scale"));
    for (unit, x) in [(&to_float, &divider.whole), (&multiplier, &divider.quotient)] {
        m.drive(&unit["enable"], &queue.pop.valid);
        m.drive(&unit["x"], x);
    }
    m.output("closed", &divider.has_mean | &divider.has_factor);
    let closed_set = m.output("closed_set", queue.pop.data.field("set"));

    for it in 0..SETS {
        let (is_updated, clears) = (&valid & set.is(it), of("clears"));
        for (register, flag, value) in
            [(&sums, "adds", &sum), (&counts, "counts", &count), (&has_peaks, "finds_maximum", &Net::flag(true))]
        {
            m.update(&register[it], &is_updated & (of(flag) | &clears), clears.mux(Net::zero(value.width()), value));
        }
        m.update(&tops[it], is_updated & of("finds_maximum"), &top);
        m.update(&means[it], &divider.has_mean & closed_set.is(it), &divider.whole);
        m.update(&factors[it], &divider.has_factor & closed_set.is(it), &multiplier["y"]);
    }
    for (name, registers) in [("mean", means), ("top", tops), ("factor", factors)] {
        m.output(name, read_set.select(&registers));
    }
    m
}

/// The sum or the maximum of a row's first columns, after a register for each level of the tree.
fn reduce(m: &mut Module, terms: &Net, update: &Net, Widths { dim, sum, .. }: Widths) -> Net {
    let mut is_maximum = update.field("finds_maximum");
    let strobe = m.wire("strobe", first_elements(&update.field("columns"), dim));
    let neutral = is_maximum.shifted_up(sum - 1);
    let counted =
        |lane: usize| m.wire(&format!("term_{lane}"), strobe.bit(lane).mux(terms.slice(lane * sum, sum), &neutral));
    let mut level: Vec<Net> = (0..dim).map(counted).collect();
    while level.len() > 1 {
        let width = level.len() / 2;
        let join = |(place, [a, b]): (usize, &[Net; 2])| {
            m.reg(&format!("part_{place}_of_{width}"), is_maximum.mux(a.less_signed(b).mux(b, a), a + b))
        };
        level = level.as_chunks().0.iter().enumerate().map(join).collect();
        if width > 1 {
            is_maximum = m.reg(&format!("is_maximum_of_{width}"), is_maximum);
        }
    }
    level.remove(0)
}
