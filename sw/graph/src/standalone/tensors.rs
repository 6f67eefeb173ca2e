//! The tables that describe the inputs and the outputs.

use super::literal;
use super::memory::Memory;
use crate::call::braced;
use crate::format::Format;
use crate::graph::{Port, Quantization};
use crate::view::View;

/// A `network_tensor_t` for each.
pub fn table(ports: &[Port], views: &[View], memory: &Memory) -> String {
    ports.iter().zip(views).map(|(port, view)| entry(port, view, memory)).collect()
}

fn entry(Port { name, scalar, .. }: &Port, view: &View, memory: &Memory) -> String {
    let (rank, elements) = (view.shape().len(), view.layout.elements());
    let array = |values: String| if rank == 0 { "NULL".into() } else { format!("(const uint32_t[]){values}") };
    let (shape, strides) = (array(braced(view.shape())), array(braced(&view.layout.strides)));
    // NumPy's names end in the bits, but for `bool`.
    let bytes = elements * scalar.trim_start_matches(char::is_alphabetic).parse().unwrap_or(8) / 8;
    let Quantization { scale, zero_point } = view.format.quantization().unwrap_or(Quantization::INT8);
    let stored = match view.format {
        Format::Fp32 => "FLOAT32",
        Format::Fp16 => "FLOAT16",
        Format::Bf16 => "BFLOAT16",
        Format::Int8(_) => "INT8",
        Format::Uint8 => "BOOL",
        Format::Int32 => "INT32",
    };
    let fields = [
        format!(".name = {}", literal::text(name)),
        format!(".type = NETWORK_{}", scalar.to_uppercase()),
        format!(".rank = {rank}"),
        format!(".shape = {shape}"),
        format!(".elements = {elements}"),
        format!(".bytes = {bytes}"),
        format!(".stored.type = NETWORK_{stored}"),
        format!(".stored.offset = {}", memory.offset(view)),
        format!(".stored.strides = {strides}"),
        format!(".stored.scale = {scale:?}f"),
        format!(".stored.zero_point = {zero_point}"),
    ];
    format!("    {{{}}},\n", fields.join(",\n     "))
}
