//! Machines of several clusters.
