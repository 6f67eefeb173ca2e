//! The bundled attention kernel against a float64 reference, on every kind of machine.

use bytemuck::{cast_slice, pod_collect_to_vec};
use fastrand::Rng;
use warpmesh_isa::Config;
use warpmesh_isa::map::{ARGUMENTS, OPERAND_A};
use warpmesh_sw::attention::{self, Addresses, MAX_HEAD, Problem, Unsupported};
use warpmesh_sw::{Compiler, Error, Image, Optimization, Options};

use crate::harness::{Arena, Bundled, Compiled, load, run};

warpmesh_testing::tiers! {
    long_kernels:
    works_with_any_array_and_memories,
    works_on_any_cluster,
    works_under_gcc_and_unoptimised,
}

/// What is promised, as a fraction of the largest output.
const TOLERANCE: f64 = 1e-4;

/// What binary32 allows when scores are small. Holding the kernel to this shows a slip long before users would see it.
const TIGHT: f64 = 2e-6;

type Kernel = Bundled<Problem>;

impl Compiled for Problem {
    const COMPILE: fn(&Config, &Options) -> Result<Image, Error> = attention::compile;
}

impl Kernel {
    fn check(&self, problem: Problem, operands: &[Vec<f32>; 3], tolerance: f64) -> Vec<f32> {
        problem.check(&self.config).unwrap();
        let (mut arena, case) = (Arena::new(), format!("{problem:?} on {}", self.description));
        let [q, k, v] = operands.each_ref().map(|matrix| Arena::address(&arena.place(cast_slice(matrix))));
        let o = arena.place(cast_slice(&vec![f32::NAN; operands[0].len()]));
        let arguments = problem.arguments(&Addresses { q, k, v, o: Arena::address(&o) });
        let (_, after) = arena.run(&self.config, &self.program, &arguments, &[&o], &case);

        let (found, wanted) = (pod_collect_to_vec::<u8, f32>(&after[o]), reference(problem, operands));
        let largest = wanted.iter().fold(0.0, |largest, value| value.abs().max(largest));
        for (index, (&found, wanted)) in found.iter().zip(wanted).enumerate() {
            let error = (f64::from(found) - wanted).abs() / largest;
            assert!(error <= tolerance, "O[{index}] is {found}, not {wanted}, which is off by {error:e}: {case}");
        }
        found
    }

    /// Random problems of up to `longest` queries, every other one causal.
    fn check_many(&self, longest: u32, widest: u32, is_long: bool) {
        let mut random = Rng::with_seed(self.description.len() as u64);
        for turn in 0..if is_long { 60 } else { 4 } {
            let head = if turn == 0 { widest } else { random.u32(1..=widest) };
            let problem = Problem { length: random.u32(1..=longest), head, causal: turn % 2 == 1 };
            self.check(problem, &uniform(problem, [3.0, 2.0, 1.0], &mut random), TIGHT);
        }
    }
}

/// Q, K and V, each within its own distance of 0.
fn uniform(problem: Problem, ranges: [f32; 3], random: &mut Rng) -> [Vec<f32>; 3] {
    ranges.map(|range| (0..problem.length * problem.head).map(|_| (2.0 * random.f32() - 1.0) * range).collect())
}

fn reference(problem: Problem, [q, k, v]: &[Vec<f32>; 3]) -> Vec<f64> {
    let (length, head) = (problem.length as usize, problem.head as usize);
    let at = |matrix: &[f32], row: usize, column: usize| f64::from(matrix[row * head + column]);
    let row = |i| {
        let score = |j| (0..head).map(|c| at(q, i, c) * at(k, j, c)).sum::<f64>() / (head as f64).sqrt();
        let scores: Vec<_> = (0..if problem.causal { i + 1 } else { length }).map(score).collect();
        let peak = scores.iter().copied().fold(f64::MIN, f64::max);
        let log_of_sum = scores.iter().map(|score| (score - peak).exp()).sum::<f64>().ln();
        let weights: Vec<_> = scores.iter().map(|score| (score - peak - log_of_sum).exp()).collect();
        (0..head).map(move |c| weights.iter().enumerate().map(|(j, weight)| weight * at(v, j, c)).sum::<f64>())
    };
    (0..length).flat_map(row).collect()
}

#[test]
fn works_on_either_side_of_every_edge() {
    let (kernel, mut random) = (Kernel::new("virgo-attention"), Rng::with_seed(1));
    let sizes = [(1, 1), (1, 128), (2, 7), (63, 8), (64, 9), (65, 33), (96, 1), (97, 40), (129, 127), (200, 3)];
    for ((length, head), causal) in sizes.into_iter().flat_map(|size| [(size, false), (size, true)]) {
        let problem = Problem { length, head, causal };
        kernel.check(problem, &uniform(problem, [3.0, 2.0, 1.0], &mut random), TIGHT);
    }
}

fn works_with_any_array_and_memories(is_long: bool) {
    Kernel::new("virgo-fp32").check_many(130, 128, is_long);
    Kernel::new("virgo-fp32 dim=2 scratchpad_kib=1 accumulator_kib=1").check_many(40, 16, is_long);
    Kernel::new("virgo-fp32 dim=32 accumulator_kib=8").check_many(100, 64, is_long);
    Kernel::new("virgo-attention dim=16 load_scale=false store_scale=false").check_many(200, 128, is_long);
}

