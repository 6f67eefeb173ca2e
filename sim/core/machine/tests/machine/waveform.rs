//! Waveforms, read back with the `vcd` crate.

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use vcd::{Command, IdCode, Parser, ScopeItem, TimescaleUnit, Value};
use warpmesh_machine::{Machine, Program, RunOptions, Window};
use warpmesh_model::Model;

use crate::support::{Run, assemble, shaped};

const BODY: &str = "
    warps; lanes 0x1D; csrr a0, WARP; beqz a0, 1f
    word: csrwi CISC, 0; lanes 1; command 7, 5, 0; li a1, SHARED + 96; sh a0, 2(a1)
1:";

/// Each signal's changes, by path, as times and the low bits of values.
struct Trace(HashMap<String, Vec<(u64, u64)>>);

impl Trace {
    fn parse(file: &[u8]) -> Self {
        fn paths(items: &[ScopeItem], prefix: &str) -> Vec<(String, IdCode)> {
            let within = |item: &ScopeItem| match item {
                ScopeItem::Scope(scope) => paths(&scope.items, &format!("{prefix}{}.", scope.identifier)),
                ScopeItem::Var(var) => vec![(format!("{prefix}{}", var.reference), var.code)],
                _ => Vec::new(),
            };
            items.iter().flat_map(within).collect()
        }
        let mut parser = Parser::new(file);
        let header = parser.parse_header().unwrap();
        assert_eq!(header.timescale, Some((1, TimescaleUnit::NS)));
        let (mut time, mut changes) = (None, HashMap::<_, Vec<_>>::new());
        for command in parser {
            let (id, bits): (_, Vec<_>) = match command.unwrap() {
                Command::Timestamp(next) => {
                    assert!(time.replace(next) < Some(next), "time stands still or goes back at {next}");
                    continue;
                }
                Command::ChangeScalar(id, bit) => (id, vec![bit]),
                Command::ChangeVector(id, bits) => (id, bits.iter().collect()),
                _ => continue,
            };
            let value = bits.into_iter().fold(0, |value, bit| value << 1 | u64::from(bit == Value::V1));
            changes.entry(id).or_default().push((time.unwrap(), value));
        }
        Self(
            paths(&header.items, "")
                .into_iter()
                .map(|(path, id)| (path, changes.get(&id).cloned().unwrap_or_default()))
                .collect(),
        )
    }

    fn at(&self, path: &str, cycle: u64) -> Option<u64> {
        self.0[&format!("cluster.{path}")].iter().rfind(|it| it.0 <= 10 * cycle).map(|it| it.1)
    }

    /// The cycle in which a signal first rises.
    fn rise(&self, path: &str) -> u64 {
        self.0[&format!("cluster.{path}")].iter().find(|it| it.1 == 1).unwrap().0 / 10
    }
}

fn record(window: Range<u64>) -> Vec<u8> {
    let (config, file) = (shaped(1, 2, 8), tempfile::NamedTempFile::new().unwrap());
    let program = Program::parse(&assemble(BODY)).unwrap();
    let mut machine = Machine::new(&config, &program, Box::new(Model::new(&config))).unwrap();
    machine.record(&Window::Cycles(window), |_| warpmesh_testing::Trace::sink(file.path()));
    assert!(machine.run(RunOptions::new(&mut io::sink())).unwrap().is_success());
    machine.finish().unwrap();
    std::fs::read(file.path()).unwrap()
}

#[test]
fn warps_and_ports_share_one_time_axis() {
    let (trace, run) = (Trace::parse(&record(0..u64::MAX)), Run::traced(&shaped(1, 2, 8), &assemble(BODY)));
    for issue in &run.issues {
        let at = |signal, later| trace.at(&format!("core0.warp{}.{signal}", issue.warp), issue.cycle + later).unwrap();
        assert_eq!([at("issue", 0), at("issue", 1), at("pc", 0)], [1, 0, issue.pc.into()]);
        let is_last = run.issues.iter().all(|it| it.warp != issue.warp || it.cycle <= issue.cycle);
        assert_eq!(at("lanes", 0), if is_last { 0 } else { issue.lanes.into() });
    }

    let word = trace.rise("core0.warp1.cisc_taken");
    assert_eq!(word, run.at("word")[0].cycle);
    assert_eq!((trace.at("ports.reg_write_offset", word), trace.rise("ports.busy")), (Some(0x30), word + 1));
    let command = trace.rise("core0.warp1.command_taken");
    assert_eq!(
        (trace.at("core0.warp1.command", command), trace.at("core0.warp0.command", command)),
        (Some(7), Some(0))
    );
    let store =
        ["line", "strobe", "wdata"].map(|it| trace.at(&format!("ports.smem_{it}"), trace.rise("ports.smem_taken")));
    assert_eq!(store, [3, 0b1100, 1 << 16].map(Some));
}

#[test]
fn a_window_starts_with_every_value_and_holds_nothing_outside() {
    let (whole, part) = (Trace::parse(&record(0..u64::MAX)), Trace::parse(&record(75..120)));
    for (path, changes) in &part.0 {
        assert!(changes.iter().all(|it| (750..1200).contains(&it.0)), "{path}");
        let path = path.strip_prefix("cluster.").unwrap();
        (75..120).for_each(|cycle| assert_eq!(part.at(path, cycle), whole.at(path, cycle), "{path} at {cycle}"));
    }
    assert!(Trace::parse(&record(1 << 40..1 << 41)).0.values().all(Vec::is_empty));
}
