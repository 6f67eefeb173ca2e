//! The registers as an AXI4-Lite slave, for a host processor.

use rust_hdl::prelude::*;
use warpmesh_isa::fields::reset;
use warpmesh_isa::map::{host_register, register};

use super::intake::RegisterWrite;
use crate::job::Word;

/// AXI4-Lite with 8 address bits and 32 data bits.
#[derive(Default, LogicInterface)]
pub struct AxiLite {
    pub awaddr: Signal<In, Bits<8>>,
    pub awprot: Signal<In, Bits<3>>,
    pub awvalid: Signal<In, Bit>,
    pub awready: Signal<Out, Bit>,
    pub wdata: Signal<In, Word>,
    pub wstrb: Signal<In, Bits<4>>,
    pub wvalid: Signal<In, Bit>,
    pub wready: Signal<Out, Bit>,
    pub bresp: Signal<Out, Bits<2>>,
    pub bvalid: Signal<Out, Bit>,
    pub bready: Signal<In, Bit>,
    pub araddr: Signal<In, Bits<8>>,
    pub arprot: Signal<In, Bits<3>>,
    pub arvalid: Signal<In, Bit>,
    pub arready: Signal<Out, Bit>,
    pub rdata: Signal<Out, Word>,
    pub rresp: Signal<Out, Bits<2>>,
    pub rvalid: Signal<Out, Bit>,
    pub rready: Signal<In, Bit>,
}

/// Serves one read and one write at a time, and merges the host's writes behind the cores'. No output depends on an
/// input of the same cycle.
///
/// An address names the word that holds it, and the strobes name the bytes to write. A write is answered once the unit
/// has taken it, so a read that follows the answer sees its effect. Part of a CISC word means nothing, and is answered
/// with SLVERR. A write to RESET waits for nothing, not even the cores.
#[derive(Default, Documented, LogicBlock, Wired)]
pub struct HostPort {
    pub clk: Signal<In, Clock>,
    pub rst: Signal<In, Bit>,
    pub axil: AxiLite,
    pub cores: RegisterWrite,
    pub write_valid: Signal<Out, Bit>,
    pub write_ready: Signal<In, Bit>,
    pub write_offset: Signal<Out, Bits<8>>,
    pub write_data: Signal<Out, Word>,
    /// The bytes of `write_data` that are not to be written.
    pub skipped_bytes: Signal<Out, Bits<4>>,
    pub read_valid: Signal<Out, Bit>,
    pub read_offset: Signal<Out, Bits<8>>,
    pub read_data: Signal<In, Word>,
    /// The host asks for a soft reset.
    pub resets: Signal<Out, Bit>,
    offset: DFF<Bits<8>>,
    has_offset: DFF<Bit>,
    data: DFF<Word>,
    strobe: DFF<Bits<4>>,
    has_data: DFF<Bit>,
    write_answered: DFF<Bit>,
    write_refused: DFF<Bit>,
    read_answered: DFF<Bit>,
    has_write: Signal<Local, Bit>,
    /// The write has the bytes that its register acts on.
    acts: Signal<Local, Bit>,
    is_reset: Signal<Local, Bit>,
}

impl Logic for HostPort {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, offset, has_offset, data, strobe, has_data, write_answered, write_refused, read_answered);
        self.axil.awready.next = !self.has_offset.q.val();
        if self.axil.awvalid.val() && self.axil.awready.val() {
            self.offset.d.next = bit_cast::<8, _>(self.axil.awaddr.val().get_bits::<6>(2)) << 2;
            self.has_offset.d.next = true;
        }
        self.axil.wready.next = !self.has_data.q.val();
        if self.axil.wvalid.val() && self.axil.wready.val() {
            self.data.d.next = self.axil.wdata.val();
            self.strobe.d.next = self.axil.wstrb.val();
            self.has_data.d.next = true;
        }

        // The command number is in the top byte of INST, and the enables are in the bottom byte of INTERRUPTS.
        if self.offset.q.val() == register::INST.to_bits() {
            self.acts.next = self.strobe.q.val().get_bit(3);
        } else if self.offset.q.val() == register::INTERRUPTS.to_bits() {
            self.acts.next = self.strobe.q.val().get_bit(0);
        } else if self.offset.q.val() == register::CISC.to_bits() {
            self.acts.next = self.strobe.q.val().all();
        } else {
            self.acts.next = self.strobe.q.val().any();
        }

        self.has_write.next = self.has_offset.q.val() && self.has_data.q.val() && !self.write_answered.q.val();
        self.is_reset.next = self.offset.q.val() == host_register::RESET.to_bits();
        self.resets.next = self.has_write.val()
            && self.is_reset.val()
            && self.strobe.q.val().get_bit(0)
            && self.data.q.val().get_bit(reset::ACTIVE.lsb);
        self.cores.ready.next = self.write_ready.val();
        self.write_valid.next = self.cores.valid.val() || (self.has_write.val() && self.acts.val());
        self.write_offset.next = self.cores.offset.val();
        self.write_data.next = self.cores.data.val();
        self.skipped_bytes.next = 0.into();
        if self.has_write.val() && !self.cores.valid.val() {
            self.write_offset.next = self.offset.q.val();
            self.write_data.next = self.data.q.val();
            self.skipped_bytes.next = !self.strobe.q.val();
        }
        if self.has_write.val()
            && (self.is_reset.val() || (!self.cores.valid.val() && (self.write_ready.val() || !self.acts.val())))
        {
            self.has_offset.d.next = false;
            self.has_data.d.next = false;
            self.write_answered.d.next = true;
            self.write_refused.d.next =
                self.offset.q.val() == register::CISC.to_bits() && self.strobe.q.val().any() && !self.acts.val();
        }
        self.axil.bvalid.next = self.write_answered.q.val();
        self.axil.bresp.next = bit_cast::<2, 1>(self.write_refused.q.val().into()) << 1;
        if self.axil.bvalid.val() && self.axil.bready.val() {
            self.write_answered.d.next = false;
        }

        self.axil.arready.next = !self.read_answered.q.val();
        self.read_valid.next = self.axil.arvalid.val() && self.axil.arready.val();
        self.read_offset.next = bit_cast::<8, _>(self.axil.araddr.val().get_bits::<6>(2)) << 2;
        self.axil.rvalid.next = self.read_answered.q.val();
        self.axil.rdata.next = self.read_data.val();
        self.axil.rresp.next = 0.into();
        self.read_answered.d.next = self.read_valid.val() || (self.axil.rvalid.val() && !self.axil.rready.val());

        if self.rst.val() {
            self.has_offset.d.next = false;
            self.has_data.d.next = false;
            self.write_answered.d.next = false;
            self.write_refused.d.next = false;
            self.read_answered.d.next = false;
        }
    }
}
