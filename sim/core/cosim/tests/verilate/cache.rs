//! The cache under overlapping, killed and damaged builds. Each test has a cache of its own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;

use warpmesh_cosim::{Builder, Error, Library, Progress};
use warpmesh_tools::Cache;

use crate::{counter, design};

/// An empty cache with an awkward name, but for Verilator's runtime, which is slow to compile.
fn scratch_cache() -> tempfile::TempDir {
    Builder::default().quick(true).build(&counter()).unwrap();
    let cache = tempfile::Builder::new().prefix("my cache's $HOME é").tempdir().unwrap();
    fs::create_dir(cache.path().join("models")).unwrap();
    for file in files(&Cache::of_user().unwrap().folder().join("models")) {
        if file.extension().is_some_and(|extension| extension == "o") {
            fs::copy(&file, cache.path().join("models").join(file.file_name().unwrap())).unwrap();
        }
    }
    cache
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect()
}

/// Builds the counter, and returns the steps that this took.
fn build(cache: &Path) -> (Library, Vec<Progress>) {
    let mut steps = Vec::new();
    let builder = Builder::default().quick(true).cache(cache);
    (builder.build_with_progress(&counter(), &mut |step| steps.push(step)).unwrap(), steps)
}

fn assert_counts(library: &Library) {
    assert_eq!(library.start().unwrap().set("step", 2).tick().tick().get("count"), 4);
}

#[test]
fn a_model_is_built_once_unless_it_is_damaged() {
    let cache = scratch_cache();
    let (library, steps) = build(cache.path());
    assert_eq!((steps[0], steps[steps.len() - 1]), (Progress::Verilating, Progress::Linking));
    assert!(matches!(steps[steps.len() - 2], Progress::Compiling { done, total } if done == total));
    assert_eq!(build(cache.path()).1, []);

    let whole = fs::read(library.path()).unwrap();
    fs::write(library.path(), &whole[..whole.len() / 2]).unwrap();
    let (library, steps) = build(cache.path());
    assert!(steps.contains(&Progress::Verilating));
    assert_counts(&library);
}

#[test]
fn another_text_under_the_same_name_is_another_model() {
    let constant = |value| {
        let verilog = format!("module constant(output [7:0] y); assign y = {value}; endmodule");
        let library = Builder::default().quick(true).build(&design("constant", &verilog, &[], &[("y", 8)])).unwrap();
        library.start().unwrap().get("y")
    };
    assert_eq!((constant(1), constant(2)), (1, 2));
}

#[test]
fn a_second_builder_waits_for_the_first() {
    let cache = scratch_cache();
    let builder = &Builder::default().quick(true).cache(cache.path());
    let (steps, heard) = mpsc::channel();
    thread::scope(|scope| {
        let mut second = None;
        // The first builder stands still, holding its lock, until the second says something.
        let mut meet = |step| {
            if step == Progress::Verilating {
                let steps = steps.clone();
                let build = move || builder.build_with_progress(&counter(), &mut |step| steps.send(step).unwrap());
                second = Some(scope.spawn(build));
                assert_eq!(heard.recv(), Ok(Progress::Waiting));
            }
        };
        assert_counts(&builder.build_with_progress(&counter(), &mut meet).unwrap());
        assert_counts(&second.unwrap().join().unwrap().unwrap());
    });
    assert!(heard.try_recv().is_err(), "the second builder had nothing to do");
}

#[test]
fn a_killed_build_is_cleared_away_and_done_again() {
    const DIE: &str = "WARPMESH_TEST_DIE_WHILE_BUILDING";
    if std::env::var_os(DIE).is_some() {
        // Unlike a panic, `exit` runs no destructor.
        let mut die = |step| {
            if step == Progress::Linking {
                std::process::exit(9);
            }
        };
        Builder::default().quick(true).build_with_progress(&counter(), &mut die).unwrap();
        return;
    }
    // The child starts from nothing, so this also covers XDG_CACHE_HOME and the runtime's first build.
    let home = tempfile::tempdir().unwrap();
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.arg("a_killed_build").env(DIE, "1").env("XDG_CACHE_HOME", home.path()).stdout(Stdio::null());
    assert_eq!(child.status().unwrap().code(), Some(9));

    let cache = home.path().join("warpmesh");
    let work = cache.join("models/work");
    assert_eq!(files(&work).len(), 1);
    let (library, steps) = build(&cache);
    assert_eq!(steps[0], Progress::Verilating);
    assert_counts(&library);
    assert_eq!(files(&work), [] as [PathBuf; 0]);
}

#[test]
fn an_unusable_cache_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a file");
    File::create(&file).unwrap();
    let error = Builder::default().cache(&file).build(&counter()).unwrap_err();
    assert!(matches!(&error, Error::Tools(warpmesh_tools::Error::Cache { folder, .. }) if *folder == file), "{error}");
}
