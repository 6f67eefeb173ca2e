//! `--lockstep` and `regress`, on sound hardware and on hardware with planted faults.

use crate::support::{Folder, Ran, TINY, Warpmesh};

/// Loads A, multiplies it by itself and stores the product. Its commands are on lines 10 to 13.
const SQUARE: &str = r#"#include <vx_intrinsics.h>
#include "include/gemmini.h"
#include "gemmini_mmio.h"
static elem_t a[2][2] __attribute__((aligned(64))) = {{1, 2}, {3, 4}}, c[2][2];
int main(void) {
    if (vx_core_id() != 0) return 0;
    gemmini_config_ex(WEIGHT_STATIONARY, 0, 0);
    gemmini_config_ld(2);
    gemmini_config_st(2);
    gemmini_mvin(a, 6);
    gemmini_preload(6, 1u << 31 | 4);
    gemmini_compute_preloaded(6, GARBAGE_ADDR);
    gemmini_mvout(c, 1u << 31 | 4);
    gemmini_fence();
    return 0;
}
"#;

/// Stands in for Verilator, and first plants three faults, of which the variable FAULT chooses one at run time.
const SABOTEUR: &str = r#"
fault='$c32("atoi(getenv(\\"FAULT\\"))")'
test -f design.v && sed -i \
    -e "s/assign multiplied_product = /&($fault == 1 \&\& a == 3) ? 16'd0 : /" \
    -e "s/assign m_axi_araddr = /&($fault == 2) ? 32'h80000000 : /" \
    -e "s/assign blocked = /&($fault == 3) ? 1'b0 : /" design.v
exec "${REAL_VERILATOR:-verilator}" "$@"
"#;

#[test]
fn changes_no_cycle_and_no_result() {
    let folder = Folder::new();
    for (flag, report) in [("", "plain.json"), ("--lockstep", "checked.json")] {
        let gemm = format!("gemm 37x21x50 --activation relu --transpose-b {TINY} {flag} --report {report}");
        folder.warpmesh(&gemm).is_exact();
    }
    assert_eq!(folder.json("plain.json")["cycles"], folder.json("checked.json")["cycles"]);
}

#[test]
fn a_program_that_overwrites_an_operand_under_a_product_passes() {
    let program = r#"#include <stdio.h>
#include <vx_intrinsics.h>
#include "include/gemmini.h"
#include "gemmini_mmio.h"
int main(void) {
    if (vx_core_id() != 0) return 0;
    volatile float *shared = (volatile float *)SMEM_BASE;
    for (int n = 0; n < 1024; n++) shared[n] = 1;
    vx_fence();
    sp_tiled_matmul_full_spad_ws(0, 256, 0, 512, 16, 16, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, loop_matmul_skips(1, 1, 1, 0, 0));
    int stores = 0;
    while (GEMMINI_STATUS()) shared[stores++ % 4] += 1;
    printf("%d\n", stores > 4 && shared[1024] != shared[1024 + 15 * 4]);
    return 0;
}
"#;
    let ran = Folder::with("race.c", program).warpmesh(&format!("run race.c {TINY} --lockstep"));
    assert_eq!(ran.succeeds().stdout, "1\n", "the first and last blocks of a row saw different values of A");
}

