//! Finding and running Verilator and the C++ compiler.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use warpmesh_tools::{Package, Tool};

use crate::Error;

/// Translates the Verilog to C++.
pub const VERILATOR: Tool =
    Tool { name: "verilator", variable: "WARPMESH_VERILATOR", package: Package::Debian("verilator"), oldest: "5.006" };

/// Compiles that. Both GCC and Clang know C++17 from this version on.
pub const COMPILER: Tool = Tool { name: "g++", variable: "WARPMESH_CXX", package: Package::Debian("g++"), oldest: "7" };

/// The language that models are compiled as.
pub(super) const STANDARD: &str = "-std=gnu++17";

/// Lines of a failed tool's output that an error repeats.
const QUOTED_LINES: usize = 30;

/// A tool that has been found.
pub(super) struct Program {
    pub path: PathBuf,
    pub identity: String,
}

pub(super) struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Program {
    /// Finds the program that was `chosen`, or else the tool's usual one.
    pub fn find(tool: &Tool, chosen: Option<&Path>) -> Result<Self, Error> {
        let path = match chosen {
            Some(name) => warpmesh_tools::program(name).ok_or_else(|| tool.missing())?,
            None => tool.find()?,
        };
        Ok(Self { identity: warpmesh_tools::identity(&path), path })
    }

    /// Runs the tool in `folder`, which also takes its temporary files. Returns all that it printed.
    pub fn run(&self, folder: &Path, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Printed, Error> {
        let mut command = Command::new(&self.path);
        command.args(arguments).current_dir(folder).env("TMPDIR", ".").env("LC_ALL", "C").stdin(Stdio::null());
        let output = command.output().map_err(|cause| self.failure("it did not start", &cause.to_string()))?;
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if !output.status.success() {
            return Err(self.failure(&output.status.to_string(), &(stderr + &stdout)));
        }
        Ok(Printed { stdout, stderr })
    }

    pub fn failure(&self, status: &str, output: &str) -> Error {
        let output = output.lines().take(QUOTED_LINES).collect::<Vec<_>>().join("\n");
        Error::ToolFailed { program: self.path.clone(), status: status.to_owned(), output }
    }

    /// The folder of a Verilator's headers and runtime.
    pub fn verilator_headers(&self, folder: &Path) -> Result<PathBuf, Error> {
        let said = self.run(folder, ["--getenv", "VERILATOR_ROOT"])?.stdout;
        let headers = Path::new(said.trim_end()).join("include");
        if headers.is_dir() { Ok(headers) } else { Err(self.failure("it is not Verilator", &said)) }
    }
}
