//! What a value has to do with the addresses of variables and heap blocks.
//!
//! Compilers reach one array as another's address plus the distance between the two. So a tag can hold one address that
//! has been added and one that has been subtracted, which cancel again. Whatever it cannot hold goes unchecked.

use warpmesh_isa::map::RAM_BASE;
use warpmesh_simt::Operation;

/// The number of a variable or a heap block, from 1.
pub type ObjectId = u32;

/// A value from here up is nearer to being a small negative number, or an address in a stack, than one in the image.
const POINTERS_END: u32 = 0xE000_0000;

/// What is left of an address under a mask is taken for an offset if it is less than this.
const LARGEST_ALIGNMENT: u32 = 1 << 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tag {
    added: ObjectId,
    subtracted: ObjectId,
}

impl Tag {
    /// A plain number, or an address of something that is not followed.
    pub const NONE: Self = Self { added: 0, subtracted: 0 };

    /// A value that depends on addresses in some other way.
    pub const UNKNOWN: Self = Self { added: ObjectId::MAX, subtracted: ObjectId::MAX };

    #[inline]
    pub fn of(object: ObjectId) -> Self {
        Self { added: object, subtracted: 0 }
    }

    /// What the value is a pointer to.
    #[inline]
    pub fn object(self) -> Option<ObjectId> {
        (self.added != 0 && self.subtracted == 0).then_some(self.added)
    }

    #[inline]
    fn negated(self) -> Self {
        Self { added: self.subtracted, subtracted: self.added }
    }

    #[inline]
    pub fn plus(mut self, mut other: Self) -> Self {
        if other == Self::NONE {
            return self;
        }
        if self == Self::UNKNOWN || other == Self::UNKNOWN {
            return Self::UNKNOWN;
        }
        if self.added == other.subtracted {
            (self.added, other.subtracted) = (0, 0);
        }
        if self.subtracted == other.added {
            (self.subtracted, other.added) = (0, 0);
        }
        if self.added.min(other.added) != 0 || self.subtracted.min(other.subtracted) != 0 {
            return Self::UNKNOWN;
        }
        Self { added: self.added | other.added, subtracted: self.subtracted | other.subtracted }
    }

    /// The tag of an instruction's result. `is_from_zero` says that its first source is `x0`.
    #[inline]
    pub fn after(operation: Operation, [a, b]: [Self; 2], is_from_zero: bool, result: u32) -> Self {
        let only = match (a, b) {
            (only, Self::NONE) | (Self::NONE, only) => only,
            _ => Self::UNKNOWN,
        };
        let tag = match operation {
            _ if only == Self::NONE => Self::NONE,
            Operation::Add => a.plus(b),
            // The first may be a pointer to the same object that has lost its tag.
            Operation::Subtract if a == Self::NONE && !is_from_zero => Self::UNKNOWN,
            Operation::Subtract => a.plus(b.negated()),
            Operation::Not => a.negated(),
            Operation::And if result < LARGEST_ALIGNMENT && only.added.min(only.subtracted) == 0 => Self::NONE,
            Operation::And | Operation::Or if only.object().is_some() => only,
            Operation::Unrelated | Operation::Command => Self::NONE,
            _ => Self::UNKNOWN,
        };
        if tag.object().is_some() && !(RAM_BASE..POINTERS_END).contains(&result) { Self::UNKNOWN } else { tag }
    }
}

#[cfg(test)]
mod tests {
    use Operation::*;

    use super::*;

    const ADDRESS: u32 = RAM_BASE + 0x1000;

    #[test]
    fn a_distance_leads_from_one_object_to_the_other() {
        let [p, q, r] = [1, 2, 3].map(Tag::of);
        let distance = Tag::after(Subtract, [q, p], false, 256);
        assert_eq!(Tag::after(Add, [p, distance], false, ADDRESS), q);
        assert_eq!(Tag::after(Subtract, [q, distance], false, ADDRESS), p);
        assert_eq!(Tag::after(Add, [r, distance], false, ADDRESS).object(), None);
        assert_eq!(Tag::after(Subtract, [p, p], false, 8), Tag::NONE);
        let rounded = Tag::after(And, [distance, Tag::NONE], false, 256);
        assert_eq!(Tag::after(Add, [p, rounded], false, ADDRESS).object(), None);
    }

    #[test]
    fn a_pointer_may_be_aligned_either_way() {
        let p = Tag::of(1);
        assert_eq!(Tag::after(And, [p, Tag::NONE], false, ADDRESS), p);
        let negated = Tag::after(Subtract, [Tag::NONE, p], true, ADDRESS.wrapping_neg());
        let padding = Tag::after(And, [negated, Tag::NONE], false, 12);
        assert_eq!(Tag::after(Add, [p, padding], false, ADDRESS), p);
    }

    #[test]
    fn the_distance_to_a_pointer_that_lost_its_tag_is_no_pointer() {
        for distance in [40, -40_i32 as u32] {
            assert_eq!(Tag::after(Subtract, [Tag::of(1), Tag::NONE], false, distance), Tag::UNKNOWN);
            assert_eq!(Tag::after(Subtract, [Tag::NONE, Tag::of(1)], false, distance), Tag::UNKNOWN);
        }
    }
}
