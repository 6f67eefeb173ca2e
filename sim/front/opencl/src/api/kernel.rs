//! Kernels and their arguments.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::{Rc, Weak};

use super::{Call, Info};
use crate::cl::*;
use crate::compiler::binary::{Signature, Space};
use crate::devices::ALIGNMENT;
use crate::objects::{Buffer, Entry, Object, Program};
use crate::wire::Address;

pub struct Kernel {
    pub program: Rc<Program>,
    /// By device. There is at least one, and their signatures agree.
    pub entries: Vec<(usize, Rc<Entry>)>,
    pub values: RefCell<Vec<Value>>,
    _token: Rc<()>,
}

#[derive(Clone)]
pub enum Value {
    Unset,
    /// A value, or a null pointer.
    Bytes(Vec<u8>),
    /// A kernel does not keep its arguments alive.
    Buffer(Weak<Buffer>),
    /// So many bytes of local memory.
    Local(u64),
}

impl Object for Kernel {
    const INVALID: i32 = CL_INVALID_KERNEL;
}

impl Kernel {
    pub fn signature(&self) -> &Signature {
        &self.entries[0].1.signature
    }

    pub fn entry(&self, device: usize) -> Result<&Rc<Entry>> {
        Ok(&self.entries.iter().find(|it| it.0 == device).ok_or(CL_INVALID_PROGRAM_EXECUTABLE)?.1)
    }

    /// The part of the local window that a group needs, and for each argument its address there if it is local.
    pub fn lay_out_local(&self, entry: &Entry) -> (Range<u64>, Vec<u64>) {
        let variables = entry.needs.local.clone().unwrap_or_default();
        let mut end = u64::from(variables.end);
        let place = |value: &Value| {
            let &Value::Local(bytes) = value else { return 0 };
            // Its size is a multiple of its elements'.
            let start = end.next_multiple_of((1 << bytes.trailing_zeros()).clamp(4, ALIGNMENT.into()));
            end = start + bytes.min(u32::MAX.into());
            start
        };
        let places = self.values.borrow().iter().map(place).collect();
        (u64::from(variables.start & !3)..end, places)
    }
}

