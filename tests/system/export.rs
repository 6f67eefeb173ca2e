//! `warpmesh verilog`, `cc --headers` and `doctor`: what users take into their own flows.

use std::collections::BTreeSet;
use std::path::Path;

use warpmesh::Config;

use crate::support::{Folder, Ran, Warpmesh, repository};

/// The least hardware there is. Small matrices already take it several tiles.
pub const SMALLEST: &str = "--config fpga-small --set dim=2 --set scratchpad_kib=1 --set accumulator_kib=1 \
    --set axi_bytes=4 --set transposes=false --set load_scale=false --set store_scale=false";

/// The path of a program in the tests' Python environment.
pub fn python_tool(name: &str) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../python/bin").join(name);
    assert!(path.exists(), "{name} is missing; scripts/test installs it");
    path.to_str().unwrap().into()
}

/// Runs the bench that was exported into `folder`.
fn run_bench(folder: &Folder, arguments: &str) -> Ran {
    folder.run(&python_tool("python"), &format!("bench/run.py {arguments}"))
}

/// Runs the bench, and asserts that this many tests pass.
#[track_caller]
fn bench(folder: &Folder, arguments: &str, tests: usize) {
    let ran = run_bench(folder, arguments);
    assert!(ran.stdout.contains(&format!("TESTS={tests} PASS={tests} FAIL=0")), "{}\n{}", ran.stdout, ran.stderr);
    ran.succeeds();
}

#[test]
fn the_default_export_is_the_one_in_the_repository() {
    let folder = Folder::new();
    folder.warpmesh("verilog --out new/unit").succeeds();
    for name in ["warpmesh.v", "warpmesh.vlt"] {
        let kept = std::fs::read(repository().join("rtl").join(name)).unwrap();
        assert!(folder.read(&format!("new/unit/{name}")) == kept, "rtl/{name} is out of date");
    }
}

/// Without `-flatten`, Yosys would miss a loop that passes through several modules.
const YOSYS_CHECK: &str = "read_verilog warpmesh.v; hierarchy -check -top warpmesh; proc; flatten; check -assert -noinit; \
    select -assert-none t:$dlatch t:$adlatch t:$dlatchsr t:$sr t:$meminit*";

fn every_preset_is_clean_in_three_tools(is_long: bool) {
    for preset in Config::PRESETS {
        let folder = Folder::new();
        folder.warpmesh(&format!("verilog --config {preset} --out .")).succeeds();
        let verilog = folder.text("warpmesh.v");
        assert!(!verilog.split_whitespace().any(|word| word == "initial"));
        let bodies: Vec<_> = verilog.split("endmodule").filter_map(|it| Some(it.split_once(" (\n")?.1)).collect();
        assert!(bodies.len() > 50 && BTreeSet::from_iter(&bodies).len() == bodies.len(), "{preset} repeats a module");
        let icarus = folder.run("iverilog", "-g2005 -Wall -s warpmesh -o unit.vvp warpmesh.v");
        assert_eq!(icarus.succeeds().stderr, "", "{preset}");
        // `hw/unit` has Verilator lint every preset; here it is the exported waivers that are tried.
        if is_long || preset == "fpga-small" {
            folder.lint("warpmesh.vlt warpmesh.v");
        }
        if is_long {
            Ran::of(folder.tool("yosys", "-q -p").arg(YOSYS_CHECK)).succeeds();
        }
    }
}

#[test]
fn an_export_is_the_same_every_time_and_its_configuration_repeats_it() {
    let folder = Folder::new();
    folder.warpmesh("verilog --config gemmini-int8 --set dim=4 --out first").succeeds();
    folder.warpmesh("verilog --config first/config.toml --out second").succeeds();
    folder.run("diff", "-r first second").succeeds();
}

