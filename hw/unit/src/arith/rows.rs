//! The row-wide blocks. Each is one lane, repeated; `E` is the width of an element.

use warpmesh_hdl::{Direction, Module, Net};
use warpmesh_isa::Config;

use super::bits::only_if;
use super::{Depth, Float, Format, Pipeline, Pipelined, SUM_BITS, element_bits, integer, integer_scale};

/// The deepest adder: the accumulator must keep track of every sum in flight.
const MAX_ADDER_STAGES: usize = 4;

/// Integer results of the output-stationary dataflow saturate to this width.
const SHIFTED_BITS: usize = 20;

/// Width of the shift of the output-stationary dataflow.
const SHIFT_BITS: usize = 5;

/// The depth of integer blocks. Their processing elements need only a stage or two, so `pe_stages` is no guide.
pub(super) const INTEGER_DEPTH: Depth = Depth::Period(14);

/// That of the integer scalers, whose multipliers lie at the end of long wires on an FPGA.
const SCALER_DEPTH: Depth = Depth::Period(10);

/// Inputs of which each lane has its own. All lanes share the others.
const OWN_INPUTS: &[&str] = &["x", "a", "b"];

/// `y = a + b` on 32-bit lanes: binary32, or integers that wrap. The latency is from 1 to 4.
#[docs_const]
pub fn row_adder(config: &Config) -> Pipelined {
    let depth = Depth::AtMost((config.pe_stages as usize).min(MAX_ADDER_STAGES));
    row(config, "adder", ROW_ADDER_DOCS, depth, |p| {
        let (a, b) = (p.input("a", SUM_BITS), p.input("b", SUM_BITS));
        if !config.element.is_float() {
            return a + b;
        }
        let (a, b) = (Float::unpack(p, "a", Format::FP32, &a), Float::unpack(p, "b", Format::FP32, &b));
        a.plus(p, &b).round(p, "result", Format::FP32)
    })
}

/// Widens `x` from `E` to 32 bits a lane as `y`, exactly and combinationally. Binary32 passes untouched.
#[docs_const]
pub fn row_widen(config: &Config) -> Module {
    let lane = lane("widen", ROW_WIDEN_DOCS, Depth::Exactly(0), |p| {
        let x = p.input("x", element_bits(config));
        match Format::of(config.element) {
            None => x.sign_extend(SUM_BITS),
            Some(Format::FP32) => x,
            Some(format) => Float::convert(p, "wide", &x, format, Format::FP32),
        }
    });
    repeat(config.dim, "widen", ROW_WIDEN_DOCS, &lane, OWN_INPUTS)
}

/// `y = scale * x` on `E`-bit lanes, rounded once even when `scale` is 1.
///
/// `scale` is a binary32, except that fp16 takes a binary16 from its low bits. Integers are multiplied in binary32,
/// rounded and saturated, and a NaN product gives 0.
#[docs_const]
pub fn load_scaler(config: &Config) -> Pipelined {
    let lane = lane("scaler", LOAD_SCALER_DOCS, depth(config, SCALER_DEPTH), |p| {
        p.module.add_enable();
        let x = p.input("x", element_bits(config));
        match Format::of(config.element) {
            None => integer_scale::scale(p, &x, x.width()),
            Some(format) => scale(p, &x, format, Format::new(config.element.formats().load_scale)),
        }
    });
    let module = repeat(config.dma_lanes(), "scaler", LOAD_SCALER_DOCS, &lane, OWN_INPUTS).into();
    Pipelined { module, latency: lane.latency }
}

/// `y = to_element(scale * relu(x))`, from 32 to `E` bits a lane. The bit `relu` turns the ReLU on.
///
/// The product is rounded to binary32 and then again to the element. Without the feature `store_scale` there is
/// neither a multiplier nor a `scale` port. With `column_scale` each lane has its own `scale`, and the rounded product
/// gets `offset` added and is kept within `least` and `most`.
#[docs_const]
pub fn readout(config: &Config) -> Pipelined {
    let lane = lane("readout", READOUT_DOCS, depth(config, SCALER_DEPTH), |p| {
        p.module.add_enable();
        let (x, enable) = (p.input("x", SUM_BITS), p.input("relu", 1));
        p.takes(3);
        let mut x = p.wire("rectified", relu(config, &enable, &x));
        if config.features.store_scale {
            x = p.cut_at("rectified", x);
            if config.features.column_scale {
                // No offset brings a value back into range that does not fit in one more bit.
                let rounded = integer_scale::scale(p, &x, element_bits(config) + 1);
                let rounded = p.cut_at("rounded", rounded);
                return integer::offset_and_clamp(p, &rounded);
            } else if !config.element.is_float() {
                return integer_scale::scale(p, &x, element_bits(config));
            }
            x = scale(p, &x, Format::FP32, Format::FP32);
            if element_bits(config) < SUM_BITS {
                x = p.cut_at("done", x);
            }
        }
        to_element(config, p, &x)
    });
    let own = if config.features.column_scale { &["x", "scale"] } else { OWN_INPUTS };
    Pipelined { module: repeat(config.dma_lanes(), "readout", READOUT_DOCS, &lane, own).into(), latency: lane.latency }
}

