//! Compiles and links a program. Each build has a temporary folder of its own, and leaves no trace of it in the image.

mod images;
mod inputs;
mod link;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fs};

use rayon::prelude::*;
use warpmesh_isa::Config;
use warpmesh_isa::debug_info::BUNDLE_ROOT;
use warpmesh_tools::{Cache, Namespace, Scratch, identity, key};

pub use self::inputs::{Sources, inputs};
use crate::language::Language;
use crate::toolchain::{CxxLibrary, HEADER_VARIABLES, Toolchain, files_under};
use crate::{Compiler, Error, Options, Target, tree};

/// A tail call into the C library would leave a finding there without the user's line.
const WHOLE_CALLS: &str = "-fno-optimize-sibling-calls";

/// Debug information for lines alone. Following the variables through inlined code takes Clang a third of its time.
const ONLY_LINES: &str = "-g1";

/// A linked program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Image {
    /// The ELF file, with debug information. The bundled files are named there as if under `/warpmesh`.
    pub elf: Vec<u8>,
    /// What the compiler and linker had to say; usually nothing.
    pub warnings: String,
}

/// Builds `sources` and the runtime into one program for `config`. The same inputs give the same bytes.
pub fn compile(config: &Config, sources: &[impl AsRef<Path>], options: &Options) -> Result<Image, Error> {
    let sources: Vec<_> = sources.iter().map(|path| Source::new(path.as_ref())).collect::<Result<_, _>>()?;
    if sources.is_empty() {
        return Err(Error::NoSources);
    }
    Build::new(config, options, Setup::find(options)?)?.run(&sources)
}

/// Builds a kernel from the bundled tree.
pub(crate) fn compile_bundled(config: &Config, kernel: &str, options: &Options) -> Result<Image, Error> {
    images::cached(config, options, &[(kernel, "")], |build| build.run(&[Source::new(&build.path(kernel))?]))
}

/// As [`compile`], for sources that are given as a plain file name and a text. They should include only bundled
/// headers, because their objects are kept in the cache. Their variables get no debug information.
pub fn compile_generated(config: &Config, files: &[(String, String)], options: &Options) -> Result<Image, Error> {
    let options = Options { flags: [&[ONLY_LINES.into()], &options.flags[..]].concat(), ..options.clone() };
    let files = Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text)));
    images::cached(config, &options, &files, |build| {
        let write = |&(name, text): &(&str, &str)| {
            let path = build.path(name);
            fs::write(&path, text).map_err(Error::at(&path)).and_then(|()| Source::new(&path))
        };
        build.run(&files.iter().map(write).collect::<Result<Vec<_>, _>>()?)
    })
}

struct Source {
    path: PathBuf,
    language: Language,
}

impl Source {
    fn new(path: &Path) -> Result<Self, Error> {
        let language = Language::of(path).ok_or_else(|| Error::UnknownLanguage(path.into()))?;
        fs::read(path).map_err(Error::at(path))?;
        Ok(Self { path: path.into(), language })
    }
}

/// A toolchain that has been found.
struct Setup {
    tools: Toolchain,
    /// Changes with its compiler and its C library.
    digest: String,
}

impl Setup {
    fn find(options: &Options) -> Result<Self, Error> {
        let names_a_macro = |text: &str| text.starts_with(|first: char| first.is_alphabetic() || first == '_');
        if let Some(bad) = options.defines.iter().find(|text| !names_a_macro(text)) {
            return Err(Error::BadDefinition(bad.clone()));
        }
        let tools = Toolchain::find(options.compiler, options.target)?;
        let files = [&tools.compiler, &tools.libraries[0]].into_iter().cloned();
        Ok(Self { digest: key(files.chain(files_under(&tools.headers)).map(|it| identity(&it))), tools })
    }
}

struct Build<'a> {
    options: &'a Options,
    tools: Toolchain,
    /// As [`Setup::digest`].
    tools_digest: String,
    /// The extensions for 16-bit floats that the compiler knows, as `-march` spells them.
    float16: &'static str,
    /// Looked for when a source needs it.
    cxx: OnceLock<CxxLibrary>,
    folder: Scratch,
    /// The digest of what the folder holds.
    tree: String,
    /// The objects of bundled sources. They only save time, so a cache that cannot be used is no error.
    objects: Option<Namespace>,
}

