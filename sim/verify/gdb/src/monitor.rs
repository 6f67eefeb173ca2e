//! The `monitor` commands.

use std::fmt::Write;

use warpmesh_commands::Queue;
use warpmesh_engine::LocalMemory;
use warpmesh_machine::{Machine, PendingJob, Sources};

use crate::debugger::Debugger;

const HELP: &str = "\
monitor lane N                  show lane N of every warp, and stop only for that lane
monitor lane any                let each warp show a lane that runs, or the one that stopped it
monitor queues [CLUSTER]        the jobs that the matrix unit has not finished
monitor accumulator ROW [ROWS [CLUSTER]]
                                a tile of sums from ROW on, by default DIM rows
monitor cycle                   the number of the next cycle
monitor why                     the finding or the DMA write that caused the last stop";

const FLUSH: &str = "GDB keeps the old lane's registers until `maintenance flush register-cache` or the next stop.";

/// The most rows of one tile.
const MOST_ROWS: u32 = 256;

/// What a command prints.
pub fn answer(debugger: &mut Debugger, command: &str) -> String {
    let command = command.to_ascii_lowercase();
    let words = Vec::from_iter(command.split_whitespace());
    let answer = match words[..] {
        ["lane"] => Ok(describe(debugger, debugger.current)),
        ["lane", "any"] => {
            debugger.picked_lane = None;
            Ok(format!("Each warp shows a lane that runs. {FLUSH}"))
        }
        ["lane", lane] => pick_lane(debugger, lane),
        ["queues", ref rest @ ..] if rest.len() <= 1 => {
            cluster(debugger, rest.first()).map(|cluster| queues(debugger.machine(), cluster))
        }
        ["accumulator" | "acc", row, ref rest @ ..] if rest.len() <= 2 => {
            cluster(debugger, rest.get(1)).and_then(|cluster| tile(debugger.machine(), cluster, row, rest.first()))
        }
        ["cycle"] => Ok(debugger.machine().now().to_string()),
        ["why"] => Ok(debugger.reason.clone().unwrap_or("Neither a finding nor the unit caused the last stop.".into())),
        [] | ["help"] => Ok(HELP.into()),
        _ => Err(format!("`{}` is not understood. The commands are:\n{HELP}", command.escape_debug())),
    };
    answer.unwrap_or_else(|refusal| format!("error: {refusal}"))
}

/// Which warp a thread is, and which lane it shows.
pub fn describe(debugger: &mut Debugger, thread: usize) -> String {
    let (enabled, lane, is_rv64) = (debugger.position(thread).enabled, debugger.lane(thread), debugger.is_rv64);
    let warps = debugger.machine().config().warps as usize;
    let warp = format!("core {} warp {}", thread / warps, thread % warps);
    match enabled {
        _ if is_rv64 => "hart".into(),
        0 => format!("{warp}, stopped"),
        _ => format!("{warp}, lane {lane}{} of {enabled:#x}", if enabled >> lane & 1 == 0 { ", not one" } else { "" }),
    }
}

/// A decimal or hexadecimal number, which must be less than `end`.
fn number(what: &str, text: &str, end: u32) -> Result<u32, String> {
    let value = text.strip_prefix("0x").map_or(text.parse(), |digits| u32::from_str_radix(digits, 16));
    value.ok().filter(|&it| it < end).ok_or_else(|| format!("{what} must be from 0 to {}", end - 1))
}

fn pick_lane(debugger: &mut Debugger, lane: &str) -> Result<String, String> {
    let lanes = if debugger.is_rv64 { 1 } else { debugger.machine().config().lanes };
    let lane = number("the lane", lane, lanes)?;
    debugger.picked_lane = Some(lane as usize);
    Ok(format!("Every warp shows lane {lane}. {FLUSH}"))
}

/// The one that is named, or else that of the last stop.
fn cluster(debugger: &mut Debugger, text: Option<&&str>) -> Result<usize, String> {
    let Some(text) = text else { return Ok(debugger.cluster(debugger.current)) };
    Ok(number("the cluster", text, debugger.machine().config().clusters)? as usize)
}

fn queues(machine: &Machine, cluster: usize) -> String {
    let (sources, mut text) = (Sources::new(machine.program()), String::new());
    for queue in Queue::ALL {
        let (name, jobs) =
            (format!("{queue:?}").to_lowercase(), machine.pending_jobs(cluster, queue).unwrap_or_default());
        writeln!(text, "{name} queue: {} unfinished", jobs.len()).unwrap();
        for PendingJob { site, command, job } in jobs {
            writeln!(text, "  command {}, {command}, issued at {}", command.index, sources.place(&site).trail())
                .unwrap();
            for rows in job.rows().iter().filter(|it| !it.range.is_empty()) {
                let (verb, memory) =
                    (if rows.written { "writes" } else { "reads" }, format!("{:?}", rows.memory).to_lowercase());
                writeln!(text, "    {verb} rows {} to {} of the {memory}", rows.range.start, rows.range.end - 1)
                    .unwrap();
            }
        }
    }
    text
}

fn tile(machine: &mut Machine, cluster: usize, first: &str, count: Option<&&str>) -> Result<String, String> {
    let config = machine.config().clone();
    let first = number("the row", first, config.accumulator_rows())?;
    let count = count.map_or(Ok(config.dim), |it| number("the number of rows", it, MOST_ROWS + 1))?;
    let mut sum = |index: usize| {
        let bytes = std::array::from_fn(|byte| {
            machine.local_byte(cluster, LocalMemory::Accumulator, 4 * index + byte).map_or(0, |it| *it)
        });
        if config.element.is_float() {
            format!("{:?}", f32::from_le_bytes(bytes))
        } else {
            i32::from_le_bytes(bytes).to_string()
        }
    };
    let (dim, rows) = (config.dim as usize, first as usize..config.accumulator_rows().min(first + count) as usize);
    let sums = Vec::from_iter((rows.start * dim..rows.end * dim).map(&mut sum));
    let width = sums.iter().map(String::len).max().unwrap_or(0);
    let line = |(row, sums): (usize, &[String])| {
        format!("{row:5}:{}\n", String::from_iter(sums.iter().map(|sum| format!(" {sum:>width$}"))))
    };
    Ok(rows.zip(sums.chunks(dim)).map(line).collect())
}
