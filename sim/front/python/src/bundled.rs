//! The bundled kernels.

#![allow(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]

use pyo3::prelude::*;
use warpmesh::attention::Attention;
use warpmesh::sw::gemm::Kernel;
use warpmesh::{Activation, Array, Gemm, Scalar};

use crate::array::Given;
use crate::options::{Simulation, choose, count};
use crate::outcome::Outcome;
use crate::worker::perform;

const KERNELS: &[(&str, Kernel)] = &[("unit", Kernel::Unit), ("wmma", Kernel::Wmma), ("simt", Kernel::Simt)];

const ACTIVATIONS: &[(&str, Activation)] =
    &[("none", Activation::None), ("relu", Activation::Relu), ("swish", Activation::Swish), ("gelu", Activation::Gelu)];

#[pyfunction]
pub fn gemm(
    simulation: &Simulation,
    watcher: &Bound<'_, PyAny>,
    a: Given,
    b: Given,
    bias: Option<Given>,
    scale: Option<Given>,
    activation: &str,
    transposed: (bool, bool),
    kernel: &str,
) -> PyResult<Outcome> {
    let (activation, kernel) = (choose("activation", activation, ACTIVATIONS)?, choose("kernel", kernel, KERNELS)?);
    let (simulator, stop) = simulation.start();
    perform(watcher.py(), Some(watcher), &stop, move |monitor| {
        let (operand, sum) = (Scalar::operand(simulator.config.element), Scalar::accumulator(simulator.config.element));
        let mut gemm = Gemm::new(a.array_of("A", operand)?, b.array_of("B", operand)?);
        gemm.bias = bias.map(|it| it.array_of("the bias", sum)).transpose()?;
        gemm.scale = scale.map(|it| it.array_of("the scale", Scalar::F32)).transpose()?;
        (gemm.activation, gemm.kernel, (gemm.transpose_a, gemm.transpose_b)) = (activation, kernel, transposed);
        let product = gemm.run(&simulator, monitor)?;
        Ok(Outcome::new(&product.run.report, if_finished("C", product.c)))
    })
}

#[pyfunction]
pub fn attention(
    simulation: &Simulation,
    watcher: &Bound<'_, PyAny>,
    q: Given,
    k: Given,
    v: Given,
    mask: Option<Given>,
    causal: bool,
    past: i128,
    scale: Option<f32>,
) -> PyResult<Outcome> {
    let ((simulator, stop), past) = (simulation.start(), count("past", past, 0)? as usize);
    perform(watcher.py(), Some(watcher), &stop, move |monitor| {
        let mut attention = Attention::new(q.array("Q")?, k.array("K")?, v.array("V")?);
        attention.mask = mask.map(|it| it.array("the mask")).transpose()?;
        (attention.causal, attention.past, attention.scale) = (causal, past, scale);
        let attended = attention.run(&simulator, monitor)?;
        Ok(Outcome::new(&attended.run.report, if_finished("O", attended.o)))
    })
}

/// A kernel that did not finish leaves an empty array.
fn if_finished(name: &str, result: Array) -> Option<(String, Array)> {
    (!result.bytes().is_empty()).then(|| (name.into(), result))
}
