//! A stack overflow is a fault in every run.

use crate::support::{Folder, Warpmesh};

const BUILDS: [&str; 3] = ["", "--compiler gcc", "-O0"];
const TARGETS: [&str; 2] = ["--target rv32", "--target rv64"];

#[test]
fn a_large_frame_in_a_task_is_a_fault_until_the_stack_holds_it() {
    let source = r#"#include <vx_intrinsics.h>
        #include <vx_spawn.h>
        static int sums[2];
        static void task(int id, void *unused) {
          volatile int rows[3][1026];
          for (int i = 0; i < 1000; i++) rows[2][i] = id + 1;
          for (int i = 0; i < 1000; i++) rows[0][i] = 0;
          for (int i = 0; i < 1000; i++) sums[id] += rows[2][i];
        }
        int main(void) {
          vx_spawn_tasks_contiguous(2, task, 0);
          if (vx_core_id() == 0) printf("%d %d\n", sums[0], sums[1]);
        }"#;
    let folder = Folder::with("big.c", source);
    for options in ["", "--compiler gcc", "--check", "--set stack_kib=12", "--set clusters=2"] {
        let ran = folder.warpmesh(&format!("run big.c --engine model {options}"));
        ran.ends(1, &["fault: stack overflow", "`stack_kib`", "in task at ", "big.c:4"]);
    }
    assert_eq!(folder.warpmesh("run big.c --engine model --set stack_kib=13 --check").succeeds().stdout, "1000 2000\n");
}

#[test]
fn frames_of_variable_size_are_checked() {
    let source = "volatile int bytes = BYTES;
        int main(void) {
          volatile char array[bytes];
          array[0] = 0;
          return array[0];
        }";
    let folder = Folder::with("array.c", source);
    for (target, build) in TARGETS.into_iter().flat_map(|target| BUILDS.map(|build| (target, build))) {
        let run = |bytes| format!("run array.c --engine model --set stack_kib=4 {target} {build} -DBYTES={bytes}");
        folder.warpmesh(&run(3000)).succeeds();
        for bytes in [4096, 300_000_000, 2_140_000_000] {
            folder.warpmesh(&run(bytes)).ends(1, &["stack overflow", "has 4 KiB", "array.c:3"]);
        }
    }
}

#[test]
fn deep_recursion_names_the_users_line_even_inside_the_library() {
    let source = r#"#include <stdio.h>
        static char text[16];
        int descend(int depth) {
          snprintf(text, sizeof text, "%d", depth);
          return descend(depth + 1) ^ text[0];
        }
        int main(void) { return descend(0); }"#;
    let folder = Folder::with("deep.c", source);
    for target in TARGETS {
        let ran = folder.warpmesh(&format!("run deep.c --engine model --set stack_kib=8 --set cores=1 {target}"));
        ran.ends(1, &["stack overflow", "called from descend at ", "deep.c:4"]);
    }
}

#[test]
fn the_harts_stack_is_large_unless_it_is_set() {
    let folder = Folder::with("big.c", "int main(int at, char **_) { volatile char all[BYTES]; return all[at] = 0; }");
    let run = |options: &str| folder.warpmesh(&format!("run big.c --engine model --target rv64 {options}"));
    run("-DBYTES=16000000").succeeds();
    for compiler in ["clang", "gcc"] {
        folder.warpmesh(&format!("cc big.c -DBYTES=1 --target rv64 --compiler {compiler} -o big.elf")).succeeds();
        assert!(folder.read("big.elf").len() < 1 << 20, "{compiler} stores the stack in the file");
    }
    run("-DBYTES=17000000").ends(1, &["stack overflow", "has 16384 KiB", "big.c:1"]);
    run("-DBYTES=17000000 --set stack_kib=32768").succeeds();
    folder.warpmesh("run big.c -DBYTES=1 --engine model --set stack_kib=32768").refuses(&["try stack_kib = 511"]);
}

#[test]
fn a_program_may_switch_to_a_stack_of_its_own() {
    let source = r#"static char own[65536] __attribute__((aligned(16)));
        volatile int at;
        int work(void) { volatile char all[40000]; return all[at] = 7; }
        int main(void) {
          register int result __asm__("a0");
          __asm__ volatile("mv s1, sp; mv sp, %1; call work; mv sp, s1"
                           : "=r"(result) : "r"(own + sizeof own) : "s1", "ra", "memory");
          return result;
        }"#;
    let folder = Folder::with("own.c", source);
    for target in TARGETS {
        let ran = folder.warpmesh(&format!("run own.c --engine model --set stack_kib=2 --set cores=1 {target}"));
        ran.ends(1, &["ended with status 7"]);
    }
}
