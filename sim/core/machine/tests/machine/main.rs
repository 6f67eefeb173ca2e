//! Programs run on whole machines, with the reference model as the engine.

mod barriers;
mod board;
mod clusters;
mod diagnostics;
mod divergence;
mod events;
mod faults;
mod hart;
mod loading;
mod memory;
mod mma;
mod plain;
mod random;
mod support;
mod timing;
mod unit;
mod virgo;
mod waiting;
mod waveform;
