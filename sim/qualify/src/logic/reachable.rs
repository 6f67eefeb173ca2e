//! Proofs over the states that the design can reach from reset, by the model checker of Yosys's ABC.
//!
//! Some registers are *twinned*: the variant has copies of its own, which may differ from the original's. All other
//! state is shared. If no output, memory access or shared register's next value can ever differ, the variant is
//! equivalent. When that fails, the registers that the difference reaches next are twinned too.
//!
//! Inputs and what memories give may be anything, and so may registers far from the change. That can only lose proofs.
//!
//! State that reset leaves alone starts as anything, but as the same in both. So a change that only alters which
//! arbitrary value such state holds after the first reset counts as none.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write as _;
use std::io::Write as _;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Variants;
use super::circuit::Bit;

/// How often the twins are added to, and how many bits they may have.
const ROUNDS: usize = 3;
const MOST_TWINS: usize = 512;
/// A register is free if more than this many others lie between it and the comparison.
const DEPTH: usize = 3;
/// The checker gives up after so many frames, or seconds of CPU time.
const LIMITS: &str = "-F 40 -T 5";

#[derive(Clone, Copy)]
struct Register {
    next: Bit,
    /// A constant, or an input that stands for whatever reset leaves alone.
    start: Bit,
}

impl Variants {
    /// Whether it is proved that, after a reset, no port tells `variant` from the original.
    pub fn is_equivalent(&mut self, variant: usize) -> Result<bool> {
        let changed = self.variant(variant);
        let in_reset = self.reset.map(|reset| (reset, Bit::ONE));
        let after_reset = [&self.original, &changed].map(|nodes| self.circuit.substitute(nodes, in_reset));

        let (mut registers, mut starts, mut twins) = (HashMap::new(), HashMap::new(), BTreeMap::new());
        for (&bit, next) in &self.registers {
            let any = self.circuit.inputs(1)[0];
            let [start, own_start] =
                after_reset.each_ref().map(|nodes| Some(next.within(nodes)).filter(Bit::is_constant).unwrap_or(any));
            registers.insert(bit, Register { next: next.within(&self.original), start });
            starts.insert(bit, own_start);
            if own_start != start {
                twins.insert(bit, self.circuit.inputs(1)[0]);
            }
        }

        for _ in 0..ROUNDS {
            let own = self.circuit.substitute(&changed, twins.iter().map(|(&bit, &twin)| (bit, twin)));
            for (bit, &twin) in &twins {
                registers.insert(twin, Register { next: self.registers[bit].within(&own), start: starts[bit] });
            }
            let shared = self.registers.iter().filter(|(bit, _)| !twins.contains_key(bit));
            let reached: Vec<_> = shared.filter(|(_, next)| next.within(&own) != next.within(&self.original)).collect();
            let sinks = self.visible.iter().chain(reached.iter().map(|it| it.1));
            let differs = self.circuit.any_differs(sinks, &self.original, &own);
            let followed = twins.iter().flat_map(|(&bit, &twin)| [bit, twin]);
            if is_never_high(&self.netlist(differs, followed.collect(), &registers))? {
                return Ok(true);
            }
            if reached.is_empty() || twins.len() + reached.len() > MOST_TWINS {
                break;
            }
            twins.extend(reached.into_iter().map(|(&bit, _)| (bit, self.circuit.inputs(1)[0])));
        }
        Ok(false)
    }

    /// What lies near `output`, and near the registers `followed`, as BLIF.
    fn netlist(&self, output: Bit, followed: Vec<Bit>, registers: &HashMap<Bit, Register>) -> String {
        let mut text = ".model miter\n.outputs differs\n.names n0\n.names one\n1\n.latch one started 0\n".to_owned();
        let mut add = |line: std::fmt::Arguments| writeln!(text, "{line}").expect("a string has room");
        add(format_args!(".names {} differs\n{} 1", output.name(), output.level()));

        let (mut roots, mut seen) = ([vec![output], followed].concat(), HashSet::from([Bit::ZERO]));
        for depth in 0..=DEPTH + 1 {
            let nodes: Vec<_> = roots.drain(..).flat_map(|root| self.circuit.cone(root, &mut seen)).collect();
            for node in nodes {
                let name = node.name();
                if let Some([a, b]) = self.circuit.gate(node) {
                    add(format_args!(".names {} {} {name}\n{}{} 1", a.name(), b.name(), a.level(), b.level()));
                } else if let Some(&Register { next, start }) = registers.get(&node).filter(|_| depth <= DEPTH) {
                    add(format_args!(".names {} {name}_next\n{} 1", next.name(), next.level()));
                    if start.is_constant() {
                        add(format_args!(".latch {name}_next {name} {}", u8::from(start == Bit::ONE)));
                    } else {
                        add(format_args!(".latch {name}_next {name}_held 0"));
                        add(format_args!(".names started {name}_held {} {name}\n11- 1\n0-1 1", start.name()));
                    }
                    roots.extend([next, start]);
                } else {
                    add(format_args!(".inputs {name}"));
                }
            }
        }
        text + ".end\n"
    }
}

/// Whether it is proved that the netlist's output is 0 in every cycle.
fn is_never_high(netlist: &str) -> Result<bool> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(netlist.as_bytes())?;
    let script = format!("read_blif \"{}\"; strash; zero; pdr {LIMITS}", file.path().display());
    let output = Command::new("yosys-abc").args(["-s", "-q", &script]).output();
    let output = output.context("cannot run `yosys-abc`, which comes with Yosys")?;
    let said = String::from_utf8_lossy(&output.stdout);
    let verdicts = ["Property proved", "Property UNDECIDED", "was asserted in frame"];
    ensure!(verdicts.iter().any(|it| said.contains(it)) && !said.contains("Warning"), "`yosys-abc` said: {said}");
    Ok(said.contains(verdicts[0]))
}
