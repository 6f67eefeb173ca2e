//! Nested loops that take a step in every cycle, with no multiplier: the walkers of a convolution are made of these.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Module, Net};

use crate::control::Wired;
use crate::job::{Count, Row};

/// One loop of a nest. It goes through `extent` in parts of `stride`, of which the last may be short or, if `extent` is
/// 0, empty. After that it is at its first part again, and reads `extent` anew.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct Axis {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub extent: Signal<In, Row>,
    pub stride: Signal<In, Count>,
    /// It moves on to the next part.
    pub steps: Signal<In, Bit>,
    pub is_first: Signal<Out, Bit>,
    pub is_last: Signal<Out, Bit>,
    /// That of the present part.
    pub size: Signal<Out, Count>,
    has_started: DFF<Bit>,
    rest: DFF<Row>,
    /// What is left, this part included.
    left: Signal<Local, Row>,
}

impl Logic for Axis {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, has_started, rest);
        self.is_first.next = !self.has_started.q.val();
        self.left.next = self.extent.val();
        if self.has_started.q.val() {
            self.left.next = self.rest.q.val();
        }
        self.is_last.next = self.left.val() <= bit_cast::<20, _>(self.stride.val());
        self.size.next = self.stride.val();
        if self.is_last.val() {
            self.size.next = bit_cast::<8, _>(self.left.val());
        }

        if self.steps.val() {
            self.has_started.d.next = !self.is_last.val();
            self.rest.d.next = self.left.val() - bit_cast::<20, _>(self.stride.val());
        }
        if self.rst.val() {
            self.has_started.d.next = false;
        }
    }
}

/// Adds an [`Axis`], whose `steps` are left to [`nest`].
pub fn axis(m: &mut Module, name: &str, extent: Net, stride: &Net) -> AxisPorts {
    let axis = Axis::default().instance(m, name);
    m.drive(&axis.extent, extent.resize(Row::BITS));
    m.drive(&axis.stride, stride.resize(Count::BITS));
    axis
}

/// Steps the last of `axes` with `advances`, and each other one as those after it end. Returns whether all are at their
/// last parts.
pub fn nest(m: &mut Module, advances: &Net, axes: &[&AxisPorts]) -> Net {
    let carry = |steps: Net, axis: &&AxisPorts| {
        m.drive(&axis.steps, steps);
        &axis.steps & &axis.is_last
    };
    axes.iter().rev().fold(advances.clone(), carry);
    Net::concat(axes.iter().map(|it| &it.is_last)).all()
}

impl AxisPorts {
    /// A value that is `start` in the first part, and grows by `increment` with each.
    pub fn follow(&self, m: &mut Module, name: &str, start: Net, increment: Net) -> Net {
        let later = m.declare(&format!("later_{name}"), start.width());
        let value = m.wire(name, self.is_first.mux(start, &later));
        m.update(&later, &self.steps, &value + increment.resize(value.width()));
        value
    }
}
