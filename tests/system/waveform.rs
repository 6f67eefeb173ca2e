//! `--vcd`, read back with the `vcd` crate.

use warpmesh_testing::Trace;

use crate::support::{Folder, TINY, Warpmesh};

const NS_PER_CYCLE: u64 = 10;

/// The most levels of the unit's modules in any name.
fn levels(waves: &Trace) -> usize {
    waves.signals.keys().filter_map(|name| name.strip_prefix("TOP.")).map(|it| it.matches('.').count()).max().unwrap()
}

/// The waveform of a small product, and its length in cycles.
fn record(folder: &Folder, options: &str) -> (Trace, u64) {
    folder.warpmesh(&format!("gemm 6x6x6 {TINY} --vcd w.vcd --report r.json {options}")).is_exact();
    (Trace::read(&folder.path("w.vcd"), &[]), folder.json("r.json")["cycles"].as_u64().unwrap())
}

#[test]
fn the_unit_and_the_warps_share_one_time_axis() {
    let folder = Folder::new();
    let (waves, cycles) = record(&folder, "");
    let unit = |name: &str, cycle| waves.during(&format!("TOP.warpmesh.{name}"), cycle);
    let warp = |name: &str, cycle| waves.during(&format!("cluster.core0.warp0.{name}"), cycle);
    let issued: Vec<_> = (0..cycles).filter(|&cycle| warp("command_taken", cycle) == 1).collect();
    let is_taken =
        |&cycle: &u64| ["valid", "ready", "offset"].map(|it| unit(&format!("reg_write_{it}"), cycle)) == [1, 1, 0];
    assert!(issued.len() >= 6);
    assert_eq!(issued, (0..cycles).filter(is_taken).collect::<Vec<_>>());
    for cycle in issued {
        assert_eq!(warp("command", cycle), unit("reg_write_data", cycle) >> 25);
        assert!(warp("pc", cycle) >= 0x8000_0000 && warp("lanes", cycle) == 1);
    }
    assert!((0..cycles).all(|cycle| unit("busy", cycle) == waves.during("cluster.ports.busy", cycle)));
    assert!(waves.signals.contains_key("cluster.core3.warp7.pc") && levels(&waves) > 2);

    folder.warpmesh(&format!("gemm 6x6x6 {TINY} --report r.json")).is_exact();
    assert_eq!(folder.json("r.json")["cycles"], cycles, "recording changes nothing");
    // GTKWave's own reader.
    folder.run("vcd2fst", "w.vcd w.fst").succeeds();
}

#[test]
fn the_window_and_the_depth_cut_it_down() {
    let folder = Folder::new();
    let (whole, cycles) = record(&folder, "");
    let from = (0..cycles).find(|&cycle| whole.during("TOP.warpmesh.m_axi_rvalid", cycle) == 1).unwrap();
    for depth in [1, 2] {
        let (part, _) = record(&folder, &format!("--vcd-window {from}:{} --vcd-depth {depth}", from + 40));
        assert_eq!(levels(&part), depth);
        assert_eq!([part.times[0], *part.times.last().unwrap()], [from, from + 40].map(|cycle| cycle * NS_PER_CYCLE));
        for (name, cycle) in part.signals.keys().flat_map(|name| [(name, from), (name, from + 39)]) {
            assert_eq!(part.during(name, cycle), whole.during(name, cycle), "{name} in cycle {cycle}");
        }
    }
}

#[test]
fn the_model_engine_records_the_warps_and_the_ports() {
    let (waves, cycles) = record(&Folder::new(), "--engine model");
    assert!(waves.signals.keys().all(|name| name.starts_with("cluster.")));
    assert!((0..cycles).any(|cycle| waves.during("cluster.ports.busy", cycle) == 1));
}

#[test]
fn a_run_that_fails_still_leaves_its_waveform() {
    let folder = Folder::new();
    folder.warpmesh(&format!("gemm 6x6x6 {TINY} --vcd w.vcd --max-cycles 100")).ends(1, &["cycle-limit"]);
    let waves = Trace::read(&folder.path("w.vcd"), &[]);
    assert_eq!((waves.during("cluster.ports.cycle", u64::MAX), waves.during("TOP.warpmesh.error", 99)), (99, 0));
}

#[test]
fn each_cluster_has_its_own_scopes() {
    let (waves, _) = record(&Folder::new(), "--set clusters=2 --set cores=1 --vcd-depth 1");
    let taken = |cluster: u32| {
        let (unit, cores) = (format!("TOP{cluster}.warpmesh"), format!("cluster{cluster}"));
        for &(time, value) in waves.changes(&format!("{cores}.ports.reg_write_valid")) {
            assert_eq!(waves.at(&format!("{unit}.reg_write_valid"), time), value, "cluster {cluster}, {time} ns");
        }
        waves.changes(&format!("{cores}.core0.warp0.issue"))
    };
    assert_ne!(taken(0), taken(1));
}