impl Call<'_> {
    pub(super) fn create_kernel(&mut self) -> Result<Address> {
        let program = self.get::<Program>(self.arguments[0])?;
        ensure(self.arguments[1] != 0, CL_INVALID_VALUE)?;
        let name = self.host.read_string(self.arguments[1])?;
        self.add_kernel(program, &name)
    }

    pub(super) fn create_kernels(&mut self) -> Result<()> {
        let [program, room, place, count_place, ..] = self.arguments;
        let program = self.get::<Program>(program)?;
        let names = program.kernel_names()?;
        if place != 0 {
            ensure(room >= names.len() as u64, CL_INVALID_VALUE)?;
            let handles =
                names.iter().map(|it| self.add_kernel(program.clone(), it.as_bytes())).collect::<Result<Vec<_>>>()?;
            self.host.write(place, &handles)?;
        }
        Ok(self.host.write(count_place, &[names.len() as u32])?)
    }

    fn add_kernel(&mut self, program: Rc<Program>, name: &[u8]) -> Result<Address> {
        let find = |(device, all): (_, Vec<Rc<Entry>>)| {
            Some((device, all.into_iter().find(|it| it.signature.name.as_bytes() == name)?))
        };
        let entries: Vec<_> = program.entries()?.into_iter().filter_map(find).collect();
        let parameters = &entries.first().ok_or(CL_INVALID_KERNEL_NAME)?.1.signature.parameters;
        ensure(entries.iter().all(|it| it.1.signature.parameters == *parameters), CL_INVALID_KERNEL_DEFINITION)?;
        let (values, _token) = (RefCell::new(vec![Value::Unset; parameters.len()]), program.kernel_token.clone());
        self.process.add(self.host, |_| Rc::new(Kernel { program, entries, values, _token }))
    }

    pub(super) fn set_argument(&mut self) -> Result<()> {
        let [kernel, index, bytes, place, ..] = self.arguments;
        let kernel = self.get::<Kernel>(kernel)?;
        let parameter = kernel.signature().parameters.get(index as usize).ok_or(CL_INVALID_ARG_INDEX)?;
        kernel.values.borrow_mut()[index as usize] = match parameter.space {
            Space::Local => {
                ensure(place == 0, CL_INVALID_ARG_VALUE)?;
                ensure(bytes > 0, CL_INVALID_ARG_SIZE).map(|()| Value::Local(bytes))?
            }
            Space::Private => {
                ensure(place != 0, CL_INVALID_ARG_VALUE)?;
                ensure(bytes == parameter.bytes.into(), CL_INVALID_ARG_SIZE)?;
                Value::Bytes(self.host.read_list(place, bytes)?)
            }
            Space::Global | Space::Constant => {
                ensure(bytes == size_of::<Address>() as u64, CL_INVALID_ARG_SIZE)?;
                match if place == 0 { 0 } else { self.host.read(place)? } {
                    0 => Value::Bytes(vec![0; parameter.bytes as usize]),
                    handle => {
                        let buffer = self.get::<Buffer>(handle)?;
                        buffer.context.check_same(&kernel.program.context).or(Err(CL_INVALID_MEM_OBJECT))?;
                        Value::Buffer(Rc::downgrade(&buffer))
                    }
                }
            }
        };
        Ok(())
    }

    pub(super) fn kernel_info(&mut self) -> Result<()> {
        let [handle, name, ..] = self.arguments;
        let kernel = self.get::<Kernel>(handle)?;
        let signature = kernel.signature();
        let info = match name as u32 {
            CL_KERNEL_FUNCTION_NAME => Info::text(&signature.name),
            CL_KERNEL_NUM_ARGS => Info::uint(signature.parameters.len() as u64),
            CL_KERNEL_REFERENCE_COUNT => Info::uint(self.process.references(handle)),
            CL_KERNEL_CONTEXT => Info::word(kernel.program.context.handle),
            CL_KERNEL_PROGRAM => Info::word(kernel.program.handle),
            CL_KERNEL_ATTRIBUTES => Info::text(&signature.attributes),
            _ => Err(CL_INVALID_VALUE)?,
        };
        self.return_info(info, self.three_arguments(2))
    }

    pub(super) fn argument_info(&mut self) -> Result<()> {
        let [kernel, index, name] = self.three_arguments(0);
        let kernel = self.get::<Kernel>(kernel)?;
        let parameter = kernel.signature().parameters.get(index as usize).ok_or(CL_INVALID_ARG_INDEX)?;
        let qualifiers = [
            ("const", CL_KERNEL_ARG_TYPE_CONST),
            ("restrict", CL_KERNEL_ARG_TYPE_RESTRICT),
            ("volatile", CL_KERNEL_ARG_TYPE_VOLATILE),
        ];
        let info = match name as u32 {
            CL_KERNEL_ARG_NAME => Info::text(&parameter.name),
            CL_KERNEL_ARG_TYPE_NAME => Info::text(&parameter.type_name),
            CL_KERNEL_ARG_TYPE_QUALIFIER => Info::word(
                qualifiers.iter().filter(|it| parameter.qualifiers.contains(it.0)).map(|it| it.1).sum::<u32>(),
            ),
            CL_KERNEL_ARG_ACCESS_QUALIFIER => Info::uint(CL_KERNEL_ARG_ACCESS_NONE),
            CL_KERNEL_ARG_ADDRESS_QUALIFIER => Info::uint(match parameter.space {
                Space::Private => CL_KERNEL_ARG_ADDRESS_PRIVATE,
                Space::Global => CL_KERNEL_ARG_ADDRESS_GLOBAL,
                Space::Constant => CL_KERNEL_ARG_ADDRESS_CONSTANT,
                Space::Local => CL_KERNEL_ARG_ADDRESS_LOCAL,
            }),
            _ => Err(CL_INVALID_VALUE)?,
        };
        self.return_info(info, self.three_arguments(3))
    }

    /// The kernel and the device of a query. The device may be left out if the kernel has only one.
    fn kernel_on_device(&self) -> Result<(Rc<Kernel>, Rc<Entry>)> {
        let kernel = self.get::<Kernel>(self.arguments[0])?;
        let entry = match (self.arguments[1], &kernel.entries[..]) {
            (0, [(_, only)]) => only.clone(),
            (handle, _) => kernel.entry(self.device(handle)?).or(Err(CL_INVALID_DEVICE))?.clone(),
        };
        Ok((kernel, entry))
    }

    pub(super) fn group_info(&mut self) -> Result<()> {
        let (kernel, entry) = self.kernel_on_device()?;
        let (local, _) = kernel.lay_out_local(&entry);
        let info = match self.arguments[2] as u32 {
            CL_KERNEL_WORK_GROUP_SIZE => {
                Info::word(if entry.signature.is_task { 1 } else { self.devices.most_group_items() })
            }
            CL_KERNEL_COMPILE_WORK_GROUP_SIZE => {
                Info::list(&entry.signature.required_group.unwrap_or_default().map(u64::from))
            }
            CL_KERNEL_LOCAL_MEM_SIZE => Info::word(local.end - local.start),
            CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => Info::word(self.devices.config.lanes),
            CL_KERNEL_PRIVATE_MEM_SIZE => Info::word(entry.needs.stack_bytes),
            _ => Err(CL_INVALID_VALUE)?,
        };
        self.return_info(info, self.three_arguments(3))
    }

    pub(super) fn sub_group_info(&mut self) -> Result<()> {
        let [_, _, name, bytes, place, ..] = self.arguments;
        self.kernel_on_device()?;
        ensure([8, 16, 24].contains(&bytes), CL_INVALID_VALUE)?;
        let items = self.read_words(bytes / 8, place, CL_INVALID_VALUE)?.into_iter().fold(1, u64::saturating_mul);
        let lanes = self.devices.config.lanes.into();
        let answer = match name as u32 {
            CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR => items.min(lanes),
            CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR => items.div_ceil(lanes),
            _ => Err(CL_INVALID_VALUE)?,
        };
        self.return_info(Info::word(answer), self.three_arguments(5))
    }
}
