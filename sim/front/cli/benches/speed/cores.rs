//! The timed SIMT cores' speed against that of `qemu-riscv32`, which runs the same file and must get the same bits.

use std::fs;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;
use warpmesh::{Config, EngineKind, Job, Program, Quiet, Region, Simulator};

use crate::support::{Row, Target, least_by_turns};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/products.c");

pub fn measure() -> Result<()> {
    compare("64³ FP32 products", false)?;
    compare("the same with each lane on its own cache line", true)
}

fn compare(work: &str, is_transposed: bool) -> Result<()> {
    let simulator = Simulator::new(Config::default(), EngineKind::Model);
    let mut options = warpmesh_sw::Options::default();
    options.defines =
        vec![format!("TRANSPOSED={}", u8::from(is_transposed)), format!("THREADS={}", simulator.config.threads())];
    let elf = warpmesh_sw::compile(&simulator.config, &[SOURCE], &options)?.elf;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("products.elf");
    fs::OpenOptions::new().write(true).create_new(true).mode(0o755).open(&path)?.write_all(&elf)?;

    let (_, expected) = under_qemu(&path)?;
    let mut job = Job::new(Program::parse(&elf)?);
    let c = job.program.symbol("c")?.address;
    job.saves.push(Region::new(&simulator.config, c.into(), expected.len() as u64)?);
    let on_cores = || {
        let start = ThreadTime::now();
        let run = simulator.run(&job, &mut Quiet)?;
        let seconds = start.elapsed().as_secs_f64();
        ensure!(run.saved.first() == Some(&expected), "the cores' result is not QEMU's: {:?}", run.report.findings);
        Ok(seconds)
    };
    let [qemu, cores] = least_by_turns(15, [&|| Ok(under_qemu(&path)?.0), &on_cores])?;
    Row {
        what: format!("Speed of the cores against `qemu-riscv32`, {work}"),
        figure: qemu / cores,
        target: Target::AtLeast(1.0),
        from: format!("{:.0} ms and {:.0} ms", 1e3 * cores, 1e3 * qemu),
    }
    .print();
    Ok(())
}

/// The CPU seconds of the products alone, by the program's own measure, and their result.
fn under_qemu(path: &Path) -> Result<(f64, Vec<u8>)> {
    let output = Command::new("qemu-riscv32").arg(path).output().context("cannot run qemu-riscv32, of `qemu-user`")?;
    ensure!(output.status.success(), "qemu-riscv32 ended with {}", output.status);
    let (times, result) = output.stdout.split_first_chunk::<32>().context("qemu-riscv32 printed too little")?;
    let [start, end] = bytemuck::pod_read_unaligned::<[[i64; 2]; 2]>(times).map(|[s, ns]| s as f64 + ns as f64 * 1e-9);
    Ok((end - start, result.to_vec()))
}
