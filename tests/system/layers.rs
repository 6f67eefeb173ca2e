//! The layers: which of the workspace's crates may depend on which, and that no files of a crate import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use warpmesh_testing::files_under;

use self::Layer::*;
use crate::support::{Ran, repository};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layer {
    Isa,
    Hdl,
    Fpga,
    Tools,
    Software,
    Core,
    Verify,
    Library,
    /// The command, sweeps and the Python package.
    Application,
    Testing,
}

/// The first row that has a crate's folder, or one above it, gives its layer.
const FOLDERS: &[(Layer, &[&str])] = &[
    (Isa, &["hw/isa"]),
    (Hdl, &["hw/derive", "hw/hdl", "hw/unit"]),
    (Fpga, &["hw/fpga"]),
    (Tools, &["sw/tools"]),
    (Software, &["sw"]),
    (Core, &["sim/core"]),
    (Verify, &["sim/verify"]),
    (Library, &["sim/front/library", "sim/front/opencl"]),
    (Application, &["sim/front/cli", "sim/front/python", "sim/front/sweep"]),
    (Testing, &["tests"]),
];

/// What may come before an item's name.
const KEYWORDS: &[&str] = &["", "pub", "crate", "super", "const", "enum", "fn", "static", "struct", "trait", "type"];

/// Whether `user` may depend on `used`. A simulator's tests may use any crate.
fn allows(user: Layer, used: Layer, is_for_tests: bool) -> bool {
    match user {
        _ if used == Testing => is_for_tests,
        Core | Verify | Library | Application if is_for_tests => true,
        Isa | Tools => false,
        Testing => used == Isa,
        Hdl => matches!(used, Isa | Hdl | Tools),
        Fpga => matches!(used, Isa | Hdl | Tools | Software),
        Software => matches!(used, Isa | Tools | Software),
        Core => matches!(used, Isa | Hdl | Tools | Core),
        Verify => matches!(used, Isa | Hdl | Tools | Core | Verify),
        Library => used != Application,
        Application => matches!(used, Tools | Library | Application),
    }
}

fn layer(folder: &Path) -> Layer {
    let folder = folder.strip_prefix(repository().canonicalize().unwrap()).unwrap();
    let row = FOLDERS.iter().find(|(_, folders)| folders.iter().any(|it| folder.starts_with(it)));
    row.unwrap_or_else(|| panic!("{} is in no layer", folder.display())).0
}

fn cargo(arguments: &str) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    Ran::of(cargo.args(arguments.split(' ')).arg("--frozen").current_dir(repository())).succeeds().stdout.clone()
}

#[test]
fn each_crate_depends_only_on_the_layers_beneath_it() {
    let metadata: Value = serde_json::from_str(&cargo("metadata --format-version 1 --no-deps")).unwrap();
    let mut breaches = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        let user = layer(Path::new(package["manifest_path"].as_str().unwrap()));
        for dependency in package["dependencies"].as_array().unwrap() {
            let Some(used) = dependency["path"].as_str().map(|it| layer(it.as_ref())) else { continue };
            if !allows(user, used, dependency["kind"] == "dev") {
                breaches.push(format!("{} ({user:?}) uses {} ({used:?})", package["name"], dependency["name"]));
            }
        }
    }
    assert!(breaches.is_empty(), "{}", breaches.join("\n"));
}

#[test]
fn the_library_needs_none_of_the_commands_dependencies() {
    let needs = |features: &str| -> BTreeSet<String> {
        let tree = cargo(&format!("tree -p warpmesh --edges normal --prefix none {features}"));
        tree.lines().filter_map(|line| line.split(' ').next()).map(String::from).collect()
    };
    let (command, library) = (needs("--all-features"), needs("--no-default-features"));
    for name in ["clap", "console", "indicatif", "plotters", "procfs", "signal-hook"] {
        assert!(command.contains(name) && !library.contains(name), "{name}");
    }
}

/// A name is traced to the one file that declares it. A module may import from its own submodules whatever they import.
#[test]
fn no_files_import_each_other_in_a_cycle() {
    let files = ["hw", "sim", "sw"].into_iter().flat_map(|it| files_under(&repository().join(it)));
    let sources = files.filter(|it| it.extension() == Some("rs".as_ref())).filter_map(|path| {
        let root = path.ancestors().find(|it| it.ends_with("src"))?.to_owned();
        Some((root, fs::read_to_string(&path).unwrap(), path))
    });
    let sources: Vec<_> = sources.collect();
    let words = |text| str::split(text, |it: char| !it.is_alphanumeric() && it != '_');
    let mut homes: BTreeMap<_, Vec<&Path>> = BTreeMap::new();
    for (root, text, path) in &sources {
        let items = text.lines().filter(|it| it.starts_with("pub") && !it.contains(" use ") && !it.contains(" mod "));
        let names = items.filter_map(|it| words(it).find(|it| !KEYWORDS.contains(it)));
        names.chain(path.file_stem().unwrap().to_str()).for_each(|it| homes.entry((root, it)).or_default().push(path));
    }
    let mut imports: BTreeMap<&Path, BTreeSet<&Path>> = BTreeMap::new();
    for (root, text, path) in &sources {
        let uses = ["\nuse crate::", "\nuse super::"].into_iter().flat_map(|start| text.split(start).skip(1));
        let names = uses.flat_map(|it| words(it.split(';').next().unwrap()));
        let used = names.filter_map(|it| homes.get(&(root, it)).filter(|it| it.len() == 1)).map(|it| it[0]);
        let is_below = |other: &Path| path.ends_with("mod.rs") && other.starts_with(path.parent().unwrap());
        imports.insert(path, used.filter(|it| it != path && !is_below(it)).collect());
    }
    while let Some(leaf) = imports.iter().find(|it| it.1.iter().all(|it| !imports.contains_key(it))).map(|it| *it.0) {
        imports.remove(leaf);
    }
    assert!(imports.is_empty(), "these are in a cycle, or import from one: {imports:#?}");
}
