//! Builds OpenCL C with stock Clang and LLD.
//!
//! A source is preprocessed, which gives its key in the cache. If it is not there, one pass gives its kernels'
//! signatures and its calls, and a second compiles it with a function for each kernel that unpacks the arguments.

mod assembly;
pub(crate) mod binary;
mod calls;
mod entries;
mod ir;
pub(crate) mod link;
pub(crate) mod options;
mod reach;
mod runtime;

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use regex::bytes::Regex;
use warpmesh_isa::map::RAM_BASE;
use warpmesh_sw::Target;
use warpmesh_sw::toolchain::{self, Toolchain};
use warpmesh_tools::{Cache, Namespace, Scratch, Tool, key};

use self::assembly::{Assembly, Defined};
use self::binary::{Binary, Signature, Stage, Unit};
use self::options::Options;
pub(crate) use self::runtime::VERSION;
use crate::Error;

/// OpenCL C needs a later Clang than C does.
pub const CLANG: Tool = Tool { oldest: "19", ..toolchain::CLANG };

/// The extensions that Clang knows.
pub(crate) const EXTENSIONS: [&str; 6] = [
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    SUB_GROUPS,
];

pub(crate) const SUB_GROUPS: &str = "cl_intel_subgroups";

/// Those that `channels.h` provides.
pub(crate) const CHANNEL_EXTENSIONS: [&str; 2] = ["cl_intel_channels", "cl_altera_channels"];

/// What logs and findings call a source that a host program gave as a string.
pub(crate) const UNNAMED: &str = "program.cl";

/// What stands for the folder of a source's embedded headers.
const HEADERS: &str = "headers";

/// What `prelude.h` puts before the name of a function that the C library has too.
const OWN: &str = "__own_";

/// The flags for LLVM assembly as Clang makes it.
const UNOPTIMISED: [&str; 4] = ["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"];

static ENABLES_CHANNELS: LazyLock<Regex> = LazyLock::new(|| {
    let names = CHANNEL_EXTENSIONS.join("|");
    Regex::new(&format!(r"(?m-u)^\s*#pragma\s+OPENCL\s+EXTENSION\s+({names})\s*:\s*enable")).expect("a valid pattern")
});

/// The compiler of the platform's programs.
pub struct Compiler {
    tools: Toolchain,
    namespace: Namespace,
    runtime: PathBuf,
}

pub(crate) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a [u8],
    /// Files that it may include, each with its text.
    pub headers: &'a [(PathBuf, Vec<u8>)],
    /// Where others are looked for.
    pub folder: &'a Path,
}

impl Compiler {
    /// Finds the tools, and the built-in functions in `cache`. If those have yet to be compiled, which takes a few
    /// seconds, it calls `on_build` first.
    pub fn new(cache: &Cache, on_build: &mut dyn FnMut()) -> Result<Self, Error> {
        let (tools, namespace) =
            (Toolchain::find(warpmesh_sw::Compiler::Clang, Target::Cluster)?, cache.namespace("opencl"));
        Ok(Self { runtime: runtime::find(&tools, &namespace, on_build)?, tools, namespace })
    }

    /// Builds a file with OpenCL's build `options`. Returns a binary for `clCreateProgramWithBinary`, and the warnings.
    pub fn build_file(&self, path: &Path, options: &[OsString]) -> Result<(Vec<u8>, String), Error> {
        let (text, here) = (fs::read(path).map_err(Error::at(path))?, Path::new("."));
        let beside = ["-I".as_ref(), path.parent().unwrap_or(here).as_os_str()];
        let words = beside.into_iter().chain(options.iter().map(OsString::as_os_str));
        let options = Options::from_words(words.map(|it| it.as_encoded_bytes()), here)?;
        let (unit, log) =
            self.compile(&Source { name: &path.to_string_lossy(), text: &text, headers: &[], folder: here }, &options)?;
        let binary = Binary { stage: Stage::Executable, units: vec![unit] };
        self.link(&link::Plan::new(&binary)?, RAM_BASE)?;
        Ok((binary::serialize(&binary), log))
    }

