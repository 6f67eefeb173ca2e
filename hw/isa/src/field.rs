//! Bit fields.

/// A run of bits in a word.
///
/// A command's operands count as one 128-bit word with `rs1` in the low half, so a field also says which operand
/// holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// Position of the lowest bit.
    pub lsb: usize,
    /// Number of bits, at most 64.
    pub width: usize,
}

impl Field {
    /// Bits `high:low` of a word, inclusive.
    pub const fn bits(high: usize, low: usize) -> Self {
        Self { lsb: low, width: high - low + 1 }
    }

    /// Bits `high:low` of a command's first operand.
    pub const fn rs1(high: usize, low: usize) -> Self {
        Self::bits(high, low)
    }

    /// Bits `high:low` of a command's second operand.
    pub const fn rs2(high: usize, low: usize) -> Self {
        Self::bits(64 + high, 64 + low)
    }

    /// This field's position when the word that holds it is itself the field `parent`.
    pub const fn within(self, parent: Field) -> Self {
        Self { lsb: parent.lsb + self.lsb, width: self.width }
    }

    /// The largest value that fits.
    pub const fn max(self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    /// The field's value in `word`.
    pub fn get(self, word: impl Into<u128>) -> u64 {
        (word.into() >> self.lsb) as u64 & self.max()
    }

    /// Whether any bit of the field is set in `word`.
    pub fn is_set(self, word: impl Into<u128>) -> bool {
        self.get(word) != 0
    }

    /// A word that holds the low bits of `value` in this field and zeros elsewhere.
    pub const fn put(self, value: u64) -> u128 {
        ((value & self.max()) as u128) << self.lsb
    }
}

/// The named fields of one kind of word, for generating headers and documentation.
#[derive(Clone, Copy, Debug)]
pub struct FieldGroup {
    /// The group's module in [`crate::fields`].
    pub name: &'static str,
    /// Each field beside its constant's name.
    pub fields: &'static [(&'static str, Field)],
}

/// Declares one module of [`Field`] constants for each group, and `GROUPS`, which lists them all.
macro_rules! field_groups {
    ($($(#[$doc:meta])* $group:ident {
        $($(#[doc = $text:literal])* $name:ident = $at:ident($high:expr, $low:expr);)*
    })*) => {
        $($(#[$doc])* pub mod $group {
            $($(#[doc = $text])* pub const $name: crate::Field = crate::Field::$at($high, $low);)*

            /// Each field with its name and its documentation, for generating descriptions.
            pub const MEANINGS: &[(&str, crate::Field, &str)] = &[$((stringify!($name), $name, concat!($($text),*))),*];
        })*

        /// Every group of fields.
        pub const GROUPS: &[crate::FieldGroup] = &[$(crate::FieldGroup {
            name: stringify!($group),
            fields: &[$((stringify!($name), $group::$name)),*],
        }),*];
    };
}
pub(crate) use field_groups;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn put_truncates_and_get_inverts_it() {
        let field = Field::rs2(47, 32);
        assert_eq!(field.put(0x1_BEEF), 0xBEEF << 96);
        assert_eq!(field.get(field.put(0xBEEF) | !field.put(u64::MAX)), 0xBEEF);
    }

    #[test]
    fn fields_of_a_group_do_not_overlap() {
        for group in crate::fields::GROUPS {
            let mut taken = 0;
            for (name, field) in group.fields {
                assert_eq!(taken & field.put(u64::MAX), 0, "{}::{name}", group.name);
                taken |= field.put(u64::MAX);
            }
        }
    }
}
