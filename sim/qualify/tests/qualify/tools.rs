//! The tools, on a design that is small enough to test exhaustively.

use warpmesh_cosim::{Builder, Library};
use warpmesh_hdl::{Design, Direction, Port};
use warpmesh_qualify::{Coverage, Draw, Fate, INPUT, Mutant, Score, Share, Trial};

/// Every kind of construct that the export has. Some of it is redundant, and nothing reads `idle`.
const TOY: &str = "\
module toy_lane (clk, a, b, y);
    input wire clk;
    input wire [2:0] a;
    input wire [2:0] b;
    output wire [2:0] y;
    reg [2:0] held;
    reg [2:0] idle;
    always @(posedge clk) begin : step
        reg [2:0] product;
        if (1'd1) begin
            product = $unsigned($signed(a) * $signed(b));
            held <= product ^ $unsigned($signed(a) >>> b[0]);
            idle <= idle + a;
        end
    end
    assign y = held;
endmodule
module toy (clk, a, b, y, z, w);
    input wire clk;
    input wire [2:0] a;
    input wire [2:0] b;
    output wire [2:0] y;
    output reg [2:0] z;
    output wire [2:0] w;
    wire [2:0] lane_y;
    always @(*) begin
        z = a - b;
        if (a == 3'd1 /* ONE */) begin
        end
        else if ((a == 3'd2) && (|a)) begin
            z[2:1] = {2{b[a[0] +: 1]}} | z[1:0];
        end
    end
    assign w = (a < b) ? ((b == 3'd0) ? a : (-a)) : {(&a), (~b[1:0])};
    assign y = lane_y;
    toy_lane lane (
        .clk(clk),
        .a(a << b[2]),
        .b(b),
        .y(lane_y)
    );
endmodule
";

fn toy(verilog: &str) -> Design {
    let port = |name: &str, direction, width| Port { name: name.into(), direction, width };
    let mut design = warpmesh_hdl::export(warpmesh_hdl::Module::new("toy"));
    design.verilog = verilog.into();
    design.ports = vec![port("clk", Direction::In, 1), port("a", Direction::In, 3), port("b", Direction::In, 3)];
    design.ports.extend(["y", "z", "w"].map(|name| port(name, Direction::Out, 3)));
    design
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
fn a_change_is_void_exactly_if_no_input_shows_it() {
    let build = |design: &Design| Builder::default().quick(true).build(design).unwrap();
    let (toy, draw) = (toy(TOY), Draw::new(&toy(TOY), 0, 1000).unwrap());
    assert_eq!(draw.mutants.len() + draw.void.len(), draw.sites);
    assert!(draw.mutants.len() > 25 && draw.void.len() > 3, "{:?}", names(&draw.void));

    let (original, mutated) = (behaviour(&build(&toy), 8), build(&draw.design(&toy)));
    assert_eq!(behaviour(&mutated, 8), original);
    for (number, mutant) in (1..).zip(draw.mutants.iter().chain(&draw.void)) {
        let shows = behaviour(&mutated.tied(INPUT, number as u64), 8) != original;
        assert_eq!(shows, number <= draw.mutants.len(), "{mutant:#?}");
    }
}

/// `phase` never reaches 3, `held` is used only while `is_held`, and `last` may start as anything.
const COUNTER: &str = "\
module toy (clk, rst, a, y);
    input wire clk;
    input wire rst;
    input wire [1:0] a;
    output wire [2:0] y;
    reg [1:0] phase;
    reg is_held;
    reg held;
    reg last;
    always @(posedge clk) begin
        if (rst) begin
            phase <= 2'd0;
        end
        else if (a[0]) begin
            phase <= (phase >= 2'd2) ? 2'd0 : (phase + 2'd1);
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            is_held <= 1'd0;
        end
        else if (a[1]) begin
            is_held <= a[0];
        end
    end
    always @(posedge clk) begin
        if (rst) begin
            held <= 1'd0;
        end
        else if (a[1] & a[0]) begin
            held <= phase[0];
        end
    end
    always @(posedge clk) begin
        if (a[1]) begin
            last <= a[0] | (&phase);
        end
    end
    assign y = {last, (is_held & held), (phase[1] & (~phase[0]))};
endmodule
";

#[test]
fn a_change_is_proved_equivalent_exactly_if_no_run_from_reset_shows_it() {
    let mut toy = toy(COUNTER);
    let inputs = [("clk", 1), ("rst", 1), ("a", 2)].map(|(name, width)| (name, Direction::In, width));
    let ports = inputs.into_iter().chain([("y", Direction::Out, 3)]);
    toy.ports = ports.map(|(name, direction, width)| Port { name: name.into(), direction, width }).collect();
    let draw = Draw::new(&toy, 0, 1000).unwrap();
    let library = Builder::default().quick(true).build(&draw.design(&toy)).unwrap();
    let run = |mutant: u64, seed| {
        let (mut sim, mut random) =
            (library.tied(INPUT, mutant).start_random(seed).unwrap(), fastrand::Rng::with_seed(seed));
        let cycle = |number| {
            let reset = number == 0 || random.u32(..16) == 0;
            sim.set("rst", reset.into()).set("a", if number == 0 { 0 } else { random.u64(..4) }).tick();
            sim.get("y")
        };
        (0..200).map(cycle).collect::<Vec<_>>()
    };
    let proofs = Draw::prove(&toy, &draw.mutants.iter().collect::<Vec<_>>()).unwrap();
    assert!(proofs.iter().filter(|&&proved| proved).count() >= 4, "{proofs:?}");
    for ((number, mutant), proved) in (1..).zip(&draw.mutants).zip(proofs) {
        assert_eq!((1..20).all(|seed| run(number, seed) == run(0, seed)), proved, "{mutant:#?}");
    }
}

#[test]
fn a_draw_follows_its_seed_and_outlasts_an_edit_elsewhere() {
    let draw = |verilog: &str, seed| names(&Draw::new(&toy(verilog), seed, 12).unwrap().mutants);
    let edited =
        TOY.replace("    assign y = held;", "\n\n    assign y = held; // Moved.").replace("idle + a", "idle + b");
    assert_eq!(draw(&edited, 0), draw(TOY, 0));
    assert_ne!(draw(TOY, 1), draw(TOY, 0));
}

#[test]
fn verilog_that_the_export_never_holds_is_refused_with_its_line() {
    for (old, new, cause) in [
        ("a - b;", "a - b - b;", "line 27 of the Verilog: expected `;` and found `-`"),
        ("a - b;", "a - b[0];", "line 27 of the Verilog: the widths differ"),
        ("if (1'd1)", "if (b)", "line 10 of the Verilog: a condition has more than one bit"),
        ("(a < b) ?", "a ?", "line 34 of the Verilog: a condition has more than one bit"),
        ("a - b;", "a && b;", "line 27 of the Verilog: a condition has more than one bit"),
        ("(a < b)", "($signed(a) < b)", "line 34 of the Verilog: only one operand is signed"),
        ("^ $unsigned(", "^ (", "line 12 of the Verilog: a signed result is used without `$unsigned`"),
        ("idle <= idle + a", "product = a", "the variable `product` is assigned more than once"),
        ("z = a - b;", "z = a; y = b;", "a block with no clock drives more than one signal"),
        ("assign y = held", "initial y = held", "line 16 of the Verilog: `initial` is neither"),
    ] {
        let error = format!("{:#}", Draw::new(&toy(&TOY.replace(old, new)), 0, 1).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
#[should_panic(expected = "`z` of `toy` is in a combinational loop")]
fn a_combinational_loop_is_not_taken_for_logic() {
    _ = Draw::new(&toy(&TOY.replace("a - b;", "a - w;").replace("(-a)", "(-z)")), 0, 1);
}

#[test]
fn coverage_lists_what_never_ran_and_holds_exclusions_to_account() {
    let exclusions = r#"
        [[exclusion]]
        modules = ["toy"]
        signals = ["w", "z"]
        branch = "b == 3'd0"
        reason = "Nothing is less than 0."
    "#;
    let mut coverage = Coverage::new(exclusions).unwrap();
    let toy = toy(&TOY.replace("if (1'd1)", "if (|b)"));
    let run = |limit| move |library: &Library| Ok(behaviour(library, limit));
    coverage.measure("low", &toy, run(2)).unwrap();
    let stale = "the exclusion of `b == 3'd0` matches nothing in z";
    let missed = "nothing runs or excludes toy.z: if (a == 3'd2) && (|a)";
    assert_eq!(coverage.complaints(), ["7 of 9 (77.7 %) is short of 98 %", missed, stale]);
    assert!(coverage.to_string().starts_with("low, line 34: toy.w: ? b == 3'd0\n  Nothing is less than 0.\n"));

    coverage.measure("all", &toy, run(8)).unwrap();
    assert_eq!(coverage.covered(), Share { part: 8, whole: 9 });
}

#[test]
fn a_score_believes_an_explanation_only_as_far_as_the_trials_allow() {
    let mutants = Draw::new(&toy(TOY), 0, 6).unwrap().mutants;
    let explain = |it: &Mutant| {
        let names = format!("module = {:?}\nsignal = {:?}\nchange = {:?}", it.module, it.signal, it.change);
        format!("[[survivor]]\n{names}\nverdict = 'equivalent'\nreason = 'Trust me.'\n")
    };
    let trial = |(mutant, fate): (&Mutant, Fate)| Trial { machine: "toy", mutant: mutant.clone(), fate };
    let [unseen, moved] = [false, true].map(|moves_cycles| Fate::Survived { moves_cycles });
    let fates = [unseen.clone(), moved, Fate::Wrong("a".into()), unseen, Fate::Mistimed("b".into()), Fate::Proved];
    let trials = mutants.iter().zip(fates).map(trial);
    let score = Score::new(trials.collect(), &mutants[..3].iter().map(explain).collect::<String>()).unwrap();
    assert_eq!(score.caught(), Share { part: 2, whole: 5 });
    assert!(
        score
            .to_string()
            .ends_with("1 of them only by their cycles\nwith those proved equivalent after reset: 2 of 6 (33.3 %)\n")
    );

    let names = names(&mutants);
    let mut expected = vec!["2 of 5 (40.0 %) is short of 95 %".to_owned()];
    expected.extend([1, 3].map(|index| format!("nothing explains {}", names[index])));
    expected.extend([1, 2].map(|index| format!("no survivor is {}", names[index])));
    assert_eq!(score.complaints(), expected);
}
