//! The statements that drive a net.

use std::borrow::Borrow;

use crate::layout::Layout;
use crate::net::Net;

/// All that drives one net, or writes one memory. With a process each, tools see only the dependencies that are real.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Process {
    /// The name of that net or memory.
    pub signal: String,
    /// When it runs.
    pub trigger: Trigger,
    /// What it does.
    pub body: Vec<Statement>,
}

/// When a process runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    /// `assign`. The body is one assignment.
    Continuous,
    /// `always @(*)`.
    Combinational,
    /// `always @(posedge clk)`.
    Clocked,
    /// `initial`, for test benches.
    Initial,
}

/// One step of a process.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    /// An assignment.
    Assign {
        /// A net or a memory's word, or part of one.
        target: Net,
        /// Its new value.
        value: Net,
    },
    /// A choice. A chain that compares one net with named constants is written as a `case`.
    If {
        /// One bit.
        test: Net,
        /// What happens if it is set.
        then: Vec<Statement>,
        /// What happens if it is clear.
        otherwise: Vec<Statement>,
    },
}

impl Statement {
    /// An assignment, whose two sides must have one width and, if both are records, the same fields.
    pub fn assign(target: &Net, value: impl Borrow<Net>) -> Self {
        let value = value.borrow();
        target.check_width(value);
        if let (Layout::Record(wanted), Layout::Record(given)) = (target.layout(), value.layout()) {
            assert!(wanted == given, "`{value}` does not have the fields of `{}`", target.name().unwrap_or_default());
        }
        Self::Assign { target: target.clone(), value: value.clone() }
    }

    /// An `if`: or just the one branch when `test` is a number, or nothing when both are empty.
    pub fn branch(test: &Net, then: Vec<Self>, otherwise: Vec<Self>) -> Vec<Self> {
        test.check_width(&Net::flag(true));
        match test.value() {
            Some(0) => otherwise,
            None if !(then.is_empty() && otherwise.is_empty()) => {
                vec![Self::If { test: test.clone(), then, otherwise }]
            }
            _ => then,
        }
    }

    /// What it assigns, unless it is an `if`.
    pub fn target(&self) -> Option<&Net> {
        if let Self::Assign { target, .. } = self { Some(target) } else { None }
    }

    /// The value that it assigns, or the bit that it tests.
    pub fn expression(&self) -> &Net {
        let (Self::Assign { value: expression, .. } | Self::If { test: expression, .. }) = self;
        expression
    }

    /// Every statement of `body`, nested ones too, in the order of the text.
    pub fn all(body: &[Self]) -> impl Iterator<Item = &Self> {
        let mut rest = Vec::from_iter(body.iter().rev());
        std::iter::from_fn(move || {
            let statement = rest.pop()?;
            if let Self::If { then, otherwise, .. } = statement {
                rest.extend(then.iter().chain(otherwise).rev());
            }
            Some(statement)
        })
    }

    /// The [`expression`](Self::expression) of each of [`all`](Self::all), to be changed.
    pub fn expressions_mut(body: &mut [Self]) -> Vec<&mut Net> {
        let mut found = Vec::new();
        for statement in body {
            match statement {
                Self::Assign { value, .. } => found.push(value),
                Self::If { test, then, otherwise } => {
                    found.push(test);
                    found.extend(Self::expressions_mut(then).into_iter().chain(Self::expressions_mut(otherwise)));
                }
            }
        }
        found
    }

    /// Every node that `body` reads, the addresses of its writes included.
    pub(crate) fn reads(body: &[Self]) -> impl Iterator<Item = &Net> {
        let roots =
            Self::all(body).flat_map(|it| it.target().into_iter().flat_map(Net::operands).chain([it.expression()]));
        roots.flat_map(Net::nodes)
    }
}
