//! `--gdb`, with the real GDB.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, ChildStderr, Stdio};

use crate::support::{Folder, Ran, TINY, Warpmesh, repository};

const WARPS: &str = r#"#include <gemmini_mmio.h>
#include <vx_intrinsics.h>
#include <vx_spawn.h>

int out[64];

__attribute__((noinline)) int square(int id) {
  int result = id * id;
  return result + 1;
}

static void task(int id, void *unused) {
  volatile int *shared = (volatile int *)SMEM_BASE;
  shared[id] = square(id);
  out[id] = shared[id];
}

int main(void) {
  vx_spawn_tasks(64, task, 0);
  return vx_core_id() == 0 && out[5] != 26 ? 7 : 0;
}"#;

/// It runs on the hart and on one core.
const UNIT: &str = r#"#include <include/gemmini.h>

elem_t a[DIM][DIM] = {{1, 2}, {3, 4}}, c[DIM][DIM];

int main(void) {
  gemmini_config_ex(WEIGHT_STATIONARY, NO_ACTIVATION, 0);
  gemmini_config_ld(sizeof a[0]);
  gemmini_config_st(sizeof c[0]);
  gemmini_mvin(a, 0);
  gemmini_preload(0, 1u << 31 | DIM);
  gemmini_compute_preloaded(0, GARBAGE_ADDR);
  gemmini_mvout(c, 1u << 31 | DIM);
  gemmini_fence();
  return c[1][1] != 22;
}"#;

const SMALL: &str = "--set cores=2 --set warps=4 --engine model -O0";

/// A run that waits for GDB.
struct Waiting {
    child: Child,
    said: BufReader<ChildStderr>,
    address: String,
}

