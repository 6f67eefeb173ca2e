//! CISC words: 32-bit shorthands that expand into ordinary commands.
//!
//! The expansions are data. The hardware turns the table into a ROM, and software evaluates it with [`expand`].

use crate::fields::{
    cisc_v1_strides, cisc_v2_compute, cisc_v2_strides, cisc_v2_tiles, cisc_word, config, config_execute, config_load,
    config_store, loop_bounds, loop_pair, loop_ws,
};
use crate::{CiscVersion, Command, Config, ConfigKind, Field, Opcode};

/// A field of the word that is carried into a command, as `(value + plus) << shift`.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// Where it is in the word.
    pub from: Field,
    /// Added before the shift.
    pub plus: u64,
    /// Left shift.
    pub shift: usize,
    /// Where it goes in the operands.
    pub to: Field,
}

/// One command of an expansion.
#[derive(Clone, Debug)]
pub struct Step {
    /// The command, with zeros where the arguments go.
    pub template: Command,
    /// The parts that come from the word.
    pub arguments: Vec<Argument>,
}

/// What one opcode stands for.
#[derive(Clone, Debug)]
pub struct Expansion {
    /// The value of [`cisc_word::OPCODE`].
    pub opcode: u8,
    /// The name that follows `GEMMINI_CISC_` in `gemmini_mmio.h`, where there is one.
    pub name: Option<&'static str>,
    /// The commands, in order.
    pub steps: Vec<Step>,
}

/// The expansions of a configuration's CISC version.
pub fn table(config: &Config) -> Vec<Expansion> {
    match config.cisc {
        CiscVersion::None => Vec::new(),
        CiscVersion::V1 => version_1(config),
        CiscVersion::V2 => version_2(config),
    }
}

/// The commands that `word` stands for, or `None` if it is undefined.
pub fn expand(table: &[Expansion], word: u32) -> Option<Vec<Command>> {
    let expansion = table.iter().find(|entry| u64::from(entry.opcode) == cisc_word::OPCODE.get(word))?;
    (!cisc_word::UNIT.is_set(word)).then(|| expansion.steps.iter().map(|step| step.command(word)).collect())
}

impl Step {
    fn new(opcode: Opcode, fields: &[(Field, u64)]) -> Self {
        Self { template: Command::new(opcode, fields), arguments: Vec::new() }
    }

    fn with(mut self, to: Field, from: Field, plus: u64, shift: usize) -> Self {
        self.arguments.push(Argument { from, plus, shift, to });
        self
    }

    fn command(&self, word: u32) -> Command {
        let carried = self.arguments.iter().map(|it| it.to.put((it.from.get(word) + it.plus) << it.shift));
        let operands = carried.fold(self.template.operands(), |all, one| all | one);
        Command::from_operands(self.template.number, operands)
    }
}

const COMPUTE: &[Field] = &[loop_ws::SKIP_COMPUTE];
const LOAD: &[Field] = &[loop_ws::SKIP_LOAD_A, loop_ws::SKIP_LOAD_B];
const STORE: &[Field] = &[loop_ws::SKIP_STORE];

/// A LOOP_WS that skips every stage but those named.
fn only(stages: &[Field], accumulate: bool, spad_only: bool) -> Step {
    let skips = [LOAD, &[loop_ws::SKIP_LOAD_D], COMPUTE, STORE].concat();
    let mut fields: Vec<_> = skips.into_iter().map(|skip| (skip, u64::from(!stages.contains(&skip)))).collect();
    fields.extend([(loop_ws::ACCUMULATE, accumulate.into()), (loop_ws::SPAD_ONLY, spad_only.into())]);
    Step::new(Opcode::LoopWs, &fields)
}

fn bounds(config: &Config) -> Step {
    let [i, j, k] = config.cisc_tile.map(u64::from);
    Step::new(Opcode::LoopBounds, &[(loop_bounds::I, i), (loop_bounds::J, j), (loop_bounds::K, k)])
}

fn strides(opcode: Opcode, first: Field, second: Field) -> Vec<Step> {
    vec![Step::new(opcode, &[]).with(loop_pair::FIRST, first, 0, 0).with(loop_pair::SECOND, second, 0, 0)]
}

/// Puts load state 0, the array and the store engine back to scales of 1 and strides of 0.
fn defaults(machine: &Config) -> Expansion {
    let one = 1f32.to_bits().into();
    let configure = |kind: ConfigKind, fields: &[(Field, u64)]| {
        Step::new(Opcode::Config, &[&[(config::KIND, kind as u64)], fields].concat())
    };
    let load = [
        (config_load::REPEATS, 1),
        (config_load::BLOCK_STEP, machine.dim.into()),
        (config_load::SCALE, machine.element.identity_load_scale().into()),
    ];
    let execute = [
        (config_execute::WEIGHT_STATIONARY, 1),
        (config_execute::A_STEP, 1),
        (config_execute::C_STEP, 1),
        (config_execute::OPERAND_SCALE, one),
    ];
    let steps = vec![
        configure(ConfigKind::Load, &load),
        configure(ConfigKind::Execute, &execute),
        configure(ConfigKind::Store, &[(config_store::SCALE, one)]),
    ];
    Expansion { opcode: 16, name: None, steps }
}

