//! A timeline in Chrome's trace event format: a process for each cluster, and a thread for each track.

use std::io::{self, Write};

use serde_json::{Map, Value, json};
use warpmesh_opencl::KernelRun;

use super::Timeline;
use super::track::{Span, Track};
use crate::layers::Layer;

impl Timeline {
    /// Writes a trace that Perfetto opens, in which a microsecond stands for a cycle. `out` should be buffered.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        let about = json!({ "machine": self.title, "cycles": self.cycles, "time": "1 us is 1 cycle" });
        write!(out, "{{\"otherData\":{about},\"traceEvents\":[")?;
        let mut separator = "";
        let mut write = |event: Value| write!(out, "{}\n{event}", std::mem::replace(&mut separator, ","));
        // Perfetto lists threads in the order of their numbers, and takes one that has its process's for the main one.
        let mut tid = self.clusters.len();
        for (cluster, tracks) in self.clusters.iter().enumerate() {
            let (pid, name) = (cluster + 1, self.cluster_name(cluster));
            write(json!({ "ph": "M", "pid": pid, "name": "process_name", "args": { "name": name } }))?;
            if cluster == 0 && !self.layers.is_empty() {
                tid += 1;
                write(
                    json!({ "ph": "M", "pid": pid, "tid": tid, "name": "thread_name", "args": { "name": "layers" } }),
                )?;
                for layer @ Layer { name, start, cycles, .. } in &self.layers {
                    write(
                        json!({ "ph": "X", "pid": pid, "tid": tid, "ts": start, "dur": cycles, "name": name, "args": layer }),
                    )?;
                }
            }
            for kernels in self.kernel_rows(cluster) {
                tid += 1;
                write(
                    json!({ "ph": "M", "pid": pid, "tid": tid, "name": "thread_name", "args": { "name": "kernels" } }),
                )?;
                for KernelRun { kernel, start, cycles, .. } in kernels {
                    write(json!({ "ph": "X", "pid": pid, "tid": tid, "ts": start, "dur": cycles, "name": kernel }))?;
                }
            }
            let warps = tracks.warps.iter().enumerate().map(|(index, track)| {
                (format!("core {} warp {}", index / self.warps_per_core, index % self.warps_per_core), track)
            });
            for (name, track) in tracks.named().map(|(name, track)| (name.to_owned(), track)).chain(warps) {
                tid += 1;
                write(json!({ "ph": "M", "pid": pid, "tid": tid, "name": "thread_name", "args": { "name": name } }))?;
                track.spans().iter().filter_map(|span| slice(pid, tid, track, span)).try_for_each(&mut write)?;
            }
        }
        writeln!(out, "\n]}}")
    }

    /// The kernels of a device, if this is its first cluster, in rows within which they do not overlap.
    fn kernel_rows(&self, cluster: usize) -> Vec<Vec<&KernelRun>> {
        let mut rows: Vec<Vec<&KernelRun>> = Vec::new();
        for kernel in self.kernels.iter().filter(|it| it.device * self.clusters_per_device == cluster) {
            match rows.iter_mut().find(|row| row.last().is_some_and(|it| it.start + it.cycles <= kernel.start)) {
                Some(row) => row.push(kernel),
                None => rows.push(vec![kernel]),
            }
        }
        rows
    }
}

/// A merged span is named after the state that has most of it, and has the cycles of each state as its arguments.
fn slice(pid: usize, tid: usize, track: &Track, span: &Span) -> Option<Value> {
    let state = &track.states[span.state()];
    let mut event =
        json!({ "ph": "X", "pid": pid, "tid": tid, "ts": span.start, "dur": span.cycles, "name": state.name });
    if !span.is_mixed() {
        return (!state.colour.is_empty()).then_some(event);
    }
    let parts = track.states.iter().zip(span.counts).filter(|it| it.1 > 0);
    event["args"] = parts.map(|(state, cycles)| (state.name.into(), cycles.into())).collect::<Map<_, _>>().into();
    event["name"] = format!("mostly {}", state.name).into();
    Some(event)
}
