//! The step of an induction, one assertion at a time, on the model that SymbiYosys has built.
//!
//! SymbiYosys asks whether any assertion can fail. Yices answers that question far more slowly than all of its parts.

use std::fs;
use std::path::Path;

use crate::tools::launcher;

/// Two states in a row that keep the assumptions, of which the first also keeps every assertion.
const STEP: &str = "(declare-fun before () proof_s) (declare-fun after () proof_s)
(assert (and (proof_u before) (proof_a before) (proof_t before after) (proof_u after)))
";

/// The assertions that can fail in the cycle after one in which all held. `folder` is that of a finished task.
pub fn not_inductive(folder: &Path) -> Vec<String> {
    let model = fs::read_to_string(folder.join("job/model/design_smt2.smt2")).unwrap();
    let assertions: Vec<(&str, &str)> =
        model.lines().filter_map(|line| line.strip_prefix("; yosys-smt2-assert ")?.split_once(' ')).collect();
    assert!(!assertions.is_empty(), "the model lists no assertion");

    let mut script = format!("(set-logic QF_AUFBV)\n{model}{STEP}");
    for (number, _) in &assertions {
        script += &format!("(push 1) (assert (not (|proof_a {number}| after))) (check-sat) (pop 1)\n");
    }
    fs::write(folder.join("step.smt2"), script).unwrap();
    let output = launcher().args(["yices-smt2", "--incremental", "step.smt2"]).current_dir(folder).output().unwrap();
    let answers = String::from_utf8_lossy(&output.stdout);
    assert_eq!(answers.lines().count(), assertions.len(), "Yices stopped early in {}: {output:?}", folder.display());

    let broken = assertions.iter().zip(answers.lines()).filter(|(_, answer)| *answer != "unsat");
    broken.map(|((_, name), _)| name.to_string()).collect()
}
