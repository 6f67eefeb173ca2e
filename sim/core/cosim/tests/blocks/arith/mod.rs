//! Every arithmetic block against a soft float, in every type and at every depth.

pub mod reference;
pub mod stimulus;
mod vectors;

use warpmesh_hdl::{Module, Net};
use warpmesh_isa::{Config, Element};
use warpmesh_unit::arith::{self, Pipelined};
use warpmesh_unit::mesh::mesh;

use self::reference::{mask, width};
use self::stimulus::Stimulus;
use self::vectors::{Case, Vector, run};

const LONG: usize = 100_000_000;

pub fn config(element: Element, dim: u32, pe_stages: u32) -> Config {
    let mut config = Config::default();
    (config.element, config.dim, config.pe_stages) = (element, dim, pe_stages);
    config
}

fn case(
    config: &Config,
    (name, inputs): (&str, &'static [&'static str]),
    block: Pipelined,
    generate: impl Fn(&mut Stimulus) -> Vector + 'static,
    expect: impl Fn(Vector) -> u32 + 'static,
) -> Case {
    let name = format!("{name}_{:?}_{}", config.element, config.pe_stages).to_lowercase();
    Case { name, block, lanes: config.dim as usize, inputs, generate: Box::new(generate), expect: Box::new(expect) }
}

fn combinational(module: Module) -> Pipelined {
    Pipelined { module: module.into(), latency: 0 }
}

/// A mesh of one processing element, which takes a new weight for every row.
fn multiply_add(e: Element, pe_stages: u32) -> Case {
    let config = config(e, 1, pe_stages);
    let (mut m, mesh) = (Module::new("multiply_add"), mesh(&config));
    let ports = m.instance("mesh", mesh.module);
    for (name, cycles) in [("a", 1), ("weights", 0), ("bias", 1)] {
        let input = m.input(name, ports[name].width());
        let delayed = m.delay(name, input, cycles);
        m.drive(&ports[name], delayed);
    }
    m.drive(&ports["capture"], Net::flag(true));
    m.drive(&ports["swap"], Net::flag(true));
    m.output("y", &ports["y"]);
    let block = Pipelined { module: m.into(), latency: mesh.latency + 1 };
    let expect = move |[a, b, sum]: Vector| reference::multiply_add(e, a, b, sum);
    case(&config, ("fma", &["a", "weights", "bias"]), block, move |s| s.multiply_add(e), expect)
}

fn adder(config: &Config) -> Case {
    let (e, block) = (config.element, arith::row_adder(config));
    assert!((1..=4).contains(&block.latency));
    let generate = move |s: &mut Stimulus| {
        let a = s.sum(e);
        let b = s.addend(e, a);
        if s.rng.bool() { [a, b, 0] } else { [b, a, 0] }
    };
    case(config, ("adder", &["a", "b"]), block, generate, move |[a, b, _]| reference::add(e, a, b))
}

fn widen(config: &Config) -> Case {
    let (e, block) = (config.element, combinational(arith::row_widen(config)));
    case(config, ("widen", &["x"]), block, move |s| [s.each_element(e), 0, 0], move |[x, ..]| reference::widen(e, x))
}

fn scaler(config: &Config) -> Case {
    let e = config.element;
    let generate = move |s: &mut Stimulus| {
        let x = s.each_element(e);
        let scale = match e {
            Element::Fp32 | Element::Fp16 => s.rng.u32(..) & !mask(width(e)) | s.factor(e, x, e),
            Element::Bf16 => s.bfloat_scale(x),
            Element::Int8 => s.integer_scale((x as i8).into()),
        };
        [x, scale, 0]
    };
    let expect = move |[x, scale, _]: Vector| reference::scale_element(e, x, scale);
    case(config, ("scaler", &["x", "scale"]), arith::load_scaler(config), generate, expect)
}

