//! `wm_conv` on random layers, against a plain reference and under the checker.
//!
//! The data are small integers and the scales powers of two, so that floats are exact until their last rounding.

use std::ops::Range;
use std::sync::LazyLock;

use bytemuck::{bytes_of, cast_slice, pod_collect_to_vec, pod_read_unaligned};
use fastrand::Rng;
use warpmesh_isa::Config;
use warpmesh_machine::Program;
use warpmesh_model::{Scalar, with_scalar};
use warpmesh_sw::conv::{Layer, Pool, Side};
use warpmesh_sw::gemm::{Activation, GemmArguments};
use warpmesh_sw::{Compiler, Optimization, Target, compile};

use crate::gemm_options::{UNTOUCHED, finished, place, random_epilogue};
use crate::harness::{Arena, clean, in_repository, machine, strict};

warpmesh_testing::tiers! {
    long_kernels:
    layers_are_right_on_int8,
    layers_are_right_on_floats,
    layers_are_right_on_small_and_bare_machines,
    layers_are_right_when_compiled_for,
}

/// A `wm_conv_t`. What it shares with `wm_gemm_t` is in `product`, with the input as A and the weights as B.
#[derive(Clone, Copy, Debug)]
struct Call {
    layer: Layer,
    product: GemmArguments,
    pad_value: i8,
    is_merged: bool,
}

impl Call {
    /// The `arguments_t` of `conv.c`.
    fn words(&self, report: u32, plain: u32) -> Vec<u32> {
        let (Layer { batch, down: y, across: x, channels, outputs, groups, pool }, it) = (self.layer, self.product);
        let bytes = [it.residual_offset, it.offset, it.least, it.most, self.pad_value, self.is_merged.into(), 0, 0];
        [
            &[it.a, it.b, it.bias, it.c, it.quantized, it.scratch][..],
            &[batch, y.inputs, x.inputs, channels, outputs, groups],
            &[y.taps, x.taps, y.stride, x.stride, y.dilation, x.dilation, y.before, x.before, y.after, x.after],
            &[it.a_stride, it.c_stride],
            &pool.map_or([0; 3], |it| [it.size, it.stride, it.padding]),
            &[it.residual, it.scales, it.scale, it.residual_scale, it.activation as u32],
            &pod_read_unaligned::<[u32; 2]>(bytes_of(&bytes)),
            &[report, plain],
        ]
        .concat()
    }
}

/// `conv.c` for one machine.
struct Kernel {
    description: &'static str,
    config: Config,
    compiler: Compiler,
    /// Without one, each call is compiled for its arguments.
    program: Option<Program>,
}

impl Kernel {
    fn for_each_call(description: &'static str, compiler: Compiler) -> Self {
        Self { description, config: machine(description).0, compiler, program: None }
    }

    fn new(description: &'static str, compiler: Compiler) -> Self {
        let kernel = Self::for_each_call(description, compiler);
        Self { program: Some(kernel.build(None)), ..kernel }
    }

    fn build(&self, words: Option<&[u32]>) -> Program {
        let mut options = strict(self.compiler, Optimization::O2, Target::Cluster);
        let listed = |words: &[u32]| String::from_iter(words.iter().map(|word| format!("{word:#X},")));
        options.defines.extend(words.map(|words| format!("WORDS={}", listed(words))));
        clean(compile(&self.config, &[in_repository("tests/device/conv.c")], &options))
    }

    /// Returns the `report_t`, and what the run leaves in the arena.
    fn run(&self, mut arena: Arena, call: &Call, plain: u32, outputs: &[&Range<usize>]) -> ([u32; 5], Vec<u8>) {
        let report = arena.place(&[0; 20]);
        let (words, case) = (call.words(Arena::address(&report), plain), format!("{call:?} on {}", self.description));
        let own = self.program.is_none().then(|| self.build(Some(&words)));
        let program = self.program.as_ref().or(own.as_ref()).unwrap();
        let (_, after) = arena.run(&self.config, program, cast_slice(&words), &[outputs, &[&report]].concat(), &case);
        (pod_read_unaligned(&after[report]), after)
    }
}

static INT8: LazyLock<Kernel> = LazyLock::new(|| Kernel::new("gemmini-int8", Compiler::Clang));

/// Small numbers are the likeliest.
fn up_to(most: u32, rng: &mut Rng) -> u32 {
    let most = rng.u32(1..=most);
    rng.u32(1..=most)
}

