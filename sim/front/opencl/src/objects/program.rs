//! A program, and its build for each device.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use warpmesh_machine::ChannelId;

use super::{Context, Object};
use crate::cl::*;
use crate::compiler::binary::{Binary, Signature};
use crate::compiler::link::Needs;
use crate::devices::Allocation;
use crate::wire::Address;

pub struct Program {
    pub handle: Address,
    pub context: Rc<Context>,
    pub devices: Vec<usize>,
    pub source: Option<Vec<u8>>,
    /// By device.
    pub builds: RefCell<BTreeMap<usize, Build>>,
    /// Each of its kernels holds a clone.
    pub kernel_token: Rc<()>,
}

impl Object for Program {
    const INVALID: i32 = CL_INVALID_PROGRAM;
}

impl Program {
    /// The kernels of each device for which it has been built. There is at least one such device.
    pub fn entries(&self) -> Result<Vec<(usize, Vec<Rc<Entry>>)>> {
        let all: Vec<_> =
            self.builds.borrow().iter().filter_map(|(&device, it)| Some((device, it.entries.clone()?))).collect();
        ensure(!all.is_empty(), CL_INVALID_PROGRAM_EXECUTABLE).map(|()| all)
    }

    /// The names of the kernels that all those devices have.
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        let all = self.entries()?;
        let names = all[0].1.iter().map(|it| it.signature.name.clone());
        let has = |entries: &[Rc<Entry>], name: &str| entries.iter().any(|it| it.signature.name == name);
        Ok(names.filter(|name| all.iter().all(|(_, entries)| has(entries, name))).collect())
    }
}

/// A program's state on one device.
pub struct Build {
    pub status: i32,
    pub options: Vec<u8>,
    pub log: String,
    pub binary: Option<Binary>,
    /// Its kernels, once it is loaded.
    pub entries: Option<Vec<Rc<Entry>>>,
}

impl Build {
    pub fn new(binary: Option<Binary>) -> Self {
        Self { status: CL_BUILD_NONE, options: Vec::new(), log: String::new(), binary, entries: None }
    }
}

/// A program in a device's memory.
pub struct Executable {
    pub program: warpmesh_machine::Program,
    /// Each with the address that names it.
    pub channels: Vec<(u32, ChannelId)>,
    pub _memory: Allocation,
}

/// One of its kernels.
pub struct Entry {
    pub executable: Rc<Executable>,
    pub signature: Signature,
    pub address: u32,
    pub needs: Needs,
}
