//! Checks that the hazard tracker holds a job back only for a reason. A needless wait gives no wrong value, only a
//! slower unit, so nothing else would show it.

use warpmesh_commands::{Job, Memory, Queue, Rows};
use warpmesh_isa::Config;
use warpmesh_isa::fields::config_execute::{A_STEP, C_STEP};
use warpmesh_lockstep::{Epoch, Wait};

use super::settings::Settings;
use super::timeline::{job_name, timeline};
use crate::Failure;

pub(crate) fn check_waits(config: &Config, epoch: &Epoch) -> Result<(), Failure> {
    let (mut settings, mut claims) = (Settings::new(config), Vec::new());
    for (_, decoded) in &epoch.commands {
        claims.extend(decoded.jobs().iter().map(|job| claim(job, decoded.is_loop(), &settings)));
        settings.follow(decoded);
    }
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
fn claim(job: &Job, is_loop: bool, settings: &Settings) -> Vec<Rows> {
    let all = |memory| Rows { memory, range: 0..u32::MAX, written: false };
    if job.queue() == Queue::Store && job.rows().is_empty() {
        // Pooling over an empty image names a row, and reads none.
        return [Memory::Scratchpad, Memory::Accumulator].map(all).into();
    }
    let widen = |rows: &Rows| {
        let step = settings.execute.get(if rows.written { C_STEP } else { A_STEP });
        let blocks = rows.range.len().next_multiple_of(settings.config.dim as usize) as u32;
        let range = match job.queue() {
            _ if !is_loop => rows.range.clone(),
            Queue::Execute if step > 1 => all(rows.memory).range,
            _ => rows.range.start..rows.range.start + blocks,
        };
        Rows { range, ..*rows }
    };
    job.rows().iter().map(widen).collect()
}