fn random_side(longest: u32, rng: &mut Rng) -> Side {
    let [before, after] = [(); 2].map(|()| up_to(6, rng) - 1);
    let (inputs, dilation) = (rng.u32(1..=longest), if rng.u8(..3) == 0 { rng.u32(2..5) } else { 1 });
    Side { inputs, taps: up_to(9, rng), stride: up_to(4, rng), dilation, before, after }
}

/// One of the kinds of layer that the library tells apart. It may be empty or huge.
fn random_layer(kind: u32, dim: u32, rng: &mut Rng) -> Layer {
    let widest = if rng.u8(..6) == 0 { 300 } else { 36 };
    let (mut down, mut across) = (random_side(36, rng), random_side(widest, rng));
    if rng.u8(..4) > 0 {
        (across.stride, across.dilation) = (down.stride, down.dilation);
    }
    let some = |rng: &mut Rng| if rng.bool() { dim * up_to(10, rng) } else { up_to(10 * dim, rng) };
    let (mut groups, mut channels, mut outputs) = (1, some(rng), some(rng));
    let mut both = |edit: &dyn Fn(Side) -> Side| (down, across) = (edit(down), edit(across));
    match kind % 6 {
        5 => both(&|side| Side { taps: 1, before: 0, after: 0, ..side }),
        4 => {
            let stride = rng.u32(1..=2);
            both(&|side| Side { taps: 3, stride, dilation: 1, ..side });
            (groups, channels, outputs) = (rng.u32(2..5 * dim), 1, 1);
        }
        3 => {
            both(&|side| Side { taps: side.taps.max(3), dilation: 1, ..side });
            channels = up_to(4, rng);
        }
        2 if rng.bool() => (groups, channels, outputs) = (rng.u32(2..3 * dim), up_to(4, rng), up_to(4, rng)),
        2 => groups = rng.u32(2..5),
        _ => {}
    }
    let size = up_to(3, rng) + rng.u32(..2);
    let pool = (rng.u8(..4) == 0).then(|| Pool { size, stride: up_to(4, rng), padding: rng.u32(..size) });
    let batch = if rng.u8(..3) == 0 { rng.u32(2..4) } else { 1 };
    Layer { batch, down, across, channels: channels * groups, outputs: outputs * groups, groups, pool }
}

fn input_pixels(layer: &Layer) -> u32 {
    layer.batch * layer.down.inputs * layer.across.inputs
}

fn is_quick(layer: &Layer, dim: u32) -> bool {
    let (results, inputs) = (layer.pixels() * u64::from(layer.outputs), input_pixels(layer) * layer.channels);
    let (taps, dim) = (u64::from(layer.down.taps * layer.across.taps), u64::from(dim));
    let passes = taps * u64::from(layer.channels).div_ceil(dim).max(layer.groups.into());
    let rows = passes * u64::from(layer.outputs / layer.groups).div_ceil(dim) * layer.pixels().max(dim);
    !layer.result_sides().contains(&0) && results < 50_000 && inputs < 100_000 && rows < 30_000
}

/// For each tap in turn, the pixel of the input that a pixel of the result meets, unless that is padding.
fn window([down, across]: [Side; 2], pixel: u32) -> impl Iterator<Item = Option<u32>> {
    let (line, x) = (pixel / across.outputs(), pixel % across.outputs());
    let (image, y) = (line / down.outputs(), line % down.outputs());
    let meets = |side: Side, at, tap| {
        u32::checked_sub(at * side.stride + tap * side.dilation, side.before).filter(|&it| it < side.inputs)
    };
    (0..down.taps * across.taps).map(move |tap| {
        let (y, x) = (meets(down, y, tap / across.taps)?, meets(across, x, tap % across.taps)?);
        Some((image * down.inputs + y) * across.inputs + x)
    })
}

/// The sums without a bias, dense.
fn sums(layer: &Layer, input: &[f32], stride: u32, padding: f32, weights: &[f32]) -> Vec<f32> {
    let (channels, outputs) = (layer.channels / layer.groups, layer.outputs);
    let mut sums = vec![0.0; layer.pixels() as usize * outputs as usize];
    for (pixel, sums) in (0..).zip(sums.chunks_mut(outputs as usize)) {
        for (tap, met) in (0..).zip(window([layer.down, layer.across], pixel)) {
            for (channel, output) in (0..channels).flat_map(|channel| (0..outputs).map(move |it| (channel, it))) {
                let first = output / (outputs / layer.groups) * channels;
                let x = met.map_or(padding, |pixel| input[(pixel * stride + first + channel) as usize]);
                sums[output as usize] += x * weights[((tap * channels + channel) * outputs + output) as usize];
            }
        }
    }
    sums
}

