//! The weight-stationary systolic array.
//!
//! ```text
//!                             weights, bias
//!                              ▼    ▼    ▼       column c is delayed by c
//!                          ►  0,0  0,1  0,2
//!      a, swap, capture    ►  1,0  1,1  1,2      a step right takes 1 cycle
//!   row r is delayed by    ►  2,0  2,1  2,2      a step down takes pe_stages
//!         r * pe_stages        ▼    ▼    ▼
//!                                   y            column c is delayed by dim - 1 - c
//! ```
//!
//! All that is given in one cycle, a *row time*, crosses the array as one wavefront, and wavefronts never overtake each
//! other. From outside, the array therefore behaves as if each row time took effect at once and in order. That is also
//! why it needs no reset: whatever it holds at power-up is ahead of the first real row.

mod pe;
mod skew;

use warpmesh_hdl::{Module, Net};
use warpmesh_isa::Config;

use crate::arith::{Depth, Float, Format, Pipeline, Pipelined, SUM_BITS, element_bits};
use skew::skew;

/// A `dim` × `dim` array that takes a row every cycle. With `E` the width of an element, its ports are:
///
/// | Port | Width | Meaning |
/// |---|---|---|
/// | `a` | `dim * E` | A row of the left operand. |
/// | `bias` | `dim * 32` | The sums that enter at the top. |
/// | `swap` | 1 | The shadow weights, as they were before this row time, serve this row and later ones. |
/// | `weights` | `dim * E` | A row of the right operand. |
/// | `capture` | `dim` | Bit `k` copies `weights` into row `k` of the shadow weights. |
/// | `y` | `dim * 32` | `bias[j]` with `a[k] * W[k][j]` added for each `k` in rising order, `latency` cycles later. |
///
/// Each addition is a fused multiply-add in binary32, or wraps at 32 bits. A block's first weights may be captured in
/// the row time of the previous block's swap, so blocks can follow each other every `dim` cycles. A row time without
/// `swap` or `capture` leaves no trace, whatever its data. Weights that were never captured are undefined.
///
/// The latency is `dim * (pe_stages + 1)`, and one more for the 16-bit floats. Nothing can stall it.
///
/// Cost: `dim * dim` processing elements, and four triangles of registers.
#[docs_const]
pub fn mesh(config: &Config) -> Pipelined {
    let (dim, width) = (config.dim as usize, element_bits(config));
    let mut m = Module::new("mesh").documented(MESH_DOCS);
    let a = m.input("a", dim * width).lanes(width);
    let bias = m.input("bias", dim * SUM_BITS).lanes(SUM_BITS);
    let swap = m.input("swap", 1);
    let weights = m.input("weights", dim * width).lanes(width);
    let capture = m.input("capture", dim);

    let (pe, normaliser) = (pe::pe(config), normaliser(config));
    let entry = normaliser.as_ref().map_or(0, |normaliser| normaliser.latency);
    let (a, weights) = match &normaliser {
        Some(lane) => (normalise(&mut m, "a", lane, &a), normalise(&mut m, "weights", lane, &weights)),
        None => (a, weights),
    };
    let (swap, capture) = (m.delay("swap", swap, entry), m.delay("capture", capture, entry));

    // The three that travel right share a word, which a simulator moves as fast as it would one of them.
    let operand_bits = a[0].width();
    let left: Vec<_> = a.iter().zip(capture.lanes(1)).map(|(a, capture)| Net::concat([&capture, &swap, a])).collect();
    let left = skew(&mut m, "skew_a", &left, |row| row * pe.latency);
    let mut weights = skew(&mut m, "skew_weights", &weights, |column| column);
    let mut sums = skew(&mut m, "skew_bias", &bias, |column| entry + column + 1);

    for (row, left) in left.iter().enumerate() {
        let mut rightward = [left.resize(operand_bits), left.bit(operand_bits), left.msb()];
        for column in 0..dim {
            let ports = m.instance(&format!("pe_{row}_{column}"), pe.module.clone());
            let [a, swap, capture] = &mut rightward;
            let (weight, sum) = (&mut weights[column], &mut sums[column]);
            for (name, link) in [("a", a), ("swap", swap), ("capture", capture), ("weight", weight), ("sum", sum)] {
                m.drive(&ports[&format!("{name}_in")], &*link);
                *link = ports[&format!("{name}_out")].clone();
            }
        }
    }

    let y = skew(&mut m, "deskew", &sums, |column| dim - 1 - column);
    m.output("y", Net::from_lanes(y));
    Pipelined { module: m.into(), latency: entry + dim * (pe.latency + 1) }
}

/// More cycles than the array takes to come to rest when its inputs stay the same: a wavefront crosses it, and then
/// another with the weights that the first one left.
pub fn settling(config: &Config) -> usize {
    2 * (config.dim * (config.pe_stages + 1) + 2) as usize
}

/// Converts an element to the format that the processing elements take, if that is another.
#[docs_const]
fn normaliser(config: &Config) -> Option<Pipelined> {
    let (from, to) = (Format::of(config.element)?, pe::operand_format(config)?);
    let convert = |p: &mut Pipeline| {
        let x = p.input("x", from.width());
        Float::convert(p, "operand", &x, from, to)
    };
    (from != to).then(|| Pipeline::build("normaliser", NORMALISER_DOCS, "y", Depth::Exactly(1), convert))
}

fn normalise(m: &mut Module, name: &str, normaliser: &Pipelined, lanes: &[Net]) -> Vec<Net> {
    let convert = |(index, lane)| {
        let ports = m.instance(&format!("normalise_{name}_{index}"), normaliser.module.clone());
        m.drive(&ports["x"], lane);
        ports["y"].clone()
    };
    lanes.iter().enumerate().map(convert).collect()
}
