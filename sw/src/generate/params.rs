//! Gemmini's header of sizes and types.

use warpmesh_isa::{CiscVersion, Config, Element, fields, map};

use super::header::{Header, ON_ANY_CORE};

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
    for (exists, gemminis, ours) in [
        (features.load_scale, "HAS_MVIN_SCALE", "WM_SCALES_ELEMENTS"),
        (features.load_scale && element == Element::Fp32, "HAS_MVIN_ACC_SCALE", "WM_SCALES_BIAS"),
        (features.store_scale, "HAS_ACC_SCALE", "WM_SCALES_STORES"),
    ] {
        header.define_if(exists, gemminis);
        header.define(ours, u8::from(exists));
    }
    header.define_if(true, "ACC_READ_SMALL_WIDTH");
    header.define_if(features.full_width_store, "ACC_READ_FULL_WIDTH");
    header.define_if(true, "HAS_FIRST_LAYER_OPTIMIZATIONS");

    header.text += include_str!("../../device/templates/opaque.h");
    header.text += match element {
        Element::Fp32 => include_str!("../../device/templates/fp32.h"),
        Element::Fp16 => {
            concat!(include_str!("../../device/templates/float16.h"), include_str!("../../device/templates/fp16.h"))
        }
        Element::Bf16 => {
            concat!(include_str!("../../device/templates/float16.h"), include_str!("../../device/templates/bf16.h"))
        }
        Element::Int8 => include_str!("../../device/templates/int8.h"),
    };
    header.text += include_str!("../../device/templates/arithmetic.h");
    header.record(config, ON_ANY_CORE, &["dim", "element", "scratchpad_kib", "accumulator_kib", "cisc"]);
    header.record(config, ON_ANY_CORE, &["load_scale", "store_scale", "full_width_store"]);
    header.finish()
}

/// The bank count that programs expect. Virgo's machines, those with CISC words, have banks of at most 32 KiB.
fn nominal_banks(config: &Config) -> u32 {
    match config.cisc {
        CiscVersion::None => Config::SCRATCHPAD_BANKS,
        CiscVersion::V1 | CiscVersion::V2 => Config::SCRATCHPAD_BANKS.max(config.scratchpad_kib / 32),
    }
}
