//! The Verilog that `warpmesh-hdl` exports, as a tree that remembers where each part stands in the text.
//!
//! The export is a small subset. Each signal has one driver, every operator is in parentheses, every condition is
//! one bit, and no operand takes its width or sign from its context. The proofs rest on that, so anything else is
//! refused with its line.

mod parse;

use std::collections::HashMap;
use std::ops::Range;

use warpmesh_hdl::Direction;

/// A whole export.
pub struct Source<'a> {
    pub text: &'a str,
    /// Each comes after those that it instantiates, so the top module is last.
    pub modules: Vec<Module<'a>>,
}

#[derive(Default)]
pub struct Module<'a> {
    pub name: &'a str,
    pub ports: Vec<(&'a str, Direction)>,
    /// The width of each net, and of each memory's words.
    pub widths: HashMap<String, usize>,
    pub memories: Vec<&'a str>,
    pub processes: Vec<Process<'a>>,
    pub instances: Vec<Instance<'a>>,
}

/// An instance. Each of its inputs is a process of the parent, whose signal is `instance.port`.
pub struct Instance<'a> {
    pub name: &'a str,
    /// An index into [`Source::modules`].
    pub module: usize,
    /// Each output, and the parent's net that it drives.
    pub outputs: Vec<(&'a str, &'a str)>,
}

/// All that drives one signal.
pub struct Process<'a> {
    /// Where its `assign`, `always` or instance starts.
    pub at: usize,
    pub signal: String,
    pub is_clocked: bool,
    /// Whether it has `begin` and `end`.
    pub is_block: bool,
    pub body: Vec<Statement<'a>>,
}

#[derive(Clone)]
pub enum Statement<'a> {
    Assign { target: Expression<'a>, value: Expression<'a> },
    If { test: Expression<'a>, then: Vec<Self>, otherwise: Vec<Self> },
}

#[derive(Clone)]
pub struct Expression<'a> {
    pub operator: Operator<'a>,
    pub operands: Vec<Self>,
    pub width: usize,
    /// Its text, without parentheses around the whole.
    pub span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator<'a> {
    Literal(u128),
    /// Bits of a net, from a fixed one up.
    Slice(&'a str, usize),
    /// Bits of a net, from the one that the operand numbers.
    Part(&'a str),
    /// Bits of the memory word that the operand addresses, from a fixed one up.
    Word(&'a str, usize),
    Unary(&'a str),
    Binary(&'a str),
    Mux,
    Concat,
    Repeat,
    Signed,
    Unsigned,
}

impl<'a> Source<'a> {
    pub fn top(&self) -> &Module<'a> {
        self.modules.last().expect("an export has a top module")
    }

    /// A module's name without the top module's before it.
    pub fn short_name(&self, module: &Module<'a>) -> &'a str {
        module.name.strip_prefix(&format!("{}_", self.top().name)).unwrap_or(module.name)
    }

    pub fn quote(&self, expression: &Expression) -> &'a str {
        &self.text[expression.span.clone()]
    }
}

impl<'a> Process<'a> {
    /// Every statement, nested ones too, in the order of the text.
    pub fn statements(&self) -> Vec<&Statement<'a>> {
        let (mut all, mut rest) = (Vec::new(), Vec::from_iter(self.body.iter().rev()));
        while let Some(statement) = rest.pop() {
            if let Statement::If { then, otherwise, .. } = statement {
                rest.extend(then.iter().chain(otherwise).rev());
            }
            all.push(statement);
        }
        all
    }
}

impl<'a> Statement<'a> {
    /// The net or memory that it assigns.
    pub fn target(&self) -> Option<&'a str> {
        if let Self::Assign { target, .. } = self { target.first_name() } else { None }
    }
}

impl<'a> Expression<'a> {
    /// The first net or memory that it names.
    pub fn first_name(&self) -> Option<&'a str> {
        match self.operator {
            Operator::Slice(name, _) | Operator::Part(name) | Operator::Word(name, _) => Some(name),
            _ => self.operands.iter().find_map(Self::first_name),
        }
    }
}

/// Finds the line, counted from 1, of any offset in a text.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    pub fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&end| end < offset)
    }
}

/// `text` with each piece put in at its offset. Pieces with the same offset keep their order.
pub fn insert(text: &str, mut pieces: Vec<(usize, String)>) -> String {
    pieces.sort_by_key(|piece| piece.0);
    let (mut whole, mut done) = (String::new(), 0);
    for (at, piece) in pieces {
        whole.extend([&text[done..at], &piece]);
        done = at;
    }
    whole + &text[done..]
}

/// Tells equal names apart by numbering all but the first.
#[derive(Default)]
pub struct Ordinals(HashMap<String, usize>);

impl Ordinals {
    /// Nothing the first time that it is given `name`, then ` (2)` and so on.
    pub fn next(&mut self, name: &str) -> String {
        match *self.0.entry(name.into()).and_modify(|count| *count += 1).or_insert(1) {
            1 => String::new(),
            count => format!(" ({count})"),
        }
    }
}
