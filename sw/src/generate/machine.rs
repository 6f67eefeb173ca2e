//! The headers that give the machine's sizes, addresses and encodings.

use warpmesh_isa::fields::{self, operand};
use warpmesh_isa::map::{launch, mma, warp};
use warpmesh_isa::{CiscVersion, Config, ConfigKind, Opcode, cisc, map};

use super::header::{Header, ON_ANY_CORE, ON_THE_CLUSTER};

const CLUSTER_SIZES: &[&str] = &["clusters", "cores", "warps", "lanes"];

/// The text of `VX_config.h`.
pub(crate) fn cluster_sizes(config: &Config) -> String {
    let mut header = Header::new("VX_CONFIG_H", "The cluster's sizes, under Vortex's names.");
    for (name, value) in [
        ("NUM_THREADS", config.lanes),
        ("NUM_WARPS", config.warps),
        ("NUM_CORES", config.cores),
        ("CORES_PER_CLUSTER", config.cores),
        ("NUM_CLUSTERS", config.clusters),
        ("NUM_BARRIERS", 8),
    ] {
        header.line(format_args!("\n#ifndef {name}\n#define {name} {value}\n#endif"));
    }
    header.record(config, ON_THE_CLUSTER, CLUSTER_SIZES);
    header.finish()
}

/// The text of `warpmesh/cisc_tile.h`. Only a program that sends CISC words depends on it.
pub(crate) fn cisc_tile(config: &Config) -> String {
    let mut header = Header::new("WARPMESH_CISC_TILE_H", "The tile that CISC words work on, in blocks.");
    header.record(config, ON_THE_CLUSTER, &["cisc"]);
    if config.cisc != CiscVersion::None {
        for (side, blocks) in ["I", "J", "K"].into_iter().zip(config.cisc_tile) {
            header.define(format_args!("WM_CISC_TILE_{side}"), blocks);
        }
        header.record(config, ON_THE_CLUSTER, &["cisc_tile"]);
    }
    header.finish()
}

/// The text of `hart_stack.h`.
pub(crate) fn hart_stack(config: &Config) -> String {
    let mut header = Header::new("WARPMESH_HART_STACK_H", "The size of the RV64 hart's stack.");
    header.define("STACK_BYTES", config.stacks.hart_stack_kib * 1024);
    header.record(config, ON_ANY_CORE, &["hart_stack_kib"]);
    header.finish()
}

