//! Lets GDB fetch the program's ELF file, which may exist nowhere on disk. It can open no other.

use gdbstub::common::Pid;
use gdbstub::target::TargetResult;
use gdbstub::target::ext::exec_file::ExecFile;
use gdbstub::target::ext::host_io::{
    HostIo, HostIoClose, HostIoCloseOps, HostIoErrno, HostIoError, HostIoOpen, HostIoOpenFlags, HostIoOpenMode,
    HostIoOpenOps, HostIoPread, HostIoPreadOps, HostIoResult,
};

use crate::stub::{Stub, fill, supports};

const NAME: &[u8] = b"/program.elf";
const DESCRIPTOR: u32 = 1;

impl ExecFile for Stub<'_> {
    fn get_exec_file(
        &self,
        _: Option<Pid>,
        offset: u64,
        length: usize,
        buffer: &mut [u8],
    ) -> TargetResult<usize, Self> {
        Ok(fill(buffer, NAME, offset, length))
    }
}

impl HostIo for Stub<'_> {
    supports!(support_open: HostIoOpenOps, support_close: HostIoCloseOps, support_pread: HostIoPreadOps);
}

impl HostIoOpen for Stub<'_> {
    fn open(&mut self, name: &[u8], flags: HostIoOpenFlags, _: HostIoOpenMode) -> HostIoResult<u32, Self> {
        if name == NAME && flags.is_empty() { Ok(DESCRIPTOR) } else { Err(HostIoError::Errno(HostIoErrno::ENOENT)) }
    }
}

impl HostIoClose for Stub<'_> {
    fn close(&mut self, _: u32) -> HostIoResult<(), Self> {
        Ok(())
    }
}

impl HostIoPread for Stub<'_> {
    fn pread(&mut self, _: u32, length: usize, offset: u64, buffer: &mut [u8]) -> HostIoResult<usize, Self> {
        Ok(fill(buffer, self.debugger.machine().program().file(), offset, length))
    }
}
