//! A slice of each measurement on one machine, and in the long tests the whole of both.

use std::process::Command;

use warpmesh_qualify::{Coverage, EXCLUSIONS, MACHINES, SURVIVORS, Score, Suite, try_mutants};

const STREAMS: u64 = 40;

#[test]
fn a_few_streams_take_nearly_every_branch() {
    let machine = &MACHINES[0];
    let (mut coverage, suite) = (Coverage::new(EXCLUSIONS).unwrap(), Suite::new(&machine.config(), STREAMS));
    coverage.measure(machine.name, &machine.netlist(), |library| suite.pass(library)).unwrap();
    assert_eq!(coverage.covered().short_of(98), None, "\n{coverage}");
}

#[test]
fn a_few_streams_catch_most_mutants() {
    let machine = &MACHINES[0];
    let (draw, suite) = (machine.draw(0, 30), Suite::new(&machine.config(), STREAMS));
    let score = Score::new(try_mutants(machine, &suite, &draw, |_| true, |_| ()).unwrap(), SURVIVORS).unwrap();
    // The sample is small, and moves with the hardware.
    assert_eq!(score.caught().short_of(75), None, "\n{score}");
}

#[test]
#[ignore = "long"]
fn long_qualify_the_suite_takes_every_branch_that_is_not_excluded() {
    assert!(qualify("coverage").status().unwrap().success());
}

#[test]
#[ignore = "long"]
fn long_qualify_the_suite_catches_every_mutant_that_is_not_explained() {
    assert!(qualify("mutation").status().unwrap().success());
}

#[test]
fn the_command_refuses_what_it_cannot_do() {
    for (arguments, cause) in [("coverage --machine fp64", "int8, fp32, fp16"), ("mutation --streams 0", "zero")] {
        let output = qualify(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

fn qualify(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_qualify"));
    command.args(arguments.split(' '));
    command
}
