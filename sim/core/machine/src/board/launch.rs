//! A launch of a kernel: what it is given, and what it leaves.

use std::ops::Range;

use warpmesh_isa::Config;
use warpmesh_isa::map::launch::{LOCAL_WINDOW, LOCAL_WINDOW_BYTES, MAX_GROUP_ITEMS, METADATA_BYTES, metadata};

use crate::{Finding, Program};

/// Names a channel of one device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChannelId {
    pub(super) device: usize,
    pub(super) index: usize,
}

/// Names a launch. A board numbers its launches from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LaunchId(pub u64);

/// A kernel with its range of work-items. An unused dimension has size 1 and offset 0.
#[derive(Clone)]
#[non_exhaustive]
pub struct Launch {
    /// What findings call the kernel.
    pub name: String,
    /// A program that the device has [loaded](crate::Device::load). Work-items start at its entry point.
    pub program: Program,
    /// The function that start-up code is to call.
    pub entry: u32,
    /// The address of [`METADATA_BYTES`] that the launch may keep its metadata block in.
    pub metadata: u32,
    /// The kernel's arguments.
    pub arguments: Range<u32>,
    /// Dimensions in use, from 1 to 3.
    pub work_dim: u32,
    /// Work-items, in whole groups.
    pub global_size: [u32; 3],
    /// Work-items in a group.
    pub local_size: [u32; 3],
    /// The first global id.
    pub global_offset: [u32; 3],
    /// The part of the local window that each group has memory for. Its start is rounded down to a word.
    pub local: Range<u32>,
    /// The `printf` buffer.
    pub print: Range<u32>,
    /// The other memory that the kernel may use, by the names that findings give it.
    pub buffers: Vec<(String, Range<u32>)>,
    /// The channels that it may use, by the addresses that name them. If there are any, one group runs at a time.
    pub channels: Vec<(u32, ChannelId)>,
}

/// How a launch ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The launch.
    pub id: LaunchId,
    /// The device that it ran on.
    pub device: usize,
    /// The cycle in which its first group started, or `end` if none did.
    pub start: u64,
    /// The cycle by which its last instruction has run, and its stores have left the L1 caches.
    pub end: u64,
    /// Its instructions, summed over lanes.
    pub thread_instructions: u64,
    /// Some group left its PRINT CSR non-zero.
    pub has_printed: bool,
    /// What cut it short, if anything did.
    pub finding: Option<Finding>,
}

impl std::fmt::Debug for Launch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}` over {:?} in groups of {:?}", self.name, self.global_size, self.local_size)
    }
}

impl Launch {
    /// One work-item, with no arguments and no memory.
    pub fn new(name: &str, program: &Program, entry: u32, metadata: u32) -> Self {
        Self {
            name: name.into(),
            program: program.clone(),
            entry,
            metadata,
            arguments: 0..0,
            work_dim: 1,
            global_size: [1; 3],
            local_size: [1; 3],
            global_offset: [0; 3],
            local: LOCAL_WINDOW..LOCAL_WINDOW,
            print: 0..0,
            buffers: Vec::new(),
            channels: Vec::new(),
        }
    }

    /// Such as `work-item (9, 2) (local id (1, 2) in group (1, 0))`, for a linear local id.
    pub fn name_item(&self, group: [u32; 3], item: u32) -> String {
        let local = split(item.into(), self.local_size);
        let global = std::array::from_fn(|axis| {
            self.global_offset[axis].wrapping_add(group[axis] * self.local_size[axis] + local[axis])
        });
        let [global, local, group] = [global, local, group].map(|id| match (self.work_dim, id) {
            (1, [x, ..]) => x.to_string(),
            (2, [x, y, _]) => format!("({x}, {y})"),
            (_, [x, y, z]) => format!("({x}, {y}, {z})"),
        });
        format!("work-item {global} (local id {local} in group {group})")
    }

    /// Work-groups along each dimension.
    pub(super) fn groups(&self) -> [u32; 3] {
        std::array::from_fn(|axis| self.global_size[axis] / self.local_size[axis])
    }

    /// The rule that it breaks, if there is one.
    pub(super) fn check(&self, config: &Config) -> Result<(), String> {
        let Self { work_dim, global_size, local_size, ref local, .. } = *self;
        let (most_items, most_bytes) = (MAX_GROUP_ITEMS.min(config.threads()), config.group_memory_bytes());
        let is_in_window = LOCAL_WINDOW <= local.start && local.end <= LOCAL_WINDOW + LOCAL_WINDOW_BYTES;
        if !(1..=3).contains(&work_dim) {
            Err(format!("it has {work_dim} dimensions, not 1 to 3"))
        } else if !(1..=most_items.into()).contains(&volume(local_size)) {
            Err(format!("its groups are {local_size:?}, but must have from 1 to {most_items} work-items"))
        } else if global_size.iter().zip(local_size).any(|(all, group)| !all.is_multiple_of(group)) {
            Err(format!("its range of {global_size:?} is not made of whole groups of {local_size:?}"))
        } else if !local.is_empty() && !is_in_window {
            Err(format!("its local memory, {local:#x?}, is not in the local window"))
        } else if local.len() > most_bytes as usize {
            Err(format!("it needs {} bytes of local memory, and a cluster has {most_bytes}", local.len()))
        } else {
            Ok(())
        }
    }

    pub(super) fn metadata_block(&self) -> [u8; METADATA_BYTES as usize] {
        let mut block = [0; _];
        let mut put = |offset: u32, words: &[u32]| {
            let places = block[offset as usize..].as_chunks_mut().0.iter_mut();
            places.zip(words).for_each(|(place, word)| *place = word.to_le_bytes());
        };
        put(metadata::ENTRY, &[self.entry]);
        put(metadata::ARG_BASE, &[self.arguments.start]);
        put(metadata::WORK_DIM, &[self.work_dim]);
        put(metadata::GL_SIZE_X, &self.global_size);
        put(metadata::LC_SIZE_X, &self.local_size);
        put(metadata::GL_OFFSET_X, &self.global_offset);
        put(metadata::PRINT_ADDR, &[self.print.start]);
        put(metadata::PRINT_SIZE, &[self.print.len() as u32]);
        block
    }
}

pub(super) fn volume(size: [u32; 3]) -> u128 {
    size.map(u128::from).iter().product()
}

/// The coordinates of a linear id, with x fastest.
pub(super) fn split(linear: u128, size: [u32; 3]) -> [u32; 3] {
    let [x, y, _] = size.map(u128::from);
    [linear % x, linear / x % y, linear / (x * y)].map(|it| it as u32)
}
