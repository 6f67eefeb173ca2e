//! The bundled attention kernel against a float64 reference, on every kind of machine.

use std::ops::Range;

use fastrand::Rng;
use half::{bf16, f16};
use warpmesh_isa::map::{ARGUMENTS, OPERAND_A};
use warpmesh_isa::{Config, Element};
use warpmesh_sw::attention::{self, MAX_HEAD, Place, Places, Problem, Unsupported};
use warpmesh_sw::{Compiler, Error, Image, Optimization, Options};

use crate::harness::{Arena, Bundled, Compiled, load, run};

warpmesh_testing::tiers! {
    long_kernels:
    works_on_every_float_preset,
    works_with_any_array_and_memories,
    works_on_any_cluster,
    works_under_gcc_and_unoptimised,
}

const ELEMENTS: [&str; 3] = ["virgo-attention", "virgo-fp16", "virgo-fp16 element=bf16"];

type Kernel = Bundled<Problem>;

impl Compiled for Problem {
    const COMPILE: fn(&Config, &Options) -> Result<Image, Error> = attention::compile;
}

/// How an array lies in memory.
#[derive(Clone, Copy, Debug)]
enum Layout {
    /// By sequence, head and row, with every stride left 0.
    Dense,
    /// By sequence, row and head, with the stride between sequences left 0.
    Interleaved,
    /// By head, sequence and row, with a gap after each row.
    Padded,
}

impl Layout {
    /// The true strides, and those that the kernel is given.
    fn strides(self, [batch, heads, rows, columns]: [usize; 4]) -> [[usize; 3]; 2] {
        let (row, padded) = (heads * columns, columns + 3);
        match self {
            Self::Dense => [[rows * row, rows * columns, columns], [0; 3]],
            Self::Interleaved => [[rows * row, columns, row], [0, columns, row]],
            Self::Padded => [[rows * padded, batch * rows * padded, padded]; 2],
        }
    }
}

/// What is added to each score, which is minus infinity for a hidden key.
#[derive(Clone)]
struct Mask {
    addends: Vec<f32>,
    strides: [usize; 3],
    is_boolean: bool,
}

/// A problem and its data. Q, K and V are dense here, whatever their layouts.
#[derive(Clone)]
struct Case {
    problem: Problem,
    operands: [Vec<f32>; 3],
    layouts: [Layout; 4],
    mask: Option<Mask>,
}

impl Case {
    /// Q, K and V are each within their own distance of 0.
    fn uniform(problem: Problem, ranges: [f32; 3], random: &mut Rng) -> Self {
        let mut fill = |n: usize| {
            (0..shapes(problem)[n].iter().product()).map(|_| (2.0 * random.f32() - 1.0) * ranges[n]).collect()
        };
        Self { problem, operands: [0, 1, 2].map(&mut fill), layouts: [Layout::Dense; 4], mask: None }
    }

    /// Any sizes up to these, with any layouts. The turn chooses the kinds of mask.
    fn random(longest: u32, head: u32, turn: u32, random: &mut Rng) -> Self {
        let (batch, key_heads) = (1 + u32::from(random.u8(..4) == 0), random.u32(1..=2));
        let heads = key_heads * (1 + u32::from(random.u8(..3) == 0));
        let (length, key_length) = (random.u32(1..=longest.div_ceil(batch * heads)), random.u32(1..=longest));
        let causal = (turn % 2 == 1).then(|| if random.bool() { 0 } else { random.u32(..longest) });
        let scale = random.bool().then(|| (0.2 + random.f32()) / (head as f32).sqrt());
        let problem = Problem { batch, heads, key_heads, length, key_length, head, causal, scale };
        let mut case = Self::uniform(problem, [3.0, 2.0, 1.0], random);
        case.layouts = [(); 4].map(|()| [Layout::Dense, Layout::Interleaved, Layout::Padded][random.usize(..3)]);
        case.mask = (!turn.is_multiple_of(3)).then(|| Mask::random(problem, turn % 3 == 1, random));
        case
    }

