//! The Python package: pytest's suite in this folder, on the extension that Cargo has just built and on a wheel.

use std::path::{Path, PathBuf};
use std::process::Command;

use warpmesh_testing::{Folder, Ran, repository};

const COMMAND: &str = env!("CARGO_BIN_EXE_warpmesh");

/// The interpreter that has `requirements.txt`.
fn python() -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../python/bin/python");
    assert!(path.exists(), "{} is missing; scripts/test installs it", path.display());
    path
}

/// Runs a module of Python's, which can import the package and finds the command on its path.
fn run_module(module: &str, arguments: &[&str]) {
    let (folder, built) = (Folder::new(), Path::new(COMMAND).parent().unwrap());
    let (sources, extension) =
        (repository().join("sim/front/python/warpmesh"), built.join("deps/libwarpmesh_python.so"));
    folder.shell(r#"cp -r "$0" . && ln -s "$1" warpmesh/_native.abi3.so"#, &[&sources, &extension]).succeeds();
    let mut command = Command::new(python());
    command.args(["-Bm", module]).args(arguments).current_dir(folder.path("")).env("PYTHONPATH", folder.path(""));
    passes(command.env("PATH", format!("{}:{}", built.display(), std::env::var("PATH").unwrap())));
}

/// Python's tools say what is wrong on standard output.
#[track_caller]
fn passes(command: &mut Command) {
    let ran = Ran::of(command);
    println!("{}", ran.stdout);
    ran.succeeds();
}

fn suite() -> String {
    repository().join("tests/python").to_str().unwrap().into()
}

#[test]
fn the_suite_passes() {
    run_module("pytest", &[&suite(), "-m", "not long"]);
}

#[test]
#[ignore = "long"]
fn long_python_the_rest_of_the_suite_passes() {
    run_module("pytest", &[&suite(), "-m", "long"]);
}

#[test]
fn the_stubs_describe_the_extension() {
    run_module("mypy.stubtest", &["warpmesh._native"]);
}

#[test]
#[ignore = "long"]
fn long_python_pip_installs_it_from_a_wheel_and_from_git() {
    let (sources, home) = (Folder::copy_of_repository(), Folder::new());
    let pip = |environment: &str, arguments: &str| {
        let mut pip = home.tool(home.path(&format!("{environment}/bin/pip")).to_str().unwrap(), arguments);
        // The two builds share the crates that we depend on.
        pip.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("wheel"));
        passes(pip.args(["--quiet", "--config-settings", "profile=dev"]));
    };
    for environment in ["from-wheel", "from-git"] {
        home.run(python().to_str().unwrap(), &format!("-m venv {environment}")).succeeds();
    }
    let place = sources.path("").display().to_string();
    pip("from-wheel", &format!("wheel --no-deps --wheel-dir wheels {place}"));
    pip("from-git", &format!("install git+file://{place}"));
    drop(sources);
    let wheel = home.path("wheels").read_dir().unwrap().next().unwrap().unwrap().path();
    assert!(wheel.to_str().unwrap().contains("-cp311-abi3-"), "{}", wheel.display());
    pip("from-wheel", &format!("install {}", wheel.display()));

    home.write("installed.py", include_str!("installed.py"));
    home.write("grid.toml", "engine = 'model'\n[[workload]]\ngemm = ['4x4x4', '8x8x8']\n");
    for environment in ["from-wheel", "from-git"] {
        // The environment is not activated, so its command is not on the path.
        let run = |program: &str, arguments: &str| {
            home.run(home.path(&format!("{environment}/bin/{program}")).to_str().unwrap(), arguments)
        };
        assert_eq!(run("python", "installed.py").succeeds().stdout.trim(), env!("CARGO_PKG_VERSION"));
        run("warpmesh", "gemm 5x6x7 --engine model").is_exact();
        run("warpmesh", &format!("sweep grid.toml --out {environment}/out")).ends(0, &["2 of 2 points succeeded"]);
    }
}
