//! Finds races, stray accesses and uninitialised reads among warps, DMA and the matrix unit.
