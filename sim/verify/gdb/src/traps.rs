//! Breakpoints and watchpoints. None of them is in the machine's memory.

use std::ops::Range;

use gdbstub::target::ext::breakpoints::WatchKind;
use warpmesh_isa::map::SHARED_BASE;
use warpmesh_machine::Machine;
use warpmesh_simt::NextAccess;

/// The most bytes that one watchpoint covers, since they are compared in every cycle.
const MOST_WATCHED_BYTES: u64 = 1 << 16;

struct Watchpoint {
    bytes: Range<u32>,
    kind: WatchKind,
    /// What they last held, in each cluster that has a copy.
    contents: Vec<Vec<u8>>,
}

/// Watched bytes that have changed.
pub struct Change {
    pub cluster: usize,
    pub address: u32,
    pub kind: WatchKind,
}

/// A watched byte that a lane accesses.
#[derive(Clone, Copy)]
pub struct Touch {
    pub lane: usize,
    pub address: u32,
    pub kind: WatchKind,
}

#[derive(Default)]
pub struct Traps {
    /// An address may be here twice.
    pub breakpoints: Vec<u32>,
    watchpoints: Vec<Watchpoint>,
}

fn read(machine: &mut Machine, cluster: usize, bytes: Range<u32>) -> Option<Vec<u8>> {
    bytes.map(|address| machine.peek(cluster, address)).collect()
}

impl Traps {
    /// Returns whether those bytes can be watched.
    pub fn watch(&mut self, machine: &mut Machine, address: u64, length: u64, kind: WatchKind) -> bool {
        let Some(bytes) = range(address, length).filter(|_| length <= MOST_WATCHED_BYTES) else { return false };
        let copies = if bytes.end > SHARED_BASE { machine.config().clusters as usize } else { 1 };
        let contents: Option<_> = (0..copies).map(|cluster| read(machine, cluster, bytes.clone())).collect();
        contents.map(|contents| self.watchpoints.push(Watchpoint { bytes, kind, contents })).is_some()
    }

    /// Returns whether there was such a watchpoint.
    pub fn unwatch(&mut self, address: u64, length: u64, kind: WatchKind) -> bool {
        let index = self
            .watchpoints
            .iter()
            .position(|it| Some(&it.bytes) == range(address, length).as_ref() && it.kind == kind);
        index.map(|index| self.watchpoints.remove(index)).is_some()
    }

    pub fn has_watchpoints(&self) -> bool {
        !self.watchpoints.is_empty()
    }

    /// Each watchpoint that an access would touch, with the first of these lanes that would.
    pub fn touches(&self, access: &NextAccess, lanes: impl Iterator<Item = usize> + Clone) -> Vec<Touch> {
        let touch = |Watchpoint { bytes, kind, .. }: &Watchpoint| {
            let is_of_kind = access.reads && *kind != WatchKind::Write || access.writes && *kind != WatchKind::Read;
            let mut starts = lanes.clone().map(|lane| (lane, access.addresses[lane]));
            let (lane, start) =
                starts.find(|it| is_of_kind && it.1 < bytes.end && bytes.start < it.1.saturating_add(access.bytes))?;
            Some(Touch { lane, address: start.max(bytes.start), kind: *kind })
        };
        self.watchpoints.iter().filter_map(touch).collect()
    }

    /// Whether that watchpoint is still there.
    pub fn has(&self, touch: &Touch) -> bool {
        self.watchpoints.iter().any(|it| it.kind == touch.kind && it.bytes.contains(&touch.address))
    }

    /// A change since the last call, whoever made it.
    pub fn take_change(&mut self, machine: &mut Machine) -> Option<Change> {
        for Watchpoint { bytes, kind, contents } in self.watchpoints.iter_mut().filter(|it| it.kind != WatchKind::Read)
        {
            for (cluster, old) in contents.iter_mut().enumerate() {
                if let Some((address, _)) =
                    bytes.clone().zip(&*old).find(|it| machine.peek(cluster, it.0) != Some(*it.1))
                {
                    *old = read(machine, cluster, bytes.clone())?;
                    return Some(Change { cluster, address, kind: *kind });
                }
            }
        }
        None
    }
}

fn range(address: u64, length: u64) -> Option<Range<u32>> {
    Some(address.try_into().ok()?..address.checked_add(length)?.try_into().ok()?)
}
