//! The likely fix for a finding. For a race, that is whichever part of the order is missing.

use warpmesh_commands::Usage;
use warpmesh_isa::map::SHARED_BASE;
use warpmesh_machine::Place;

use super::Checker;
use crate::defect::Defect;
use crate::layout::Stray;
use crate::objects::Lifetime;
use crate::origins::OriginId;
use crate::shadow::Stamp;

/// A fix's text, and any place that it names besides those of the accesses.
type Fix = (String, Option<Place>);

impl Checker<'_> {
    pub(super) fn fix(&self, defect: Defect, address: u32) -> Fix {
        let text = match defect {
            Defect::Race(earlier, later) if self.is_device() => return (self.order_items(earlier, later), None),
            Defect::Stray(_, Stray::Unowned) if self.is_device() => {
                "check the index against the buffer's size, and guard the work-items that only fill up the last group"
            }
            Defect::Unwritten(_) if self.is_device() && address >= SHARED_BASE => {
                "write it first, and pass a barrier: a work-group's local memory starts with no value"
            }
            Defect::Unwritten(_) if self.is_device() => "write or fill the buffer before this kernel runs",
            Defect::Race(earlier, later) if self.order.is_unit(earlier.agent()) => return self.wait(earlier, later),
            Defect::Race(earlier, later) => return self.hand_over(earlier, later),
            Defect::Stray(_, Stray::ReadOnly) => {
                "check the pointer; to change a constant or a string, make it an array"
            }
            Defect::Outside(by, _) | Defect::Stray(by, Stray::Unowned) if self.order.is_unit(by.agent()) => {
                "check the command's address, its rows and columns, and the strides"
            }
            Defect::Outside(_, id) if matches!(self.objects.get(id).life, Lifetime::Allocated(_)) => {
                "check the index, and that the block's size is in bytes"
            }
            Defect::Outside(..) => "check the index against the variable's size",
            Defect::Freed(..) => "free the block after its last use, and after `realloc` use the pointer that it gave",
            Defect::NoBlock(..) => "free each block once, by the pointer that `malloc` or `new` gave",
            Defect::Stray(_, Stray::OtherStack) => {
                "check the index; another thread's variable may be used only through a pointer that it gave out, and \
                 only until its function returns"
            }
            Defect::Stray(_, Stray::PastShared) => {
                return (format!("keep within the {} bytes of shared memory", self.layout.shared.len()), None);
            }

            Defect::Stray(_, Stray::Unowned) => {
                "check the index; memory at a fixed address must be named with `--load` or `--save`"
            }
            Defect::Unwritten(_) if address >= SHARED_BASE => "write or load it first: shared memory is not cleared",
            Defect::Unwritten(_) => "write it first, or check that this is the part whose result has been stored",
            Defect::UnwrittenSum { usage: Usage::Add, .. } => "let the first product replace, or load a bias first",
            Defect::UnwrittenSum { .. } => "check the rows and columns against those that were computed or loaded",
            Defect::NoResult => "check that the tiles cover the whole result, remainders too",
            Defect::TwoDrivers(..) => {
                "issue from one thread (`main` runs on every core), or hand the unit over with a barrier or a lock"
            }
            Defect::Misuse(_, misuse) => return (misuse.fix(), None),
        };
        (text.into(), None)
    }

    /// Such as `line 12`, with the file too if `beside` is in another.
    fn line(&self, origin: OriginId, beside: Stamp) -> String {
        let (place, other) = (self.place(origin), self.place(beside.origin()));
        match (place.locations().next(), other.locations().next()) {
            (Some(here), Some(there)) => here.beside(there),
            (Some(here), None) => here.to_string(),
            (None, _) => format!("pc {:#010x}", self.origins.site(origin).pc),
        }
    }

    /// Both accesses are work-items'.
    fn order_items(&self, earlier: Stamp, later: Stamp) -> String {
        let (from, to) = (self.line(earlier.origin(), later), self.line(later.origin(), earlier));
        let own = "give each work-item its own element, or use an atomic";
        match [earlier, later].map(|it| self.resident_behind(it).map(|it| (it.launched.id, it.group))) {
            [Some((first, _)), Some((second, _))] if first != second => {
                "make one kernel wait for the other's event, or put both in one in-order queue".into()
            }
            [first, second] if first != second => {
                format!("no barrier orders two work-groups: {own}, or use two kernels")
            }
            _ if from == to => format!("{own}; in a loop, pass a `barrier` in each round"),
            _ => format!("put a `barrier` between {from} and {to}"),
        }
    }

    /// The earlier access is a unit's.
    fn wait(&self, earlier: Stamp, later: Stamp) -> Fix {
        let (from, to) = (self.line(earlier.origin(), later), self.line(later.origin(), earlier));
        let thread = |stamp| self.thread_behind(stamp).map(|it| &self.order.threads[it]);
        let (issuer, user) = (thread(earlier), thread(later).unwrap_or(&self.order.threads[0]));
        let wait = "wait for the unit (`gemmini_fence()`)";
        if user.view.unit != earlier.agent() {
            return (format!("{wait} after {from}, and tell the other cluster through an atomic before {to}"), None);
        }
        let finished = issuer.filter(|it| it.view.of(earlier.agent()).done >= earlier.time());
        if let Some((waited, _)) = finished.and_then(|it| it.waited) {
            let text = format!("put a barrier between the wait at {} and {to}", self.line(waited, later));
            return (text, Some(self.place(waited)));
        }
        if let Some((waited, _)) = user.waited.filter(|(_, issued)| *issued >= earlier.time()) {
            let at = self.line(waited, later);
            let text = format!("the wait at {at} leaves this command unfinished: allow fewer loops, or wait for all");
            return (text, Some(self.place(waited)));
        }
        if issuer.is_none_or(|it| it.view.me == user.view.me) {
            return (format!("{wait} between {from} and {to}"), None);
        }
        if user.view.of(earlier.agent()).issued < earlier.time() {
            return (format!("{wait} after {from}, and then pass a barrier before {to}"), None);
        }
        (format!("{wait} between {from} and the barrier before {to}"), None)
    }

    /// The earlier access is a thread's.
    fn hand_over(&self, earlier: Stamp, later: Stamp) -> Fix {
        let (from, to) = (self.line(earlier.origin(), later), self.line(later.origin(), earlier));
        let first = &self.order.threads[earlier.agent() as usize];
        let second = &self.order.threads[self.thread_behind(later).unwrap_or(0)];
        let [wrote, writes] = [earlier, later].map(|it| self.origins.role(it.origin()).writes());
        let (is_command, is_near) = (self.order.is_unit(later.agent()), second.view.shares_warp(earlier.agent()));
        let is_after = first.view.me == second.view.me || second.view.of(earlier.agent()).issued >= earlier.time();
        let before = |what: &str, step: Stamp| {
            let text = format!("put `vx_fence()` between {from} and the {what} at {}", self.line(step.origin(), later));
            (text, Some(self.place(step.origin())))
        };

        let barrier = first.barriers.iter().find(|it| it.time() >= earlier.time());
        if let Some(barrier) = barrier.filter(|_| is_after && !is_near) {
            return before("barrier", *barrier);
        }
        let signal = first.signalled.filter(|it| it.word == second.polled && it.stamp.origin() != earlier.origin());
        let signal = signal.filter(|it| !is_after && it.stamp.time() == earlier.time() && it.done < earlier.time());
        if let Some(signal) = signal.filter(|it| !self.place(it.stamp.origin()).is_in_library()) {
            let (text, place) = before("hand-over", signal.stamp);
            return (text + ", in that order, or make that a release", place);
        }
        let barrier = if first.view.unit == second.view.unit { "a barrier" } else { "a hand-over through an atomic" };
        let text = match () {
            () if is_after => format!("put `vx_fence()` between {from} and {to}"),
            () if is_command && writes && !wrote => format!(
                "if {from} is to read the result, wait for the unit and pass {barrier} first; if not, pass one between \
                 {from} and {to}"
            ),
            () if !is_command && from == to => {
                let rounds = if wrote && writes { "" } else { "; in a loop, fence and pass a barrier in each round" };
                format!("give each thread its own element, or use an atomic or a lock{rounds}")
            }
            () if wrote => format!("put `vx_fence()` and {barrier} between {from} and {to}"),
            () => format!(
                "if {from} is to see the write, put `vx_fence()` and {barrier} between {to} and it; if not, put \
                 {barrier} after it"
            ),
        };
        (text, None)
    }
}
