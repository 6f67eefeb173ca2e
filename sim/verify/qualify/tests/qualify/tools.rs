//! The tools, on a design that is small enough to test exhaustively.

use warpmesh_cosim::{Builder, Library};
use warpmesh_hdl::{Binary, Module, Net, Netlist, Statement, Trigger};
use warpmesh_qualify::{Coverage, Draw, INPUT, Mutant, Outcome, Ratio, Score, Trial, prove};

/// Most kinds of node. Some of it is redundant, and nothing reads `idle`, which adds the input called `idle_step`.
fn toy(idle_step: &str) -> Netlist {
    let mut lane = Module::new("lane");
    lane.add_enable();
    let (a, b, idle) = (lane.input("a", 3), lane.input("b", 3), lane.declare("idle", 3));
    let product = lane.wire("product", a.binary(Binary::MulSigned, &b));
    let held = lane.reg("held", product ^ a.shift_right_signed(b.bit(0)));
    lane.update(&idle, Net::flag(true), &idle + &lane[idle_step]);
    lane.output("y", held);

    let mut m = Module::new("toy");
    let (a, b, z) = (m.input("a", 3), m.input("b", 3), m.declare_output("z", 3));
    let high = Statement::assign(&z.bits(2, 1), b.bit(0).repeat(2) | z.bits(1, 0));
    let second = Statement::branch(
        &a.equals(Net::constant("TWO", 2, 3)).binary(Binary::LogicalAnd, &a.any()),
        vec![high],
        vec![],
    );
    let first = Statement::branch(&a.is(1), vec![], second);
    m.add_process(&z, Trigger::Combinational, [vec![Statement::assign(&z, &a - &b)], first].concat());
    m.output("w", a.less(&b).mux(b.is(0).mux(&a, -&a), Net::concat([a.all(), !b.bits(1, 0)])));
    let lane = m.instance("lane", lane);
    m.drive(&lane["enable"], Net::flag(true));
    m.drive(&lane["a"], a << b.bit(2));
    m.drive(&lane["b"], b);
    m.output("y", &lane["y"]);
    Netlist::new(m)
}

/// The outputs for each pair of inputs whose `a` is below `limit`.
fn behaviour(library: &Library, limit: u64) -> Vec<[u64; 3]> {
    let mut sim = library.start_random(1).unwrap();
    let mut outputs = |both: u64| {
        sim.set("a", both / 8).set("b", both % 8).tick();
        ["y", "z", "w"].map(|port| sim.get(port))
    };
    (0..8 * limit).map(&mut outputs).collect()
}

fn names(mutants: &[Mutant]) -> Vec<String> {
    mutants.iter().map(|it| format!("{}.{}: {}", it.module, it.signal, it.change)).collect()
}

#[test]
fn a_change_is_proved_equivalent_exactly_if_no_input_shows_it() {
    let build = |design| Builder::default().quick(true).build(&design).unwrap();
    let (toy, draw) = (toy("a"), Draw::new(&toy("a"), 0, 1000));
    assert_eq!(draw.mutants.len(), draw.sites);
    let proofs = prove(&toy, &Vec::from_iter(&draw.mutants)).unwrap();
    let count = |wanted| proofs.iter().filter(|&&proved| proved == wanted).count();
    assert!(count(false) > 25 && count(true) > 3, "{proofs:?}");

    let (original, mutated) = (behaviour(&build(toy.export()), 8), build(draw.design(&toy)));
    assert_eq!(behaviour(&mutated, 8), original);
    for ((number, mutant), proved) in (1..).zip(names(&draw.mutants)).zip(proofs) {
        assert_eq!(behaviour(&mutated.tied(INPUT, number), 8) == original, proved, "{mutant}");
    }
}

/// `phase` never reaches 3, `held` is used only while `is_held`, and `last` may start as anything.
fn counter() -> Netlist {
    let mut m = Module::new("toy");
    let (a, phase) = (m.input("a", 2), m.state_reset("phase", 2));
    let [is_held, held] = ["is_held", "held"].map(|name| m.state_reset(name, 1));
    let wraps = phase.binary(Binary::Ge, &Net::literal(2, 2));
    m.update(&phase, a.bit(0), wraps.mux(Net::zero(2), &phase + Net::literal(1, 2)));
    m.update(&is_held, a.bit(1), a.bit(0));
    m.update(&held, a.bit(1) & a.bit(0), phase.bit(0));
    let last = m.reg_when("last", a.bit(1), a.bit(0) | phase.all());
    m.output("y", Net::concat([last, is_held & held, phase.bit(1) & !phase.bit(0)]));
    Netlist::new(m)
}

