//! `--profile`, and the regions that a program names.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Folder, TINY, Warpmesh};

/// Line 8 multiplies by a `double`, in a function that is inlined into one that is called.
const SLOW: &str = r#"#include <common.h>
#include <vx_intrinsics.h>
#include <vx_spawn.h>

float x[256], y[256];

static inline float scaled(float value) {
  return value * 0.1;
}

__attribute__((noinline)) static int depth(int n) { return n < 2 ? n : depth(n - 1) * 3 + depth(n - 2); }

__attribute__((noinline)) static void scale(int id) {
  for (int i = 0; i < 8; i++) y[id] += scaled(x[id] + i + id);
}

static void task(int id, void *unused) {
  WM_REGION_BEGIN("scale <all>");
  scale(id);
  WM_REGION_END("scale <all>");
  if (id % 2) x[id] = depth(id % 5);
}

int main(void) {
  WM_REGION_BEGIN("whole");
  vx_spawn_tasks(256, task, 0);
  WM_REGION_END("whole");
  WM_REGION_END("never begun");
}"#;

/// A file in Callgrind's format.
struct Callgrind {
    /// By event.
    summary: BTreeMap<String, u64>,
    /// By function and line, and then by event.
    own: BTreeMap<(String, u64), BTreeMap<String, u64>>,
    /// By caller and callee: the calls, and their first event.
    calls: BTreeMap<(String, String), (u64, u64)>,
}

impl Callgrind {
    fn parse(text: &str) -> Self {
        let header = |key: &str| text.lines().find_map(|it| it.strip_prefix(key)).unwrap().split_whitespace();
        let figures = |words: &mut dyn Iterator<Item = &str>| {
            BTreeMap::from_iter(
                header("events:").map(|it| (it.into(), words.next().map_or(0, |it| it.parse().unwrap()))),
            )
        };
        let mut it = Self { summary: figures(&mut header("summary:")), own: BTreeMap::new(), calls: BTreeMap::new() };
        let (mut names, mut function, mut callee, mut count) = (BTreeMap::new(), String::new(), String::new(), None);
        for line in text.lines() {
            let mut name = |spelt: &str| {
                let (number, name) = spelt.split_once(' ').unwrap_or((spelt, ""));
                names.entry(number.to_owned()).or_insert(name.to_owned()).clone()
            };
            let mut words = line.split([' ', '=']);
            match line.split_once('=') {
                Some(("fn", spelt)) => function = name(spelt),
                Some(("cfn", spelt)) => callee = name(spelt),
                Some(("calls", _)) => count = words.nth(1).map(|it| it.parse::<u64>().unwrap()),
                _ if line.starts_with(|it: char| it.is_ascii_digit()) => {
                    let (line, figures) = (words.next().unwrap().parse().unwrap(), figures(&mut words));
                    if let Some(count) = count.take() {
                        let call = it.calls.entry((function.clone(), callee.clone())).or_default();
                        *call = (call.0 + count, call.1 + figures["active"]);
                    } else {
                        let own = it.own.entry((function.clone(), line)).or_default();
                        figures.into_iter().for_each(|(event, count)| *own.entry(event).or_default() += count);
                    }
                }
                _ => {}
            }
        }
        it
    }

    fn sum(&self, event: &str, is_counted: impl Fn(&str) -> bool) -> u64 {
        self.own.iter().filter(|it| is_counted(&it.0.0)).map(|it| it.1[event]).sum()
    }
}

/// Runs a command with and without a profile, and checks the profile's totals against the report's.
#[track_caller]
fn profile(folder: &Folder, command: &str) -> (Callgrind, Value, String) {
    let (command, rest) =
        command.split_once(" -- ").map_or((command, String::new()), |it| (it.0, format!("-- {}", it.1)));
    folder.warpmesh(&format!("{command} --report plain.json {rest}")).succeeds();
    let said = folder.warpmesh(&format!("{command} --report r.json --profile p.out {rest}")).succeeds().stderr.clone();
    let (file, report) = (Callgrind::parse(&folder.text("p.out")), folder.json("r.json"));
    for field in ["cycles", "warp_cycles", "mesh_cycles", "regions"] {
        assert_eq!(report[field], folder.json("plain.json")[field], "{command}: a profile has changed {field}");
    }
    let of_unit = [
        ("unit_macs", &report["events"]["unit_macs"]),
        ("mesh_busy", &report["mesh_cycles"]["busy"]),
        ("dma_read", &report["traffic"]["dma_read"]),
        ("dma_written", &report["traffic"]["dma_written"]),
    ];
    let of_warps = report["warp_cycles"].as_object().unwrap().iter().map(|(event, total)| (&**event, total));
    for (event, total) in of_warps.chain(of_unit) {
        assert_eq!(
            [file.summary[event], file.sum(event, |_| true)],
            [total.as_u64().unwrap(); 2],
            "{command}: {event}"
        );
    }
    (file, report, said)
}

