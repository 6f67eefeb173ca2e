//! An ELF file records the settings that it was compiled for.

use warpmesh_isa::settings::Settings;

use crate::support::{Folder, Warpmesh};

const PRODUCT: &str = r#"
    #include <include/gemmini.h>
    #include <string.h>
    static elem_t a[32][32], b[32][32], c[32][32];
    int main(void) {
      memset(a, 1, sizeof a);
      memset(b, 1, sizeof b);
      tiled_matmul_auto(16, 16, 16, a[0], b[0], NULL, c, 32, 32, 32, 32, 1, 1, 1, NO_ACTIVATION, 1, 0, false, false,
                        false, false, false, 0, WS);
      printf("%d\n", c[0][0]);
    }"#;

#[test]
fn another_unit_is_refused_by_name_and_settings_that_do_not_matter_are_free() {
    let folder = Folder::with("product.c", PRODUCT);
    for compiler in ["clang", "gcc"] {
        let build = format!("cc product.c --target rv64 --config fpga-small --compiler {compiler} -o a.elf");
        folder.warpmesh(&build).succeeds();
        folder.run("riscv64-unknown-elf-strip", "--strip-debug a.elf").succeeds();
        folder.warpmesh("run a.elf --config gemmini-int8 --engine model").refuses(&["dim=8", "has ", "dim=16"]);
        let free = "--set dram_latency=7 --set axi_bytes=4 --set pe_stages=3 --set cores=2 --set l1_kib=1";
        let ran = folder.warpmesh(&format!("run a.elf --config fpga-small --engine model {free}"));
        assert_eq!(ran.succeeds().stdout, "16\n");
    }
}

#[test]
fn a_program_that_leaves_the_unit_alone_depends_only_on_its_cores() {
    let folder = Folder::with("plain.c", "int main(void) { return 0; }");
    folder.warpmesh("cc plain.c -o cluster.elf").succeeds();
    folder.warpmesh("run cluster.elf --engine model --set dim=4").succeeds();
    for setting in ["clusters=2", "cores=2", "warps=4", "lanes=4", "stack_kib=16"] {
        folder.warpmesh(&format!("run cluster.elf --engine model --set {setting}")).refuses(&[setting]);
    }
    folder.warpmesh("cc plain.c --target rv64 -o hart.elf").succeeds();
    folder.warpmesh("run hart.elf --engine model --config gemmini-int8").succeeds();
    folder.warpmesh("run hart.elf --engine model --set stack_kib=16").refuses(&["hart_stack_kib=16384"]);
}

#[test]
fn each_header_records_every_setting_that_changes_it() {
    // The tiler's hints bear on speed alone.
    let is_hint = |line: &&str| line.contains("WM_BEAT_BYTES") || line.contains("WM_BYTES_PER_CYCLE");
    let without_hints = |text: &str| String::from_iter(text.lines().filter(|line| !is_hint(line)));
    let headers = |config| {
        let headers = warpmesh_sw::tree_files(&config).filter(|it| it.0.ends_with(".h"));
        Vec::from_iter(headers.map(|(name, text)| (name, without_hints(&text))))
    };
    let settings = Settings::preset("virgo-attention").unwrap();
    let base_text = settings.resolve().unwrap().to_toml();
    for (key, value) in base_text.lines().filter_map(|line| line.split_once(" = ")).filter(|it| it.0 != "base") {
        let other = match (key, value.parse::<bool>()) {
            ("element", _) => "fp16".into(),
            ("dram", _) => "hbm2".into(),
            ("l2_kib" | "axi_burst_beats", _) => "64".into(),
            ("axi_cache" | "axi_prot", _) => "3".into(),
            ("cisc", _) => "none".into(),
            ("cisc_tile", _) => "[4, 4, 4]".into(),
            ("scratchpad_kib", _) => "128".into(),
            ("dim" | "pe_stages" | "load_jobs" | "execute_jobs", _) => "2".into(),
            (_, Ok(flag)) => (!flag).to_string(),
            _ => (2 * value.parse::<u32>().unwrap()).to_string(),
        };
        // With every setting given, no other follows this one.
        let mut settings = Settings::from_toml(&base_text).unwrap();
        if matches!(key, "normalization" | "column_scale" | "dma_slices" | "smem_slices") {
            settings.set("element=int8").unwrap();
        }
        let before = headers(settings.resolve().unwrap());
        settings.set(&format!("{key}={other}")).unwrap();
        for ((name, before), (_, after)) in before.into_iter().zip(headers(settings.resolve().unwrap())) {
            assert!(before == after || after.contains(&format!(".asciz \"{key}={other}\"")), "{name} omits {key}");
        }
    }
}
