//! Has Yosys and its ABC prove that a mutant is no change at all. Either of two proofs will do:
//!
//! - In the whole design and in any state, the mutant leaves alone every output, and the next value of every register
//!   bit from which a path leads to one. (A probe is no output.)
//! - From a reset, no inputs make the mutant's module, or one of those around it, give other outputs. State that reset
//!   leaves alone starts as anything, but as the same in both.
//!
//! A large memory may give anything, and what is asked of it counts as an output. That can only lose proofs.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use warpmesh_hdl::{Direction, Module, Net, Netlist, Process, Statement, Trigger};

use super::changes::{self, Mutant, SELECTOR};

/// A memory of up to this many words is taken as registers.
const MOST_WORDS: usize = 32;
/// ABC is stopped after this many seconds of CPU time, since its own limits do not cover all of its work.
const SECONDS: u32 = 15;

/// Whether each of `mutants` is proved to behave as `original` does. This takes seconds for each.
pub fn prove(original: &Netlist, mutants: &[&Mutant]) -> Result<Vec<bool>> {
    let netlist = changes::apply(original, mutants, |top| top.input(SELECTOR.0, SELECTOR.1));
    let (folder, mut compiled) = (tempfile::tempdir()?, HashSet::new());
    let (folder, top) = (folder.path(), netlist.modules.len() - 1);
    // Nothing, if time runs out.
    let mut is_proved = |number: usize, module: usize, (prepare, check): (&str, &str)| {
        let graph = format!("{module}_{check}.aig");
        let select = |number: usize, file: &str| {
            let tie = |bit| format!("cof {}[{bit}] {}; ", SELECTOR.0, number >> bit & 1);
            format!("read {graph}; logic; {} strash; write {file}", String::from_iter((0..SELECTOR.1).map(tie)))
        };
        if compiled.insert(graph.clone()) {
            compile(folder, &netlist, module)?;
            let script =
                format!("read gates.aig; {prepare}; write_aiger -s {graph}; {}", select(0, &format!("0_{graph}")));
            run(folder, &["yosys-abc", "-s", "-q", &script])?;
        }
        let script = format!("{}; {check} -n 0_{graph} mutant.aig", select(number, "mutant.aig"));
        let said = run(folder, &["prlimit", &format!("--cpu={SECONDS}"), "yosys-abc", "-s", "-q", &script])?;
        let Some(said) = said else { return Ok(None) };
        ensure!(said.contains("Networks are"), "`yosys-abc` said: {said}");
        Ok(Some(said.contains("Networks are equivalent")))
    };
    let prove_one = |(number, mutant): (usize, &&Mutant)| {
        let mut proved = is_proved(number, top, ("scleanup -c -e; comb", "cec"))?.or(Some(false));
        for module in enclosing(&netlist, mutant.path[0]) {
            if proved == Some(false) {
                proved = is_proved(number, module, ("strash", "dsec"))?;
            }
        }
        Ok(proved == Some(true))
    };
    (1..).zip(mutants).map(prove_one).collect()
}

/// A module, and those that hold all of its instances, the smallest first. The whole design would be too hard.
fn enclosing(netlist: &Netlist, module: usize) -> Vec<usize> {
    let mut chain = vec![module];
    loop {
        let name = &netlist.modules[chain[chain.len() - 1]].name;
        let holds = |&parent: &usize| netlist.modules[parent].instances.iter().any(|it| it.kind == *name);
        match (0..netlist.modules.len()).filter(holds).collect::<Vec<_>>()[..] {
            [only] if only + 1 < netlist.modules.len() => chain.push(only),
            _ => return chain,
        }
    }
}

/// Writes one module, with all below it, as the and-inverter graph `gates.aig`.
fn compile(folder: &Path, netlist: &Netlist, module: usize) -> Result<()> {
    let modules = [&netlist.modules[..=module], &[from_reset(&netlist.modules[module])]].concat();
    fs::write(folder.join("design.v"), Netlist { modules }.export().verilog)?;
    let script = format!(
        "read_verilog -defer design.v; hierarchy -top from_reset; proc -norom; opt_clean; memory_collect; \
         memory_map r:SIZE<={MOST_WORDS}; flatten; expose -evert t:$mem_v2; setundef -zero; opt_expr; \
         opt_clean -purge; techmap; aigmap; write_aiger -zinit -map inputs gates.aig"
    );
    run(folder, &["yosys", "-q", "-p", &script])?.context("Yosys was killed")?;

    // Only the selector's bits get names, before the closing comment: among all of Yosys's, ABC finds some that clash.
    let symbol = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        ["input", position, bit, name] if name == SELECTOR.0 => format!("i{position} {name}[{bit}]\n"),
        _ => String::new(),
    };
    let (path, inputs) = (folder.join("gates.aig"), fs::read_to_string(folder.join("inputs"))?);
    let graph = fs::read(&path)?;
    let end = graph.windows(11).rposition(|it| it == b"c\nGenerated").context("Yosys wrote no comment")?;
    Ok(fs::write(path, [&graph[..end], String::from_iter(inputs.lines().map(symbol)).as_bytes()].concat())?)
}

/// A module around `inner` that resets it in the first cycle, and shows its outputs from the second.
fn from_reset(inner: &Module) -> Module {
    let mut m = Module::new("from_reset");
    let (has_started, reset) = (m.reg("has_started", Net::flag(true)), m.input("reset", 1));
    let body = vec![Statement::assign(&has_started, Net::flag(false))];
    m.processes.push(Process { signal: "has_started".into(), trigger: Trigger::Initial, body });
    m.wire("rst", reset | !&has_started);
    let ports = m.instance("inner", inner.clone());
    for port in inner.ports().iter().filter(|port| !port.is_clock_or_reset()) {
        if port.direction == Direction::In {
            let input = m.input(&port.name, port.width);
            m.drive(&ports[&port.name], input);
        } else {
            m.output(&port.name, has_started.repeat(port.width) & &ports[&port.name]);
        }
    }
    m
}

/// What a command prints, unless it is killed.
fn run(folder: &Path, command: &[&str]) -> Result<Option<String>> {
    let output = Command::new(command[0]).args(&command[1..]).current_dir(folder).output();
    let output = output.with_context(|| format!("cannot run `{}`", command[0]))?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.code().is_none_or(|code| code == 0), "`{}` said: {said}", command[0]);
    Ok(output.status.success().then_some(said))
}
