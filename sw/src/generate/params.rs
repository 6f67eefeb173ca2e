//! Gemmini's header of sizes and types.

use warpmesh_isa::{CiscVersion, Config, Element, Formats, NumberFormat, fields, map};

use super::header::{Header, ON_ANY_CORE};

/// The text of some headers in `device/templates`.
macro_rules! template {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../device/templates/", $name, ".h"))),*) };
}

/// The text of `gemmini_params.h`: the unit's sizes, types and arithmetic. It needs no other bundled header.
pub fn gemmini_params(config: &Config) -> String {
    let (element, features) = (config.element, config.features);
    let mut header = Header::new("GEMMINI_PARAMS_H", "The matrix unit's sizes, types and arithmetic.");
    header.line("\n#include <limits.h>\n#include <stdint.h>");

    header.section("Sizes. Only the product of BANK_NUM and BANK_ROWS says anything about the hardware.");
    let banks = nominal_banks(config);
    let blocks_per_move = |row_bytes: u32| (map::MAX_MOVE_BYTES / row_bytes).max(1);
    header.define("XCUSTOM_ACC", 3);
    header.define("DIM", config.dim);
    header.define("ADDR_LEN", fields::tile::ADDRESS.width);
    header.define("BANK_NUM", banks);
    header.define("BANK_ROWS", config.scratchpad_rows() / banks);
    header.define("ACC_ROWS", config.accumulator_rows());
    header.define("MAX_BYTES", map::MAX_MOVE_BYTES);
    header.define("MAX_BLOCK_LEN", blocks_per_move(config.row_bytes()));
    header.define("MAX_BLOCK_LEN_ACC", blocks_per_move(config.accumulator_row_bytes()));

    header.section("Features.");
    let scales_bias = features.load_scale && element.formats().element == element.formats().sum;
    for (exists, gemminis, ours) in [
        (features.load_scale, "HAS_MVIN_SCALE", "WM_SCALES_ELEMENTS"),
        (scales_bias, "HAS_MVIN_ACC_SCALE", "WM_SCALES_BIAS"),
        (features.store_scale, "HAS_ACC_SCALE", "WM_SCALES_STORES"),
    ] {
        header.define_if(exists, gemminis);
        header.define(ours, u8::from(exists));
    }
    header.define_if(true, "ACC_READ_SMALL_WIDTH");
    header.define_if(features.full_width_store, "ACC_READ_FULL_WIDTH");
    header.define_if(true, "HAS_FIRST_LAYER_OPTIMIZATIONS");
    header.define_if(features.normalization, "HAS_NORMALIZATIONS");
    header.define("NORM_STAT_IDS", map::STATISTICS_IDS);
    header.define("WM_MOST_COLUMN_SCALES", config.column_scales());

    types(&mut header, config);
    header.text += template!("opaque");
    if matches!(element, Element::Fp16 | Element::Bf16) {
        header.text += concat!("\n", include_str!("../../device/include/warpmesh/float16.h"), "\n");
    }
    header.text += match element {
        Element::Fp32 => template!("fp32"),
        Element::Fp16 => template!("float16", "fp16"),
        Element::Bf16 => template!("float16", "bf16"),
        Element::Int8 => template!("int8"),
    };
    header.text += template!("arithmetic");
    header.record(config, ON_ANY_CORE, &["dim", "element", "scratchpad_kib", "accumulator_kib", "cisc"]);
    header.record(config, ON_ANY_CORE, &["load_scale", "store_scale", "full_width_store", "normalization"]);
    header.finish()
}

/// The C types of the unit's numbers, and their limits.
fn types(header: &mut Header, config: &Config) {
    let Formats { element, sum, load_scale, result } = config.element.formats();
    let bias_scale = if element == sum { sum } else { NumberFormat::INT32 };
    let is_held_as_bits = |format: NumberFormat| format.is_float() && format != NumberFormat::FP32;

    header.section("Types. A 16-bit float is held as its bit pattern.");
    let scales = [("scale_t", load_scale), ("scale_acc_t", bias_scale), ("acc_scale_t", NumberFormat::FP32)];
    for (name, NumberFormat { c_type, bits, name: held, .. }) in
        [("elem_t", element), ("acc_t", sum)].into_iter().chain(scales)
    {
        header.line(format_args!("typedef {c_type} {name}; /* {held} */\ntypedef uint{bits}_t {name}_bits;"));
    }
    header
        .line(format_args!("typedef {} wm_result_t; /* {}: an element of wm_gemm's C */", result.c_type, result.name));
    header.define_if(element.is_float(), "ELEM_T_IS_FLOAT");
    header.define_if(is_held_as_bits(element), "ELEM_T_IS_LOWPREC_FLOAT");
    for (name, format) in [("ELEM_T", element), ("ACC_T", sum)].into_iter().filter(|it| it.1.is_float()) {
        header.define(format_args!("{name}_EXP_BITS"), format.exponent_bits);
        header.define(format_args!("{name}_SIG_BITS"), format.fraction_bits() + 1);
    }

    let constant = |format: NumberFormat, bits: u32| match format {
        NumberFormat::FP32 => format!("{:?}", f64::from(f32::from_bits(bits))),
        _ if format.is_float() => format!("{bits:#X}"),
        _ => (i64::from(bits ^ format.sign()) - i64::from(format.sign())).to_string(),
    };
    let least = element.sign() | if element.is_float() { element.max() } else { 0 };
    for (name, bits) in [("max", element.max()), ("min", least)] {
        header.line(format_args!("static const elem_t elem_t_{name} = {};", constant(element, bits)));
    }
    header.define("MVIN_SCALE_IDENTITY", constant(load_scale, load_scale.one()));
}

/// The bank count that programs expect. Virgo's machines, those with CISC words, have banks of at most 32 KiB.
fn nominal_banks(config: &Config) -> u32 {
    match config.cisc {
        CiscVersion::None => Config::SCRATCHPAD_BANKS,
        CiscVersion::V1 | CiscVersion::V2 => Config::SCRATCHPAD_BANKS.max(config.scratchpad_kib / 32),
    }
}
