//! The kinds of node in an expression tree.

use std::sync::Arc;

use crate::layout::Layout;

/// A declared net, or a memory's words.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Signal {
    /// Its name in its module.
    pub name: String,
    /// Its type.
    pub layout: Layout,
}

/// What a [`Net`](crate::Net) makes of its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// A number.
    Literal(u128),
    /// A number with a name, which becomes a `localparam`.
    Constant(Arc<str>, u128),
    /// Bits of a signal, from this one up. That bit's number may have a name, which becomes a `localparam`.
    Slice(Arc<Signal>, usize, Option<Arc<str>>),
    /// Bits of the memory word that the operand addresses, from this one up.
    Word(Arc<Signal>, usize),
    /// An operator with one operand.
    Unary(Unary),
    /// An operator with two.
    Binary(Binary),
    /// The second operand if the first is set, else the third.
    Mux,
    /// The operands side by side, most significant first, as a value of this type.
    Concat(Layout),
    /// Copies of the operand.
    Repeat,
}

macro_rules! operators {
    ($(#[$doc:meta])* $kind:ident { $($name:ident $symbol:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $kind {
            $(#[doc = concat!("`", $symbol, "`")] $name,)*
        }

        impl $kind {
            /// How Verilog spells it.
            pub fn symbol(self) -> &'static str {
                match self {
                    $(Self::$name => $symbol,)*
                }
            }
        }
    };
}

operators! {
    /// `Not` and `Neg` keep their operand's width, and the reductions give one bit.
    Unary { Not "~", Neg "-", All "&", Any "|", Parity "^", }
}

operators! {
    /// Operands have one width, but for the amount of a shift. A comparison gives one bit, and the rest that width.
    Binary {
        Add "+", Sub "-", Mul "*", MulSigned "*", And "&", Or "|", Xor "^", LogicalAnd "&&", LogicalOr "||",
        Shl "<<", Shr ">>", ShrSigned ">>>", Eq "==", Ne "!=", Lt "<", LtSigned "<", Le "<=", Gt ">", Ge ">=",
    }
}

impl Binary {
    pub(crate) fn compares(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::LtSigned | Self::Le | Self::Gt | Self::Ge)
    }
}
