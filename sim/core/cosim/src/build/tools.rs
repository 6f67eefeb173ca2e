//! Finding and running Verilator and the C++ compiler.

use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use warpmesh_tools::{Package, Tool};

use crate::Error;

/// Translates the Verilog to C++.
pub const VERILATOR: Tool =
    Tool { name: "verilator", variable: "WARPMESH_VERILATOR", package: Package::Debian("verilator"), oldest: "5.006" };

/// Compiles that. Both GCC and Clang know C++17 from this version on.
pub const COMPILER: Tool = Tool { name: "g++", variable: "WARPMESH_CXX", package: Package::Debian("g++"), oldest: "7" };

/// The versions of `clang++-N` that are looked for. Its models build a fifth sooner than GCC's, and run faster.
const CLANG_VERSIONS: RangeInclusive<u32> = 15..=30;

/// The compilers to try, in order: the one that [`COMPILER`]'s variable names, or else the newest Clang and that tool.
pub(super) fn compilers() -> Result<Vec<PathBuf>, warpmesh_tools::Error> {
    let mut clangs = CLANG_VERSIONS.rev().filter_map(|version| warpmesh_tools::program(format!("clang++-{version}")));
    let is_chosen = std::env::var_os(COMPILER.variable).is_some_and(|it| !it.is_empty());
    Ok(clangs.next().filter(|_| !is_chosen).into_iter().chain([COMPILER.find()?]).collect())
}

/// The first of `compilers` that has a C++ library, or else the last. Clang has none if the newest GCC that is
/// installed came without its own.
pub(super) fn first_usable(compilers: &[PathBuf]) -> &Path {
    let has_library = |compiler: &&PathBuf| {
        let mut probe = Command::new(compiler);
        probe.args(["-E", "-x", "c++", "-include", "cstddef", "-"]).stdin(Stdio::null());
        probe.output().is_ok_and(|it| it.status.success())
    };
    let (last, others) = compilers.split_last().expect("there is a compiler");
    others.iter().find(has_library).unwrap_or(last)
}

/// The C++ compiler that builds models unless a [`crate::Builder`] is given another.
pub fn find_compiler() -> Result<PathBuf, warpmesh_tools::Error> {
    Ok(first_usable(&compilers()?).into())
}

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
