//! The simulated devices, as all host processes share them.
//!
//! Each device has a main memory of its own. Whatever is allocated has the same address in all of them, and whatever is
//! written to a buffer is written to it on every device of its context. What a kernel writes reaches the others when it
//! ends.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use range_alloc::RangeAllocator;
use serde::Serialize;
use warpmesh_engine::MainMemory;
use warpmesh_isa::Config;
use warpmesh_isa::map::RAM_BASE;
use warpmesh_isa::map::launch::{LOCAL_WINDOW, MAX_GROUP_ITEMS};
use warpmesh_machine::{Board, Completion, LaunchId};

/// Every allocation starts on a multiple of this, the size of the largest OpenCL type.
pub const ALIGNMENT: u32 = 128;

/// Follows every allocation, so that an access past its end is not one to the next.
const GUARD_BYTES: u32 = 4096;

pub const MEMORY: Range<u32> = RAM_BASE..LOCAL_WINDOW;
pub const MOST_BUFFER_BYTES: u32 = 1 << 30;

const ALLOCATED: &str = "allocations are in main memory";

/// A kernel that has run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KernelRun {
    /// Its name.
    pub kernel: String,
    /// Counted from 0.
    pub device: usize,
    /// The cycle in which it started.
    pub start: u64,
    /// From then until it ended.
    pub cycles: u64,
    /// Instructions, summed over work-items.
    pub thread_instructions: u64,
}

pub struct Devices {
    pub board: Board,
    pub config: Config,
    pub count: usize,
    /// The buffers that are on several devices, without what kernels have written and not yet shared.
    coherent: MainMemory,
    heap: Rc<RefCell<RangeAllocator<u32>>>,
    /// The names of the kernels that are running.
    pub running: HashMap<LaunchId, String>,
    /// Launches whose queues have yet to learn that they have ended.
    pub ended: HashMap<LaunchId, Completion>,
    pub history: Vec<KernelRun>,
    /// For the user, who may not see what a host program is told.
    pub notes: Vec<String>,
}

/// Device memory, which is free again when this is dropped.
pub struct Allocation {
    pub range: Range<u32>,
    taken: Range<u32>,
    heap: Rc<RefCell<RangeAllocator<u32>>>,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.heap.borrow_mut().free_range(self.taken.clone());
    }
}

impl Devices {
    pub fn new(config: &Config, board: Board, count: usize) -> Self {
        let heap = Rc::new(RefCell::new(RangeAllocator::new(MEMORY)));
        let (coherent, running, ended, history, notes) = Default::default();
        Self { board, config: config.clone(), count, coherent, heap, running, ended, history, notes }
    }

    /// The time of some cycles, rounded up.
    pub fn nanoseconds(&self, cycles: u64) -> u64 {
        (cycles * 1000).div_ceil(self.config.memory.clock_mhz.into())
    }

    pub fn most_group_items(&self) -> u32 {
        MAX_GROUP_ITEMS.min(self.config.threads())
    }

    /// To `--check`, the memory has never been written.
    pub fn allocate(&mut self, bytes: u64) -> Option<Allocation> {
        let bytes = u32::try_from(bytes).ok().filter(|&it| it <= MOST_BUFFER_BYTES)?;
        let taken = self.heap.borrow_mut().allocate_range(bytes.next_multiple_of(ALIGNMENT) + GUARD_BYTES).ok()?;
        let range = taken.start..taken.start + bytes;
        if self.count > 1 {
            pieces(range.clone()).for_each(|piece| self.make_coherent(piece));
        }
        (0..self.count).for_each(|device| self.board.device(device).discard(range.clone()));
        Some(Allocation { range, taken, heap: self.heap.clone() })
    }

    /// Leaves no device with other bytes than the coherent ones. Memory that has never been written stays unallocated.
    fn make_coherent(&mut self, range: Range<u32>) {
        let coherent = self.coherent(range.clone());
        for device in 0..self.count {
            if self.read(device, range.clone()) != coherent {
                self.write(&[device], range.start, &coherent);
            }
        }
    }

    fn coherent(&self, range: Range<u32>) -> Vec<u8> {
        let mut bytes = vec![0; range.len()];
        self.coherent.read(range.start, &mut bytes).expect(ALLOCATED);
        bytes
    }

    pub fn read(&mut self, device: usize, range: Range<u32>) -> Vec<u8> {
        let mut bytes = vec![0; range.len()];
        self.board.device(device).read(range.start, &mut bytes).expect(ALLOCATED);
        bytes
    }

    pub fn write(&mut self, devices: &[usize], address: u32, bytes: &[u8]) {
        for &device in devices {
            self.board.device(device).write(address, bytes).expect(ALLOCATED);
        }
        if devices.len() > 1 {
            self.coherent.write(address, bytes).expect(ALLOCATED);
        }
    }

    /// Gives `others` the bytes of a piece that kernels on `device` have changed, and leaves them their own changes. If
    /// it `may_be_written`, `--check` takes the whole piece as written there.
    ///
    /// Returns the first address that one of the others has changed too, with that device.
    pub fn share(
        &mut self,
        device: usize,
        others: &[usize],
        piece: Range<u32>,
        may_be_written: bool,
    ) -> Option<(u32, usize)> {
        let (before, after) = (self.coherent(piece.clone()), self.read(device, piece.clone()));
        if before == after && !may_be_written {
            return None;
        }
        let mut conflict = None;
        for &other in others {
            let mut theirs = self.read(other, piece.clone());
            if theirs == before {
                theirs.clone_from(&after);
            } else {
                for index in (0..theirs.len()).filter(|&it| after[it] != before[it]) {
                    if theirs[index] != before[index] {
                        conflict.get_or_insert((piece.start + index as u32, other));
                    }
                    theirs[index] = after[index];
                }
            }
            self.write(&[other], piece.start, &theirs);
        }
        self.coherent.write(piece.start, &after).expect(ALLOCATED);
        conflict
    }

    pub fn record(&mut self, completions: Vec<Completion>) {
        for it in completions {
            let kernel = self.running.remove(&it.id).unwrap_or_default();
            let Completion { device, start, end, thread_instructions, .. } = it;
            self.history.push(KernelRun { kernel, device, start, cycles: end - start, thread_instructions });
            self.ended.insert(it.id, it);
        }
    }

    pub fn note_unfinished(&mut self, kernels: usize) {
        if kernels > 0 {
            self.notes.push(format!("a host program ended before {kernels} of its kernels had"));
        }
    }

    pub fn cancel(&mut self, launch: LaunchId) {
        if self.running.remove(&launch).is_some() {
            self.board.cancel(launch);
        }
        self.ended.remove(&launch);
    }
}

/// `range` in pieces that are cheap to hold.
pub fn pieces(range: Range<u32>) -> impl Iterator<Item = Range<u32>> {
    const BYTES: u32 = 1 << 20;
    range.clone().step_by(BYTES as usize).map(move |start| start..range.end.min(start + BYTES))
}
