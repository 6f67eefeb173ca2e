//! A timed RISC-V SIMT cluster.
