//! Finds the stock compilers and picolibc where Debian and Ubuntu put them.

use std::env;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Compiler, Error, Target};

/// The versions of `clang-N` and `ld.lld-N` that are looked for. LLD before 15 cannot link picolibc's RISC-V code.
const LLVM_VERSIONS: RangeInclusive<u32> = 15..=30;

/// The version that Debian 12 and Ubuntu 24.04 both offer.
const SUGGESTED_LLVM: u32 = 19;

const GCC: &str = "riscv64-unknown-elf-gcc";
const PICOLIBC: &str = "/usr/lib/picolibc/riscv64-unknown-elf";

/// Everything outside this crate that a build uses.
#[doc(hidden)]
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
    pub fn find(compiler: Compiler, target: Target) -> Result<Self, Error> {
        let gcc = locate(GCC, "gcc-riscv64-unknown-elf", "WARPMESH_GCC", program, || program(GCC.as_ref()))?;
        let (compiler, linker) = match compiler {
            Compiler::Clang => clang_and_lld()?,
            Compiler::Gcc => (gcc.clone(), gcc.clone()),
        };
        let ask_gcc = |question| {
            let answer = Command::new(&gcc).args(library_flags(target)).arg(question).output();
            Ok(PathBuf::from(String::from_utf8_lossy(&answer.map_err(Error::at(&gcc))?.stdout).trim_end()))
        };
        let libgcc = ask_gcc("-print-libgcc-file-name")?;
        let libc = Path::new("lib").join(ask_gcc("-print-multi-directory")?).join("libc.a");
        let root = |root: &Path| root.join(&libc).is_file().then(|| Path::new(".").join(root));
        let usual = || root(PICOLIBC.as_ref());
        let picolibc = locate("picolibc", "picolibc-riscv64-unknown-elf", "WARPMESH_PICOLIBC", root, usual)?;
        Ok(Self { compiler, linker, headers: picolibc.join("include"), libraries: [picolibc.join(libc), libgcc] })
    }
}

/// The flags that select a target's libraries. There is no set for `rv32imaf`, and GCC would answer that with one
/// which multiplies in software.
pub(crate) fn library_flags(target: Target) -> [&'static str; 2] {
    match target {
        Target::Cluster => ["-march=rv32imf", "-mabi=ilp32f"],
        Target::Hart => ["-march=rv64imafdc", "-mabi=lp64d"],
    }
}

/// The newest Clang that has its own LLD beside it, or else the newest of each.
fn clang_and_lld() -> Result<(PathBuf, PathBuf), Error> {
    let suffixes = || LLVM_VERSIONS.rev().map(|version| format!("-{version}")).chain([String::new()]);
    let installed = |name: &str, suffix: &str| program(format!("{name}{suffix}").as_ref());
    let paired = suffixes().find(|suffix| installed("clang", suffix).and(installed("ld.lld", suffix)).is_some());
    let find = |name, package, variable| {
        locate(name, &format!("{package}-{SUGGESTED_LLVM}"), variable, program, || {
            paired.clone().into_iter().chain(suffixes()).find_map(|suffix| installed(name, &suffix))
        })
    };
    Ok((find("clang", "clang", "WARPMESH_CLANG")?, find("ld.lld", "lld", "WARPMESH_LLD")?))
}

/// What `resolve` makes of `variable` if that is set; otherwise the result of `search`.
fn locate(
    tool: &str,
    package: &str,
    variable: &'static str,
    resolve: impl FnOnce(&Path) -> Option<PathBuf>,
    search: impl FnOnce() -> Option<PathBuf>,
) -> Result<PathBuf, Error> {
    let tool = tool.to_owned();
    let Some(value) = env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from) else {
        return search().ok_or_else(|| Error::MissingTool { tool, package: package.into(), variable });
    };
    resolve(&value).ok_or(Error::BadOverride { tool, variable, value })
}

/// Finds a program as a shell does: a name with a slash is a path, and any other is looked for in `PATH`.
fn program(name: &Path) -> Option<PathBuf> {
    if name.components().count() > 1 {
        return name.is_file().then(|| name.into());
    }
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}
