//! `--vcd` and `--fst`, read back with the `vcd` crate.

use std::collections::BTreeSet;

use warpmesh_testing::Trace;

use crate::support::{Folder, TINY, Warpmesh, repository};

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

/// The waveform that `--fst` writes for a command, as GTKWave's own library reads it.
fn read_fst(folder: &Folder, command: &str) -> Trace {
    folder.warpmesh(&format!("{command} --fst w.fst --report r.json")).succeeds();
    folder.run("fst2vcd", "w.fst -o fst.vcd").succeeds();
    Trace::read(&folder.path("fst.vcd"), &[])
}

#[test]
fn an_fst_has_what_a_vcd_has_but_for_the_arithmetic() {
    let (folder, gemm) = (Folder::new(), format!("gemm 6x6x6 {TINY}"));
    let (text, cycles) = record(&folder, "");
    let [usual, all] = ["", "--vcd-arithmetic"].map(|option| read_fst(&folder, &format!("{gemm} {option}")));
    assert!(all.signals.keys().eq(text.signals.keys()));
    for (waves, name) in [&usual, &all].into_iter().flat_map(|waves| waves.signals.keys().map(move |it| (waves, it))) {
        let agree = |cycle| waves.during(name, cycle) == text.during(name, cycle);
        assert!((0..cycles).step_by(7).all(agree), "{name}");
    }
    let inside = ["execute.mesh.pe_1_1.sum_out", "accumulator.adder.lane_0.y"].map(|it| format!("TOP.warpmesh.{it}"));
    assert!(inside.iter().all(|it| all.changes(it).len() > 10 && !usual.signals.contains_key(it)));
    assert!(usual.changes("TOP.warpmesh.execute.mesh.y").len() > 10);
    // The array is a model of its own, on the same time axis.
    assert_eq!(
        all.changes("TOP.warpmesh.execute.mesh.deskew.out_1"),
        all.changes("TOP.warpmesh.execute.mesh.pe_1_1.sum_out")
    );
    let (inner, outer) =
        (all.values("TOP.warpmesh.execute.mesh.deskew.out_1"), all.values("TOP.warpmesh.execute.mesh_y"));
    assert!(inner.iter().zip(outer).all(|(lane, row)| *lane == row >> 32));
}

#[test]
fn commands_states_errors_and_functions_have_names() {
    let source = "#include <include/gemmini.h>
        __attribute__((noinline)) void too_soon(void) { gemmini_compute_preloaded(0, 0); gemmini_fence(); }
        int main(void) { too_soon(); }";
    let folder = Folder::with("k.c", source);
    folder.warpmesh(&format!("run k.c {TINY} --set cores=1 --vcd w.vcd --vcd-depth 3")).ends(1, &["bad-command"]);
    let waves = Trace::read(&folder.path("w.vcd"), &[]);
    for (signal, name) in [
        ("cluster.core0.warp0.function", "too_soon"),
        ("cluster.core0.warp0.command_name", "COMPUTE_PRELOADED"),
        ("TOP.warpmesh.command_port_commands_data_number_name", "COMPUTE_PRELOADED"),
        ("TOP.warpmesh.registers.cause_name", "ComputeWithoutPreload"),
        ("TOP.warpmesh.activity_mesh_name", "Command"),
        ("TOP.warpmesh.tracker.scanner.phase_name", "Idle"),
    ] {
        assert!(waves.texts(signal).contains(&name.to_owned()), "{signal}: {:?}", waves.texts(signal));
    }
}

#[test]
fn scopes_choose_what_is_recorded() {
    let folder = Folder::new();
    let scopes = |options: &str| {
        let names = record(&folder, options).0.signals.into_keys();
        BTreeSet::from_iter(names.map(|name| name.rsplit_once('.').unwrap().0.to_owned()))
    };
    assert_eq!(
        scopes("--vcd-scope cluster.core1.warp2,TOP.warpmesh.gate"),
        ["TOP.warpmesh.gate", "cluster.core1.warp2"].map(String::from).into()
    );
    assert_eq!(scopes("--vcd-scope Load --vcd-depth 1"), ["TOP.warpmesh.load".to_owned()].into());
    assert!(scopes("--vcd-scope load").iter().all(|it| it.starts_with("TOP.warpmesh.load")));
    let mesh = read_fst(&folder, &format!("gemm 6x6x6 {TINY} --vcd-scope execute.mesh"));
    assert!(mesh.signals.contains_key("TOP.warpmesh.execute.mesh.pe_0_1.weight"));

    Folder::new().refuses_each(&[
        ("gemm 2x2x2 --fst w.fst --vcd-scope lode", &["no scope `lode`", "warpmesh.load,"]),
        ("gemm 2x2x2 --fst w.fst --vcd-scope load.nothing", &["warpmesh.load.walker"]),
        ("gemm 2x2x2 --fst w.fst --vcd-scope load --engine model", &["only the `rtl` engine"]),
        ("gemm 2x2x2 --fst w.fst --vcd-layer 0", &["only `infer` has layers"]),
        ("gemm 2x2x2 --fst w.fst --vcd w.vcd", &["cannot be used with"]),
        ("gemm 2x2x2 --fst w.fst --vcd-window 1:2 --vcd-commands 3", &["cannot be used with"]),
        ("gemm 2x2x2 --vcd w.fst", &["give --fst"]),
        ("gemm 2x2x2 --fst /dev/null", &["must be a regular file"]),
    ]);
}

