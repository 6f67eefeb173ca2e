//! Drives the unit with commands, on each engine: it loads two blocks, multiplies them and stores the product.

use warpmesh::isa::fields::{config, config_execute, config_load, config_store, local, operand, tile, transfer};
use warpmesh::isa::map::{GARBAGE_ADDRESS, OPERAND_A, OPERAND_B, RESULT};
use warpmesh::isa::{Command, ConfigKind, Opcode};
use warpmesh::{Array, Config, EngineKind, Quiet, Scalar, Simulator};

fn main() -> anyhow::Result<()> {
    let config = Config::default();
    let (dim, shape) = (config.dim as usize, [config.dim as usize; 2]);
    let a = Array::from_fn(Scalar::F32, &shape, |n| n as f64)?;
    let twice = Array::from_fn(Scalar::F32, &shape, |n| if n / dim == n % dim { 2.0 } else { 0.0 })?;

    for engine in [EngineKind::Model, EngineKind::Rtl] {
        let mut unit = Simulator::new(config.clone(), engine).unit(&mut Quiet)?;
        unit.write(OPERAND_A, a.bytes())?;
        unit.write(OPERAND_B, twice.bytes())?;
        for command in product(&config) {
            unit.issue(command)?;
        }
        unit.fence()?;

        let mut bytes = vec![0; a.bytes().len()];
        unit.read(RESULT, &mut bytes)?;
        let c = Array::from_bytes(Scalar::F32, &shape, bytes);
        assert!(c.values().eq(a.values().map(|it| 2.0 * it)));
        println!("the {engine} engine doubled A in {} cycles", unit.cycles());
    }
    Ok(())
}

fn product(config: &Config) -> [Command; 8] {
    let (dim, stride, one) = (u64::from(config.dim), u64::from(config.row_bytes()), u64::from(1f32.to_bits()));
    let block = |address: u64| (tile::ADDRESS.put(address) | tile::ROWS.put(dim) | tile::COLUMNS.put(dim)) as u64;
    let (a, b, c) = (block(0), block(dim), block(local::ACCUMULATOR.put(1) as u64));

    let configure = |kind: ConfigKind, fields: &[_]| {
        Command::new(Opcode::Config, &[&[(config::KIND, kind as u64)], fields].concat())
    };
    let move_block = |opcode, address: u32, block| {
        Command::new(opcode, &[(transfer::MAIN_ADDRESS, address.into()), (transfer::TILE, block)])
    };
    let on_blocks = |opcode, first, second| Command::new(opcode, &[(operand::RS1, first), (operand::RS2, second)]);
    let steps = [(config_execute::WEIGHT_STATIONARY, 1), (config_execute::A_STEP, 1), (config_execute::C_STEP, 1)];
    [
        configure(ConfigKind::Execute, &steps),
        configure(ConfigKind::Load, &[(config_load::STRIDE, stride), (config_load::SCALE, one)]),
        configure(ConfigKind::Store, &[(config_store::STRIDE, stride), (config_store::SCALE, one)]),
        move_block(Opcode::Mvin, OPERAND_A, a),
        move_block(Opcode::Mvin, OPERAND_B, b),
        on_blocks(Opcode::Preload, b, c),
        on_blocks(Opcode::ComputePreloaded, a, block(GARBAGE_ADDRESS.into())),
        move_block(Opcode::Mvout, RESULT, c),
    ]
}