fn works_on_any_cluster(is_long: bool) {
    Kernel::new("virgo-fp32 cores=1 warps=1 lanes=1").check_many(20, 20, is_long);
    Kernel::new("virgo-fp32 cores=1 warps=1 lanes=32").check_many(80, 40, is_long);
    Kernel::new("virgo-fp32 cores=3 warps=5 lanes=3").check_many(80, 40, is_long);
}

#[test]
#[ignore = "long"]
fn long_kernels_clusters_give_the_same_bits() {
    let kernels = [1, 3].map(|clusters| Kernel::new(&format!("virgo-fp32 cores=2 warps=3 clusters={clusters}")));
    for (length, causal) in [(5, false), (100, false), (230, true)] {
        let problem = Problem { length, head: 10, causal };
        let operands = uniform(problem, [3.0, 2.0, 1.0], &mut Rng::with_seed(1));
        let [one, three] = kernels.each_ref().map(|kernel| kernel.check(problem, &operands, TIGHT));
        assert!(one == three, "{problem:?}");
    }
}

fn works_under_gcc_and_unoptimised(is_long: bool) {
    Kernel::built("virgo-fp32", Compiler::Gcc, Optimization::O2).check_many(100, 40, is_long);
    Kernel::built("virgo-fp32", Compiler::Clang, Optimization::O0).check_many(70, 12, is_long);
}

/// Binary32 sums alone fail this from a few hundred up, and first where a small array adds many blocks.
#[test]
fn large_scores_that_nearly_tie_keep_their_accuracy() {
    let [wide, narrow] = ["virgo-attention", "virgo-fp32 dim=2"].map(Kernel::new);
    let on_wide = [(64, 100.0), (128, 390.0), (8, 390.0), (128, 990.0), (8, -990.0), (33, 50_000.0f32)];
    let on_narrow = [(120, 55.0), (120, 200.0), (120, 370.0)];
    let mut random = Rng::with_seed(1);
    for (kernel, (head, score)) in on_wide.map(|it| (&wide, it)).into_iter().chain(on_narrow.map(|it| (&narrow, it))) {
        // Two keys with opposite values share each query's weight, which is where an error in a score shows most.
        let problem = Problem { length: 100, head, causal: false };
        let common = (score.abs() / (head as f32).sqrt()).sqrt();
        let [mut q, mut k, mut v] = uniform(problem, [0.5 * common.min(3.0), 0.5 / common, 1.0], &mut random);
        q.iter_mut().for_each(|value| *value += common.copysign(score));
        for (row, (key, value)) in k.chunks_mut(head as usize).zip(v.chunks_mut(head as usize)).enumerate() {
            let is_tied = row == 1 || row == 98;
            key.iter_mut().for_each(|it| *it += common * if is_tied { 1.0 } else { 1.0 - 0.2 * score.signum() });
            value[0] = if row == 1 { 1.0 } else { -1.0 };
        }
        kernel.check(problem, &[q, k, v], TOLERANCE / 4.0);
    }
}

#[test]
fn scores_of_any_size_give_the_right_answer() {
    let (kernel, mut random) = (Kernel::new("virgo-attention"), Rng::with_seed(1));
    for (turn, range) in [0.0, 1e-30, 12.0, 25.0, 1e3, 1e17].into_iter().enumerate() {
        let problem = Problem { length: 110, head: 24, causal: turn % 2 == 1 };
        kernel.check(problem, &uniform(problem, [range, range, 1.0], &mut random), TOLERANCE);
    }
}

#[test]
fn a_masked_value_has_no_weight_at_all() {
    let problem = Problem { length: 20, head: 4, causal: true };
    let (kernel, mut operands) = (Kernel::new("virgo-fp32"), uniform(problem, [1.0; 3], &mut Rng::with_seed(1)));
    let before = kernel.check(problem, &operands, TIGHT);
    operands[2][19 * 4..].fill(1e37);
    assert_eq!(kernel.check(problem, &operands, TIGHT)[..19 * 4], before[..19 * 4]);
}

#[test]
fn host_and_kernel_refuse_the_same_problems() {
    let Kernel { config, program, .. } = Kernel::new("virgo-fp32 scratchpad_kib=8");
    for (length, head, verdict) in [
        (1, 32, Ok(())),
        (1, 33, Err(Unsupported::Scratchpad { least_kib: 16 })),
        (0, 8, Err(Unsupported::Size)),
        (8, 0, Err(Unsupported::Size)),
        (8, MAX_HEAD + 1, Err(Unsupported::Size)),
    ] {
        let problem = Problem { length, head, causal: false };
        assert_eq!(problem.check(&config), verdict);
        let mut machine = load(&config, &program);
        let addresses = Addresses { q: OPERAND_A, k: OPERAND_A, v: OPERAND_A, o: OPERAND_A + 0x1000 };
        machine.write(ARGUMENTS, &problem.arguments(&addresses)).unwrap();
        assert_eq!(run(&mut machine).0.exit_status, verdict.is_err().into(), "{problem:?}");
    }
}
