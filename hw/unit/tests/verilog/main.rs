//! The exported text of the whole unit.

mod readable;

use std::fs;

use warpmesh_isa::{Config, Features};
use warpmesh_testing::{Folder, config, files_under, repository};
use warpmesh_unit::{WAIVERS, export, export_axi};

#[test]
fn the_committed_verilog_is_the_default_export() {
    let blesses = std::env::var_os("WARPMESH_BLESS").is_some_and(|value| value == "1");
    for (name, text) in [("warpmesh.v", export(&Config::default()).verilog.as_str()), ("warpmesh.vlt", WAIVERS)] {
        let path = repository().join("rtl").join(name);
        if blesses {
            fs::write(&path, text).unwrap();
        }
        assert!(
            fs::read_to_string(&path).is_ok_and(|committed| committed == text),
            "rtl/{name} is out of date; `WARPMESH_BLESS=1 cargo test -p warpmesh-unit committed` rewrites it"
        );
    }
}

fn lint(machine: &str) {
    println!("{machine}");
    let unit = export(&config(machine));
    let folder = Folder::with("warpmesh_axi.v", export_axi(&unit).verilog);
    folder.write("warpmesh.v", unit.verilog).write("warpmesh.vlt", WAIVERS);
    folder.lint("warpmesh.vlt warpmesh.v warpmesh_axi.v");
}

#[test]
fn every_preset_is_lint_clean() {
    Config::PRESETS.into_iter().for_each(lint);
}

#[test]
fn the_smallest_and_the_largest_array_are_lint_clean() {
    ["virgo-fp32 dim=2 axi_burst_beats=1 axi_address_bits=64", "gemmini-int8 dim=2", "gemmini-int8 dim=32"]
        .into_iter()
        .for_each(lint);
}

/// `store_scale` and `full_width_store` have none: they only add to modules that are always there.
#[test]
fn a_feature_that_is_off_leaves_no_module_of_its_own() {
    type Switch = fn(&mut Features) -> &mut bool;
    let features: [(Switch, &[&str]); 7] = [
        (|it| &mut it.output_stationary, &["shift", "shift_lane"]),
        (|it| &mut it.transposes, &["transposer", "transpose_control", "transposing_operand"]),
        (|it| &mut it.compute_to_scratchpad, &["narrow", "narrow_lane"]),
        (|it| &mut it.load_scale, &["scaler", "scaler_lane"]),
        (|it| &mut it.pooling, &["max", "max_lane"]),
        (|it| &mut it.counters, &["counters"]),
        (|it| &mut it.convolution, &["convolution_decoder", "convolution_walker", "load_image_walker", "repeater"]),
    ];
    let for_integers: [(Switch, &[&str]); 2] = [
        (|it| &mut it.normalization, &["normalizer", "statistics", "divider", "function", "pass_walker"]),
        (|it| &mut it.column_scale, &["column_scales"]),
    ];
    let cases = features.map(|it| ("fp16", it)).into_iter().chain(for_integers.map(|it| ("int8", it)));
    for (element, (switch, modules)) in cases {
        let complete = config(&format!("gemmini-int8 dim=4 element={element}"));
        let with = export(&complete).verilog;
        let mut config = complete.clone();
        *switch(&mut config.features) = false;
        let without = export(&config).verilog;
        for module in modules {
            let header = format!("module warpmesh_{module} (");
            assert!(with.contains(&header), "there is no module `{module}` even with every feature");
            assert!(!without.contains(&header), "`{module}` is left with {:?}", config.features);
        }
    }
}

/// `#[hdl_gen]` takes `..=` for `..` and drops a match arm's guard. Neither reaches the import, so it cannot object.
#[test]
fn no_block_uses_syntax_that_rust_hdl_mistranslates() {
    let mut blocks = 0;
    for path in files_under(&repository().join("hw/unit/src")) {
        for rest in fs::read_to_string(&path).unwrap().split("#[hdl_gen]\n").skip(1) {
            blocks += 1;
            for line in rest.lines().take_while(|line| *line != "}") {
                let is_guarded = line.split_once("=>").is_some_and(|(pattern, _)| pattern.contains(" if "));
                assert!(!is_guarded && !line.contains("..="), "{}: {line}", path.display());
            }
        }
    }
    assert!(blocks > 0);
}
