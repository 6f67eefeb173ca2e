//! An ONNX file, once it has been read and found whole.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::tensor_shape_proto::dimension::Value::DimValue;
use tract_onnx::pb::{NodeProto, ValueInfoProto, type_proto};
use tract_onnx::prelude::{DatumType, Framework, Tensor};

use crate::error::Error;
use crate::rewrite::rewrite;
use crate::step::{Tract, guarded};
use crate::value::{numpy_name, to_plain};

/// A network as its file states it, with sizes that may be free.
pub struct Model {
    pub(crate) tract: Tract,
    pub(crate) constants: HashMap<String, Arc<Tensor>>,
    /// Those on which an output depends. Each has a name, and comes after those whose results it reads.
    pub(crate) nodes: Vec<NodeProto>,
    pub(crate) inputs: Vec<(Input, DatumType)>,
    /// With NumPy's name for each type that the file states.
    pub(crate) outputs: Vec<(String, Option<&'static str>)>,
}

/// What a model must be given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// Its name in the model.
    pub name: String,
    /// NumPy's name for its type.
    pub scalar: &'static str,
    /// Its sides. `None` is free.
    pub shape: Vec<Option<usize>>,
}

impl Model {
    /// Reads a file, and any weights that lie in other files of its folder.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(|cause| Error::Read { path: path.into(), cause })?;
        let folder = path.parent().map(PathBuf::from).unwrap_or_default();
        guarded(|| Self::parse(bytes, folder))
            .map_err(|error| Error::Format { path: path.into(), reason: format!("{error:#}") })
    }

    /// The other files in which a model says that it keeps weights. One that cannot be read has none.
    pub fn weight_files(path: &Path) -> BTreeSet<PathBuf> {
        let graph = tract_onnx::onnx().proto_model_for_path(path).ok().and_then(|it| it.graph).unwrap_or_default();
        let constants = graph.node.iter().flat_map(|node| &node.attribute).filter_map(|it| it.t.as_ref());
        let entries = graph.initializer.iter().chain(constants).flat_map(|tensor| &tensor.external_data);
        entries.filter(|it| it.key == "location").map(|it| path.with_file_name(&it.value)).collect()
    }

    /// The inputs, in order.
    pub fn inputs(&self) -> Vec<Input> {
        self.inputs.iter().map(|it| it.0.clone()).collect()
    }

    fn parse(bytes: Vec<u8>, folder: PathBuf) -> Result<Self> {
        ensure!(!bytes.is_empty(), "it is empty");
        ensure!(!bytes.starts_with(b"version https://git-lfs"), "it is a Git LFS pointer; fetch the file itself");
        let decoded = tract_onnx::onnx().proto_model_for_read(&mut &bytes[..]);
        let mut proto = decoded.ok().context("it is cut short, or damaged, or in another format")?;
        drop(bytes);
        let graph = proto.graph.take().context("it has no graph")?;
        let opset = proto.opset_import.iter().find(|it| ["", "ai.onnx"].contains(&&*it.domain));
        let tract = Tract::new(opset.context("it states no version of the operators")?.version, folder);

        let mut constants = HashMap::new();
        for initializer in graph.initializer {
            let tensor = tract.load(&initializer).and_then(|it| to_plain(it.into()));
            let tensor = tensor.with_context(|| format!("in the weights `{}`", initializer.name.escape_debug()))?;
            constants.insert(initializer.name, tensor);
        }
        let inputs = graph.input.iter().filter(|it| !constants.contains_key(&it.name));
        let inputs = inputs.map(|it| input(it).with_context(|| format!("in the input `{}`", it.name.escape_debug())));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let scalar = |port| tensor_type(port).and_then(|it| numpy_name(it.1)).ok();
        let outputs = Vec::from_iter(graph.output.iter().map(|it| (it.name.clone(), scalar(it))));
        ensure!(!outputs.is_empty(), "it has no outputs");

        let mut nodes = needed(graph.node, outputs.iter().map(|it| it.0.clone()).collect());
        name(&mut nodes);
        let nodes = nodes.into_iter().flat_map(|node| rewrite(node, tract.opset)).collect();
        let model = Self { tract, constants, nodes, inputs, outputs };
        model.check_order()?;
        Ok(model)
    }

    fn check_order(&self) -> Result<()> {
        let mut known: HashSet<_> = self.constants.keys().map(|it| &**it).chain([""]).collect();
        for name in self.inputs.iter().map(|it| &it.0.name) {
            ensure!(known.insert(name), "it has two inputs named `{}`", name.escape_debug());
        }
        for node in &self.nodes {
            if let Some(name) = node.input.iter().find(|it| !known.contains(it.as_str())) {
                bail!("`{}` reads `{}`, which nothing before it makes", node.name.escape_debug(), name.escape_debug());
            }
            for name in node.output.iter().filter(|it| !it.is_empty()) {
                ensure!(known.insert(name), "it makes `{}` twice", name.escape_debug());
            }
        }
        match self.outputs.iter().find(|it| it.0.is_empty() || !known.contains(&*it.0)) {
            Some((name, _)) => bail!("nothing makes its output `{}`", name.escape_debug()),
            None => Ok(()),
        }
    }
}

/// The nodes on which these values depend. One that has a subgraph may read any value, so all before it are kept.
fn needed(mut nodes: Vec<NodeProto>, mut wanted: HashSet<String>) -> Vec<NodeProto> {
    let mut keeps_all = false;
    wanted.remove("");
    nodes.reverse();
    nodes.retain(|node| {
        let is_needed = keeps_all || node.output.iter().any(|it| wanted.contains(it));
        if is_needed {
            wanted.extend(node.input.iter().filter(|it| !it.is_empty()).cloned());
            keeps_all |= node.attribute.iter().any(|it| it.g.is_some());
        }
        is_needed
    });
    nodes.reverse();
    nodes
}

/// A node without a name of its own takes that of its first output.
fn name(nodes: &mut [NodeProto]) {
    let mut taken = HashSet::from([String::new()]);
    for node in nodes {
        if !taken.insert(node.name.clone()) {
            node.name = node.output.first().cloned().unwrap_or_default();
        }
    }
}

fn tensor_type(port: &ValueInfoProto) -> Result<(&type_proto::Tensor, DatumType)> {
    let ty = port.r#type.as_ref().and_then(|it| it.value.as_ref());
    let type_proto::Value::TensorType(tensor) = ty.context("it is not a tensor")?;
    let datum = DataType::try_from(tensor.elem_type).ok().and_then(|it| it.try_into().ok());
    Ok((tensor, datum.with_context(|| format!("the element type {} is not supported", tensor.elem_type))?))
}

fn input(port: &ValueInfoProto) -> Result<(Input, DatumType)> {
    let (tensor, datum) = tensor_type(port)?;
    let sides = tensor.shape.as_ref().context("the number of its axes is not stated")?.dim.iter();
    let shape = sides.map(|it| if let Some(DimValue(side)) = it.value { side.try_into().ok() } else { None });
    Ok((Input { name: port.name.clone(), scalar: numpy_name(datum)?, shape: shape.collect() }, datum))
}
