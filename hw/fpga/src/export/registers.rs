//! `registers.md`, made from the definitions in `warpmesh-isa` and their documentation.

use warpmesh_isa::{Config, Field, Opcode, Violation};

use super::register_map::{Part, Register, registers};

fn table(headings: &[&str], rows: impl Iterator<Item = String>) -> String {
    let rows: String = rows.map(|row| format!("| {row} |\n")).collect();
    format!("| {} |\n{}|\n{rows}", headings.join(" | "), "|---".repeat(headings.len()))
}

pub fn describe(config: &Config) -> String {
    let rows =
        registers().map(|Register { name, offset, meaning, .. }| format!("`{offset:#04X}` | {name} | {meaning}"));
    let mut text = format!(
        "# Registers\n\n\
         `s_axil_*` reaches these 32-bit registers, and `reg_*` those before FREE. Other offsets read as 0 and\n\
         ignore writes. To issue a [command](commands.md), wait until FREE is not 0, and\n\
         write RS1, RS2 and then INST. On `s_axil_*`, single bytes can be read and written:\n\
         INST acts when its top byte is written, and a write of part of CISC gets SLVERR.\n\
         `driver/warpmesh_registers.h` has these numbers, and the fields of every command.\n\n\
         This unit's IDENTITY is `{:#010X}`.\n\n{}",
        config.identity(),
        table(&["Offset", "Name", "Meaning"], rows)
    );
    for register in registers().filter(Register::has_fields) {
        let rows = register.parts().into_iter().map(|Part { name, field: Field { lsb, width }, meaning }| {
            let bits = if width == 1 { lsb.to_string() } else { format!("{}:{lsb}", lsb + width - 1) };
            format!("{bits} | {name} | {meaning}")
        });
        text += &format!("\n## {}\n\n{}", register.name, table(&["Bits", "Field", "Meaning"], rows));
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
