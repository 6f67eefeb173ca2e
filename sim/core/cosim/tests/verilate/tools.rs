//! Tools that are missing, old or failing.

use std::path::{Path, PathBuf};
use std::process::Command;

use warpmesh_cosim::{Builder, Error};
use warpmesh_tools::Error::{CacheFull, TooOld};

use crate::{counter, design};

/// A program that runs `body`. A child process writes it, because a file cannot be run while it is open for writing,
/// and another test's fork could inherit it open from this process.
fn script(folder: &Path, body: &str) -> PathBuf {
    let path = folder.join("tool");
    let mut shell = Command::new("sh");
    shell.args(["-c", r##"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""##]).arg(&path).arg(body);
    assert!(shell.status().unwrap().success());
    path
}

fn failure(choose: impl FnOnce(Builder, PathBuf) -> Builder, body: &str) -> Error {
    let folder = tempfile::tempdir().unwrap();
    let builder = choose(Builder::default().cache(folder.path()), script(folder.path(), body));
    builder.build(&counter()).unwrap_err()
}

#[test]
fn a_missing_tool_is_named_with_its_package() {
    let error = Builder::default().verilator("no-such-verilator").build(&counter()).unwrap_err();
    assert!(error.to_string().contains("`sudo apt-get install verilator`"), "{error}");
    let error = Builder::default().compiler("/no/such/compiler").build(&counter()).unwrap_err();
    assert!(error.to_string().contains("`sudo apt-get install g++`"), "{error}");
}

#[test]
fn old_tools_are_refused() {
    let error = failure(Builder::verilator, "echo Verilator 4.228 2022-10-01 rev v4.228");
    assert!(error.to_string().contains("version 4.228, and 5.006 or later"), "{error}");
    let error = failure(Builder::compiler, "echo 'g++ (GCC) 4.8.5 20150623'");
    assert!(matches!(error, Error::Tools(TooOld { variable: "WARPMESH_CXX", .. })), "{error}");
}

#[test]
fn another_program_is_not_taken_for_verilator() {
    let error = failure(Builder::verilator, "echo Icarus Verilog version 11.0");
    assert!(error.to_string().contains("it is not Verilator"), "{error}");
}

#[test]
fn a_compiler_that_runs_out_of_space_blames_the_cache() {
    let error = failure(Builder::compiler, "echo g++ 12.2; echo No space left on device >&2; exit 1");
    assert!(matches!(error, Error::Tools(CacheFull { .. })), "{error}");
}

#[test]
fn bad_verilog_gives_verilators_message() {
    let bad = design("bad", "module bad(output y); absent part(.y(y)); endmodule", &[], &[("y", 1)]);
    let error = Builder::default().build(&bad).unwrap_err();
    assert!(matches!(&error, Error::ToolFailed { output, .. } if output.contains("'absent'")), "{error}");
}

#[test]
fn a_port_list_that_would_overrun_the_model_is_refused() {
    let mut wrong = counter();
    wrong.ports[2].width = 128;
    let error = Builder::default().quick(true).build(&wrong).unwrap_err();
    assert!(error.to_string().contains("wrong about the width of step"), "{error}");
}
