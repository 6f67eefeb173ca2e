//! The scratchpad and the accumulator.
//!
//! Both are reached through the same two kinds of port, each taken in a cycle where `valid` and `ready` are set:
//!
//! - a *read* port has `address`, and gives `data` in the next cycle only;
//! - a *write* port has `address`, `data`, and a `strobe` with a bit for each element. The write lands at that edge.
//!
//! `ready` depends on the addresses and `valid`s of ports with higher priority, but never on the port's own `valid`.

pub mod accumulator;
pub mod banked;
pub mod scratchpad;

use warpmesh_hdl::Direction::{In, Out};
use warpmesh_hdl::{Bundle, Direction, Module, Net};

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

    pub fn read_port(self, m: &mut Module, name: &str, address: usize, data: usize) -> Bundle {
        let (ask, answer) = self.directions();
        m.port_group(
            name,
            &[("valid", ask, 1), ("ready", answer, 1), ("address", ask, address), ("data", answer, data)],
        )
    }

    pub fn write_port(self, m: &mut Module, name: &str, address: usize, strobe: usize, data: usize) -> Bundle {
        let (ask, answer) = self.directions();
        let payload = [("address", ask, address), ("strobe", ask, strobe), ("data", ask, data)];
        m.port_group(name, &[&[("valid", ask, 1), ("ready", answer, 1)], &payload[..]].concat())
    }
}

/// Drives a write port's request.
pub fn offer_write(m: &mut Module, port: &Bundle, valid: Net, row: &Net, strobe: &Net, data: &Net) {
    m.drive(&port["valid"], valid);
    m.drive(&port["address"], row.resize(port["address"].width()));
    m.drive(&port["strobe"], strobe);
    m.drive(&port["data"], data.resize(port["data"].width()));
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
