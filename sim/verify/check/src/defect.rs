//! The things that can be wrong.

use std::mem::{Discriminant, discriminant};

use warpmesh_commands::{Misuse, Usage};
use warpmesh_machine::FindingKind;

use crate::layout::Stray;
use crate::origins::OriginId;
use crate::shadow::Stamp;
use crate::tag::ObjectId;

/// Something wrong, at an address that is given beside it. Of two stamps, the earlier comes first.
#[derive(Clone, Copy)]
pub enum Defect {
    Race(Stamp, Stamp),
    Stray(Stamp, Stray),
    /// The pointer came from this object, and the access is not within it.
    Outside(Stamp, ObjectId),
    /// The pointer came from this block, which has been freed.
    Freed(Stamp, ObjectId),
    /// What is given to `free` or `realloc` is not the start of a block in use, though it may come from this object.
    NoBlock(Stamp, Option<ObjectId>),
    Unwritten(Stamp),
    UnwrittenSum {
        by: Stamp,
        row: u32,
        column: u32,
        usage: Usage,
    },
    NoResult,
    TwoDrivers(Stamp, Stamp),
    Misuse(Stamp, Misuse),
}

pub type Class = (Discriminant<Defect>, Option<Stray>);

impl Defect {
    pub fn kind(&self) -> FindingKind {
        match self {
            Self::Race(..) => FindingKind::Race,
            Self::Stray(..)
            | Self::Outside(..)
            | Self::Freed(..)
            | Self::NoBlock(..)
            | Self::Misuse(_, Misuse::WrappedRow { .. }) => FindingKind::OutOfBounds,
            Self::Unwritten(_) | Self::UnwrittenSum { .. } | Self::NoResult => FindingKind::Uninitialized,
            Self::TwoDrivers(..) | Self::Misuse(..) => FindingKind::BadCommand,
        }
    }

    /// The accesses.
    pub fn parties(&self) -> [Option<Stamp>; 2] {
        match *self {
            Self::Race(earlier, later) | Self::TwoDrivers(earlier, later) => [Some(earlier), Some(later)],
            Self::Stray(by, _)
            | Self::Outside(by, _)
            | Self::Freed(by, _)
            | Self::NoBlock(by, _)
            | Self::Unwritten(by)
            | Self::UnwrittenSum { by, .. }
            | Self::Misuse(by, ..) => [Some(by), None],
            Self::NoResult => [None; 2],
        }
    }

    /// The variable or heap block that the pointer at fault came from.
    pub fn object(&self) -> Option<ObjectId> {
        match *self {
            Self::Outside(_, id) | Self::Freed(_, id) => Some(id),
            Self::NoBlock(_, id) => id,
            _ => None,
        }
    }

    /// What it is, and which instructions did it.
    pub fn identity(&self) -> (Class, [Option<OriginId>; 2]) {
        let stray = if let Self::Stray(_, stray) = self { Some(*stray) } else { None };
        ((discriminant(self), stray), self.parties().map(|it| it.map(Stamp::origin)))
    }
}
