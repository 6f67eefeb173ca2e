//! The registers as GDB sees them. One architecture serves RV32 and RV64, and its description says which it is.

use gdbstub::arch::{Arch, Registers};
use warpmesh_simt::Register;

/// RISC-V with floats as wide as its integers.
pub enum RiscV {}

impl Arch for RiscV {
    type Usize = u64;
    type Registers = Packet;
    type BreakpointKind = usize;
    type RegId = ();
}

/// Every register's little-endian bytes, in the order of [`registers`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packet {
    pub bytes: Vec<u8>,
    pub pc: u64,
}

impl Registers for Packet {
    type ProgramCounter = u64;

    fn pc(&self) -> u64 {
        self.pc
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        self.bytes.iter().copied().map(Some).for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        self.bytes = bytes.into();
        Ok(())
    }
}

/// Each register with its size in bytes.
pub fn registers(is_rv64: bool) -> impl Iterator<Item = (Register, usize)> {
    let wide = (0..32).map(Register::Integer).chain([Register::Pc]).chain((0..32).map(Register::Float));
    wide.map(move |it| (it, if is_rv64 { 8 } else { 4 })).chain([(Register::Fcsr, 4)])
}

/// The target's description. With no operating system, GDB leaves stepping to the target.
pub fn description(is_rv64: bool) -> String {
    let (bits, float) = if is_rv64 { (64, "ieee_double") } else { (32, "ieee_single") };
    let mut text = format!(r#"<?xml version="1.0"?><target version="1.0"><architecture>riscv:rv{bits}</architecture>"#);
    text += r#"<osabi>none</osabi><feature name="org.gnu.gdb.riscv.cpu">"#;
    for (register, bytes) in registers(is_rv64) {
        let (name, kind) = match register {
            Register::Integer(number) => {
                (format!("x{number}"), ["int", "code_ptr", "data_ptr"].get(usize::from(number)))
            }
            Register::Pc => ("pc".into(), Some(&"code_ptr")),
            Register::Float(number) => (format!("f{number}"), Some(&float)),
            Register::Fcsr => ("fcsr".into(), None),
        };
        if register == Register::Float(0) {
            text += r#"</feature><feature name="org.gnu.gdb.riscv.fpu">"#;
        }
        text += &format!(r#"<reg name="{name}" bitsize="{}" type="{}"/>"#, 8 * bytes, kind.unwrap_or(&"int"));
    }
    text + "</feature></target>"
}
