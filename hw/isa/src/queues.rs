//! The depths of the three queues of jobs.

use serde::{Deserialize, Serialize};

/// How many unfinished jobs each queue holds. A report from before these were settings has the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct QueueDepths {
    /// Loads.
    pub load_jobs: u32,
    /// Products, or 0 to let that follow `pe_stages`. [`Config::execute_jobs`](crate::Config::execute_jobs) has the
    /// outcome.
    pub execute_jobs: u32,
    /// Stores, a power of two.
    pub store_jobs: u32,
}

impl Default for QueueDepths {
    /// The load queue holds the loads of two loops and most of a third.
    fn default() -> Self {
        Self { load_jobs: 8, execute_jobs: 0, store_jobs: 4 }
    }
}
