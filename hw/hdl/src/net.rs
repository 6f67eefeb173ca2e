//! Unsigned expressions of a known width.
//!
//! Binary operators take operands of one width and give that width, so Verilog's habit of widening an expression to
//! suit its context never changes a value.

use std::borrow::Borrow;
use std::ops::{Add, BitAnd, BitOr, BitXor, Neg, Not, Range, Shl, Shr, Sub};

/// Bits needed to hold every value up to and including `max`; at least 1.
pub fn width_for(max: usize) -> usize {
    max.max(1).ilog2() as usize + 1
}

/// Some bits of a named net.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub name: String,
    pub bits: Range<usize>,
}

/// A named net, part of one, or an expression over some. Only the first two can be sliced or driven.
#[derive(Clone, Debug)]
pub struct Net {
    pub(crate) text: String,
    pub(crate) place: Option<Place>,
    pub(crate) reads: Vec<Place>,
    pub(crate) value: Option<u128>,
    width: usize,
}

impl Net {
    pub(crate) fn named(name: &str, width: usize) -> Self {
        assert!(width > 0, "`{name}` has no bits");
        let place = Place { name: name.into(), bits: 0..width };
        Self { text: name.into(), reads: vec![place.clone()], place: Some(place), value: None, width }
    }

    pub(crate) fn derived(text: String, width: usize, operands: &[&Net]) -> Self {
        let reads = operands.iter().flat_map(|net| net.reads.clone()).collect();
        Self { text, place: None, reads, value: None, width }
    }

    /// A constant, which must fit.
    pub fn literal(value: u128, width: usize) -> Self {
        assert!(width > 0 && (width >= 128 || value >> width == 0), "{value} does not fit in {width} bits");
        let text = if value < 256 { format!("{width}'d{value}") } else { format!("{width}'h{value:x}") };
        Self { value: Some(value), ..Self::derived(text, width, &[]) }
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
        let texts: Vec<&str> = parts.iter().map(|part| part.text.as_str()).collect();
        Self::derived(format!("{{{}}}", texts.join(", ")), parts.iter().map(|part| part.width).sum(), &parts)
    }

    /// Concatenation, least significant part first: the inverse of [`Net::lanes`].
    pub fn from_lanes<N: Borrow<Net>>(lanes: impl IntoIterator<Item = N>) -> Self {
        Self::concat(lanes.into_iter().collect::<Vec<N>>().into_iter().rev())
    }

    /// Number of bits.
    pub fn width(&self) -> usize {
        self.width
    }

    /// `width` bits from bit `low` up.
    pub fn slice(&self, low: usize, width: usize) -> Self {
        assert!(width > 0 && low + width <= self.width, "`{}` has no {width} bits at {low}", self.text);
        if width == self.width {
            return self.clone();
        }
        if let Some(value) = self.value {
            let shifted = if low < 128 { value >> low } else { 0 };
            return Self::literal(shifted & (u128::MAX >> 128usize.saturating_sub(width)), width);
        }
        let whole = self.place.as_ref().unwrap_or_else(|| panic!("name `{}` before slicing it", self.text));
        let (name, low) = (&whole.name, whole.bits.start + low);
        let text = if width == 1 { format!("{name}[{low}]") } else { format!("{name}[{}:{low}]", low + width - 1) };
        let place = Place { name: name.clone(), bits: low..low + width };
        Self { text, reads: vec![place.clone()], place: Some(place), value: None, width }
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
        assert!(self.width.is_multiple_of(width), "`{}` is no whole number of {width}-bit lanes", self.text);
        (0..self.width / width).map(|lane| self.slice(lane * width, width)).collect()
    }

