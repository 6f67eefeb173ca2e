//! One processing element: two weights and a multiply-add.
//!
//! ```text
//!                      weight_in      sum_in
//!                          │             │
//!   capture_in ──►  shadow ┤             │
//!      swap_in ──►  weight ┼──► × ─────► +
//!         a_in ──►       a ┼────┘        │       a, swap and capture leave on the right a cycle later
//!                          ▼             ▼
//!                     weight_out      sum_out    `pe_stages` cycles later
//! ```
//!
//! The product uses the registered `a` and `weight`, so `sum_in` must come one cycle after the other inputs of its row.

use warpmesh_hdl::Net;
use warpmesh_isa::Config;

use crate::arith::{Depth, Float, Format, Pipeline, Pipelined, SUM_BITS, element_bits};

/// The format of `a` and the weights inside the array, unless they are integers.
///
/// The 16-bit types are normalised at the edge. Their products then have at most one leading zero, which shrinks every
/// adder and shifter to little more than the 24 bits of the sum. A binary32 product needs its 48 bits in any case.
pub fn operand_format(config: &Config) -> Option<Format> {
    Format::of(config.element).map(|format| if format == Format::FP32 { format } else { format.without_subnormals() })
}

/// One processing element: `sum_out = sum_in + a * weight`, with a shadow weight for the next block. It takes new
/// operands in every cycle, and has no enable and no reset. The latency, `pe_stages`, is from `sum_in` to `sum_out`.
///
/// Cost: one DSP block for int8. For binary32, two on a Xilinx 7 and four on an ECP5, and about a thousand LUTs.
#[docs_const]
pub fn pe(config: &Config) -> Pipelined {
    let (format, stages) = (operand_format(config), config.pe_stages as usize);
    let width = format.map_or(element_bits(config), Format::width);
    Pipeline::build("pe", PE_DOCS, "sum_out", Depth::Exactly(stages), |p| {
        let m = &mut p.module;
        let mut pass_right = |name: &str, width| {
            let input = m.input(&format!("{name}_in"), width);
            let register = m.reg(name, &input);
            m.output(&format!("{name}_out"), &register);
            (input, register)
        };
        let (_, a) = pass_right("a", width);
        let (swap, _) = pass_right("swap", 1);
        let (capture, _) = pass_right("capture", 1);

        let weight_in = m.input("weight_in", width);
        let passing = m.delay("passing", &weight_in, stages);
        m.output("weight_out", passing);
        let shadow = m.reg_when("shadow", capture, weight_in);
        let weight = m.reg_when("weight", swap, shadow);

        let sum = p.input("sum_in", SUM_BITS);
        match format {
            Some(format) => fused_multiply_add(p, format, &a, &weight, &sum),
            None => integer_multiply_add(p, &a, &weight, sum),
        }
    })
}

fn fused_multiply_add(p: &mut Pipeline, format: Format, a: &Net, weight: &Net, sum: &Net) -> Net {
    let a = Float::unpack(p, "a", format, a);
    let weight = Float::unpack(p, "weight", format, weight);
    let addend = Float::unpack(p, "addend", Format::FP32, sum);
    a.times(p, &weight, format).plus(p, &addend).round(p, "result", Format::FP32)
}

fn integer_multiply_add(p: &mut Pipeline, a: &Net, weight: &Net, sum: Net) -> Net {
    p.cut("multiplied");
    p.carry("product", a.times_signed(weight)).sign_extend(SUM_BITS) + p.carry("addend", sum)
}
