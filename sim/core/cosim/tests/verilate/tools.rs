//! Tools that are missing, old or failing.

use std::path::PathBuf;

use warpmesh_cosim::{Builder, Error};
use warpmesh_testing::Folder;
use warpmesh_tools::Error::{CacheFull, TooOld};

use crate::{counter, design};

fn failure(choose: impl FnOnce(Builder, PathBuf) -> Builder, body: &str) -> Error {
    let folder = Folder::new();
    let builder = choose(Builder::default().cache(folder.path("")), folder.write_script("tool", body).path("tool"));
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
