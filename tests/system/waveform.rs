//! `--vcd`, read back with the `vcd` crate.

use std::collections::{BTreeMap, HashMap};

use vcd::{Command, IdCode, Parser, ScopeItem, Value};

use crate::support::{Folder, Ran, TINY};

const NS_PER_CYCLE: u64 = 10;

struct Waves {
    /// By full name, such as `cluster.core0.warp0.pc`.
    signals: BTreeMap<String, IdCode>,
    /// The cycles at which a signal changes, with the low 64 bits of its new value.
    changes: HashMap<IdCode, BTreeMap<u64, u64>>,
    times: Vec<u64>,
}

impl Waves {
    fn read(file: &[u8]) -> Self {
        let mut parser = Parser::new(file);
        let mut waves = Self { signals: BTreeMap::new(), changes: HashMap::new(), times: Vec::new() };
        waves.declare("", &parser.parse_header().unwrap().items);
        for command in parser {
            let (id, bits) = match command.unwrap() {
                Command::Timestamp(time) => {
                    waves.times.push(time);
                    continue;
                }
                Command::ChangeScalar(id, bit) => (id, vec![bit]),
                Command::ChangeVector(id, bits) => (id, bits.iter().collect()),
                _ => continue,
            };
            let value = bits.into_iter().fold(0, |value, bit| value << 1 | u64::from(bit == Value::V1));
            waves.changes.entry(id).or_default().insert(waves.times.last().unwrap() / NS_PER_CYCLE, value);
        }
        assert!(waves.times.is_sorted_by(|earlier, later| earlier < later), "time runs forwards");
        waves
    }

    fn declare(&mut self, path: &str, items: &[ScopeItem]) {
        for item in items {
            match item {
                ScopeItem::Scope(scope) => self.declare(&format!("{path}{}.", scope.identifier), &scope.items),
                ScopeItem::Var(signal) => drop(self.signals.insert(format!("{path}{}", signal.reference), signal.code)),
                _ => {}
            }
        }
    }

    #[track_caller]
    fn at(&self, name: &str, cycle: u64) -> u64 {
        let id = self.signals.get(name).unwrap_or_else(|| panic!("no signal {name}"));
        *self.changes[id].range(..=cycle).next_back().unwrap().1
    }

    /// The most levels of the unit's modules in any name.
    fn depth(&self) -> usize {
        self.signals
            .keys()
            .filter_map(|name| name.strip_prefix("TOP."))
            .map(|it| it.matches('.').count())
            .max()
            .unwrap()
    }
}

/// The waveform of a small product, and its length in cycles.
fn record(folder: &Folder, options: &str) -> (Waves, u64) {
    folder.warpmesh(&format!("gemm 6x6x6 {TINY} --vcd w.vcd --report r.json {options}")).is_exact();
    (Waves::read(&folder.read("w.vcd")), folder.json("r.json")["cycles"].as_u64().unwrap())
}

#[test]
fn the_unit_and_the_warps_share_one_time_axis() {
    let folder = Folder::new();
    let (waves, cycles) = record(&folder, "");
    let unit = |name: &str, cycle| waves.at(&format!("TOP.warpmesh.{name}"), cycle);
    let warp = |name: &str, cycle| waves.at(&format!("cluster.core0.warp0.{name}"), cycle);
    let issued: Vec<_> = (0..cycles).filter(|&cycle| warp("command_taken", cycle) == 1).collect();
    let is_taken =
        |&cycle: &u64| ["valid", "ready", "offset"].map(|it| unit(&format!("reg_write_{it}"), cycle)) == [1, 1, 0];
    assert!(issued.len() >= 6);
    assert_eq!(issued, (0..cycles).filter(is_taken).collect::<Vec<_>>());
    for cycle in issued {
        assert_eq!(warp("command", cycle), unit("reg_write_data", cycle) >> 25);
        assert!(warp("pc", cycle) >= 0x8000_0000 && warp("lanes", cycle) == 1);
    }
    assert!((0..cycles).all(|cycle| unit("busy", cycle) == waves.at("cluster.ports.busy", cycle)));
    assert!(waves.signals.contains_key("cluster.core3.warp7.pc") && waves.depth() > 2);

    folder.warpmesh(&format!("gemm 6x6x6 {TINY} --report r.json")).is_exact();
    assert_eq!(folder.json("r.json")["cycles"], cycles, "recording changes nothing");
    // GTKWave's own reader.
    Ran::of(&mut folder.tool("vcd2fst", "w.vcd w.fst")).succeeds();
}

#[test]
fn the_window_and_the_depth_cut_it_down() {
    let folder = Folder::new();
    let (whole, cycles) = record(&folder, "");
    let from = (0..cycles).find(|&cycle| whole.at("TOP.warpmesh.m_axi_rvalid", cycle) == 1).unwrap();
    for depth in [1, 2] {
        let (part, _) = record(&folder, &format!("--vcd-window {from}:{} --vcd-depth {depth}", from + 40));
        assert_eq!(part.depth(), depth);
        assert_eq!([part.times[0], *part.times.last().unwrap()], [from, from + 40].map(|cycle| cycle * NS_PER_CYCLE));
        for (name, cycle) in part.signals.keys().flat_map(|name| [(name, from), (name, from + 39)]) {
            assert_eq!(part.at(name, cycle), whole.at(name, cycle), "{name} in cycle {cycle}");
        }
    }
}

#[test]
fn the_model_engine_records_the_warps_and_the_ports() {
    let (waves, cycles) = record(&Folder::new(), "--engine model");
    assert!(waves.signals.keys().all(|name| name.starts_with("cluster.")));
    assert!((0..cycles).any(|cycle| waves.at("cluster.ports.busy", cycle) == 1));
}

#[test]
fn a_run_that_fails_still_leaves_its_waveform() {
    let folder = Folder::new();
    folder.warpmesh(&format!("gemm 6x6x6 {TINY} --vcd w.vcd --max-cycles 100")).ends(1, &["cycle-limit"]);
    let waves = Waves::read(&folder.read("w.vcd"));
    assert_eq!((waves.at("cluster.ports.cycle", u64::MAX), waves.at("TOP.warpmesh.error", 99)), (99, 0));
}

#[test]
fn each_cluster_has_its_own_scopes() {
    let (waves, _) = record(&Folder::new(), "--set clusters=2 --set cores=1 --vcd-depth 1");
    let taken = |cluster: u32| {
        let (unit, cores) = (format!("TOP{cluster}.warpmesh"), format!("cluster{cluster}"));
        let offers = &waves.changes[&waves.signals[&format!("{cores}.ports.reg_write_valid")]];
        for (&cycle, &value) in offers {
            assert_eq!(waves.at(&format!("{unit}.reg_write_valid"), cycle), value, "cluster {cluster}, cycle {cycle}");
        }
        waves.changes[&waves.signals[&format!("{cores}.core0.warp0.issue")]].clone()
    };
    assert_ne!(taken(0), taken(1));
}
