//! The type and the shape that a static variable is declared with.

use addr2line::gimli::{self, AttributeValue};

use crate::variables::{self, Bytes, DEEPEST, Entry, Types, number};

/// A variable that is one number, or a dense array of numbers of one type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declared {
    /// How a number is held.
    pub encoding: Encoding,
    /// The size of one.
    pub bytes: u64,
    /// What the source calls their type: its aliases, outermost first, and then its own name.
    pub names: Vec<String>,
    /// The sides, outermost first. A single number has none.
    pub shape: Vec<u64>,
}

/// How a number is held. An enumeration is held as its integer, and a pointer as an unsigned one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// Two's complement.
    Signed,
    /// Plain binary.
    Unsigned,
    /// 0 or 1.
    Boolean,
    /// Binary floating point.
    Float,
    /// Anything else, such as a complex number.
    Other,
}

/// The declaration of the variable that has these bytes. A structure has one only if all its numbers have one type: it
/// has the shape of its only member, as with `std::array`, or else is a vector.
pub fn declared(dwarf: &gimli::Dwarf<Bytes<'_>>, address: u32, bytes: u32) -> Option<Declared> {
    variables::find(dwarf, address, |types, _, typed| {
        let declared = types.declared(typed, 0)?;
        // Padding would put the numbers elsewhere than their subscripts say.
        let dense = declared.shape.iter().copied().try_fold(declared.bytes, u64::checked_mul)?;
        (dense == u64::from(bytes)).then_some(declared)
    })
}

/// Whether the variable at an address, or its elements, are `volatile`, if the debug information has it at all.
pub fn is_volatile(dwarf: &gimli::Dwarf<Bytes<'_>>, address: u32) -> Option<bool> {
    variables::find(dwarf, address, |types, _, typed| {
        let chain = std::iter::successors(Some(typed.clone()), |it| types.follow(it, gimli::DW_AT_type)).take(DEEPEST);
        let mut tags = chain.map(|it| it.tag()).take_while(|&tag| tag != gimli::DW_TAG_pointer_type);
        Some(tags.any(|tag| tag == gimli::DW_TAG_volatile_type))
    })
}

impl<'a> Types<'a, '_> {
    fn declared(&self, variable: &Entry<'a>, depth: usize) -> Option<Declared> {
        let (mut inner, mut shape, mut names) = (variable.clone(), Vec::new(), Vec::new());
        for depth in depth..DEEPEST {
            inner = self.follow(&inner, gimli::DW_AT_type)?;
            names.extend(self.name(&inner));
            let (encoding, bytes) = match inner.tag() {
                gimli::DW_TAG_array_type => {
                    shape.extend(self.lengths(&inner)?);
                    names.clear();
                    continue;
                }
                gimli::DW_TAG_structure_type | gimli::DW_TAG_class_type | gimli::DW_TAG_union_type => {
                    let members = self.members(&inner, depth + 1)?;
                    shape.extend(members.shape);
                    return Some(Declared { shape, ..members });
                }
                gimli::DW_TAG_enumeration_type if inner.has_attr(gimli::DW_AT_type) => continue,
                gimli::DW_TAG_base_type | gimli::DW_TAG_enumeration_type => {
                    (encoding(&inner)?, number(&inner, gimli::DW_AT_byte_size)?)
                }
                gimli::DW_TAG_pointer_type => (Encoding::Unsigned, self.pointer_bytes()),
                tag if variables::is_alias(tag) => continue,
                _ => return None,
            };
            return Some(Declared { encoding, bytes, names, shape });
        }
        None
    }

    fn members(&self, structure: &Entry<'a>, depth: usize) -> Option<Declared> {
        let mut parts = self.children(structure)?;
        parts.retain(|it| matches!(it.tag(), gimli::DW_TAG_member | gimli::DW_TAG_inheritance));
        // Those are static members.
        parts.retain(|it| !it.has_attr(gimli::DW_AT_declaration));
        let declared = |it| self.declared(it, depth).filter(|_| !it.has_attr(gimli::DW_AT_bit_size));
        let parts: Vec<_> = parts.iter().map(declared).collect::<Option<_>>()?;
        let [first, _, ..] = &parts[..] else { return parts.into_iter().next() };
        // Only names tell the 16-bit floats apart, and from the integers that stand for them.
        let kind = |it: &Declared| (it.encoding, it.bytes, (it.bytes == 2).then(|| it.names.clone()));
        if structure.tag() == gimli::DW_TAG_union_type || parts.iter().any(|it| kind(it) != kind(first)) {
            return None;
        }
        let mut counts = parts.iter().map(|it| it.shape.iter().copied().try_fold(1, u64::checked_mul));
        Some(Declared { shape: vec![counts.try_fold(0u64, |sum, it| sum.checked_add(it?))?], ..first.clone() })
    }
}

fn encoding(base: &Entry<'_>) -> Option<Encoding> {
    let AttributeValue::Encoding(encoding) = base.attr_value(gimli::DW_AT_encoding)? else { return None };
    Some(match encoding {
        gimli::DW_ATE_signed | gimli::DW_ATE_signed_char => Encoding::Signed,
        gimli::DW_ATE_unsigned | gimli::DW_ATE_unsigned_char | gimli::DW_ATE_UTF => Encoding::Unsigned,
        gimli::DW_ATE_boolean => Encoding::Boolean,
        gimli::DW_ATE_float => Encoding::Float,
        _ => Encoding::Other,
    })
}
