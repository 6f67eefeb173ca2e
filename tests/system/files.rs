//! Files and names as people really have them give the same results as clean ones.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::matrix::Matrix;
use crate::run::HELLO;
use crate::support::{Folder, Ran, Warpmesh};

#[test]
fn arrays_of_any_order_and_numeric_type_are_converted() {
    let (a, b) = (Matrix::small(5, 7, 1), Matrix::small(7, 3, 2));
    let folder = Folder::new();
    for (a_file, b_file, preset, notes) in [
        (a.fortran_npy("<f4"), b.npy(">f4"), "virgo-fp32", &[][..]),
        (a.npy("<f8"), b.fortran_npy(">i8"), "virgo-fp32", &["a.npy holds float64", "b.npy holds int64"]),
        (a.npy(">f2"), b.npy("|i1"), "virgo-fp16", &["b.npy holds int8, which was converted to float16"]),
        (a.fortran_npy(">f8"), b.npy("<i2"), "fpga-small", &["a.npy holds float64", "b.npy holds int16"]),
    ] {
        folder.write("a.npy", a_file).write("b.npy", b_file);
        let ran = folder.warpmesh(&format!("gemm a.npy b.npy --config {preset} --engine model --out c.npy"));
        assert_eq!(ran.ends(0, notes).stderr.matches("note:").count(), notes.len());
        folder.matrix("c.npy").assert_is(&a.times(&b), preset);
    }
}

#[test]
fn a_size_may_be_typed_in_several_ways() {
    for size in ["3X4X5", "3×4×5", "3 x 4 x 5", "3*4*5"] {
        Ran::of(Folder::new().command("gemm --engine MODEL").arg(size)).ends(0, &["(3x4x5)"]);
    }
}

#[test]
fn a_configuration_survives_windows_web_pages_and_capitals() {
    let text = "\u{FEFF}# größer\r\nbase = \"Virgo-FP16\"\r\nelement = \"BF16\"\r\ndim\u{A0}= 4\r\n";
    let folder = Folder::with("mine.toml", text);
    let ran = folder.warpmesh("config --config mine.toml --set dim=8");
    let printed = &ran.succeeds().stdout;
    assert!(printed.contains("element = \"bf16\"\n") && printed.contains("dim = 8\n"), "{printed}");
    assert_eq!(*printed, folder.warpmesh("config --config virgo-fp16 --set element=bf16 --set dim=8").stdout);
    assert_eq!(*printed, folder.write("again", printed).warpmesh("config --config again").stdout);
}

#[test]
fn an_empty_configuration_draws_a_note() {
    Folder::with("mine.toml", "").warpmesh("config --config mine.toml").ends(0, &["mine.toml is empty"]);
}

#[test]
fn paths_may_hold_spaces_quotes_and_any_letters() {
    let (source, report) = ("größe \"1\" $(x).c", "résultat; 結果.json");
    let folder = Folder::with(source, format!("\u{FEFF}{}", HELLO.replace('\n', "\r\n")));
    let ran = Ran::of(folder.command("run --engine model").args([source, "--report", report]));
    assert_eq!(ran.succeeds().stdout, "hello\n");
    assert_eq!(folder.names(), [source, report]);
}

#[test]
fn an_output_keeps_its_link_and_its_permissions() {
    let folder = Folder::with("real.json", "old");
    fs::set_permissions(folder.path("real.json"), Permissions::from_mode(0o640)).unwrap();
    folder.link("link.json", "real.json");
    folder.warpmesh("gemm 1x1x1 --engine model --report link.json").succeeds();
    assert!(folder.path("link.json").is_symlink());
    assert_eq!(folder.json("real.json")["macs"], 1);
    assert_eq!(folder.path("real.json").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_report_can_go_to_standard_output() {
    let ran = Folder::new().warpmesh("gemm 2x3x4 --engine model --report /dev/stdout");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&ran.succeeds().stdout).unwrap()["macs"], 24);
}

#[test]
fn a_killed_run_leaves_the_old_files_and_no_others() {
    let folder = Folder::with("spin.c", HELLO.replace("return 0;", "for (;;) {}"));
    folder.write("r.json", "old").write("w.vcd", "old");
    let mut command = folder.command("run spin.c --engine model --report r.json --vcd w.vcd --save 0x80000000:4=m.bin");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap(), "hello");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.names(), ["r.json", "spin.c", "w.vcd"]);
    assert_eq!([folder.text("r.json"), folder.text("w.vcd")], ["old"; 2]);
}
