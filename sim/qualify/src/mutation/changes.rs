//! Every single change that can be made to an export, and how to put many into one text.
//!
//! A change replaces one expression of one module, in all its instances. Its name comes from the module, the signal and
//! the nets nearby, never from a line number, so that it lasts through edits elsewhere.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::verilog::{Expression, Lines, Operator, Ordinals, Source, Statement, insert};

/// The net that says which change is in force, and its width. 0 selects none.
pub const SELECTOR: (&str, usize) = ("selected_mutant", 16);

const UNARY_SWAPS: [(&str, &str); 5] = [("~", ""), ("-", ""), ("&", "|"), ("|", "&"), ("^", "|")];
#[rustfmt::skip]
const BINARY_SWAPS: [(&str, &str); 17] = [
    ("&", "|"), ("|", "&"), ("&&", "||"), ("||", "&&"), ("^", "|"), ("+", "-"), ("-", "+"), ("*", "+"),
    ("<<", ">>"), (">>", "<<"), (">>>", ">>"), ("==", "!="), ("!=", "=="), ("<", "<="),
    ("<=", "<"), (">", ">="), (">=", ">"),
];

/// A single change to the Verilog.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mutant {
    /// The instance in the top module that it lies under, or `top`.
    pub block: String,
    /// The module, without the top module's name before it.
    pub module: String,
    /// The signal whose process changes, or the instance and port whose connection does.
    pub signal: String,
    /// What changes. No other mutant of the signal has the same.
    pub change: String,
    /// The line of the export.
    pub line: usize,
    /// The text that is replaced.
    pub before: String,
    /// What replaces it.
    pub after: String,
    span: Range<usize>,
    manner: &'static str,
    /// A hash of the seed and the names. The lowest are drawn.
    pub(super) rank: u64,
}

/// The ways to change one expression in one manner. Each is a description and the new text.
struct Site<'a> {
    manner: &'static str,
    expression: &'a Expression<'a>,
    ways: Vec<(String, String)>,
}

/// One change for each site, in the way that the seed picks, in the order of the text. `skips` names signals to leave.
pub fn all(source: &Source, seed: u64, skips: impl Fn(&str) -> bool) -> Vec<Mutant> {
    let (lines, mut mutants) = (Lines::of(source.text), Vec::new());
    for (module, block) in source.modules.iter().zip(blocks(source)) {
        let name = source.short_name(module);
        for process in module.processes.iter().filter(|it| !it.signal.ends_with(".clk") && !skips(&it.signal)) {
            let mut ordinals = Ordinals::default();
            for statement in process.statements() {
                for (Site { manner, expression, ways }, near) in sites(source, statement) {
                    let near = near.map_or_else(String::new, |name| format!(" at {name}"));
                    let place = near.clone() + &ordinals.next(&format!("{manner}{near}"));
                    let identity = format!("{name} {} {manner}{place}", process.signal);
                    let rank = xxh3_64_with_seed(identity.as_bytes(), seed);
                    // The rank's high bits decide whether it is drawn, and its low bits how it changes.
                    let (what, after) = &ways[rank as u32 as usize % ways.len()];
                    mutants.push(Mutant {
                        block: block.into(),
                        module: name.into(),
                        signal: process.signal.clone(),
                        change: format!("{what}{place}"),
                        line: lines.at(expression.span.start),
                        before: source.quote(expression).into(),
                        after: after.clone(),
                        span: expression.span.clone(),
                        manner,
                        rank,
                    });
                }
            }
        }
    }
    // The signals of one block share its conditions.
    let mut seen = HashSet::new();
    mutants.retain(|mutant| seen.insert((mutant.span.clone(), mutant.manner)));
    mutants
}

/// `text`, with mutant `n`, counted from 1, in force while `selector` is `n`.
pub fn apply<'a>(text: &str, mutants: impl IntoIterator<Item = &'a Mutant>, selector: &str) -> String {
    let mut numbered: Vec<_> = (1..).zip(mutants).collect();
    // Of two that start together, the longer encloses the other.
    numbered.sort_by_key(|(_, mutant)| Reverse(mutant.span.end));
    let enclose = |(number, Mutant { span, after, .. }): (usize, &Mutant)| {
        [(span.start, format!("(({selector} == {}'d{number}) ? ({after}) : (", SELECTOR.1)), (span.end, "))".into())]
    };
    insert(text, numbered.into_iter().flat_map(enclose).collect())
}

