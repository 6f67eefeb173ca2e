//! The commands that run a kernel.

use std::ops::Range;

use warpmesh_isa::Config;
use warpmesh_isa::map::launch::{LOCAL_WINDOW, LOCAL_WINDOW_BYTES};

use super::enqueue::Events;
use super::kernel::{Kernel, Value};
use super::{Call, Reply};
use crate::cl::*;
use crate::compiler::binary::Space;
use crate::objects::Entry;
use crate::queue::Work;
use crate::queue::launch::{Invocation, Passed};
use crate::wire::Address;

/// The most work-items in a group whose size the host leaves open. Several such groups are resident at once.
const USUAL_GROUP_ITEMS: u32 = 64;

/// A range as the host gives it.
struct Shape {
    dimensions: u32,
    offset: [u64; 3],
    global: [u64; 3],
    local: Option<[u64; 3]>,
}

/// The greatest sizes that divide `global`, x first, and make at most `items`.
fn choose_group(global: [u32; 3], mut items: u32) -> [u32; 3] {
    global.map(|size| {
        let side = (1..=items).rfind(|&side| size.is_multiple_of(side)).unwrap_or(1);
        items /= side;
        side
    })
}

/// What a kernel needs and the device lacks. `local` is its part of the local window.
fn shortage(Entry { signature, needs, .. }: &Entry, local: &Range<u64>, config: &Config) -> Option<String> {
    let (in_group, in_program) = (local.end - local.start, local.end - u64::from(LOCAL_WINDOW));
    let demands = [
        ("local memory for a work-group", in_group, config.scratchpad_bytes(), Some("scratchpad_kib")),
        ("local memory with the other kernels of its program", in_program, LOCAL_WINDOW_BYTES, None),
        ("private memory for a work-item", needs.stack_bytes.into(), config.stack_bytes(), Some("stack_kib")),
    ];
    if let Some((what, bytes, limit, setting)) = demands.into_iter().find(|it| it.1 > it.2.into()) {
        let remedy = setting.map(|name| format!("; set `{name}` to at least {}", bytes.div_ceil(1024)));
        let (kernel, remedy) = (signature.name_and_line(), remedy.unwrap_or_default());
        return Some(format!("{kernel} needs {bytes} bytes of {what}, and the limit is {limit}{remedy}"));
    }
    let items = signature.required_sub_group.filter(|&it| it != config.lanes)?;
    Some(format!("{} needs sub-groups of {items}, and `lanes` is {}", signature.name_and_line(), config.lanes))
}

impl Call<'_> {
    pub(super) fn enqueue_range(&mut self) -> Result<Reply> {
        let [_, _, dimensions, offset, global, local, ..] = self.arguments;
        ensure((1..=3).contains(&dimensions), CL_INVALID_WORK_DIMENSION)?;
        let mut read = |place: Address, unused: u64| -> Result<_> {
            let given = self.host.read_list(place, if place == 0 { 0 } else { dimensions })?;
            Ok((place != 0).then(|| std::array::from_fn(|index| given.get(index).copied().unwrap_or(unused))))
        };
        let (offset, global) = (read(offset, 0)?.unwrap_or_default(), read(global, 1)?.unwrap_or_default());
        let shape = Shape { dimensions: dimensions as u32, offset, global, local: read(local, 1)? };
        self.invoke(CL_COMMAND_NDRANGE_KERNEL, shape, self.three_arguments(6))
    }

    pub(super) fn enqueue_task(&mut self) -> Result<Reply> {
        let shape = Shape { dimensions: 1, offset: [0; 3], global: [1; 3], local: Some([1; 3]) };
        self.invoke(CL_COMMAND_TASK, shape, self.three_arguments(2))
    }

    fn invoke(&mut self, command_type: u32, shape: Shape, events: Events) -> Result<Reply> {
        let (queue, kernel) = (self.queue()?, self.get::<Kernel>(self.arguments[1])?);
        kernel.program.context.check_same(&queue.context)?;
        let entry = kernel.entry(queue.device)?.clone();
        let (signature, most) = (&entry.signature, self.devices.most_group_items());

        let (Shape { offset, global, .. }, limit) = (&shape, u64::from(u32::MAX));
        let items = global.iter().copied().fold(1, u64::saturating_mul);
        ensure((1..=if signature.is_task { 1 } else { limit }).contains(&items), CL_INVALID_GLOBAL_WORK_SIZE)?;
        ensure((0..3).all(|it| offset[it].saturating_add(global[it]) <= limit), CL_INVALID_GLOBAL_OFFSET)?;
        let [global_offset, global_size] = [offset, global].map(|sizes| sizes.map(|it| it as u32));
        let local_size = shape.local.map(|sizes| sizes.map(|it| it.min(limit) as u32)).or(signature.required_group);
        let local_size = local_size.unwrap_or_else(|| choose_group(global_size, USUAL_GROUP_ITEMS.min(most)));
        ensure(local_size.iter().all(|&it| it <= most), CL_INVALID_WORK_ITEM_SIZE)?;
        let divides = (0..3).all(|it| global_size[it].is_multiple_of(local_size[it]));
        let is_allowed =
            local_size.iter().product::<u32>() <= most && signature.required_group.is_none_or(|it| it == local_size);
        ensure(divides && is_allowed, CL_INVALID_WORK_GROUP_SIZE)?;

        let (local, local_places) = kernel.lay_out_local(&entry);
        let (mut arguments, mut buffers) = (Vec::new(), Vec::new());
        for ((parameter, value), local_place) in
            signature.parameters.iter().zip(&*kernel.values.borrow()).zip(local_places)
        {
            arguments.resize(parameter.offset as usize, 0);
            match value {
                Value::Unset => Err(CL_INVALID_KERNEL_ARGS)?,
                Value::Bytes(bytes) => arguments.extend(bytes),
                Value::Local(_) => arguments.extend((local_place as u32).to_le_bytes()),
                Value::Buffer(buffer) => {
                    let buffer = buffer.upgrade().ok_or(CL_INVALID_KERNEL_ARGS)?;
                    arguments.extend(buffer.range.start.to_le_bytes());
                    let is_constant = parameter.space == Space::Constant || parameter.qualifiers.contains("const");
                    let may_be_written = !is_constant && buffer.flags & CL_MEM_READ_ONLY == 0;
                    buffers.push(Passed { name: parameter.name.clone(), buffer, may_be_written });
                }
            }
        }

        if let Some(message) = shortage(&entry, &local, &self.devices.config) {
            queue.context.explain(self.host, self.devices, message)?;
            Err(CL_OUT_OF_RESOURCES)?;
        }
        let (local, dimensions) = (local.start as u32..local.end as u32, shape.dimensions);
        let invocation =
            Invocation { entry, dimensions, global_size, local_size, global_offset, arguments, local, buffers };
        self.enqueue(command_type, Work::Kernel(invocation), events, false)
    }
}
