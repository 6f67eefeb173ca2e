//! Compiled programs, as `CL_PROGRAM_BINARIES` gives them. A binary holds the built-in functions that it calls, and
//! suits every configuration.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

/// Starts every binary. The number changes with the layout of the types below.
const MAGIC: &[u8] = b"warpmesh OpenCL binary 1\n";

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
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub required_group: Option<[u32; 3]>,
    /// It has `max_global_work_dim(0)`, so it runs as one work-item.
    pub is_task: bool,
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

impl Signature {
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
pub fn seal(value: &impl Serialize) -> Vec<u8> {
    let contents = postcard::to_allocvec(value).expect("plain data");
    [MAGIC, &xxh3_128(&contents).to_le_bytes(), &contents].concat()
}

pub fn unseal<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (checksum, contents) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    postcard::from_bytes(contents).ok().filter(|_| xxh3_128(contents).to_le_bytes() == *checksum)
}
