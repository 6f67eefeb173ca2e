//! The array against a model in which each row time takes effect at once.

use std::collections::VecDeque;
use std::fmt::Write;

use warpmesh_cosim::Builder;
use warpmesh_isa::{Config, Element};
use warpmesh_testing::Folder;
use warpmesh_unit::mesh::mesh;

use crate::arith::config;
use crate::arith::reference::{multiply_add, widen, width};
use crate::arith::stimulus::Stimulus;
use crate::bench::design::{lint, side_by_side};

/// What the array is given in one cycle, and what must come of it unless it is idle.
struct RowTime {
    a: Vec<u64>,
    bias: Vec<u64>,
    weights: Vec<u64>,
    swap: bool,
    capture: Option<usize>,
    y: Option<Vec<u64>>,
}

/// Blocks of `dim` rows, each of which loads the next one's weights, in any order, starting with its own swap.
/// Half of the blocks have no gap before or in them. The others are strewn with idle rows and rows that reuse weights.
fn schedule(config: &Config, blocks: usize) -> Vec<RowTime> {
    let (e, dim) = (config.element, config.dim as usize);
    let mut s = Stimulus::new(u64::from(config.pe_stages));
    let (mut shadow, mut active) = (vec![Vec::new(); dim], None);
    let mut rows = Vec::new();
    for block in 0..blocks {
        let mut order: Vec<usize> = (0..dim).collect();
        s.rng.shuffle(&mut order);
        let mut steps: Vec<_> = order.iter().map(|&k| (block > 0 && k == order[0], Some(k))).collect();
        for _ in 0..if s.rng.bool() { 0 } else { s.rng.usize(..3 * dim) } {
            steps.insert(s.rng.usize(..=steps.len()), (false, None));
        }
        for (swap, capture) in steps {
            let mut element = || if s.rng.u32(..8 * config.dim) == 0 { s.element(e) } else { s.tame_element(e) };
            let [a, weights, bias] = [(); 3].map(|()| (0..dim).map(|_| element()).collect::<Vec<u32>>());
            let bias: Vec<u32> = bias.iter().map(|&x| if s.rng.bool() { widen(e, x) } else { s.sum(e) }).collect();
            if swap {
                active = Some(shadow.clone());
            }
            if let Some(k) = capture {
                shadow[k] = weights.clone();
            }
            let is_idle = capture.is_none() && s.rng.bool();
            let y = active.as_ref().filter(|_| !is_idle).map(|w| {
                (0..dim).map(|j| (0..dim).fold(bias[j], |sum, k| multiply_add(e, a[k], w[k][j], sum)).into()).collect()
            });
            let [a, bias, weights] = [a, bias, weights].map(|row| row.into_iter().map(u64::from).collect());
            rows.push(RowTime { a, bias, weights, swap, capture, y });
        }
    }
    rows
}

/// Runs each mesh from a random state, with no reset.
fn check(top: &str, configs: &[Config], is_long: bool) {
    let meshes: Vec<_> = configs.iter().map(mesh).collect();
    let design = side_by_side(top, meshes.iter().zip(0..).map(|(mesh, n)| (format!("m{n}"), mesh.module.clone())));
    lint(&design);
    let library = Builder::default().quick(true).build(&design).unwrap();
    for (n, (config, mesh)) in configs.iter().zip(&meshes).enumerate() {
        let mut simulation = library.start_random(n as u64).unwrap();
        let [a, bias, weights, swap, capture, y] =
            ["a", "bias", "weights", "swap", "capture", "y"].map(|port| simulation.port(&format!("m{n}_{port}")));
        let mut in_flight = VecDeque::from(vec![None; mesh.latency - 1]);
        let mut checked = 0;
        for row in schedule(config, if is_long { 10_000 } else { 200 }) {
            simulation.set_lanes(a, &row.a).set_lanes(bias, &row.bias).set_lanes(weights, &row.weights);
            simulation.set(swap, row.swap.into()).set(capture, row.capture.map_or(0, |k| 1 << k)).tick();
            in_flight.push_back(row.y);
            if let Some(expected) = in_flight.pop_front().unwrap() {
                let Config { element, pe_stages, .. } = config;
                let cycle = simulation.cycle();
                assert_eq!(simulation.lanes(y, expected.len()), expected, "{element:?} {pe_stages}, cycle {cycle}");
                checked += 1;
            }
        }
        assert!(checked > 150 * config.dim);
    }
}

fn so_does_a_mesh_of_every_type_and_depth(is_long: bool) {
    let depths = 1..=Config::MAX_PE_STAGES;
    let mut configs: Vec<_> = depths.zip(Element::ALL.into_iter().cycle()).map(|(n, e)| config(e, 4, n)).collect();
    configs.push(config(Element::Int8, 8, 1));
    check("meshes", &configs, is_long);
}

/// Icarus Verilog starts every register as X, and here the data of idle rows is X too.
#[test]
fn no_unknown_bit_reaches_a_result() {
    for element in Element::ALL {
        let config = config(element, 2, 3);
        let (mesh, e) = (mesh(&config), width(element));
        let rows = schedule(&config, 12);
        let mut bench = format!(
            "module bench; reg clk = 0, swap; reg [1:0] capture; reg [{}:0] a, weights; reg [63:0] bias; wire [63:0] y;
             top mesh(.clk(clk), .m_a(a), .m_bias(bias), .m_swap(swap), .m_weights(weights),
                      .m_capture(capture), .m_y(y));
             initial begin\n",
            2 * e - 1
        );
        let pair = |is_known: bool, lanes: &[u64], width| {
            if is_known { format!("'h{:x}", lanes[1] << width | lanes[0]) } else { "'hx".into() }
        };
        let mut expected = String::new();
        for (cycle, row) in rows.iter().enumerate() {
            let (a, bias) = (pair(row.y.is_some(), &row.a, e), pair(row.y.is_some(), &row.bias, 32));
            let weights = pair(row.capture.is_some(), &row.weights, e);
            let (swap, capture) = (u8::from(row.swap), row.capture.map_or(0, |k| 1 << k));
            writeln!(bench, "a = {a}; bias = {bias}; weights = {weights}; swap = {swap}; capture = {capture}; #1;")
                .unwrap();
            if let Some(y) = cycle.checked_sub(mesh.latency).and_then(|earlier| rows[earlier].y.as_ref()) {
                writeln!(expected, "{:08x}{:08x}", y[1], y[0]).unwrap();
                bench += "$display(\"%h\", y);\n";
            }
            bench += "clk = 1; #1 clk = 0;\n";
        }
        let design = side_by_side("top", [("m".into(), mesh.module)]);
        let folder = Folder::with("bench.v", design.verilog + &bench + "end endmodule\n");
        folder.run("iverilog", "-g2005 -o bench bench.v").succeeds();
        assert!(!expected.is_empty());
        assert_eq!(folder.run("vvp", "bench").succeeds().stdout, expected, "{element:?}");
    }
}

warpmesh_testing::tiers!(long_blocks:
    the_default_mesh_takes_blocks_back_to_back_and_with_gaps = check("default_mesh", &[Config::default()]),
    so_does_a_mesh_of_every_type_and_depth,
);
