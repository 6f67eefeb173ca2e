//! The variables and heap blocks of a program, and whether an access keeps within one.

use std::collections::BTreeMap;
use std::ops::Range;

use warpmesh_machine::{Program, References, Variable};

use crate::defect::Defect;
use crate::layout::Stray;
use crate::origins::OriginId;
use crate::shadow::Stamp;
use crate::tag::{ObjectId, Tag};

pub struct Object {
    pub bytes: Range<u32>,
    pub life: Lifetime,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    Static,
    /// Its bytes are offsets in each thread's block.
    ThreadLocal,
    Allocated(OriginId),
    Freed {
        allocated: OriginId,
        freed: OriginId,
    },
}

#[derive(Default)]
pub struct Objects {
    /// The variables, then every block that there has been.
    all: Vec<Object>,
    variables: Vec<Variable>,
    read_only: Vec<Range<u32>>,
    /// The blocks of thread-local variables, and the distance between them.
    thread_blocks: (Range<u32>, u32),
    /// What the allocator has taken from `sbrk`, in ascending order.
    arenas: Vec<Range<u32>>,
    /// By address: the blocks in use, and the freed ones that no other has taken the place of.
    blocks: BTreeMap<u32, ObjectId>,
}

impl Objects {
    pub fn new(program: &Program, references: &References) -> Self {
        let life = |it: &Variable| if it.is_thread_local { Lifetime::ThreadLocal } else { Lifetime::Static };
        let [first, end, stride] = ["__tls_blocks", "__heap_start", "__tls_stride"]
            .map(|name| program.symbol(name).map_or(0, |it| it.address));
        Self {
            all: references.variables.iter().map(|it| Object { bytes: it.bytes.clone(), life: life(it) }).collect(),
            variables: references.variables.clone(),
            read_only: references.read_only.clone(),
            thread_blocks: (first..if stride == 0 { first } else { end }, stride),
            ..Self::default()
        }
    }

    /// The number of one of [`References::variables`].
    pub fn variable(index: usize) -> ObjectId {
        index as ObjectId + 1
    }

    #[inline]
    pub fn get(&self, id: ObjectId) -> &Object {
        &self.all[id as usize - 1]
    }

    pub fn name(&self, id: ObjectId) -> Option<&str> {
        self.variables.get(id as usize - 1)?.name.as_deref()
    }

    /// An object's addresses. Of a thread-local variable's copies, this is the nearest to `address`, and there is none
    /// if the program keeps them somewhere else.
    #[inline]
    pub fn extent(&self, id: ObjectId, address: u32) -> Option<Range<u32>> {
        let (Object { bytes, life }, (blocks, stride)) = (self.get(id), &self.thread_blocks);
        if *life != Lifetime::ThreadLocal {
            return Some(bytes.clone());
        }
        blocks.contains(&address).then(|| {
            let middle = blocks.start.saturating_add(bytes.start.midpoint(bytes.end));
            let block = blocks.start + address.saturating_add(stride / 2).saturating_sub(middle) / stride * stride;
            block.saturating_add(bytes.start)..block.saturating_add(bytes.end)
        })
    }

    /// The block at or before an address in the allocator's memory, or else the first.
    #[inline]
    pub fn block_near(&self, address: u32) -> Option<ObjectId> {
        self.arenas.get(self.arenas.partition_point(|it| it.end <= address)).filter(|it| it.start <= address)?;
        self.blocks.range(..=address).next_back().or_else(|| self.blocks.first_key_value()).map(|(_, id)| *id)
    }

    /// Judges an access through a pointer with this tag, and gives the first byte at fault. It is enough that
    /// `needed` of its bytes are in the object.
    #[inline]
    pub fn judge(&self, by: Stamp, tag: Tag, bytes: Range<u32>, needed: u32) -> Option<(Defect, u32)> {
        let id = tag.object().or_else(|| self.block_near(bytes.start))?;
        let extent = self.extent(id, bytes.start)?;
        if let Lifetime::Freed { .. } = self.get(id).life {
            return Some((Defect::Freed(by, id), bytes.start));
        }
        let inside = bytes.end.min(extent.end).saturating_sub(bytes.start.max(extent.start));
        let first = if extent.contains(&bytes.start) { extent.end } else { bytes.start };
        (inside < needed).then_some((Defect::Outside(by, id), first))
    }

    /// Finds a write to code or constants.
    #[inline]
    pub fn judge_write(&self, by: Stamp, bytes: Range<u32>) -> Option<(Defect, u32)> {
        self.read_only.last().filter(|last| bytes.start < last.end)?;
        let range = self.read_only[..self.read_only.partition_point(|it| it.start < bytes.end)].last()?;
        (bytes.start < range.end).then(|| (Defect::Stray(by, Stray::ReadOnly), bytes.start.max(range.start)))
    }

    pub fn add_arena(&mut self, bytes: Range<u32>) {
        match self.arenas.last_mut() {
            Some(last) if last.end == bytes.start => last.end = bytes.end,
            _ => self.arenas.push(bytes),
        }
    }

    /// The block in use that starts at an address.
    fn block_at(&self, address: u32) -> Option<ObjectId> {
        self.blocks.get(&address).copied().filter(|id| matches!(self.get(*id).life, Lifetime::Allocated(_)))
    }

    /// Adds a block. One that is resized in place keeps its number, since a compiler that has seen the old pointer to
    /// be equal to the new may use either.
    pub fn allocate(&mut self, bytes: Range<u32>, origin: OriginId) -> ObjectId {
        let id = self.block_at(bytes.start).unwrap_or(self.all.len() as ObjectId + 1);
        while let Some((&covered, _)) = self.blocks.range(bytes.clone()).next() {
            self.blocks.remove(&covered);
        }
        self.blocks.insert(bytes.start, id);
        let block = Object { bytes, life: Lifetime::Allocated(origin) };
        match self.all.get_mut(id as usize - 1) {
            Some(resized) => *resized = block,
            None => self.all.push(block),
        }
        id
    }

    pub fn free(&mut self, address: u32, freed: OriginId) {
        if let Some(block) = self.block_at(address).map(|id| &mut self.all[id as usize - 1])
            && let Lifetime::Allocated(allocated) = block.life
        {
            block.life = Lifetime::Freed { allocated, freed };
        }
    }

    /// Judges a pointer that is given to `free` or `realloc`.
    pub fn judge_argument(&self, by: Stamp, tag: Tag, address: u32) -> Option<Defect> {
        let meant = tag.object().or_else(|| self.block_near(address));
        let is_stale = meant.is_some_and(|id| matches!(self.get(id).life, Lifetime::Freed { .. }));
        (is_stale || self.block_at(address).is_none()).then_some(Defect::NoBlock(by, meant))
    }
}
