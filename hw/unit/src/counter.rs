//! Counts the rounds of one loop of a walker.

use rust_hdl::prelude::*;

/// Goes through `rounds`, of which there is at least one, again and again. `is_last` is a register.
///
/// It counts up from a constant, since an FPGA does that with a bare carry chain and the flip-flops' own reset.
#[derive(Default, Documented, LogicBlock)]
pub struct RoundCounter {
    pub clk: Signal<In, Clock>,
    /// It takes `rounds`, and is at the first of them.
    pub starts: Signal<In, Bit>,
    pub rounds: Signal<In, Bits<16>>,
    pub steps: Signal<In, Bit>,
    pub is_last: Signal<Out, Bit>,
    /// What `is_last` becomes with the start or the next step.
    pub next_is_last: Signal<Out, Bit>,
    total: DFF<Bits<16>>,
    is_single: DFF<Bit>,
    /// The number of the next round. The first is 1.
    following: DFF<Bits<16>>,
    ends: DFF<Bit>,
}

impl Logic for RoundCounter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, total, is_single, following, ends);
        self.is_last.next = self.ends.q.val();
        if self.starts.val() {
            self.next_is_last.next = self.rounds.val() == 1;
        } else if self.ends.q.val() {
            self.next_is_last.next = self.is_single.q.val();
        } else {
            self.next_is_last.next = self.following.q.val() == self.total.q.val();
        }

        if self.starts.val() {
            self.total.d.next = self.rounds.val();
            self.is_single.d.next = self.rounds.val() == 1;
        }
        if self.starts.val() || self.steps.val() {
            self.ends.d.next = self.next_is_last.val();
            self.following.d.next = self.following.q.val() + 1;
            if self.starts.val() || self.ends.q.val() {
                self.following.d.next = 2.into();
            }
        }
    }
}
