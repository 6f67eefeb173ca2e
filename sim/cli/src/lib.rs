//! A Gemmini-compatible systolic matrix unit, cosimulated with a RISC-V SIMT cluster.
