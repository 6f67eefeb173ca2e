//! Driving a design through its ports.

use warpmesh_cosim::{Builder, Simulation};
use warpmesh_hdl::Design;

use crate::{counter, design};

const WIDTHS: [usize; 11] = [1, 8, 9, 16, 17, 32, 33, 64, 65, 105, 1024];

/// Inverts a port of each width, and one whose names C++ reserves.
fn inverters() -> Design {
    let mut verilog = String::from("module inverters(input switch, output a__b");
    let mut body = String::from("assign a__b = ~switch;");
    let (mut inputs, mut outputs) = (vec![("switch".to_owned(), 1)], vec![("a__b".to_owned(), 1)]);
    for width in WIDTHS {
        verilog += &format!(", input [{top}:0] in{width}, output [{top}:0] out{width}", top = width - 1);
        body += &format!("assign out{width} = ~in{width};");
        inputs.push((format!("in{width}"), width));
        outputs.push((format!("out{width}"), width));
    }
    let [inputs, outputs] =
        [&inputs, &outputs].map(|ports| ports.iter().map(|(name, width)| (name.as_str(), *width)).collect::<Vec<_>>());
    design("inverters", &format!("{verilog}); {body} endmodule"), &inputs, &outputs)
}

#[test]
fn values_of_every_width_go_in_and_come_out() {
    let mut sim = Simulation::quick(&inverters()).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for width in WIDTHS {
        let (input, output) = (sim.port(&format!("in{width}")), sim.port(&format!("out{width}")));
        let bits: Vec<u64> = (0..width).map(|_| rng.u64(0..2)).collect();
        sim.set_lanes(input, &bits).eval();
        assert_eq!(sim.lanes(output, width), bits.iter().map(|bit| 1 - bit).collect::<Vec<_>>());
        if width <= 64 {
            let ones = u64::MAX >> (64 - width);
            let value = rng.u64(..=ones);
            assert_eq!(sim.set(input, value).eval().get(output), value ^ ones);
        }
    }
    assert_eq!(sim.set("in65", 0xF0).eval().bytes("out65"), [0x0F, 255, 255, 255, 255, 255, 255, 255, 1]);
    assert_eq!(sim.set_lanes("in105", &[1, 2, 3]).eval().lanes("out105", 3), [1, 2, 3].map(|x| (1 << 35) - 1 - x));
    assert_eq!(sim.set_bytes("in17", &[0x34, 0x12, 1]).get("in17"), 0x11234);
}

#[test]
fn ports_may_have_names_that_cpp_reserves() {
    let mut sim = Simulation::quick(&inverters()).unwrap();
    assert!(sim.is_high("a__b"));
    assert!(!sim.set("switch", 1).eval().is_high("a__b"));
}

#[test]
fn misuse_panics_and_names_the_port() {
    let library = Builder::default().quick(true).build(&inverters()).unwrap();
    let check = |expected: &str, misuse: fn(&mut Simulation)| {
        let panic = std::panic::catch_unwind(|| misuse(&mut library.start().unwrap())).unwrap_err();
        let message = panic.downcast_ref::<String>().unwrap();
        assert!(message.contains(expected), "{message}");
    };
    check("no port `in2`", |sim| _ = sim.get("in2"));
    check("`out8` is an output", |sim| _ = sim.set("out8", 0));
    check("0x200 is too wide", |sim| _ = sim.set("in9", 0x200));
    check("too wide", |sim| _ = sim.set_bytes("in9", &[0, 2]));
    check("too wide", |sim| _ = sim.set_bytes("in8", &[0, 0]));
    check("wider than 64 bits", |sim| _ = sim.get("out65"));
    check("not 2 lanes", |sim| _ = sim.lanes("out9", 2));
}

#[test]
fn a_tick_is_one_rising_edge_and_eval_is_none() {
    let mut sim = Simulation::new(&counter()).unwrap();
    assert_eq!(sim.get("history"), 0);
    sim.set("step", 3).eval();
    assert_eq!((sim.get("count"), sim.get("ahead")), (0, 3));
    assert_eq!(sim.tick().get("history"), 1);
    let before = sim.set("step", 4).tick_sampling(|sim| (sim.get("count"), sim.get("ahead")));
    assert_eq!((before, sim.get("count"), sim.cycle()), ((3, 7), 7, 2));
    assert_eq!(sim.reset().get("count"), 0);
}

#[test]
fn the_random_initial_state_follows_its_seed() {
    let library = Builder::default().build(&counter()).unwrap();
    let history = |seed| library.start_random(seed).unwrap().get("history");
    assert_eq!(history(0), history(0));
    assert_ne!(history(0), history(1));
    assert_eq!(library.start_random(2).unwrap().get("step"), 0);
    assert_eq!(library.start().unwrap().get("history"), 0);
}

#[test]
fn instances_are_independent_and_may_change_threads() {
    let library = Builder::default().build(&counter()).unwrap();
    let instances: Vec<_> = (1..=3).map(|step| (step, library.start().unwrap())).collect();
    std::thread::scope(|scope| {
        for (step, mut sim) in instances {
            scope.spawn(move || {
                (0..10_000).for_each(|_| _ = sim.set("step", step).tick());
                assert_eq!(sim.get("count"), 10_000 * step);
            });
        }
    });
}
