//! OpenCL's constants, and how a call fails.

use std::io;

pub use opencl_sys::*;

use crate::wire::Address;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

pub enum Failure {
    Status(i32),
    /// The call has failed, and still returns an object.
    WithObject(Address, i32),
    /// The host has gone, or gave a pointer that is not its own.
    Lost(io::Error),
}

impl From<i32> for Failure {
    fn from(status: i32) -> Self {
        Self::Status(status)
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        if cause.kind() == io::ErrorKind::FileTooLarge { Self::Status(CL_INVALID_VALUE) } else { Self::Lost(cause) }
    }
}

pub fn ensure(condition: bool, otherwise: i32) -> Result<()> {
    if condition { Ok(()) } else { Err(otherwise.into()) }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use crate::wire::functions::FUNCTIONS;

    #[test]
    fn slots_are_those_of_the_khronos_headers() {
        let mut source = String::from("#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl_icd.h>\n");
        let mut assert = |condition: String| source += &format!("_Static_assert({condition}, \"\");\n");
        for (slot, function) in FUNCTIONS.iter().enumerate() {
            assert(format!("offsetof(cl_icd_dispatch, {}) == 8 * {slot}", function.name));
        }
        assert(format!("sizeof(cl_icd_dispatch) == 8 * {}", FUNCTIONS.len()));
        let file = tempfile::NamedTempFile::with_suffix(".c").unwrap();
        std::fs::write(&file, source).unwrap();
        let output = Command::new("cc").arg("-fsyntax-only").arg(file.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}
