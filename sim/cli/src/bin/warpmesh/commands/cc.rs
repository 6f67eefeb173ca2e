//! `warpmesh cc`, and the compiling that other commands do.

use std::path::{Path, PathBuf};

use anyhow::Result;
use warpmesh::Config;
use warpmesh_sw::{Options, Target};

use crate::Status;
use crate::arguments::{Cc, Compilation};
use crate::output::Outputs;
use crate::terminal::say;

pub fn execute(arguments: &Cc) -> Result<Status> {
    let config = arguments.configuration.resolve()?;
    let mut outputs = Outputs::sparing(&arguments.files);
    let out = outputs.claim_if(arguments.out.as_ref())?;
    if let Some(folder) = &arguments.headers {
        outputs.write_folder(folder, &device_files(&config, Path::new(""))?)?;
    }
    if let Some(out) = out {
        let elf = arguments.compilation.compile(&config, &arguments.files, arguments.target)?;
        out.write(|out| out.write_all(&elf))?;
    }
    Ok(Status::Success)
}

/// The headers, the runtime and the kernels, each beside its path under `prefix`.
pub fn device_files(config: &Config, prefix: &Path) -> Result<Vec<(PathBuf, String)>> {
    let tree = tempfile::tempdir()?;
    warpmesh_sw::write_tree(config, tree.path())?;
    let (mut pending, mut files) = (vec![tree.path().to_owned()], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in path.read_dir()? {
                pending.push(entry?.path());
            }
        } else {
            files.push((prefix.join(path.strip_prefix(tree.path())?), std::fs::read_to_string(&path)?));
        }
    }
    Ok(files)
}

impl Compilation {
    pub fn options(&self, target: Option<Target>) -> Options {
        let mut options = Options::default();
        options.compiler = self.compiler.unwrap_or_default();
        options.optimization = self.optimization.unwrap_or_default();
        options.target = target.unwrap_or_default();
        options.defines = self.define.clone();
        options.include_dirs = self.include.clone();
        options.flags = self.cflag.clone();
        options
    }

    /// Builds an ELF file, and passes on the compiler's warnings.
    pub fn compile(&self, config: &Config, sources: &[PathBuf], target: Option<Target>) -> Result<Vec<u8>> {
        let image = warpmesh_sw::compile(config, sources, &self.options(target))?;
        if !image.warnings.is_empty() {
            say!("{}", image.warnings.trim_end());
        }
        Ok(image.elf)
    }
}
