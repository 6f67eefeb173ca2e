//! Where a run's cycles went: in all, as a [`Profile`]; over time, as a [`Timeline`]; and in the program's source, as a
//! [`LineProfile`].

mod lines;
mod perfetto;
mod recorder;
mod svg;
mod track;

pub use warpmesh_machine::{Events, Profile, RegionCycles, Stall, Traffic, WarpTotals};
use warpmesh_opencl::KernelRun;

pub(crate) use self::lines::Profiler;
pub use self::lines::{Cost, HotLine, LineProfile};
pub(crate) use self::recorder::Recorder;
use self::track::Track;
use crate::layers::Layer;

/// What each cluster's mesh, DMA engines and warps did, from reset to the end of a run.
///
/// Its size is bounded. A track that changes too often has its shortest stretches merged, and still counts every cycle.
#[derive(Clone, Debug)]
pub struct Timeline {
    title: String,
    cycles: u64,
    warps_per_core: usize,
    /// Device by device.
    clusters: Vec<Tracks>,
    clusters_per_device: usize,
    kernels: Vec<KernelRun>,
    pub(crate) layers: Vec<Layer>,
}

impl Timeline {
    /// Adds the next device of the same run.
    pub(crate) fn beside(mut self, next: Self) -> Self {
        self.clusters.extend(next.clusters);
        self
    }

    fn cluster_name(&self, index: usize) -> String {
        match self.clusters_per_device {
            all if all == self.clusters.len() => format!("cluster {index}"),
            1 => format!("device {index}"),
            each => format!("device {} cluster {}", index / each, index % each),
        }
    }
}

/// One cluster's tracks.
#[derive(Clone, Debug)]
struct Tracks {
    mesh: Track,
    load: Track,
    store: Track,
    /// Each with its name.
    regions: Vec<(String, Track)>,
    /// Core by core.
    warps: Vec<Track>,
}

impl Tracks {
    /// Those of the unit and of the regions, with their names.
    fn named(&self) -> impl Iterator<Item = (&str, &Track)> {
        let unit = [("mesh", &self.mesh), ("load DMA", &self.load), ("store DMA", &self.store)];
        unit.into_iter().chain(self.regions.iter().map(|(name, track)| (name.as_str(), track)))
    }
}

/// Something that a track can be doing.
#[derive(Debug)]
struct State {
    name: &'static str,
    /// Empty if the state is left blank.
    colour: &'static str,
}

const fn state(name: &'static str, colour: &'static str) -> State {
    State { name, colour }
}

// From Okabe and Ito's palette, which colour-blind readers can tell apart.
const GREEN: &str = "#009e73";
const BLUE: &str = "#0072b2";
const SKY: &str = "#56b4e9";
const ORANGE: &str = "#e69f00";
const RED: &str = "#d55e00";
const PURPLE: &str = "#cc79a7";
const GREY: &str = "#c3c8cf";

/// In the order of [`Profile::MESH_STATES`].
const MESH: &[State] = &[
    state("busy", GREEN),
    state("waiting for a load", BLUE),
    state("waiting for a store", ORANGE),
    state("waiting for a bank", RED),
    state("waiting for a command", GREY),
];
const LOAD: &[State] = &[state("idle", ""), state("loading", BLUE)];
const STORE: &[State] = &[state("idle", ""), state("storing", ORANGE)];
const REGION: &[State] = &[state("outside", ""), state("inside", PURPLE)];

/// In the order of [`recorder::Warp`].
const WARP: &[State] = &[
    state("stopped", ""),
    state("running", GREEN),
    state("main memory", BLUE),
    state("shared memory", SKY),
    state("matrix unit", PURPLE),
    state("fence", RED),
    state("barrier", GREY),
    state("channel", ORANGE),
];
