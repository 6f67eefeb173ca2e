//! Whole programs give the same outcome without the cores' fast paths, however often the run is paused.

use warpmesh_machine::{Machine, Program, RunOptions};
use warpmesh_model::Model;

use crate::support::{Run, shaped};

#[test]
fn programs_count_the_same_on_the_plain_code() {
    for name in ["fragments.cpp", "spawn_threads.c", "spin_lock.c", "divergence.c", "unit_commands.c", "clusters.c"] {
        for (clusters, lanes) in [(1, 8), (2, 16)] {
            let mut config = shaped(4, 8, lanes);
            config.clusters = clusters;
            let source = warpmesh_testing::repository().join("tests/programs").join(name);
            let elf = warpmesh_sw::compile(&config, &[source], &Default::default()).unwrap().elf;
            let engines = (0..clusters).map(|_| Box::new(Model::new(&config)) as _).collect();
            let mut machine = Machine::with_engines(&config, &Program::parse(&elf).unwrap(), engines).unwrap();
            let mut console = Vec::new();
            let outcome = machine.run(RunOptions::new(&mut console).max_cycles(2_000_000).threads(2)).unwrap();
            let plain = Run::plain(&config, &elf);
            assert_eq!((plain.outcome, plain.console.into_bytes()), (outcome, console), "{name}, {clusters} clusters");
        }
    }
}