    fn reference(&self, element: Element) -> Vec<f64> {
        let widen = |values: &Vec<f32>| Vec::from_iter(values.iter().map(|&it| round(element, it)));
        let ([q, k, v], [[_, heads, length, head], [_, key_heads, keys, _], ..]) =
            (self.operands.each_ref().map(widen), shapes(self.problem));
        let scale = self.problem.scale.map_or(1.0 / (head as f64).sqrt(), f64::from);
        let row = |(n, query): (usize, &[f64])| {
            let (b, h, i) = (n / length / heads, n / length % heads, n % length);
            let first = (b * key_heads + h / (heads / key_heads)) * keys;
            let score = |j: usize| {
                let is_later = self.problem.causal.is_some_and(|past| j > past as usize + i);
                let addend = self.mask.as_ref().map_or(0.0, |it| it.addends[offset(it.strides, [b, h, i]) + j]);
                let product: f64 = query.iter().zip(&k[(first + j) * head..]).map(|(q, k)| q * k).sum();
                if is_later { f64::NEG_INFINITY } else { scale * product + round(element, addend) }
            };
            let scores: Vec<_> = (0..keys).map(score).collect();
            let peak = scores.iter().copied().fold(f64::MIN, f64::max);
            let weights: Vec<_> = scores.iter().map(|score| (score - peak).exp()).collect();
            let total = weights.iter().sum::<f64>().max(1.0); // which it is, unless no key is seen
            let sum = |c| weights.iter().enumerate().map(|(j, weight)| weight * v[(first + j) * head + c]).sum::<f64>();
            Vec::from_iter((0..head).map(|c| sum(c) / total))
        };
        q.chunks(head).enumerate().flat_map(row).collect()
    }
}

impl Mask {
    /// It is broadcast along any sides. Each row has a run of keys that it leaves alone, and some hide every key.
    fn random(problem: Problem, is_boolean: bool, random: &mut Rng) -> Self {
        let (keys, mut strides, mut rows) = (problem.key_length as usize, [0; 3], 1);
        for (stride, side) in strides.iter_mut().zip(shapes(problem)[0]).rev() {
            if random.bool() {
                (*stride, rows) = (rows * keys, rows * side);
            }
        }
        let mut addends = Vec::new();
        for row in 0..rows {
            let (plain, hides_all) = (random.usize(..keys)..random.usize(..2 * keys), row % 5 == 1);
            addends.extend((0..keys).map(|key| match () {
                _ if hides_all => f32::NEG_INFINITY,
                _ if plain.contains(&key) => 0.0,
                _ if random.bool() => f32::NEG_INFINITY,
                _ => f32::from(!is_boolean) * (4.0 * random.f32() - 2.0),
            }));
        }
        Self { addends, strides, is_boolean }
    }
}

/// Those of Q, K, V and O.
fn shapes(it: Problem) -> [[usize; 4]; 4] {
    let (queries, keys) = ([it.batch, it.heads, it.length, it.head], [it.batch, it.key_heads, it.key_length, it.head]);
    [queries, keys, keys, queries].map(|shape| shape.map(|side| side as usize))
}

fn offset(strides: [usize; 3], index: [usize; 3]) -> usize {
    strides.iter().zip(index).map(|(stride, n)| stride * n).sum()
}

/// Where each element of a dense array goes.
fn offsets([batch, heads, rows, columns]: [usize; 4], strides: [usize; 3]) -> Vec<usize> {
    let row = |n| offset(strides, [n / rows / heads, n / rows % heads, n % rows]);
    (0..batch * heads * rows).map(row).flat_map(|first| first..first + columns).collect()
}

fn encode(element: Element, value: f32) -> Vec<u8> {
    match element {
        Element::Fp16 => f16::from_f32(value).to_le_bytes().into(),
        Element::Bf16 => bf16::from_f32(value).to_le_bytes().into(),
        _ => value.to_le_bytes().into(),
    }
}

fn decode(element: Element, bytes: &[u8]) -> f64 {
    match element {
        Element::Fp16 => f16::from_le_bytes(bytes.try_into().unwrap()).into(),
        Element::Bf16 => bf16::from_le_bytes(bytes.try_into().unwrap()).into(),
        _ => f32::from_le_bytes(bytes.try_into().unwrap()).into(),
    }
}

fn round(element: Element, value: f32) -> f64 {
    decode(element, &encode(element, value))
}

impl Kernel {
    /// What the element type allows when scores are small, as a fraction of the largest value. Holding the kernel to
    /// this shows a slip long before users would see it.
    fn tolerance(&self) -> f64 {
        match self.config.element {
            Element::Fp16 => 2.0 * f16::EPSILON.to_f64(),
            Element::Bf16 => 2.0 * bf16::EPSILON.to_f64(),
            _ => 1e-6,
        }
    }

