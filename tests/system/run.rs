//! `warpmesh run` and `warpmesh cc`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::matrix::Matrix;
use crate::support::{Folder, Ran, TINY, Warpmesh};

pub const HELLO: &str = r#"
#include <stdio.h>
#include <vx_intrinsics.h>
int main(void) {
  if (vx_core_id() == 0) printf("hello\n");
  return 0;
}
"#;

/// Copies one block through the unit, on either kind of processor.
const COPY: &str = r#"
#include <include/gemmini.h>
#if __riscv_xlen == 32
#include <vx_intrinsics.h>
#define FIRST_CORE (vx_core_id() == 0)
#else
#define FIRST_CORE 1
#endif
elem_t input[DIM][DIM], output[DIM][DIM];
int main(void) {
  if (!FIRST_CORE) return 0;
  gemmini_config_ld(sizeof input[0]);
  gemmini_config_st(sizeof output[0]);
  gemmini_mvin(input, 0);
  gemmini_mvout(output, 0);
  gemmini_fence();
  printf("copied %d rows\n", DIM);
  return 0;
}
"#;

#[test]
fn the_console_alone_goes_to_standard_output() {
    let ran = Folder::with("hello.c", HELLO).warpmesh("run hello.c --engine model");
    assert_eq!(ran.ends(0, &["cycles"]).stdout, "hello\n");
}

#[test]
fn sources_in_three_languages_link_with_macros_and_include_folders() {
    let main = r#"
        #include <stdio.h>
        #include "answer.h"
        int main(void) { printf("%d %s\n", twice(base()), WORD); }"#;
    let folder = Folder::with("main.c", main);
    folder.write("headers/answer.h", "int twice(int), base(void);\n");
    let cpp =
        "template <int N> int times(int x) { return N * x; }\nextern \"C\" int twice(int x) { return times<2>(x); }\n";
    folder.write("twice.cpp", cpp);
    folder.write("base.S", ".globl base\nbase: li a0, BASE\nret\n");
    for build in ["-O0", "-Os --compiler gcc"] {
        let sources = r#"main.c twice.cpp base.S -I headers -D BASE=21 -DWORD="$(it)""#;
        let ran = folder.warpmesh(&format!("run {sources} {build} --engine model --set cores=1"));
        assert_eq!(ran.succeeds().stdout, "42 $(it)\n");
    }
}

#[test]
fn cc_makes_the_same_file_each_time_and_run_takes_it() {
    let folder = Folder::with("hello.c", HELLO);
    folder.warpmesh("cc hello.c -o first").succeeds();
    folder.warpmesh("cc hello.c -o second.elf").succeeds();
    assert!(folder.read("first") == folder.read("second.elf"));
    assert_eq!(folder.warpmesh("run first --engine model").succeeds().stdout, "hello\n");
}

#[test]
fn warnings_are_passed_on() {
    let folder = Folder::with("idle.c", "int main(void) { int idle; }\n");
    folder.warpmesh("cc idle.c -o idle.elf --cflag -Wall").ends(0, &["idle.c:1", "unused variable"]);
}

#[test]
fn a_failing_status_is_reported_and_saves_nothing() {
    let folder = Folder::with("fail.c", "int x = 3;\nint main(void) { return x; }\n");
    folder.warpmesh("run fail.c -O0 --engine model --save x=x.bin --report r.json").ends(1, &["status 3"]);
    assert_eq!(folder.json("r.json")["exit_status"], 3);
    assert_eq!(folder.names(), ["fail.c", "r.json"]);
}

#[test]
fn globals_are_loaded_and_saved_as_bytes_or_arrays() {
    let (folder, data) = (Folder::with("copy.c", COPY), Matrix::random(8, 8, 1));
    folder.write("in.bin", data.bytes("<f4")).write("in.npy", data.fortran_npy(">f8"));
    for input in ["in.bin", "in.npy"] {
        let run = format!("run copy.c --engine model --load input={input} --save output=o.bin --save output=o.npy");
        folder.warpmesh(&run).succeeds();
        assert_eq!(folder.read("o.bin"), data.bytes("<f4"), "{input}");
        assert_eq!(folder.matrix("o.npy").values, data.values, "{input}");
    }
}

#[test]
fn addresses_reach_main_and_shared_memory() {
    let program = "int main(void) { *(volatile int *)0xA0000004 = *(volatile int *)0xFF000040; }\n";
    let folder = Folder::with("move.c", program);
    folder.write("a=b.bin", "abcd");
    let places = "--load 0xff000040:4=a=b.bin --save 2684354560:0x9=main.bin --save 0xFF00_003F:3=shared.bin";
    folder.warpmesh(&format!("run move.c {TINY} {places}")).succeeds();
    assert_eq!((folder.text("main.bin"), folder.text("shared.bin")), ("\0\0\0\0abcd\0".into(), "\0ab".into()));
}

