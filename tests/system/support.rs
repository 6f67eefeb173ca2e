//! Runs the binary in a folder of its own.

use std::borrow::Borrow;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

pub use warpmesh_testing::{Folder, Ran, repository, shared_input};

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

/// What these tests do in a [`Folder`], beyond what all do.
pub trait Warpmesh: Borrow<Folder> {
    fn command(&self, arguments: &str) -> Command {
        self.borrow().tool(env!("CARGO_BIN_EXE_warpmesh"), arguments)
    }

    /// Like [`Self::command`], even if whoever runs the tests ignores some signals, as warpmesh then would too.
    fn interruptible(&self, arguments: &str) -> Command {
        let mut command = self.borrow().tool("env", "--default-signal");
        command.arg(env!("CARGO_BIN_EXE_warpmesh")).args(arguments.split_whitespace());
        command
    }

    fn warpmesh(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Each command must be refused before anything is Verilated, and must leave the folder as it was.
    #[track_caller]
    fn refuses_each(&self, cases: &[(&str, &[&str])]) {
        let folder: &Folder = self.borrow();
        let contents = || folder.names().into_iter().map(|name| (folder.read(&name), name)).collect::<Vec<_>>();
        let before = contents();
        for (arguments, words) in cases {
            Ran::of(folder.command(arguments).env("WARPMESH_VERILATOR", "absent")).refuses(words);
            assert!(contents() == before, "{arguments} changed the folder");
        }
    }

    #[track_caller]
    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.borrow().read(name)).unwrap()
    }

    #[track_caller]
    fn matrix(&self, name: &str) -> Matrix {
        Matrix::from_npy(&self.borrow().read(name)).1
    }
}

impl Warpmesh for Folder {}
