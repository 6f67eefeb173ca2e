//! Programs: making them, and asking about them. Each device of a program has a build of its own.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Call, Info};
use crate::cl::*;
use crate::compiler::binary::{self, Binary, Stage};
use crate::objects::{Build, Context, Program};
use crate::wire::Address;

impl Call<'_> {
    pub(super) fn add_program(
        &mut self,
        context: Rc<Context>,
        devices: Vec<usize>,
        source: Option<Vec<u8>>,
    ) -> Result<Rc<Program>> {
        let builds = RefCell::new(devices.iter().map(|&device| (device, Build::new(None))).collect());
        let make = |handle| Rc::new(Program { handle, context, devices, source, builds, kernel_token: Rc::default() });
        self.process.add(self.host, make).and_then(|handle| self.get(handle))
    }

    pub(super) fn create_program_with_source(&mut self) -> Result<Address> {
        let [context, count, strings, lengths, ..] = self.arguments;
        let (context, strings) = (self.get::<Context>(context)?, self.read_words(count, strings, CL_INVALID_VALUE)?);
        ensure(count > 0 && !strings.contains(&0), CL_INVALID_VALUE)?;
        let lengths = if lengths == 0 { vec![0; strings.len()] } else { self.host.read_list(lengths, count)? };
        let mut source = Vec::new();
        for (string, length) in strings.into_iter().zip(lengths) {
            let part =
                if length == 0 { self.host.read_string(string)? } else { self.host.read_list(string, length)? };
            // A length often counts the closing NUL.
            source.extend(part.into_iter().take_while(|&byte| byte != 0));
        }
        Ok(self.add_program(context.clone(), context.devices.clone(), Some(source))?.handle)
    }

    pub(super) fn create_program_with_binary(&mut self) -> Result<Address> {
        let [context, count, list, lengths, places, status_place, ..] = self.arguments;
        let context = self.get::<Context>(context)?;
        let devices = self.read_devices(count, list, &context.devices)?;
        ensure(devices.len() as u64 == count, CL_INVALID_VALUE)?;
        let [lengths, places] = [lengths, places].map(|it| self.read_words(count, it, CL_INVALID_VALUE));
        let mut binaries = Vec::new();
        for (length, place) in lengths?.into_iter().zip(places?) {
            let is_given = length != 0 && place != 0;
            let bytes = is_given.then(|| self.host.read_list(place, length)).transpose()?.ok_or(CL_INVALID_VALUE);
            binaries.push(bytes.and_then(|it| Binary::read(&it).ok_or(CL_INVALID_BINARY)));
        }
        let statuses: Vec<_> = binaries.iter().map(|it| *it.as_ref().err().unwrap_or(&CL_SUCCESS)).collect();
        self.host.write(status_place, &statuses)?;
        let binaries = binaries.into_iter().collect::<Result<Vec<_>, _>>()?;
        let program = self.add_program(context, devices.clone(), None)?;
        program.builds.replace(devices.into_iter().zip(binaries.into_iter().map(Some).map(Build::new)).collect());
        Ok(program.handle)
    }

    pub(super) fn program_info(&mut self) -> Result<()> {
        let [handle, name, room, place, size_place, ..] = self.arguments;
        let program = self.get::<Program>(handle)?;
        let builds = program.builds.borrow();
        let binary = |device| builds[device].binary.as_ref().map(binary::serialize).unwrap_or_default();
        let binaries = || program.devices.iter().map(binary);
        let info = match name as u32 {
            CL_PROGRAM_REFERENCE_COUNT => Info::uint(self.process.references(handle)),
            CL_PROGRAM_CONTEXT => Info::word(program.context.handle),
            CL_PROGRAM_NUM_DEVICES => Info::uint(program.devices.len() as u64),
            CL_PROGRAM_DEVICES => Info::list(&self.device_handles(&program.devices)),
            CL_PROGRAM_SOURCE => Info::text(program.source.as_deref().unwrap_or_default()),
            CL_PROGRAM_NUM_KERNELS => Info::word(program.kernel_names()?.len() as u64),
            CL_PROGRAM_KERNEL_NAMES => Info::text(program.kernel_names()?.join(";")),
            CL_PROGRAM_BINARY_SIZES => Info::list(&binaries().map(|it| it.len() as u64).collect::<Vec<_>>()),
            CL_PROGRAM_BINARIES => {
                // The host gives a list of places for them.
                let bytes = (program.devices.len() * size_of::<Address>()) as u64;
                ensure(place == 0 || room >= bytes, CL_INVALID_VALUE)?;
                let places = self.host.read_list(place, if place == 0 { 0 } else { program.devices.len() as u64 })?;
                places.into_iter().zip(binaries()).try_for_each(|(place, binary)| self.host.write(place, &binary))?;
                return Ok(self.host.write(size_place, &[bytes])?);
            }
            _ => Err(CL_INVALID_VALUE)?,
        };
        self.return_info(info, self.three_arguments(2))
    }

    pub(super) fn build_info(&mut self) -> Result<()> {
        let program = self.get::<Program>(self.arguments[0])?;
        let build = &program.builds.borrow()[&self.device_among(self.arguments[1], &program.devices)?];
        let info = match self.arguments[2] as u32 {
            CL_PROGRAM_BUILD_STATUS => Info::list(&[build.status]),
            CL_PROGRAM_BUILD_OPTIONS => Info::text(&build.options),
            CL_PROGRAM_BUILD_LOG => Info::text(&build.log),
            CL_PROGRAM_BINARY_TYPE => Info::uint(match build.binary.as_ref().map(|it| it.stage) {
                None => CL_PROGRAM_BINARY_TYPE_NONE,
                Some(Stage::Compiled) => CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                Some(Stage::Library) => CL_PROGRAM_BINARY_TYPE_LIBRARY,
                Some(Stage::Executable) => CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
            }),
            _ => Err(CL_INVALID_VALUE)?,
        };
        self.return_info(info, self.three_arguments(3))
    }
}
