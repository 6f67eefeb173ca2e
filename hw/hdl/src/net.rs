//! Unsigned expressions of a known width, as trees.
//!
//! Binary operators take operands of one width and give that width, so Verilog's habit of widening an expression to
//! suit its context never changes a value.

use std::borrow::Borrow;
use std::ops::{Add, BitAnd, BitOr, BitXor, Neg, Not, Shl, Shr, Sub};
use std::sync::Arc;

use heck::ToShoutySnakeCase;

use crate::layout::Layout;
use crate::operator::{Binary, Operator, Signal, Unary};

/// Bits needed to hold every value up to and including `max`; at least 1.
pub fn width_for(max: usize) -> usize {
    max.max(1).ilog2() as usize + 1
}

/// A named net, part of one, or an expression over some. Only the first can be driven, and an expression cannot be
/// sliced unless it is a record.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Net {
    operator: Operator,
    operands: Arc<[Net]>,
    width: usize,
}

impl Net {
    pub(crate) fn new(operator: Operator, operands: &[&Net], width: usize) -> Self {
        Self { operator, operands: operands.iter().copied().cloned().collect(), width }
    }

    /// The net called `name`. This declares nothing: a [`Module`](crate::Module) does.
    pub fn named(name: &str, layout: impl Into<Layout>) -> Self {
        let layout = layout.into();
        let width = layout.width();
        assert!(width > 0, "`{name}` has no bits");
        Self::new(Operator::Slice(Signal { name: name.into(), layout }.into(), 0, None), &[], width)
    }

    /// A number, which must fit.
    pub fn literal(value: u128, width: usize) -> Self {
        assert!(width > 0 && (width >= 128 || value >> width == 0), "{value} does not fit in {width} bits");
        Self::new(Operator::Literal(value), &[], width)
    }

    /// A number with a name. `Opcode::LoopWs` becomes the `localparam` `OPCODE_LOOP_WS`.
    pub fn constant(name: &str, value: u128, width: usize) -> Self {
        Self { operator: Operator::Constant(name.to_shouty_snake_case().into(), value), ..Self::literal(value, width) }
    }

    /// All zeros.
    pub fn zero(width: usize) -> Self {
        Self::literal(0, width)
    }

    /// A constant bit.
    pub fn flag(value: bool) -> Self {
        Self::literal(value.into(), 1)
    }

    /// Concatenation, most significant part first.
    pub fn concat<N: Borrow<Net>>(parts: impl IntoIterator<Item = N>) -> Self {
        let parts: Vec<N> = parts.into_iter().collect();
        let parts: Vec<&Net> = parts.iter().map(N::borrow).collect();
        if let [only] = parts[..] {
            return only.clone();
        }
        let width = parts.iter().map(|part| part.width).sum();
        Self::new(Operator::Concat(Layout::Bits(width)), &parts, width)
    }

    /// Concatenation, least significant part first: the inverse of [`Net::lanes`].
    pub fn from_lanes<N: Borrow<Net>>(lanes: impl IntoIterator<Item = N>) -> Self {
        Self::concat(lanes.into_iter().collect::<Vec<N>>().into_iter().rev())
    }

