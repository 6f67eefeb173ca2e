//! Runs SymbiYosys on a design and its wrapper. Each run leaves its files under `target/tmp/proofs`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use warpmesh_hdl::Netlist;

use crate::edit::{Fault, seed};
use crate::tools::sby;
use crate::{harness, step};

/// How assertions are checked.
#[derive(Clone, Copy, Debug)]
pub enum Method {
    /// Unbounded: the assertions and the wrapper's lemmas hold for this many cycles from reset, and after any run of as
    /// many in which they all held.
    Induction(u32),
    /// `Induction(1)`, with the step proved for one assertion at a time, for proofs that are too hard in one piece.
    InductionByParts,
    /// Bounded, to the proof's `reach`.
    Bounded,
}

/// A design under a wrapper from `rtl/formal`.
pub struct Proof {
    /// The wrapper, without `.sv`.
    pub name: &'static str,
    pub design: Netlist,
    pub constants: Vec<(&'static str, usize)>,
    /// Cycles within which its covers are reached and its seeded faults show, the one of reset included.
    pub reach: u32,
}

/// One run of SymbiYosys.
struct Task<'a> {
    name: &'a str,
    mode: &'static str,
    lemmas: bool,
    depth: u32,
    /// The Yosys selection of the assertions and covers that take no part.
    dropped: &'a str,
    verdict: &'static str,
}

impl Proof {
    /// Every assertion holds.
    pub fn holds(&self, method: Method) {
        let (mode, depth) = match method {
            Method::Induction(depth) => ("prove", depth),
            Method::Bounded => ("bmc", self.reach),
            Method::InductionByParts => {
                let broken = self.not_inductive();
                if broken.is_empty() {
                    return;
                }
                // The whole induction then fails too, and leaves a waveform.
                eprintln!("{}: these are not inductive: {broken:?}", self.name);
                ("prove", 1)
            }
        };
        let task = Task { name: "holds", mode, lemmas: mode == "prove", depth, dropped: "t:$cover", verdict: "PASS" };
        self.run(&task, &self.design);
    }

    /// Proves the base of an induction, and returns the assertions whose step fails.
    pub fn not_inductive(&self) -> Vec<String> {
        let base = Task { name: "base", mode: "bmc", lemmas: true, depth: 2, dropped: "t:$cover", verdict: "PASS" };
        step::not_inductive(&self.run(&base, &self.design))
    }

    /// Every cover is reached.
    pub fn covers(&self) {
        let (depth, dropped) = (self.reach, "t:$assert");
        let task = Task { name: "covers", mode: "cover", lemmas: false, depth, dropped, verdict: "PASS" };
        self.run(&task, &self.design);
    }

    /// The fault breaks its assertion, in a run from reset.
    pub fn catches(&self, fault @ Fault(label, ..): &Fault) {
        let (name, dropped) = (&format!("fault_{label}"), &format!("c:*{label} %n"));
        let task = Task { name, mode: "bmc", lemmas: false, depth: self.reach, dropped, verdict: "FAIL" };
        self.run(&task, &seed(&self.design, fault));
    }

    /// Returns the task's folder.
    fn run(&self, task: &Task, design: &Netlist) -> PathBuf {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("proofs").join(self.name).join(task.name);
        fs::create_dir_all(&folder).unwrap();
        let mut files = BTreeMap::new();
        for name in ["common.sv", &format!("{}.sv", self.name)] {
            add_with_includes(&mut files, name);
        }
        let wrapper: String = files.values().map(String::as_str).collect();
        files.insert("dut.svh".into(), harness::instance(&self.design, &wrapper));
        files.insert("constants.svh".into(), harness::constants(&self.constants));
        files.insert("design.v".into(), design.export().verilog);

        let mut job = self.job(task);
        for (name, text) in files {
            fs::write(folder.join(&name), text).unwrap();
            job += &format!("{name}\n");
        }
        fs::write(folder.join("job.sby"), job).unwrap();

        let Task { name, verdict, depth, .. } = task;
        let start = Instant::now();
        let output = sby().args(["-f", "-j", "1", "job.sby"]).current_dir(&folder).output().unwrap();
        let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let met = log.contains(&format!("DONE ({verdict},"));
        assert!(met, "{} {name}: expected {verdict}; see {}\n{log}", self.name, folder.display());
        println!("{} {name}: depth {depth}, {:.1} s", self.name, start.elapsed().as_secs_f32());
        folder
    }

    /// The text of the `.sby` file, up to its list of files. The design stays in whole words, since Yosys takes far
    /// longer to turn it into gates than the solver takes to answer.
    fn job(&self, Task { mode, lemmas, depth, dropped, verdict, .. }: &Task) -> String {
        let lemmas = if *lemmas { "-DLEMMAS" } else { "" };
        let (wrapper, waves) = (self.name, if *verdict == "PASS" { "on" } else { "off" });
        format!(
            "[options]\nmode {mode}\ndepth {depth}\nvcd {waves}\n\n\
             [engines]\nsmtbmc --nopresat yices\n\n\
             [script]\n\
             logger -werror out.of.bounds\n\
             read_verilog -formal -defer design.v\n\
             read_verilog -sv -formal {lemmas} constants.svh common.sv {wrapper}.sv\n\
             hierarchy -check -top proof\n\
             proc\n\
             opt_reduce\n\
             opt_clean\n\
             memory_map\n\
             flatten\n\
             chformal -assert -cover -remove {dropped}\n\
             select -assert-min 1 t:$assert t:$cover\n\
             opt_clean -purge\n\
             check -assert\n\
             opt -fast -keepdc -noff\n\
             wreduce -keepdc\n\
             opt_clean -purge\n\n\
             [files]\n"
        )
    }
}

/// Reads a file of `rtl/formal`, and those that it includes. A `.svh` file is generated.
fn add_with_includes(files: &mut BTreeMap<String, String>, name: &str) {
    let text = fs::read_to_string(warpmesh_testing::repository().join("rtl/formal").join(name)).unwrap();
    let included = text.lines().filter_map(|line| line.trim().strip_prefix("`include ")).map(|it| it.trim_matches('"'));
    for name in included.filter(|name| name.ends_with(".sv")) {
        add_with_includes(files, name);
    }
    files.insert(name.into(), text);
}
