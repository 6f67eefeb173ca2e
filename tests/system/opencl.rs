//! `warpmesh opencl`, under Debian's clients and the host programs of `tests/opencl`.

use std::env;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{Folder, Ran, TINY, Warpmesh, repository, shared_input};

/// Debian's, which is the one that has PyOpenCL.
const PYTHON: &str = "/usr/bin/python3";

fn file(name: &str) -> PathBuf {
    repository().join("tests/opencl").join(name)
}

fn example(name: &str) -> PathBuf {
    repository().join("sim/front/opencl/examples").join(name)
}

/// A folder with the program `host`.
fn with_host(source: PathBuf, libraries: &str) -> Folder {
    let folder = Folder::new();
    folder.shell(&format!("cc -Wall -Werror -O1 -pthread -o host \"$0\" -lOpenCL {libraries}"), &[&source]).succeeds();
    folder
}

/// Runs on the model unless `options` say otherwise, and writes `report.json`.
fn opencl(folder: &Folder, options: &str, host: &str) -> Command {
    let mut command = folder.command(&format!("opencl --engine model --report report.json {options} -- {host}"));
    command.env("PYOPENCL_NO_CACHE", "1").env("PYTHONDONTWRITEBYTECODE", "1");
    command
}

fn python(folder: &Folder, options: &str, script: &str) -> Command {
    let mut command = opencl(folder, options, PYTHON);
    command.arg(file(script));
    command
}

fn kernels(folder: &Folder) -> Vec<Value> {
    folder.json("report.json")["kernels"].as_array().unwrap().clone()
}

