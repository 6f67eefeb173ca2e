//! An output that cannot be written costs no other, and a killed run leaves nothing for good.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::run::HELLO;
use crate::support::{Folder, Ran, TINY, Warpmesh};

const WARPMESH: &str = env!("CARGO_BIN_EXE_warpmesh");

/// Runs warpmesh where no file may have more than `bytes`.
fn limited(folder: &Folder, bytes: u32, arguments: &str) -> Ran {
    Ran::of(folder.tool("prlimit", &format!("--fsize={bytes}")).arg(WARPMESH).args(arguments.split_whitespace()))
}

#[test]
fn each_output_in_turn_may_fail_alone() {
    let folder = Folder::with("hello.c", HELLO);
    for (command, last) in [("gemm 2x2x2", "--out "), ("attention 2x2", "--out "), ("run hello.c", "--save main=")] {
        let options = ["--vcd ", "--report ", "--timeline ", last];
        for full in 0..options.len() {
            let name = |n| if n == full { "/dev/full".into() } else { format!("{}{full}{n}", &command[..3]) };
            let outputs: String = options.iter().enumerate().map(|(n, it)| format!(" {it}{}", name(n))).collect();
            let ran = folder.warpmesh(&format!("{command} --engine model --set cores=1 {outputs}"));
            assert_eq!(ran.ends(2, &["cannot write /dev/full: No space"]).stderr.matches("error:").count(), 1);
            assert!((0..options.len()).all(|n| n == full || !folder.read(&name(n)).is_empty()), "{outputs}");
        }
    }
}

#[test]
fn every_failure_is_named_and_the_console_is_an_output_too() {
    let folder = Folder::with("hello.c", HELLO);
    for name in ["a.json", "b.bin"] {
        folder.link(name, "/dev/full");
    }
    let run = |arguments| Ran::of(folder.command(arguments).stdout(File::create("/dev/full").unwrap()));
    run("run hello.c --engine model --timeline a.json --save main=b.bin --save main=c.bin --report r.json")
        .ends(2, &["error: cannot write a.json", "error: cannot write b.bin", "error: cannot write standard output"]);
    assert_eq!(folder.json("r.json")["exit_status"], 0);
    assert!(!folder.read("c.bin").is_empty());
    for arguments in ["run hello.c --engine model", "config"] {
        run(arguments).ends(2, &["cannot write standard output: No space"]);
    }
}

#[test]
fn a_recording_that_outgrows_a_limit_stops_and_keeps_what_it_has() {
    let folder = Folder::new();
    for (engine, format) in [("model", "vcd"), ("rtl", "vcd"), ("rtl", "fst")] {
        let gemm = format!("gemm 64x64x64 {TINY} --engine {engine} --{format} w.{format}");
        folder.warpmesh(&format!("{gemm} --out whole.npy --vcd-window 0:1")).succeeds();
        limited(&folder, 1_500_000, &format!("{gemm} --out c.npy --report r.json"))
            .ends(2, &["C matches", "the waveform stops before cycle", "File too large", "--vcd-window"]);
        assert_eq!(folder.read("c.npy"), folder.read("whole.npy"));
        assert!((500_000..=1_500_000).contains(&folder.read(&format!("w.{format}")).len()));
        if format == "fst" {
            folder.run("fst2vcd", "w.fst -o w.vcd").succeeds();
        }
        let waves = warpmesh_testing::Trace::read(&folder.path("w.vcd"), &[]);
        let last = *waves.cycles().end() - 1;
        assert!(waves.during("cluster.ports.cycle", last) == last.into() && last > 1000, "{last}");
    }
    assert_eq!(folder.names(), ["c.npy", "r.json", "w.fst", "w.gtkw", "w.vcd", "whole.npy"]);
}

#[test]
#[ignore = "needs leave to mount a file system"]
fn mounts_a_waveform_that_fills_the_disk_leaves_room_for_the_result() {
    let folder = Folder::new();
    fs::create_dir(folder.path("disk")).unwrap();
    let on_small_disk = |script: &str| {
        let mut command = folder.tool("unshare", "--map-root-user --mount sh -c");
        command.arg(format!("mount -t tmpfs -o size=128k none disk && cd disk && {script}")).arg(WARPMESH);
        command
    };
    let script = r#""$0" gemm 16x16x16 --engine model --vcd w.vcd --out c.npy --report r.json; s=$?; ls -A; exit $s"#;
    let ran = Ran::of(&mut on_small_disk(script));
    assert_eq!(ran.ends(2, &["the waveform stops before", "No space"]).stdout, "c.npy\nr.json\nw.vcd\n");
}

