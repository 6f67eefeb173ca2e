//! A temporary folder, and the programs that run in it.

#![allow(missing_docs, clippy::new_without_default)]

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// An empty working directory.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds one file.
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, contents);
        folder
    }

    /// A git repository with the files of this one as they now are, committed or not.
    pub fn copy_of_repository() -> Self {
        let script = r#"git -C "$0" ls-files -z --cached --others --exclude-standard |
            tar -C "$0" --null --ignore-failed-read -T - -cf - | tar -xf - &&
            git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm copy"#;
        let folder = Self::new();
        folder.shell(script, &[&crate::repository()]).succeeds();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn link(&self, name: &str, to: impl AsRef<Path>) -> &Self {
        std::os::unix::fs::symlink(to, self.path(name)).unwrap();
        self
    }

    /// Writes a shell script. A child process does it, because a file cannot be run while it is open for writing, and
    /// another test's fork could inherit it open from this process.
    pub fn write_script(&self, name: &str, body: &str) -> &Self {
        let write = r##"printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod +x "$0""##;
        self.shell(write, &[&name, &body]).succeeds();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The names in the folder, hidden ones too, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Any program, to be run in this folder, with arguments that are split at spaces.
    pub fn tool(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    pub fn run(&self, program: &str, arguments: &str) -> Ran {
        Ran::of(&mut self.tool(program, arguments))
    }

    /// Runs a shell script, whose `$0`, `$1` and so on are `arguments`.
    pub fn shell(&self, script: &str, arguments: &[&dyn AsRef<OsStr>]) -> Ran {
        Ran::of(self.tool("sh", "-ec").arg(script).args(arguments))
    }

    /// Fails on any of Verilator's warnings.
    #[track_caller]
    pub fn lint(&self, arguments: &str) {
        let verilator = std::env::var("WARPMESH_VERILATOR").unwrap_or("verilator".into());
        self.run(&verilator, &format!("--lint-only -Wall {arguments}")).succeeds();
    }
}

/// A command that has ended.
#[must_use]
pub struct Ran {
    command: String,
    status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
        Self { command: format!("{command:?}"), status: output.status.code(), stdout, stderr }
    }

    /// Asserts the exit status, and that standard error has each of `words`.
    #[track_caller]
    pub fn ends(&self, status: i32, words: &[&str]) -> &Self {
        let Self { command, stderr, .. } = self;
        assert_eq!(self.status, Some(status), "{command}\n{stderr}");
        for word in words {
            assert!(stderr.contains(word), "no `{word}` from {command}\n{stderr}");
        }
        self
    }

    #[track_caller]
    pub fn succeeds(&self) -> &Self {
        self.ends(0, &[])
    }

    /// Asserts that `gemm` ran, and found its own result exact.
    #[track_caller]
    pub fn is_exact(&self) {
        self.ends(0, &["C matches the reference bit for bit"]);
    }

    /// Asserts a refusal that has each of `words`, and no output.
    #[track_caller]
    pub fn refuses(&self, words: &[&str]) {
        assert_eq!(self.ends(2, words).stdout, "");
    }
}