fn readout(config: &Config) -> Case {
    let e = config.element;
    let generate = move |s: &mut Stimulus| {
        let x = s.sum(e);
        [x, s.rng.u32(..2), if e.is_float() { s.factor(Element::Fp32, x, e) } else { s.integer_scale(x as i32) }]
    };
    let expect = move |[x, relu, scale]: Vector| reference::scale_sum(e, reference::relu(e, 32, relu, x), scale);
    case(config, ("readout", &["x", "relu", "scale"]), arith::readout(config), generate, expect)
}

fn unscaled_readout(config: &Config) -> Case {
    let (e, mut config) = (config.element, config.clone());
    config.features.store_scale = false;
    let block = arith::readout(&config);
    assert!(block.module.ports().iter().all(|port| port.name != "scale"));
    let expect = move |[x, relu, _]: Vector| reference::to_element(e, reference::relu(e, 32, relu, x));
    case(&config, ("unscaled", &["x", "relu"]), block, move |s| [s.sum(e), s.rng.u32(..2), 0], expect)
}

fn narrow(config: &Config) -> Case {
    let (e, block) = (config.element, arith::row_narrow(config));
    assert!(block.latency <= 1);
    let expect = move |[x, relu, _]: Vector| reference::relu(e, width(e), relu, reference::to_element(e, x));
    case(config, ("narrow", &["x", "relu"]), block, move |s| [s.sum(e), s.rng.u32(..2), 0], expect)
}

fn shift(config: &Config) -> Case {
    let (e, block) = (config.element, arith::row_shift(config));
    let expect = move |[x, places, _]: Vector| reference::shift(e, x, places);
    case(config, ("shift", &["x", "shift"]), block, move |s| [s.sum(e), s.rng.u32(..32), 0], expect)
}

fn max(config: &Config) -> Case {
    let (e, block) = (config.element, combinational(arith::row_max(config)));
    let generate = move |s: &mut Stimulus| {
        let (a, sign) = (s.each_element(e), s.rng.u32(..2) << (width(e) - 1));
        [a, if s.rng.bool() { s.element(e) } else { s.around(a ^ sign, width(e)) }, 0]
    };
    case(config, ("max", &["a", "b"]), block, generate, move |[a, b, _]| reference::max(e, a, b))
}

/// The blocks whose depth follows `pe_stages`.
fn pipelines(config: &Config) -> Vec<Case> {
    let rows = [adder, scaler, readout, unscaled_readout, shift].map(|case| case(config));
    rows.into_iter().chain([multiply_add(config.element, config.pe_stages)]).collect()
}

fn all_blocks(element: Element, is_long: bool) {
    let config = config(element, 1, if element.is_float() { 4 } else { 1 });
    let mut cases = pipelines(&config);
    cases.extend([widen, narrow, max].map(|case| case(&config)));
    run("blocks", &cases, if is_long { LONG } else { 500_000 });
}

fn fp32_multiply_add_is_fused_and_exact_on_ten_million_vectors(is_long: bool) {
    run("fma", &[multiply_add(Element::Fp32, 4)], if is_long { LONG } else { 10_000_000 });
}

fn every_depth_gives_the_same_results_in_each_lane(is_long: bool) {
    let mut cases = Vec::new();
    for element in Element::ALL {
        for pe_stages in 1..=Config::MAX_PE_STAGES {
            cases.extend(pipelines(&config(element, 2, pe_stages)));
        }
        cases.extend([widen, narrow, max].map(|case| case(&config(element, 2, 1))));
    }
    run("depths", &cases, if is_long { 500_000 } else { 5_000 });
}

warpmesh_testing::tiers!(long_blocks:
    fp32_multiply_add_is_fused_and_exact_on_ten_million_vectors,
    fp32_blocks_match_the_soft_float = all_blocks(Element::Fp32),
    fp16_blocks_match_the_soft_float = all_blocks(Element::Fp16),
    bf16_blocks_match_the_soft_float = all_blocks(Element::Bf16),
    int8_blocks_match_the_soft_float = all_blocks(Element::Int8),
    every_depth_gives_the_same_results_in_each_lane,
);
