//! The account of cycles, and `--timeline`.

use std::collections::BTreeMap;

use quick_xml::events::Event;
use serde_json::Value;

use crate::support::{Folder, TINY, Warpmesh};

/// Warps that change between running and waiting for shared memory, for as long as they are let.
const RESTLESS: &str = "
    #include <vx_spawn.h>
    static void task(int id, void *unused) {
        for (volatile int *word = (volatile int *)0xFF000000 + id;;) *word += 1;
    }
    int main(void) { vx_spawn_tasks(256, task, 0); }";

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is not a count"))
}

fn sum(parts: &Value) -> u64 {
    parts.as_object().unwrap().values().map(number).sum()
}

/// By process and thread, the cycles in each state that a trace shows. Slices must be in order and apart.
fn tracks(trace: &Value) -> BTreeMap<String, BTreeMap<String, u64>> {
    let (mut tracks, mut names, mut ends) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for event in trace["traceEvents"].as_array().unwrap() {
        let (pid, tid) = (number(&event["pid"]), event["tid"].as_u64());
        if event["ph"] == "M" {
            let process = names.get(&(pid, None)).map_or(String::new(), |it| format!("{it}, "));
            names.insert((pid, tid), process + event["args"]["name"].as_str().unwrap());
            tracks.extend(tid.map(|_| (names[&(pid, tid)].clone(), BTreeMap::new())));
            continue;
        }
        let (start, cycles) = (number(&event["ts"]), number(&event["dur"]));
        assert!(cycles > 0 && ends.insert(tid, start + cycles).unwrap_or(0) <= start, "{event}");
        let track = tracks.get_mut(&names[&(pid, tid)]).unwrap();
        let mut count = |state: &str, cycles| *track.entry(state.to_owned()).or_default() += cycles;
        match event["args"].as_object() {
            Some(parts) => parts.iter().for_each(|(state, cycles)| count(state, number(cycles))),
            None => count(event["name"].as_str().unwrap(), cycles),
        }
    }
    tracks
}

/// The texts of a picture, which must be well formed.
fn texts(svg: &str) -> Vec<String> {
    let (mut reader, mut texts) = (quick_xml::Reader::from_str(svg), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Text(text) => texts.push(text.decode().unwrap().into()),
            Event::Eof => return texts,
            _ => {}
        }
    }
}

#[test]
fn the_parts_add_up_and_the_timeline_agrees() {
    let folder = Folder::new();
    for (engine, clusters) in [("rtl", 1), ("rtl", 2), ("model", 1), ("model", 2)] {
        let gemm = format!("gemm 16x16x16 {TINY} --engine {engine} --set clusters={clusters} --report r.json");
        let ran = folder.warpmesh(&gemm);
        ran.ends(0, &["% busy", "waiting for a load", "waiting for a bank", "% issued", "by the DMA in main memory"]);
        let report = folder.json("r.json");
        let cycles = number(&report["cycles"]);
        assert_eq!(sum(&report["mesh_cycles"]), clusters * cycles);
        assert_eq!(sum(&report["warp_cycles"]), clusters * 32 * cycles);
        // A row of A meets all 4 processing elements.
        assert_eq!(report["mesh_cycles"]["busy"], 16 * 16 * 16 / 4, "{engine}");
        assert!(number(&report["traffic"]["dma_read"]) >= 2 * 1024);
        assert!(number(&report["traffic"]["dma_written"]) >= 1024);

        // A timeline makes the machine tick every cycle that it would otherwise skip.
        folder.warpmesh(&format!("{gemm} --timeline t.json")).succeeds();
        assert_eq!(folder.json("r.json")["clusters"], report["clusters"]);
        let tracks = tracks(&folder.json("t.json"));
        assert_eq!(tracks.len() as u64, clusters * (3 + 32));
        for (cluster, profile) in report["clusters"].as_array().unwrap().iter().enumerate() {
            let shown = |track: &str, state: &str| -> u64 {
                let named = tracks.iter().filter(|it| it.0.starts_with(&format!("cluster {cluster}, {track}")));
                named.filter_map(|it| it.1.get(state)).sum()
            };
            for (state, cycles) in profile["mesh_cycles"].as_object().unwrap() {
                let name = if state == "busy" { state.clone() } else { format!("waiting for a {state}") };
                assert_eq!(shown("mesh", &name), number(cycles), "{name}");
            }
            assert!(shown("load DMA", "loading") > 100 && shown("store DMA", "storing") > 100);
            for cause in ["main_memory", "barrier", "fence"] {
                assert_eq!(shown("core", &cause.replace('_', " ")), number(&profile["warp_cycles"][cause]), "{cause}");
            }
        }
    }
}

#[test]
fn a_long_run_that_fails_leaves_small_timelines_with_every_cycle() {
    let folder = Folder::with("restless.c", RESTLESS);
    let run = "run restless.c --engine model --max-cycles 200000 --report r.json --timeline t.json --timeline t.SVG";
    folder.warpmesh(run).ends(1, &["cycle-limit"]);
    let (report, trace) = (folder.json("r.json"), folder.json("t.json"));
    assert_eq!(sum(&report["warp_cycles"]), 32 * 200_000);
    assert!(trace["traceEvents"].as_array().unwrap().len() < 25_000 && folder.read("t.SVG").len() < 500_000);
    let waiting: u64 = tracks(&trace).values().filter_map(|track| track.get("shared memory")).sum();
    assert!(waiting > 200_000 && waiting == number(&report["warp_cycles"]["shared_memory"]), "{waiting}");

    let texts = texts(&folder.text("t.SVG"));
    for text in ["virgo-fp32, 8x8 fp32, model engine: 200,000 cycles", "0% busy", "store DMA", "core 3", "150,000"] {
        assert!(texts.iter().any(|it| it == text), "no `{text}` in {texts:?}");
    }
}

#[test]
fn the_hart_and_a_run_of_no_cycles_have_timelines() {
    let folder = Folder::with("main.c", "int main(void) { return 0; }");
    let run = "run main.c --engine model --timeline t.json --timeline t.svg";
    folder.warpmesh(&format!("{run} --target rv64")).succeeds();
    assert!(tracks(&folder.json("t.json"))["cluster 0, core 0 warp 0"]["running"] > 0);
    folder.warpmesh(&format!("{run} --max-cycles 0")).ends(1, &["cycle-limit"]);
    assert!(tracks(&folder.json("t.json")).values().all(BTreeMap::is_empty));
    assert!(texts(&folder.text("t.svg")).contains(&"0% busy".into()));
}