fn pooled(layer: &Layer, results: Vec<f32>) -> Vec<f32> {
    let Some(pool) = layer.pool else { return results };
    let (sides, outputs) = ([layer.down, layer.across].map(|it| pool.along(it.outputs())), layer.outputs);
    let greatest = |at: u32| {
        let values = window(sides, at / outputs).flatten().map(|it| results[(it * outputs + at % outputs) as usize]);
        values.fold(f32::MIN, f32::max)
    };
    (0..layer.batch * sides[0].outputs() * sides[1].outputs() * outputs).map(greatest).collect()
}

fn check<E: Scalar>(kernel: &Kernel, layer: Layer, rng: &mut Rng) {
    let (config, mut arena) = (&kernel.config, Arena::new());
    let (is_float, [height, width], outputs) = (config.element.is_float(), layer.result_sides(), layer.outputs);
    let [input_gap, output_gap] = [(); 2].map(|()| if rng.u8(..3) == 0 { rng.u32(1..9) } else { 0 });
    let (input_stride, output_stride) = (layer.channels + input_gap, outputs + output_gap);
    let mut it = random_epilogue(is_float, rng);
    (it.a_stride, it.c_stride) = (input_stride * input_gap.min(1), output_stride * output_gap.min(1));
    let pad_value = if !is_float && rng.u8(..4) == 0 { rng.i8(-9..9) } else { 0 };

    // A deep sum has sparse weights, so that it stays exact in bf16 and within the range of int8.
    let most = if is_float { 1 } else { 3 };
    let mut values = |count: u64, most: i32, sparseness: u64| {
        Vec::from_iter((0..count).map(|_| if rng.u64(..=sparseness) == 0 { rng.i32(-most..=most) as f32 } else { 0.0 }))
    };
    let input = values((input_pixels(&layer) * input_stride).into(), most, 0);
    let weights = values(layer.depth() * u64::from(outputs), most, layer.depth() / 200);
    let residual = values((layer.batch * height * width * output_stride).into(), 60, 0);
    let bias = values(outputs.into(), 20, 0);
    let mut scales = Vec::from_iter((0..outputs).map(|_| [0.25f32, 0.5, 1.0, 2.0, -0.5][rng.usize(..5)]));

    (it.a, it.b) = [&input, &weights].map(|values| Arena::address(&place::<E>(&mut arena, values))).into();
    let is_merged = layer.groups > 1 && rng.bool();
    let merged = if is_merged { layer.merge(config, &weights, 0.0) } else { Vec::new() };
    let merged_at = place::<E>(&mut arena, &vec![UNTOUCHED; merged.len()]);
    let plain = if is_merged { std::mem::replace(&mut it.b, Arena::address(&merged_at)) } else { 0 };
    if rng.u8(..4) > 0 {
        it.bias = Arena::address(&place::<E::Sum>(&mut arena, &bias));
    }
    let is_raw = !is_float && layer.pool.is_none() && rng.u8(..6) == 0;
    if is_raw {
        (it.offset, it.least, it.most) = (0, 0, 0);
    }
    match if is_raw { 0 } else { rng.u8(..4) } {
        1 => (it.scale, scales) = (scales[0].to_bits(), vec![scales[0]; scales.len()]),
        2 | 3 if !is_float || rng.bool() => it.scales = Arena::address(&place::<f32>(&mut arena, &scales)),
        _ => scales.fill(1.0),
    }
    let has_residual = !is_raw && layer.pool.is_none() && rng.u8(..3) == 0;
    let is_in_place = has_residual && rng.bool();
    let mut wanted = if is_in_place { residual.clone() } else { vec![UNTOUCHED; residual.len()] };
    let result = if is_raw { place::<E::Sum>(&mut arena, &wanted) } else { place::<E>(&mut arena, &wanted) };
    *if is_float || is_raw { &mut it.c } else { &mut it.quantized } = Arena::address(&result);
    if has_residual {
        it.residual = Arena::address(&if is_in_place { result.clone() } else { place::<E>(&mut arena, &residual) });
    }
    let room = vec![0x5A; layer.scratch_elements(config) as usize * size_of::<E>()];
    let scratch = arena.place(&room);
    it.scratch = Arena::address(&scratch);

    let strided = |at: usize| at / outputs as usize * output_stride as usize + at % outputs as usize;
    let weight = if it.residual_scale == 0 { 1.0 } else { f32::from_bits(it.residual_scale) };
    let finish = |(at, sum): (usize, f32)| {
        let sum = sum + if it.bias == 0 { 0.0 } else { bias[at % bias.len()] };
        let added = if has_residual { weight * (residual[strided(at)] - f32::from(it.residual_offset)) } else { 0.0 };
        finished(&it, is_float || is_raw, sum * scales[at % scales.len()] + added)
    };
    let sums = sums(&layer, &input, input_stride, pad_value.into(), &weights);
    for (at, value) in pooled(&layer, sums.into_iter().enumerate().map(finish).collect()).into_iter().enumerate() {
        wanted[strided(at)] = value;
    }

    let call = Call { layer, product: it, pad_value, is_merged };
    let case = format!("{call:?} on {}", kernel.description);
    let (report, after) = kernel.run(arena, &call, plain, &[&result, &scratch, &merged_at]);
    let [done, sides @ .., scratch_elements, merged_elements] = report;
    assert_eq!((done, sides), (1, [height, width]), "{case}");
    let unused = room.len().checked_sub(scratch_elements as usize * size_of::<E>()).expect(&case);
    assert!(after[scratch].ends_with(&room[..unused]), "too much of the scratch was used: {case}");
    assert!(!is_merged || merged_elements as usize == merged.len(), "{case}");
    assert_holds::<E>(&after[merged_at], &merged, &format!("the merged weights: {case}"));
    let assert_result = if is_raw { assert_holds::<E::Sum> } else { assert_holds::<E> };
    assert_result(&after[result], &wanted, &format!("the result: {case}"));
}

