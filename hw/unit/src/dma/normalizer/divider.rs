//! What closes a row of a normalisation: its divisions and its square root.

use rust_hdl::prelude::*;
use warpmesh_isa::map::step;

use crate::control::{self, Fixed, sections};
use crate::job::Word;
use crate::stream::Sink;

/// A row's statistics as it ends, with the store scale that is in force.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Totals {
    pub sum: Word,
    pub scale: Word,
    pub count: Bits<16>,
    pub step: Bits<3>,
    pub set: Bits<2>,
}

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Stage {
    Start,
    Divide,
    Sign,
    GiveMean,
    Root,
    Floor,
    Convert,
    Invert,
    Round,
    Scale,
}

/// Works out a mean, or a factor, a bit a cycle, and takes `totals` as it gives the result.
///
/// | Step | Tasks | Cycles |
/// |---|---|---|
/// | Mean | sum / count | 35 |
/// | Deviation | That, its square root d, and 1 / d in binary32 | About 85 |
/// | Reciprocal | 127 / sum in binary32 | About 35 |
///
/// Two pipelines outside it turn `whole` into `float`, and multiply `quotient` by the scale. It waits for each.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct Divider {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub totals: Sink<Totals>,
    pub whole: Signal<Out, Word>,
    /// A sign, a 7-bit exponent with a bias of 63, and a 23-bit fraction.
    pub float: Signal<In, Bits<31>>,
    pub quotient: Signal<Out, Word>,
    /// `whole` is a mean, or the multiplier's output is a factor.
    pub has_mean: Signal<Out, Bit>,
    pub has_factor: Signal<Out, Bit>,
    converting: Fixed<Bits<5>>,
    scaling: Fixed<Bits<5>>,
    stage: DFF<Stage>,
    /// The cycles of the stage after this one.
    left: DFF<Bits<5>>,
    /// The number that is being divided, whose place the quotient takes, or whose root is being taken.
    value: DFF<Word>,
    remainder: DFF<Word>,
    /// The bits so far of a root, or of a quotient of significands.
    digits: DFF<Word>,
    is_reciprocal: Signal<Local, Bit>,
    // One step of a restoring division or root.
    minuend: Signal<Local, Word>,
    subtrahend: Signal<Local, Word>,
    fits: Signal<Local, Bit>,
    difference: Signal<Local, Word>,
    // The quotient as a binary32: its exponent and fraction, and whether to round those up.
    exponent: Signal<Local, Word>,
    fraction: Signal<Local, Word>,
    rounds_up: Signal<Local, Bit>,
}

impl Divider {
    /// With the latencies of the two pipelines.
    pub fn new(converting: usize, scaling: usize) -> Self {
        Self { converting: Fixed::new(converting.to_bits()), scaling: Fixed::new(scaling.to_bits()), ..Self::default() }
    }
}

sections!(Divider: Arithmetic, Sequence);

/// The one subtractor that all three long stages share, and the rounding of a quotient.
impl control::Section<Arithmetic> for Divider {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, stage, left, value, remainder, digits);
        self.is_reciprocal.next = self.totals.data.val().step == step::RECIPROCAL.to_bits();
        if self.stage.q.val() == Stage::Divide {
            self.minuend.next = (self.remainder.q.val() << 1) | (self.value.q.val() >> 31);
            self.subtrahend.next = bit_cast::<32, _>(self.totals.data.val().count);
        } else if self.stage.q.val() == Stage::Root {
            self.minuend.next = (self.remainder.q.val() << 2) | (self.value.q.val() >> 30);
            self.subtrahend.next = (self.digits.q.val() << 2) | 1;
        } else {
            self.minuend.next = self.remainder.q.val();
            self.subtrahend.next = bit_cast::<32, _>(self.float.val().get_bits::<23>(0)) | 0x80_0000;
        }
        self.fits.next = self.minuend.val() >= self.subtrahend.val();
        self.difference.next = self.minuend.val();
        if self.fits.val() {
            self.difference.next = self.minuend.val() - self.subtrahend.val();
        }

        // The two biases add up to 190, and 127 is 2^6 times its significand. No quotient lies exactly halfway
        // between two floats, so the bit after the last decides.
        self.exponent.next = bits::<32>(190) - bit_cast::<32, _>(self.float.val().get_bits::<7>(23));
        if self.is_reciprocal.val() {
            self.exponent.next = self.exponent.val() + 6;
        }
        self.fraction.next = bit_cast::<32, _>(self.digits.q.val().get_bits::<23>(2));
        self.rounds_up.next = self.digits.q.val().get_bit(1);
        if !self.digits.q.val().get_bit(25) {
            self.exponent.next = self.exponent.val() - 1;
            self.fraction.next = bit_cast::<32, _>(self.digits.q.val().get_bits::<23>(1));
            self.rounds_up.next = self.digits.q.val().get_bit(0);
        }
    }
}