#[test]
fn an_export_replaces_only_an_earlier_one_of_the_same_name() {
    let folder = Folder::with("README.md", "mine");
    folder.write("warpmesh.v", "a copy");
    folder.warpmesh(&format!("verilog {SMALLEST} --out .")).refuses(&["not an earlier export of `warpmesh`"]);
    assert!(folder.text("README.md") == "mine" && !folder.path("driver").exists());

    folder.warpmesh(&format!("verilog {SMALLEST} --out unit")).succeeds();
    folder.warpmesh(&format!("verilog {SMALLEST} --prefix b --out unit")).refuses(&["export of `b_warpmesh`"]);
    folder.warpmesh(&format!("verilog {SMALLEST} --set dim=4 --out unit")).succeeds();
    assert!(folder.text("unit/warpmesh.v").contains("// dim = 4\n"));

    let config = folder.text("unit/config.toml");
    folder.warpmesh("verilog --config unit/config.toml --out unit").succeeds();
    folder.warpmesh("verilog --config unit/config.toml --set dim=2 --out unit").refuses(&["config.toml", "twice"]);
    assert!(folder.text("unit/config.toml") == config && folder.text("unit/warpmesh.v").contains("// dim = 4\n"));
}

#[test]
fn units_with_different_prefixes_share_a_design() {
    let folder = Folder::new();
    folder.warpmesh(&format!("verilog {SMALLEST} --prefix verilator --out a")).succeeds();
    folder.warpmesh("verilog --set dim=2 --prefix Right_ --out b").succeeds();
    let both = "-g2005 -o both.vvp -s verilator_warpmesh -s Right_warpmesh a/verilator_warpmesh.v b/Right_warpmesh.v";
    folder.run("iverilog", both).succeeds();
    folder.lint("a/verilator_warpmesh.vlt a/verilator_warpmesh.v");
    assert!(folder.text("a/vivado/build.tcl").contains("set top verilator_warpmesh\n"));

    for prefix in ["", "2nd", "a-b", "../up", "é", &"x".repeat(65)] {
        folder.warpmesh(&format!("verilog --prefix={prefix} --out c")).refuses(&["must start with a letter"]);
    }
    assert!(!folder.path("c").exists());
}

#[test]
fn the_driver_runs_integer_products_on_icarus() {
    let folder = Folder::new();
    folder.warpmesh(&format!("verilog {SMALLEST} --prefix my --out .")).succeeds();
    bench(&folder, "", 7);
}

/// The bench checks each burst against `config.toml`, and its memory answers only at the high address.
#[test]
fn the_bursts_are_as_the_settings_say() {
    let folder = Folder::new();
    let settings = ["burst_beats=2", "cache=15", "prot=2", "address_bits=40", "address_high=8"];
    let settings = settings.map(|it| format!("--set axi_{it}")).join(" ");
    folder.warpmesh(&format!("verilog {SMALLEST} {settings} --out .")).succeeds();
    bench(&folder, "--only ragged", 1);
    folder.write("config.toml", folder.text("config.toml").replace("axi_burst_beats = 2", "axi_burst_beats = 1"));
    assert!(run_bench(&folder, "--only ragged").ends(1, &[]).stdout.contains("a burst has 2 beats"));
}

/// A rule is broken while the driver is polling.
#[test]
fn the_bench_ends_and_fails_on_a_soft_reset_that_does_not_wait_for_the_bus() {
    let folder = Folder::new();
    folder.warpmesh(&format!("verilog {SMALLEST} --out .")).succeeds();
    folder.write("warpmesh.v", folder.text("warpmesh.v").replace("assign is_quiet = ", "assign is_quiet = 1'b1 | "));
    let ran = run_bench(&folder, "--only stuck|reset");
    assert!(ran.ends(1, &[]).stdout.contains("ar changed before it was taken") && ran.stdout.contains("FAIL=2"));
}

/// The bench compares integers with NumPy's exactly, as it does for the source.
#[test]
#[ignore = "long"]
fn long_synth_the_netlist_gives_the_same_bytes() {
    let folder = Folder::new();
    folder.warpmesh(&format!("verilog {SMALLEST} --out .")).succeeds();
    folder.warpmesh(&format!("synth --target xc7 {SMALLEST} --no-block-ram --out mapped")).ends(0, &["one PE"]);
    std::fs::remove_file(folder.path("warpmesh.v")).unwrap();
    bench(&folder, "--only ragged --netlist mapped/netlist.v mapped/cells.v", 1);
}

#[test]
fn the_driver_runs_float_products_on_icarus() {
    let folder = Folder::new();
    let features = "--set transposes=true --set load_scale=true --set store_scale=true";
    folder.warpmesh(&format!("verilog {SMALLEST} --set element=fp16 {features} --out .")).succeeds();
    bench(&folder, "--only ragged|options", 2);
}