#[test]
fn each_planted_fault_is_named_and_can_be_replayed() {
    let folder = Folder::with("my square.c", SQUARE);
    folder.write_script("saboteur", SABOTEUR);
    let with_fault = |mut command: std::process::Command, fault: &str| {
        command.env("REAL_VERILATOR", std::env::var_os("WARPMESH_VERILATOR").unwrap_or_default());
        command.env("WARPMESH_VERILATOR", folder.path("saboteur")).env("XDG_CACHE_HOME", folder.path("cache"));
        Ran::of(command.env("FAULT", fault))
    };
    let run = |fault| {
        let mut command = folder.command(&format!("run {TINY} --set element=int8 --lockstep --report=r.json"));
        command.args(["--vcd", "old.vcd", "--vcd-window=0:1", "my square.c"]);
        with_fault(command, fault)
    };

    run("0").succeeds();
    run("2").ends(1, &["MVIN(", "read main memory at 0x80000000 where the reference reads", "my square.c:10"]);
    run("3").ends(1, &["COMPUTE_PRELOADED(", "wrote 0 (0x00000000) to accumulator row 4, element 0", "my square.c:12"]);
    let ran = run("1");
    let wrong = "wrote 12 (0x0000000c) to accumulator row 5, element 0, where the reference has 15 (0x0000000f)";
    ran.ends(1, &["mismatch: in cycle ", "COMPUTE_PRELOADED(", wrong, "my square.c:12"]);
    let finding = &folder.json("r.json")["findings"][0];
    assert_eq!((&finding["kind"], &finding["locations"][0]["line"]), (&"mismatch".into(), &12.into()));

    let replay = ran.stderr.lines().find_map(|line| line.strip_prefix("  to see it: ")).unwrap();
    let mut shell = folder.tool("sh", "-c");
    shell.arg(replay);
    with_fault(shell, "1").ends(1, &[wrong]);
    let cycle = finding["cycle"].as_u64().unwrap();
    assert!(folder.text("mismatch.vcd").contains(&format!("\n#{}\n", 10 * cycle)), "the waveform has that cycle");

    // Replays are traced, as the runs above were, so they share that build.
    let regress = |arguments: &str, fault| with_fault(folder.command(&format!("regress {arguments}")), fault);
    regress(&format!("{TINY} --set element=int8 --count 50 --junit r.xml"), "3")
        .ends(1, &["mismatch: seed ", "shrunk to"]);
    assert!(folder.text("r.xml").contains(r#"failures="1""#) && folder.text("r.xml").contains("warpmesh-stream 2"));
    assert!(folder.text("failure.stream").lines().count() < 20, "{}", folder.text("failure.stream"));
    regress("--replay failure.stream --vcd failure.vcd --vcd-depth 1", "3").ends(1, &["mismatch: seed "]);
    assert!(folder.text("failure.vcd").contains("m_axi_araddr"));
    regress("--replay failure.stream --vcd failure.vcd --vcd-window 0:1", "0").ends(0, &["agree on every write"]);
}

/// Each program sets something that its unit lacks, and then issues one command, loop or CISC word that would apply it.
#[test]
fn a_setting_that_the_unit_lacks_refuses_the_command_that_would_apply_it() {
    let (sums, product) = ("1u << 31", "gemmini_preload_zeros(1u << 31) gemmini_compute_preloaded(0, 0)");
    let bias_loop = "gemmini_loop_ws(1, 1, 1, 0, 0, 0, 0, 0, x, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)";
    let (os, halve_stores) = ("gemmini_config_ex(OUTPUT_STATIONARY, 0, 0)", "gemmini_extended_config_st(0, 0, 0.5)");
    let double_loads = "gemmini_extended_config_ld(0, 2) gemmini_extended3_config_ld(0, 2, false, 2)";
    for (setting, command, cause) in [
        (os, product.into(), "has only weight-stationary"),
        (os, "gemmini_tile_compute(0, 15, 0, false);".into(), "a loop needs the weight-stationary"),
        (double_loads, "gemmini_mvin(x, 0)".into(), "does not scale loads"),
        (double_loads, format!("gemmini_mvin(x, {sums})"), "scales a bias"),
        (double_loads, bias_loop.into(), "scales a bias"),
        (halve_stores, format!("gemmini_mvout(x, {sums})"), "does not scale stores"),
        (halve_stores, "gemmini_tile_store_c_spad(0);".into(), "does not scale stores"),
    ] {
        let source = format!("#include <gemmini_mmio.h>\nacc_t x[DIM];\nint main(void) {{ {setting}\n{command}\n}}");
        let run = "run lacks.c --config virgo-fp16 --set load_scale=false --set cores=1 --engine model";
        Folder::with("lacks.c", source).warpmesh(run).ends(1, &[cause, "lacks.c:4"]);
    }
}
