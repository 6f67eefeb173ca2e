//! Blocks whose clocks are held, and blocks that are Verilated apart, against the same design in one piece.

use warpmesh_cosim::Builder;
use warpmesh_hdl::{Design, Module, Net, export};

/// Enough logic for a thread of its own to be tried.
const STAGES: usize = 1000;

/// It counts down for many cycles with nothing to show for it at its ports, and takes noise that it has not asked for.
fn timer() -> Module {
    let mut m = Module::new("timer");
    let (start, noise) = (m.input("start", 10), m.input("noise", 32));
    let (left, kept) = (m.state_reset("left", 10), m.state_reset("kept", 32));
    m.update(&left, start.any() | left.any(), start.any().mux(&start, &left - Net::literal(1, 10)));
    let asks = m.output("asks", left.is(1));
    m.mark_answer(&asks, &noise);
    m.update(&kept, asks, &kept + noise);
    m.output("sum", kept);
    m
}

fn chain() -> Module {
    let mut m = Module::new("chain");
    let mut value = m.input("x", 32);
    for stage in 0..STAGES {
        let product =
            m.wire(&format!("product_{stage}"), (&value ^ (&value >> Net::literal(7, 3))).times(Net::literal(77, 8)));
        let next = product.resize(32) + Net::literal(stage as u128, 32);
        value = if stage % 100 == 99 {
            m.reg(&format!("stage_{stage}"), next)
        } else {
            m.wire(&format!("step_{stage}"), next)
        };
    }
    m.output("y", value);
    m
}

fn design() -> Design {
    let mut m = Module::new("marked");
    let (timer, chain) = (m.instance("timer", timer()), m.instance("chain", chain()));
    let (start, noise, x) = (m.input("start", 10), m.input("noise", 32), m.input("x", 32));
    m.drive(&timer["start"], start);
    m.drive(&timer["noise"], noise);
    let x = m.reg_reset("held", x ^ &timer["sum"]);
    m.drive(&chain["x"], x);
    let y = m.reg("result", &chain["y"]);
    m.output("y", y);
    m.output("sum", &timer["sum"]);
    m.mark_often_idle("timer");
    m.mark_apart("chain", STAGES / 100);
    export(m)
}

#[test]
fn neither_changes_a_value_in_any_cycle_on_one_thread_or_two() {
    let [whole, split] = [true, false].map(|quick| Builder::default().quick(quick).build(&design()).unwrap());
    let mut sims = [&whole, &split, &split].map(|it| it.start().unwrap());
    sims[2].allow_threads();
    sims.iter_mut().for_each(|sim| _ = sim.reset());
    let (mut random, mut x, mut sums) = (fastrand::Rng::with_seed(1), 0, std::collections::BTreeSet::new());
    for cycle in 0..40_000 {
        let (start, noise) = (if random.u32(..900) == 0 { random.u64(..1024) } else { 0 }, random.u32(..));
        if cycle / 5000 % 2 == 0 || random.u32(..15) == 0 {
            x = random.u32(..);
        }
        let [expected, rest @ ..] = sims.each_mut().map(|sim| {
            sim.set("start", start).set("noise", noise.into()).set("x", x.into()).tick();
            [sim.get("y"), sim.get("sum")]
        });
        assert_eq!(rest, [expected; 2], "cycle {cycle}");
        sums.insert(expected[1]);
    }
    assert!(sums.len() > 10);
}
