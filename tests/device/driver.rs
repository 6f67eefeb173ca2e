//! The compiler driver: options, odd paths, errors, and finding the tools.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use warpmesh_isa::Config;
use warpmesh_isa::map::{ARGUMENTS, OPERAND_B};
use warpmesh_sw::{Compiler, Error, Image, Optimization, Options, Sources, Target, compile, inputs};
use warpmesh_testing::Folder;

use crate::harness::{clean, load, read, run, run_own_build, strict};

const EMPTY_MAIN: (&str, &str) = ("main.c", "int main(void) {}");

fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| _ = folder.write(name, text));
    folder
}

fn under(compiler: Compiler) -> Options {
    strict(compiler, Optimization::O2, Target::Cluster)
}

fn build(files: &[(&str, &str)], options: &Options) -> Result<Image, Error> {
    let folder = folder_with(files);
    let sources: Vec<_> = files.iter().map(|(name, _)| folder.path(name)).collect();
    compile(&Config::default(), &sources, options)
}

fn exit_status(build: Result<Image, Error>) -> i32 {
    run(&mut load(&Config::default(), &clean(build))).0.exit_status
}

/// The environment and the working folder belong to the process, so a test that needs its own runs itself again in a
/// child. This is the case that the child is to check, or `None` in the parent.
fn child_case() -> Option<String> {
    env::var("WARPMESH_TEST_CASE").ok()
}

fn run_child(case: &str, folder: &Folder, variables: &[(&str, &OsStr)]) {
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", thread::current().name().unwrap()]).current_dir(folder.path(""));
    let output = child.env("WARPMESH_TEST_CASE", case).envs(variables.iter().copied()).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{case}: {report}");
}

#[test]
fn links_the_three_languages_with_definitions() {
    let files = [
        ("main.cpp", "extern \"C\" int c(), s(); int main() { return c() + s() + sizeof TEXT + FLAG; }"),
        ("a/same.c", "int c(void) { return NUMBER; }"),
        ("b/same.S", ".global s\ns: li a0, NUMBER * 2\n ret\n"),
    ];
    for &compiler in Compiler::ALL {
        let mut options = under(compiler);
        options.defines = ["NUMBER=10", "FLAG", "TEXT=\"$(a) 'b'\""].map(String::from).into();
        assert_eq!(exit_status(build(&files, &options)), 10 + 20 + 9 + 1);
    }
}

#[test]
fn optimises_as_asked() {
    let source = "#ifdef __OPTIMIZE_SIZE__\n#define LEVEL 3\n#elif __OPTIMIZE__\n#define LEVEL 2\n\
                  #else\n#define LEVEL 1\n#endif\nint main(void) { return LEVEL; }";
    for (level, status) in [("0", 1), ("3", 2), ("S", 3)] {
        let options = strict(Compiler::Clang, level.parse().unwrap(), Target::Cluster);
        assert_eq!(exit_status(build(&[("level.c", source)], &options)), status);
    }
    assert_eq!("fast".parse::<Optimization>().unwrap_err(), "expected one of 0, 1, 2, 3, s");
}

#[test]
fn odd_paths_stay_paths() {
    let sources = ["-o main.c", "@two.c", "drei größer.cpp"];
    if child_case().is_none() {
        let folder = folder_with(&[
            (
                sources[0],
                "#include <common.h>\n#include <b.h>\nint two(void);\nint main(void) { return A + B + two(); }",
            ),
            (sources[1], "int three(void);\nint two(void) { return 20 + three(); }"),
            (sources[2], "\u{FEFF}extern \"C\" int three() {\r\n  return 3;\r\n}\r\n"),
            ("-/common.h", "#define A 100"),
            ("=with space/b.h", "#define B 40"),
            ("two.c", "--not-an-option"),
            ("temp dir, odd/keep", ""),
        ]);
        let temporary = folder.path("temp dir, odd");
        run_child("odd paths", &folder, &[("TMPDIR", temporary.as_ref())]);
        return assert_eq!(fs::read_dir(temporary).unwrap().count(), 1, "a build left files behind");
    }
    for &compiler in Compiler::ALL {
        let mut options = under(compiler);
        options.include_dirs = ["-", "=with space"].map(PathBuf::from).into();
        assert_eq!(exit_status(compile(&Config::default(), &sources, &options)), 163);
    }
}

#[test]
fn builds_at_the_same_time_give_the_same_bytes() {
    let folder = folder_with(&[("main.c", "#include \"gemmini_mmio.h\"\nint main(void) { gemmini_fence(); }")]);
    for &compiler in Compiler::ALL {
        let build = || compile(&Config::default(), &[folder.path("main.c")], &under(compiler)).unwrap().elf;
        let [first, second] =
            thread::scope(|scope| [scope.spawn(build), scope.spawn(build)].map(|it| it.join().unwrap()));
        assert!(first == second, "{compiler}");
        assert!(first.windows(11).any(|bytes| bytes == b".debug_line"), "{compiler}");
    }
}

