//! The arithmetic of LayerNorm, softmax and iGELU.

use warpmesh_hdl::Net;
use warpmesh_isa::Config;

use super::bits::{negate_if, only_if};
use super::rows::{INTEGER_DEPTH, row, scale};
use super::{Depth, Format, Pipeline, Pipelined, SUM_BITS, integer};

/// The fraction bits of `qln2_inv`.
const FRACTION_BITS: usize = 16;

/// A function `y` of `q = x - reference` on 32-bit lanes, which wrap. With no flag it is `q` itself.
///
/// | Flag | `y` |
/// |---|---|
/// | `squares` | `q^2` |
/// | `is_exponential` | `((q + z * qln2 + qb)^2 + qc) >> z` for `z = -q * qln2_inv >> 16`, or 0 unless `z` is 0 to 31 |
/// | `is_gelu` | `q * (qc + e)`, or `q * (qc - e)` if `q` is negative, for `e = (min(abs(q), -qb) + qb)^2 + qc` |
///
/// Cost: three 32 × 32 multipliers in each lane, of which two give only 32 bits.
#[docs_const]
pub fn row_function(config: &Config) -> Pipelined {
    row(config, "function", ROW_FUNCTION_DOCS, Depth::Exactly(6), |p| {
        p.module.add_enable();
        let [x, reference] = ["x", "reference"].map(|name| p.input(name, SUM_BITS));
        p.takes(4);
        let q = p.cut_at("centred", x - reference);

        p.takes(14);
        let (negated, qln2_inv) = (p.wire("negated", -&q), p.input("qln2_inv", SUM_BITS));
        let [q, quotient] = carried(p, "divided", [("q", q), ("quotient", negated.times_signed(qln2_inv))]);

        p.takes(14);
        let z = quotient.slice(FRACTION_BITS, SUM_BITS.ilog2() as usize);
        let in_range = !quotient.bits(quotient.width() - 1, FRACTION_BITS + z.width()).any();
        let [qb, qln2] = ["qb", "qln2"].map(|name| p.input(name, SUM_BITS));
        let [is_gelu, is_exponential] = ["is_gelu", "is_exponential"].map(|name| p.input(name, 1));
        let reduced = &q + p.wire("halvings", z.times(qln2)).resize(SUM_BITS);
        let (magnitude, limit) = (p.wire("magnitude", negate_if(&q.msb(), &q)), p.wire("limit", -&qb));
        let clipped = magnitude.less_signed(&limit).mux(&magnitude, &limit);
        let root = (&is_gelu | &is_exponential).mux(is_gelu.mux(clipped, reduced) + qb, &q);
        let names = ["q", "z", "in_range", "is_gelu", "is_exponential", "term"];
        let named = |values: [Net; 6]| std::array::from_fn::<_, 6, _>(|at| (names[at], values[at].clone()));
        let [q, z, in_range, is_gelu, is_exponential, root] =
            carried(p, "reduced", named([q, z, in_range, is_gelu, is_exponential, root]));

        p.takes(14);
        let square = p.wire("square", root.times(&root)).resize(SUM_BITS);
        let [q, z, in_range, is_gelu, is_exponential, square] =
            carried(p, "squared", named([q, z, in_range, is_gelu, is_exponential, square]));

        p.takes(12);
        let (qc, squares) = (p.input("qc", SUM_BITS), p.input("squares", 1));
        let e = p.wire("polynomial", &square + &qc);
        let exponential = only_if(in_range, &p.wire("halved", e.shift_right_signed(z)));
        let term = is_gelu.mux(qc + negate_if(&q.msb(), &e), is_exponential.mux(exponential, squares.mux(square, &q)));
        let [q, is_gelu, term] = carried(p, "chosen", [("q", q), ("is_gelu", is_gelu), ("term", term)]);

        p.takes(14);
        is_gelu.mux(p.wire("gelu", q.times(&term)).resize(SUM_BITS), term)
    })
}

/// Ends the open step, and carries these values across.
fn carried<const N: usize>(p: &mut Pipeline, step: &'static str, values: [(&str, Net); N]) -> [Net; N] {
    p.cut(step);
    values.map(|(name, value)| p.carry(name, value))
}

/// `y` is the integer `x`, rounded to 24 bits: a sign, a 7-bit exponent with a bias of 63, and a 23-bit fraction.
#[docs_const]
pub fn integer_to_float() -> Pipelined {
    Pipeline::build("integer_to_float", INTEGER_TO_FLOAT_DOCS, "y", INTEGER_DEPTH, |p| {
        p.module.add_enable();
        let x = p.input("x", SUM_BITS);
        integer::to_float(p, &x)
    })
}

/// `y = x * scale` in binary32.
#[docs_const]
pub fn factor_multiplier() -> Pipelined {
    Pipeline::build("factor_multiplier", FACTOR_MULTIPLIER_DOCS, "y", INTEGER_DEPTH, |p| {
        p.module.add_enable();
        let x = p.input("x", SUM_BITS);
        scale(p, &x, Format::FP32, Format::FP32)
    })
}
