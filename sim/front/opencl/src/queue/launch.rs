//! Starts a kernel on a device, and collects what it leaves.

use std::io;
use std::ops::Range;
use std::rc::Rc;

use warpmesh_isa::map::launch::METADATA_BYTES;
use warpmesh_machine::{Finding, FindingKind, Launch, LaunchId};

use crate::compiler::binary::Signature;
use crate::devices::{Allocation, Devices, pieces};
use crate::objects::{Buffer, Entry};
use crate::wire::Host;

/// The text that one launch may print.
pub const PRINT_BYTES: u32 = 1 << 20;

/// The print buffer starts with a count of the bytes that kernels have asked for.
const COUNT_BYTES: u32 = size_of::<u32>() as u32;

/// A kernel with a copy of its arguments.
pub struct Invocation {
    pub entry: Rc<Entry>,
    pub dimensions: u32,
    pub global_size: [u32; 3],
    pub local_size: [u32; 3],
    pub global_offset: [u32; 3],
    pub arguments: Vec<u8>,
    pub local: Range<u32>,
    pub buffers: Vec<Passed>,
}

pub struct Passed {
    pub name: String,
    pub buffer: Rc<Buffer>,
    pub may_be_written: bool,
}

pub struct Running {
    pub id: LaunchId,
    print: Option<Allocation>,
    _blocks: [Allocation; 2],
}

impl Invocation {
    /// An error says why it cannot start.
    pub fn start(&self, device: usize, devices: &mut Devices) -> Result<Running, String> {
        let Entry { executable, signature, address, needs } = &*self.entry;
        let mut allocate = |bytes: u32| devices.allocate(bytes.into()).ok_or("the device's memory is full");
        let (metadata, arguments) = (allocate(METADATA_BYTES)?, allocate(self.arguments.len() as u32)?);
        let print = needs.prints.then(|| allocate(COUNT_BYTES + PRINT_BYTES)).transpose()?;
        devices.write(&[device], arguments.range.start, &self.arguments);

        let mut launch = Launch::new(&signature.name, &executable.program, *address, metadata.range.start);
        (launch.arguments, launch.local, launch.work_dim) =
            (arguments.range.clone(), self.local.clone(), self.dimensions);
        (launch.global_size, launch.local_size, launch.global_offset) =
            (self.global_size, self.local_size, self.global_offset);
        launch.buffers = self.buffers.iter().map(|it| (it.name.clone(), it.buffer.range.clone())).collect();
        if needs.has_channels {
            launch.channels = executable.channels.clone();
        }
        if let Some(print) = &print {
            devices.write(&[device], print.range.start, &[0; COUNT_BYTES as usize]);
            launch.print = print.range.clone();
        }
        let id = devices.board.launch(device, launch).map_err(|error| error.to_string())?;
        devices.running.insert(id, signature.name.clone());
        Ok(Running { id, print, _blocks: [metadata, arguments] })
    }

    /// Gives the other devices of the context what the kernel has written. It is a race if one has written that too.
    pub fn share_results(&self, device: usize, devices: &mut Devices) -> Option<Finding> {
        let mut race = None;
        for Passed { name, buffer, may_be_written } in &self.buffers {
            let others: Vec<_> = buffer.context.devices.iter().copied().filter(|&it| it != device).collect();
            for piece in pieces(buffer.range.clone()).filter(|_| !others.is_empty()) {
                if let Some((address, other)) = devices.share(device, &others, piece, *may_be_written) {
                    race.get_or_insert((address - buffer.range.start, name, other));
                }
            }
        }
        let ((offset, name, other), kernel) = (race?, self.entry.signature.name_and_line());
        let (first, second) = (device.min(other), device.max(other));
        let message = format!(
            "devices {first} and {second} have both written byte {offset} of `{name}`, and no event orders their \
             kernels\n  in the kernel {kernel}, on device {device}"
        );
        Some(Finding::new(FindingKind::Race, message))
    }
}

impl Running {
    /// Has the host print the kernel's text. It is a fault if there was no room for all of it.
    pub fn print(
        &self,
        kernel: &Signature,
        device: usize,
        host: &mut Host,
        devices: &mut Devices,
    ) -> io::Result<Option<Finding>> {
        let Some(Allocation { range, .. }) = &self.print else { return Ok(None) };
        let text = range.start + COUNT_BYTES;
        let claimed: u32 = bytemuck::pod_read_unaligned(&devices.read(device, range.start..text));
        host.print(&devices.read(device, text..text + claimed.min(PRINT_BYTES)))?;
        let message = || {
            format!("the kernel {} printed more than the {PRINT_BYTES} bytes that a launch may", kernel.name_and_line())
        };
        Ok((claimed > PRINT_BYTES).then(|| Finding::new(FindingKind::Fault, message())))
    }
}
