//! The CISC expander's ROM, made from [`warpmesh_isa::cisc::table`].

use warpmesh_hdl::{Layout, Module, Net, Statement, Trigger};
use warpmesh_isa::cisc::{self, Expansion, Step};
use warpmesh_isa::fields::cisc_word;
use warpmesh_isa::{Config, Field, Opcode};

use crate::control::code;
use crate::job::Command;

/// Combinational: gives command `cisc_step` of the expansion of `cisc_word`.
///
/// An undefined word gives one command marked `undefined`, so that its error is raised in program order. `has_loop`
/// says that the expansion ends with a LOOP_WS.
#[docs_const]
pub fn cisc_rom(config: &Config) -> Module {
    let mut m = Module::new("cisc_rom").documented(CISC_ROM_DOCS);
    let (word, step) = (m.input("cisc_word", 32), m.input("cisc_step", 2));
    let opcode = m.wire("opcode", part(&word, cisc_word::OPCODE));
    let is_ours = m.wire("is_ours", !part(&word, cisc_word::UNIT).any());

    let command = m.declare_output("cisc_command", Layout::of::<Command>());
    let (mut is_empty, mut continues, mut has_loop) = (Net::flag(false), Net::flag(false), Net::flag(false));
    let mut words = Vec::new();
    for Expansion { opcode: number, name, steps } in cisc::table(config) {
        let name = name.map_or(format!("op_{number}"), str::to_lowercase);
        let is_named = opcode.equals(Net::constant(&format!("cisc_{name}"), number.into(), opcode.width()));
        let chosen = m.wire(&format!("is_{name}"), &is_ours & &is_named);
        let Some((last, earlier)) = steps.split_last() else {
            is_empty = is_empty | chosen;
            continue;
        };
        if last.template.opcode() == Some(Opcode::LoopWs) {
            has_loop = has_loop | &chosen;
        }
        let gives = |entry| vec![Statement::assign(&command, expanded(entry, &word))];
        let mut arms = gives(last);
        for (index, entry) in earlier.iter().enumerate().rev() {
            let is_due = step.equals(Net::constant(&format!("step_{index}"), index as u128, step.width()));
            continues = continues | (&chosen & &is_due);
            arms = Statement::branch(&is_due, gives(entry), arms);
        }
        words.push((is_named, arms));
    }
    let table = words.into_iter().rfold(Vec::new(), |rest, (is_named, arms)| Statement::branch(&is_named, arms, rest));
    let mut body = vec![Statement::assign(&command, record(Net::zero(128), opcode.resize(7), true))];
    body.extend(Statement::branch(&is_ours, table, Vec::new()));
    m.add_process(&command, Trigger::Combinational, body);
    m.output("cisc_is_empty", is_empty);
    m.output("cisc_is_last", !continues);
    m.output("has_loop", has_loop);
    m
}

fn part(word: &Net, field: Field) -> Net {
    word.slice(field.lsb, field.width)
}

fn record(operands: Net, number: Net, undefined: bool) -> Net {
    Net::record([("operands", operands), ("number", number), ("undefined", Net::flag(undefined))])
}

fn expanded(step: &Step, word: &Net) -> Net {
    let operands = step.arguments.iter().fold(Net::literal(step.template.operands(), 128), |operands, argument| {
        let mut value = part(word, argument.from);
        if argument.plus != 0 {
            value = value.resize(value.width() + 1) + Net::literal(argument.plus.into(), value.width() + 1);
        }
        operands | value.shifted_up(argument.to.lsb + argument.shift).resize(128)
    });
    record(operands, code(step.template.opcode().expect("an expansion has only known commands"), 7), false)
}
