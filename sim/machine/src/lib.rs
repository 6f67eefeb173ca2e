//! A SIMT cluster, a matrix unit and main memory, joined into one machine.
