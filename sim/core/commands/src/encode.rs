//! Short ways to spell commands, for what generates and tests them.

#![allow(missing_docs, reason = "each is named after the command or the field that it spells")]

use warpmesh_isa::fields::{config, config_execute, config_load, config_store, local, loop_pair, operand, tile};
use warpmesh_isa::fields::{conv_1, conv_2, conv_3, conv_4, loop_conv};
use warpmesh_isa::{Command, Config, ConfigKind, Field, Opcode};

pub const ACCUMULATOR: u32 = local::ACCUMULATOR.put(1) as u32;
pub const FULL_WIDTH: u32 = local::FULL_WIDTH.put(1) as u32;
pub const ONE: u32 = 1f32.to_bits();

pub fn tile(address: u32, rows: u32, columns: u32) -> u64 {
    (tile::ADDRESS.put(address.into()) | tile::ROWS.put(rows.into()) | tile::COLUMNS.put(columns.into())) as u64
}

pub fn command(opcode: Opcode, rs1: impl Into<u64>, rs2: impl Into<u64>) -> Command {
    Command::new(opcode, &[(operand::RS1, rs1.into()), (operand::RS2, rs2.into())])
}

/// `command` with these fields replaced.
pub fn with(command: Command, fields: &[(Field, u32)]) -> Command {
    let replace = |word: u128, &(field, value): &(Field, u32)| word & !field.put(u64::MAX) | field.put(value.into());
    Command::from_operands(command.number, fields.iter().fold(command.operands(), replace))
}

pub fn fields(opcode: Opcode, fields: &[(Field, u32)]) -> Command {
    with(Command::new(opcode, &[]), fields)
}

pub fn pair(opcode: Opcode, first: u32, second: u32) -> Command {
    fields(opcode, &[(loop_pair::FIRST, first), (loop_pair::SECOND, second)])
}

/// A CONFIG of the array that differs from reset by `changes`.
pub fn configure_execute(changes: &[(Field, u32)]) -> Command {
    use config_execute::*;
    let reset = [(config::KIND, ConfigKind::Execute as u32), (WEIGHT_STATIONARY, 1), (A_STEP, 1), (C_STEP, 1)];
    with(fields(Opcode::Config, &reset), changes)
}

/// A CONFIG of a load state that differs from reset by `changes`.
pub fn configure_load(machine: &Config, state: u32, changes: &[(Field, u32)]) -> Command {
    use config_load::*;
    let scale = machine.element.identity_load_scale();
    let reset = [(config::KIND, ConfigKind::Load as u32), (STATE, state), (BLOCK_STEP, machine.dim), (SCALE, scale)];
    with(fields(Opcode::Config, &reset), changes)
}

/// A CONFIG of the store engine that differs from reset by `changes`.
pub fn configure_store(changes: &[(Field, u32)]) -> Command {
    with(fields(Opcode::Config, &[(config::KIND, ConfigKind::Store as u32), (config_store::SCALE, ONE)]), changes)
}

/// A convolution: its six CONFIGs, and then the loop. `changes` replaces fields of the loop, at index 0, and of each
/// CONFIG, at its number. Without any it sums one pixel of one channel that is on chip already, and does not pool.
pub fn convolution(changes: [&[(Field, u32)]; 7]) -> [Command; 7] {
    let least: [&[Field]; 7] = [
        &[loop_conv::NO_POOL],
        &[conv_1::STRIDE],
        &[conv_2::BATCHES, conv_2::POCHS],
        &[conv_3::KROWS, conv_3::KCOLS, conv_3::KCHS],
        &[conv_4::OROWS, conv_4::OCOLS, conv_4::KERNEL_DILATION],
        &[],
        &[],
    ];
    [1, 2, 3, 4, 5, 6, 0].map(|index| {
        let ones = least[index].iter().map(|field| field.put(1)).sum();
        with(Command::from_operands(Opcode::LoopConv as u8 + index as u8, ones), changes[index])
    })
}

/// The MVIN that goes through a load state.
pub fn mvin(state: u32) -> Opcode {
    [Opcode::Mvin, Opcode::Mvin2, Opcode::Mvin3][state as usize]
}

pub fn is_kind(command: Command, kind: ConfigKind) -> bool {
    command.opcode() == Some(Opcode::Config) && command.get(config::KIND) == kind as u64
}
