//! From the arrays that a user names to the values of each of a model's inputs.

use warpmesh_graph::MOST_BYTES;
use warpmesh_onnx::Input;

use crate::error::{Error, Result, bail, ensure};
use crate::{Array, Config, Scalar, Shape};

/// The integers that binary32 holds exactly.
const LARGEST_INTEGER: f64 = (1 << f32::MANTISSA_DIGITS) as f64;

/// What a network is given, by the names of its inputs. An empty name stands for its only one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Feed {
    /// All the inputs, which also fix their shapes; or none, for seeded random ones.
    pub inputs: Vec<(String, Array)>,
    /// The shapes of random inputs that have free sizes.
    pub shapes: Vec<(String, Vec<usize>)>,
    /// The seed of those: floats from −1 to 1, bytes over their whole range, and otherwise 0 and 1.
    pub seed: u64,
    /// Samples, stacked along the first axis, from which the network is quantised for an int8 unit. By default, the
    /// inputs.
    pub calibration: Vec<(String, Array)>,
}

/// One input's shape and values.
pub struct Values {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

impl Feed {
    /// The values of each input, in order, for a unit with this `config`.
    pub(super) fn values(&self, inputs: &[Input], config: &Config) -> Result<Vec<Values>> {
        let (arrays, shapes) = (by_input(&self.inputs, inputs)?, by_input(&self.shapes, inputs)?);
        let mut random = fastrand::Rng::with_seed(self.seed);
        let values = |((input, array), shape): ((&Input, Option<&Array>), Option<&Vec<usize>>)| {
            let (name, wanted) = (input.name.escape_debug(), describe(input));
            ensure!(array.is_some() || self.inputs.is_empty(), Value, "the input `{name}` ({wanted}) is missing");
            let given = array.map(|it| it.shape().to_vec());
            ensure!(given.as_ref().zip(shape).is_none_or(|(a, b)| a == b), Size, "`{name}` is given two shapes");
            let Some(shape) = given.or(shape.cloned()).or(input.shape.iter().copied().collect()) else {
                bail!(Size, "the input `{name}` ({wanted}) has free sizes; give its values or its shape");
            };
            let fits = shape.len() == input.shape.len()
                && shape.iter().zip(&input.shape).all(|it| it.1.is_none_or(|side| side == *it.0));
            ensure!(fits, Size, "the input `{name}` is {}, but the model takes {wanted}", Shape(&shape));
            let values = array.map_or_else(|| draw(input, &shape, &mut random), |array| convert(input, array))?;
            if let Some((array, n)) = array.zip(values.iter().position(|it| it.is_nan() && !config.element.is_float()))
            {
                bail!(
                    Value,
                    "in the input `{name}`, element {:?} is NaN, which an int8 unit cannot hold",
                    array.index(n)
                );
            }
            Ok(Values { shape, values })
        };
        inputs.iter().zip(arrays).zip(shapes).map(values).collect()
    }

    /// Sets of values for all inputs. Samples that run short are repeated.
    pub(super) fn samples(&self, inputs: &[Input], given: &[Values]) -> Result<Vec<Vec<Vec<f32>>>> {
        let mut stacks = Vec::new();
        for ((input, array), Values { shape, values }) in
            inputs.iter().zip(by_input(&self.calibration, inputs)?).zip(given)
        {
            let Some(array) = array else {
                stacks.push((values.clone(), values.len()));
                continue;
            };
            let is_stack = matches!(array.shape(), [(1..), rest @ ..] if rest == shape || Some(rest) == shape.get(1..));
            let (name, stack, shape) = (input.name.escape_debug(), Shape(array.shape()), Shape(shape));
            ensure!(is_stack, Size, "the samples of `{name}` are {stack}, which is no stack of inputs of {shape}");
            let stack = convert(input, array)?;
            if let Some(n) = stack.iter().position(|it| it.is_nan()) {
                bail!(Value, "in the samples of `{name}`, element {:?} is NaN", array.index(n));
            }
            stacks.push((stack, values.len()));
        }
        let count = stacks.iter().map(|(stack, each)| stack.len().div_ceil(*each.max(&1))).max().unwrap_or(1);
        let sample = |index: usize, (stack, each): &(Vec<f32>, usize)| {
            (index * each..(index + 1) * each).map(|at| stack[at % stack.len()]).collect()
        };
        Ok((0..count).map(|index| stacks.iter().map(|it| sample(index, it)).collect()).collect())
    }
}

/// What is named for each input.
fn by_input<'a, T>(named: &'a [(String, T)], inputs: &[Input]) -> Result<Vec<Option<&'a T>>> {
    let mut found = vec![None; inputs.len()];
    let all =
        Vec::from_iter(inputs.iter().map(|it| format!("`{}` ({})", it.name.escape_debug(), describe(it)))).join(", ");
    for (name, item) in named {
        let at = match inputs.iter().position(|it| it.name == *name) {
            Some(at) => at,
            None if !name.is_empty() => bail!(Value, "the model has no input `{}`; it has {all}", name.escape_debug()),
            None if inputs.len() == 1 => 0,
            None => bail!(Value, "the model has {} inputs, so each needs its name: {all}", inputs.len()),
        };
        ensure!(found[at].replace(item).is_none(), Value, "`{}` is given twice", inputs[at].name.escape_debug());
    }
    Ok(found)
}

/// Such as `?x3x224x224 of float32`.
fn describe(input: &Input) -> String {
    let sides = Vec::from_iter(input.shape.iter().map(|side| side.map_or("?".into(), |it| it.to_string())));
    format!("{} of {}", if sides.is_empty() { "one number".into() } else { sides.join("x") }, input.scalar)
}

fn convert(input: &Input, array: &Array) -> Result<Vec<f32>> {
    let (name, scalar) = (input.name.escape_debug(), input.scalar.parse::<Scalar>()?);
    let array =
        array.clone().convert(scalar).map_err(|error| Error::Value(format!("in the input `{name}`, {error}")))?;
    if let Some(n) = array.values().position(|it| !scalar.is_float() && it.abs() > LARGEST_INTEGER) {
        let (index, value) = (array.index(n), array.get(n));
        bail!(Value, "in the input `{name}`, element {index:?} is {value}, and the limit on integers is 2^24");
    }
    Ok(array.values().map(|it| it as f32).collect())
}

fn draw(input: &Input, shape: &[usize], random: &mut fastrand::Rng) -> Result<Vec<f32>> {
    let scalar = input.scalar.parse::<Scalar>()?;
    let bytes = shape.iter().fold(scalar.bytes() as u64, |all, &side| all.saturating_mul(side as u64));
    if bytes > MOST_BYTES {
        return Err(warpmesh_graph::Error::TooLarge { bytes, limit: MOST_BYTES }.into());
    }
    let value = |_| match scalar {
        _ if scalar.is_float() => 2.0 * random.f64() - 1.0,
        Scalar::I8 => random.i8(..).into(),
        Scalar::U8 => random.u8(..).into(),
        _ => random.u8(0..=1).into(),
    };
    convert(input, &Array::from_fn(scalar, shape, value)?)
}
