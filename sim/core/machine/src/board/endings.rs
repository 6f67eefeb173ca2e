//! The findings with which a launch is cut short.

use warpmesh_simt::{Activity, Fault, Site};

use super::dispatch::{Active, Dispatcher};
use crate::node::Node;
use crate::report::Report;
use crate::{Finding, FindingKind, LaunchId};

impl Dispatcher {
    fn active(&self, id: LaunchId) -> &Active {
        self.launches.iter().find(|it| it.id() == id).expect("the launch is going")
    }

    /// Ends the launch that faulted, unless a fault in another cluster has.
    pub fn fail(&mut self, fault: &Fault, cluster: usize, nodes: &mut [Node], now: u64) {
        let Some((group, item)) = nodes[cluster].cluster().item_at(&fault.site) else { return };
        let id = LaunchId(group.launch);
        let launch = &self.active(id).launch;
        let mut finding = Report::new(&launch.program, &self.config, cluster as u32).fault(fault);
        finding.add_line(format!("in {} of the kernel `{}`", launch.name_item(group.id, item), launch.name), None);
        self.end(id, Some(finding), nodes, now);
    }

    pub fn time_out(&mut self, id: LaunchId, nodes: &mut [Node], now: u64) {
        let Active { launch, since, .. } = self.active(id);
        let message = format!("the kernel `{}` had not ended after {} cycles", launch.name, now - since);
        let finding = self.with_threads(Finding::new(FindingKind::CycleLimit, message), id, nodes);
        self.end(id, Some(finding), nodes, now);
    }

    /// Ends every launch.
    pub fn deadlock(&mut self, nodes: &mut [Node], now: u64) {
        let ids: Vec<_> = self.launches.iter().map(Active::id).collect();
        let findings: Vec<_> = ids.iter().map(|&id| self.explain_wait(id, nodes)).collect();
        ids.into_iter().zip(findings).for_each(|(id, finding)| self.end(id, Some(finding), nodes, now));
    }

    fn explain_wait(&self, id: LaunchId, nodes: &mut [Node]) -> Finding {
        let Active { launch, resident, .. } = self.active(id);
        let blocked = self.channels.blocked.iter().filter(|it| it.0 == id).map(|&(_, channel, is_write)| {
            let (verb, state) = if is_write { ("write to", "full") } else { ("read from", "empty") };
            format!("to {verb} the channel `{}`, which is {state}", self.channels.name(channel))
        });
        let mut waits: Vec<_> = blocked.collect();
        if waits.is_empty() {
            let threads = threads_of(id, nodes);
            let is_awaited = |address| {
                threads.iter().any(|it| matches!(it.1, Activity::Channel { channel, .. } if channel == address))
            };
            let awaited = launch.channels.iter().filter(|it| is_awaited(it.0)).map(|it| self.channels.name(it.1));
            waits.extend(awaited.map(|name| format!("for an earlier work-item to use the channel `{name}`")));
        }
        let wait = match () {
            () if *resident == 0 => "for warps or local memory, which blocked kernels hold".into(),
            () if waits.is_empty() => "for work-items that never come".into(),
            () => waits.join(", and "),
        };
        let message = format!("the kernel `{}` waits for good {wait}", launch.name);
        self.with_threads(Finding::new(FindingKind::Deadlock, message), id, nodes)
    }

    fn with_threads(&self, mut finding: Finding, id: LaunchId, nodes: &mut [Node]) -> Finding {
        Report::new(&self.active(id).launch.program, &self.config, 0).add_threads(&mut finding, &threads_of(id, nodes));
        finding
    }
}

fn threads_of(id: LaunchId, nodes: &mut [Node]) -> Vec<(Site, Activity)> {
    nodes.iter_mut().flat_map(|node| node.cluster().threads_of(id.0)).collect()
}