    fn check(&self, case: &Case) -> Vec<f64> {
        // In a 16-bit type, adding a mask rounds each score a second time.
        let rounds_twice = self.config.element != Element::Fp32 && case.mask.as_ref().is_some_and(|it| !it.is_boolean);
        self.check_within(case, self.tolerance() * if rounds_twice { 2.0 } else { 1.0 })
    }

    /// Returns O, dense. Gaps in an array hold NaNs, which those in O must keep.
    fn check_within(&self, case: &Case, tolerance: f64) -> Vec<f64> {
        let (problem, element, mut arena) = (case.problem, self.config.element, Arena::new());
        let name = format!("{problem:?} as {:?} on {}", case.layouts, self.description);
        let bytes = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|&it| encode(element, it)));
        let at = |piece: &Range<usize>, strides: [usize; 3]| Place {
            address: Arena::address(piece),
            strides: strides.map(|it| it as u32),
        };
        let [(q, ..), (k, ..), (v, ..), (o, piece, elements)] = [0, 1, 2, 3].map(|n| {
            let [strides, given] = case.layouts[n].strides(shapes(problem)[n]);
            let elements = offsets(shapes(problem)[n], strides);
            let mut values = vec![f32::NAN; elements.last().unwrap() + 1];
            elements.iter().zip(case.operands.get(n).into_iter().flatten()).for_each(|(&to, &it)| values[to] = it);
            let piece = arena.place(&bytes(&values));
            (at(&piece, given), piece, elements)
        });
        let mut places = Places { q, k, v, o, ..Places::default() };
        if let Some(Mask { addends, strides, is_boolean }) = &case.mask {
            let data =
                if *is_boolean { addends.iter().map(|&it| u8::from(it == 0.0)).collect() } else { bytes(addends) };
            (places.mask, places.mask_is_boolean) = (at(&arena.place(&data), *strides), *is_boolean);
        }
        problem.check(&self.config).unwrap();
        let (_, after) = arena.run(&self.config, &self.program, &problem.arguments(&places), &[&piece], &name);

        let all: Vec<_> = after[piece].chunks(bytes(&[0.0]).len()).map(|it| decode(element, it)).collect();
        let found: Vec<_> = elements.iter().map(|&n| all[n]).collect();
        let largest = case.operands[2].iter().fold(0.0, |largest, it| it.abs().max(largest));
        for (index, (found, wanted)) in found.iter().zip(case.reference(element)).enumerate() {
            let error = (found - wanted).abs() / f64::from(largest);
            assert!(error <= tolerance, "O[{index}] is {found}, not {wanted}, which is off by {error:e}: {name}");
        }
        assert_eq!(all.iter().filter(|it| !it.is_nan()).count(), found.len(), "a gap was written: {name}");
        found
    }

    /// Random problems of up to `longest` queries and keys, with every kind of mask.
    fn check_many(&self, longest: u32, widest: u32, is_long: bool) {
        let mut random = Rng::with_seed(self.description.len() as u64);
        for turn in 0..if is_long { 60 } else { 6 } {
            let head = if turn == 0 { widest } else { random.u32(1..=widest) };
            self.check(&Case::random(longest, head, turn, &mut random));
        }
    }
}

#[test]
fn works_on_either_side_of_every_edge() {
    let fp32 = [(1, 1, 1), (1, 1, 128), (2, 2, 7), (63, 128, 8), (64, 129, 9), (65, 65, 33), (9, 257, 127)];
    let fp16 = [(1, 1, 1), (2, 17, 128), (31, 512, 16), (33, 513, 64), (65, 16, 17), (3, 1100, 33)];
    for (machine, sizes) in [("virgo-attention", &fp32[..]), ("virgo-fp16", &fp16)] {
        let (kernel, mut random) = (Kernel::new(machine), Rng::with_seed(1));
        for &(length, key_length, head) in sizes {
            for causal in [None, Some(key_length.max(length) - length)] {
                let problem = Problem { key_length, causal, ..Problem::new(length, head) };
                kernel.check(&Case::uniform(problem, [3.0, 2.0, 1.0], &mut random));
            }
        }
    }
}

fn works_on_every_float_preset(is_long: bool) {
    for machine in ELEMENTS.into_iter().chain(["virgo-fp32"]) {
        Kernel::new(machine).check_many(if is_long { 600 } else { 140 }, 128, is_long);
    }
}

