//! The activations and the elementary functions keep to the accuracy that their headers state.

use std::f64::consts::PI;

use bytemuck::{cast_slice, pod_collect_to_vec};
use fastrand::Rng;
use warpmesh_isa::map::{OPERAND_A, RESULT};
use warpmesh_sw::gemm::Activation;
use warpmesh_sw::{Compiler, Optimization, compile};
use warpmesh_testing::Folder;

use crate::harness::{clean, load, machine, read, run, strict};

warpmesh_testing::tiers! {
    long_kernels:
    fp16_precision = are_accurate("WM_FP16_PRECISION", [2e-4, 2.5e-8], Compiler::Clang),
    half_precision = are_accurate("WM_HALF_PRECISION", [2e-4, 1e-37], Compiler::Gcc),
    single_precision = are_accurate("WM_SINGLE_PRECISION", [1e-6, 1e-37], Compiler::Clang),
}

/// A function's name or call in C, and its true value.
pub type Function = (&'static str, fn(f64) -> f64);

pub const ACTIVATIONS: [Function; 15] = [
    ("WM_NO_ACTIVATION", |x| x),
    ("WM_RELU", |x| Activation::Relu.apply(x)),
    ("WM_SWISH", |x| Activation::Swish.apply(x)),
    ("WM_GELU", |x| Activation::Gelu.apply(x)),
    ("WM_GELU_TANH", |x| x * sigmoid(2.0 * (2.0 / PI).sqrt() * (x + 0.044715 * x.powi(3)))),
    ("WM_SIGMOID", sigmoid),
    ("WM_TANH", f64::tanh),
    ("WM_RELU6", |x| x.clamp(0.0, 6.0)),
    ("WM_HARD_SWISH", |x| x * (x + 3.0).clamp(0.0, 6.0) / 6.0),
    ("WM_HARD_SIGMOID", |x| (x + 3.0).clamp(0.0, 6.0) / 6.0),
    ("WM_ELU", |x| if x > 0.0 { x } else { x.exp_m1() }),
    ("WM_SELU", |x| 1.050_700_987 * if x > 0.0 { x } else { 1.673_263_242 * x.exp_m1() }),
    ("WM_SOFTPLUS", softplus),
    ("WM_SOFTSIGN", |x| x / (1.0 + x.abs())),
    ("WM_MISH", |x| x * softplus(x).tanh()),
];

const ELEMENTARY: [Function; 3] =
    [("wm_exp_to(x, PRECISION)", f64::exp), ("wm_erf_to(x, PRECISION)", libm::erf), ("wm_log(x)", f64::ln)];

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

fn softplus(x: f64) -> f64 {
    if x > 40.0 { x } else { x.exp().ln_1p() }
}

fn inputs(is_long: bool) -> Vec<f32> {
    let mut random = Rng::with_seed(1);
    let mut inputs = vec![0.0, f32::MAX, f32::MIN_POSITIVE, 1e-42, f32::INFINITY, f32::NAN, 1.0, 3.0, 88.72, 88.73];
    inputs.extend((0..1 << 11).map(|high| f32::from_bits(high << 20 | random.u32(..1 << 20))));
    for reach in [1.0, 4.0, 14.0, 120.0] {
        inputs.extend((0..if is_long { 100_000 } else { 2_000 }).map(|_| random.f32() * reach));
    }
    [inputs.iter().map(|x| -x).collect(), inputs].concat()
}

fn are_accurate(precision: &str, [error, least]: [f64; 2], compiler: Compiler, is_long: bool) {
    let activations = ACTIVATIONS.map(|(kind, exact)| (format!("wm_activate_to({kind}, x, PRECISION)"), exact));
    let functions = [&activations[..], &ELEMENTARY.map(|(call, exact)| (call.into(), exact))].concat();
    let inputs = inputs(is_long);
    let count = inputs.len();
    let stores: String = functions.iter().map(|(call, _)| format!("*y = {call}, y += {count};\n")).collect();
    let text = format!(
        "#include <vx_spawn.h>
        #include <warpmesh/activations.h>
        #define PRECISION {precision}
        static void task(int i, void *results) {{
          const float x = ((const float *){OPERAND_A:#x})[i];
          float *y = (float *)results + i;
          {stores}
        }}
        int main(void) {{ vx_spawn_tasks_cluster({count}, task, (void *){RESULT:#x}); }}"
    );
    let ((config, target), folder) = (machine("virgo-fp32"), Folder::with("test.c", &text));
    let program = clean(compile(&config, &[folder.path("test.c")], &strict(compiler, Optimization::O2, target)));
    let mut machine = load(&config, &program);
    machine.write(OPERAND_A, cast_slice(&inputs)).unwrap();
    run(&mut machine);

    let results: Vec<f32> = pod_collect_to_vec(&read(&mut machine, RESULT, 4 * count * functions.len()));
    let mut failures = Vec::new();
    for ((call, exact), results) in functions.iter().zip(results.chunks(count)) {
        let wrong = inputs.iter().zip(results).find_map(|(&x, &found)| {
            // The limit at an infinity is the value far out, unless the function has its own.
            let wanted = Some(exact(x.into())).filter(|it| !it.is_nan());
            let wanted = wanted.unwrap_or_else(|| exact(f64::from(x).clamp(-1e100, 1e100)));
            let error = if call.contains("GELU_TANH") && x < -2.0 { error.max(3e-5) } else { error };
            let is_close = wanted.is_finite() && (f64::from(found) - wanted).abs() <= (error * wanted.abs()).max(least);
            let is_right = is_close || found == wanted as f32 || found.is_nan() && wanted.is_nan();
            (!is_right).then(|| format!("{call} of {x:e} is {found:e}, not {wanted:e}"))
        });
        failures.extend(wrong);
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