/// Goes from stage to stage.
impl control::Section<Sequence> for Divider {
    #[hdl_gen]
    fn update(&mut self) {
        self.whole.next = self.value.q.val();
        self.quotient.next = self.remainder.q.val();
        self.has_mean.next = self.stage.q.val() == Stage::GiveMean;
        self.has_factor.next = self.stage.q.val() == Stage::Scale && !self.left.q.val().any();
        self.totals.ready.next = self.has_mean.val() || self.has_factor.val();

        self.left.d.next = self.left.q.val() - 1;
        match self.stage.q.val() {
            Stage::Start => {
                self.remainder.d.next = 0.into();
                self.value.d.next = self.totals.data.val().sum;
                self.left.d.next = self.converting.val();
                if self.totals.valid.val() && self.is_reciprocal.val() {
                    self.stage.d.next = Stage::Convert;
                } else if self.totals.valid.val() {
                    if self.totals.data.val().sum.get_bit(31) {
                        self.value.d.next = bits::<32>(0) - self.totals.data.val().sum;
                    }
                    self.left.d.next = 31.into();
                    self.stage.d.next = Stage::Divide;
                }
            }
            Stage::Divide => {
                self.remainder.d.next = self.difference.val();
                self.value.d.next = (self.value.q.val() << 1) + self.fits.val();
                if !self.left.q.val().any() {
                    self.stage.d.next = Stage::Sign;
                }
            }
            Stage::Sign => {
                if self.totals.data.val().sum.get_bit(31) {
                    self.value.d.next = bits::<32>(0) - self.value.q.val();
                }
                self.remainder.d.next = 0.into();
                self.digits.d.next = 0.into();
                self.left.d.next = 15.into();
                self.stage.d.next = Stage::Root;
                if self.totals.data.val().step == step::MEAN.to_bits() {
                    self.stage.d.next = Stage::GiveMean;
                }
            }
            Stage::GiveMean => self.stage.d.next = Stage::Start,
            Stage::Root => {
                self.remainder.d.next = self.difference.val();
                self.value.d.next = self.value.q.val() << 2;
                self.digits.d.next = (self.digits.q.val() << 1) + self.fits.val();
                if !self.left.q.val().any() {
                    self.stage.d.next = Stage::Floor;
                }
            }
            Stage::Floor => {
                self.value.d.next = self.digits.q.val() + !self.digits.q.val().any();
                self.left.d.next = self.converting.val();
                self.stage.d.next = Stage::Convert;
            }
            Stage::Convert => {
                // The significand of 1, or of 127.
                self.remainder.d.next = 0x80_0000.into();
                if self.is_reciprocal.val() {
                    self.remainder.d.next = 0xFE_0000.into();
                }
                if !self.left.q.val().any() {
                    self.left.d.next = 25.into();
                    self.stage.d.next = Stage::Invert;
                }
            }
            Stage::Invert => {
                self.remainder.d.next = self.difference.val() << 1;
                self.digits.d.next = (self.digits.q.val() << 1) + self.fits.val();
                if !self.left.q.val().any() {
                    self.stage.d.next = Stage::Round;
                }
            }
            Stage::Round => {
                self.remainder.d.next = ((self.value.q.val() >> 31) << 31)
                    + ((self.exponent.val() << 23) | self.fraction.val())
                    + self.rounds_up.val();
                if !self.value.q.val().any() {
                    self.remainder.d.next = 0x7F80_0000.into();
                }
                self.left.d.next = self.scaling.val();
                self.stage.d.next = Stage::Scale;
            }
            Stage::Scale => {
                if !self.left.q.val().any() {
                    self.stage.d.next = Stage::Start;
                }
            }
        }
        if self.rst.val() {
            self.stage.d.next = Stage::Start;
        }
    }
}
