//! One call of the operator library.

use std::fmt::{Debug, Display};

use warpmesh_isa::Config;

use crate::graph::Activation;
use crate::view::{BufferId, View};

/// What initialises a field.
#[derive(Clone)]
pub enum Argument {
    /// An expression in C.
    Constant(String),
    /// A type and an expression in C, which layers that differ only in it need not have compiled in.
    Variable(&'static str, String),
    /// The number of rows: those of a product, or the outermost size on the warps. Each is independent of the others.
    Rows(usize),
    /// The address of a tensor's first element.
    Whole(View),
    /// The same for a tensor whose first axis is that of the rows.
    ByRows(View),
    /// The address of a buffer to work in.
    Scratch(BufferId),
}

/// What does a call's work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Worker {
    Unit,
    Warps,
    /// The unit, perhaps with the warps.
    Both,
}

/// `wm_FUNCTION(&(wm_HEADER_t){...})`, and the least that it costs.
#[derive(Clone)]
pub struct Call {
    /// Without its `wm_`.
    pub function: &'static str,
    pub worker: Worker,
    pub fields: Vec<(String, Argument)>,
    /// The matrix products in it, each as a count, M, N and K.
    pub products: Vec<[usize; 4]>,
}

impl Call {
    pub fn new(function: &'static str, worker: Worker) -> Self {
        Self { function, worker, fields: Vec::new(), products: Vec::new() }
    }

    /// The name of the structure of arguments, without its `wm_` and `_t`.
    pub fn structure(&self) -> &'static str {
        if self.function.ends_with("_norm") { "norm" } else { self.function }
    }

    /// The name of the header and of the source that have the function.
    pub fn header(&self) -> &'static str {
        if self.function == "gather" { "copy" } else { self.structure() }
    }

    pub fn pass(&mut self, field: &str, argument: Argument) -> &mut Self {
        self.fields.push((field.into(), argument));
        self
    }

    pub fn set(&mut self, field: &str, value: impl Display) -> &mut Self {
        self.pass(field, Argument::Constant(value.to_string()))
    }

    /// Sets an array or a structure.
    pub fn list(&mut self, field: &str, values: impl IntoIterator<Item: Display>) -> &mut Self {
        self.set(field, braced(values))
    }

    pub fn byte(&mut self, field: &str, value: i8) -> &mut Self {
        self.pass(field, Argument::Variable("int8_t", value.to_string()))
    }

    pub fn float(&mut self, field: &str, value: f32) -> &mut Self {
        let text = match value {
            f32::INFINITY => "__builtin_inff()".into(),
            f32::NEG_INFINITY => "-__builtin_inff()".into(),
            _ if value.is_nan() => "__builtin_nanf(\"\")".into(),
            _ => format!("{value:?}f"),
        };
        self.pass(field, Argument::Variable("float", text))
    }

    /// Sets an enumeration whose variants have the names of those in C, after a prefix.
    pub fn variant(&mut self, field: &str, prefix: &str, variant: impl Debug) -> &mut Self {
        let mut name = String::from(prefix);
        for letter in format!("{variant:?}").chars().take_while(char::is_ascii_alphanumeric) {
            name.extend(letter.is_ascii_uppercase().then_some('_'));
            name.push(letter.to_ascii_uppercase());
        }
        self.set(field, name)
    }

    pub fn activation(&mut self, activation: Option<Activation>) -> &mut Self {
        if let Some(activation) = activation { self.variant("activation", "WM", activation) } else { self }
    }

    pub fn address(&mut self, field: &str, view: &View) -> &mut Self {
        self.pass(field, Argument::Whole(view.clone()))
    }

    /// Its operands and its result.
    pub fn views(&self) -> impl Iterator<Item = &View> {
        self.fields.iter().filter_map(|(_, argument)| match argument {
            Argument::Whole(view) | Argument::ByRows(view) => Some(view),
            _ => None,
        })
    }

    /// The buffer of each address.
    pub fn buffers(&self) -> impl Iterator<Item = BufferId> {
        self.fields.iter().filter_map(|(_, argument)| match argument {
            Argument::Whole(view) | Argument::ByRows(view) => Some(view.buffer),
            Argument::Scratch(buffer) => Some(*buffer),
            Argument::Constant(_) | Argument::Variable(..) | Argument::Rows(_) => None,
        })
    }

    pub fn rows(&self) -> Option<usize> {
        self.fields.iter().find_map(|it| if let Argument::Rows(rows) = it.1 { Some(rows) } else { None })
    }

    /// The calls for the first half of its rows and for the second, if it has an even number.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let rows = self.rows()?;
        let half = |start: usize| {
            let mut half = self.clone();
            half.products.iter_mut().for_each(|[_, m, ..]| *m /= 2);
            for (_, argument) in &mut half.fields {
                match argument {
                    Argument::Rows(rows) => *rows /= 2,
                    Argument::ByRows(view) => view.layout = view.layout.part(0, start, rows / 2),
                    _ => {}
                }
            }
            half
        };
        rows.is_multiple_of(2).then(|| [0, rows / 2].map(half))
    }

    /// Multiply-adds, as the model states them.
    pub fn macs(&self) -> u64 {
        self.products.iter().map(|sizes| sizes.iter().product::<usize>() as u64).sum()
    }

    /// The greater of the arrays' time and the memory's.
    pub fn bound_cycles(&self, config: &Config) -> u64 {
        let bytes = self.views().map(|it| it.layout.distinct_elements() * it.format.bytes()).sum::<usize>() as u64;
        let bandwidth = config.bytes_per_cycle();
        self.products.iter().map(|&it| array_cycles(config, it)).sum::<u64>().max(bytes.div_ceil(bandwidth.into()))
    }
}

/// For so many products of M × N × K. An array takes a row a cycle, and `dim` cycles for a block of weights.
pub fn array_cycles(config: &Config, [count, m, n, k]: [usize; 4]) -> u64 {
    let dim = config.dim as usize;
    (count * k.div_ceil(dim) * n.div_ceil(dim) * m.max(dim)).div_ceil(config.clusters as usize) as u64
}

/// An initialiser list in C.
pub fn braced(values: impl IntoIterator<Item: Display>) -> String {
    format!("{{{}}}", Vec::from_iter(values.into_iter().map(|it| it.to_string())).join(", "))
}
