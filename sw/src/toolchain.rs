//! Finds the stock compilers and libraries where Debian and Ubuntu put them.

use std::ops::RangeInclusive;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use walkdir::WalkDir;
use warpmesh_tools::{Package, Tool, identity, key, program};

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

/// The C++ library: the headers of the host's, which come with its compiler. No package has one for these processors.
const LIBSTDCXX: Tool =
    Tool { name: "libstdc++", variable: "WARPMESH_LIBSTDCXX", package: Package::Debian("g++"), oldest: "0" };

/// The variables that add to a compiler's folders of headers.
pub(crate) const HEADER_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// The other variables that change what a compiler makes.
pub(crate) const COMPILER_VARIABLES: [&str; 4] =
    ["CCC_OVERRIDE_OPTIONS", "COMPILER_PATH", "GCC_EXEC_PREFIX", "SOURCE_DATE_EPOCH"];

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
    pub(crate) gcc: PathBuf,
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
        Ok(Self { compiler, linker, headers: picolibc.join("include"), libraries, gcc })
    }

    /// A digest that changes with any program, library, header or variable of the toolchain. It takes several runs.
    pub fn digest(&self) -> String {
        let ask = |program: &Path, question: &str| {
            let answer = Command::new(program).arg(question).env("LC_ALL", "C").stdin(Stdio::null()).output();
            answer.map(|it| String::from_utf8_lossy(&it.stdout).trim_end().to_owned()).unwrap_or_default()
        };
        let programs = [&self.compiler, &self.linker];
        let mut files: Vec<_> = programs.into_iter().chain(&self.libraries).cloned().collect();
        if self.compiler == self.linker {
            let helpers =
                ["cc1", "cc1plus", "as", "ld"].map(|it| ask(&self.compiler, &format!("-print-prog-name={it}")));
            files.extend(helpers.iter().filter_map(program));
        }
        let cxx = CxxLibrary::find(&self.gcc).map_or(Vec::new(), |it| vec![it.common, it.host]);
        files.extend([self.headers.clone()].iter().chain(&cxx).flat_map(|folder| files_under(folder)));
        let variables = HEADER_VARIABLES.iter().chain(&COMPILER_VARIABLES).map(|it| format!("{:?}", env::var_os(it)));
        // A script that wraps a compiler stays the same when that is replaced.
        key(files.iter().map(|it| identity(it)).chain(programs.map(|it| ask(it, "--version"))).chain(variables))
    }

    /// Whether the compiler takes Zfbfmin in `-march`. Finding out takes a run of it.
    pub(crate) fn knows_bfloat(&self, compiler: Compiler) -> bool {
        compiler == Compiler::Clang && Tool { oldest: "19", ..CLANG }.check_version(&self.compiler).is_ok()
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

/// The folders of libstdc++'s headers.
pub(crate) struct CxxLibrary {
    /// Those that are the same on every machine.
    pub common: PathBuf,
    /// Those that describe the host.
    pub host: PathBuf,
}

impl CxxLibrary {
    /// The installed release that is nearest to `gcc`'s own, since a newer one may need a newer compiler.
    pub fn find(gcc: &Path) -> Result<Self, Error> {
        let search = || {
            let answer = Command::new(gcc).arg("-dumpversion").output().ok()?;
            let major = |text: &str| text.trim().split('.').next()?.parse::<u32>().ok();
            let wanted = major(&String::from_utf8_lossy(&answer.stdout))?;
            let rank =
                |folder: &Path| major(folder.file_name()?.to_str()?).map(|it| (it > wanted, it.abs_diff(wanted)));
            let whole = children("/usr/include/c++".as_ref()).into_iter().filter(|it| Self::at(it).is_some());
            whole.filter_map(|it| Some((rank(&it)?, it))).min().map(|it| it.1)
        };
        let common = LIBSTDCXX.locate(|it| path::absolute(it).ok().filter(|it| Self::at(it).is_some()), search)?;
        Ok(Self::at(&common).ok_or_else(|| LIBSTDCXX.missing())?)
    }

    /// A digest that changes with its headers.
    pub fn digest(&self) -> String {
        key(files_under(&self.common).map(|it| identity(&it)))
    }

    /// GCC installs the host's headers in `include/c++/N/HOST`, and Debian in `include/HOST/c++/N`.
    fn at(common: &Path) -> Option<Self> {
        let (release, include) = (common.file_name()?, common.parent()?.parent()?);
        let debian = children(include).into_iter().map(|it| it.join("c++").join(release));
        let host = children(common).into_iter().chain(debian).find(|it| it.join("bits/c++config.h").is_file())?;
        Some(Self { common: common.into(), host })
    }
}

/// What is in a folder, in order of name; nothing if it cannot be read.
fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

/// The files at any depth, likewise.
pub(crate) fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().flatten();
    entries.filter(|it| it.file_type().is_file()).map(walkdir::DirEntry::into_path)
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
