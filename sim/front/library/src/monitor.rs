//! What a run tells its caller while it lasts.

use std::io;

/// What a run is busy with.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Stage {
    /// The Verilated model is not in the cache yet.
    Building(warpmesh_cosim::Progress),
    /// A network is being calibrated and compiled.
    Compiling,
    /// The program is running. This is reported every few thousand cycles.
    Simulating {
        /// Cycles since reset.
        cycles: u64,
        /// The share of the work that has been issued, from 0 to 1, if the whole is known.
        done: Option<f64>,
    },
    /// The host is working out the reference.
    Checking,
    /// Random streams are running. This is reported after each.
    Regressing {
        /// Streams that have passed.
        done: u64,
        /// Streams in all.
        count: u64,
    },
    /// A failing stream is being cut down.
    Shrinking,
    /// An OpenCL platform's devices have stopped for now, and its host program may print.
    Idle,
}

/// Watches a run. Each method does nothing unless it is overridden.
pub trait Monitor {
    /// Takes what the program prints. An error ends the run.
    fn console(&mut self, _bytes: &[u8]) -> io::Result<()> {
        Ok(())
    }

    /// Learns how far the run has come.
    fn progress(&mut self, _stage: Stage) {}

    /// Takes a remark for the user.
    fn note(&mut self, _text: &str) {}
}

/// The monitor that ignores everything.
pub struct Quiet;

impl Monitor for Quiet {}
