//! The bundled GEMM kernel against the host's reference, on every kind of machine.

use bytemuck::{cast_slice, pod_collect_to_vec};
use fastrand::Rng;
use half::{bf16, f16};
use warpmesh_isa::map::{ARGUMENTS, OPERAND_A};
use warpmesh_isa::{Config, Element};
use warpmesh_machine::Outcome;
use warpmesh_model::{Gemm, Scalar};
use warpmesh_sw::gemm::{self, Activation, Addresses, Bias, Problem, Unsupported};
use warpmesh_sw::{Compiler, Error, Image, Optimization, Options};

use crate::harness::{Arena, Bundled, Compiled, load, run};

warpmesh_testing::tiers! {
    long_kernels:
    works_on_every_preset,
    works_with_the_smallest_memories,
    works_with_lopsided_memories,
    works_on_any_cluster,
    works_without_the_optional_parts,
    works_under_gcc_and_unoptimised,
    swish_is_accurate_on_every_kind_of_value,
}

/// The error that `swish.h` promises to stay within, in units in the last place.
const SWISH_ULPS: u32 = 3;

/// Calls a function that is generic over the element type and C's type.
macro_rules! for_types {
    ($element:expr, $function:ident($($argument:expr),*)) => {
        match $element {
            Element::Fp32 => $function::<f32, f32>($($argument),*),
            Element::Fp16 => $function::<f16, f16>($($argument),*),
            Element::Bf16 => $function::<bf16, bf16>($($argument),*),
            Element::Int8 => $function::<i8, i32>($($argument),*),
        }
    };
}

type Kernel = Bundled<Problem>;

impl Compiled for Problem {
    const COMPILE: fn(&Config, &Options) -> Result<Image, Error> = gemm::compile;
}

impl Kernel {
    fn check(&self, problem: Problem, random: &mut Rng) -> Outcome {
        for_types!(self.config.element, check_on_random_data(self, problem, random))
    }

    /// Random problems with sides up to `longest`, going through every choice of transposes, bias and activation.
    fn check_many(&self, longest: u32, is_long: bool) {
        let mut random = Rng::with_seed(self.description.len() as u64);
        let activations = [Activation::None, Activation::Relu, Activation::Swish];
        let activations = &activations[..if self.config.element.is_float() { 3 } else { 2 }];
        for turn in 0..if is_long { 144 } else { 12 } {
            let [m, n, k] = [(); 3].map(|()| if random.u8(..8) == 0 { 1 } else { random.u32(1..=longest) });
            let problem = Problem {
                transpose_a: turn & 1 != 0,
                transpose_b: turn & 2 != 0,
                bias: [Bias::None, Bias::Row, Bias::Matrix][turn % 3],
                activation: activations[turn / 4 % activations.len()],
                ..plain(m, n, k)
            };
            self.check(problem, &mut random);
        }
    }
}

fn plain(m: u32, n: u32, k: u32) -> Problem {
    Problem { m, n, k, ..Problem::default() }
}

fn transposed_if<E: Copy>(wanted: bool, matrix: &[E], columns: u32) -> Vec<E> {
    let columns = if wanted { columns as usize } else { 1 };
    (0..columns).flat_map(|column| matrix[column..].iter().step_by(columns).copied()).collect()
}

fn check_on_random_data<E: Scalar, C: Scalar<Sum = E::Sum>>(
    kernel: &Kernel,
    problem: Problem,
    random: &mut Rng,
) -> Outcome {
    let Problem { m, n, k, .. } = problem;
    let range = if kernel.config.element.is_float() { 4.0 } else { 260.0 };
    let mut value = || (random.f32() - 0.5) * range;
    let [a, b] = [m * k, k * n].map(|count| (0..count).map(|_| E::nearest(value())).collect::<Vec<_>>());
    let biases = [0, n, m * n][problem.bias as usize];
    let bias: Vec<_> = (0..biases).map(|_| E::Sum::nearest(value() * range)).collect();
    check::<E, C>(kernel, problem, &a, &b, &bias)
}

