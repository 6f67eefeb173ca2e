//! Random programs give the same results as they do under QEMU, and the same results and counts without the fast paths.
//!
//! One file runs on both. Each thread has a block of its own random data, runs the same body on it, and logs every
//! result. QEMU takes the threads one after another; so does the hart, and the cluster takes them as the lanes of its
//! warps.

mod generate;
mod values;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use tempfile::TempDir;
use warpmesh_isa::Config;

use self::generate::{Case, ENTRY_BYTES};
use crate::support::{Run, link, shaped};

fn agrees(case: &Case, config: &Config, flags: &[&str], xlen: u32) {
    let elf = link(&case.text, flags);
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("random.elf");
    fs::write(&path, &elf).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    let reference = Command::new(format!("qemu-riscv{xlen}"))
        .args(["-cpu", &format!("rv{xlen},Zfh=true")])
        .arg(&path)
        .output()
        .expect("qemu-user is installed");
    assert!(reference.status.success(), "seed {}: QEMU ended with {}", case.seed, reference.status);
    assert_eq!(reference.stdout.len(), case.threads * case.logged.len() * ENTRY_BYTES);

    let mut run = Run::new(config, &elf);
    assert!(run.outcome.is_success(), "seed {}: {:#?}", case.seed, run.outcome);
    let ours = run.bytes(run.address("logs"), reference.stdout.len());
    let mut plain = Run::plain(config, &elf);
    assert_eq!(plain.outcome, run.outcome, "seed {}", case.seed);
    assert!(plain.bytes(run.address("logs"), ours.len()) == ours, "seed {}: the fast paths differ", case.seed);
    for (index, (ours, theirs)) in ours.chunks(ENTRY_BYTES).zip(reference.stdout.chunks(ENTRY_BYTES)).enumerate() {
        let (thread, entry) = (index / case.logged.len(), index % case.logged.len());
        let [ours, theirs] = [ours, theirs].map(|it| u128::from_le_bytes(it.try_into().unwrap()));
        let show = |entry: u128| format!("{:#x} with fcsr {:#x}", entry as u64, entry >> 64);
        let (seed, text) = (case.seed, &case.logged[entry]);
        assert!(ours == theirs, "seed {seed}, thread {thread}, `{text}`: {}, not {}", show(ours), show(theirs));
    }
}

fn the_cluster_agrees_with_qemu(is_long: bool) {
    for seed in 0..if is_long { 1000 } else { 60 } {
        let (cores, warps, lanes) = [(1, 4, 8), (1, 1, 32), (2, 2, 8), (1, 3, 13), (4, 2, 4)][seed as usize % 5];
        let config = shaped(cores, warps, lanes);
        let case = Case::new(seed, false, config.threads() as usize);
        agrees(&case, &config, &["-march=rv32imafc_zfh", "-mabi=ilp32f"], 32);
    }
}

fn the_hart_agrees_with_qemu(is_long: bool) {
    for seed in 0..if is_long { 1000 } else { 60 } {
        agrees(&Case::new(seed, true, 32), &Config::default(), &["-march=rv64gc_zfh", "-mabi=lp64d"], 64);
    }
}

warpmesh_testing::tiers!(long_cores: the_cluster_agrees_with_qemu, the_hart_agrees_with_qemu);
