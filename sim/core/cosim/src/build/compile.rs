//! Turns Verilog into a shared library, on every core.
//!
//! The compiler is called directly, because Verilator's makefile optimises for size and, in some distributions, names
//! a compiler that is not installed.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};
use std::{fs, io, thread};

use warpmesh_hdl::Design;
use warpmesh_tools::{Claim, Entry, Namespace, key};

use super::Progress;
use super::recipe::{self, Recipe, Runtime};
use super::tools::{COMPILER, Program, VERILATOR};
use crate::Error;

/// The name of the library in the build's folder.
pub(super) const LIBRARY: &str = "model.so";

/// Source that repays one more run of the compiler, which spends about a second on Verilator's headers.
const UNIT_BYTES: u64 = 300_000;

/// Compilers at once. Each may need several hundred megabytes.
const MAX_COMPILERS: usize = 8;

pub(super) struct Build<'a> {
    pub design: &'a Design,
    pub recipe: Recipe,
    pub verilator: &'a Program,
    pub compiler: &'a Program,
    pub namespace: &'a Namespace,
    pub claim: &'a Claim<'a>,
}

/// Source files that are compiled as one.
#[derive(Clone)]
struct Unit {
    files: Vec<String>,
    bytes: u64,
    flags: &'static [&'static str],
}