fn check<E: Scalar, C: Scalar<Sum = E::Sum>>(
    kernel: &Kernel,
    problem: Problem,
    a: &[E],
    b: &[E],
    bias: &[E::Sum],
) -> Outcome {
    let Kernel { description, config, program, .. } = kernel;
    let [dim, m, n, k] = [config.dim, problem.m, problem.n, problem.k].map(|size| size as usize);
    problem.check(config).unwrap();
    let mut arena = Arena::new();
    let pieces = [
        arena.place(cast_slice(&transposed_if(problem.transpose_a, a, problem.k))),
        arena.place(cast_slice(&transposed_if(problem.transpose_b, b, problem.n))),
        arena.place(cast_slice(bias)),
        arena.place(&vec![0xEE; m * n * config.element.formats().result.bytes() as usize]),
        arena.place(&vec![0xEE; problem.scratch_bytes(config) as usize]),
    ];
    let at = pieces.clone().map(|piece| Arena::address(&piece));
    let addresses = Addresses { a: at[0], b: at[1], bias: at[2], c: at[3], scratch: at[4], scales: 0 };

    let ([.., c, scratch], case) = (pieces, format!("{problem:?} on {description}"));
    let (outcome, after) = arena.run(config, program, &problem.arguments(&addresses), &[&c, &scratch], &case);
    assert_eq!(outcome.macs, (m * n * k) as u64, "{case}");

    let sums = Gemm { dim, m, n, k, a, b, bias: (!bias.is_empty()).then_some(bias) }.sums();
    for (index, (got, sum)) in pod_collect_to_vec::<u8, C>(&after[c]).into_iter().zip(sums).enumerate() {
        let (wanted, tolerance) = match problem.activation {
            Activation::None => (C::narrow(sum), 0),
            Activation::Relu => (C::narrow(sum.relu()), 0),
            smooth => (C::nearest(smooth.apply(C::narrow(sum).as_().into()) as f32), SWISH_ULPS),
        };
        let exact = !wanted.as_().is_finite() || !got.as_().is_finite();
        let error = got.rank().abs_diff(wanted.rank()).div_ceil(1 << (32 - 8 * size_of::<C>()));
        assert!(
            error <= if exact { 0 } else { tolerance },
            "C[{index}] is {got:?}, not {wanted:?}, from {sum:?}: {case}"
        );
    }
    outcome
}

fn works_on_every_preset(is_long: bool) {
    for preset in Config::PRESETS {
        Kernel::new(preset).check_many(100, is_long);
    }
}

fn works_with_the_smallest_memories(is_long: bool) {
    Kernel::new("virgo-fp32 dim=2 scratchpad_kib=1 accumulator_kib=1").check_many(40, is_long);
    Kernel::new("virgo-fp32 dim=32 element=bf16 scratchpad_kib=8 accumulator_kib=8").check_many(100, is_long);
    Kernel::new("fpga-small dim=16 scratchpad_kib=1 accumulator_kib=2").check_many(60, is_long);
}

fn works_with_lopsided_memories(is_long: bool) {
    Kernel::new("virgo-fp16 dim=4 scratchpad_kib=1 accumulator_kib=256").check_many(70, is_long);
    Kernel::new("gemmini-int8 dim=2 accumulator_kib=1").check_many(40, is_long);
    Kernel::new("virgo-attention dim=32 accumulator_kib=16").check_many(100, is_long);
}

fn works_on_any_cluster(is_long: bool) {
    Kernel::new("virgo-fp32 cores=1 warps=1 lanes=1 accumulator_kib=2").check_many(30, is_long);
    Kernel::new("virgo-fp16 cores=1 warps=1 lanes=32 accumulator_kib=2").check_many(50, is_long);
    Kernel::new("fpga-small cores=3 warps=5 lanes=3 accumulator_kib=2").check_many(50, is_long);
    Kernel::new("virgo-fp32 cores=2 warps=1 lanes=7 accumulator_kib=1").check_many(30, is_long);
}

#[test]
#[ignore = "long"]
fn long_kernels_clusters_share_the_work() {
    Kernel::new("virgo-fp32 clusters=6 warps=2 accumulator_kib=2").check_many(70, true);
    Kernel::new("fpga-small clusters=3 cores=1 warps=2 transposes=false").check_many(70, true);

    let cycles = |clusters: u32| {
        let kernel = Kernel::new(&format!("virgo-fp32 clusters={clusters} dram_bytes_per_cycle=256"));
        kernel.check(plain(128, 256, 128), &mut Rng::with_seed(1)).kernel_cycles
    };
    assert!(cycles(8) * 5 < cycles(1));
}

