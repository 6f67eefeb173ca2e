//! The configurations that are measured. Their arrays are small, because every element has the same code.

use warpmesh_hdl::Netlist;
use warpmesh_isa::Config;
use warpmesh_isa::settings::Settings;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Draw;

/// A named configuration.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Machine {
    /// Its name in reports.
    pub name: &'static str,
    /// Whether it is mutated, as well as covered.
    pub is_mutated: bool,
    preset: &'static str,
    settings: &'static str,
}

/// Two machines with every optional part, and one with none, which has the refusals that stand in for them.
pub const MACHINES: [Machine; 3] = [
    Machine {
        name: "int8",
        is_mutated: true,
        preset: "gemmini-int8",
        settings: "dim=4 cisc=v2 cisc_tile=2x3x2 axi_bytes=8 dram_latency=20",
    },
    Machine {
        name: "fp32",
        is_mutated: true,
        preset: "gemmini-int8",
        settings: "dim=4 element=fp32 pe_stages=4 cisc=v1 cisc_tile=2x2x2 dram_latency=20",
    },
    Machine {
        name: "fp16",
        is_mutated: false,
        preset: "virgo-fp16",
        settings: "dim=4 pe_stages=2 cisc=none axi_bytes=4 transposes=false load_scale=false dram_latency=20",
    },
];

impl Machine {
    /// The resolved configuration.
    pub fn config(&self) -> Config {
        let mut settings = Settings::preset(self.preset).expect("a preset");
        self.settings.split(' ').for_each(|setting| settings.set(setting).expect("a setting"));
        settings.resolve().expect("a possible configuration")
    }

    /// The options that give the `warpmesh` command the same configuration.
    pub fn options(&self) -> String {
        format!("--config {} --set {}", self.preset, self.settings.replace(' ', " --set "))
    }

    /// The hardware.
    pub fn netlist(&self) -> Netlist {
        warpmesh_unit::netlist(&self.config())
    }

    /// About `count` mutants. The machines have much text in common, so each varies the seed.
    pub fn draw(&self, seed: u64, count: usize) -> Draw {
        Draw::new(&self.netlist(), xxh3_64_with_seed(self.name.as_bytes(), seed), count)
    }
}