impl Build<'_> {
    /// Leaves [`LIBRARY`] in the claim's folder.
    pub fn run(&self, progress: &mut dyn FnMut(Progress)) -> Result<(), Error> {
        let folder = self.claim.folder();
        VERILATOR.check_version(&self.verilator.path)?;
        COMPILER.check_version(&self.compiler.path)?;
        let include = self.verilator.verilator_headers(folder)?;

        progress(Progress::Verilating);
        // Verilator keeps only one core busy.
        let runtime: Result<Vec<_>, Error> = thread::scope(|scope| {
            let compile = |part| self.compile_runtime(part, &include);
            let parts = scope.spawn(move || self.recipe.runtime().map(compile).collect::<Result<_, _>>());
            self.verilate()?;
            parts.join().expect("compiling does not panic")
        });
        let runtime = runtime?;

        let cores = thread::available_parallelism().map_or(1, usize::from).min(MAX_COMPILERS);
        let units = self.units(cores).map_err(|cause| self.claim.error(cause))?;
        let objects = [runtime, self.compile_all(&units, cores, &include, progress)?].concat();

        progress(Progress::Linking);
        let flags = recipe::LINK.iter().chain(&["-o", LIBRARY]).map(OsStr::new);
        self.compiler.run(folder, flags.chain(objects.iter().map(|object| object.as_os_str()))).map(drop)
    }

    fn verilate(&self) -> Result<(), Error> {
        let Self { design, claim, verilator, .. } = self;
        claim.write("design.v", &design.verilog)?;
        claim.write("sharing.vlt", self.recipe.directives(design))?;
        let warnings = verilator.run(claim.folder(), self.recipe.verilator_flags(design))?.stderr;
        // Such a block runs in some simulators and not in others. Not every Verilator has a flag to make this fatal.
        if let Some(at) = warnings.find("%Warning-ALWNEVER") {
            return Err(verilator.failure("an always block reads no signal", &warnings[at..]));
        }
        let class = fs::read_to_string(claim.folder().join("Vtop.h")).map_err(|cause| claim.error(cause))?;
        claim.write("design.h", recipe::design_header(&self.recipe.ports(design), &class))?;
        claim.write("model.h", recipe::MODEL_HEADER)?;
        Ok(claim.write("wrapper.cpp", recipe::WRAPPER)?)
    }

    /// Groups the C++ files by how often their code runs, and splits a group that is more than one core's share.
    fn units(&self, cores: usize) -> io::Result<Vec<Unit>> {
        let [mut hot, mut warm, mut trace, mut cold] = [const { Vec::new() }; 4];
        let gated = Vec::from_iter(self.design.hints.gated.iter().map(|it| format!("Vtop_{}_", it.clock.module)));
        for file in fs::read_dir(self.claim.folder())? {
            let file = file?;
            let name = file.file_name().to_string_lossy().into_owned();
            let group = match &name {
                name if !name.ends_with(".cpp") => continue,
                name if name.ends_with("__Slow.cpp") || name.contains("__Syms") => &mut cold,
                name if name.contains("__Trace") => &mut trace,
                name if gated.iter().any(|it| name.starts_with(it)) => &mut warm,
                _ => &mut hot,
            };
            group.push((file.metadata()?.len(), name));
        }
        let bytes: u64 = [&hot, &warm, &trace, &cold].into_iter().flatten().map(|file| file.0).sum();
        if self.recipe.quick && bytes < UNIT_BYTES {
            return Ok(partition([hot, trace, cold].concat(), UNIT_BYTES, self.recipe.hot_flags()));
        }
        let groups =
            [(hot, self.recipe.hot_flags()), (warm, recipe::WARM), (trace, recipe::TRACE), (cold, recipe::COLD)];
        let share = UNIT_BYTES.max(bytes / cores as u64);
        let mut units = Vec::from_iter(groups.into_iter().flat_map(|(files, flags)| partition(files, share, flags)));
        // The slowest go first, so that the cores finish together.
        units.sort_by_key(|unit| Reverse((unit.flags != recipe::COLD, unit.bytes)));
        Ok(units)
    }

    /// Compiles the units in order on `cores` threads, and returns their object files in the same order.
    fn compile_all(
        &self,
        units: &[Unit],
        cores: usize,
        include: &Path,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Vec<PathBuf>, Error> {
        let total = units.len();
        let queue = Mutex::new(units.iter().enumerate());
        let next = || queue.lock().unwrap().next();
        progress(Progress::Compiling { done: 0, total });
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for sender in vec![sender; cores] {
                scope.spawn(move || {
                    // Sending fails once an error has ended the build.
                    while let Some((index, unit)) = next()
                        && sender.send((index, self.compile(index, unit, include))).is_ok()
                    {}
                });
            }
            let mut objects = vec![PathBuf::new(); total];
            for (done, (index, object)) in (1..).zip(results) {
                objects[index] = object?;
                progress(Progress::Compiling { done, total });
            }
            Ok(objects)
        })
    }

    fn compile(&self, index: usize, unit: &Unit, include: &Path) -> Result<PathBuf, Error> {
        let source: String = unit.files.iter().map(|file| format!("#include \"{file}\"\n")).collect();
        let flags = [unit.flags, &self.recipe.macros()].concat();
        self.run_compiler(self.claim, &format!("unit{index}"), &source, &flags, include).map(PathBuf::from)
    }

    fn compile_runtime(&self, part: &Runtime, include: &Path) -> Result<PathBuf, Error> {
        let origin = [&*self.verilator.identity, &self.compiler.identity, part.source];
        let key = key([&origin, part.flags, recipe::COMPILE, &[&include.to_string_lossy()]].concat());
        match self.namespace.entry(&format!("{}-{key}.o", part.name), || ())? {
            Entry::Present(object) => Ok(object),
            Entry::Absent(claim) => {
                let object = self.run_compiler(&claim, part.name, part.source, part.flags, include)?;
                Ok(claim.publish(&object)?)
            }
        }
    }

    /// Returns the name of the object file in the claim's folder.
    fn run_compiler(
        &self,
        claim: &Claim,
        stem: &str,
        source: &str,
        flags: &[&str],
        include: &Path,
    ) -> Result<String, Error> {
        let (file, object) = (format!("{stem}.cc"), format!("{stem}.o"));
        claim.write(&file, source)?;
        let (dpi, rest) = (include.join("vltstd"), [&file, "-o", &object]);
        let headers = [OsStr::new("-I"), include.as_os_str(), OsStr::new("-I"), dpi.as_os_str()];
        let arguments = recipe::COMPILE.iter().chain(flags).chain(&rest).map(OsStr::new).chain(headers);
        self.compiler.run(claim.folder(), arguments).map(|_| object)
    }
}

/// Divides files, given as (bytes, name), into units of about equal size, which is at most about `share`.
fn partition(mut files: Vec<(u64, String)>, share: u64, flags: &'static [&'static str]) -> Vec<Unit> {
    let count = files.iter().map(|file| file.0).sum::<u64>().div_ceil(share) as usize;
    let mut units = vec![Unit { files: Vec::new(), bytes: 0, flags }; count.max(1).min(files.len())];
    files.sort_by(|a, b| (Reverse(a.0), &a.1).cmp(&(Reverse(b.0), &b.1)));
    for (bytes, name) in files {
        let lightest = units.iter_mut().min_by_key(|unit| unit.bytes).expect("there is a unit if there is a file");
        lightest.bytes += bytes;
        lightest.files.push(name);
    }
    units
}
