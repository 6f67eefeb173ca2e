//! What went into a result, and whether that has changed since.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use warpmesh_library::infer::Network;
use warpmesh_library::sw::toolchain::Toolchain;
use warpmesh_library::sw::{Compiler, Options, Sources, Target};
use warpmesh_library::{Config, VERILATOR, find_host_compiler};
use warpmesh_tools::{identity, key};

use crate::Task;

/// What a task uses besides the files that it names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Needs {
    /// The programs that it runs.
    pub tools: BTreeSet<Tools>,
    /// What it compiles.
    pub build: Option<(Config, Sources, Options)>,
    /// The ONNX file that it reads, which may name others.
    pub network: Option<PathBuf>,
}

/// External programs that work together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tools {
    /// A compiler of device programs, with its linker and libraries.
    Device(Compiler, Target),
    /// Verilator and the host's C++ compiler.
    Rtl,
    /// Yosys.
    Synthesis,
    /// nextpnr.
    Routing,
}

impl Tools {
    /// Changes when any of them is replaced, installed or removed.
    fn digest(self) -> String {
        use warpmesh_library::fpga::Tool;
        let programs = match self {
            Self::Device(compiler, target) => {
                return Toolchain::find(compiler, target).map(|it| it.digest()).unwrap_or_default();
            }
            Self::Rtl => vec![VERILATOR.find().ok(), find_host_compiler().ok()],
            Self::Synthesis => vec![Tool::yosys().ok().map(|it| it.program().into())],
            Self::Routing => vec![Tool::nextpnr().ok().map(|it| it.program().into())],
        };
        // Most of these are scripts, which stay the same when what they start is replaced.
        let describe = |program: &PathBuf| {
            let answer = Command::new(program).arg("--version").env("LC_ALL", "C").stdin(Stdio::null()).output();
            [identity(program).into_bytes(), answer.map(|it| [it.stdout, it.stderr].concat()).unwrap_or_default()]
        };
        let root = env::var_os("VERILATOR_ROOT").filter(|_| self == Self::Rtl).map(|it| it.into_encoded_bytes());
        key(programs.iter().flatten().flat_map(describe).chain(root))
    }
}

/// All that went into a result but its command. Many results have the same.
#[derive(Serialize, Deserialize)]
pub(crate) struct Provenance {
    /// The digest of `warpmesh`.
    program: String,
    tools: Vec<(Tools, String)>,
    /// The digest of each file, or none where there was no file. Relative paths start from the tasks' working folder.
    files: BTreeMap<PathBuf, Option<String>>,
}

/// Changes whenever a file does, even if it is then changed back.
type Stamp = (u64, u64, i64, i64);

fn stamp(file: &fs::Metadata) -> Stamp {
    (file.ino(), file.len(), file.ctime(), file.ctime_nsec())
}

/// The files and the tools as this host has them. Each is read once, or again if it has changed.
pub(crate) struct Host {
    program: PathBuf,
    origin: PathBuf,
    tools: Mutex<BTreeMap<Tools, String>>,
    files: Mutex<HashMap<PathBuf, (Stamp, String)>>,
}

impl Host {
    pub fn new(program: &Path, origin: &Path) -> Self {
        Self { program: program.into(), origin: origin.into(), tools: Mutex::default(), files: Mutex::default() }
    }

    /// What names a task's folder: all that is known of it without running the preprocessor.
    pub fn key(&self, task: &Task, needs: &Needs) -> String {
        let files = [self.program.clone()].into_iter().chain(self.named_files(task));
        let digests = files.map(|it| self.file(&it).ok().flatten().unwrap_or_default());
        key(task.0.iter().cloned().chain(digests).chain(needs.tools.iter().map(|it| self.tools(*it))))
    }

    /// What would go into a task's result now, unless some of that cannot be found or read.
    pub fn trace(&self, task: &Task, needs: &Needs) -> Option<Provenance> {
        let mut paths = match &needs.build {
            Some((config, sources, options)) => {
                warpmesh_library::sw::inputs(config, sources, options, &self.origin).ok()??
            }
            None => BTreeSet::new(),
        };
        paths.extend(self.named_files(task));
        for network in needs.network.iter().map(|it| self.origin.join(it)).filter(|it| it.is_file()) {
            paths.extend(Network::weight_files(&network).map(|it| it.strip_prefix(&self.origin).unwrap_or(&it).into()));
        }
        Some(Provenance {
            program: self.file(&self.program).ok()??,
            tools: needs.tools.iter().map(|&it| (it, self.tools(it))).collect(),
            files: paths.into_iter().map(|path| self.file(&path).ok().map(|it| (path, it))).collect::<Option<_>>()?,
        })
    }

    /// Whether all is still as it was.
    pub fn confirms(&self, provenance: &Provenance) -> bool {
        let Provenance { program, tools, files } = provenance;
        self.file(&self.program).is_ok_and(|it| it.as_ref() == Some(program))
            && tools.iter().all(|(tools, digest)| self.tools(*tools) == *digest)
            && files.iter().all(|(path, digest)| self.file(path).is_ok_and(|it| it == *digest))
    }

    /// Differs from an earlier answer if any of the files was touched in between.
    pub fn stamps(&self, provenance: &Provenance) -> Vec<Option<Stamp>> {
        let stamp = |path| self.origin.join(path).metadata().ok().filter(|it| it.is_file()).map(|it| stamp(&it));
        provenance.files.keys().map(stamp).collect()
    }

    /// A file may be any word of a task, or follow any `=`, as in `--load=WHERE=FILE`.
    fn named_files(&self, task: &Task) -> Vec<PathBuf> {
        let tails = task.0.iter().flat_map(|word| word.match_indices('=').map(|at| &word[at.0 + 1..]));
        let names = task.0[1..].iter().map(String::as_str).chain(tails);
        names.filter(|name| self.origin.join(name).metadata().is_ok_and(|it| !it.is_dir())).map(Into::into).collect()
    }

    fn tools(&self, tools: Tools) -> String {
        self.tools.lock().expect("no holder panics").entry(tools).or_insert_with(|| tools.digest()).clone()
    }

    /// A file's digest, if there is one. A pipe or a device is an error, since it may give anything.
    fn file(&self, path: &Path) -> io::Result<Option<String>> {
        let path = self.origin.join(path);
        let Some(found) = path.metadata().ok().filter(|it| !it.is_dir()) else { return Ok(None) };
        if !found.is_file() {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        let mut known = self.files.lock().expect("no holder panics");
        if known.get(&path).is_none_or(|it| it.0 != stamp(&found)) {
            known.insert(path.clone(), (stamp(&found), key([fs::read(&path)?])));
        }
        Ok(Some(known[&path].1.clone()))
    }
}
