//! Finds the stock compilers and picolibc where Debian and Ubuntu put them.

use std::ops::RangeInclusive;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use warpmesh_tools::{Package, Tool, program};

use crate::{Compiler, Error, Target};

/// The versions of `clang-N` and `ld.lld-N` that are looked for.
const LLVM_VERSIONS: RangeInclusive<u32> = 15..=30;

/// The default compiler. Debian 12 and Ubuntu 24.04 both offer this package.
pub const CLANG: Tool =
    Tool { name: "clang", variable: "WARPMESH_CLANG", package: Package::Debian("clang-19"), oldest: "15" };

/// Its linker. An older one cannot link picolibc's RISC-V code.
pub const LLD: Tool =
    Tool { name: "ld.lld", variable: "WARPMESH_LLD", package: Package::Debian("lld-19"), oldest: "15" };

/// The other compiler, whose support library Clang uses too.
pub const GCC: Tool = Tool {
    name: "riscv64-unknown-elf-gcc",
    variable: "WARPMESH_GCC",
    package: Package::Debian("gcc-riscv64-unknown-elf"),
    oldest: "12",
};

/// The C library, of any version.
const PICOLIBC: Tool = Tool {
    name: "picolibc",
    variable: "WARPMESH_PICOLIBC",
    package: Package::Debian("picolibc-riscv64-unknown-elf"),
    oldest: "0",
};

/// Everything outside this crate that a build uses. The paths hold in any working folder.
pub struct Toolchain {
    /// Compiles all three languages.
    pub compiler: PathBuf,
    /// LLD, or GCC as the driver of the GNU linker.
    pub linker: PathBuf,
    /// picolibc's headers.
    pub headers: PathBuf,
    /// picolibc, which holds the mathematics too, and GCC's support library, which Clang lacks for RISC-V.
    pub libraries: [PathBuf; 2],
}

impl Toolchain {
    /// The first tool that is missing is an error.
    pub fn find(compiler: Compiler, target: Target) -> Result<Self, Error> {
        let gcc = GCC.find()?;
        let (compiler, linker) = match compiler {
            Compiler::Clang => (find_llvm(&CLANG)?, find_llvm(&LLD)?),
            Compiler::Gcc => (gcc.clone(), gcc.clone()),
        };
        let ask_gcc = |question| {
            let answer = Command::new(&gcc).args(library_flags(target)).arg(question).output();
            Ok::<_, Error>(PathBuf::from(String::from_utf8_lossy(&answer.map_err(Error::at(&gcc))?.stdout).trim_end()))
        };
        let picolibc = find_picolibc()?;
        let libc = picolibc.join("lib").join(ask_gcc("-print-multi-directory")?).join("libc.a");
        libc.metadata().map_err(Error::at(&libc))?;
        let libraries = [libc, ask_gcc("-print-libgcc-file-name")?];
        Ok(Self { compiler, linker, headers: picolibc.join("include"), libraries })
    }

    /// Refuses a compiler or linker that is too old. That takes a run of each, so it is for when a build has failed.
    pub(crate) fn check_versions(&self, compiler: Compiler) -> Result<(), Error> {
        match compiler {
            Compiler::Clang => CLANG.check_version(&self.compiler).and_then(|_| LLD.check_version(&self.linker))?,
            Compiler::Gcc => GCC.check_version(&self.compiler)?,
        };
        Ok(())
    }
}

/// [`CLANG`] or [`LLD`]: the newest that has the other beside it, or else the newest.
pub fn find_llvm(tool: &Tool) -> Result<PathBuf, warpmesh_tools::Error> {
    let suffixes = || LLVM_VERSIONS.rev().map(|version| format!("-{version}")).chain([String::new()]);
    let is_paired = |suffix: &String| [CLANG, LLD].iter().all(|it| program(format!("{}{suffix}", it.name)).is_some());
    tool.find_among(suffixes().filter(is_paired).chain(suffixes()).map(|suffix| format!("{}{suffix}", tool.name)))
}

/// The folder that holds picolibc's `include` and `lib`.
pub fn find_picolibc() -> Result<PathBuf, warpmesh_tools::Error> {
    let root = |root: &Path| path::absolute(root).ok().filter(|it| it.join("include/picolibc.h").is_file());
    PICOLIBC.locate(root, || root("/usr/lib/picolibc/riscv64-unknown-elf".as_ref()))
}

/// The flags that select a target's libraries. There is no set for `rv32imaf`, and GCC would answer that with one
/// which multiplies in software.
pub(crate) fn library_flags(target: Target) -> [&'static str; 2] {
    match target {
        Target::Cluster => ["-march=rv32imf", "-mabi=ilp32f"],
        Target::Hart => ["-march=rv64imafdc", "-mabi=lp64d"],
    }
}
