//! Gives each `#[hdl_gen]` expression the width that it has in Rust.

use std::collections::HashMap;

use rust_hdl::prelude::VerilogLiteral;
use rust_hdl::prelude::ast::{VerilogExpression as Expression, VerilogOp, VerilogOpUnary};

use crate::net::Net;
use crate::operator::{Binary, Unary};

/// Values of the Rust constants that a block mentions, by path: `Opcode::Mvin`, or `tile::ROWS::lsb` for
/// `tile::ROWS.lsb`. Where a slice starts at some `X.lsb`, its width must be `X::width`.
pub type Symbols = HashMap<String, u64>;

/// An expression's value. Numbers take their width from the place where they are used.
enum Value {
    Sized(Net),
    Number(u128, Option<String>),
}

impl Value {
    fn sized(self, width: usize) -> Net {
        match self {
            Self::Sized(net) => net,
            Self::Number(value, None) => Net::literal(value, width),
            Self::Number(value, Some(name)) => Net::constant(&name, value, width),
        }
    }
}

pub fn literal_value(literal: &VerilogLiteral) -> u128 {
    let text = format!("{literal:x}");
    text.split_once("'h").and_then(|(_, digits)| u128::from_str_radix(digits, 16).ok()).expect("at most 128 bits")
}

/// What the names in an expression mean.
pub struct Names<'a> {
    pub nets: HashMap<String, Net>,
    pub symbols: &'a Symbols,
    pub loop_variables: HashMap<String, usize>,
}

impl Names<'_> {
    /// A signal's path, with each index such as `[i + 1]` worked out.
    pub fn path(&self, text: &str) -> String {
        let text = text.trim_end_matches("$next");
        let Some((before, (index, after))) = text.split_once('[').and_then(|(a, b)| Some((a, b.split_once(']')?)))
        else {
            return text.into();
        };
        let term = |term: &str| term.parse().ok().or_else(|| self.loop_variables.get(term).copied());
        let index: Option<usize> = index.split('+').map(term).sum();
        self.path(&format!("{before}${}{after}", index.unwrap_or_else(|| panic!("cannot work out `{text}`"))))
    }

    /// The net that an assignment is made to.
    pub fn target(&self, expression: &Expression) -> Net {
        let Expression::Signal(text) = expression else { panic!("cannot assign to {expression:?}") };
        self.nets.get(&self.path(text)).unwrap_or_else(|| panic!("cannot assign to `{text}`")).clone()
    }

    /// The value of an expression that is used where `width` bits are wanted.
    pub fn sized(&self, expression: &Expression, width: usize) -> Net {
        self.value(expression).sized(width)
    }

    /// The value of an expression that must fix its own width.
    pub fn net(&self, expression: &Expression) -> Net {
        match self.value(expression) {
            Value::Sized(net) => net,
            Value::Number(..) => panic!("cannot tell the width of {expression:?}"),
        }
    }

    pub fn number(&self, expression: &Expression) -> Option<usize> {
        match self.value(expression) {
            Value::Number(value, _) => Some(value as usize),
            Value::Sized(net) => net.value().map(|value| value as usize),
        }
    }

    fn value(&self, expression: &Expression) -> Value {
        Value::Sized(match expression {
            Expression::Signal(text) => {
                let path = self.path(text);
                let is_input = path.strip_suffix("$d").is_some_and(|it| self.nets.contains_key(&format!("{it}$q")));
                assert!(!is_input, "`{path}`, a register's input, is read");
                return self.lookup(&path);
            }
            Expression::Literal(literal) => return Value::Number(literal_value(literal), None),
            Expression::Paren(inner) => return self.value(inner),
            Expression::Cast(inner, width) => self.sized(inner, *width).resize(*width),
            Expression::Index(word, offset) => self.slice(word, 1, offset),
            Expression::Slice(word, width, offset) => self.slice(word, *width, offset),
            Expression::Unary(operator, operand) => unary(operator, self.net(operand)),
            Expression::Binary(left, operator, right) => binary(self.value(left), operator, self.value(right)),
            Expression::Signed(_) | Expression::Unsigned(_) | Expression::IndexReplace(..) => {
                panic!("signed values and `replace_bit` belong in a datapath: {expression:?}")
            }
        })
    }

    fn lookup(&self, path: &str) -> Value {
        if let Some(net) = self.nets.get(path) {
            return Value::Sized(net.clone());
        }
        if let Some(index) = self.loop_variables.get(path) {
            return Value::Number(*index as u128, None);
        }
        let value = self.symbols.get(&path.replace('$', "::")).unwrap_or_else(|| panic!("unknown name `{path}`"));
        Value::Number((*value).into(), Some(path.into()))
    }

    fn slice(&self, word: &Expression, width: usize, offset: &Expression) -> Net {
        let word = self.net(word);
        if let Expression::Signal(path) = offset
            && let Some(field) = path.strip_suffix("$lsb")
        {
            let [low, named] = [path, &format!("{field}$width")].map(|it| self.number(&Expression::Signal(it.clone())));
            assert!(named == Some(width), "`{field}` is not {width} bits wide");
            return word.slice_at(path, low.expect("a number"), width);
        }
        word.slice(self.number(offset).unwrap_or_else(|| panic!("shift `{word}` to slice it at a signal")), width)
    }
}

fn unary(operator: &VerilogOpUnary, operand: Net) -> Net {
    match operator {
        VerilogOpUnary::Not if operand.width() == 1 && operand.value().is_some() => {
            Net::flag(operand.value() == Some(0))
        }
        VerilogOpUnary::Not => !operand,
        VerilogOpUnary::Neg => -operand,
        VerilogOpUnary::All => operand.all(),
        VerilogOpUnary::Any => operand.any(),
        VerilogOpUnary::Xor => operand.unary(Unary::Parity),
    }
}

fn binary(left: Value, operator: &VerilogOp, right: Value) -> Net {
    let width = match (&left, &right) {
        (Value::Sized(net), _) | (_, Value::Sized(net)) => net.width(),
        _ => panic!("cannot tell the width of {operator:?} on two numbers"),
    };
    let (left, right) = (left.sized(width), right.sized(width));
    match operator {
        VerilogOp::Add if right.width() == 1 => left + right.resize(width),
        VerilogOp::Add => left + right,
        VerilogOp::Sub => left - right,
        VerilogOp::Mul => left.times(right),
        VerilogOp::LogicalAnd => logical(left, Binary::LogicalAnd, right, 0),
        VerilogOp::LogicalOr => logical(left, Binary::LogicalOr, right, 1),
        VerilogOp::BitXor => left ^ right,
        VerilogOp::BitAnd => left & right,
        VerilogOp::BitOr => left | right,
        VerilogOp::Shl => left << right,
        VerilogOp::Shr => left >> right,
        VerilogOp::Eq => left.equals(right),
        VerilogOp::Ne => left.binary(Binary::Ne, &right),
        VerilogOp::Lt => left.less(right),
        VerilogOp::Le => left.binary(Binary::Le, &right),
        VerilogOp::Gt => left.binary(Binary::Gt, &right),
        VerilogOp::Ge => left.binary(Binary::Ge, &right),
    }
}

/// `&&` or `||`. A constant operand folds away, so that a feature that is left out leaves no text behind.
fn logical(left: Net, operator: Binary, right: Net, decisive: u128) -> Net {
    match (left.value(), right.value()) {
        (Some(value), _) if value == decisive => left,
        (_, Some(value)) if value == decisive => right,
        (Some(_), _) => right,
        (_, Some(_)) => left,
        _ => left.binary(operator, &right),
    }
}
