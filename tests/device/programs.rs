//! Runs every program in `tests/programs`, as the README there describes.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use warpmesh_sw::Compiler::{Clang, Gcc};
use warpmesh_sw::Optimization::{O0, O2};
use warpmesh_sw::{Compiler, Optimization, compile, is_source};

use crate::harness::{clean, in_repository, load, machine, run_checked, strict};

warpmesh_testing::tiers! {
    long_kernels:
    clang_at_o0 = check_all(0),
    clang_at_o2 = check_all(1),
    gcc_at_o0 = check_all(2),
    gcc_at_o2 = check_all(3),
}

const BUILDS: [(Compiler, Optimization); 4] = [(Clang, O0), (Clang, O2), (Gcc, O0), (Gcc, O2)];

/// Goes on after a failure, so that one run names them all.
fn check_all(build: usize, is_long: bool) {
    let files = fs::read_dir(in_repository("tests/programs")).unwrap().map(|entry| entry.unwrap().path());
    let mut sources: Vec<_> = files.filter(|path| is_source(path)).collect();
    sources.sort();
    assert!(!sources.is_empty());
    let mut failures = Vec::new();
    // In the short form, each program meets each compiler and each level once.
    let is_ours = |&(place, _): &(usize, _)| is_long || (place + build + build / 2).is_multiple_of(2);
    for (_, source) in sources.iter().enumerate().filter(is_ours) {
        let text = fs::read_to_string(source).unwrap();
        let said = |label| text.lines().filter_map(move |line| line.strip_prefix(label));
        let status = said("// status: ").next().map_or(0, |status| status.parse().unwrap());
        let findings: Vec<_> = said("// finding: ").collect();
        let mut machines: Vec<_> = said("// machine: ").collect();
        if machines.is_empty() {
            machines.push("virgo-fp32");
        }
        for (index, description) in machines.into_iter().enumerate() {
            let wanted = index == 0 || index % 2 == build / 2 || is_long;
            if wanted && catch_unwind(|| check(source, description, BUILDS[build], status, &findings)).is_err() {
                failures.push(format!("{} on {description}", source.file_name().unwrap().display()));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

fn check(
    source: &Path,
    description: &str,
    (compiler, optimization): (Compiler, Optimization),
    status: i32,
    findings: &[&str],
) {
    let (config, target) = machine(description);
    let program = clean(compile(&config, &[source], &strict(compiler, optimization, target)));
    let (outcome, console) = run_checked(&mut load(&config, &program), &config, &program, &[]);
    let found: Vec<&str> = outcome.findings.iter().map(|finding| finding.kind.into()).collect();
    assert!(found == findings, "{}: {:?} after printing:\n{console}", source.display(), outcome.findings);
    let expected = fs::read_to_string(source.with_extension("expected")).unwrap();
    assert!(console == expected, "{} printed:\n{console}\ninstead of:\n{expected}", source.display());
    assert_eq!(outcome.exit_status, status, "{}", source.display());
}
