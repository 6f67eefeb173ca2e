//! The scratchpad and the accumulator.
//!
//! Both are reached through the same two kinds of port, each taken in a cycle where `valid` and `ready` are set:
//!
//! - a *read* port has `address`, and gives `data` in the next cycle only;
//! - a *write* port has `address`, `data`, and a `strobe` with a bit for each element. The write lands at that edge.
//!
//! `ready` depends on the addresses and `valid`s of the other ports, but never on the port's own `valid`.

pub mod accumulator;
pub mod banked;
pub mod layout;
pub mod scratchpad;

use warpmesh_hdl::Direction::{In, Out};
use warpmesh_hdl::{Direction, Module, Net, ports};

ports! {
    /// A read port.
    pub struct ReadPort { valid, ready, address, data }
}

ports! {
    /// A write port.
    pub struct WritePort { valid, ready, address, strobe, data }
}

impl WritePort {
    /// Whether a write is taken in this cycle.
    pub fn fires(&self) -> Net {
        &self.valid & &self.ready
    }

    /// Drives the request.
    pub fn offer(&self, m: &mut Module, valid: Net, row: &Net, strobe: &Net, data: &Net) {
        m.drive(&self.valid, valid);
        m.drive(&self.address, row.resize(self.address.width()));
        m.drive(&self.strobe, strobe);
        m.drive(&self.data, data.resize(self.data.width()));
    }
}

/// Which side of a port a module is on.
#[derive(Clone, Copy)]
pub enum Side {
    Memory,
    User,
}

impl Side {
    /// The directions of what the user drives, and of what the memory drives.
    fn directions(self) -> (Direction, Direction) {
        match self {
            Self::Memory => (In, Out),
            Self::User => (Out, In),
        }
    }

    pub fn read_port(self, m: &mut Module, name: &str, address: usize, data: usize) -> ReadPort {
        let (ask, answer) = self.directions();
        let ports = [("valid", ask, 1), ("ready", answer, 1), ("address", ask, address), ("data", answer, data)];
        let port = ReadPort::from(m.port_group(name, &ports));
        self.mark_answers(m, &port.valid, &[&port.ready, &port.data]);
        port
    }

    pub fn write_port(self, m: &mut Module, name: &str, address: usize, strobe: usize, data: usize) -> WritePort {
        let (ask, answer) = self.directions();
        let payload = [("address", ask, address), ("strobe", ask, strobe), ("data", ask, data)];
        let ports = [&[("valid", ask, 1), ("ready", answer, 1)], &payload[..]].concat();
        let port = WritePort::from(m.port_group(name, &ports));
        self.mark_answers(m, &port.valid, &[&port.ready]);
        port
    }

    /// What the memory drives follows the other ports too, but means nothing to a user who has not asked.
    fn mark_answers(self, m: &mut Module, valid: &Net, answers: &[&Net]) {
        if matches!(self, Self::User) {
            answers.iter().for_each(|answer| m.mark_answer(valid, answer));
        }
    }
}

/// A strobe for the first `count` of `width` elements.
pub fn first_elements(count: &Net, width: usize) -> Net {
    !(!Net::zero(width) << count)
}

/// `data` with the elements whose strobe is clear set to zero.
pub fn masked(data: &Net, strobe: &Net) -> Net {
    let element = data.width() / strobe.width();
    let keep = |(keep, value): (Net, Net)| keep.mux(value, Net::zero(element));
    Net::from_lanes(strobe.lanes(1).into_iter().zip(data.lanes(element)).map(keep))
}