fn assert_holds<E: Scalar>(bytes: &[u8], wanted: &[f32], what: &str) {
    for (at, (got, &wanted)) in pod_collect_to_vec::<u8, E>(bytes).into_iter().zip(wanted).enumerate() {
        assert_eq!(got.as_(), E::nearest(wanted).as_(), "element {at} of {what}");
    }
}

fn check_many(kernel: &Kernel, count: u32) {
    let (rng, dim) = (&mut Rng::with_seed(kernel.description.len() as u64), kernel.config.dim);
    for kind in 0..count {
        let layer = std::iter::repeat_with(|| random_layer(kind, dim, rng)).find(|it| is_quick(it, dim)).unwrap();
        with_scalar!(kernel.config.element, E => check::<E>(kernel, layer, rng));
    }
}

fn check_machines(machines: &[(&'static str, Compiler)], count: u32) {
    for &(description, compiler) in machines {
        check_many(&Kernel::new(description, compiler), count);
    }
}

fn layers_are_right_on_int8(is_long: bool) {
    check_many(&INT8, if is_long { 900 } else { 72 });
    if is_long {
        check_machines(&[("gemmini-int8 clusters=3 warps=2", Compiler::Gcc), ("fpga-small", Compiler::Clang)], 400);
    }
}

fn layers_are_right_on_floats(is_long: bool) {
    let machines = [
        ("virgo-fp16 clusters=3 warps=2", Compiler::Clang),
        ("virgo-fp32", Compiler::Gcc),
        ("virgo-fp16", Compiler::Gcc),
        ("virgo-attention", Compiler::Clang),
        ("virgo-fp16 element=bf16 convolution=true pooling=true", Compiler::Clang),
    ];
    if is_long { check_machines(&machines, 400) } else { check_machines(&machines[..2], 30) }
}

fn layers_are_right_on_small_and_bare_machines(is_long: bool) {
    let machines = [
        ("gemmini-int8 dim=2 scratchpad_kib=1 accumulator_kib=1 clusters=2 warps=2", Compiler::Clang),
        ("fpga-small store_scale=false transposes=false cores=1 warps=1", Compiler::Gcc),
        ("virgo-fp32 dim=8 scratchpad_kib=1 accumulator_kib=1 cisc=none warps=3 lanes=5", Compiler::Clang),
        ("gemmini-int8 scratchpad_kib=1 accumulator_kib=2", Compiler::Clang),
        ("gemmini-int8 dim=64 scratchpad_kib=4096 accumulator_kib=1024", Compiler::Clang),
    ];
    if is_long { check_machines(&machines, 400) } else { check_machines(&machines[..1], 30) }
}

fn layers_are_right_when_compiled_for(is_long: bool) {
    for machine in ["gemmini-int8", "virgo-fp16 clusters=2"] {
        check_many(&Kernel::for_each_call(machine, Compiler::Clang), if is_long { 60 } else { 3 });
    }
    if is_long {
        check_many(&Kernel::for_each_call("gemmini-int8 convolution=false clusters=3", Compiler::Gcc), 30);
    }
}

/// Each is at or beyond the limit of one of the loop's fields, or of the table of scales.
#[test]
fn layers_beyond_the_units_fields_are_right() {
    let side = Side { inputs: 3, taps: 2, stride: 1, dilation: 1, before: 0, after: 0 };
    let usual = Layer { batch: 1, down: side, across: side, channels: 17, outputs: 2, groups: 1, pool: None };
    let both = |side| Layer { down: side, across: Side { taps: 1, inputs: 2, before: 0, after: 0, ..side }, ..usual };
    let pooled = |inputs| Layer {
        across: Side { inputs, ..side },
        pool: Some(Pool { size: 2, stride: 1, padding: 0 }),
        ..usual
    };
    let layers = [
        both(Side { after: 254, ..side }),
        both(Side { after: 256, ..side }),
        both(Side { inputs: 600, stride: 256, ..side }),
        both(Side { inputs: 1030, dilation: 1024, ..side }),
        both(Side { inputs: 702, taps: 700, ..side }),
        Layer { across: Side { before: 1 << 16, stride: 200, ..side }, down: Side { stride: 200, ..side }, ..usual },
        Layer { across: Side { inputs: 66_000, stride: 90, ..side }, down: Side { stride: 90, ..side }, ..usual },
        Layer { outputs: 4200, ..usual },
        Layer { channels: 4200, outputs: 4200, groups: 100, ..usual },
        pooled(257),
        pooled(258),
    ];
    let rng = &mut Rng::with_seed(0);
    for layer in layers {
        (0..4).for_each(|_| check::<i8>(&INT8, layer, rng));
    }
}

#[test]
fn invalid_arguments_are_refused_and_change_nothing() {
    let kernel = &*INT8;
    const POOL: Pool = Pool { size: 4, stride: 1, padding: 0 };
    let accepts = |edit: fn(&mut Call)| {
        let side = Side { inputs: 6, taps: 3, stride: 1, dilation: 1, before: 0, after: 0 };
        let layer = Layer { batch: 1, down: side, across: side, channels: 4, outputs: 6, groups: 2, pool: None };
        let mut arena = Arena::new();
        let pieces = [1, 1, 7, 7].map(|byte| arena.place(&vec![byte; layer.scratch_elements(&kernel.config) as usize]));
        let [a, b, quantized, scratch] = pieces.each_ref().map(Arena::address);
        let product = GemmArguments { a, b, quantized, scratch, ..GemmArguments::default() };
        let mut call = Call { layer, product, pad_value: 0, is_merged: false };
        edit(&mut call);
        let ([done, ..], after) = kernel.run(arena, &call, 0, &[&pieces[2], &pieces[3]]);
        let is_untouched = pieces[2..].iter().all(|piece| after[piece.clone()].iter().all(|&byte| byte == 7));
        assert_eq!(is_untouched, done == 0, "{call:?}");
        done == 1
    };
    let valid: [fn(&mut Call); _] = [|_| {}, |it| it.layer.pool = Some(POOL), |it| it.product.scratch = 0];
    assert_eq!(valid.map(accepts), [true; _]);
    let invalid: [fn(&mut Call); _] = [
        |it| it.product.a = 0,
        |it| it.product.b = 0,
        |it| it.product.quantized = 0,
        |it| it.product.c = it.product.quantized,
        |it| it.product.a_stride = 3,
        |it| it.product.c_stride = 5,
        |it| it.product.activation = Activation::Gelu,
        |it| it.product.least = 1,
        |it| (it.product.residual, it.product.scratch) = (it.product.a, 0),
        |it| it.layer.channels = 0,
        |it| it.layer.outputs = 0,
        |it| it.layer.groups = 3,
        |it| it.layer.groups = 4,
        |it| it.layer.down.inputs = 0,
        |it| it.layer.down.taps = 7,
        |it| it.layer.across.dilation = 3,
        |it| it.layer.across.stride = 1 << 12,
        |it| it.layer.down.after = u32::MAX,
        |it| it.layer.pool = Some(Pool { size: 5, ..POOL }),
        |it| it.layer.pool = Some(Pool { padding: 4, ..POOL }),
        |it| (it.layer.pool, it.product.scratch) = (Some(POOL), 0),
        |it| (it.layer.pool, it.product.residual) = (Some(POOL), it.product.a),
    ];
    assert_eq!(invalid.map(accepts), [false; _]);
}
