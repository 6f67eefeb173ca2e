//! Links a program's objects with the libraries.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Build;
use crate::toolchain::library_flags;
use crate::{Compiler, Error, tree};

impl Build<'_> {
    pub(super) fn link(&self, objects: &[PathBuf], output: &Path) -> Result<String, Error> {
        let mut command = Command::new(&self.tools.linker);
        let linker_flag = |flag: &str| match self.options.compiler {
            Compiler::Clang => flag.to_owned(),
            Compiler::Gcc => format!("-Wl,{flag}"),
        };
        match self.options.compiler {
            // Nothing protects memory here, and LLD would insist on an order of sections for the sake of it.
            Compiler::Clang => command.args(["-z", "norelro"]),
            Compiler::Gcc => command.args(library_flags(self.options.target)).arg("-nostdlib"),
        };
        command.arg("-T").arg(self.path(tree::linker_script(self.options.target))).arg(linker_flag("--gc-sections"));
        // They tell `--check` which variable each pointer comes from.
        command.arg(linker_flag("--emit-relocs"));
        command.args(objects).arg(linker_flag("--start-group")).args(&self.tools.libraries);
        command.arg(linker_flag("--end-group")).arg("-o").arg(output);
        self.execute(command, |diagnostics| Error::Link { diagnostics })
    }
}