fn version_1(config: &Config) -> Vec<Expansion> {
    let quarter = u64::from(config.cisc_tile[0].pow(2) * config.dim);
    let on_quarters = |a_start: u64, b_end: u64, stages, accumulate| {
        let rows = [(loop_pair::FIRST, a_start * quarter), (loop_pair::SECOND, b_end * quarter)];
        vec![bounds(config), Step::new(Opcode::LoopSpadAb, &rows), only(stages, accumulate, true)]
    };
    [
        (0, on_quarters(0, 3, COMPUTE, false)),
        (1, on_quarters(0, 3, COMPUTE, true)),
        (2, on_quarters(1, 4, COMPUTE, true)),
        (3, on_quarters(1, 4, COMPUTE, false)),
        (8, strides(Opcode::LoopStridesAb, cisc_v1_strides::A, cisc_v1_strides::B)),
        (9, vec![bounds(config), only(STORE, false, true)]),
        (10, on_quarters(0, 3, LOAD, true)),
        (11, on_quarters(1, 4, LOAD, true)),
        (12, on_quarters(0, 1, LOAD, true)),
        (13, on_quarters(2, 3, LOAD, true)),
    ]
    .into_iter()
    .map(|(opcode, steps)| Expansion { opcode, name: None, steps })
    .chain([defaults(config)])
    .collect()
}

fn version_2(config: &Config) -> Vec<Expansion> {
    let hexadecile = (config.scratchpad_rows() / 16).ilog2() as usize;
    let on_hexadeciles = |step| {
        let rows = Step::new(Opcode::LoopSpadAb, &[]).with(loop_pair::FIRST, cisc_v2_tiles::A, 0, hexadecile);
        vec![bounds(config), rows.with(loop_pair::SECOND, cisc_v2_tiles::B, 1, hexadecile), step]
    };
    let compute = only(COMPUTE, false, true).with(loop_ws::ACCUMULATE, cisc_v2_compute::ACCUMULATE, 0, 0);
    let copy_to = |stages: &[Field], place| only(stages, false, true).with(loop_ws::C_ROW, place, 0, hexadecile);
    let (first, second) = (cisc_v2_strides::FIRST, cisc_v2_strides::SECOND);
    [
        (0, "COMPUTE_HEXADECILES", on_hexadeciles(compute)),
        (1, "COMPUTE_AND_STORE_TO_SPAD", on_hexadeciles(copy_to(&[COMPUTE, STORE].concat(), cisc_v2_tiles::C))),
        (2, "MANUAL", Vec::new()),
        (8, "SET_AB_STRIDE", strides(Opcode::LoopStridesAb, first, second)),
        (9, "STORE_TO_SPAD", vec![bounds(config), copy_to(STORE, cisc_v2_tiles::A)]),
        (10, "LOAD_TO_HEXADECILES", on_hexadeciles(only(LOAD, true, true))),
        (11, "SET_DC_STRIDE", strides(Opcode::LoopStridesDc, first, second)),
        (12, "STORE_TO_GMEM", vec![bounds(config), only(STORE, false, false)]),
    ]
    .into_iter()
    .map(|(opcode, name, steps)| Expansion { opcode, name: Some(name), steps })
    .chain([defaults(config)])
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expansion(preset: &str, word: u32) -> Option<Vec<(u8, u64, u64)>> {
        let commands = expand(&table(&Config::preset(preset).unwrap()), word)?;
        Some(commands.iter().map(|it| (it.number, it.rs1, it.rs2)).collect())
    }

    #[test]
    fn version_1_matches_virgo() {
        let bounds = (9, 0, 0x8_0008_0008);
        assert_eq!(expansion("virgo-fp32", 0).unwrap(), [bounds, (24, 0, 0x600), (8, 0, 0x2B8)]);
        assert_eq!(expansion("virgo-fp32", 11).unwrap(), [bounds, (24, 0x200, 0x800), (8, 1, 0x2E0)]);
        assert_eq!(expansion("virgo-fp32", 9).unwrap(), [bounds, (8, 0, 0x278)]);
        assert_eq!(expansion("virgo-fp32", 0x0180_4008).unwrap(), [(12, 0x40, 0x80)]);
        assert_eq!(
            expansion("virgo-fp32", 16).unwrap(),
            [(0, 0x3F80_0000_0008_0101, 0), (0, 0x3F80_0000_0001_0004, 1 << 48), (0, 2, 0x3F80_0000_0000_0000)]
        );
    }

    #[test]
    fn version_2_matches_virgo() {
        let bounds = (9, 0, 0x8_0004_0008);
        assert_eq!(expansion("virgo-fp16", 0x010F_0400).unwrap(), [bounds, (24, 1024, 4096), (8, 1, 0x2B8)]);
        assert_eq!(expansion("virgo-fp16", 0x030B_0001).unwrap(), [bounds, (24, 0, 3072), (8, 0, 768 << 32 | 0x238)]);
        assert_eq!(expansion("virgo-fp16", 0x4001_000B).unwrap(), [(13, 0x100, 0x400)]);
        assert_eq!(expansion("virgo-fp16", 12).unwrap(), [bounds, (8, 0, 0x78)]);
        assert_eq!(expansion("virgo-fp16", 2).unwrap(), []);
    }

    #[test]
    fn unlisted_words_are_undefined() {
        assert_eq!(expansion("virgo-fp32", 4), None);
        assert_eq!(expansion("virgo-fp32", 32), None);
        assert_eq!(expansion("gemmini-int8", 0), None);
    }
}
