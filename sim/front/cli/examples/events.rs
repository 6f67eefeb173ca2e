//! Compiles a kernel, runs it, and lists each command that it gives the unit beside the line that issued it.

use std::{fs, io};

use warpmesh::events::{Event, Issued, Observer, Site, Sources};
use warpmesh::{Config, EngineKind, Job, Program, Quiet, Region, Simulator, sw};

const KERNEL: &str = r#"#include <include/gemmini.h>
#include <vx_intrinsics.h>

elem_t from[DIM][DIM] = {{1, 2, 3}}, to[DIM][DIM];

int main(void) {
  if (vx_core_id() != 0) return 0;
  gemmini_config_ld(sizeof from[0]);
  gemmini_config_st(sizeof to[0]);
  gemmini_mvin(from, 0);
  gemmini_mvout(to, 0);
  gemmini_fence();
  return 0;
}
"#;

#[derive(Default)]
struct Commands(Vec<(u64, Site, Issued)>);

impl Observer for Commands {
    fn observe(&mut self, cycle: u64, event: &Event<'_>) -> io::Result<()> {
        if let Event::Command { site, issued } = *event {
            self.0.push((cycle, site, issued));
        }
        Ok(())
    }
}

fn main() -> anyhow::Result<()> {
    let (config, folder) = (Config::default(), tempfile::tempdir()?);
    let source = folder.path().join("copy.c");
    fs::write(&source, KERNEL)?;
    let mut job = Job::new(Program::parse(&sw::compile(&config, &[source], &sw::Options::default())?.elf)?);
    job.saves.push(Region::new(&config, job.program.symbol("to")?.address.into(), 12)?);

    let mut commands = Commands::default();
    let run = Simulator::new(config, EngineKind::Model).observe(&job, &mut commands, &mut Quiet)?;
    assert!(run.report.is_success(), "{:?}", run.report.findings);
    assert_eq!(run.saved[0], [1f32, 2.0, 3.0].map(f32::to_le_bytes).concat());

    let (sources, mut lines) = (Sources::new(&job.program), Vec::new());
    for (cycle, site, issued) in &commands.0 {
        let line = sources.place(site).locations().next().map_or(0, |it| it.line);
        println!("cycle {cycle:4}, line {line:2}: {issued}");
        lines.push(line);
    }
    assert_eq!(lines, [8, 9, 10, 11]);
    Ok(())
}
