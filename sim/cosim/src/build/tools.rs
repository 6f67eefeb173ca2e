//! Finding, checking and running Verilator and the C++ compiler.

use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Error;

/// The oldest Verilator that works, as (major, minor).
const OLDEST_VERILATOR: (u32, u32) = (5, 6);

/// The language that models are compiled as.
pub(super) const STANDARD: &str = "-std=gnu++17";

/// Lines of a failed tool's output that an error repeats.
const QUOTED_LINES: usize = 30;

/// How a tool is found.
pub(super) struct Kind {
    /// Both the program and its Debian package.
    name: &'static str,
    variable: &'static str,
}

pub(super) const VERILATOR: Kind = Kind { name: "verilator", variable: "WARPMESH_VERILATOR" };
pub(super) const COMPILER: Kind = Kind { name: "g++", variable: "WARPMESH_CXX" };

pub(super) struct Tool {
    program: PathBuf,
    /// Changes when the program is replaced. Unlike its version, this is known without running it, which for
    /// Verilator takes a tenth of a second.
    pub identity: String,
}

impl Tool {
    /// Finds the program that was `chosen`, or else the one in the tool's variable, or else the usual one.
    pub fn find(kind: &Kind, chosen: Option<&Path>) -> Result<Self, Error> {
        let from_environment = || std::env::var_os(kind.variable).filter(|name| !name.is_empty()).map(PathBuf::from);
        let name = chosen.map(Path::to_owned).or_else(from_environment).unwrap_or_else(|| kind.name.into());
        let found = || {
            let program = path::absolute(which::which(&name).ok()?).ok()?;
            let file = program.metadata().ok()?;
            let identity = format!("{:?} {} {:?}", program.canonicalize().ok()?, file.len(), file.modified().ok());
            Some(Self { program, identity })
        };
        found().ok_or(Error::MissingTool { program: name, package: kind.name, variable: kind.variable })
    }

    /// Runs the tool in `folder`, which also takes its temporary files. Returns all that it printed.
    pub fn run(&self, folder: &Path, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Printed, Error> {
        let mut command = Command::new(&self.program);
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
        Error::ToolFailed { program: self.program.clone(), status: status.to_owned(), output }
    }

    /// Checks that this is a recent Verilator, and returns the folder of its headers and runtime.
    pub fn check_verilator(&self, folder: &Path) -> Result<PathBuf, Error> {
        let banner = self.run(folder, ["--version"])?.stdout;
        let version = parse_version(&banner).ok_or_else(|| self.failure("it is not Verilator", &banner))?;
        if version < OLDEST_VERILATOR {
            let [found, oldest] = [version, OLDEST_VERILATOR].map(|(major, minor)| format!("{major}.{minor:03}"));
            return Err(self.too_old(&VERILATOR, format!("it is version {found}, and {oldest} or later is needed")));
        }
        Ok(Path::new(self.run(folder, ["--getenv", "VERILATOR_ROOT"])?.stdout.trim_end()).join("include"))
    }

    /// Checks that this compiler knows the language.
    pub fn check_compiler(&self, folder: &Path) -> Result<(), Error> {
        match self.run(folder, [STANDARD, "-fsyntax-only", "-x", "c++", "-"]) {
            Err(Error::ToolFailed { output, .. }) if output.contains(STANDARD) => {
                Err(self.too_old(&COMPILER, "it does not know C++17".to_owned()))
            }
            other => other.map(drop),
        }
    }

    fn too_old(&self, kind: &Kind, reason: String) -> Error {
        Error::OldTool { program: self.program.clone(), reason, variable: kind.variable }
    }
}

pub(super) struct Printed {
    pub stdout: String,
    pub stderr: String,
}

/// Reads a banner such as `Verilator 5.006 2023-01-22 rev (Debian 5.006-3)`.
fn parse_version(banner: &str) -> Option<(u32, u32)> {
    let (major, minor) = banner.strip_prefix("Verilator ")?.split_whitespace().next()?.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}
