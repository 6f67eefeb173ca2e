//! The largest machines: 64 × 64 arrays, and scratchpads that cover the console's usual address.

use crate::run::HELLO;
use crate::support::{Folder, Warpmesh};

const FAR_END: &str = "#include <common.h>
#include <stdio.h>
#include <vx_intrinsics.h>
#include <warpmesh/clusters.h>
int main(void) {
  if (!wm_is_first_core()) return 0;
  volatile unsigned *const words = (volatile unsigned *)WM_SHARED_BASE, last = WM_SHARED_BYTES / 4 - 1;
  words[0x80000 / 4 % (last + 1)] = 5, words[0x81000 / 4 % (last + 1)] = 6, words[last] = 7 + wm_cluster_id();
  if (wm_cluster_id() == WM_CLUSTERS - 1) printf(\"%u %u\\n\", words[0x80000 / 4 % (last + 1)], words[last]);
  return 3 * (words[0x81000 / 4 % (last + 1)] == 6);
}";

#[test]
fn all_of_a_large_shared_memory_is_plain_and_the_console_and_exit_status_still_work() {
    let folder = Folder::with("far.c", FAR_END);
    for kib in [256, 512, 4096] {
        let ran =
            folder.warpmesh(&format!("run far.c --engine model --check --set clusters=3 --set scratchpad_kib={kib}"));
        assert_eq!(ran.ends(1, &["the check found nothing", "ended with status 3"]).stdout, "5 9\n", "{kib} KiB");
    }
}

#[test]
fn a_check_of_more_shared_memory_than_it_can_tell_apart_is_refused() {
    let run = "run hello.c --check --set clusters=4 --set scratchpad_kib=4096";
    Folder::with("hello.c", HELLO).refuses_each(&[(run, &["at most 3 clusters can be checked"])]);
}

#[test]
fn the_kernels_are_right_on_the_largest_machines() {
    let (folder, large) = (Folder::new(), "--set scratchpad_kib=4096 --set accumulator_kib=1024");
    for run in [
        "gemm 130x200x300 --config gemmini-int8 --set dim=64 --transpose-b".into(),
        format!("gemm 70x130x9000 --config virgo-fp16 --set dim=64 --activation swish {large}"),
        format!("gemm 5x7x65536 --set dim=4 --transpose-a {large}"),
        format!("attention 200x64 --config virgo-attention --set dim=64 {large}"),
    ] {
        folder.warpmesh(&format!("{run} --engine model --check")).succeeds();
    }
}

#[test]
#[ignore = "long"]
fn long_cover_the_largest_units_pass_random_streams() {
    for machine in ["--config gemmini-int8 --set dim=64", "--config gemmini-int8 --set dim=4 --set element=fp32"] {
        let machine = format!("{machine} --set scratchpad_kib=4096 --set accumulator_kib=1024");
        Folder::new().warpmesh(&format!("regress {machine} --count 300")).succeeds();
        Folder::new().warpmesh(&format!("gemm 70x130x20000 {machine} --lockstep")).succeeds();
    }
}
