//! The decoders' arithmetic on rows. It uses no multiplier, and no more bits than the memories' sizes call for.

use rust_hdl::prelude::*;

use crate::job::{Count, Row, Word};

/// Passes a `value` of up to `limit`, a power of two. Any other gives a result above `limit` but below twice that, so
/// whatever is worked out from it is still too large.
#[derive(Default, Documented, LogicBlock)]
pub struct Saturator {
    pub value: Signal<In, Word>,
    pub limit: Signal<In, Row>,
    pub result: Signal<Out, Row>,
    mask: Signal<Local, Row>,
}

impl Logic for Saturator {
    #[hdl_gen]
    fn update(&mut self) {
        self.mask.next = (self.limit.val() << 1) - 1;
        self.result.next = bit_cast::<20, _>(self.value.val()) & self.mask.val();
        if (self.value.val() & !bit_cast::<32, _>(self.mask.val())).any() {
            self.result.next = self.result.val() | self.limit.val() | 1;
        }
    }
}

/// Gives `first + steps × step` within the cycle, with an adder for each bit that `steps` can have.
#[derive(Default, Documented, LogicBlock)]
pub struct Span {
    pub first: Signal<In, Row>,
    pub steps: Signal<In, Count>,
    pub step: Signal<In, Bits<16>>,
    pub last: Signal<Out, Word>,
    /// The length of `term`. The underscore keeps a field out of the hardware.
    _bits: usize,
    term: Vec<Signal<Local, Word>>,
}

impl Span {
    /// One that is right for up to `most_steps`.
    pub fn new(most_steps: u32) -> Self {
        let bits = warpmesh_hdl::width_for(most_steps as usize);
        Self { _bits: bits, term: (0..bits).map(|_| Signal::default()).collect(), ..Self::default() }
    }
}

impl Logic for Span {
    #[hdl_gen]
    fn update(&mut self) {
        self.last.next = bit_cast::<32, _>(self.first.val());
        for n in 0..self._bits {
            self.term[n].next = 0.into();
            if self.steps.val().get_bit(n) {
                self.term[n].next = bit_cast::<32, _>(self.step.val()) << n.to_bits::<8>();
            }
            self.last.next = self.last.val() + self.term[n].val();
        }
    }
}

/// Multiplies `x` by a number that is shown a bit a cycle, the highest first. `x` and the product are saturated at
/// `limit`, as by a `Saturator`.
#[derive(Default, Documented, LogicBlock)]
pub struct SerialMultiplier {
    pub clk: Signal<In, Clock>,
    pub clears: Signal<In, Bit>,
    pub steps: Signal<In, Bit>,
    pub x: Signal<In, Bits<16>>,
    pub digit: Signal<In, Bit>,
    pub limit: Signal<In, Row>,
    pub product: Signal<Out, Row>,
    saturator: Saturator,
    partial: DFF<Row>,
    term: Signal<Local, Word>,
}

impl Logic for SerialMultiplier {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, partial);
        self.product.next = self.partial.q.val();
        self.term.next = 0.into();
        if self.digit.val() {
            self.term.next = bit_cast::<32, _>(self.x.val());
        }
        self.saturator.limit.next = self.limit.val();
        self.saturator.value.next = (bit_cast::<32, _>(self.partial.q.val()) << 1) + self.term.val();
        if self.clears.val() {
            self.partial.d.next = 0.into();
        } else if self.steps.val() {
            self.partial.d.next = self.saturator.result.val();
        }
    }
}
