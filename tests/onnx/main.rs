//! Networks from ONNX files, through the library and on the model engine.

mod builder;
mod fashion;
mod nodes;
mod quantized;
mod random;
mod refusals;
mod run;
