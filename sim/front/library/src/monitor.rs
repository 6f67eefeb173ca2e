//! What a run tells its caller while it lasts.

use std::{fmt, io};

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

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Building(step) => step.fmt(f),
            Self::Compiling => f.write_str("compiling the network"),
            Self::Simulating { cycles, done } => {
                write!(f, "simulating: cycle {}", grouped(cycles))?;
                done.map_or(Ok(()), |done| write!(f, ", {:.0}% done", 100.0 * done))
            }
            Self::Checking => f.write_str("checking the result"),
            Self::Regressing { done, count } => write!(f, "{} of {} streams", grouped(done), grouped(count)),
            Self::Shrinking => f.write_str("shrinking the stream that failed"),
            Self::Idle => f.write_str("waiting for the host program"),
        }
    }
}

/// Such as `1,234,567`.
fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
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
