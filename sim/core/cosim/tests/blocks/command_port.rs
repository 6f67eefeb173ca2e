//! The command port against a list of what it has accepted.

use std::collections::VecDeque;
use std::sync::LazyLock;

use warpmesh_isa::fields::{cisc_word, instruction};
use warpmesh_isa::map::register::{CISC, INST, OPERANDS, RS1_LOW, STATUS};
use warpmesh_isa::{Command, Config, Opcode, cisc};
use warpmesh_unit::blocks::command_port;

use crate::bench::record::pack_command;
use crate::bench::{Bench, Variants, assert_back_to_back};

/// CISC versions 1 and 2, and none.
static PORTS: LazyLock<Variants> = LazyLock::new(|| {
    let configs = ["virgo-fp32", "virgo-fp16", "fpga-small"].map(|name| Config::preset(name).unwrap());
    Variants::build("command_ports", &configs, command_port)
});

/// Offers register writes and direct commands at once. Returns the cycles in which commands left.
fn run(b: &mut Bench, mut writes: &[(u32, u32)], mut direct: &[Command]) -> Vec<usize> {
    let table = cisc::table(&b.config);
    let (mut operands, mut expected) = (0u128, VecDeque::new());
    let (mut left, mut loops_queued, mut loops_left) = (Vec::new(), 0, 0);
    while !writes.is_empty() || !direct.is_empty() || b.is_high("holding") {
        assert!(expected.is_empty() || b.is_high("holding"));
        let (offset, data) = writes.first().copied().unwrap_or_default();
        b.set("write_offset", offset as usize).set("write_data", data as usize).offer("write", !writes.is_empty());
        let command = direct.first().copied().unwrap_or_default();
        b.set("direct_rs1", command.rs1 as usize).set("direct_rs2", command.rs2 as usize);
        b.set("direct_funct", command.number.into()).offer("direct", !direct.is_empty());
        b.accept("commands", &["data"]);

        assert!(b.settle().is_high("write_ready") || [INST, CISC].contains(&offset), "{offset:#x} must not wait");
        // The direct port gives way to any write.
        let first = if b.is_high("write_valid") { "write_ready" } else { "direct_ready" };
        assert!(b.get("free") == 0 || b.is_high(first), "`{first}` is low although a place is free");
        if b.moves("write") {
            writes = &writes[1..];
            if let Some(word) = OPERANDS.iter().position(|&it| it == offset) {
                operands = operands & !(0xFFFF_FFFF << (32 * word)) | u128::from(data) << (32 * word);
            } else if offset == INST {
                expected.push_back((Command::from_operands(instruction::OPCODE.get(data) as u8, operands), false));
            } else if offset == CISC {
                match cisc::expand(&table, data) {
                    Some(commands) => expected.extend(commands.into_iter().map(|command| (command, false))),
                    None => expected.push_back((Command::from_operands(cisc_word::OPCODE.get(data) as u8, 0), true)),
                }
            }
        }
        if b.moves("direct") {
            direct = &direct[1..];
            expected.push_back((command, false));
        }
        if b.moves("commands") {
            let (command, is_undefined) = expected.pop_front().expect("an accepted command");
            assert_eq!(b.bytes("commands_data"), pack_command(command, is_undefined), "{command}");
            loops_left += usize::from(!is_undefined && command.opcode() == Some(Opcode::LoopWs));
            left.push(b.cycle());
        }
        loops_queued += b.get("loop_queued");
        b.tick();
    }
    assert_eq!((expected.len(), loops_queued), (0, loops_left));
    left
}

fn random_commands(b: &mut Bench, count: usize) -> Vec<Command> {
    (0..count)
        .map(|_| Command { number: b.pick(..128) as u8, rs1: b.pick(..) as u64, rs2: b.pick(..) as u64 })
        .collect()
}

fn the_three_ways_in_keep_the_order_in_which_they_were_accepted(is_long: bool) {
    let offsets = [&OPERANDS[..], &[INST, INST, CISC, CISC, STATUS]].concat();
    for mut b in PORTS.stalling(is_long) {
        let unit = cisc_word::UNIT.put(u64::MAX) as u32;
        let writes: Vec<_> = (0..600).map(|_| (offsets[b.pick(..offsets.len())], b.pick(..) as u32)).collect();
        let writes: Vec<_> =
            writes.into_iter().map(|(to, data)| (to, if to == CISC { data & !unit } else { data })).collect();
        let direct = random_commands(&mut b, 200);
        run(&mut b, &writes, &direct);
    }
}

#[test]
fn every_cisc_opcode_of_every_unit_expands_as_the_table_says() {
    for mut b in PORTS.steady() {
        let words = (0..256).flat_map(|low| [0, !0, b.pick(..), b.pick(..)].map(|high| (high << 8 | low) as u32));
        let writes: Vec<_> = words.map(|word| (CISC, word)).collect();
        run(&mut b, &writes, &[]);
    }
}

#[test]
fn it_takes_a_command_a_cycle_until_it_is_full() {
    let mut b = PORTS.start(0, 0);
    let commands = random_commands(&mut b, 50);
    assert_back_to_back(&run(&mut b, &[], &commands), 50);

    b.set("commands_ready", 0).set("direct_valid", 1);
    let taken = |b: &mut Bench, stream| {
        let mut count = 0;
        for _ in 0..30 {
            count += usize::from(b.settle().moves(stream));
            b.tick();
        }
        count
    };
    assert_eq!(taken(&mut b, "direct"), 17);
    for (offset, room) in [(INST, 0), (CISC, 1), (RS1_LOW, 30)] {
        b.set("write_valid", 1).set("write_offset", offset as usize);
        assert_eq!(taken(&mut b, "write"), room, "{offset:#x}");
    }
    // The word that waits is version 1's opcode 0, a product.
    assert!(b.is_high("loop_pending"));
}

warpmesh_testing::tiers!(long_blocks: the_three_ways_in_keep_the_order_in_which_they_were_accepted);