impl<'a> Build<'a> {
    fn new(config: &Config, options: &'a Options, Setup { tools, digest }: Setup) -> Result<Self, Error> {
        let folder = Scratch::new().map_err(Error::at(env::temp_dir()))?;
        tree::write_bundled(config, folder.path())?;
        let objects = Cache::of_user().ok().map(|cache| cache.namespace("objects"));
        let float16 = if tools.knows_bfloat(options.compiler) { "_zfh_zfbfmin" } else { "_zfh" };
        Ok(Self {
            options,
            tools,
            tools_digest: digest,
            float16,
            cxx: OnceLock::new(),
            folder,
            tree: tree::digest(config),
            objects,
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn cxx(&self) -> Result<&CxxLibrary, Error> {
        match self.cxx.get() {
            Some(library) => Ok(library),
            None => CxxLibrary::find(&self.tools.gcc).map(|library| self.cxx.get_or_init(|| library)),
        }
    }

    fn run(&self, sources: &[Source]) -> Result<Image, Error> {
        let runtime = tree::runtime_sources(self.options.target).map(|name| Source::new(&self.path(name)));
        let runtime: Vec<_> = runtime.collect::<Result<_, _>>()?;
        let (user_flags, runtime_flags) = (self.user_flags(), ["-O2", "-Wall", "-Wextra"].map(OsString::from));
        let jobs = sources.iter().map(|source| (source, &user_flags[..]));
        let jobs: Vec<_> = jobs.chain(runtime.iter().map(|source| (source, &runtime_flags[..]))).collect();
        let objects: Vec<_> = (0..jobs.len()).map(|index| self.path(&format!("{index}.o"))).collect();

        let jobs = jobs.into_par_iter().zip(&objects);
        let said: Vec<_> = jobs.map(|((source, flags), object)| self.compile(source, flags, object)).collect();
        let mut warnings: String = said.into_iter().collect::<Result<_, _>>()?;
        let output = self.path("program.elf");
        warnings += &self.link(&objects, &output)?;
        Ok(Image { elf: fs::read(&output).map_err(Error::at(&output))?, warnings })
    }

    fn user_flags(&self) -> Vec<OsString> {
        let Options { optimization, defines, include_dirs, flags, .. } = self.options;
        let mut all = vec![format!("-O{optimization}").into(), WHOLE_CALLS.into()];
        all.extend(defines.iter().map(|text| format!("-D{text}").into()));
        all.extend(include_dirs.iter().flat_map(|folder| ["-I".into(), as_operand(folder).into()]));
        all.extend(flags.iter().map(OsString::from));
        all
    }

    /// Compiles a source, unless it is a bundled one whose object is in the cache.
    fn compile(&self, source: &Source, flags: &[OsString], object: &Path) -> Result<String, Error> {
        let (mut command, mut entry) = (self.compiler(source, flags)?, None);
        command.arg("-c");
        if source.path.starts_with(self.folder.path()) && flags.iter().all(|flag| is_self_contained(flag)) {
            // Debug information names the working folder, which is then the same in every build.
            command.current_dir(self.folder.path());
            let folder = self.folder.path().to_string_lossy();
            let recipe: String =
                (command.get_args().map(|it| it.to_string_lossy().replace(&*folder, "") + "\0")).collect();
            let is_portable = source.path.starts_with(self.path(tree::PORTABLE));
            let tree = if is_portable { &tree::embedded_digest() } else { &self.tree };
            let cxx = match source.language {
                Language::Cpp => self.cxx()?.digest(),
                Language::C | Language::Assembly => String::new(),
            };
            let text = key([fs::read(&source.path).map_err(Error::at(&source.path))?]);
            let name = key([tree, &text, &recipe, &self.tools_digest, &cxx]);
            entry = self.objects.as_ref().map(|namespace| (namespace, name));
        }
        if let Some(bytes) = entry.as_ref().and_then(|(namespace, name)| namespace.read(name)) {
            return fs::write(object, bytes).map(|()| String::new()).map_err(Error::at(object));
        }
        command.arg("-o").arg(object);
        let said = self.execute(command, |diagnostics| Error::Compile { file: source.path.clone(), diagnostics })?;
        if let Some((namespace, name)) = entry.filter(|_| said.is_empty()) {
            namespace.write(&name, &fs::read(object).map_err(Error::at(object))?).ok();
        }
        Ok(said)
    }

    /// The command that reads a source, but for what it is to make of it.
    fn compiler(&self, source: &Source, flags: &[OsString]) -> Result<Command, Error> {
        let mut command = Command::new(&self.tools.compiler);
        // These are meant for the user's sources, or more likely for the host's.
        for variable in HEADER_VARIABLES.iter().filter(|_| source.path.starts_with(self.folder.path())) {
            command.env_remove(variable);
        }
        let (triple, base, machine) = match self.options.target {
            Target::Cluster => ("--target=riscv32-unknown-elf", "rv32imaf", ["-mabi=ilp32f", "-mcmodel=medlow"]),
            Target::Hart => ("--target=riscv64-unknown-elf", "rv64gc", ["-mabi=lp64d", "-mcmodel=medany"]),
        };
        if self.options.compiler == Compiler::Clang {
            command.args([triple, "-nostdlibinc", "-Qunused-arguments"]);
        }
        command.arg(format!("-march={base}{}", self.float16)).arg("-DWM_ZFBFMIN");
        command.args(machine).args(source.language.flags());
        command.args(["-g", "-ffunction-sections", "-fdata-sections", "-ftls-model=local-exec", "-fno-math-errno"]);
        // The console takes a message from the print buffer when its NUL is stored, and an inlined `sprintf` may
        // store that first.
        command.args(["-fno-builtin-sprintf", "-fno-builtin-snprintf"]);
        // `--check` follows each pointer from the variable that its relocation names, so each needs its own.
        match self.options.compiler {
            Compiler::Clang => command.args(["-mllvm", "-enable-global-merge=false"]),
            Compiler::Gcc => command.arg("-fno-section-anchors"),
        };
        // GCC passes only the second of these on to the assembler.
        for flag in ["-ffile-prefix-map=", "-fdebug-prefix-map="] {
            let parts = [flag.as_ref(), self.folder.path().as_os_str(), "=".as_ref(), BUNDLE_ROOT.as_ref()];
            command.arg(OsString::from_iter(parts));
        }
        // The operator library is compiled with its callers, whose constants then fold into it. Link-time optimisation
        // would also fold the variables that the host loads by name.
        command.arg("-DWM_UNITY_BUILD").args(flags);
        command.arg("-I").arg(self.path("include")).arg("-I").arg(self.path("lib"));
        if let Language::Cpp = source.language {
            command.arg("-I").arg(self.path("c++"));
            let CxxLibrary { common, host } = self.cxx()?;
            command.arg("-isystem").arg(common).arg("-isystem").arg(host);
        }
        command.arg("-isystem").arg(&self.tools.headers);
        command.arg(as_operand(&source.path));
        Ok(command)
    }

    /// Runs a tool, and returns what it said.
    fn execute(&self, mut command: Command, refusal: impl FnOnce(String) -> Error) -> Result<String, Error> {
        command.env("TMPDIR", self.folder.path()).stdin(Stdio::null());
        let output = command.output().map_err(Error::at(command.get_program()))?;
        let said = String::from_utf8_lossy(&output.stderr).replace(&*self.folder.path().to_string_lossy(), BUNDLE_ROOT);
        if output.status.success() {
            return Ok(said);
        }
        self.tools.check_versions(self.options.compiler)?;
        match said.trim_end() {
            "" => Err(refusal(format!("{} ended with {}", command.get_program().display(), output.status))),
            words => Err(refusal(words.into())),
        }
    }
}

/// Whether the options are sure to bring in no file, so that a program built with them can be kept.
pub fn is_closed(options: &Options) -> bool {
    options.include_dirs.is_empty() && options.flags.iter().all(|it| is_self_contained(it.as_ref()))
}

/// Whether a compiler's flag is sure to bring in no file.
fn is_self_contained(flag: &OsStr) -> bool {
    let is_plain = |flag: &str| ["-O", "-D", "-W"].iter().any(|it| flag.starts_with(it)) && !flag.contains(',');
    flag == WHOLE_CALLS || flag == ONLY_LINES || flag.to_str().is_some_and(is_plain)
}

/// A path spelt so that a compiler cannot take it for an option, a response file or a place in its system root.
fn as_operand(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes().first() {
        None | Some(b'-' | b'@' | b'=' | b'$') => Path::new(".").join(path),
        Some(_) => path.into(),
    }
}