#[test]
fn regress_writes_the_reports_that_it_can() {
    let folder = Folder::new();
    folder.warpmesh(&format!("regress {TINY} --count 1 --report /dev/full --junit r.xml")).ends(2, &["/dev/full"]);
    assert!(folder.text("r.xml").contains(r#"failures="0""#));
}

#[test]
fn cc_writes_the_program_or_the_headers_without_the_other() {
    let folder = Folder::with("hello.c", HELLO);
    folder.warpmesh("cc hello.c -o /dev/full --headers sdk").ends(2, &["cannot write /dev/full"]);
    assert!(folder.path("sdk/include/include/gemmini.h").is_file());
    folder.warpmesh("cc hello.c -o hello.elf --headers hello.c/sdk").ends(2, &["cannot make the folder hello.c/sdk"]);
    assert!(folder.read("hello.elf").starts_with(b"\x7fELF"));
}

#[test]
fn a_sweep_writes_the_files_that_it_can_and_clears_what_a_killed_one_left() {
    let folder = Folder::with("grid.toml", "[[config]]\ncores = 1\n[[workload]]\ngemm = \"2x2x2\"\n");
    fs::create_dir_all(folder.path("out/points/key")).unwrap();
    let left = ["out/points/.warpmesh-Killed.tmp", "out/points/key/.warpmesh-Killed.tmp"];
    left.iter().for_each(|name| _ = folder.write(name, "a part of a file"));
    folder.link("out/results.csv", "/dev/full");
    folder.warpmesh("sweep grid.toml --out out --engine model").ends(2, &["1 of 1", "cannot write out/results.csv"]);
    assert!(folder.text("out/index.html").contains("2x2x2"));
    assert!(left.iter().all(|name| !folder.path(name).exists()));
}

#[test]
fn an_export_that_fails_leaves_the_earlier_one_whole() {
    let folder = Folder::new();
    folder.warpmesh(&format!("verilog {TINY} --out unit")).succeeds();
    folder.run("cp", "-r unit before").succeeds();
    limited(&folder, 100_000, "verilog --set dim=4 --out unit").ends(2, &["cannot write unit/", "File too large"]);
    folder.run("diff", "-r before unit").succeeds();
}

#[test]
fn a_later_run_clears_what_a_killed_one_left_and_spares_a_live_one() {
    let (folder, temporary) = (Folder::with("spin.c", HELLO.replace("return 0;", "for (;;) {}")), Folder::new());
    let command = |arguments: &str| -> Command {
        let mut command = folder.command(arguments);
        command.env("TMPDIR", temporary.path(""));
        command
    };
    let start = || {
        let mut child = command("run spin.c --engine model").stdout(Stdio::piped()).spawn().unwrap();
        assert_eq!(BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap(), "hello");
        child
    };
    let kill = |mut child: Child| child.kill().and_then(|()| child.wait()).unwrap();
    let later = || _ = Ran::of(&mut command("gemm 1x1x1 --engine model --report r.json")).succeeds();

    let live = start();
    let in_use = temporary.names();
    kill(start());
    let abandoned = temporary.names().len() - in_use.len();
    folder.write(".warpmesh-Killed.tmp", "a part of a file, where a file must have a name");
    later();
    let spared = temporary.names();
    kill(live);
    assert!(abandoned > 0 && spared == in_use, "{abandoned} {spared:?} {in_use:?}");
    later();
    assert_eq!(temporary.names(), [""; 0]);
    assert_eq!(folder.names(), ["r.json", "spin.c"]);
}

#[test]
fn a_later_run_clears_what_a_killed_build_left_in_the_cache() {
    let folder = Folder::new();
    for path in ["warpmesh/models/work/key+AbCdEf", "warpmesh/models/locks"] {
        fs::create_dir_all(folder.path(path)).unwrap();
    }
    Ran::of(folder.command("config").env("XDG_CACHE_HOME", folder.path(""))).succeeds();
    assert_eq!(folder.path("warpmesh/models/work").read_dir().unwrap().count(), 0);
}
