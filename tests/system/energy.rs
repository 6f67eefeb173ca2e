//! The estimate of energy.

use crate::support::{Folder, Warpmesh};

#[test]
fn a_products_events_are_counted_and_priced_alike_on_both_engines() {
    let folder = Folder::new();
    for engine in ["rtl", "model"] {
        folder.warpmesh(&format!("gemm 32x16x24 --engine {engine} --report r.json")).ends(0, &["(an estimate: 45 nm)"]);
        let report = folder.json("r.json");
        let (events, energy) = (&report["events"], report["energy_pj"].as_object().unwrap());
        // Each is loaded. Then A passes two columns of blocks and B enters once, and C is written, added to twice and
        // stored.
        assert_eq!(events["scratchpad_bytes"], 4 * (32 * 24 * (1 + 2) + 24 * 16 * (1 + 1)));
        assert_eq!(events["accumulator_bytes"], 4 * 32 * 16 * (1 + 2 * 2 + 1));
        let part = |name: &str| energy[name].as_f64().unwrap();
        let dram = ["dram_read", "dram_written"].map(|it| report["traffic"][it].as_f64().unwrap());
        assert!((part("mesh") - 32.0 * 16.0 * 24.0 * 4.6).abs() < 1e-6);
        assert_eq!(part("dram"), (dram[0] + dram[1]) * 1300.0 / 8.0);
        let sum: f64 = energy.keys().filter(|it| *it != "total").map(|it| part(it)).sum();
        assert!((sum / part("total") - 1.0).abs() < 1e-12);
    }
}

#[test]
fn fragments_and_lanes_do_the_same_multiplications_at_more_cost_than_the_unit() {
    let folder = Folder::new();
    let [unit, fragments, lanes] = ["unit", "wmma", "simt"].map(|kernel| {
        folder.warpmesh(&format!("gemm 64x64x64 --kernel {kernel} --engine model --report r.json")).succeeds();
        let report = folder.json("r.json");
        assert_eq!(report["events"][if kernel == "unit" { "unit_macs" } else { "float_multiplies" }], 64 * 64 * 64);
        report["energy_pj"]["total"].as_f64().unwrap() - report["energy_pj"]["dram"].as_f64().unwrap()
    });
    assert!(unit < fragments && fragments < lanes, "{unit}, {fragments} and {lanes} pJ");
}

#[test]
fn a_table_of_ones_own_changes_the_prices_of_a_run_and_of_a_sweep() {
    let folder =
        Folder::with("mine.toml", "\u{FEFF}name = '7 nm'\r\n[multiply]\r\nfp32 = 1.5\r\n[add]\r\nfp32 = 0.5\r\n");
    folder.warpmesh("gemm 8x8x8 --engine model --energy mine.toml --report r.json").ends(0, &["(an estimate: 7 nm)"]);
    assert_eq!(folder.json("r.json")["energy_pj"]["mesh"], 1024.0);

    folder.write("grid.toml", "engine = 'model'\nenergy = 'mine.toml'\n[workload]\ngemm = '8x8x8'");
    folder.warpmesh("sweep grid.toml --out results").succeeds();
    let text = String::from_utf8(folder.read("results/results.csv")).unwrap();
    let [names, cells] = [0, 1].map(|line| text.lines().nth(line).unwrap().split(','));
    assert!(names.zip(cells).any(|cell| cell == ("energy_mesh_pj", "1024")), "{text}");
}

#[test]
fn a_bad_table_is_refused_before_anything_runs() {
    Folder::with("bad.toml", "[add]\nfp64 = 1").refuses_each(&[
        ("gemm 8x8x8 --energy bad.toml", &["bad.toml", "no key `add.fp64`"]),
        ("gemm 8x8x8 --energy absent.toml", &["cannot use absent.toml"]),
    ]);
}
