//! What is given to Verilator and the compiler. Every flag is here, and so the cache key covers them all.

use std::collections::BTreeSet;
use std::fmt::Write;

use warpmesh_hdl::{Design, Direction, Hints, Port, Variable};

use super::tools::STANDARD;
use crate::simulation::storage_bytes;

pub(super) const MODEL_HEADER: &str = include_str!("../../cpp/model.h");
pub(super) const WRAPPER: &str = include_str!("../../cpp/wrapper.cpp");

/// For every C++ file. Generated code draws warnings that nobody can act on.
pub(super) const COMPILE: &[&str] = &[
    STANDARD,
    "-c",
    "-w",
    "-pipe",
    "-fPIC",
    "-fvisibility=hidden",
    "-fvisibility-inlines-hidden",
    "-ffunction-sections",
    "-fno-stack-protector",
    "-DVL_TIME_CONTEXT",
];

/// An undefined symbol fails the build instead of the load.
pub(super) const LINK: &[&str] = &["-shared", "-pthread", "-Wl,--gc-sections", "-Wl,-z,defs"];

/// For code that runs once.
pub(super) const COLD: &[&str] = &["-O0"];

/// For the code of gated blocks, which runs in some cycles. This compiles twice as quickly as `-O2`.
pub(super) const WARM: &[&str] = &["-O1"];

/// For the code that looks for changes to record. There is much of it, and this compiles as quickly as `-O0`.
pub(super) const TRACE: &[&str] = &["-Og"];

/// A part of Verilator's runtime, which is compiled once for all models.
pub(super) struct Runtime {
    pub name: &'static str,
    pub source: &'static str,
    pub flags: &'static [&'static str],
}

const CORE: Runtime = Runtime {
    name: "runtime",
    source: "#include \"verilated.cpp\"\n#include \"verilated_threads.cpp\"\n",
    flags: COLD,
};

const VCD: Runtime = Runtime { name: "runtime-vcd", source: "#include \"verilated_vcd_c.cpp\"\n", flags: &["-O2"] };

const COVERAGE: Runtime =
    Runtime { name: "runtime-coverage", source: "#include \"verilated_cov.cpp\"\n", flags: &["-O1"] };

/// One variant of a model.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Recipe {
    pub quick: bool,
    pub traced: bool,
    pub probed: bool,
    pub covered: bool,
}

impl Recipe {
    pub fn verilator_flags(self, design: &Design) -> Vec<&str> {
        let mut flags = vec!["--cc", "--Mdir", ".", "--prefix", "Vtop", "--top-module", &design.top];
        flags.extend(["-O3", "--x-assign", "fast", "--noassert", "--no-timing", "--timescale", "1ns/1ns"]);
        // The initial state is chosen at run time, at no cost after construction.
        flags.extend(["--x-initial", "unique"]);
        // The data-flow optimiser specialises each instance of a module, after which they cannot share code.
        flags.push("-fno-dfg");
        // Small files can be dealt out evenly to the cores, and the compiler is slow on huge functions.
        flags.extend(["--output-split", "10000", "--output-split-cfuncs", "2000"]);
        // Linting is a check of its own.
        flags.extend(["-Wno-fatal", "-Wno-lint", "-Wno-style"]);
        if self.traced {
            flags.extend(["--trace", "--no-trace-params", "--trace-max-width", "65536"]);
            flags.extend(["--output-split-ctrace", "500"]);
        }
        if self.covered {
            flags.push("--coverage-line");
        }
        flags.extend(["sharing.vlt", "design.v"]);
        flags
    }

