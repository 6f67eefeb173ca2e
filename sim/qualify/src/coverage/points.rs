//! Says what each of Verilator's points stands for, and gives it points for the arms of `?:`.
//!
//! Verilator counts the branches of `if`, but the export makes many of its choices in expressions.
//! So each `?:` in an assigned value gets a *shadow* just before it: an empty `if` on the same condition, nested as the
//! original is.

use std::collections::HashMap;

use anyhow::Result;

use crate::verilog::{Expression, Lines, Operator, Ordinals, Source, Statement, insert};

/// What a line with points on it holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Construct {
    pub module: String,
    pub signal: String,
    /// `if` or `?` and a condition. No other construct of the signal has the same.
    pub text: String,
}

/// An export with its shadows.
pub struct Shadowed {
    pub verilog: String,
    /// For each line that has points, what is on it and where that is in the export.
    pub constructs: HashMap<usize, (Construct, usize)>,
}

impl Shadowed {
    pub fn new(verilog: &str) -> Result<Self> {
        let (source, lines) = (Source::parse(verilog, &[])?, Lines::of(verilog));
        // Whole lines that go before a line of the export, or, without text, that line itself.
        let mut marks = Vec::new();
        for module in &source.modules {
            for process in &module.processes {
                let mut ordinals = Ordinals::default();
                let mut construct = |at: usize, text: String| {
                    let (module, signal) = (source.short_name(module).into(), process.signal.clone());
                    (Construct { module, signal, text: text.clone() + &ordinals.next(&text) }, lines.at(at))
                };
                for statement in process.statements() {
                    let (root, at) = match statement {
                        Statement::Assign { value, .. } if !process.is_block => (value, process.at),
                        Statement::Assign { value, .. } => (value, value.span.start),
                        Statement::If { test, .. } => {
                            let at = test.span.start;
                            marks.push((at, None, Some(construct(at, format!("if {}", source.quote(test))))));
                            continue;
                        }
                    };
                    let mut shadow = Vec::new();
                    cast_shadow(&source, root, &mut shadow);
                    if !process.is_block && !shadow.is_empty() {
                        shadow =
                            [vec![("always_comb begin".into(), None)], shadow, vec![("end".into(), None)]].concat();
                    }
                    for (line, test) in shadow {
                        let arms = test.map(|test| construct(test.span.start, format!("? {}", source.quote(test))));
                        marks.push((at, Some(line), arms));
                    }
                }
            }
        }

        marks.sort_by_key(|(at, text, _)| (lines.at(*at), text.is_none()));
        let (mut pieces, mut constructs) = (Vec::new(), HashMap::new());
        for (at, text, construct) in marks {
            constructs.extend(construct.map(|it| (lines.at(at) + pieces.len(), it)));
            pieces.extend(text.map(|text| (verilog[..at].rfind('\n').map_or(0, |end| end + 1), text + "\n")));
        }
        Ok(Self { verilog: insert(verilog, pieces), constructs })
    }
}

/// Adds the lines of an expression's shadow, each `if` with its condition.
fn cast_shadow<'a>(source: &Source, expression: &'a Expression, lines: &mut Vec<(String, Option<&'a Expression<'a>>)>) {
    let (Operator::Mux, [test, then, otherwise]) = (expression.operator, &expression.operands[..]) else {
        return expression.operands.iter().for_each(|operand| cast_shadow(source, operand, lines));
    };
    cast_shadow(source, test, lines);
    lines.push((format!("if ({}) begin", source.quote(test)), Some(test)));
    cast_shadow(source, then, lines);
    lines.push(("end else begin".into(), None));
    cast_shadow(source, otherwise, lines);
    lines.push(("end".into(), None));
}
