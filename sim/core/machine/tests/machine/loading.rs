//! ELF files, symbols, and the host's access to memory.

use std::io;

use fastrand::Rng;
use warpmesh_isa::map::SHARED_BASE;
use warpmesh_machine::{Error, Machine, Program, RunOptions};
use warpmesh_model::Model;

use crate::support::{RV32, Run, assemble, link, run, shaped};

fn load(elf: &[u8]) -> Result<Machine, Error> {
    let config = shaped(1, 1, 8);
    Machine::new(&config, &Program::parse(elf)?, Box::new(Model::new(&config)))
}

fn refusal(elf: &[u8]) -> String {
    load(elf).err().expect("the file is refused").to_string()
}

#[test]
fn unsuitable_files_are_refused_with_the_reason() {
    let good = assemble("nop");
    let patched = |offset: usize, bytes: &[u8]| {
        let mut elf = good.clone();
        elf[offset..offset + bytes.len()].copy_from_slice(bytes);
        refusal(&elf)
    };
    assert_eq!(refusal(b""), "not an ELF file");
    assert_eq!(refusal(b"int main() {}"), "not an ELF file");
    assert_eq!(patched(18, &[3]), "the ELF file is for another machine (I386), not for RISC-V");
    assert_eq!(patched(16, &[1]), "the ELF file is an object file; link it first");
    assert_eq!(patched(16, &[3]), "the ELF file is not an executable linked at a fixed address");
    assert_eq!(
        patched(24, &[0, 0, 1, 0]),
        "the ELF file starts at 0x10000, outside main memory; link it at 0x80000000"
    );
    assert_eq!(patched(24, &[0, 0, 0, 0x90]), "the ELF file starts at 0x90000000, where it has no code");
    assert_eq!(
        refusal(&assemble(".section .shared, \"aw\"; .space 65540")),
        "the ELF file has a segment outside memory: \
         65540 bytes at 0xff000000 are not in memory, which is 0x80000000..0xff010000"
    );
}

#[test]
fn a_segment_that_shrinks_in_memory_is_refused() {
    let mut elf = assemble("nop");
    // Each of the `e_phnum` program headers gets a `p_memsz` of 1.
    for header in 0..usize::from(elf[44]) {
        elf[52 + 32 * header + 20..][..4].copy_from_slice(&1u32.to_le_bytes());
    }
    assert_eq!(refusal(&elf), "the ELF file is truncated or damaged: a segment is larger in the file than in memory");
}

#[test]
fn a_configuration_that_breaks_a_rule_is_refused() {
    let (program, mut gapless) = (Program::parse(&assemble("nop")).unwrap(), shaped(1, 1, 8));
    gapless.timing.issue_gap = 0;
    for (config, setting) in [(gapless, "issue_gap = 0"), (shaped(25, 1, 1), "cores = 25")] {
        let error = Machine::new(&config, &program, Box::new(Model::new(&config))).err().unwrap().to_string();
        assert!(error.starts_with(&format!("{setting} is refused")), "{error}");
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let elf = assemble("nop");
    for length in (4..elf.len()).step_by(7) {
        assert!(matches!(load(&elf[..length]), Err(Error::Damaged(_))), "{length} of {} bytes", elf.len());
    }
}

#[test]
fn a_damaged_file_is_refused_or_runs_but_never_panics() {
    let good = link(".globl _start; _start: jal 1f; 1: lw a0, (x0)", &[RV32, &["-g", "-Wl,-n"]].concat());
    let mut rng = Rng::with_seed(7);
    let mut ran = 0;
    for _ in 0..1000 {
        let mut elf = good.clone();
        (0..4).for_each(|_| elf[rng.usize(..good.len())] = [0, 0xFF, rng.u8(..)][rng.usize(..3)]);
        if let Ok(mut machine) = load(&elf) {
            ran += machine.run(RunOptions::new(&mut io::sink()).max_cycles(100)).unwrap().findings.len();
        }
    }
    assert!((100..1000).contains(&ran), "{ran} ran");
}

#[test]
fn symbols_are_found_by_their_source_names() {
    let elf =
        assemble(".data; _ZL5table: .space 12; .size _ZL5table, 12; _ZN2ns1xE: .word 0; _ZL3two:; two:; _ZL4cell:");
    let program = Program::parse(&elf).unwrap();
    let symbol = |name| program.symbol(name).map(|it| (it.address, it.bytes)).map_err(|it| it.to_string());
    assert_eq!(symbol("table"), Ok((0x8000_1000, 12)));
    assert_eq!(symbol("_ZL5table"), symbol("table"));
    assert_eq!(symbol("ns::x"), Ok((0x8000_100C, 0)));
    assert_eq!(symbol("cell").unwrap().1, 256);
    assert_eq!(
        symbol("two").unwrap_err(),
        "the program has several static symbols named `two`; give an address instead"
    );
    assert_eq!(symbol("absent").unwrap_err(), "the program has no symbol named `absent`");
}

#[test]
fn the_host_reaches_any_bytes_of_both_memories() {
    let mut machine = load(&assemble("nop")).unwrap();
    let (base, mut expected, mut rng) = (SHARED_BASE - 100, vec![0; 400], Rng::with_seed(3));
    machine.write(base, &expected).unwrap();
    for _ in 0..200 {
        let [written, read] = [(); 2].map(|()| {
            let start = rng.usize(..300);
            start..start + rng.usize(..100)
        });
        rng.fill(&mut expected[written.clone()]);
        machine.write(base + written.start as u32, &expected[written]).unwrap();
        let mut bytes = vec![0; read.len()];
        machine.read(base + read.start as u32, &mut bytes).unwrap();
        assert_eq!(bytes, expected[read]);
    }
    for (address, bytes) in [(0x7FFF_FFFF, 2), (0xFF00_FFFF, 2), (0xFFFF_FFFF, 2), (0, 0)] {
        assert!(matches!(machine.write(address, &vec![0; bytes]), Err(Error::OutsideMemory { .. })));
    }
}

#[test]
fn a_segment_in_shared_memory_is_loaded_through_the_port() {
    assert_eq!(run("li a1, SHARED; lw a0, 36(a1); put a0; .section .shared, \"aw\"; .fill 10, 4, 77").out(1), [77]);
}

#[test]
fn shared_memory_can_be_read_after_a_fault_with_accesses_under_way() {
    let body = "lanes; slli a1, s0, 5; li a2, SHARED; add a1, a1, a2; sw s0, (a1); lw a3, (a1); ebreak";
    let mut run = Run::new(&shaped(1, 1, 8), &assemble(body));
    assert_eq!(run.outcome.findings.len(), 1);
    assert_eq!(run.machine.run(RunOptions::new(&mut io::sink())).unwrap(), run.outcome);
    assert!(run.words(SHARED_BASE, 64).into_iter().step_by(8).eq(0..8));
}

#[test]
fn progress_is_reported_and_a_console_that_fails_ends_the_run() {
    let body = "li a0, 2000; 1: addi a0, a0, -1; bnez a0, 1b; li a1, PRINT; li a0, 65; sh a0, (a1)";
    let mut reports = Vec::new();
    let (mut report, mut full) = (|it: warpmesh_machine::Progress| reports.push(it.cycles), &mut [0u8; 0][..]);
    let result = load(&assemble(body)).unwrap().run(RunOptions::new(&mut full).progress(&mut report));
    assert!(matches!(result, Err(Error::Io(_))));
    assert!(reports.len() > 3 && reports.is_sorted_by(|a, b| a < b), "{reports:?}");
}
