//! The one handshake that all blocks use.
//!
//! 1. `data` moves at a clock edge where `valid` and `ready` are both set.
//! 2. `valid` does not wait for `ready`.
//! 3. Once `valid` is set, it and `data` hold until they move.
//!
//! A sender with several receivers, such as [`fork`], breaks rule 2: it offers a word only when all can take it. Its
//! receivers are therefore FIFOs, or others whose `ready` does not depend on `valid`.

use rust_hdl::prelude::*;
use warpmesh_hdl::{Direction as Way, Layout, Module, Net, ports};

use crate::record::recast;

/// The sending end.
#[derive(Default, LogicInterface)]
pub struct Source<T: Synth> {
    pub valid: Signal<Out, Bit>,
    pub ready: Signal<In, Bit>,
    pub data: Signal<Out, T>,
}

/// The receiving end.
#[derive(Default, LogicInterface)]
pub struct Sink<T: Synth> {
    pub valid: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub data: Signal<In, T>,
}

ports! {
    /// Either end, as a builder module sees it.
    pub struct Stream { valid, ready, data }
}

impl Stream {
    /// Whether `data` moves in this cycle.
    pub fn fires(&self) -> Net {
        &self.valid & &self.ready
    }

    /// Joins this to a receiver. Unlike [`Module::join`], it takes any expression as `data`.
    pub fn feed(&self, m: &mut Module, to: &Stream) {
        m.drive(&to.valid, &self.valid);
        m.drive(&to.data, &self.data);
        m.drive(&self.ready, &to.ready);
    }
}

/// Gives a builder module a sending end.
pub fn source(m: &mut Module, name: &str, data: impl Into<Layout>) -> Stream {
    let ports = [("valid", Way::Out, 1.into()), ("ready", Way::In, 1.into()), ("data", Way::Out, data.into())];
    m.port_group(name, &ports).into()
}

/// Gives a builder module a receiving end.
pub fn sink(m: &mut Module, name: &str, data: impl Into<Layout>) -> Stream {
    let ports = [("valid", Way::In, 1.into()), ("ready", Way::Out, 1.into()), ("data", Way::In, data.into())];
    m.port_group(name, &ports).into()
}

/// Joins two streams of records, whose fields may differ as for [`recast`].
pub fn forward(m: &mut Module, from: &Stream, to: &Stream) {
    m.drive(&to.valid, &from.valid);
    m.drive(&to.data, recast(&from.data, &to.data.layout()));
    m.drive(&from.ready, &to.ready);
}

/// Gives each word of `from` to every one of `to` in the same cycle. Their `ready` must not wait for `valid`.
pub fn fork(m: &mut Module, from: &Stream, to: &[&Stream]) {
    m.drive(&from.ready, Net::concat(to.iter().map(|it| &it.ready)).all());
    for branch in to {
        m.drive(&branch.valid, from.fires());
        m.drive(&branch.data, recast(&from.data, &branch.data.layout()));
    }
}