impl Waiting {
    fn start(folder: &Folder, command: &str) -> Self {
        let mut command = folder.command(&format!("{command} --gdb 0"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut said, mut text) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        while !text.contains("target remote ") {
            assert_ne!(said.read_line(&mut text).unwrap(), 0, "{text}");
        }
        Self { child, said, address: text.split_whitespace().last().unwrap().into() }
    }

    /// Its exit status, and the rest of what it said.
    fn end(&mut self) -> (i32, String) {
        let mut said = String::new();
        self.said.read_to_string(&mut said).unwrap();
        (self.child.wait().unwrap().code().unwrap(), said)
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Gives GDB each command, and checks that what follows `=>` is in its answer, and that the run ends with `status`.
/// Returns what the run said.
#[track_caller]
fn debug(folder: &Folder, command: &str, script: &[&str], status: i32) -> String {
    let mut run = Waiting::start(folder, command);
    let mut gdb = folder.tool("sh", "-c");
    gdb.args([
        r#"exec timeout 300 gdb-multiarch -nx -batch "$@" 2>&1"#,
        "gdb",
        "-ex",
        &format!("target remote {}", run.address),
    ]);
    for step in script {
        gdb.args(["-ex", r"echo @@\n", "-ex", step.split(" => ").next().unwrap()]);
    }
    let (answers, (ended, said)) = (Ran::of(&mut gdb).stdout, run.end());
    for (step, answer) in script.iter().zip(answers.split("@@\n").skip(1).chain(std::iter::repeat(""))) {
        for expected in step.split(" => ").skip(1) {
            assert!(answer.contains(expected), "{command}: `{step}` gave:\n{answer}\nin:\n{answers}\n{said}");
        }
    }
    assert_eq!(ended, status, "{command}\n{answers}\n{said}");
    said
}

#[test]
fn each_warp_is_a_thread_that_shows_a_lane() {
    let script = [
        "break square if id == 40",
        r#"continue => (id=40) at k.c:8"#,
        "backtrace => #1  => in task (id=40",
        "info threads => core 0 warp 0, lane 0 of 0xff => core 1 warp 3",
        "next => 9\t  return result + 1;",
        "print result => = 1600",
        "monitor lane 3 => lane 3",
        "maintenance flush register-cache",
        "print result => = 1849",
        "finish => Value returned is $3 = 1850",
        "monitor lane 8 => error: the lane must be from 0 to 7",
        "monitor lane any",
        "delete",
        "tbreak 20",
        "continue => main () at k.c:20",
        "print ((int *)0xff000000)[3] => = 10",
        "set var out[5] = 0",
        "print *(int *)16 => Cannot access memory",
        "continue => exited with code 07",
    ];
    debug(&Folder::with("k.c", WARPS), &format!("run k.c {SMALL}"), &script, 1);
}

#[test]
fn every_warp_is_seen_at_a_breakpoint_once() {
    let script = ["break square", "ignore 1 1000", "continue => exited normally", "info breakpoints => hit 8 times"];
    let folder = Folder::with("k.c", WARPS);
    debug(&folder, &format!("run k.c {SMALL}"), &script, 0);
    debug(&folder, &format!("run k.c {SMALL} --set cores=1 --set clusters=2 --set warps=4"), &script[..3], 0);
}

#[test]
fn watchpoints_see_the_cores_in_both_memories() {
    let script = [
        "watch out[43]",
        "continue => New value = 1850 => task (id=43",
        "delete",
        "rwatch out[5]",
        "continue => Value = 26 => main () at k.c:20",
        "delete",
        "detach",
    ];
    let folder = Folder::with("k.c", WARPS);
    debug(&folder, &format!("run k.c {SMALL}"), &script, 0);
    let script = ["watch *(int *)0xff000024", "continue => New value = 82 => task (id=", "kill => killed"];
    let said = debug(&folder, &format!("run k.c {SMALL}"), &script, 1);
    assert!(said.contains("GDB has ended the run"), "{said}");

    let [first, second] = ["continue => New value = 101 => (id=10", "continue => New value = 145 => (id=12"];
    debug(&folder, &format!("run k.c {SMALL}"), &["watch out[10]", "watch out[12]", first, second, "detach"], 0);
}

#[test]
fn a_lane_that_cannot_be_moved_is_left_as_it_was() {
    for attempt in ["print square(3) => failure", "return 5 => failure"] {
        let script = ["tbreak square", "continue", attempt, "continue => exited normally"];
        let said = debug(&Folder::with("k.c", WARPS), &format!("run k.c {SMALL}"), &script, 0);
        assert!(said.contains("cannot be moved"), "{said}");
    }
}

#[test]
fn the_unit_is_seen_on_both_engines_and_both_processors() {
    let folder = Folder::with("k.c", UNIT);
    for (engine, processor) in
        ["rtl", "model"].into_iter().flat_map(|it| [(it, "--target rv64"), (it, "--set cores=1")])
    {
        let command = format!("run k.c {TINY} --engine {engine} {processor} -O1");
        let script = [
            "watch c[1][1]",
            "continue => New value = 22",
            "monitor why => the matrix unit wrote => command 6, MVOUT => k.c:12",
            "monitor queues => store queue: 1 unfinished => reads rows 2 to 3 of the accumulator",
            "monitor accumulator 2 =>     2:  7.0 10.0\n    3: 15.0 22.0",
            "x/4fw 0xff000000 => 1\t2\t3\t4",
            "delete",
            "continue => exited normally",
        ];
        debug(&folder, &format!("{command} --report debugged.json"), &script, 0);
        folder.warpmesh(&format!("{command} --report plain.json")).succeeds();
        assert_eq!(folder.json("debugged.json")["cycles"], folder.json("plain.json")["cycles"], "{command}");
    }
}

#[test]
fn the_hart_steps_and_calls_functions() {
    let source = "int twice(int n) {\n return 2 * n;\n}\ndouble half = 0.5;\nint main(void) {\n return twice(half);\n}";
    let script = [
        "tbreak main",
        "continue => k.c:6",
        "print twice(21) => = 42",
        "step => twice (n=0) at k.c:2",
        "stepi",
        "info registers fcsr => fcsr",
        "print half => 0.5",
        "continue => exited normally",
    ];
    debug(&Folder::with("k.c", source), "run k.c --target rv64 --engine model -O0", &script, 0);
}

#[test]
fn a_fault_or_a_finding_stops_at_its_line() {
    let stray = WARPS.replace("  out[id] =", "  *(id == 45 ? (int *)64 : &out[id]) =");
    let script =
        ["continue => SIGSEGV => task (id=45 => k.c:15", "monitor why => nothing is mapped", "continue => code 01"];
    debug(&Folder::with("k.c", stray), &format!("run k.c {SMALL}"), &script, 1);

    let refused = UNIT.replace("gemmini_preload(0, 1u << 31 | DIM);", "");
    for processor in ["--target rv64", "--set cores=1"] {
        let script = ["continue => SIGILL", "backtrace => k.c:11", "monitor why => will refuse COMPUTE"];
        debug(&Folder::with("k.c", &refused), &format!("run k.c {TINY} {processor}"), &script, 1);
    }

    let folder = Folder::new();
    folder.link("tests", repository().join("tests"));
    let script = ["continue => SIGABRT => race_no_barrier.c:", "monitor why => race"];
    let said = debug(&folder, "run tests/faulty/race_no_barrier.c --check --engine model", &script, 1);
    assert!(said.contains("note: stopped for GDB: race"), "{said}");
    let script = ["handle SIGSEGV nostop", "continue => exited with code 01"];
    debug(&folder, "run tests/faulty/bounds_next_global.c --check --engine model", &script, 1);
}

#[test]
fn a_network_can_be_debugged_and_keeps_its_layers() {
    let folder = Folder::new();
    folder.link("examples", repository().join("examples"));
    let script = ["tbreak main", "continue => main", "continue => exited normally"];
    let said = debug(
        &folder,
        "infer examples/fashion.onnx --input examples/shirt.npy --config gemmini-int8 --engine model",
        &script,
        0,
    );
    assert!(said.contains("total"), "{said}");
}

#[test]
fn a_run_can_be_interrupted_and_outlives_a_client_that_vanishes() {
    let folder = Folder::with("k.c", "int main(void) { for (volatile int i = 0;; i++); }");
    let mut run = Waiting::start(&folder, "run k.c --engine model --max-cycles 30000000");
    assert!(run.address.starts_with("127.0.0.1:"), "{}", run.address);
    let mut socket = TcpStream::connect(&run.address).unwrap();
    socket.write_all(b"$c#63\x03").unwrap();
    let mut reply = Vec::new();
    BufReader::new(&socket).read_until(b'#', &mut reply).unwrap();
    assert!(String::from_utf8(reply).unwrap().contains("$T02"));
    drop(socket);
    let (status, said) = run.end();
    assert!(status == 1 && said.contains("GDB is gone") && said.contains("cycle-limit"), "{said}");
}

#[test]
fn a_port_that_is_taken_is_refused() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port();
    Folder::new().refuses_each(&[
        (&format!("gemm 2x2x2 --gdb {port}"), &["cannot listen for GDB on port"]),
        ("gemm 2x2x2 --gdb 70000", &["--gdb"]),
        ("opencl --gdb 0 -- true", &["cannot serve GDB"]),
    ]);
}
