//! `--check`: the faulty programs and their twins, the Virgo kernel's defects, the bundled kernels, and `--shuffle`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::matrix::Matrix;
use crate::support::{Folder, Ran, Warpmesh, repository};
use crate::virgo::with_kernel;

const BUILDS: [&str; 4] = ["-O2", "-O2 --compiler gcc", "-O0", "-O0 --compiler gcc"];

#[derive(Debug, PartialEq, Deserialize)]
struct Finding {
    kind: String,
    message: String,
    locations: Vec<Location>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Location {
    file: PathBuf,
    line: usize,
}

impl Finding {
    fn lines(&self) -> Vec<usize> {
        self.locations.iter().map(|it| it.line).collect()
    }
}

/// The findings of a checked run, whose exit status and standard error must agree with them.
#[track_caller]
fn check(folder: &Folder, arguments: &str) -> Vec<Finding> {
    let ran = folder.warpmesh(&format!("{arguments} --check --report report.json"));
    let findings = Vec::<Finding>::deserialize(&folder.json("report.json")["findings"]).unwrap();
    match &findings[..] {
        [] => ran.ends(0, &["the check found nothing"]),
        some => ran.ends(1, &some.iter().map(|it| it.message.as_str()).collect::<Vec<_>>()),
    };
    findings
}

#[track_caller]
fn is_clean(folder: &Folder, arguments: &str) {
    let findings = check(folder, arguments);
    assert!(findings.is_empty(), "{arguments}\n{}", findings[0].message);
}

/// A folder with a link to `tests`.
fn with_tests() -> Folder {
    let folder = Folder::new();
    folder.link("tests", repository().join("tests"));
    folder
}

fn sources(folder: &str, prefix: &str) -> Vec<String> {
    let names = repository().join(folder).read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let sources = names.filter(|it| it.starts_with(prefix) && warpmesh_sw::is_source(Path::new(it)));
    let sources: BTreeSet<_> = sources.map(|it| format!("{folder}/{it}")).collect();
    assert!(!sources.is_empty());
    sources.into_iter().collect()
}

/// Runs a faulty program and its twin, as `tests/faulty/README.md` describes.
fn judge(folder: &Folder, source: &str, build: &str) {
    let text = fs::read_to_string(folder.path(source)).unwrap();
    let said = |label| text.lines().filter_map(move |line| line.strip_prefix(label));
    let marks: BTreeSet<_> =
        text.lines().zip(1..).filter_map(|(it, line)| Some((it.split_once("// <- ")?.1, line))).collect();
    let run = format!("run {source} {build} --cflag=-Wall --cflag=-Werror {}", said("// run: ").collect::<String>());

    let findings = check(folder, &format!("{run} --engine model"));
    let all: String = findings.iter().map(|it| format!("\n{}: {}", it.kind, it.message)).collect();
    let kinds: BTreeSet<_> = marks.iter().map(|it| it.0).chain(said("// finds: ")).collect();
    assert_eq!(findings.iter().map(|it| it.kind.as_str()).collect::<BTreeSet<_>>(), kinds, "{run}{all}");
    let mut named = BTreeSet::new();
    for Finding { kind, locations, .. } in &findings {
        let lines = locations.iter().map(|it| (kind.as_str(), if it.file.ends_with(source) { it.line } else { 0 }));
        assert!(lines.clone().next().is_none_or(|first| marks.contains(&first)), "{run}{all}");
        named.extend(lines);
    }
    assert!(marks.is_subset(&named), "{run}{all}");
    said("// says: ").for_each(|words| assert!(all.contains(words), "no `{words}` from {run}{all}"));
    is_clean(folder, &format!("{run} --engine model -DFIXED"));

    if said("// engines: ").eq(["both"]) {
        let places = |all: Vec<Finding>| Vec::from_iter(all.into_iter().map(|it| (it.kind, it.locations)));
        assert_eq!(places(check(folder, &run)), places(findings), "{run}");
        is_clean(folder, &format!("{run} -DFIXED"));
    }
}

/// Goes on after a failure, so that one run names them all.
fn judge_all(prefix: &str, is_long: bool) {
    let (folder, mut failures) = (with_tests(), Vec::new());
    for (index, source) in sources("tests/faulty", prefix).into_iter().enumerate() {
        // GCC takes half the time.
        for build in if is_long { &BUILDS } else { &BUILDS[usize::from(index % 10 != 1)..][..1] } {
            if std::panic::catch_unwind(|| judge(&folder, &source, build)).is_err() {
                failures.push(format!("{source} {build}"));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// Every level of optimisation with both compilers and for both processors, or else a few of those.
fn pointer_builds(is_long: bool) -> Vec<String> {
    let levels = ["2", "0", "s", "3", "1"].into_iter().enumerate();
    let tools = ["gcc", "clang", "gcc --target rv64", "clang --target rv64"].into_iter().enumerate();
    let all = levels.flat_map(|level| tools.clone().map(move |tool| (level, tool)));
    let chosen = all.filter(|((level, _), (tool, _))| is_long || level == tool);
    chosen.map(|((_, level), (_, tool))| format!("-O{level} --compiler {tool}")).collect()
}

fn pointers_are_followed_in_every_build(is_long: bool) {
    let folder = with_tests();
    for build in pointer_builds(is_long) {
        judge(&folder, "tests/faulty/pointers_astray.c", &build);
        is_clean(&folder, &format!("run tests/faulty/correct/pointers.c {build} --engine model"));
    }
}

#[test]
fn a_compiled_file_keeps_what_the_check_needs_and_runs_alike_without_it() {
    let folder = with_tests();
    folder.warpmesh("cc tests/faulty/bounds_next_global.c -o next.elf").succeeds();
    folder.warpmesh("run next.elf --engine model --report plain.json").succeeds();
    assert_eq!(check(&folder, "run next.elf --engine model")[0].lines()[0], 9);
    assert_eq!(folder.json("report.json")["cycles"], folder.json("plain.json")["cycles"]);
}

#[test]
fn a_bad_free_ends_any_run_and_the_check_says_why() {
    let cases = [
        ("free(p); free(p);", "double free of 0x", "freed at bad.c:5"),
        ("free(p); p = realloc(p, 9);", "double free of 0x", "allocated at bad.c:4"),
        ("free(p + 4);", "invalid free of 0x", "16 bytes into a heap block of 32 bytes"),
        ("p = table; free(p);", "invalid free of 0x", "the start of `table`"),
        ("((volatile int *)p)[8] = 1; free(p);", "write of 0x", "just past the end of a heap block of 32 bytes"),
    ];
    for (index, (statements, headline, words)) in cases.into_iter().enumerate() {
        let start = "#include <stdlib.h>\nint table[8];\nint main(void) {\n  int *volatile p = malloc(32);";
        let folder = Folder::with("bad.c", format!("{start}\n  {statements}\n}}"));
        let run = "run bad.c --engine model --set cores=1 --compiler gcc";
        if index == 0 {
            assert!(folder.warpmesh(run).ends(1, &["134"]).stdout.starts_with("free: not a block in use"));
        }
        let [Finding { message, .. }] = &check(&folder, run)[..] else { panic!("{statements}") };
        assert!(message.starts_with(headline) && message.contains(words), "{message}");
    }
}

#[test]
fn a_program_may_bring_its_own_allocator() {
    let own_malloc =
        "char pool[64]; size_t used; void *malloc(size_t bytes) { return pool + (used += bytes) - bytes; }";
    let own_sbrk =
        "char pool[512]; size_t used; void *sbrk(ptrdiff_t bytes) { return pool + (used += bytes) - bytes; }";
    let main = "int main(void) { char *volatile p = calloc(8, 1); int is_own = p - pool < sizeof pool; free(p); \
                return !is_own; }";
    for own in [own_malloc, own_sbrk] {
        let folder = Folder::with("own.c", format!("#include <stddef.h>\n#include <stdlib.h>\n{own}\n{main}"));
        is_clean(&folder, "run own.c --engine model --set cores=1 --compiler gcc");
    }
}

/// Stores to every `step`th byte of `bytes` from `start`, with the process's address space limited.
fn store_under_cap(mib: u32, start: &str, [bytes, step]: [u32; 2]) -> Ran {
    let stores = format!("for (unsigned i = 0; i < {bytes}; i += {step}) ((volatile int *){start})[i / 4] = 1;");
    let folder = Folder::with("pages.c", format!("int array[16 << 20];\nint main(void) {{\n{stores}\n}}"));
    folder.warpmesh("cc pages.c --set cores=1 --compiler gcc -o pages.elf").succeeds();
    let script = format!("ulimit -v {} && exec \"$0\" run pages.elf --set cores=1 --engine model --check", mib << 10);
    folder.shell(&script, &[&env!("CARGO_BIN_EXE_warpmesh")])
}

fn stray_stores_take_no_shadow_memory(is_long: bool) {
    let (cap, bytes, step) = if is_long { (4000, 1536 << 20, 4096) } else { (500, 64 << 20, 128) };
    let ran = store_under_cap(cap, "0x90000000", [bytes, step]);
    ran.ends(1, &["out-of-bounds: write of 0x90000000", "pages.c:3"]);
}

#[test]
fn shadow_memory_follows_what_is_touched_and_its_end_is_an_error() {
    store_under_cap(500, "array", [64 << 20, 4096]).ends(0, &["the check found nothing"]);
    store_under_cap(500, "array", [64 << 20, 128]).ends(2, &["the check has run out of memory"]);
}

#[test]
fn sound_idioms_draw_no_finding() {
    let folder = with_tests();
    for source in sources("tests/faulty/correct", "") {
        for (seed, build) in BUILDS.into_iter().enumerate() {
            let shuffle = if seed % 3 == 0 { String::new() } else { format!("--shuffle --seed {seed}") };
            is_clean(&folder, &format!("run {source} {build} {shuffle} --engine model --max-cycles 2e7"));
        }
    }
}

/// The kernels' own tests run under the checker too, on every preset. These add the memory that the commands declare.
fn the_bundled_gemm_draws_no_finding(is_long: bool) {
    let folder = Folder::with("bias.npy", Matrix::from_fn(1, 83, |_, column| column as f64).npy("<f4"));
    let presets = ["virgo-fp32", "gemmini-int8", "virgo-fp16", "virgo-attention", "fpga-small"];
    for preset in &presets[..if is_long { presets.len() } else { 1 }] {
        let activation = if preset.starts_with("virgo") { "swish" } else { "relu" };
        let choices = ["--bias bias.npy", "--transpose-a", "--transpose-b", &format!("--activation {activation}")];
        for set in if is_long { 0..16 } else { 15..16 } {
            let options: Vec<_> = (0..choices.len()).filter(|it| set >> it & 1 != 0).map(|it| choices[it]).collect();
            let machine = format!("--config {preset} --set clusters={} --engine model", [2, 1, 8][set % 3]);
            is_clean(&folder, &format!("gemm 141x83x77 {machine} {}", options.join(" ")));
        }
    }
}

fn the_bundled_attention_draws_no_finding(is_long: bool) {
    let machines =
        ["virgo-attention", "virgo-attention --set clusters=2 --causal", "virgo-fp32 --set clusters=3 --shuffle"];
    for machine in &machines[..if is_long { machines.len() } else { 1 }] {
        is_clean(&Folder::new(), &format!("attention 150x40 --config {machine} --engine model"));
    }
}

#[test]
#[ignore = "needs ../shared/inputs"]
fn shared_virgo_kernels_defects_are_found() {
    let folder = with_kernel();
    for (compiler, engine) in [("clang", "rtl"), ("gcc", "model")] {
        folder.warpmesh(&format!("cc virgo_gemm.cpp --compiler {compiler} -o {compiler}.elf")).succeeds();
        let run = format!("run {compiler}.elf");
        let findings = check(&folder, &format!("{run} --gemm 128x128x128 --engine {engine}"));
        let has = |kind: &str, lines: &[usize], words: &str| {
            let is_it = |it: &Finding| it.kind == kind && lines.iter().all(|line| it.lines().contains(line));
            assert!(findings.iter().any(|it| is_it(it) && it.message.contains(words)), "{run}: {findings:#?}");
        };
        has("uninitialized", &[89, 337], "read of C[");
        has("out-of-bounds", &[89, 382], "past the end of C");
        has("out-of-bounds", &[91, 382], "to 0xc00180fc");
        has("race", &[91, 382, 389], "past the end of C");
        has("race", &[370, 407], "wait for the unit");
        let is_expected = |it: &Finding| it.kind != "bad-command" && [89, 91, 370].contains(&it.lines()[0]);
        assert!(findings.iter().all(is_expected), "{run}: {findings:#?}");

        let findings = check(&folder, &format!("{run} --gemm 256x256x256 --engine model"));
        for stride in ["0 bytes apart", "4 bytes apart"] {
            let words = format!("are {stride} by the loop's stride, but 1024 by the load configuration");
            let is_it = |it: &Finding| it.kind == "bad-command" && it.lines()[0] == 314 && it.message.contains(&words);
            assert!(findings.iter().any(is_it), "{run}: {findings:#?}");
        }
    }
}

#[test]
fn a_shuffle_makes_a_hidden_race_bite_and_replays_it() {
    let folder = with_tests();
    folder.warpmesh("cc tests/faulty/race_hidden_by_timing.c -o racy.elf").succeeds();
    let printed = |options: &str, words: &[&str]| {
        let ran = folder.warpmesh(&format!("run racy.elf --engine model --report report.json {options}"));
        (ran.ends(0, words).stdout.clone(), folder.json("report.json")["cycles"].clone())
    };
    assert_eq!(printed("", &[]).0, "42\n");
    let mut shuffles = (0..50).map(|seed| format!("--shuffle --seed {seed}"));
    let (options, bitten) =
        shuffles.find_map(|it| Some((it.clone(), printed(&it, &[&it]))).filter(|it| it.1.0 == "0\n")).unwrap();
    assert_eq!(printed(&options, &[]), bitten);
    assert_eq!(check(&folder, &format!("run racy.elf --engine model {options}"))[0].kind, "race");
    assert_eq!(folder.json("report.json")["cycles"], bitten.1, "checking changes no timing");
}

#[test]
fn without_debug_information_a_finding_gives_function_and_pc() {
    let findings = check(&with_tests(), "run tests/faulty/race_counter.c --engine model --cflag=-g0");
    let Finding { message, locations, .. } = &findings[0];
    assert!(["`totals+20`", "at pc 0x8000", "task"].iter().all(|it| message.contains(it)), "{message}");
    assert_eq!(locations, &[]);
}

#[test]
fn repeats_are_counted_and_the_list_is_bounded() {
    let lines: String = (0..60).map(|_| "for (int i = 0; i < 3; i++) ((volatile int *)0xB0000000)[i];\n").collect();
    let folder = Folder::with("many.c", format!("int main(void) {{\n{lines}}}"));
    let findings = check(&folder, "run many.c --engine model");
    assert_eq!(findings.iter().map(Finding::lines).collect::<Vec<_>>(), (2..52).map(|it| [it]).collect::<Vec<_>>());
    let ending = "12 times, from 0xb0000000 to 0xb0000008\n  further findings that are not listed: 10";
    assert!(findings[49].message.ends_with(ending), "{}", findings[49].message);
}

warpmesh_testing::tiers! {
    long_check:
    races_between_threads = judge_all("race_"),
    races_with_the_unit = judge_all("unit_"),
    accesses_out_of_bounds = judge_all("bounds_"),
    pointers_are_followed_in_every_build,
    stray_stores_take_no_shadow_memory,
    uses_of_unwritten_bytes = judge_all("unwritten_"),
    deadlocks = judge_all("deadlock_"),
    bad_commands = judge_all("command_"),
    the_bundled_gemm_draws_no_finding,
    the_bundled_attention_draws_no_finding,
}
