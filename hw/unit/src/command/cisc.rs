//! The CISC expander's ROM, made from [`warpmesh_isa::cisc::table`].

use warpmesh_hdl::{Module, Net};
use warpmesh_isa::cisc::{self, Step};
use warpmesh_isa::fields::cisc_word;
use warpmesh_isa::{Config, Field, Opcode};

use crate::control::code;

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

    let mut command = record(Net::zero(128), opcode.resize(7), true);
    let (mut is_empty, mut continues, mut has_loop) = (Net::flag(false), Net::flag(false), Net::flag(false));
    for expansion in cisc::table(config) {
        let name = format!("op_{}", expansion.opcode);
        let chosen = m.wire(&name, &is_ours & opcode.is(expansion.opcode.into()));
        for (index, entry) in expansion.steps.iter().enumerate() {
            let now = m.wire(&format!("{name}_step_{index}"), &chosen & step.is(index));
            let number = code(entry.template.opcode().expect("an expansion has only known commands"), 7);
            command = now.mux(record(operands(entry, &word), number, false), command);
            if index + 1 < expansion.steps.len() {
                continues = continues | now;
            }
        }
        match expansion.steps.last() {
            None => is_empty = is_empty | chosen,
            Some(last) if last.template.opcode() == Some(Opcode::LoopWs) => has_loop = has_loop | chosen,
            Some(_) => {}
        }
    }
    m.output("cisc_command", command);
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

fn operands(step: &Step, word: &Net) -> Net {
    step.arguments.iter().fold(Net::literal(step.template.operands(), 128), |operands, argument| {
        let mut value = part(word, argument.from);
        if argument.plus != 0 {
            value = value.resize(value.width() + 1) + Net::literal(argument.plus.into(), value.width() + 1);
        }
        operands | value.shifted_up(argument.to.lsb + argument.shift).resize(128)
    })
}