/// The text of `warpmesh/isa.h`, from which the other headers take every number. Assembly may include it too.
pub(crate) fn isa(config: &Config) -> String {
    let mut header = Header::new("WARPMESH_ISA_H", "The machine's sizes, addresses and encodings.");

    header.section("This configuration.");
    let cisc_version = match config.cisc {
        CiscVersion::None => 0,
        CiscVersion::V1 => 1,
        CiscVersion::V2 => 2,
    };
    for (name, value) in [
        ("CLUSTERS", config.clusters),
        ("CORES", config.cores),
        ("WARPS", config.warps),
        ("LANES", config.lanes),
        ("SHARED_BYTES", config.scratchpad_bytes()),
        ("CISC_VERSION", cisc_version),
        ("HAS_TRANSPOSES", config.features.transposes.into()),
        ("HAS_OUTPUT_STATIONARY", config.features.output_stationary.into()),
        ("HAS_POOLING", config.features.pooling.into()),
        ("HAS_COUNTERS", config.features.counters.into()),
        ("HAS_CONVOLUTION", config.features.convolution.into()),
        ("HAS_COLUMN_SCALE", config.features.column_scale.into()),
    ] {
        header.define(format_args!("WM_{name}"), value);
    }
    header.record(config, ON_THE_CLUSTER, &[CLUSTER_SIZES, &["stack_kib"]].concat());
    header.record(
        config,
        ON_ANY_CORE,
        &[
            "scratchpad_kib",
            "cisc",
            "transposes",
            "output_stationary",
            "pooling",
            "counters",
            "convolution",
            "column_scale",
        ],
    );

    header.section("For choosing tiles. They bear on speed alone, so a program may run where they differ.");
    header.define("WM_BEAT_BYTES", config.axi_bytes);
    header.define("WM_BYTES_PER_CYCLE", (config.dram_bytes_per_cycle / config.clusters).clamp(1, config.axi_bytes));

    header.section("The memory map, and the constants that commands carry.");
    let moves = |name| ["CONSOLE", "COUNTER_DUMP", "EXIT_STATUS"].contains(&name);
    let placed = map::CONSTANTS.iter().map(|&(name, it)| (name, it + u32::from(moves(name)) * config.console_offset()));
    header.constants("", &Vec::from_iter(placed));
    header.constants("", &[("STACK_STRIDE", config.stack_stride()), ("SHARED_END", config.shared_end())]);
    header.constants("", &[("REGISTERS_BASE", config.registers_base())]);

    header.section("The cores' own CSRs.");
    header.constants("CSR_", map::csr::CONSTANTS);

    header.section("Launches in work-groups, and `mma`.");
    header.constants("", launch::CONSTANTS);
    header.constants("CSR_", launch::csr::CONSTANTS);
    header.constants("KNL_", launch::metadata::CONSTANTS);
    header.constants("FUNCT_", launch::funct::CONSTANTS);
    header.constants("MMA_", mma::CONSTANTS);

    header.section("Offsets of the unit's registers.");
    for (name, offset) in map::register::CONSTANTS {
        header.define(format_args!("WM_REGISTER_{name}"), format_args!("{offset:#04X}"));
    }

    header.section("Command numbers.");
    for &opcode in Opcode::ALL {
        header.define(format_args!("k_{}", opcode.name()), opcode as u8);
    }

    header.section("Kinds of CONFIG command.");
    use ConfigKind::{Execute, Load, Normalize, Store};
    for (name, kind) in [("EX", Execute), ("LD", Load), ("ST", Store), ("BERT", Normalize)] {
        header.define(format_args!("CONFIG_{name}"), kind as u8);
    }

    let named_words: Vec<_> = cisc::table(config).iter().filter_map(|it| Some((it.name?, it.opcode))).collect();
    if !named_words.is_empty() {
        header.section("CISC opcodes.");
    }
    for (name, opcode) in named_words {
        header.define(format_args!("GEMMINI_CISC_{name}"), opcode);
    }

    header.section("Bit fields. Each macro puts a value in its place in a word or in one operand of a command.");
    header.define("WM_FIELD(value, lsb, max)", "(((uint64_t)(value) & (max)) << (lsb))");
    for group in fields::GROUPS {
        header.line("");
        for (name, field) in group.fields {
            let (lsb, max) = (field.lsb % operand::RS2.lsb, field.max());
            let operand = if field.lsb >= operand::RS2.lsb { " /* rs2 */" } else { "" };
            let name = format!("WM_{}_{name}(value)", group.name.to_uppercase());
            header.define(name, format_args!("WM_FIELD(value, {lsb}, {max:#X}u){operand}"));
        }
    }
    header.finish()
}

/// The text of `warpmesh/warp_ops.h`. It includes nothing, so assembly and OpenCL C may use it too.
pub fn warp_ops() -> String {
    let mut header = Header::new("WARPMESH_WARP_OPS_H", "The encodings of the cores' own instructions.");
    header.section("Major opcodes.");
    for (name, opcode) in warp::CONSTANTS {
        header.define(format_args!("RISCV_{name}"), format_args!("{opcode:#04X}"));
    }

    header.section("Where each instruction is in its major opcode, as `funct3, funct7`.");
    let of_groups: Vec<_> = launch::funct::CONSTANTS.iter().copied().filter(|it| it.0 != "GROUP").collect();
    for (funct7, instructions) in [
        (warp::control::FUNCT7, warp::control::CONSTANTS),
        (warp::collective::FUNCT7, warp::collective::CONSTANTS),
        (launch::funct::GROUP, &of_groups),
        (mma::FUNCT7, &[("MMA", 0)]),
        (0, &[("CMOV", warp::CMOV_FUNCT3)]),
    ] {
        for (name, funct3) in instructions {
            header.define(format_args!("WM_OP_{name}"), format_args!("{funct3}, {funct7}"));
        }
    }
    header.finish()
}