#[test]
fn errors_and_warnings_carry_the_tools_words() {
    for &compiler in Compiler::ALL {
        let mut options = Options::default();
        options.compiler = compiler;
        match build(&[EMPTY_MAIN, ("bad.c", "\nint f(void) { return nowhere; }")], &options) {
            Err(Error::Compile { file, diagnostics }) => {
                assert!(file.ends_with("bad.c") && diagnostics.contains("bad.c:2:") && diagnostics.contains("nowhere"));
            }
            other => panic!("{other:?}"),
        }
        let unlinked = build(&[("main.c", "int missing(void); int main(void) { return missing(); }")], &options);
        assert!(matches!(unlinked, Err(Error::Link { diagnostics }) if diagnostics.contains("missing")));
        let warned = build(&[("main.c", "#warning mind the gap\nint main(void) {}")], &options).unwrap();
        assert!(warned.warnings.contains("mind the gap"));
    }
}

#[test]
fn bad_requests_are_named() {
    let (config, mut options) = (Config::default(), Options::default());
    assert!(matches!(build(&[], &options), Err(Error::NoSources)));
    assert!(matches!(build(&[("notes.txt", "")], &options), Err(Error::UnknownLanguage(_))));
    let absent = compile(&config, &["absent.c"], &options).unwrap_err();
    assert!(absent.to_string().starts_with("absent.c: No such file"), "{absent}");
    for definition in ["", "=1", "-o"] {
        options.defines = vec![definition.into()];
        assert!(matches!(build(&[EMPTY_MAIN], &options), Err(Error::BadDefinition(text)) if text == definition));
    }
}

#[test]
fn a_program_may_bring_its_own_start_and_its_operands() {
    let source = "#include <vx_intrinsics.h>\n#include <warpmesh/isa.h>\n\
                  .global _start\n_start: li t0, WM_EXIT_STATUS\n li t1, 5\n sw t1, 0(t0)\n vx_tmc zero\n\
                  .section .args, \"aw\"\n .byte 1, 2\n.section .operand.b, \"aw\"\n .byte 3\n";
    for &compiler in Compiler::ALL {
        let mut machine = load(&Config::default(), &clean(build(&[("bare.S", source)], &under(compiler))));
        assert_eq!(run(&mut machine).0.exit_status, 5);
        assert_eq!([read(&mut machine, ARGUMENTS, 2), read(&mut machine, OPERAND_B, 1)].concat(), [1, 2, 3]);
    }
}

#[test]
fn a_missing_tool_is_named_with_its_package() {
    if let Some(wanted) = child_case() {
        let error = build(&[EMPTY_MAIN], &Options::default()).unwrap_err();
        assert!(matches!(error, Error::Tools(_)), "{error}");
        return assert!(error.to_string().contains(&wanted), "{error}");
    }
    let gcc = "riscv64-unknown-elf-gcc";
    let real_gcc =
        env::split_paths(&env::var_os("PATH").unwrap()).map(|it| it.join(gcc)).find(|it| it.exists()).unwrap();
    let folder = &Folder::new();
    let here = folder.path("");
    let only_here = [("PATH", here.as_os_str())];
    run_child("install gcc-riscv64-unknown-elf`", folder, &only_here);
    run_child("install clang-19`", folder, &[only_here[0], ("WARPMESH_GCC", real_gcc.as_ref())]);
    folder.link(gcc, &real_gcc).link("clang-17", "/bin/false").link("ld.lld-14", "/bin/false");
    run_child("install lld-19`", folder, &only_here);
    run_child("WARPMESH_CLANG is set to clang-0,", folder, &[("WARPMESH_CLANG", "clang-0".as_ref())]);
    run_child("but picolibc is not there", folder, &[("WARPMESH_PICOLIBC", here.as_ref())]);
}

#[test]
fn the_cache_of_objects_changes_no_byte_and_may_be_damaged_or_unusable() {
    if let Some(name) = child_case() {
        return fs::write(name, compile(&Config::default(), &["main.c"], &under(Compiler::Gcc)).unwrap().elf).unwrap();
    }
    let folder = folder_with(&[EMPTY_MAIN]);
    let built = |name, cache| {
        run_child(name, &folder, &[("XDG_CACHE_HOME", folder.path(cache).as_ref())]);
        folder.read(name)
    };
    let entries = || {
        let files = fs::read_dir(folder.path("cache/warpmesh/objects")).unwrap().map(Result::unwrap);
        files
            .filter(|it| it.path().is_file())
            .map(|it| (it.path(), it.metadata().unwrap().modified().unwrap()))
            .collect::<BTreeMap<_, _>>()
    };
    let (cold, filled) = (built("cold", "cache"), entries());
    assert!(filled.len() > 3 && built("warm", "cache") == cold && entries() == filled);
    fs::write(filled.keys().next().unwrap(), [0; 100]).unwrap();
    assert!(built("damaged", "cache") == cold && built("unusable", "main.c") == cold);
}

