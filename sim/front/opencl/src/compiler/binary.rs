//! Compiled programs, as `CL_PROGRAM_BINARIES` gives them. A binary holds the built-in functions that it calls, and
//! suits every configuration.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

/// Starts every binary. The number changes with the layout of the types below.
const MAGIC: &[u8] = b"warpmesh OpenCL binary 2\n";
const MAGIC_1: &[u8] = b"warpmesh OpenCL binary 1\n";

#[derive(Clone, Serialize, Deserialize)]
pub struct Binary {
    pub stage: Stage,
    pub units: Vec<Unit>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    Compiled,
    Library,
    Executable,
}

/// What one source has become.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Unit {
    /// A relocatable ELF file.
    pub object: Vec<u8>,
    pub kernels: Vec<Signature>,
    pub channels: Vec<Channel>,
    pub functions: Vec<Function>,
}

/// A function as the source has it, before any is inlined.
#[derive(Clone, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub symbol: String,
    pub is_static: bool,
    pub is_kernel: bool,
    /// Its first of each function.
    pub calls: Vec<Call>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    pub symbol: String,
    /// `FILE:LINE`.
    pub place: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub required_group: Option<[u32; 3]>,
    /// It has `max_global_work_dim(0)`, so it runs as one work-item.
    pub is_task: bool,
    pub required_sub_group: Option<u32>,
    /// As `CL_KERNEL_ATTRIBUTES` gives them.
    pub attributes: String,
    /// `FILE:LINE`, or empty if that is not known.
    pub place: String,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub type_name: String,
    /// Those of `const`, `restrict` and `volatile` that it has.
    pub qualifiers: String,
    /// Where it points; `Private` for a value.
    pub space: Space,
    /// Its place in the block of arguments.
    pub offset: u32,
    pub bytes: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Space {
    Private,
    Global,
    Constant,
    Local,
}

/// A channel, or an array of them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Channel {
    pub name: String,
    pub shape: Vec<u32>,
    pub depth: u32,
    pub io: Option<String>,
}

/// Format 1 has the first fields of each type.
type Binary1 = (Stage, Vec<(Vec<u8>, Vec<Signature1>, Vec<Channel>)>);
type Signature1 = (String, Vec<Parameter>, Option<[u32; 3]>, bool);

impl Binary {
    /// From either format.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let Some(sealed) = bytes.strip_prefix(MAGIC_1) else { return deserialize(bytes) };
        let (stage, units): Binary1 = checked(sealed)?;
        let units = units.into_iter().map(|(object, kernels, channels)| {
            let kernels = kernels.into_iter().map(Signature::from).collect();
            Unit { object, kernels, channels, functions: Vec::new() }
        });
        Some(Self { stage, units: units.collect() })
    }
}

impl From<Signature1> for Signature {
    fn from((name, parameters, required_group, is_task): Signature1) -> Self {
        let attributes = required_group.map(|[x, y, z]| format!("reqd_work_group_size({x},{y},{z})"));
        let attributes = attributes.unwrap_or_default();
        Self { name, parameters, required_group, is_task, attributes, ..Self::default() }
    }
}

impl Signature {
    /// Its name and its line, for a message.
    pub fn name_and_line(&self) -> String {
        format!("`{}`{}{}", self.name, if self.place.is_empty() { "" } else { " at " }, self.place)
    }

    /// The function that unpacks the block of arguments and calls the kernel.
    pub fn entry(&self) -> String {
        format!("__entry_{}", self.name)
    }
}

impl Channel {
    /// Its name, or those of its elements in the order of their addresses.
    pub fn names(&self) -> Vec<String> {
        self.shape.iter().fold(vec![self.name.clone()], |names, &side| {
            names.iter().flat_map(|name| (0..side).map(move |index| format!("{name}[{index}]"))).collect()
        })
    }
}

/// `value` behind the magic number and a checksum.
pub fn serialize(value: &impl Serialize) -> Vec<u8> {
    let contents = postcard::to_allocvec(value).expect("plain data");
    [MAGIC, &xxh3_128(&contents).to_le_bytes(), &contents].concat()
}

pub fn deserialize<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    checked(bytes.strip_prefix(MAGIC)?)
}

fn checked<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (checksum, contents) = bytes.split_first_chunk()?;
    postcard::from_bytes(contents).ok().filter(|_| xxh3_128(contents).to_le_bytes() == *checksum)
}