fn works_with_any_array_and_memories(is_long: bool) {
    Kernel::new("virgo-fp32 dim=2 scratchpad_kib=1 accumulator_kib=1").check_many(40, 16, is_long);
    Kernel::new("virgo-fp16 dim=2 scratchpad_kib=1 accumulator_kib=1").check_many(40, 32, is_long);
    Kernel::new("virgo-fp32 dim=32 accumulator_kib=8").check_many(100, 64, is_long);
    Kernel::new("virgo-fp16 scratchpad_kib=32 accumulator_kib=2 load_scale=false").check_many(100, 128, is_long);
    if is_long {
        Kernel::new("virgo-attention dim=16 load_scale=false store_scale=false").check_many(200, 128, is_long);
        Kernel::new("virgo-fp16 dim=64 scratchpad_kib=512 element=bf16").check_many(200, 128, is_long);
    }
}

fn works_on_any_cluster(is_long: bool) {
    for preset in ["virgo-fp16", "virgo-fp32"].iter().take(if is_long { 2 } else { 1 }) {
        Kernel::new(&format!("{preset} cores=1 warps=1 lanes=1")).check_many(20, 20, is_long);
        Kernel::new(&format!("{preset} cores=1 warps=1 lanes=32")).check_many(80, 40, is_long);
        Kernel::new(&format!("{preset} cores=3 warps=4 lanes=3")).check_many(80, 40, is_long);
    }
}

/// Some of the tiles have large scores.
#[test]
fn clusters_give_the_same_bits() {
    let kernels = [1, 3].map(|clusters| Kernel::new(&format!("virgo-fp16 cores=2 warps=4 clusters={clusters}")));
    for (heads, length, causal) in [(1, 5, None), (7, 40, None), (2, 130, Some(0))] {
        let problem = Problem { heads, causal, ..Problem::new(length, 10) };
        let mut case = Case::uniform(problem, [3.0, 2.0, 1.0], &mut Rng::with_seed(1));
        case.operands[0].iter_mut().step_by(701).for_each(|it| *it = 100.0);
        let [one, three] = kernels.each_ref().map(|kernel| kernel.check(&case));
        assert!(one == three, "{problem:?}");
    }
}

fn works_under_gcc_and_unoptimised(is_long: bool) {
    for machine in ELEMENTS.iter().skip(usize::from(!is_long)).take(if is_long { 3 } else { 1 }) {
        Kernel::built(machine, Compiler::Gcc, Optimization::O2).check_many(100, 40, is_long);
        Kernel::built(machine, Compiler::Clang, Optimization::O0).check_many(40, 12, is_long);
    }
}

/// If these were rounded to 16 bits as they are, their differences would be lost.
#[test]
fn large_scores_that_nearly_tie_keep_their_accuracy() {
    for kernel in ELEMENTS[1..].iter().map(|machine| Kernel::new(machine)) {
        for (key_length, common) in [(40, 10.0), (40, -14.0), (600, 30.0), (40, -30.0f32)] {
            let problem = Problem { heads: 3, key_length, ..Problem::new(20, 16) };
            let mut case = Case::uniform(problem, [2.0, 2.0, 1.0], &mut Rng::with_seed(1));
            case.operands[0].iter_mut().step_by(16).for_each(|it| *it = common);
            case.operands[1].iter_mut().step_by(16).for_each(|it| *it = common.abs());
            kernel.check(&case);
        }
    }
}

#[test]
fn numbers_of_any_size_give_the_right_answer() {
    for (machine, largest) in ELEMENTS.into_iter().zip([1e17, 100.0, 1e17]) {
        let (kernel, mut random) = (Kernel::new(machine), Rng::with_seed(1));
        for (turn, range) in [0.0, 1e-30, 12.0, 25.0, largest].into_iter().enumerate() {
            let problem = Problem { causal: (turn % 2 == 1).then_some(0), ..Problem::new(70, 24) };
            let case = Case::uniform(problem, [range, range, [4000.0, 0.01][turn % 2]], &mut random);
            kernel.check_within(&case, kernel.tolerance().max(1e-4));
        }
    }
}

#[test]
fn a_whole_step_of_the_largest_fp16_values_does_not_overflow() {
    let problem = Problem { key_length: 1024, ..Problem::new(2, 4) };
    let mut case = Case::uniform(problem, [0.0; 3], &mut Rng::with_seed(1));
    case.operands[2].fill(4000.0);
    Kernel::new("virgo-fp16").check(&case);
}

