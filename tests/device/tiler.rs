//! The tiler, which is plain C, on the host.

use warpmesh_testing::Folder;

use crate::harness::in_repository;

#[test]
fn every_plan_fits_keeps_its_operands_and_covers_c_once() {
    let folder = Folder::with("tiler.c", include_str!("tiler.c"));
    folder.link("lib", in_repository("sw/device/lib"));
    let ran = folder.shell("cc -O1 -Wall -Werror -Ilib tiler.c && ./a.out", &[]);
    assert!(ran.succeeds().stdout.trim().parse::<u32>().unwrap() > 10_000);
}