    pub(crate) fn namespace(&self) -> &Namespace {
        &self.namespace
    }

    /// Returns the build log too.
    pub(crate) fn compile(&self, source: &Source, options: &Options) -> Result<(Unit, String), Error> {
        let mut compilation = Compilation::new(self, source, options)?;
        let (expanded, _) = compilation.run(&["-E", "-w"], "")?;
        compilation.has_channels = ENABLES_CHANNELS.is_match(&expanded);
        let expanded = compilation.without_work_folder(&expanded);
        let parts = [self.runtime.as_os_str().as_encoded_bytes(), options.standard.as_bytes(), source.text, &expanded];
        let key = key(parts.into_iter().chain(options.flags.iter().map(|it| it.as_encoded_bytes())));
        if let Some(found) = self.namespace.read(&key).and_then(|bytes| binary::deserialize(&bytes)) {
            return Ok(found);
        }

        let (mut ir, log) = compilation.describe()?;
        compilation.macros = renaming_macros(&Assembly::new(&ir));
        if !compilation.macros.is_empty() {
            (ir, _) = compilation.describe()?;
        }
        let assembly = Assembly::new(&ir);
        let refuse = |reason: String| Error::Build(format!("{log}error: {reason}\n"));
        let (mut kernels, channels) = ir::read(&assembly).map_err(refuse)?;
        let object = compilation.object(&kernels)?;
        for kernel in &mut kernels {
            entries::place_parameters(&object, kernel)
                .ok_or_else(|| refuse(format!("cannot lay out the arguments of `{}`", kernel.name)))?;
        }
        let compiled = (Unit { object, kernels, channels, functions: calls::read(&assembly) }, log);
        // Keeping it only saves time.
        self.namespace.write(&key, &binary::serialize(&compiled)).ok();
        Ok(compiled)
    }
}

/// From Clang 21 a kernel is two functions, and `prelude.h` would give both one name. So a macro renames it instead.
fn renaming_macros(assembly: &Assembly) -> String {
    let kernels = assembly.functions().filter(Defined::is_kernel);
    kernels.filter_map(|it| Some(format!("#define {} {}\n", it.symbol.strip_prefix(OWN)?, it.symbol))).collect()
}

/// The passes over one source.
struct Compilation<'a> {
    compiler: &'a Compiler,
    source: &'a Source<'a>,
    options: &'a Options,
    work: Scratch,
    has_channels: bool,
    /// Definitions that come before the source.
    macros: String,
}