    /// For code that runs every cycle.
    pub fn hot_flags(self) -> &'static [&'static str] {
        if self.quick { &["-Og"] } else { &["-O2"] }
    }

    pub fn macros(self) -> [&'static str; 2] {
        [
            if self.traced { "-DVM_TRACE=1" } else { "-DVM_TRACE=0" },
            if self.covered { "-DVM_COVERAGE=1" } else { "-DVM_COVERAGE=0" },
        ]
    }

    pub fn runtime(self) -> impl Iterator<Item = &'static Runtime> {
        [Some(&CORE), self.traced.then_some(&VCD), self.covered.then_some(&COVERAGE)].into_iter().flatten()
    }

    /// The nets that can be read besides the ports.
    fn probes(self, design: &Design) -> &[Port] {
        if self.probed { &design.probes } else { &[] }
    }

    /// All that the wrapper gives the address of, each with its member of the class `Vtop` unless it is a real port:
    /// the ports, the probes, and for each gated block the level of its held clock. Last comes whether each is held.
    pub fn ports(self, design: &Design) -> Vec<(Port, Option<String>)> {
        let probe = |it: &Port| (it.clone(), Some(format!("rootp->{}__DOT__{}", design.top, it.name)));
        let force = |(part, Variable { scope, name, .. }): (&str, &Variable)| {
            let port = Port { name: format!("{scope}.{name}.{part}"), direction: Direction::In, width: 1 };
            (port, Some(format!("rootp->vlSymsp->TOP__{}.{name}__Vforce{part}", scope.replace('.', "__DOT__"))))
        };
        let forces =
            ["Val", "En"].into_iter().flat_map(|part| design.hints.gated.iter().map(move |it| (part, &it.clock)));
        let ports = design.ports.iter().map(|it| (it.clone(), None));
        ports.chain(self.probes(design).iter().map(probe)).chain(forces.map(force)).collect()
    }

    /// Verilator's configuration file.
    pub fn directives(self, design: &Design) -> String {
        let keep = |probe: &Port| format!("public_flat_rd -module \"{}\" -var \"{}\"\n", design.top, probe.name);
        sharing(design) + &access(&design.hints) + &self.probes(design).iter().map(keep).collect::<String>()
    }

    /// All of the recipe for `design` but its Verilog, as text.
    pub fn describe(self, design: &Design) -> String {
        let runtime: Vec<_> = self.runtime().map(|part| (part.source, part.flags)).collect();
        let compiler = [COMPILE, LINK, COLD, WARM, self.hot_flags(), TRACE];
        let (verilator, sharing, ports) = (self.verilator_flags(design), self.directives(design), self.ports(design));
        format!("{verilator:?} {compiler:?} {runtime:?} {ports:?} {sharing} {MODEL_HEADER} {WRAPPER}")
    }
}

/// Makes Verilator emit one copy of each replicated module's code. Keeping the module whole is not enough: unless its
/// inputs are public, each instance reads them straight from its own neighbours and so needs code of its own.
fn sharing(design: &Design) -> String {
    let mut text = String::from("`verilator_config\n");
    for replicated in &design.replicated {
        let module = &replicated.module;
        writeln!(text, "no_inline -module \"{module}\"").unwrap();
        for input in &replicated.inputs {
            writeln!(text, "public_flat_rd -module \"{module}\" -var \"{input}\"").unwrap();
        }
    }
    text
}

/// Gives each gated block a clock that can be held, which makes its logic a domain of its own, and lets the variables
/// that the hints name be found.
fn access(hints: &Hints) -> String {
    let mut lines = BTreeSet::new();
    let mut add = |directive: &str, module: &str, name: &str| {
        lines.insert(format!("{directive} -module \"{module}\" -var \"{name}\"\n"));
    };
    let watched = hints.gated.iter().flat_map(|it| [&it.inputs, &it.requests, &it.state]).flatten();
    watched.chain(&hints.memories).for_each(|it| add("public_flat_rd", &it.module, &it.name));
    hints.gated.iter().for_each(|it| add("forceable", &it.clock.module, &it.clock.name));
    for Design { top, ports, .. } in hints.apart.iter().map(|it| &it.design) {
        for Port { name, direction, .. } in ports {
            add(if *direction == Direction::In { "public_flat_rd" } else { "public_flat_rw" }, top, name);
        }
    }
    // The clock of a module that is inlined would be one signal with its parent's.
    lines.extend(hints.gated.iter().map(|it| format!("no_inline -module \"{}\"\n", it.clock.module)));
    lines.into_iter().collect()
}

/// The `design.h` that the wrapper includes, for [`Recipe::ports`]. `class` is the header that Verilator wrote.
pub(super) fn design_header(ports: &[(Port, Option<String>)], class: &str) -> String {
    let mut text = String::from("#include \"Vtop__Syms.h\"\n#define WARPMESH_PORTS(PORT)");
    for (port, member) in ports {
        // Verilator encodes double underscores, and prefixes the names that mean something in C++.
        let own = port.name.replace("__", "___05F");
        let prefix = if class.contains(&format!("&__SYM__{own},")) { "__SYM__" } else { "" };
        let member = member.clone().unwrap_or(format!("{prefix}{own}"));
        write!(text, " PORT({member}, {})", storage_bytes(port.width)).unwrap();
    }
    text + "\n"
}
