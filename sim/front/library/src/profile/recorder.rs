//! Makes a timeline from a run's events.

use std::io;

use warpmesh_engine::Activity;
use warpmesh_isa::Config;
use warpmesh_machine::{CoreEvent, Event, Interest, Observer};

use super::track::Track;
use super::{LOAD, MESH, Profile, REGION, STORE, Stall, Timeline, Tracks, WARP};
use crate::Report;

/// Spans for all the tracks of the units, and as many again for those of the warps.
const SPANS: usize = 3 << 13;

/// The regions that get tracks in each cluster, and the spans of each in all clusters.
const MOST_REGIONS: usize = 32;
const REGION_SPANS: usize = 1 << 10;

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
    /// For each cluster and region, whether a warp is inside.
    entered: Vec<[bool; MOST_REGIONS]>,
}

impl Recorder {
    pub fn new(config: &Config, is_rv64: bool) -> Self {
        let [cores, warps_per_core] = if is_rv64 { [1; 2] } else { [config.cores, config.warps] };
        let (clusters, warps) = (config.clusters as usize, (cores * warps_per_core) as usize);
        let [mesh, load, store] = [MESH, LOAD, STORE].map(|states| Track::new(states, SPANS / (3 * clusters)));
        let warps = vec![Track::new(WARP, LEAST_SPANS.max(SPANS / (warps * clusters))); warps];
        let clusters = vec![Tracks { mesh, load, store, regions: Vec::new(), warps }; clusters];
        Self {
            entered: vec![[false; _]; clusters.len()],
            clusters,
            cluster: 0,
            warps_per_core: warps_per_core as usize,
        }
    }

    pub fn finish(self, report: &Report) -> Timeline {
        let Self { mut clusters, warps_per_core, entered, .. } = self;
        for (tracks, entered) in clusters.iter_mut().zip(entered) {
            tracks
                .regions
                .iter_mut()
                .zip(entered)
                .for_each(|(it, is_entered)| it.1.extend(report.cycles, is_entered.into()));
            tracks.extend_unit(report.cycles, Activity::default());
            tracks.warps.iter_mut().for_each(|warp| warp.extend(report.cycles, Warp::Running as usize));
            let Tracks { mesh, load, store, regions, warps } = tracks;
            [mesh, load, store]
                .into_iter()
                .chain(regions.iter_mut().map(|it| &mut it.1))
                .chain(warps)
                .for_each(Track::close);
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
            Event::Region { name, is_entered } => {
                let index = tracks.regions.iter().position(|it| it.0 == name).unwrap_or(tracks.regions.len());
                let spans = REGION_SPANS / self.entered.len();
                if let Some(state) = self.entered[self.cluster].get_mut(index) {
                    tracks
                        .regions
                        .extend((index == tracks.regions.len()).then(|| (name.into(), Track::new(REGION, spans))));
                    tracks.regions[index].1.extend(cycle, std::mem::replace(state, is_entered).into());
                }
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