/// Each finding's kind, and the line that it names first.
fn findings(folder: &Folder) -> Vec<(String, u64)> {
    let brief = |it: &Value| (it["kind"].as_str().unwrap().into(), it["locations"][0]["line"].as_u64().unwrap_or(0));
    folder.json("report.json")["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn a_profile_keeps_programs_apart() {
    let folder = Folder::new();
    let ran = Ran::of(&mut python(&folder, "--profile p.out --set cores=1", "namesakes.py"));
    let lines = ran.succeeds().stderr.lines().filter(|it| it.contains("program.cl@") && it.contains(":1 in k"));
    assert_eq!(lines.count(), 2, "{}", ran.stderr);
}

#[test]
fn clinfo_finds_one_platform_and_no_query_fails() {
    let ran = Ran::of(&mut opencl(&Folder::new(), "--devices 3 --set scratchpad_kib=128", "clinfo"));
    let text = ran.succeeds().stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    for words in [
        "Number of platforms 1 Platform Name warpmesh",
        "Number of devices 3",
        "Device Version OpenCL 1.2",
        "Device Type GPU",
        "Max work group size 256 Preferred work group size multiple (kernel) 8",
        "Address bits 32, Little-Endian",
        "Image support No",
        "Local memory size 131072",
    ] {
        assert!(text.contains(words), "no `{words}` in\n{}", ran.stdout);
    }
    assert!(!text.contains(": error") && !text.contains("size mismatch"), "{}", ran.stdout);
}

fn kernels_give_the_results_of_pocl(is_long: bool) {
    let folder = Folder::new();
    let long = is_long.then_some("--long");
    let mut oracle = folder.tool(PYTHON, "");
    oracle.envs([("OCL_ICD_VENDORS", "pocl.icd"), ("PYOPENCL_NO_CACHE", "1")]);
    Ran::of(oracle.arg(file("oracle.py")).args(["record", "results"]).args(long)).succeeds();
    let compared = Ran::of(python(&folder, "", "oracle.py").args(["compare", "results"]).args(long));
    assert_eq!(compared.succeeds().stdout, "warpmesh agrees\n");
}

#[test]
fn pyopencl_uses_the_whole_api() {
    Ran::of(&mut python(&Folder::new(), "--devices 2", "features.py")).ends(0, &["\nOK\n"]);
}

fn programs_are_built_or_refused(is_long: bool) {
    Ran::of(python(&Folder::new(), "--devices 2", "programs.py").args(is_long.then_some("--long")))
        .ends(0, &["\nOK\n"]);
}

fn mathematical_functions_are_within_their_limits(is_long: bool) {
    let ran = Ran::of(python(&Folder::new(), "", "precision.py").arg(if is_long { "50000" } else { "200" }));
    assert!(ran.succeeds().stdout.contains("\npow(x, y): "), "{}", ran.stdout);
}

/// `WARPMESH_OTHER_LLVM` lists folders that each have a `clang` and an `ld.lld`, as `PATH` would.
#[test]
#[ignore = "long"]
fn long_llvm_other_versions_of_clang_work() {
    let folders = env::var_os("WARPMESH_OTHER_LLVM").expect("WARPMESH_OTHER_LLVM is set");
    for tools in env::split_paths(&folders) {
        let mut tests = Command::new(env::current_exe().unwrap());
        tests.args(["opencl::", "--nocapture"]);
        let folder = Folder::with("main.cpp", "#include <stdio.h>\nint main() { printf(\"%d\\n\", 6 * 7); }");
        let (mut gemm, mut run) =
            (folder.command("gemm --engine model 16x16x16"), folder.command("run --engine model main.cpp"));
        for command in [&mut tests, &mut gemm, &mut run] {
            command.env("WARPMESH_CLANG", tools.join("clang")).env("WARPMESH_LLD", tools.join("ld.lld"));
        }
        Ran::of(&mut gemm).is_exact();
        assert!(Ran::of(&mut run).succeeds().stdout.starts_with("42\n"));
        assert!(Ran::of(&mut tests).succeeds().stdout.contains("programs_are_built_or_refused::short ... ok"));
    }
}

#[test]
fn doctor_notices_a_clang_that_builds_the_built_ins_and_no_kernel() {
    let (folder, clang) = (Folder::new(), warpmesh::sw::toolchain::find_llvm(&warpmesh::sw::toolchain::CLANG).unwrap());
    let script = r#"case "$*" in *-cl-kernel-arg-info*) echo no kernels >&2; exit 1;; esac; exec "$REAL" "$@""#;
    folder.write_script("clang", script);
    let ran = Ran::of(folder.command("doctor").env("WARPMESH_CLANG", folder.path("clang")).env("REAL", clang));
    let line = ran.ends(2, &[]).stdout.lines().find(|it| it.contains("OpenCL")).unwrap();
    assert!(line.starts_with("PROBLEM") && line.contains("no kernels"), "{line}");
}

#[test]
fn private_memory_follows_its_setting() {
    let folder = Folder::new();
    let deep = |kib| Ran::of(python(&folder, &format!("--devices 2 --set stack_kib={kib}"), "limits.py").arg("deep"));
    deep(11).ends(1, &["`deep` at program.cl:2 needs 120", "the limit is 11264; set `stack_kib` to at least 12"]);
    assert_eq!(deep(12).succeeds().stdout, "[   0 3000 6000]\n");
}

#[test]
fn an_overflow_that_the_compiler_cannot_foresee_is_a_fault() {
    let folder = Folder::new();
    let grow = |kib| Ran::of(python(&folder, &format!("--devices 2 --set stack_kib={kib}"), "limits.py").arg("grow"));
    grow(8).ends(1, &["stack overflow", "`stack_kib`", "of the kernel `grow`"]);
    assert_eq!(findings(&folder), [("fault".into(), 11)]);
    assert_eq!(grow(10).succeeds().stdout, "[1 0 0]\n");
}

#[test]
fn two_devices_that_write_one_byte_race() {
    let folder = Folder::new();
    let ran = Ran::of(python(&folder, "--devices 2", "limits.py").arg("race"));
    ran.ends(1, &["devices 0 and 1 have both written byte 4 of `it`", "`count` at program.cl:1"]);
    assert_eq!(findings(&folder)[0].0, "race");
}

#[test]
fn a_kernel_with_many_arguments_keeps_its_lines() {
    let folder = Folder::new();
    Ran::of(python(&folder, "--devices 2", "limits.py").arg("many")).ends(1, &["0x00000004"]);
    assert_eq!(findings(&folder), [("fault".into(), 8)]);
}

#[test]
fn kernels_that_nobody_waits_for_run_as_the_host_exits() {
    let folder = with_host(file("host.c"), "");
    let ran = Ran::of(&mut opencl(&folder, "", "./host leaves"));
    assert_eq!(ran.ends(0, &["ended before 1 of its kernels had"]).stdout, "passed\ngoodbye\ngoodbye\n");
    assert_eq!(kernels(&folder).len(), 2);
}

#[test]
fn text_that_does_not_fit_fails_its_kernel() {
    let folder = with_host(file("host.c"), "");
    let ran = Ran::of(&mut opencl(&folder, "", "./host chatter"));
    assert!(ran.ends(1, &["`chatter` at program.cl:11 printed more than"]).stdout.ends_with(" passed\n"));
}

#[test]
#[ignore = "needs ../shared/inputs"]
fn shared_ventus_header_describes_the_launches() {
    let header = shared_input("ventus.h");
    let ran = Ran::of(python(&Folder::new(), "", "ventus.py").arg(header.parent().unwrap()));
    assert_eq!(ran.succeeds().stdout, "here\n");
}

#[test]
fn the_check_names_the_lines_of_faulty_kernels() {
    let folder = Folder::new();
    Ran::of(python(&folder, "--check", "faulty.py").args(["correct"; 2])).ends(0, &["the check found nothing"]);
    let faulty =
        [("overrun", "out-of-bounds"), ("unwritten", "uninitialized"), ("neighbours", "race"), ("no_barrier", "race")];
    for ((name, kind), line) in faulty.into_iter().zip(5..) {
        Ran::of(python(&folder, "--check", "faulty.py").arg(name)).ends(1, &["program.cl"]);
        assert!(findings(&folder).contains(&(kind.into(), line)), "{name}: {:?}", findings(&folder));
    }
}

#[test]
fn local_memory_works_on_the_rtl() {
    let folder = Folder::new();
    let ran = Ran::of(python(&folder, &format!("--engine rtl {TINY} --check"), "faulty.py").arg("correct"));
    assert_eq!(ran.succeeds().stdout, "1 0.500000\n".repeat(2));
    assert_eq!(folder.json("report.json")["traffic"]["shared_written"], 32 * 4);
}

#[test]
fn hosts_may_make_mistakes_use_threads_and_fork() {
    let folder = with_host(file("host.c"), "");
    for (case, words) in [
        ("mistakes", "bytes of private memory for a work-item, and the limit is 8192"),
        ("threads", "in 80 launches"),
        ("callbacks", "count: "),
        ("forks", "ended before 1 of its kernels had"),
    ] {
        let ran = Ran::of(&mut opencl(&folder, "--deadlock-after 600", &format!("./host {case}")));
        assert_eq!(ran.ends(0, &[words]).stdout, "passed\n");
    }
}

#[test]
fn failures_reach_both_the_host_and_the_report() {
    let folder = with_host(file("host.c"), "");
    for (case, kind, line, words) in [
        ("fault", "fault", 4, "0x00000004"),
        ("leaves_a_fault", "fault", 4, "0x00000004"),
        ("spin", "cycle-limit", 5, "spin"),
        ("deadlock", "deadlock", 7, "pipe_"),
        ("deadlock_with_callback", "deadlock", 7, "pipe_"),
    ] {
        let ran = Ran::of(&mut opencl(&folder, "--max-cycles 1e5 --deadlock-after 0", &format!("./host {case}")));
        assert!(ran.ends(1, &[words]).stdout.ends_with("passed\n"), "{}", ran.stderr);
        assert_eq!(findings(&folder), [(kind.into(), line)]);
    }
    Ran::of(&mut opencl(&folder, "", "./host crash")).ends(1, &["SIGKILL"]);
    assert_eq!((kernels(&folder).len(), &folder.json("report.json")["exit_status"]), (20, &137.into()));
}

#[test]
fn a_signal_ends_the_wait_and_the_report_is_written() {
    let folder = with_host(file("host.c"), "");
    for signal in ["-TERM", "-INT", "-KILL"] {
        let mut command = opencl(&folder, "", "./host spin");
        let mut child =
            command.env("TMPDIR", folder.path("")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(lines.next().unwrap(), "started");
        folder.shell(&format!("kill {signal} {}", child.id()), &[]).succeeds();
        // A host that is left alive gets an error.
        assert_eq!(lines.next().as_deref(), (signal != "-TERM").then_some("passed"), "{signal}");
        child.wait().unwrap();
        if signal == "-TERM" {
            assert_eq!(folder.json("report.json")["exit_status"], 128 + 15);
        }
    }
}

fn clblast_is_exact(is_long: bool) {
    let folder = with_host(file("clblast.c"), "-lclblast");
    let mut sets = vec!["vectors".to_owned(), "direct".into(), "default".into()];
    for (set, widths, usual) in [("local", 5, 4), ("registers", 5, 16), ("shuffles", 4, 2)] {
        let widths = (0..widths).map(|log| 1 << log).filter(|&it| is_long || it == usual);
        sets.extend(widths.map(|it| format!("{set} {it}")));
    }
    for set in sets {
        assert_eq!(Ran::of(&mut opencl(&folder, "", &format!("./host {set}"))).succeeds().stdout, "exact\n");
        let count =
            |name: &str| kernels(&folder).iter().filter(|it| it["kernel"].as_str().unwrap().starts_with(name)).count();
        let expected = match &set[..] {
            "vectors" => (0, 0),
            "direct" => (11, 11),
            _ => (11, 0),
        };
        assert_eq!((count("Xgemm"), count("XgemmDirect")), expected, "{set}");
    }
}

/// It takes sub-groups to have 8 work-items wherever it finds Intel's extension.
#[test]
fn clblast_is_exact_with_other_warps() {
    let folder = with_host(file("clblast.c"), "-lclblast");
    for lanes in ["lanes=16", "lanes=4 --set warps=16"] {
        let ran = Ran::of(&mut opencl(&folder, &format!("--set {lanes}"), "./host shuffles 2 64x64x16"));
        assert_eq!(ran.succeeds().stdout, "exact\n");
    }
}

/// Sends 8 KiB, and returns the bytes per cycle.
fn send(folder: &Folder, options: &str, arguments: &str, kernels: &[PathBuf]) -> f64 {
    let mut command = opencl(folder, &format!("--devices 2 {options}"), &format!("./host --kib 8 {arguments}"));
    let ran = Ran::of(command.args(kernels));
    assert!(ran.succeeds().stdout.starts_with("verified "), "{}", ran.stdout);
    ran.stdout.lines().find_map(|line| line.split_once(" bytes per cycle")).unwrap().0.parse().unwrap()
}

#[test]
#[ignore = "needs ../shared/inputs"]
fn shared_channel_benchmark_runs_in_every_build() {
    let source = shared_input("channel_bench.cl");
    let folder = with_host(example("channels.c"), "");
    let cases = ["--vec 2 --depth 1 --pad 3", "--vec 6 --depth 0 --legacy", "--vec 32 --depth 64"];
    for (case, form) in cases.iter().flat_map(|case| [(case, ""), (case, "--ndr")]) {
        send(&folder, "--check", &format!("{case} {form}"), std::slice::from_ref(&source));
    }
    let binaries = ["1", "2"].map(|side| {
        Ran::of(folder.command(&format!("cc -DFPGA_{side} -DVEC=8 -o {side}.aocx")).arg(&source)).succeeds();
        folder.path(&format!("{side}.aocx"))
    });
    send(&folder, "", "", &binaries);
}

#[test]
fn the_link_sets_the_bandwidth_and_runs_repeat() {
    let folder = with_host(example("channels.c"), "");
    let rate = |options| send(&folder, options, "--ndr --vec 32", &[example("channels.cl")]);
    let (narrow, distant) = (rate("--link-bytes-per-cycle 1"), rate("--link-latency 5000"));
    let usual = rate("--timeline timeline.json --timeline timeline.svg");
    assert!((0.5..1.0).contains(&narrow) && narrow < usual && distant < usual / 2.0, "{narrow} {distant} {usual}");
    let first = kernels(&folder);
    assert_eq!((rate(""), kernels(&folder)), (usual, first));

    let timeline = folder.json("timeline.json");
    let count = |name: &str| timeline["traceEvents"].as_array().unwrap().iter().filter(|it| it["name"] == name).count();
    assert!(count("send") == 2 && count("receive") == 2 && count("channel") > 0);
    assert!(folder.text("timeline.svg").contains(">device 1<"));
}

#[test]
#[ignore = "long, and needs ../shared/inputs"]
fn long_opencl_shared_channel_benchmark_runs_at_every_size() {
    let (folder, source) = (with_host(example("channels.c"), ""), [shared_input("channel_bench.cl")]);
    for (vec, depth) in [2, 4, 8, 16, 64].into_iter().flat_map(|vec| [1, 16, 256].map(|depth| (vec, depth))) {
        for form in ["", "--ndr"] {
            send(&folder, "--check", &format!("--vec {vec} --depth {depth} --iterations 2 {form}"), &source);
        }
    }
}

warpmesh_testing::tiers! {
    long_opencl:
    kernels_give_the_results_of_pocl,
    programs_are_built_or_refused,
    mathematical_functions_are_within_their_limits,
    clblast_is_exact,
}
