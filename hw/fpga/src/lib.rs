//! The unit for FPGA engineers: the exported folder, synthesis, and place and route.
