//! The `m_axi_*` ports of a simulation.

use super::{Burst, Master, Offer, WriteBeat};
use crate::{Handle, Simulation};

/// Declares a group of ports that share a prefix.
macro_rules! channel {
    ($name:ident: $($port:ident),*) => {
        struct $name {
            $($port: Handle,)*
        }

        impl $name {
            fn find(sim: &Simulation, prefix: &str) -> Self {
                Self { $($port: sim.port(&format!("m_axi_{prefix}{}", stringify!($port))),)* }
            }
        }
    };
}

channel!(Address: valid, ready, id, addr, len, size, burst);
channel!(Write: valid, ready, data, strb, last);
channel!(Read: valid, ready, id, data, resp, last);
channel!(Reply: valid, ready, id, resp);

impl Address {
    #[inline]
    fn sample(&self, sim: &Simulation) -> Option<Burst> {
        sim.is_high(self.valid).then(|| Burst {
            id: sim.get(self.id) as u8,
            address: sim.get(self.addr) as u32,
            beats: sim.get(self.len) as u32 + 1,
            size: sim.get(self.size) as u8,
            kind: sim.get(self.burst) as u8,
        })
    }
}

pub(crate) struct Pins {
    ar: Address,
    aw: Address,
    w: Write,
    r: Read,
    b: Reply,
}

impl Pins {
    pub fn find(sim: &Simulation) -> Self {
        let (ar, aw) = (Address::find(sim, "ar"), Address::find(sim, "aw"));
        Self { ar, aw, w: Write::find(sim, "w"), r: Read::find(sim, "r"), b: Reply::find(sim, "b") }
    }

    #[inline]
    pub fn drive(&self, sim: &mut Simulation, offer: &Offer) {
        let Self { ar, aw, w, r, b } = self;
        let ready = offer.ready;
        sim.set(ar.ready, ready.ar.into()).set(aw.ready, ready.aw.into()).set(w.ready, ready.w.into());
        sim.set(r.valid, offer.r.is_some().into()).set(b.valid, offer.b.is_some().into());
        if let Some(noise) = offer.noise.map(u64::from) {
            sim.set(r.data, noise).set(r.resp, noise & 3).set(r.last, noise >> 2 & 1).set(b.resp, noise >> 3 & 3);
        }
        if let Some(beat) = offer.r {
            sim.set(r.id, beat.id.into()).set(r.resp, beat.response as u64).set(r.last, beat.last.into());
            sim.set_bytes(r.data, beat.data);
        }
        if let Some((id, response)) = offer.b {
            sim.set(b.id, id.into()).set(b.resp, response as u64);
        }
    }

    #[inline]
    pub fn sample<'a>(&self, sim: &'a Simulation) -> Master<'a> {
        let Self { ar, aw, w, r, b } = self;
        let beat = || WriteBeat {
            data: sim.bytes(w.data),
            strobe: sim.bytes(w.strb).iter().rfold(0, |high, &byte| high << 8 | u128::from(byte)),
            last: sim.is_high(w.last),
        };
        Master {
            ar: ar.sample(sim),
            aw: aw.sample(sim),
            w: sim.is_high(w.valid).then(beat),
            r_ready: sim.is_high(r.ready),
            b_ready: sim.is_high(b.ready),
        }
    }
}