/// For each module, the first instance of the top module that holds it.
fn blocks<'a>(source: &Source<'a>) -> Vec<&'a str> {
    let mut blocks = vec!["top"; source.modules.len()];
    for block in source.top().instances.iter().rev() {
        let mut rest = vec![block];
        while let Some(instance) = rest.pop() {
            blocks[instance.module] = block.name;
            rest.extend(&source.modules[instance.module].instances);
        }
    }
    blocks
}

/// The sites of a statement, without those of the statements inside it, each with a net that is near it.
fn sites<'a>(source: &Source, statement: &'a Statement) -> Vec<(Site<'a>, Option<&'a str>)> {
    let (root, own) = match statement {
        Statement::If { test, .. } => (test, Some(condition(source, test))),
        Statement::Assign { value, .. } => (value, value.first_name().map(|_| stuck_bit(source, value))),
    };
    let mut sites = Vec::from_iter(own.map(|site| (site, root.first_name())));
    let mut rest = vec![(root, None)];
    while let Some((expression, outer)) = rest.pop() {
        let near = expression.first_name().or(outer);
        sites.extend(inner_sites(source, expression).into_iter().map(|site| (site, near)));
        rest.extend(expression.operands.iter().rev().map(|operand| (operand, near)));
    }
    sites
}

fn inner_sites<'a>(source: &Source, expression: &'a Expression) -> Vec<Site<'a>> {
    let site = |manner, ways: &[(String, String)]| Site { manner, expression, ways: ways.into() };
    let operand = |index: usize| format!("({})", source.quote(&expression.operands[index]));
    let swap = |swaps: &[(&str, &'static str)], old| swaps.iter().find(|it| it.0 == old).expect("a known operator").1;
    match expression.operator {
        Operator::Literal(_) => {
            let (text, width) = (source.quote(expression), expression.width);
            vec![site(
                "constant",
                &["+", "-"].map(|by| (format!("constant {by} 1"), format!("{text} {by} {width}'d1"))),
            )]
        }
        Operator::Unary(old) => {
            let new = swap(&UNARY_SWAPS, old);
            let what = if new.is_empty() { format!("unary {old} dropped") } else { format!("unary {new} for {old}") };
            vec![site("unary", &[(what, format!("{new}{}", operand(0)))])]
        }
        Operator::Binary(old) => {
            let new = swap(&BINARY_SWAPS, old);
            let swapped =
                site("binary", &[(format!("{new} for {old}"), format!("{} {new} {}", operand(0), operand(1)))]);
            let drop = |(side, kept)| (format!("{side} term dropped"), operand(kept));
            let has_terms = matches!(old, "&" | "|" | "&&" | "||");
            [swapped]
                .into_iter()
                .chain(has_terms.then(|| site("term", &[("left", 1), ("right", 0)].map(drop))))
                .collect()
        }
        Operator::Mux => {
            let swapped = ("arms swapped".into(), format!("{} ? {} : {}", operand(0), operand(2), operand(1)));
            vec![site("arms", &[swapped]), condition(source, &expression.operands[0])]
        }
        _ => Vec::new(),
    }
}

fn condition<'a>(source: &Source, test: &'a Expression) -> Site<'a> {
    let ways = match source.quote(test) {
        "rst" => vec![("reset dropped".into(), "1'd0".into())],
        text => vec![
            ("condition false".into(), "1'd0".into()),
            ("condition true".into(), "1'd1".into()),
            ("condition inverted".into(), format!("~({text})")),
        ],
    };
    Site { manner: "condition", expression: test, ways }
}

fn stuck_bit<'a>(source: &Source, value: &'a Expression) -> Site<'a> {
    let (text, width) = (source.quote(value), value.width);
    let both = |bit| {
        let mask = format!("({width}'d1 << 32'd{bit})");
        [(0, format!("({text}) & (~{mask})")), (1, format!("({text}) | {mask}"))]
            .map(|(level, after)| (format!("bit {bit} stuck {level}"), after))
    };
    Site { manner: "stuck", expression: value, ways: (0..width).flat_map(both).collect() }
}
