//! Makes a timeline from a run's events.

use std::io;

use warpmesh_engine::Activity;
use warpmesh_isa::Config;
use warpmesh_machine::{CoreEvent, Event, Interest, Observer};

use super::track::Track;
use super::{LOAD, MESH, Profile, STORE, Stall, Timeline, Tracks, WARP};
use crate::Report;

/// Spans for all the tracks of the units, and as many again for those of the warps.
const SPANS: usize = 3 << 13;

/// However many warps there are, each may have this many.
const LEAST_SPANS: usize = 8;

/// The states of a warp's track. The short stalls between the instructions of a warp that is getting on count as
/// running.
#[derive(Clone, Copy)]
pub enum Warp {
    Stopped,
    Running,
    MainMemory,
    SharedMemory,
    Unit,
    Fence,
    Barrier,
    Channel,
}

impl From<Stall> for Warp {
    fn from(cause: Stall) -> Self {
        match cause {
            Stall::Stopped => Self::Stopped,
            Stall::MainMemory => Self::MainMemory,
            Stall::SharedMemory => Self::SharedMemory,
            Stall::UnitRead | Stall::UnitWrite => Self::Unit,
            Stall::Fence => Self::Fence,
            Stall::Barrier => Self::Barrier,
            Stall::Channel => Self::Channel,
            _ => Self::Running,
        }
    }
}

pub struct Recorder {
    clusters: Vec<Tracks>,
    /// The cluster whose events are coming.
    cluster: usize,
    warps_per_core: usize,
}

impl Recorder {
    pub fn new(config: &Config, is_rv64: bool) -> Self {
        let [cores, warps_per_core] = if is_rv64 { [1; 2] } else { [config.cores, config.warps] };
        let (clusters, warps) = (config.clusters as usize, (cores * warps_per_core) as usize);
        let [mesh, load, store] = [MESH, LOAD, STORE].map(|states| Track::new(states, SPANS / (3 * clusters)));
        let warps = vec![Track::new(WARP, LEAST_SPANS.max(SPANS / (warps * clusters))); warps];
        let clusters = vec![Tracks { mesh, load, store, warps }; clusters];
        Self { clusters, cluster: 0, warps_per_core: warps_per_core as usize }
    }

    pub fn finish(self, report: &Report) -> Timeline {
        let Self { mut clusters, warps_per_core, .. } = self;
        for tracks in &mut clusters {
            tracks.extend_unit(report.cycles, Activity::default());
            tracks.warps.iter_mut().for_each(|warp| warp.extend(report.cycles, Warp::Running as usize));
            let Tracks { mesh, load, store, warps } = tracks;
            [mesh, load, store].into_iter().chain(warps).for_each(Track::close);
        }
        let (clusters_per_device, kernels) = (clusters.len(), report.kernels.clone().unwrap_or_default());
        let (title, cycles) = (report.machine(), report.cycles);
        Timeline { title, cycles, warps_per_core, clusters, clusters_per_device, kernels, layers: Vec::new() }
    }
}

impl Tracks {
    fn extend_unit(&mut self, until: u64, activity: Activity) {
        let state = Profile::MESH_STATES.iter().position(|it| it.1 == activity.mesh).expect("every state is listed");
        self.mesh.extend(until, state);
        self.load.extend(until, activity.loading.into());
        self.store.extend(until, activity.storing.into());
    }
}

impl Observer for Recorder {
    fn observe(&mut self, cycle: u64, event: &Event<'_>) -> io::Result<()> {
        let tracks = &mut self.clusters[self.cluster];
        match *event {
            Event::Ports { responses, .. } => {
                // The cycles in which the host filled shared memory come before the first event.
                tracks.extend_unit(cycle, Activity::default());
                tracks.extend_unit(cycle + 1, responses.activity);
            }
            Event::Core(CoreEvent::Stall { core, warp, cause, from, until }) => {
                let index = (core as usize * self.warps_per_core + warp as usize) % tracks.warps.len();
                tracks.warps[index].extend(from, Warp::Running as usize);
                tracks.warps[index].extend(until, Warp::from(cause) as usize);
            }
            _ => {}
        }
        Ok(())
    }

    fn enter(&mut self, cluster: u32) {
        self.cluster = cluster as usize;
    }

    fn interest(&self) -> Interest {
        let mut interest = Interest::default();
        interest.stalls = true;
        interest
    }
}
