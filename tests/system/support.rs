//! Runs the binary in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;
pub use warpmesh_testing::{repository, shared_input};

use crate::matrix::Matrix;

/// Small hardware that is quick to build, for tests of the rtl engine that do not need a preset.
pub const TINY: &str = "--set dim=2";

/// Waits until `look`, given the id of `child`, finds something. The child must not end first.
pub fn wait_for<T>(child: &mut Child, look: impl Fn(u32) -> Option<T>) -> T {
    loop {
        if let Some(found) = look(child.id()) {
            return found;
        }
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Sends a signal to `child` alone, and waits for it.
pub fn signal(child: &mut Child, name: &str) -> ExitStatus {
    Ran::of(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())])).succeeds();
    child.wait().unwrap()
}

/// A process that has ended counts as gone, whether or not its parent has noticed.
pub fn is_alive(pid: u32) -> bool {
    procfs::process::Process::new(pid as i32).is_ok_and(|it| it.is_alive())
}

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
        Ran::of(folder.tool("sh", "-c").arg(script).arg(repository())).succeeds();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    /// Writes a shell script. A child process does it, because a file cannot be run while it is open for writing, and
    /// another test's fork could inherit it open from this process.
    pub fn write_script(&self, name: &str, body: &str) -> &Self {
        let write = r##"printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod +x "$0""##;
        Ran::of(self.tool("sh", "-c").args([write, name, body])).succeeds();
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

    #[track_caller]
    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    #[track_caller]
    pub fn matrix(&self, name: &str) -> Matrix {
        Matrix::from_npy(&self.read(name)).1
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

    pub fn command(&self, arguments: &str) -> Command {
        self.tool(env!("CARGO_BIN_EXE_warpmesh"), arguments)
    }

    /// Like [`Self::command`], even if whoever runs the tests ignores some signals, as warpmesh then would too.
    pub fn interruptible(&self, arguments: &str) -> Command {
        let mut command = self.tool("env", "--default-signal");
        command.arg(env!("CARGO_BIN_EXE_warpmesh")).args(arguments.split_whitespace());
        command
    }

    pub fn warpmesh(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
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
