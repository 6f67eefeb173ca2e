//! Small numbers for the places in a program that access memory, so that a stamp can say where it was made.

use std::cell::OnceCell;

use foldhash::HashMap;
use warpmesh_machine::Program;
use warpmesh_simt::{LoadIdiom, Site};

/// How an instruction or a command accesses memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Read,
    Write,
    /// The first store after a fence, which may be meant to set a flag.
    FencedWrite,
    /// `lr`.
    AtomicRead,
    /// An AMO, `sc`, or a store with a release fence.
    AtomicWrite,
    /// No access: a barrier, a wait, or a write to a register.
    Control,
}

impl Role {
    const ALL: [Self; 6] =
        [Self::Read, Self::Write, Self::FencedWrite, Self::AtomicRead, Self::AtomicWrite, Self::Control];

    #[inline]
    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::FencedWrite | Self::AtomicWrite)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Read | Self::AtomicRead => "read",
            Self::Write | Self::FencedWrite | Self::Control => "write",
            Self::AtomicWrite => "atomic write",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OriginId(pub u32);

impl OriginId {
    pub const BITS: u32 = 17;

    /// Stands for all origins of a role that there is no number left for.
    pub const fn unknown(role: Role) -> Self {
        Self(role as u32)
    }
}

/// An instruction and the calls that led to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Origin {
    pc: u32,
    callers: [u32; 8],
    role: Role,
    program: usize,
}

/// Slots in the cache of recent origins, which is indexed by address.
const RECENT: usize = 1 << 12;

pub struct Origins {
    /// The program of the sites that are being numbered. There are several only where kernels are launched.
    pub program: usize,
    origins: Vec<Origin>,
    idioms: Vec<OnceCell<LoadIdiom>>,
    numbers: HashMap<Origin, OriginId>,
    recent: Box<[OriginId]>,
}

impl Origins {
    pub fn new() -> Self {
        Self {
            program: 0,
            origins: Role::ALL.map(|role| Origin { pc: 0, callers: [0; 8], role, program: 0 }).into(),
            idioms: vec![LoadIdiom::Possible.into(); Role::ALL.len()],
            numbers: HashMap::default(),
            recent: vec![OriginId::default(); RECENT].into(),
        }
    }

    #[inline]
    pub fn number(&mut self, site: &Site, role: Role) -> OriginId {
        let origin = Origin { pc: site.pc, callers: site.callers, role, program: self.program };
        let slot = site.pc as usize / 2 % RECENT;
        if self.origins[self.recent[slot].0 as usize] != origin {
            self.recent[slot] = self.look_up(origin);
        }
        self.recent[slot]
    }

    fn look_up(&mut self, origin: Origin) -> OriginId {
        if self.origins.len() == 1 << OriginId::BITS {
            return self.numbers.get(&origin).copied().unwrap_or(OriginId::unknown(origin.role));
        }
        *self.numbers.entry(origin).or_insert_with(|| {
            self.origins.push(origin);
            self.idioms.push(OnceCell::new());
            OriginId(self.origins.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn role(&self, id: OriginId) -> Role {
        self.origins[id.0 as usize].role
    }

    pub fn program_of(&self, id: OriginId) -> usize {
        self.origins[id.0 as usize].program
    }

    /// The instruction, with no thread.
    pub fn site(&self, id: OriginId) -> Site {
        let Origin { pc, callers, .. } = self.origins[id.0 as usize];
        Site { pc, callers, ..Site::default() }
    }

    /// Whether a core's read is there to synchronise.
    pub fn idiom(&self, id: OriginId, program: &Program) -> LoadIdiom {
        let Origin { pc, callers, role, .. } = self.origins[id.0 as usize];
        *self.idioms[id.0 as usize].get_or_init(|| match role {
            Role::AtomicRead => LoadIdiom::Possible,
            _ => LoadIdiom::of(pc, &callers, |address| program.word_at(address)),
        })
    }
}