#[test]
fn every_function_of_the_c_library_links() {
    // The others serve picolibc's own start-up code and linker script.
    let is_public = |name: &&str| !name.starts_with('_');
    for (&compiler, target) in Compiler::ALL.iter().zip([Target::Cluster, Target::Hart]) {
        let library = &warpmesh_sw::toolchain::Toolchain::find(compiler, target).unwrap().libraries[0];
        let symbols = Command::new("riscv64-unknown-elf-nm").arg(library).output().unwrap().stdout;
        let symbols = String::from_utf8(symbols).unwrap();
        let names: Vec<_> = symbols.lines().filter_map(|it| Some(it.split_once(" T ")?.1)).filter(is_public).collect();
        assert!(names.contains(&"fopen") && names.len() > 500);
        let word = if target == Target::Hart { ".quad" } else { ".word" };
        let table: String = names.iter().map(|name| format!("{word} {name}\n")).collect();
        let source = format!(".global main\nmain: la a0, all\n ret\n.data\nall:\n{table}");
        clean(build(&[("all.S", &source)], &strict(compiler, Optimization::O2, target)));
    }
}

#[test]
fn the_written_tree_holds_the_cxx_library() {
    let source = "#include <algorithm>\n#include <cmath>\n#include <cstdio>\n\
                  int main() { int a[] = {9, 4}; std::sort(a, a + 2); return std::sqrt(float(a[0])); }";

    // The runtime's other files only add to these.
    let commands = "gcc='riscv64-unknown-elf-gcc --specs=picolibc.specs -mabi=ilp32f'
        $gcc -march=rv32imaf -O2 -I DIR/include -I DIR/c++ -fno-exceptions -fno-rtti -c kernel.cpp
        $gcc -march=rv32imaf -O2 -I DIR/include -c DIR/runtime/cluster.c DIR/runtime/libc.c DIR/runtime/cluster_start.S
        $gcc -march=rv32imf -nostartfiles -T DIR/runtime/cluster.ld *.o";
    assert_eq!(run_own_build(&Folder::with("kernel.cpp", source), commands).0.exit_status, 2);
}

#[test]
fn the_inputs_are_what_a_build_reads_and_what_it_would_read_instead() {
    let main = r#"#include <stdio.h>
#define NAME "a b#$.h"
#include NAME
#if __has_include("optional.h")
#endif
#define BLOB(file) __asm__(".section .rodata\n.incbin \"" file "\"\n.text");
BLOB("weights.bin")
struct { int include; } s;
int main(void) { return s.include; }
"#;
    let folder = folder_with(&[
        ("src/main.c", main),
        ("src/more.S", ".include \"outer.s\"\n"),
        ("src/made_up.S", ".macro blob name\n.incbin \"\\name\\().bin\"\n.endm\n"),
        ("late/a b#$.h", "#include \"deep/er.h\"\n"),
        ("late/deep/er.h", ""),
        ("late/outer.s", ".incbin \"inner.bin\", 1\n"),
        ("late/forced.h", ""),
        ("flags", "-include forced.h"),
    ]);
    for &compiler in Compiler::ALL {
        let mut options = under(compiler);
        (options.include_dirs, options.flags) = (vec!["absent".into(), "late".into()], vec!["@flags".into()]);
        let find = |sources| inputs(&Config::default(), &sources, &options, &folder.path("")).unwrap();
        let found = find(Sources::Files(vec!["src/main.c".into(), "src/more.S".into()])).unwrap();
        let read = ["src/main.c", "late/a b#$.h", "late/deep/er.h", "late/outer.s", "late/forced.h", "flags"];
        let unfound = ["src/a b#$.h", "absent/stdio.h", "src/optional.h", "weights.bin", "late/inner.bin", "forced.h"];
        for name in read.iter().chain(&unfound) {
            assert!(found.contains(Path::new(name)), "{compiler}: {name} is not in {found:#?}");
        }
        assert!(found.iter().all(|it| it.is_relative()), "{compiler}: {found:#?}");
        assert_eq!(find(Sources::Files(vec!["src/made_up.S".into()])), None);
        if compiler == Compiler::Clang {
            assert!(find(Sources::Bundled).unwrap().contains(Path::new("late/warpmesh/gemm.h")));
        }
    }
}
