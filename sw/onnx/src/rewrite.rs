//! Spells an operator that has a plainer form in that form, so that neither tract nor the importer need know it.

use tract_onnx::pb::attribute_proto::AttributeType;
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::{AttributeProto, NodeProto};

/// The domain of onnxruntime's own operators.
const MICROSOFT: &str = "com.microsoft";

/// The nodes that stand for one, all with its name.
pub fn rewrite(mut node: NodeProto, opset: i64) -> Vec<NodeProto> {
    while node.input.pop_if(|it| it.is_empty()).is_some() {}
    match (&*node.domain, &*node.op_type) {
        ("ai.onnx", _) | (MICROSOFT, "QuantizeLinear" | "DequantizeLinear" | "Gelu") => node.domain.clear(),
        _ => {}
    }
    match &*node.op_type {
        "Upsample" | "Resize" if opset < 11 => {
            node.op_type = "Resize".into();
            node.attribute
                .extend([text("coordinate_transformation_mode", "asymmetric"), text("nearest_mode", "floor")]);
        }
        "Cast" => {
            let floats = [DataType::Float16, DataType::Bfloat16, DataType::Double].map(|it| it as i64);
            node.attribute.iter_mut().filter(|it| floats.contains(&it.i)).for_each(|it| it.i = DataType::Float as i64);
        }
        _ => {}
    }
    dequantized(&node).unwrap_or_else(|| vec![node])
}

/// An operator on quantised integers is the plain one, between `DequantizeLinear` and `QuantizeLinear`.
fn dequantized(node: &NodeProto) -> Option<Vec<NodeProto>> {
    let flag = |name| node.attribute.iter().any(|it| it.name == name && it.i != 0);
    let operator = node.op_type.strip_prefix("QLinear").or(node.op_type.strip_prefix('Q'))?;
    // Where each operand starts, which its scale and zero point follow; the result's scale; the bias; and the axis
    // along which the last operand may have several scales.
    let (operands, result, bias, axis) = match (&*node.domain, operator) {
        _ if flag("channels_last") || node.output.len() != 1 => return None,
        ("", "Conv") => (vec![0, 3], 6, Some(8), 0),
        (MICROSOFT, "Gemm") => (vec![0, 3], 7, Some(6), i64::from(!flag("transB"))),
        ("", "MatMul") | (MICROSOFT, "Add" | "Mul") => (vec![0, 3], 6, None, -1),
        (MICROSOFT, "Sigmoid" | "LeakyRelu" | "Softmax" | "AveragePool" | "GlobalAveragePool") => (vec![0], 3, None, 0),
        (MICROSOFT, "Concat") => ((2..node.input.len()).step_by(3).collect(), 0, None, 0),
        _ => return None,
    };
    let input = |at: usize| node.input.get(at).cloned().unwrap_or_default();
    let mut nodes = Vec::new();
    let mut add = |operator: &str, mut input: Vec<String>, attribute: Vec<AttributeProto>| {
        while input.pop_if(|it| it.is_empty()).is_some() {}
        let (name, output) = (node.name.clone(), format!("{} {}", node.output[0], nodes.len()));
        let op_type = operator.into();
        nodes.push(NodeProto { name, op_type, input, output: vec![output.clone()], attribute, ..Default::default() });
        output
    };

    let mut plain = Vec::new();
    for at in operands {
        plain.push(add("DequantizeLinear", (at..at + 3).map(input).collect(), vec![integer("axis", axis)]));
    }
    if let Some(bias) = bias.map(input).filter(|it| !it.is_empty()) {
        let bias = add("Cast", vec![bias], vec![integer("to", DataType::Float as i64)]);
        let step = add("Mul", vec![input(1), input(4)], Vec::new());
        plain.push(add("Mul", vec![bias, step], Vec::new()));
    }
    let mut attributes = node.attribute.clone();
    // The bias of a QGemm is added to the sums before they are scaled.
    let alpha = attributes.iter().find(|it| it.name == "alpha" && operator == "Gemm").cloned();
    attributes.extend(alpha.map(|it| AttributeProto { name: "beta".into(), ..it }));
    let value = add(operator, plain, attributes);
    if !input(result).is_empty() {
        add("QuantizeLinear", vec![value, input(result), input(result + 1)], Vec::new());
    }
    nodes.last_mut()?.output.clone_from(&node.output);
    Some(nodes)
}

fn integer(name: &str, i: i64) -> AttributeProto {
    AttributeProto { name: name.into(), r#type: AttributeType::Int.into(), i, ..Default::default() }
}

fn text(name: &str, text: &str) -> AttributeProto {
    AttributeProto { name: name.into(), r#type: AttributeType::String.into(), s: text.into(), ..Default::default() }
}
