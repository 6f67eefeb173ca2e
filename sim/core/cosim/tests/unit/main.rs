//! The whole Verilated unit, driven through its engine and watched through its waveform.

mod axi_lite;
mod bus;
mod host;
mod model;
mod timing;