#[test]
fn an_accidental_double_is_the_hottest_line() {
    let folder = Folder::with("k.c", SLOW);
    for compiler in ["clang", "gcc"] {
        let (file, _, said) = profile(&folder, &format!("run k.c --engine model --compiler {compiler}"));
        let hottest = said.lines().find(|it| it.starts_with("hottest lines")).unwrap();
        assert!(hottest.contains("% k.c:8 in scaled, calling __muldf3"), "{said}");

        let call = |caller: &str, callee: &str| file.calls[&(caller.into(), callee.into())];
        assert_eq!(call("task", "scale").0, 32, "each warp calls it once");
        assert_eq!(call("scaled", "__muldf3").0, 32 * 8);
        let inside = file.sum("active", |it| it == "scale") + call("scale", "scaled").1;
        assert_eq!(call("task", "scale").1, inside, "a call costs what its callee does");
        assert_eq!(call("task", "depth").1, file.sum("active", |it| it == "depth"), "recursion counts once");
    }
    let annotated = folder.run("callgrind_annotate", "--inclusive=yes --show=active p.out");
    let line = annotated.succeeds().stdout.lines().find(|it| it.contains("=> ") && it.contains("__muldf3"));
    assert!(line.is_some_and(|it| it.contains("(256x)")), "{}", annotated.stdout);
    assert!(annotated.stderr.is_empty() && !annotated.stdout.contains("/k.c"), "{}", annotated.stderr);
}

#[test]
fn the_units_work_goes_to_the_line_that_issued_it() {
    let source = "#include <include/gemmini.h>
        elem_t a[DIM][DIM], c[DIM][DIM];
        __attribute__((noinline)) void fetch(void) { gemmini_config_ld(sizeof a[0]); gemmini_mvin(a, 0); }
        __attribute__((noinline)) void keep(void) { gemmini_config_st(sizeof c[0]); gemmini_mvout(c, 0); }
        int main(void) { fetch(); fetch(); keep(); gemmini_fence(); }";
    for machine in ["--target rv64", "--set cores=1"] {
        let (file, report, _) = profile(&Folder::with("k.c", source), &format!("run k.c --engine model {machine}"));
        assert!(report["traffic"]["dma_read"].as_u64() > Some(0));
        assert_eq!(file.sum("commands", |_| true), 6);
        assert_eq!([file.sum("dma_read", |it| it == "keep"), file.sum("dma_written", |it| it == "fetch")], [0; 2]);
        assert_eq!(file.sum("commands", |it| it == "main" || it == "(stopped warps)"), 0);
    }
}

#[test]
fn the_totals_are_the_reports_for_every_kind_of_run() {
    let folder = Folder::with("k.c", SLOW);
    folder.link("examples", crate::support::repository().join("examples"));
    for command in [
        &format!("gemm 37x21x19 --activation swish {TINY}"),
        "gemm 70x50x90 --transpose-a --engine model --set clusters=2 --set cores=2",
        "gemm 33x50x47 --config gemmini-int8 --transpose-b",
        "infer examples/fashion.onnx --input examples/shirt.npy --config gemmini-int8",
        "attention 64x16 --config virgo-attention --engine model --shuffle",
    ] {
        profile(&folder, command);
    }
    let report = folder.warpmesh("run k.c --engine model --max-cycles 5000 --profile p.out --report r.json");
    report.ends(1, &["cycle-limit", "hottest lines"]);
    let file = Callgrind::parse(&folder.text("p.out"));
    assert_eq!(file.summary["active"] + file.summary["stopped"], 32 * 5000);
}

#[test]
fn regions_appear_in_the_report_and_the_timeline() {
    let folder = Folder::with("k.c", SLOW);
    let ran = folder.warpmesh("run k.c --engine model --report r.json --timeline t.json --timeline t.svg");
    ran.ends(0, &["regions       whole: ", "scale <all>: ", "32 entries"]);
    let (report, number) = (folder.json("r.json"), |value: &Value| value.as_u64().unwrap());
    let [whole, scale, never] = &report["regions"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!([&whole["entries"], &scale["entries"], &never["entries"], &never["cycles"]].map(number), [4, 32, 0, 0]);
    let [all, outer, inner] = [&report, whole, scale].map(|it| number(&it["cycles"]));
    assert!(inner < outer && outer < all && (16 * inner..=32 * inner).contains(&number(&scale["warp_cycles"])));

    let events = folder.json("t.json")["traceEvents"].as_array().unwrap().clone();
    let track = &events.iter().find(|it| it["args"]["name"] == "scale <all>").unwrap()["tid"];
    let slices = events.iter().filter(|it| it["tid"] == *track && it["name"] == "inside");
    assert_eq!(slices.map(|it| number(&it["dur"])).sum::<u64>(), inner);
    assert!(folder.text("t.svg").contains(">scale &lt;all&gt;<"));

    folder.warpmesh("run k.c --engine model --report plain.json").succeeds();
    assert_eq!(folder.json("plain.json")["regions"], report["regions"]);
}

#[test]
fn a_region_lasts_until_its_last_lane_leaves() {
    let source = r#"#include <common.h>
        #include <vx_spawn.h>
        volatile int out[8];
        static void task(int id, void *unused) {
            WM_REGION_BEGIN("work");
            if (id == 3) for (int i = 0; i < 1000; i++) out[id] += i;
            WM_REGION_END("work");
            out[id] = 1;
        }
        int main(void) { vx_spawn_tasks(8, task, 0); }"#;
    let folder = Folder::with("k.c", source);
    folder.warpmesh("run k.c --engine model --set cores=1 --compiler gcc --report r.json").succeeds();
    let report = folder.json("r.json");
    let [inside, all] = [&report["regions"][0], &report].map(|it| it["cycles"].as_u64().unwrap());
    assert!((all * 9 / 10..all).contains(&inside), "{inside} of {all}");
}
