//! Networks from ONNX files, through the library and on the model engine.

mod builder;
mod emit;
mod fashion;
mod nodes;
mod processor;
mod quantized;
mod random;
mod refusals;
mod run;
