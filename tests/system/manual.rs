//! The commands that the README, the manual and `--help` show, run by bash as they stand.
//!
//! `tests/manual/warpmesh` stands in for the binary, and makes the slow ones quick.

use std::fs;
use std::path::PathBuf;

use warpmesh_testing::files_under;

use crate::matrix::Matrix;
use crate::run::HELLO;
use crate::support::{Folder, Ran, Warpmesh, repository, shared_input};

const VIRGO: &str = "virgo_gemm.cpp";

/// Commands that would run these tests again, install something or wait for a user. Other tests do their work.
const NOT_RUN: &[&str] = &[
    "scripts/test",
    "cargo ",
    "WARPMESH_",
    "sudo ",
    "cd unit",
    "python3 -m venv",
    "venv/",
    "gtkwave ",
    "gdb-multiarch ",
];

/// The text of each block of `page` that is marked as `language`.
pub fn fenced<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

fn pages() -> Vec<PathBuf> {
    let docs = repository().join("docs").read_dir().unwrap().map(|it| it.unwrap().path());
    docs.filter(|it| it.extension().is_some_and(|it| it == "md")).chain([repository().join("README.md")]).collect()
}

/// A folder with each file that the commands take for granted.
fn readers_folder() -> Folder {
    let folder = Folder::with("hello.c", HELLO);
    for name in ["scripts", "docs"] {
        fs::create_dir(folder.path(name)).unwrap();
    }
    folder.link("scripts/warpmesh", repository().join("tests/manual/warpmesh"));
    folder.link("sim", repository().join("sim")).link("tests", repository().join("tests"));
    folder.link("examples", repository().join("examples"));
    for file in files_under(&repository().join("tests/manual/files")) {
        folder.link(file.file_name().unwrap().to_str().unwrap(), &file);
    }
    for (seed, name) in (0..).zip(["A", "B", "D", "Q", "K", "V", "x"]) {
        folder.write(&format!("{name}.npy"), Matrix::small(8, 8, seed).npy("<f4"));
    }
    folder.write("padding.npy", Matrix::from_fn(1, 128, |_, key| f64::from(key < 100)).npy("<i4"));
    for page in pages() {
        for block in fenced(&fs::read_to_string(page).unwrap(), "toml") {
            block.strip_prefix("# ").and_then(|it| it.lines().next()).map(|name| folder.write(name, block));
        }
    }
    folder.warpmesh("cc test.c --target rv64 --config gemmini-int8 -o test.elf").succeeds();
    folder
}

/// Runs the lines that can be, and returns how many those are. Unless they run `as_written`, they take the model
/// engine.
fn run(folder: &Folder, block: &str, as_written: bool) -> usize {
    let mut lines: Vec<_> = block.lines().filter(|line| !NOT_RUN.iter().any(|it| line.starts_with(it))).collect();
    lines.retain(|line| !line.is_empty());
    let path = format!("{}:{}", folder.path("scripts").display(), std::env::var("PATH").unwrap());
    let mut bash = folder.tool("bash", "-exc");
    bash.env("AS_WRITTEN", as_written.to_string());
    Ran::of(bash.arg(lines.join("\n")).env("PATH", path).env("BINARY", env!("CARGO_BIN_EXE_warpmesh"))).succeeds();
    lines.len()
}

/// Runs the manual's blocks that use Virgo's kernel, or else those that do not, and returns how many commands ran.
fn run_blocks(folder: &Folder, uses_virgo: bool, as_written: bool) -> usize {
    let texts: Vec<_> = pages().into_iter().map(|page| fs::read_to_string(page).unwrap()).collect();
    let blocks = texts.iter().flat_map(|text| fenced(text, "sh")).filter(|it| it.contains(VIRGO) == uses_virgo);
    blocks.map(|block| run(folder, block, as_written)).sum()
}

fn the_commands_of_the_readme_and_the_manual_work(is_long: bool) {
    let count = run_blocks(&readers_folder(), false, is_long);
    assert!(count >= 40, "only {count} commands were found");
}

#[test]
#[ignore = "needs ../shared/inputs"]
fn shared_kernel_runs_as_the_manual_says() {
    let folder = readers_folder();
    folder.link(VIRGO, shared_input(VIRGO));
    assert!(run_blocks(&folder, true, true) > 0);
}

fn each_command_has_examples_in_its_help_and_they_work(is_long: bool) {
    let (folder, help) = (readers_folder(), Folder::new().warpmesh("--help"));
    let listed = help.succeeds().stdout.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).filter(|it| *it != "help").collect();
    assert!(commands.contains(&"gemm") && commands.contains(&"completions"), "{commands:?}");
    folder.run("cc", "sim/front/opencl/examples/channels.c -lOpenCL -o channels").succeeds();
    for command in commands {
        let help = folder.warpmesh(&format!("{command} --help"));
        let lines = help.succeeds().stdout.lines().filter(|line| line.starts_with(&format!("  warpmesh {command}")));
        assert!(run(&folder, &lines.collect::<Vec<_>>().join("\n"), is_long) > 0, "`{command}` has no example");
    }
}

/// The cycles are those of the Clang that the manual names.
#[test]
#[ignore = "long"]
fn long_manual_the_rows_of_a_network_are_those_that_infer_prints() {
    let ran = readers_folder().warpmesh("infer examples/fashion.onnx --input examples/shirt.npy --config gemmini-int8");
    let printed = format!("{}{}", ran.succeeds().stdout, ran.stderr);
    for page in ["README.md", "docs/tutorial-network.md"] {
        let text = fs::read_to_string(repository().join(page)).unwrap();
        let table = fenced(&text, "text").into_iter().find(|it| it.starts_with("layer ")).unwrap();
        for row in table.lines().filter(|it| *it != "...") {
            assert!(printed.contains(row), "{page} has\n{row}\nwhich is not in\n{printed}");
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| -> String {
        let kept =
            heading.trim_start_matches('#').trim().chars().filter(|it| it.is_alphanumeric() || " -_".contains(*it));
        kept.flat_map(char::to_lowercase).map(|it| if it == ' ' { '-' } else { it }).collect()
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|it| !it.contains("://")) {
            let (file, section) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_section = |text: String| text.lines().any(|it| it.starts_with('#') && anchor(it) == section);
            let is_there =
                if section.is_empty() { file.exists() } else { fs::read_to_string(file).is_ok_and(has_section) };
            assert!(is_there, "{}: {target}", page.display());
        }
    }
}

warpmesh_testing::tiers! {
    long_manual:
    the_commands_of_the_readme_and_the_manual_work,
    each_command_has_examples_in_its_help_and_they_work,
}
