//! Every way to run an instruction gives the same bits and times.

use warpmesh_engine::MainMemory;
use warpmesh_isa::Config;
use warpmesh_isa::map::RAM_BASE;

use super::handlers::*;
use super::prepared::{Handler, Prepared};
use crate::cluster::warp::Warp;
use crate::lanes::Mask;
use crate::riscv::{AluOp, Condition, DYNAMIC_ROUNDING, FloatOp, Instruction, Op, Precision, Width};
use crate::stall::Until;
use crate::{Cluster, Processor};

const LANES: usize = 16;

type Rows = [[u32; LANES]; 4];

/// Issues an instruction in a new warp whose registers 1 to 3, and `fcsr`, hold `rows`. Without a handler, the plain
/// code runs it.
fn outcome(
    (cluster, memory): &mut (Cluster, MainMemory),
    (it, handler): (Instruction, Option<Handler>),
    group: Mask,
    rows: &Rows,
    now: u64,
) -> Warp {
    let next = handler.map_or_else(|| it.into(), |handler| Prepared { it, handler });
    let warp = &mut cluster.warps[0];
    *warp = Warp::new(0, 0, 0, 0, &cluster.common.config);
    (warp.next, warp.ready, warp.flow.group, warp.flow.runnable) = (next, Until::default(), group, group);
    for lane in 0..LANES {
        (1..).zip(&rows[..3]).for_each(|(register, row)| warp.registers.set(register, lane, row[lane]));
        *warp.registers.fcsr(lane) = rows[3][lane];
    }
    if handler.is_none() {
        warp.count_issue(now, cluster.common.gaps.issue);
    }
    if handler.is_none() || !warp.issue_fast(now, &mut cluster.cores[0], memory, &cluster.common.gaps) {
        cluster.execute(0, now, memory).unwrap();
    }
    cluster.warps[0].clone()
}

/// Runs random cases on the host's best handler and on `reference`, each with a machine of its own.
fn agrees(ops: &[Op], reference: impl Fn(Op) -> Option<Handler>, rows: impl Fn(&mut fastrand::Rng) -> Rows) {
    let mut config = Config::default();
    (config.cores, config.warps, config.lanes, config.timing.l1_kib) = (1, 1, LANES as u32, 1);
    let mut machines = [(); 2].map(|()| (Cluster::new(&config, RAM_BASE).unwrap(), MainMemory::default()));
    let mut rng = fastrand::Rng::with_seed(1);
    for now in (0..20_000).map(|case| 30 * case) {
        let op = ops[rng.usize(..ops.len())];
        let rounding = if matches!(op, Op::Float(FloatOp::ToInteger(_), _)) { 1 } else { DYNAMIC_ROUNDING };
        let rd = if matches!(op, Op::Store(_) | Op::Branch(_)) { 0 } else { rng.u8(1..5) };
        let it = Instruction { rd, rs1: 1, rs2: 2, rs3: 3, rounding, immediate: 8, ..Instruction::new(op) };
        let (group, rows) = ([0xFF, 0xFFFF, rng.u32(1..0x100), rng.u32(1..0x1_0000)][rng.usize(..4)], rows(&mut rng));
        let best = outcome(&mut machines[0], (it, Some(select(op))), group, &rows, now);
        let other = outcome(&mut machines[1], (it, reference(op)), group, &rows, now);
        assert!(best.repeats(0, &other, 0), "{it:?} in lanes {group:#x} of {rows:x?}");
    }
    let [best, other] = machines.map(|(mut cluster, _)| {
        let queue = &cluster.cores[0].l1.queue;
        (Vec::from_iter((0..queue.issued()).map(|serial| queue.request(serial))), cluster.journal().traffic)
    });
    assert_eq!(best, other);
}

/// Most cases keep to moderate values and plain modes, or hardly any would stay on the vector path.
fn numbers(rng: &mut fastrand::Rng) -> Rows {
    let (keep, set) = if rng.u8(..4) == 0 { (u32::MAX, 0) } else { (0x83FF_FFFF << rng.u8(..2), 0x3800_0000) };
    let mut rows = [[0; LANES]; 4].map(|row| row.map(|_| rng.u32(..) & keep | set));
    if rng.u8(..4) == 0 {
        rows = rows.map(|row| row.map(|it| it | Precision::Half.boxing() as u32));
    }
    let fcsr = [0..1, 1..2, 1..2, 0..2, 0..0xA0][rng.usize(..5)].clone();
    rows[3].fill_with(|| rng.u32(fcsr.clone()));
    rows
}

/// Near the edge of a page, with every kind of stride.
fn addresses(rng: &mut fastrand::Rng, size: i32) -> Rows {
    let mut rows = numbers(rng);
    let first = RAM_BASE + 0x1_FF00 + (rng.u32(..512) & -size as u32);
    let stride = size * [0, 1, 1, -1, 2, 9, 2052][rng.usize(..7)];
    rows[0] = std::array::from_fn(|lane| first.wrapping_add_signed(stride * lane as i32));
    rows[0][rng.usize(..LANES)] += size as u32 * rng.u32(..2);
    rows
}

fn floats() -> Vec<Op> {
    use {FloatOp::*, Precision::*};
    let conversions = [ToInteger(Width::I32), FromInteger(Width::I32), FromInteger(Width::U32), MoveToInteger];
    let others = [Add, Sub, Mul, Div, Sqrt, MulAdd, MulSub, NegMulSub, NegMulAdd, Min, Max, Eq, Lt, Le, SignXor];
    let both = conversions.into_iter().chain(others).flat_map(|op| [Op::Float(op, Single), Op::Float(op, Half)]);
    let sixteen = |narrow| [Op::Float(Convert(Single), narrow), Op::Float(Convert(narrow), Single)];
    both.chain(sixteen(Half)).chain(sixteen(Bfloat)).chain([Op::Float(MoveFromInteger, Half)]).collect()
}

/// Accesses of each size.
const ACCESSES: [(i32, &[Op]); 3] = [
    (1, &[Op::Load(Width::I8), Op::Load(Width::U8), Op::Store(Width::I8)]),
    (2, &[Op::Load(Width::I16), Op::Load(Width::U16), Op::Load(Width::Boxed16), Op::Store(Width::I16)]),
    (4, &[Op::Load(Width::I32), Op::Store(Width::I32)]),
];

#[test]
fn portable_code_gives_the_same_bits_as_the_hosts_best() {
    let integers = [AluOp::Sra, AluOp::Sltu, AluOp::Mulhsu, AluOp::Rem].map(Op::Alu);
    agrees(
        &[&floats()[..], &integers, &[Op::Branch(Condition::Ltu), Op::Cmov]].concat(),
        |op| Some(portable(op)),
        numbers,
    );
    for (size, ops) in ACCESSES {
        agrees(ops, |op| Some(portable(op)), |rng| addresses(rng, size));
    }
}

#[test]
fn vectors_give_the_same_results_and_times_as_single_lanes() {
    let integers = [AluOp::Sub, AluOp::Sll, AluOp::Slt, AluOp::Mulh].map(Op::Alu);
    agrees(&[&floats()[..], &integers, &[Op::Branch(Condition::Ge), Op::Cmov]].concat(), |_| None, numbers);
    for (size, ops) in ACCESSES {
        agrees(ops, |_| None, |rng| addresses(rng, size));
    }
}
