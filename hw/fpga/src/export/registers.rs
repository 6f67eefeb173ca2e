//! `registers.md`, made from the definitions in `warpmesh-isa` and their documentation.

use warpmesh_isa::map::register;
use warpmesh_isa::{Config, Field, Opcode, Violation, fields};

type Fields = &'static [(&'static str, Field, &'static str)];

/// The registers that have fields.
const LAYOUTS: [(u32, Fields); 6] = [
    (register::INST, fields::instruction::MEANINGS),
    (register::CISC, fields::cisc_word::MEANINGS),
    (register::STATUS, fields::status::MEANINGS),
    (register::ERROR, fields::error::MEANINGS),
    (register::IDENTITY, fields::identity::MEANINGS),
    (register::INTERRUPTS, fields::interrupts::MEANINGS),
];

/// Documentation without its links to Rust items: a clause that starts `; see` goes, and what follows it stays.
fn plain(documentation: &str) -> String {
    let mut text = documentation.trim().replace("A [`crate::Violation`]", "A [cause](#causes-of-errors)");
    if let Some((before, link)) = text.split_once("; see [`") {
        text = format!("{before}{}", link.split_once("`]").expect("the link's end").1);
    }
    text.trim_end_matches('.').into()
}

fn table(headings: &[&str], rows: impl Iterator<Item = String>) -> String {
    let rows: String = rows.map(|row| format!("| {row} |\n")).collect();
    format!("| {} |\n{}|\n{rows}", headings.join(" | "), "|---".repeat(headings.len()))
}

pub fn describe(config: &Config) -> String {
    let registers = register::CONSTANTS.iter().zip(register::MEANINGS);
    let registers = registers.map(|((name, offset), meaning)| format!("`{offset:#04X}` | {name} | {}", plain(meaning)));
    let mut text = format!(
        "# Registers\n\n\
         `s_axil_*` and `reg_*` reach the same 32-bit registers. Other offsets read as 0 and ignore writes.\n\
         To issue a command, write RS1, RS2 and then INST. On `s_axil_*`, single bytes can be read and written:\n\
         INST acts when its top byte is written, and a write of part of CISC gets SLVERR.\n\
         `driver/warpmesh_registers.h` has these numbers, and the fields of every command.\n\n\
         This unit's IDENTITY is `{:#010X}`.\n\n{}",
        config.identity(),
        table(&["Offset", "Name", "Meaning"], registers)
    );
    for (register, offset) in register::CONSTANTS {
        let Some((_, fields)) = LAYOUTS.iter().find(|layout| layout.0 == *offset) else { continue };
        let rows = fields.iter().map(|(name, Field { lsb, width }, meaning)| {
            let bits = if *width == 1 { lsb.to_string() } else { format!("{}:{lsb}", lsb + width - 1) };
            format!("{bits} | {name} | {}", plain(meaning))
        });
        text += &format!("\n## {register}\n\n{}", table(&["Bits", "Field", "Meaning"], rows));
    }
    let commands = Opcode::ALL.iter().map(|&opcode| format!("{} | {}", opcode as u8, opcode.name()));
    let causes = Violation::ALL.iter().map(|&cause| format!("{} | {cause}", cause as u8));
    text += &format!("\n## Command numbers\n\n{}", table(&["Number", "Command"], commands));
    text + &format!("\n## Causes of errors\n\n{}", table(&["Cause", "Meaning"], causes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_follows_a_link_is_kept() {
        let text = describe(&Config::default());
        for row in [
            "| `0x38` | ERROR | Read: the first error. Write: clears it |",
            "| `0x44` | INTERRUPTS | Write: what raises the `irq` pin. Nothing does after reset |",
            "| 31:25 | OPCODE | The command number |",
        ] {
            assert!(text.contains(row), "{row} is not in\n{text}");
        }
    }
}