#[test]
fn a_hidden_key_has_no_weight_at_all() {
    for (machine, huge) in ELEMENTS.into_iter().zip([1e37, 4000.0, 1e37]) {
        let (kernel, problem) = (Kernel::new(machine), Problem::new(20, 4));
        let plain = Case::uniform(problem, [1.0; 3], &mut Rng::with_seed(1));
        // The first query sees no key, and none sees the last.
        let addends = Vec::from_iter((0..400).map(|n| if n < 20 || n % 20 == 19 { f32::NEG_INFINITY } else { 0.0 }));
        let masks = [true, false].map(|is_boolean| Mask { addends: addends.clone(), strides: [0, 0, 20], is_boolean });
        let causal = Case { problem: Problem { causal: Some(0), ..problem }, ..plain.clone() };
        for mut case in masks.map(|it| Case { mask: Some(it), ..plain.clone() }).into_iter().chain([causal]) {
            let before = kernel.check(&case);
            assert!(case.mask.is_none() || before[..4] == [0.0; 4]);
            case.operands[1][19 * 4..].fill(1000.0);
            case.operands[2][19 * 4..].fill(huge);
            assert_eq!(kernel.check(&case)[..19 * 4], before[..19 * 4]);
        }
    }
}

/// The kernel leaves out the keys that such a mask hides at the end, and must notice when the mask changes.
#[test]
fn each_sequence_has_its_own_padding() {
    let (kernel, mut random) = (Kernel::new("virgo-fp16"), Rng::with_seed(1));
    let seen = [0..600, 0..0, 0..1, 0..512, 0..37, 590..600, 520..530];
    for (is_boolean, causal) in [(true, None), (false, Some(515))] {
        let problem = Problem { batch: 7, heads: 2, key_length: 600, causal, ..Problem::new(9, 5) };
        let addend = |n: usize| if seen[n / 600].contains(&(n % 600)) { 0.0 } else { f32::NEG_INFINITY };
        let mask = Mask { addends: (0..7 * 600).map(addend).collect(), strides: [600, 0, 0], is_boolean };
        kernel.check(&Case { mask: Some(mask), ..Case::uniform(problem, [3.0, 2.0, 1.0], &mut random) });
    }
}

#[test]
fn host_and_kernel_refuse_the_same_problems() {
    let Kernel { config, program, .. } = Kernel::new("virgo-fp32 scratchpad_kib=8");
    let fine = Problem::new(1, 32);
    for (problem, verdict) in [
        (fine, Ok(())),
        (Problem::new(1, 33), Err(Unsupported::Scratchpad { least_kib: 16 })),
        (Problem::new(0, 8), Err(Unsupported::Size)),
        (Problem::new(8, 0), Err(Unsupported::Size)),
        (Problem::new(8, MAX_HEAD + 1), Err(Unsupported::Size)),
        (Problem { heads: 3, key_heads: 2, ..fine }, Err(Unsupported::KeyHeads)),
        (Problem { scale: Some(-1.0), ..fine }, Err(Unsupported::Scale)),
        (Problem { scale: Some(f32::NAN), ..fine }, Err(Unsupported::Scale)),
        (Problem { scale: Some(1e10), ..fine }, Err(Unsupported::Scale)),
    ] {
        assert_eq!(problem.check(&config), verdict);
        let (mut machine, input) = (load(&config, &program), OPERAND_A.into());
        let places = Places { q: input, k: input, v: input, o: (OPERAND_A + 0x1000).into(), ..Places::default() };
        machine.write(ARGUMENTS, &problem.arguments(&places)).unwrap();
        assert_eq!(run(&mut machine).0.exit_status, verdict.is_err().into(), "{problem:?}");
    }
}

#[test]
fn macs_count_the_pairs_that_a_causal_mask_leaves() {
    for (length, key_length, past) in (0..125).map(|n| (1 + n % 5, 1 + n / 5 % 5, n / 25)) {
        let problem = Problem { batch: 2, heads: 3, key_length, causal: Some(past), ..Problem::new(length, 7) };
        let pairs: u32 = (0..length).map(|query| key_length.min(past + query + 1)).sum();
        assert_eq!(problem.macs(), u64::from(2 * 6 * 7 * pairs), "{problem:?}");
    }
}