#[test]
fn a_change_is_proved_equivalent_exactly_if_no_run_from_reset_shows_it() {
    let (toy, draw) = (counter(), Draw::new(&counter(), 0, 1000));
    let library = Builder::default().quick(true).build(&draw.design(&toy)).unwrap();
    let run = |mutant: u64, seed| {
        let (mut sim, mut random) =
            (library.tied(INPUT, mutant).start_random(seed).unwrap(), fastrand::Rng::with_seed(seed));
        let cycle = |number| {
            let reset = number == 0 || random.u32(..16) == 0;
            sim.set("rst", reset.into()).set("a", random.u64(..4)).tick();
            sim.get("y")
        };
        (0..50).map(cycle).collect::<Vec<_>>()
    };
    let proofs = prove(&toy, &Vec::from_iter(&draw.mutants)).unwrap();
    assert!(proofs.iter().filter(|&&proved| proved).count() >= 4, "{proofs:?}");
    for ((number, mutant), proved) in (1..).zip(names(&draw.mutants)).zip(proofs) {
        assert_eq!((1..100).all(|seed| run(number, seed) == run(0, seed)), proved, "{mutant}");
    }
}

#[test]
fn a_draw_follows_its_seed_and_outlasts_an_edit_elsewhere() {
    let draw = |idle_step, seed| {
        let all = names(&Draw::new(&toy(idle_step), seed, 12).mutants);
        Vec::from_iter(all.into_iter().filter(|name| !name.starts_with("lane.idle")))
    };
    assert_eq!(draw("b", 0), draw("a", 0));
    assert_ne!(draw("a", 1), draw("a", 0));
}

#[test]
fn coverage_lists_what_never_ran_and_holds_exclusions_to_account() {
    let exclusions = r#"
        [[exclusion]]
        modules = ["toy"]
        signals = ["w", "z"]
        branches = ["b == 3'd0"]
        reason = "Nothing is less than 0."
    "#;
    let mut coverage = Coverage::new(exclusions).unwrap();
    let toy = toy("a");
    let run = |limit| move |library: &Library| Ok(behaviour(library, limit));
    coverage.measure("low", &toy, run(2)).unwrap();
    let stale = "the exclusion of `b == 3'd0` matches nothing in z";
    let missed = "nothing runs or excludes toy.z: if a == TWO && (|a)";
    assert_eq!(coverage.complaints(), ["5 of 7 (71.4 %) is short of 98 %", missed, stale]);
    assert!(coverage.to_string().starts_with("low: toy.w: ? b == 3'd0\n  Nothing is less than 0.\n"));

    coverage.measure("all", &toy, run(8)).unwrap();
    assert_eq!(coverage.covered(), Ratio { part: 6, whole: 7 });
}

#[test]
fn a_score_believes_an_explanation_only_as_far_as_the_trials_allow() {
    let mutants = Draw::new(&toy("a"), 0, 6).mutants;
    let explain = |it: &Mutant| {
        let names = format!("module = {:?}\nsignal = {:?}\nchange = {:?}", it.module, it.signal, it.change);
        format!("[[survivor]]\n{names}\nverdict = 'equivalent'\nreason = 'Trust me.'\n")
    };
    let trial = |(mutant, outcome): (&Mutant, Outcome)| Trial { machine: "toy", mutant: mutant.clone(), outcome };
    let [unseen, moved] = [false, true].map(|moves_cycles| Outcome::Survived { moves_cycles });
    let outcomes =
        [unseen.clone(), moved, Outcome::Wrong("a".into()), unseen, Outcome::Mistimed("b".into()), Outcome::Proved];
    let trials = mutants.iter().zip(outcomes).map(trial);
    let score = Score::new(trials.collect(), &mutants[..3].iter().map(explain).collect::<String>()).unwrap();
    assert_eq!(score.caught(), Ratio { part: 2, whole: 5 });
    assert!(
        score.to_string().ends_with("1 of them only by their cycles\nwith those proved equivalent: 2 of 6 (33.3 %)\n")
    );

    let names = names(&mutants);
    let mut expected = vec!["2 of 5 (40.0 %) is short of 95 %".to_owned()];
    expected.extend([1, 3].map(|index| format!("nothing explains {}", names[index])));
    expected.extend([1, 2].map(|index| format!("no survivor is {}", names[index])));
    assert_eq!(score.complaints(), expected);
}