    /// A record with these fields, least significant first.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Net)>) -> Self {
        let fields: Vec<_> = fields.into_iter().collect();
        let layout = Layout::record(fields.iter().map(|(name, value)| (*name, value.layout())));
        let (parts, width): (Vec<_>, _) = (fields.iter().rev().map(|(_, value)| value).collect(), layout.width());
        Self::new(Operator::Concat(layout), &parts, width)
    }

    /// The root of the tree.
    pub fn operator(&self) -> &Operator {
        &self.operator
    }

    /// The trees under the root.
    pub fn operands(&self) -> &[Net] {
        &self.operands
    }

    /// The same operator on other operands, which must have the widths of the old.
    pub fn with_operands(&self, operands: impl IntoIterator<Item = Net>) -> Self {
        let operands: Arc<[Net]> = operands.into_iter().collect();
        assert!(operands.iter().map(Net::width).eq(self.operands.iter().map(Net::width)), "`{self}` changes shape");
        Self { operands, ..self.clone() }
    }

    /// Every node, each before its operands.
    pub fn nodes(&self) -> impl Iterator<Item = &Net> {
        let mut rest = vec![self];
        std::iter::from_fn(move || rest.pop().inspect(|node| rest.extend(node.operands.iter().rev())))
    }

    /// The tree with each outermost node for which `change` gives another replaced by that.
    pub fn rewrite(&self, change: &mut impl FnMut(&Net) -> Option<Net>) -> Self {
        change(self).unwrap_or_else(|| self.with_operands(self.operands.iter().map(|it| it.rewrite(change))))
    }

    /// The name of the net or memory that this is, or is part of.
    pub fn name(&self) -> Option<&str> {
        let (Operator::Slice(signal, ..) | Operator::Word(signal, _)) = &self.operator else { return None };
        Some(&signal.name)
    }

    /// Its value, if it is a number.
    pub fn value(&self) -> Option<u128> {
        let (Operator::Literal(value) | Operator::Constant(_, value)) = self.operator else { return None };
        Some(value)
    }

    /// Number of bits.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Its type. A choice between records, or their OR, is a record too.
    pub fn layout(&self) -> Layout {
        match &self.operator {
            Operator::Slice(signal, low, _) | Operator::Word(signal, low) => signal.layout.part(*low, self.width),
            Operator::Concat(layout) => layout.clone(),
            Operator::Mux | Operator::Binary(Binary::Or) => {
                let mut layouts = self.operands.iter().rev().take(2).map(Net::layout);
                layouts.find(|it| matches!(it, Layout::Record(_))).unwrap_or(Layout::Bits(self.width))
            }
            _ => Layout::Bits(self.width),
        }
    }

    /// The field of a record.
    pub fn field(&self, name: &str) -> Self {
        let layout = self.layout();
        let field = layout.fields().find(|field| field.0 == name).and_then(|it| self.try_slice(it.1, it.2.width()));
        field.unwrap_or_else(|| panic!("`{self}` has no field `{name}`"))
    }

    /// `width` bits from bit `low` up.
    pub fn slice(&self, low: usize, width: usize) -> Self {
        assert!(width > 0 && low + width <= self.width, "`{self}` has no {width} bits at {low}");
        let part = self.try_slice(low, width).filter(|_| self.operands.is_empty() || width == self.width);
        part.unwrap_or_else(|| panic!("name `{self}` before slicing it"))
    }

    /// As [`Net::slice`], where `low` has a name.
    pub(crate) fn slice_at(&self, name: &str, low: usize, width: usize) -> Self {
        let mut part = self.slice(low, width);
        if let Operator::Slice(signal, start, start_name) = &mut part.operator
            && matches!(signal.layout, Layout::Bits(_))
            && *start == low
        {
            *start_name = Some(name.to_shouty_snake_case().into());
        }
        part
    }

    /// A slice of any tree in which no bit of the result depends on its neighbours.
    pub(crate) fn try_slice(&self, low: usize, width: usize) -> Option<Self> {
        let operand = |index: usize| self.operands[index].try_slice(low, width);
        Some(match &self.operator {
            _ if width == self.width => self.clone(),
            Operator::Literal(value) | Operator::Constant(_, value) => {
                let shifted = if low < 128 { value >> low } else { 0 };
                Self::literal(shifted & (u128::MAX >> 128usize.saturating_sub(width)), width)
            }
            Operator::Slice(signal, start, name) => {
                Self::new(Operator::Slice(signal.clone(), start + low, name.clone().filter(|_| low == 0)), &[], width)
            }
            Operator::Concat(_) => {
                let (mut parts, mut start) = (Vec::new(), 0);
                for part in self.operands.iter().rev() {
                    let (from, to) = (low.max(start), (low + width).min(start + part.width));
                    if from < to {
                        parts.push(part.try_slice(from - start, to - from)?);
                    }
                    start += part.width;
                }
                Self::from_lanes(parts)
            }
            Operator::Mux => match (operand(1)?, operand(2)?) {
                (then, otherwise) if then == otherwise => then,
                (then, otherwise) => self.operands[0].mux(then, otherwise),
            },
            Operator::Unary(Unary::Not) => !operand(0)?,
            Operator::Binary(it @ (Binary::And | Binary::Or | Binary::Xor)) => operand(0)?.binary(*it, &operand(1)?),
            _ => return None,
        })
    }

    /// Bits `high:low`, inclusive.
    pub fn bits(&self, high: usize, low: usize) -> Self {
        self.slice(low, high + 1 - low)
    }

    /// One bit.
    pub fn bit(&self, index: usize) -> Self {
        self.slice(index, 1)
    }

    /// The top bit.
    pub fn msb(&self) -> Self {
        self.bit(self.width - 1)
    }

    /// Equal slices of `width` bits, least significant first.
    pub fn lanes(&self, width: usize) -> Vec<Self> {
        assert!(self.width.is_multiple_of(width), "`{self}` is no whole number of {width}-bit lanes");
        (0..self.width / width).map(|lane| self.slice(lane * width, width)).collect()
    }

    /// Truncates, or extends with zeros.
    pub fn resize(&self, width: usize) -> Self {
        match self.operator {
            _ if width <= self.width => self.slice(0, width),
            Operator::Literal(value) => Self::literal(value, width),
            _ => Self::concat([&Self::zero(width - self.width), self]),
        }
    }

    /// Appends `count` zeros below.
    pub fn shifted_up(&self, count: usize) -> Self {
        if count == 0 { self.clone() } else { Self::concat([self, &Self::zero(count)]) }
    }

    /// Extends with copies of the top bit.
    pub fn sign_extend(&self, width: usize) -> Self {
        if width == self.width { self.clone() } else { Self::concat([&self.msb().repeat(width - self.width), self]) }
    }

    /// `count` copies side by side.
    pub fn repeat(&self, count: usize) -> Self {
        if count == 1 { self.clone() } else { Self::new(Operator::Repeat, &[self], count * self.width) }
    }

    /// `then` if this bit is set, else `otherwise`.
    pub fn mux(&self, then: impl Borrow<Net>, otherwise: impl Borrow<Net>) -> Self {
        let (then, otherwise) = (then.borrow(), otherwise.borrow());
        assert!(self.width == 1, "the condition `{self}` is not one bit");
        then.check_width(otherwise);
        Self::new(Operator::Mux, &[self, then, otherwise], then.width)
    }

    /// The choice that this value numbers. There must be one for each value.
    pub fn select(&self, choices: &[Net]) -> Self {
        assert!(choices.len() == 1 << self.width, "`{self}` cannot number {} choices", choices.len());
        let (low, high) = choices.split_at(choices.len() / 2);
        if self.width == 1 {
            return self.mux(&high[0], &low[0]);
        }
        let rest = self.slice(0, self.width - 1);
        self.msb().mux(rest.select(high), rest.select(low))
    }

    /// The full unsigned product.
    pub fn times(&self, other: impl Borrow<Net>) -> Self {
        let width = self.width + other.borrow().width;
        self.resize(width).binary(Binary::Mul, &other.borrow().resize(width))
    }

    /// The full two's complement product.
    pub fn times_signed(&self, other: impl Borrow<Net>) -> Self {
        let width = self.width + other.borrow().width;
        self.sign_extend(width).binary(Binary::MulSigned, &other.borrow().sign_extend(width))
    }

    /// Two's complement `<`.
    pub fn less_signed(&self, other: impl Borrow<Net>) -> Self {
        self.binary(Binary::LtSigned, other.borrow())
    }

    /// Right shift that copies the top bit.
    pub fn shift_right_signed(&self, amount: impl Borrow<Net>) -> Self {
        self.binary(Binary::ShrSigned, amount.borrow())
    }

    /// Whether any bit is set.
    pub fn any(&self) -> Self {
        self.unary(Unary::Any)
    }

    /// Whether every bit is set.
    pub fn all(&self) -> Self {
        self.unary(Unary::All)
    }

    /// `==`.
    pub fn equals(&self, other: impl Borrow<Net>) -> Self {
        self.binary(Binary::Eq, other.borrow())
    }

    /// `==` with a constant.
    pub fn is(&self, value: usize) -> Self {
        self.equals(Self::literal(value as u128, self.width))
    }

    /// Unsigned `<`.
    pub fn less(&self, other: impl Borrow<Net>) -> Self {
        self.binary(Binary::Lt, other.borrow())
    }

    /// Any operator with one operand.
    pub fn unary(&self, operator: Unary) -> Self {
        let width = if matches!(operator, Unary::Not | Unary::Neg) { self.width } else { 1 };
        Self::new(Operator::Unary(operator), &[self], width)
    }

    /// Any operator with two.
    pub fn binary(&self, operator: Binary, other: &Net) -> Self {
        if !matches!(operator, Binary::Shl | Binary::Shr | Binary::ShrSigned) {
            self.check_width(other);
        }
        Self::new(Operator::Binary(operator), &[self, other], if operator.compares() { 1 } else { self.width })
    }

    pub(crate) fn check_width(&self, other: &Net) {
        assert!(self.width == other.width, "`{self}` has {} bits but `{other}` has {}", self.width, other.width);
    }
}

macro_rules! operators {
    ($owner:ty: $($trait:ident $method:ident $operator:ident,)*) => {
        $(impl<N: Borrow<Net>> $trait<N> for $owner {
            type Output = Net;

            fn $method(self, other: N) -> Net {
                self.binary(Binary::$operator, other.borrow())
            }
        })*

        impl Not for $owner {
            type Output = Net;

            fn not(self) -> Net {
                self.unary(Unary::Not)
            }
        }

        impl Neg for $owner {
            type Output = Net;

            fn neg(self) -> Net {
                self.unary(Unary::Neg)
            }
        }
    };
    ($($owner:ty),*) => {
        $(operators! { $owner:
            Add add Add, Sub sub Sub, BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor, Shl shl Shl, Shr shr Shr,
        })*
    };
}
operators!(Net, &Net);