    /// Truncates, or extends with zeros.
    pub fn resize(&self, width: usize) -> Self {
        match self.value {
            _ if width <= self.width => self.slice(0, width),
            Some(value) => Self::literal(value, width),
            None => Self::concat([&Self::zero(width - self.width), self]),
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
        if count == 1 {
            return self.clone();
        }
        Self::derived(format!("{{{count}{{{}}}}}", self.text), count * self.width, &[self])
    }

    /// `then` if this bit is set, else `otherwise`.
    pub fn mux(&self, then: impl Borrow<Net>, otherwise: impl Borrow<Net>) -> Self {
        let (then, otherwise) = (then.borrow(), otherwise.borrow());
        assert!(self.width == 1, "the condition `{}` is not one bit", self.text);
        then.check_width(otherwise);
        let text = format!("({} ? {} : {})", self.text, then.text, otherwise.text);
        Self::derived(text, then.width, &[self, then, otherwise])
    }

    /// The choice that this value numbers. There must be one for each value.
    pub fn select(&self, choices: &[Net]) -> Self {
        assert!(choices.len() == 1 << self.width, "`{}` cannot number {} choices", self.text, choices.len());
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
        self.resize(width).binary("*", &other.borrow().resize(width))
    }

    /// The full two's complement product.
    pub fn times_signed(&self, other: impl Borrow<Net>) -> Self {
        let width = self.width + other.borrow().width;
        self.sign_extend(width).signed_binary("*", &other.borrow().sign_extend(width), width)
    }

    /// Two's complement `<`.
    pub fn less_signed(&self, other: impl Borrow<Net>) -> Self {
        self.signed_binary("<", other.borrow(), 1)
    }

    /// Right shift that copies the top bit.
    pub fn shift_right_signed(&self, amount: impl Borrow<Net>) -> Self {
        let amount = amount.borrow();
        Self::derived(format!("$unsigned($signed({}) >>> {})", self.text, amount.text), self.width, &[self, amount])
    }

    /// Whether any bit is set.
    pub fn any(&self) -> Self {
        self.unary("|", 1)
    }

    /// Whether every bit is set.
    pub fn all(&self) -> Self {
        self.unary("&", 1)
    }

    /// `==`.
    pub fn equals(&self, other: impl Borrow<Net>) -> Self {
        self.compare("==", other.borrow())
    }

    /// `==` with a constant.
    pub fn is(&self, value: usize) -> Self {
        self.equals(Self::literal(value as u128, self.width))
    }

    /// Unsigned `<`.
    pub fn less(&self, other: impl Borrow<Net>) -> Self {
        self.compare("<", other.borrow())
    }

    /// The text without the parentheses that an operator puts around its result.
    pub(crate) fn bare_text(&self) -> &str {
        self.text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).unwrap_or(&self.text)
    }

    pub(crate) fn check_width(&self, other: &Net) {
        let (left, right) = (&self.text, &other.text);
        assert!(self.width == other.width, "`{left}` has {} bits but `{right}` has {}", self.width, other.width);
    }

    pub(crate) fn unary(&self, operator: &str, width: usize) -> Self {
        Self::derived(format!("({operator}{})", self.text), width, &[self])
    }

    pub(crate) fn binary(&self, operator: &str, other: &Net) -> Self {
        self.check_width(other);
        self.shift(operator, other)
    }

    pub(crate) fn compare(&self, operator: &str, other: &Net) -> Self {
        Self { width: 1, ..self.binary(operator, other) }
    }

    fn shift(&self, operator: &str, amount: &Net) -> Self {
        Self::derived(format!("({} {operator} {})", self.text, amount.text), self.width, &[self, amount])
    }

    fn signed_binary(&self, operator: &str, other: &Net, width: usize) -> Self {
        self.check_width(other);
        let text = format!("$unsigned($signed({}) {operator} $signed({}))", self.text, other.text);
        Self::derived(text, width, &[self, other])
    }
}

macro_rules! operators {
    ($owner:ty: $($trait:ident $method:ident $how:ident $text:literal,)*) => {
        $(impl<N: Borrow<Net>> $trait<N> for $owner {
            type Output = Net;

            fn $method(self, other: N) -> Net {
                self.$how($text, other.borrow())
            }
        })*

        impl Not for $owner {
            type Output = Net;

            fn not(self) -> Net {
                self.unary("~", self.width)
            }
        }

        impl Neg for $owner {
            type Output = Net;

            fn neg(self) -> Net {
                self.unary("-", self.width)
            }
        }
    };
    ($($owner:ty),*) => {
        $(operators! { $owner:
            Add add binary "+", Sub sub binary "-", BitAnd bitand binary "&", BitOr bitor binary "|",
            BitXor bitxor binary "^", Shl shl shift "<<", Shr shr shift ">>",
        })*
    };
}
operators!(Net, &Net);