fn works_without_the_optional_parts(is_long: bool) {
    let bare = "transposes=false load_scale=false store_scale=false";
    Kernel::new(&format!("virgo-fp32 {bare} full_width_store=false")).check_many(50, is_long);
    Kernel::new(&format!("fpga-small {bare}")).check_many(50, is_long);
}

fn works_under_gcc_and_unoptimised(is_long: bool) {
    Kernel::built("virgo-fp32 accumulator_kib=4", Compiler::Gcc, Optimization::O2).check_many(50, is_long);
    Kernel::built("virgo-fp16 accumulator_kib=4", Compiler::Gcc, Optimization::O0).check_many(40, is_long);
    Kernel::built("fpga-small accumulator_kib=4", Compiler::Clang, Optimization::O0).check_many(40, is_long);
}

#[test]
fn takes_long_thin_shapes() {
    let (kernel, mut random) = (Kernel::new("virgo-fp32"), Rng::with_seed(1));
    for (m, n, k) in [(1, 1, 1), (1, 1, 70_000), (70_000, 1, 1), (1, 70_000, 1), (3, 300, 300)] {
        kernel.check(Problem { bias: Bias::Row, ..plain(m, n, k) }, &mut random);
    }
}

fn swish_is_accurate_on_every_kind_of_value(is_long: bool) {
    /// Passes `inputs` through a product with the 1 × 1 identity.
    fn of<E: Scalar>(description: &str, inputs: &[E]) {
        let problem = Problem { activation: Activation::Swish, ..plain(1, inputs.len() as u32, 1) };
        check::<E, E>(&Kernel::new(description), problem, &[E::nearest(1.0)], inputs, &[]);
    }
    let every_pattern: Vec<_> = (0..=u16::MAX).collect();
    of::<f16>("virgo-fp16", cast_slice(&every_pattern));
    of::<bf16>("virgo-fp16 element=bf16", cast_slice(&every_pattern));

    let mut random = Rng::with_seed(1);
    let mut inputs = vec![f32::MAX, f32::MIN, f32::MIN_POSITIVE, -f32::MIN_POSITIVE, 30.0, -64.0, -110.0];
    inputs.extend(every_pattern.iter().map(|&high| f32::from_bits(u32::from(high) << 16)));
    inputs.extend((0..if is_long { 2_000_000 } else { 50_000 }).map(|_| random.f32() * 150.0 - 115.0));
    of::<f32>("virgo-fp32", &inputs);
}

/// By the model's estimate, with sizes that are known only at run time.
#[test]
fn keeps_the_array_busy() {
    let (swish, none) = (Activation::Swish, Activation::None);
    for (preset, activation, least) in
        [("virgo-fp32", swish, 0.96), ("virgo-fp16", none, 0.94), ("gemmini-int8", none, 0.94)]
    {
        let kernel = Kernel::new(preset);
        let outcome = kernel.check(Problem { activation, ..plain(256, 256, 256) }, &mut Rng::with_seed(1));
        let utilization = outcome.macs as f64 / f64::from(kernel.config.dim.pow(2)) / outcome.kernel_cycles as f64;
        assert!((least..1.0).contains(&utilization), "{preset} with {activation:?}: {utilization}");
    }
}

#[test]
fn host_and_kernel_refuse_the_same_problems() {
    let Kernel { config, program, .. } = Kernel::new("fpga-small");
    let swish = Problem { activation: Activation::Swish, ..plain(1, 1, 1) };
    for (problem, why) in
        [(plain(4, 0, 4), Unsupported::Empty), (swish, Unsupported::IntegerActivation(Activation::Swish))]
    {
        assert_eq!(problem.check(&config), Err(why));
        let mut machine = load(&config, &program);
        let addresses = Addresses { a: OPERAND_A, b: OPERAND_A, c: OPERAND_A + 0x100, ..Addresses::default() };
        machine.write(ARGUMENTS, &problem.arguments(&addresses)).unwrap();
        let (outcome, _) = run(&mut machine);
        assert_eq!((outcome.exit_status, outcome.macs), (1, 0));
    }
}
