//! Expressions as text.

use std::collections::BTreeMap;
use std::fmt;

use crate::layout::Leaf;
use crate::net::Net;
use crate::operator::{Binary, Operator, Signal, Unary};

const NOT: Operator = Operator::Unary(Unary::Not);

/// Writes expressions, and notes the `localparam`s that they need.
#[derive(Default)]
pub struct Expressions {
    /// The value and the width of each. The number of a bit has no width.
    pub constants: BTreeMap<String, (u128, Option<usize>)>,
}

impl fmt::Display for Net {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Expressions::default().text(self))
    }
}

impl Expressions {
    pub fn text(&mut self, net: &Net) -> String {
        let width = net.width();
        match (net.operator(), net.operands()) {
            (Operator::Literal(value @ ..256), _) => format!("{width}'d{value}"),
            (Operator::Literal(value), _) => format!("{width}'h{value:x}"),
            (Operator::Constant(name, value), _) => self.constant(name, *value, Some(width)),
            (Operator::Slice(signal, low, Some(name)), _) if width < signal.layout.width() => {
                indexed(&signal.name, &self.constant(name, *low as u128, None), width)
            }
            (Operator::Slice(signal, low, _), _) => match &slices(signal, *low, width)[..] {
                [only] => only.clone(),
                several => format!("{{{}}}", several.join(", ")),
            },
            (Operator::Word(memory, low), [address]) => {
                let word = format!("{}[{}]", memory.name, self.text(address));
                if width == memory.layout.width() { word } else { indexed(&word, &low.to_string(), width) }
            }
            (Operator::Unary(operator), [operand]) => format!("{}{}", operator.symbol(), self.operand(operand, false)),
            (Operator::Binary(operator), [left, right]) => self.binary(*operator, left, right),
            (Operator::Mux, [test, then, otherwise]) => {
                let is_chain = *otherwise.operator() == Operator::Mux;
                let [test, then, otherwise] = [(test, false), (then, false), (otherwise, is_chain)]
                    .map(|(operand, is_clear)| self.operand(operand, is_clear || *operand.operator() == NOT));
                format!("{test} ? {then} : {otherwise}")
            }
            (Operator::Concat(_), parts) => {
                format!("{{{}}}", parts.iter().map(|part| self.text(part)).collect::<Vec<_>>().join(", "))
            }
            (Operator::Repeat, [part]) => format!("{{{}{{{}}}}}", width / part.width(), self.text(part)),
            (operator, _) => unreachable!("{operator:?} has the wrong number of operands"),
        }
    }

    /// Parentheses are left out only where every reader knows the precedence: in a chain of one operator, around `~`,
    /// and around a comparison under `&&` or `||`.
    fn binary(&mut self, operator: Binary, left: &Net, right: &Net) -> String {
        let symbol = operator.symbol();
        if is_signed(operator) {
            let (left, right) = (self.text(left), self.operand(right, false));
            let right = if operator == Binary::ShrSigned { right } else { format!("$signed({right})") };
            return format!("$unsigned($signed({left}) {symbol} {right})");
        }
        let is_logical = matches!(operator, Binary::LogicalAnd | Binary::LogicalOr);
        let is_clear = |it: &Net| {
            *it.operator() == NOT || matches!(it.operator(), Operator::Binary(it) if is_logical && it.compares())
        };
        let is_chain = !operator.compares() && *left.operator() == Operator::Binary(operator);
        format!("{} {symbol} {}", self.operand(left, is_chain || is_clear(left)), self.operand(right, is_clear(right)))
    }

    /// In parentheses, unless it needs none or `is_clear` without them.
    fn operand(&mut self, net: &Net, is_clear: bool) -> String {
        let is_primary = match net.operator() {
            Operator::Binary(operator) => is_signed(*operator),
            operator => !matches!(operator, Operator::Unary(_) | Operator::Mux),
        };
        if is_primary || is_clear { self.text(net) } else { format!("({})", self.text(net)) }
    }

    fn constant(&mut self, name: &str, value: u128, width: Option<usize>) -> String {
        let known = *self.constants.entry(name.into()).or_insert((value, width));
        assert!(known == (value, width), "`{name}` has two values or widths in one module");
        name.into()
    }
}

fn is_signed(operator: Binary) -> bool {
    matches!(operator, Binary::MulSigned | Binary::LtSigned | Binary::ShrSigned)
}

fn indexed(word: &str, low: &str, width: usize) -> String {
    if width == 1 { format!("{word}[{low}]") } else { format!("{word}[{low} +: {width}]") }
}

/// The Verilog signals, or parts of them, that hold some bits of a net, most significant first.
pub fn slices(signal: &Signal, low: usize, width: usize) -> Vec<String> {
    let part = |Leaf { name, low: start, width: whole }| {
        let (from, to) = (low.saturating_sub(start), (low + width).saturating_sub(start).min(whole));
        match to.saturating_sub(from) {
            0 => None,
            count if count == whole => Some(name),
            1 => Some(format!("{name}[{from}]")),
            _ => Some(format!("{name}[{}:{from}]", to - 1)),
        }
    };
    signal.layout.leaves_among(&signal.name, low..low + width).into_iter().rev().filter_map(part).collect()
}