#[test]
fn an_rv64_file_runs_on_one_hart_with_either_engine() {
    let data: Vec<u8> = (0..=255).collect();
    let folder = Folder::with("copy.c", COPY);
    folder.write("in.bin", &data).warpmesh("cc copy.c --target rv64 --config gemmini-int8 -o copy.elf").succeeds();
    for engine in ["rtl", "model"] {
        let files = format!("--load input=in.bin --save output={engine}.bin");
        let ran = folder.warpmesh(&format!("run copy.elf --config gemmini-int8 --engine {engine} {files}"));
        assert_eq!(ran.succeeds().stdout, "copied 16 rows\n");
        assert_eq!(folder.read(&format!("{engine}.bin")), data);
    }
}

#[test]
fn gemm_fills_the_arguments_and_operands_and_c() {
    let folder = Folder::with("idle.c", "int main(void) {}\n");
    let saves = "--save 0x9FFF0000:40=arguments --save 0xA0000000:44=a --save 0xA1000000:64=b --save 0xC0000000:28=c";
    folder.warpmesh(&format!("run idle.c --engine model --gemm 2x3x5 {saves}")).succeeds();
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let counting = |count| [Matrix::from_fn(1, count, |_, n| n as f64).bytes("<f4"), vec![0; 4]].concat();
    assert_eq!(folder.read("arguments"), words(&[2, 3, 5, 0, 0xA000_0000, 0, 0xA100_0000, 0, 0xC000_0000, 0]));
    assert_eq!((folder.read("a"), folder.read("b")), (counting(10), counting(15)));
    assert_eq!(folder.read("c"), [words(&[0xDEAD_BEEF; 6]), vec![0; 4]].concat());
}

/// With nothing else to deliver, the run ends with its reader. With a file to write, it goes on.
#[test]
fn a_closed_pipe_is_no_error() {
    let source =
        "#include <stdio.h>\nint main(void) { for (unsigned i = 0; i != LINES; i++) puts(\"a line of talk\"); }\n";
    let folder = Folder::with("talk.c", source);
    for options in ["-DLINES=-1u", "-DLINES=2000 --report r.json"] {
        let mut command = folder.command(&format!("run talk.c --engine model {options}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        drop(child.stderr.take());
        assert_eq!((first.as_str(), child.wait().unwrap().code()), ("a line of talk", Some(0)));
    }
    assert_eq!(folder.json("r.json")["exit_status"], 0);
}

#[test]
fn the_model_engine_needs_no_verilator() {
    let folder = Folder::with("hello.c", HELLO);
    let run = |engine| Ran::of(folder.command("run hello.c --engine").arg(engine).env("WARPMESH_VERILATOR", "absent"));
    run("model").succeeds();
    run("rtl").refuses(&["WARPMESH_VERILATOR is set to absent"]);
}

#[test]
fn an_rv64_file_linked_without_a_script_stores_raw_sums_whatever_the_activation() {
    let source = r#"
        .macro command number, first, second
          li a0, \first; li a1, \second; .insn r 0x7B, 3, \number, x0, a0, a1
        .endm
        .globl _start
        _start:
          command 0, 0xA, 0x3F80000000000000                # the store's activation is LayerNorm
          command 2, 0, 0x0001000180000000                  # zeros to the accumulator
          command 3, 0x90000000, 0x0001000100000000 | FROM
          fence
          li a0, 1; sd a0, tohost, a1
        1: j 1b
        .data
        .balign 8
        .globl tohost
        tohost: .dword 0
    "#;
    let folder = Folder::with("bare.S", source);
    for (from, status, words) in [("0xA0000000", 0, &[][..]), ("0x80000000", 1, &["MVOUT(", "normalisation"])] {
        let link = format!("-nostdlib -Wl,--no-relax -Ttext=0x80000000 -DFROM={from} bare.S -o bare");
        folder.run("riscv64-unknown-elf-gcc", &link).succeeds();
        for engine in ["model", "rtl"] {
            folder.warpmesh(&format!("run bare {TINY} --engine {engine}")).ends(status, words);
        }
    }
}

#[test]
fn a_variable_that_the_compiler_has_folded_is_not_loaded() {
    let source = r#"
        #include <stdio.h>
        const int constant[4] = {1, 2, 3, 4};
        static int unwritten[4] = {1, 2, 3, 4}, dropped[4] = {1, 2, 3, 4};
        static volatile int kept[4];
        const volatile int given[4] = {1, 2, 3, 4};
        int global[4];
        volatile int i;
        int main(void) {
            printf("%d %d %d %d\n", kept[0], given[0], global[0], constant[i] + unwritten[i] + dropped[0]);
        }"#;
    let folder = Folder::with("k.c", source);
    folder.write("x", [7, 0, 0, 0].repeat(4));
    for compiler in ["clang", "gcc"] {
        folder.warpmesh(&format!("cc k.c --set cores=1 --compiler {compiler} -o k.elf")).succeeds();
        let run = |loads: &str| folder.warpmesh(&format!("run k.elf --engine model --set cores=1 {loads}"));
        for name in ["constant", "unwritten", "dropped"] {
            run(&format!("--load {name}=x")).refuses(&[&format!("--load {name}"), "`const`", "`volatile`"]);
        }
        let loaded = run("--load kept=x --load given=x --load global=x --save constant=y.npy");
        assert_eq!(loaded.succeeds().stdout, "7 7 7 3\n");
        assert!(folder.read("y.npy").windows(3).any(|it| it == b"<i4"));
    }
}