/// `y = relu(x)` on 32-bit lanes, combinationally. The bit `relu` turns it on.
#[docs_const]
pub fn row_relu(config: &Config) -> Module {
    let lane = lane("relu", ROW_RELU_DOCS, Depth::Exactly(0), |p| {
        let (x, enable) = (p.input("x", SUM_BITS), p.input("relu", 1));
        relu(config, &enable, &x)
    });
    repeat(config.dma_lanes(), "relu", ROW_RELU_DOCS, &lane, OWN_INPUTS)
}

/// `y = relu(to_element(x))`, from 32 to `E` bits a lane. The bit `relu` turns the ReLU on. The latency is 0 or 1.
#[docs_const]
pub fn row_narrow(config: &Config) -> Pipelined {
    let rounds = Format::of(config.element).is_some_and(|format| format != Format::FP32);
    row(config, "narrow", ROW_NARROW_DOCS, Depth::Exactly(rounds.into()), |p| {
        let (x, enable) = (p.input("x", SUM_BITS), p.input("relu", 1));
        let element = to_element(config, p, &x);
        relu(config, &enable, &element)
    })
}

/// `y = x / 2^shift` on 32-bit lanes, rounded; `shift` has 5 bits. Integers then saturate to 20 bits.
#[docs_const]
pub fn row_shift(config: &Config) -> Pipelined {
    row(config, "shift", ROW_SHIFT_DOCS, depth(config, INTEGER_DEPTH), |p| {
        p.module.add_enable();
        let (x, places) = (p.input("x", SUM_BITS), p.input("shift", SHIFT_BITS));
        if config.element.is_float() {
            return Float::unpack(p, "x", Format::FP32, &x).halved(p, &places).round(p, "result", Format::FP32);
        }
        let shifted = integer::shift(p, &x, &places);
        p.wire("saturated", integer::saturate(&shifted, SHIFTED_BITS)).sign_extend(SUM_BITS)
    })
}

/// `y = max(a, b)` on `E`-bit lanes, combinationally. Floats are ordered by sign and magnitude, so -0 is below +0 and a
/// NaN lies beyond the infinity of its sign.
#[docs_const]
pub fn row_max(config: &Config) -> Module {
    let lane = lane("max", ROW_MAX_DOCS, Depth::Exactly(0), |p| {
        let (a, b) = (p.input("a", element_bits(config)), p.input("b", element_bits(config)));
        // Two's complement order is right for floats too, except that it is reversed among negative numbers.
        let is_reversed = if config.element.is_float() { a.msb() & b.msb() } else { Net::flag(false) };
        (a.less_signed(&b) ^ is_reversed).mux(b, a)
    });
    repeat(config.dim, "max", ROW_MAX_DOCS, &lane, OWN_INPUTS)
}

fn depth(config: &Config, of_integers: Depth) -> Depth {
    if config.element.is_float() { Depth::AtMost(config.pe_stages as usize) } else { of_integers }
}

/// `x` times the low bits of a new input `scale`, whose format, `factor`, is at least as precise as that of `x`.
pub(super) fn scale(p: &mut Pipeline, x: &Net, format: Format, factor: Format) -> Net {
    let scale = p.input("scale", SUM_BITS).resize(factor.width());
    let (x, scale) = (Float::unpack(p, "x", format, x), Float::unpack(p, "scale", factor, &scale));
    x.times(p, &scale, factor).cut(p, "done").round(p, "scaled", format)
}

/// A sum, rounded or saturated to an element.
fn to_element(config: &Config, p: &mut Pipeline, x: &Net) -> Net {
    match Format::of(config.element) {
        None => p.wire("saturated", integer::saturate(x, element_bits(config))),
        Some(Format::FP32) => x.clone(),
        Some(format) => Float::convert(p, "element", x, Format::FP32, format),
    }
}

/// Clears `x` if its sign bit is set, unless it is the float -0.
fn relu(config: &Config, enable: &Net, x: &Net) -> Net {
    let is_negative = if config.element.is_float() { x.msb() & x.resize(x.width() - 1).any() } else { x.msb() };
    only_if(!(enable & is_negative), x)
}

pub(super) fn row(
    config: &Config,
    name: &str,
    contract: &str,
    depth: Depth,
    describe: impl Fn(&mut Pipeline) -> Net,
) -> Pipelined {
    let lane = lane(name, contract, depth, describe);
    Pipelined { module: repeat(config.dim, name, contract, &lane, OWN_INPUTS).into(), latency: lane.latency }
}

fn lane(name: &str, contract: &str, depth: Depth, describe: impl Fn(&mut Pipeline) -> Net) -> Pipelined {
    Pipeline::build(&format!("{name}_lane"), &format!("One lane of this:\n{contract}"), "y", depth, describe)
}

/// Lanes side by side, which share all but their `own` inputs.
fn repeat(count: u32, name: &str, contract: &str, lane: &Pipelined, own: &[&str]) -> Module {
    let mut m = Module::new(name).documented(contract);
    let count = count as usize;
    let lanes: Vec<_> = (0..count).map(|index| m.instance(&format!("lane_{index}"), lane.module.clone())).collect();
    for port in lane.module.ports().iter().filter(|port| port.direction == Direction::In && !port.is_clock_or_reset()) {
        let values = if own.contains(&port.name.as_str()) {
            m.input(&port.name, count * port.width).lanes(port.width)
        } else {
            vec![m.input(&port.name, port.width); count]
        };
        for (lane, value) in lanes.iter().zip(values) {
            m.drive(&lane[&port.name], value);
        }
    }
    m.output("y", Net::from_lanes(lanes.iter().map(|lane| &lane["y"])));
    m
}