#[test]
#[ignore = "long"]
fn long_export_the_driver_runs_on_every_preset() {
    for preset in Config::PRESETS {
        let folder = Folder::new();
        folder.warpmesh(&format!("verilog --config {preset} --out .")).succeeds();
        bench(&folder, "--only ragged|options", 2);
    }
}

#[test]
fn the_bench_fails_on_an_unknown_output() {
    let folder = Folder::new();
    folder.warpmesh(&format!("verilog {SMALLEST} --out .")).succeeds();
    let sound = folder.text("warpmesh.v");
    folder.write("warpmesh.v", sound.replace("assign activity_load = ", "assign activity_load = 1'bx ^ "));
    let ran = run_bench(&folder, "--only ragged");
    assert!(ran.ends(1, &[]).stdout.contains("activity_load is X"), "{}", ran.stdout);
}

#[test]
fn the_driver_is_portable_and_needs_no_library() {
    let folder = Folder::with("user.cpp", "#include \"driver/warpmesh.h\"\nwarpmesh_t unit;\n");
    folder.warpmesh(&format!("verilog {SMALLEST} --out .")).succeeds();
    let strict = "-Wall -Wextra -Wconversion -pedantic -Werror -c";
    for target in ["-march=rv32im -mabi=ilp32", "-march=rv32imf -mabi=ilp32f", "-march=rv64im -mabi=lp64"] {
        for level in ["-O0", "-Og", "-O1", "-O2", "-O3", "-Os"] {
            let flags = format!("{level} {target} {strict} -ffreestanding -std=c99 driver/warpmesh.c");
            folder.run("riscv64-unknown-elf-gcc", &flags).succeeds();
            let missing = folder.run("riscv64-unknown-elf-nm", "-uj warpmesh.o");
            assert_eq!(missing.succeeds().stdout, "", "{level} {target}");
        }
    }
    folder.run("g++", &format!("{strict} user.cpp")).succeeds();
}

#[test]
fn the_register_description_has_every_register_in_plain_words() {
    let folder = Folder::new();
    folder.warpmesh("verilog --config fpga-small --out .").succeeds();
    let text = folder.text("registers.md");
    let rows =
        ["| `0x40` | IDENTITY | Read: which", "| 14:8 | OPCODE | The command", "| 33 | main memory answered a write"];
    assert!(rows.iter().all(|row| text.contains(row)) && text.contains("is `0x003A4633`"), "{text}");
    assert!(!text.contains("::") && !text.contains("|  |"), "{text}");
}

#[test]
fn the_headers_and_the_port_description_follow_the_configuration() {
    let folder = Folder::new();
    folder.warpmesh("verilog --set dim=4 --set axi_bytes=8 --out .").succeeds();
    assert!(folder.text("gemmini_params.h").contains("#define DIM 4\n"));
    assert_eq!(folder.text("gemmini_params.h"), folder.text("device/include/include/gemmini_params.h"));
    assert_eq!(folder.text("config.toml"), folder.warpmesh("config --set dim=4 --set axi_bytes=8").stdout);

    let (ports, verilog) = (folder.text("ports.md"), folder.text("warpmesh.v"));
    assert!(ports.contains("| `m_axi_rdata` | input | 64 | AXI4 read data channel |"), "{ports}");
    let rows = ports.lines().filter(|line| line.starts_with("| `") && !line.ends_with("|  |"));
    let described: BTreeSet<_> = rows.map(|row| row.split('`').nth(1).unwrap()).collect();
    let top = verilog.split("module warpmesh").find(|rest| rest.trim_start().starts_with('(')).unwrap();
    let list = top.split_once('(').unwrap().1.split_once(");").unwrap().0;
    assert_eq!(described, list.split(',').map(|port| port.split_whitespace().last().unwrap()).collect());
}

#[test]
fn the_headers_serve_a_build_of_ones_own() {
    let source = "#include <include/gemmini.h>\n_Static_assert(DIM == 16 && sizeof(elem_t) == 1, \"\");\n";
    let folder = Folder::with("mine.c", source);
    folder.warpmesh("cc --headers sdk --config gemmini-int8").succeeds();
    let flags = "--specs=picolibc.specs -Wall -Werror -Isdk/include -c mine.c";
    folder.run("riscv64-unknown-elf-gcc", flags).succeeds();
}

warpmesh_testing::tiers!(long_export: every_preset_is_clean_in_three_tools);
