//! `warpmesh regress`.

use warpmesh::Config;

use crate::support::{Folder, TINY, Warpmesh, repository};

/// Shared evenly among the presets.
const LONG_STREAMS: usize = 100_000;

#[test]
fn random_streams_pass_and_are_counted() {
    let folder = Folder::new();
    let ran = folder.warpmesh(&format!("regress --count 60 --seed 7 {TINY} --report r.json --junit r.xml"));
    ran.succeeds();
    let report = folder.json("r.json");
    assert_eq!((&report["format"], &report["streams"]), (&1.into(), &60.into()));
    assert!(report["commands"].as_u64().unwrap() > 60 * 20);
    assert_eq!(report["kernel_cycles"], report["cycles"]);
    assert!((1e-4..1.0).contains(&report["utilization"].as_f64().unwrap()));
    assert!(folder.text("r.xml").contains(r#"tests="1" failures="0""#));
    let (bins, empty) = (report["coverage"]["bins"].as_u64().unwrap(), report["coverage"]["empty"].as_array().unwrap());
    assert!((11..bins as usize / 4).contains(&empty.len()), "{} of {bins} bins are empty", empty.len());
    let first = format!("  empty: {}\n", empty[0].as_str().unwrap());
    ran.ends(0, &["coverage  ", &first, &format!("and {} more", empty.len() - 10)]);
    assert_eq!(folder.names(), ["r.json", "r.xml"]);
}

#[test]
fn a_damaged_stream_is_refused_with_its_line() {
    let folder =
        Folder::with("bad.stream", "warpmesh-stream 2\nconfig base=virgo-fp32\ndata 1 4 0 moderate\nmmio NOPE 0 0\n");
    folder.warpmesh("regress --replay bad.stream").refuses(&["bad.stream", "line 4"]);
}

#[test]
fn a_stream_that_races_is_refused_with_the_wait_that_it_needs() {
    let steps = "mmio MVOUT 0xa0000000 0x1000100000000\nmmio MVIN 0xa0000000 0x1000100000000\n";
    let folder = Folder::with("race.stream", format!("warpmesh-stream 2\nconfig dim=2\ndata 1 4 0 moderate\n{steps}"));
    folder.warpmesh("regress --replay race.stream").refuses(&["step 2", "needs `fence`"]);
}

/// A stream that fails is left in `tests/streams`, where it is a test from then on. In the short test, one small
/// configuration stands in for the presets.
fn the_presets_pass_their_streams_and_fill_every_bin(is_long: bool) {
    let presets = Config::PRESETS.map(|name| (name, format!("--config {name}"), LONG_STREAMS / Config::PRESETS.len()));
    let runs = if is_long { presets.to_vec() } else { vec![("tiny", TINY.into(), 100)] };
    for (name, machine, count) in runs {
        let folder = Folder::new();
        let ran = folder.warpmesh(&format!("regress {machine} --count {count} --report r.json"));
        if let Ok(text) = std::fs::read_to_string(folder.path("failure.stream")) {
            let seed = text.parse::<warpmesh::Stream>().unwrap().data.seed;
            std::fs::write(repository().join(format!("tests/streams/{name}-{seed}.stream")), text).unwrap();
        }
        eprint!("{name}:\n{}", ran.succeeds().stderr);
        let report = folder.json("r.json");
        assert_eq!(report["streams"], count);
        assert!(!is_long || report["coverage"]["empty"] == serde_json::json!([]), "{}", report["coverage"]);
    }
}

warpmesh_testing::tiers!(long_streams: the_presets_pass_their_streams_and_fill_every_bin);