impl<'a> Compilation<'a> {
    fn new(compiler: &'a Compiler, source: &'a Source, options: &'a Options) -> Result<Self, Error> {
        let work = work_folder()?;
        // Of two with one name, the first counts.
        for (name, text) in source.headers.iter().rev() {
            let is_inside = name.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
            if name.file_name().is_none() || !is_inside {
                let rule = "must be a relative path without `..`";
                return Err(Error::Build(format!("error: the header's name `{}` {rule}\n", name.display())));
            }
            let path = work.path().join(HEADERS).join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::at(&path))?;
            fs::write(&path, text).map_err(Error::at(&path))?;
        }
        Ok(Self { compiler, source, options, work, has_channels: false, macros: String::new() })
    }

    /// The source as unoptimised LLVM assembly, and the build log.
    fn describe(&self) -> Result<(String, String), Error> {
        let flags = [&UNOPTIMISED[..], &["-cl-kernel-arg-info", "-gline-tables-only"]].concat();
        self.run(&flags, "").map(|(ir, log)| (String::from_utf8_lossy(&ir).into(), log))
    }

    /// The source compiled, with the entries of its kernels.
    fn object(&self, kernels: &[Signature]) -> Result<Vec<u8>, Error> {
        let (entries, flags) = (entries::source(kernels, &self.macros), ["-c", "-w", "-g", "-fstack-size-section"]);
        if kernels.iter().all(|it| it.parameters.len() <= entries::MOST_PARAMETERS) {
            return Ok(self.run(&flags, &entries)?.0);
        }
        let (ir, _) = self.run(&[&flags[..], &UNOPTIMISED].concat(), &entries)?;
        let path = self.work.path().join("input.ll");
        fs::write(&path, entries::without_large_kernels(&String::from_utf8_lossy(&ir))).map_err(Error::at(&path))?;
        Ok(execute(runtime::clang(&self.compiler.tools).args(flags).args(["-o", "-"]).arg(path), Error::Build)?.0)
    }

    /// Runs Clang on the source and `appendix`. Returns its output, and what it said.
    fn run(&self, flags: &[&str], appendix: &str) -> Result<(Vec<u8>, String), Error> {
        let Self { compiler: Compiler { tools, runtime, .. }, source, options, .. } = self;
        let (input, headers) = (self.work.path().join("input"), self.work.path().join(HEADERS));
        let name: String = source.name.bytes().map(|byte| format!("\\{byte:03o}")).collect();
        let text = source.text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(source.text);
        let whole = [format!("{}#line 1 \"{name}\"\n", self.macros).as_bytes(), text, appendix.as_bytes()].concat();

        let mut command = runtime::opencl_clang(tools);
        command.stdin(fs::write(&input, whole).and_then(|()| File::open(&input)).map_err(Error::at(&input))?);
        command.current_dir(source.folder).args(["-D__OPENCL_VERSION__=120", "-fdebug-compilation-dir=."]);
        command.args(CHANNEL_EXTENSIONS.map(|name| format!("-D{name}")));
        // Kernels say `inline` and expect a definition. `printf` must stay itself, as the C library's has no console.
        command
            .args(["-fgnu89-inline", "-fno-builtin", "-fno-optimize-sibling-calls", "-include"])
            .arg(runtime.join("prelude.h"));
        if self.has_channels {
            // A channel is a variable at program scope. OpenCL C 3.0 with this one feature is 1.2 with those.
            command.args(["-cl-std=CL3.0", "-Xclang", "-cl-ext=+__opencl_c_program_scope_global_variables"]);
            command.args(["-Wno-ignored-pragmas", "-include"]).arg(runtime.join("channels.h"));
        } else {
            command.arg(options.standard);
        }
        if flags.contains(&"-c") {
            command.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).arg(runtime.join(runtime::BUILTINS));
        }
        let remapped = ["-ffile-prefix-map=".as_ref(), headers.as_os_str(), "=".as_ref(), HEADERS.as_ref()];
        command.arg(OsString::from_iter(remapped));
        command.arg("-I").arg(headers).args(&options.flags).args(flags).args(["-o", "-", "-"]);
        let tidy = |said: String| String::from_utf8_lossy(&self.without_work_folder(said.as_bytes())).into_owned();
        execute(&mut command, |said| Error::Build(tidy(said))).map(|(output, said)| (output, tidy(said)))
    }

    fn without_work_folder(&self, text: &[u8]) -> Vec<u8> {
        let folder = regex::escape(&format!("{}/", self.work.path().display()));
        Regex::new(&folder).expect("an escaped pattern").replace_all(text, b"").into()
    }
}

fn work_folder() -> Result<Scratch, Error> {
    Scratch::new().map_err(Error::at(std::env::temp_dir()))
}

/// Runs a tool. Returns its output, and what it said.
fn execute(command: &mut Command, refusal: impl FnOnce(String) -> Error) -> Result<(Vec<u8>, String), Error> {
    let output = command.output().map_err(Error::at(command.get_program()))?;
    match (output.status.success(), String::from_utf8_lossy(&output.stderr).into_owned()) {
        (true, said) => Ok((output.stdout, said)),
        (false, said) if said.is_empty() => {
            Err(refusal(format!("{} ended with {}\n", command.get_program().display(), output.status)))
        }
        (false, said) => Err(refusal(said)),
    }
}
