//! Functional coverage counts what happened in the hardware, and no more.

use warpmesh_cosim::Options;
use warpmesh_regress::{Coverage, check, numbered};

use crate::*;

/// The bins that some steps hit.
fn hits(steps: &str) -> Vec<String> {
    let stream = parse(FULL, steps).unwrap();
    let mut coverage = Coverage::new(&stream.config);
    coverage.add(&check(&build(&stream.config), &stream, Options::default()).unwrap().unwrap());
    coverage.bins().filter(|&(_, streams)| streams > 0).map(|(name, _)| name.to_string()).collect()
}

#[test]
fn a_hazard_counts_only_while_the_older_job_is_unfinished() {
    let (load, store) = ("direct MVIN2 0xa0000000 0x4000400000008", "direct MVOUT 0xc0000ffc 0x100040000000b");
    let found = hits(&format!("{load}\n{store}"));
    assert!(found.iter().all(|it| it.starts_with("MVOUT") && it.ends_with(": RAW in the scratchpad, on a load")));
    for flag in ["with a row across 4 KiB:", "with fewer rows than DIM:", "without pooling:", "MVOUT:"] {
        assert!(found.iter().any(|it| it.contains(flag)), "{flag} is not in {found:#?}");
    }
    assert_eq!(hits(&format!("{load}\nidle 500\n{store}")), [""; 0]);
    assert_eq!(hits(&format!("{load}\n{}", store.replace("0b", "0c"))), [""; 0]);
}

#[test]
fn resets_and_bus_errors_count_only_when_they_strike() {
    let load = "direct MVIN 0xa0000000 0x4000400000008";
    assert_eq!(hits(&format!("{load}\nidle 25\nreset 1")), ["reset: in a running load", "reset: in a read burst"]);
    assert_eq!(hits(&format!("{load}\nfence\nreset 1")), [""; 0]);
    assert_eq!(hits(&format!("bus-error read SLVERR 3\n{load}")), ["SLVERR on a read"]);
    assert_eq!(hits(&format!("bus-error read SLVERR 4\n{load}")), [""; 0]);
}

#[test]
fn the_bins_follow_the_configuration() {
    let has = |words, part| Coverage::new(&config(words)).bins().any(|(name, _)| name.to_string().contains(part));
    for part in
        ["pooling:", "output-stationary dataflow:", "COUNTER", "A transposed", "RAW in the scratchpad, on a product"]
    {
        assert!(has(FULL, part) && !has(BARE, part), "{part}");
    }
}

fn streams_fill_the_bins_and_hit_nothing_that_has_none(is_long: bool) {
    for config in [BARE, FULL].map(config) {
        let (library, mut coverage) = (build(&config), Coverage::new(&config));
        let bins = coverage.bins().len();
        for seed in 0..if is_long { 3000 } else { 100 } {
            coverage.add(&check(&library, &numbered(&config, seed), Options::default()).unwrap().unwrap());
        }
        assert_eq!(coverage.bins().len(), bins);
        let empty: Vec<_> = coverage.bins().filter(|it| it.1 == 0).map(|it| it.0.to_string()).collect();
        assert!(empty.len() <= if is_long { 0 } else { bins / 10 }, "{empty:#?}");
    }
}

warpmesh_testing::tiers!(long_regress: streams_fill_the_bins_and_hit_nothing_that_has_none);
