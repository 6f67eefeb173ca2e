//! `warpmesh verilog`, `cc --headers` and `doctor`: what users take into their own flows.

use std::collections::BTreeSet;

use warpmesh::Config;

use crate::support::{Folder, Ran, is_long, repository};

#[test]
fn the_default_export_is_the_one_in_the_repository() {
    let folder = Folder::new();
    folder.warpmesh("verilog --out new/unit").succeeds();
    for name in ["warpmesh.v", "warpmesh.vlt"] {
        let kept = std::fs::read(repository().join("rtl").join(name)).unwrap();
        assert!(folder.read(&format!("new/unit/{name}")) == kept, "rtl/{name} is out of date");
    }
}

#[test]
fn an_export_passes_lint_and_compiles_in_another_simulator() {
    for preset in if is_long() { &Config::PRESETS[..] } else { &["fpga-small"] } {
        let folder = Folder::new();
        folder.warpmesh(&format!("verilog --config {preset} --out .")).succeeds();
        Ran::of(&mut folder.tool("verilator", "--lint-only -Wall warpmesh.vlt warpmesh.v")).succeeds();
        Ran::of(&mut folder.tool("iverilog", "-s warpmesh -o unit.vvp warpmesh.v")).succeeds();
    }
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
    Ran::of(&mut folder.tool("riscv64-unknown-elf-gcc", flags)).succeeds();
}

#[test]
fn doctor_names_what_is_missing_and_how_to_get_it() {
    let folder = Folder::new();
    assert_eq!(folder.warpmesh("doctor").succeeds().stdout.lines().filter(|line| line.starts_with("ok")).count(), 3);
    let ran = Ran::of(folder.command("doctor").env("PATH", folder.path("empty")));
    for words in ["cannot find riscv64-unknown-elf-gcc", "cannot find `verilator`", "apt-get install"] {
        assert!(ran.ends(2, &[]).stdout.contains(words), "{}", ran.stdout);
    }
}