#[test]
fn a_window_of_commands_lasts_until_they_have_finished() {
    let source = "#include <include/gemmini.h>
        elem_t a[DIM][DIM];
        int main(void) {
            gemmini_config_ld(sizeof a[0]); gemmini_config_st(sizeof a[0]);
            gemmini_mvin(a, 0); gemmini_mvout(a, 0); gemmini_fence();
        }";
    let (folder, run) = (Folder::with("k.c", source), format!("run k.c {TINY} --target rv64 --set dram_latency=500"));
    let whole = read_fst(&folder, &run);
    let pulses = |name: &str| Vec::from_iter(whole.cycles().filter(|&it| whole.during(name, it) == 1));
    let (taken, loaded) = (pulses("cluster.ports.cmd_taken"), pulses("TOP.warpmesh.load_done")[0]);
    let part = read_fst(&folder, &format!("{run} --vcd-commands 2"));
    assert_eq!((*part.cycles().start(), *part.cycles().end()), (taken[2] + 1, loaded + 17));
    for (name, cycle) in part.signals.keys().flat_map(|name| [(name, taken[2] + 1), (name, loaded)]) {
        assert_eq!(part.during(name, cycle), whole.during(name, cycle), "{name} in cycle {cycle}");
    }
    let estimated = read_fst(&folder, &format!("{run} --vcd-commands 2 --engine model"));
    assert!(estimated.cycles().end().abs_diff(loaded + 17) < 8, "{:?}", estimated.cycles());
    folder.warpmesh(&format!("{run} --vcd-commands 9: --fst w.fst")).ends(0, &["the waveform is empty"]);
    folder.run("fst2vcd", "w.fst").succeeds();
}

#[test]
fn a_window_of_layers_is_what_the_report_gives() {
    let folder = Folder::new();
    folder.link("in", repository().join("examples"));
    let infer = "infer in/fashion.onnx --input in/shirt.npy --engine model --config gemmini-int8 --vcd-scope ports";
    let cycles = read_fst(&folder, &format!("{infer} --vcd-layer 1")).cycles();
    let layer = &folder.json("r.json")["layers"][1];
    let [start, length] = ["start", "cycles"].map(|it| layer[it].as_u64().unwrap());
    assert_eq!(cycles, start + 1..=start + length + 1);
    assert_eq!(read_fst(&folder, &format!("{infer} --vcd-layer {}", layer["name"].as_str().unwrap())).cycles(), cycles);
    folder.warpmesh(&format!("{infer} --fst w.fst --vcd-layer absent")).refuses(&["no layer `absent`", "\n  1 "]);
}

#[test]
fn the_save_file_names_signals_that_exist_and_spares_the_users_own() {
    let folder = Folder::new();
    let waves = read_fst(&folder, &format!("gemm 6x6x6 {TINY}"));
    let text = folder.text("w.gtkw");
    let shown = Vec::from_iter(text.lines().filter(|it| it.starts_with(char::is_alphabetic)));
    assert!(shown.iter().all(|it| waves.signals.contains_key(it.split('[').next().unwrap())));
    assert_eq!(shown.iter().filter(|it| it.starts_with("TOP.")).count(), 36, "a signal has been renamed:\n{text}");

    folder.write("w.gtkw", "[*]\n[*] GTKWave Analyzer\n");
    read_fst(&folder, &format!("gemm 6x6x6 {TINY}"));
    assert_eq!(folder.text("w.gtkw"), "[*]\n[*] GTKWave Analyzer\n");
}
