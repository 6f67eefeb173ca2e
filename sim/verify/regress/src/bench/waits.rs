//! Checks that the hazard tracker holds a job back only for a reason. A needless wait gives no wrong value, only a
//! slower unit, so nothing else would show it.

use warpmesh_commands::{Decoded, Memory, Queue, Rows, UnitJob};
use warpmesh_isa::Config;
use warpmesh_lockstep::{Epoch, Wait};

use super::timeline::{job_name, timeline};
use crate::Failure;

pub(crate) fn check_waits(config: &Config, epoch: &Epoch) -> Result<(), Failure> {
    let decoded = epoch.commands.iter().map(|(_, decoded)| decoded);
    let claims = Vec::from_iter(decoded.flat_map(|it| it.jobs().iter().map(|job| claim(config, it, job))));
    let jobs = timeline(epoch);
    for &Wait { cycle, queue, on, is_running, .. } in &epoch.waits {
        let unfinished = |queue| {
            let all = jobs.iter().zip(&claims).enumerate();
            all.filter(move |(_, (it, _))| it.job.queue() == queue && it.is_unfinished_in(cycle))
        };
        // An engine reads in order and writes in order, so within its queue only a read waits.
        let conflict = |old: &[Rows], new: &[Rows]| {
            new.iter().filter(|it| queue != on || !it.written).any(|new| old.iter().any(|old| old.conflicts_with(new)))
        };
        // How many jobs are running is not known, so any but the first may then be the one that waits.
        let mut waiting = unfinished(queue).skip(is_running.into()).take(if is_running { usize::MAX } else { 1 });
        let has_reason = waiting
            .any(|(younger, (_, new))| unfinished(on).any(|(older, (_, old))| older < younger && conflict(old, new)));
        if !has_reason {
            let (job, other) = (job_name(queue), job_name(on));
            return Err(Failure::Misbehaved(format!(
                "in cycle {cycle} the unit held a {job} back for a {other}, though their rows do not conflict"
            )));
        }
    }
    Ok(())
}

/// The rows that the tracker may hold for a job. Those of a loop are whole blocks or, with a step, a whole memory.
fn claim(config: &Config, decoded: &Decoded, job: &UnitJob) -> Vec<Rows> {
    let all = |memory| Rows { memory, range: 0..u32::MAX, written: false };
    if job.queue() == Queue::Store && job.rows().is_empty() {
        // Pooling over an empty image names a row, and reads none.
        return [Memory::Scratchpad, Memory::Accumulator].map(all).into();
    }
    let widen = |rows: &Rows| {
        let step = if rows.written { decoded.settings.execute.c_step } else { decoded.settings.execute.a_step };
        let blocks = rows.range.len().next_multiple_of(config.dim as usize) as u32;
        let range = match job.queue() {
            _ if !decoded.is_loop() => rows.range.clone(),
            Queue::Execute if step > 1 => all(rows.memory).range,
            _ => rows.range.start..rows.range.start + blocks,
        };
        Rows { range, ..*rows }
    };
    job.rows().iter().map(widen).collect()
}
