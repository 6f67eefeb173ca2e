//! Writes small ONNX models.

use prost::Message;
use tract_onnx::pb::attribute_proto::AttributeType;
pub use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::tensor_shape_proto::{Dimension, dimension};
use tract_onnx::pb::{
    AttributeProto, GraphProto, ModelProto, NodeProto, OperatorSetIdProto, TensorProto, TensorShapeProto, TypeProto,
    ValueInfoProto, type_proto,
};

/// A model under construction. Its values are known by their names.
pub struct Builder {
    pub opset: i64,
    pub graph: GraphProto,
    random: fastrand::Rng,
}

impl Builder {
    pub fn new(opset: i64) -> Self {
        Self { opset, graph: GraphProto::default(), random: fastrand::Rng::with_seed(0) }
    }

    pub fn input(&mut self, name: &str, ty: DataType, shape: &[usize]) -> String {
        let side = |&it: &usize| Dimension { value: Some(dimension::Value::DimValue(it as i64)), ..Default::default() };
        let shape = Some(TensorShapeProto { dim: shape.iter().map(side).collect() });
        let value = Some(type_proto::Value::TensorType(type_proto::Tensor { elem_type: ty.into(), shape }));
        let r#type = Some(TypeProto { value, ..Default::default() });
        self.graph.input.push(ValueInfoProto { name: name.into(), r#type, ..Default::default() });
        name.into()
    }

    pub fn output(&mut self, name: &str) -> &mut Self {
        self.graph.output.push(ValueInfoProto { name: name.into(), ..Default::default() });
        self
    }

    /// The values are converted to its type.
    pub fn constant(&mut self, ty: DataType, shape: &[usize], values: &[f32]) -> String {
        let name = format!("constant{}", self.graph.initializer.len());
        let dims = shape.iter().map(|&it| it as i64).collect();
        let mut tensor = TensorProto { name: name.clone(), data_type: ty.into(), dims, ..Default::default() };
        match ty {
            DataType::Float => tensor.float_data = values.into(),
            DataType::Int64 => tensor.int64_data = values.iter().map(|&it| it as i64).collect(),
            DataType::Int8 => tensor.int32_data = values.iter().map(|&it| it.clamp(-127.0, 127.0) as i32).collect(),
            _ => tensor.int32_data = values.iter().map(|&it| it as i32).collect(),
        }
        self.graph.initializer.push(tensor);
        name
    }

    pub fn scalar(&mut self, value: f32) -> String {
        self.constant(DataType::Float, &[], &[value])
    }

    pub fn list(&mut self, values: &[i64]) -> String {
        self.constant(DataType::Int64, &[values.len()], &Vec::from_iter(values.iter().map(|&it| it as f32)))
    }

    /// A constant of seeded values from `least` to `most`.
    pub fn weights(&mut self, ty: DataType, shape: &[usize], [least, most]: [f32; 2]) -> String {
        let values = Vec::from_iter((0..shape.iter().product()).map(|_| least + (most - least) * self.random.f32()));
        self.constant(ty, shape, &values)
    }

    /// A node from words such as `Conv pads=1,1,1,1 group=2` or `com.microsoft.QGemm alpha=0.5`. A list of one number
    /// ends in a comma. The node has the name of its first result, which is its operator and its index.
    pub fn nodes<const N: usize>(&mut self, words: &str, inputs: &[&str]) -> [String; N] {
        let mut words = words.split_whitespace();
        let operator = words.next().unwrap();
        let (domain, operator) = operator.rsplit_once('.').unwrap_or(("", operator));
        let name = format!("{operator}{}", self.graph.node.len());
        let outputs = std::array::from_fn(|at| if at == 0 { name.clone() } else { format!("{name}.{at}") });
        self.graph.node.push(NodeProto {
            name,
            op_type: operator.into(),
            domain: domain.into(),
            input: inputs.iter().map(|&it| it.into()).collect(),
            output: outputs.to_vec(),
            attribute: words.map(attribute).collect(),
            ..Default::default()
        });
        outputs
    }

    /// The same, with one result.
    pub fn node(&mut self, words: &str, inputs: &[&str]) -> String {
        let [output] = self.nodes(words, inputs);
        output
    }

    pub fn bytes(&self) -> Vec<u8> {
        let opset_import = vec![OperatorSetIdProto { domain: String::new(), version: self.opset }];
        ModelProto { opset_import, graph: Some(self.graph.clone()), ..Default::default() }.encode_to_vec()
    }
}

fn attribute(word: &str) -> AttributeProto {
    let (name, value) = word.split_once('=').unwrap();
    let empty = |ty: AttributeType| AttributeProto { name: name.into(), r#type: ty.into(), ..Default::default() };
    if value.contains(',') {
        let ints = value.split_terminator(',').map(|it| it.parse().unwrap()).collect();
        AttributeProto { ints, ..empty(AttributeType::Ints) }
    } else if let Ok(i) = value.parse() {
        AttributeProto { i, ..empty(AttributeType::Int) }
    } else if let Ok(f) = value.parse() {
        AttributeProto { f, ..empty(AttributeType::Float) }
    } else {
        AttributeProto { s: value.into(), ..empty(AttributeType::String) }
    }
}
