//! Compiles and links programs, and loads them into devices. A build is over when its call returns.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::rc::Rc;

use warpmesh_machine::Channel;

use super::Call;
use crate::Error;
use crate::cl::*;
use crate::compiler::binary::{Binary, Signature, Stage};
use crate::compiler::link::Plan;
use crate::compiler::options::Options;
use crate::compiler::{Source, UNNAMED};
use crate::objects::{Build, Context, Entry, Executable, Program};
use crate::wire::{Address, DeferredAction};

/// What building, compiling and linking are all given.
struct Request {
    devices: Vec<usize>,
    options: Vec<u8>,
    folder: PathBuf,
    /// The function that is told when it is over, and its argument.
    listener: [Address; 2],
    /// The statuses for bad options and for a program at fault.
    failures: [i32; 2],
}

fn path(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

impl Call<'_> {
    pub(super) fn build_program(&mut self) -> Result<()> {
        let program = self.get::<Program>(self.arguments[0])?;
        let request = self.request(&program.devices, 4, [CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE])?;
        let has_binary = |device| program.builds.borrow()[device].binary.is_some();
        ensure(program.source.is_some() || request.devices.iter().all(has_binary), CL_INVALID_BINARY)?;
        self.build(&program, &request, |call, _, options, build| {
            if program.source.is_some() {
                call.compile(&program, &[], &request, options, build)?;
            }
            Ok(Stage::Executable)
        })
    }

    pub(super) fn compile_program(&mut self) -> Result<()> {
        let [program, _, _, _, count, headers, names, ..] = self.arguments;
        let program = self.get::<Program>(program)?;
        let request = self.request(&program.devices, 7, [CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE])?;
        ensure(program.source.is_some(), CL_INVALID_OPERATION)?;
        let [headers, names] = [headers, names].map(|it| self.read_words(count, it, CL_INVALID_VALUE));
        let mut files = Vec::new();
        for (header, name) in headers?.into_iter().zip(names?) {
            let text = self.get::<Program>(header)?.source.clone().ok_or(CL_INVALID_OPERATION)?;
            files.push((path(self.host.read_string(name)?), text));
        }
        self.build(&program, &request, |call, _, options, build| {
            call.compile(&program, &files, &request, options, build).map(|()| Stage::Compiled)
        })
    }

    pub(super) fn link_program(&mut self) -> Result<Address> {
        let [context, _, _, _, count, inputs, ..] = self.arguments;
        let context = self.get::<Context>(context)?;
        let request = self.request(&context.devices, 6, [CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE])?;
        ensure(count > 0, CL_INVALID_VALUE)?;
        let inputs = self.read_words(count, inputs, CL_INVALID_VALUE)?;
        let inputs = inputs.into_iter().map(|it| self.get::<Program>(it)).collect::<Result<Vec<_>>>()?;
        let units = |device: usize| -> Option<Vec<_>> {
            let binary = |it: &Rc<Program>| {
                it.builds.borrow().get(&device)?.binary.clone().filter(|it| it.stage != Stage::Executable)
            };
            Some(inputs.iter().map(binary).collect::<Option<Vec<_>>>()?.into_iter().flat_map(|it| it.units).collect())
        };
        ensure(request.devices.iter().all(|&it| units(it).is_some()), CL_INVALID_OPERATION)?;

        let program = self.add_program(context, request.devices.clone(), None)?;
        let linked = self.build(&program, &request, |_, device, options, build| {
            build.binary = units(device).map(|units| Binary { stage: Stage::Compiled, units });
            Ok(if options.is_library { Stage::Library } else { Stage::Executable })
        });
        // The program holds the log of a failure.
        linked.map(|()| program.handle).map_err(|failure| match failure {
            Failure::Status(status) => Failure::WithObject(program.handle, status),
            other => other,
        })
    }

    /// The devices and the options follow the first argument, and the listener is at `listener`.
    fn request(&mut self, among: &[usize], listener: usize, failures: [i32; 2]) -> Result<Request> {
        let ([count, list, options], [function, data, _]) = (self.three_arguments(1), self.three_arguments(listener));
        ensure(function != 0 || data == 0, CL_INVALID_VALUE)?;
        let (devices, options) = (self.read_devices(count, list, among)?, self.host.read_string(options)?);
        let folder = Some(path(self.host.working_directory()?)).filter(|it| it.is_dir()).unwrap_or("/".into());
        Ok(Request { devices, options, folder, listener: [function, data], failures })
    }

    /// For each device, has `prepare` leave a binary in the build, and brings that to the stage that it names.
    fn build(
        &mut self,
        program: &Program,
        request: &Request,
        prepare: impl Fn(&Self, usize, &Options, &mut Build) -> Result<Stage, Error>,
    ) -> Result<()> {
        ensure(Rc::strong_count(&program.kernel_token) == 1, CL_INVALID_OPERATION)?;
        let mut outcome = Ok(());
        for (&device, build) in program.builds.borrow_mut().iter_mut().filter(|it| request.devices.contains(it.0)) {
            let binary = build.binary.take().filter(|_| program.source.is_none());
            *build = Build { options: request.options.clone(), ..Build::new(binary) };
            let stage = Options::parse(&request.options, &request.folder)
                .and_then(|options| prepare(self, device, &options, build));
            let built = stage.and_then(|stage| {
                let binary = build.binary.as_mut().expect("it has been prepared");
                build.entries = (stage == Stage::Executable).then(|| self.load(binary, device)).transpose()?;
                binary.stage = stage;
                Ok(())
            });
            build.status = if built.is_ok() { CL_BUILD_SUCCESS } else { CL_BUILD_ERROR };
            if let Err(error) = built {
                let [bad_options, bad_program] = request.failures;
                outcome = Err(if matches!(error, Error::Options(_)) { bad_options } else { bad_program }.into());
                build.log += &match error {
                    Error::Options(log) | Error::Build(log) => log,
                    Error::Machine(error) => format!("error: {error}\n"),
                    other => {
                        self.devices.notes.push(format!("cannot build a program: {other}"));
                        format!("error: {other}\n")
                    }
                };
            }
        }
        let [function, data] = request.listener;
        if function != 0 {
            self.process.deferred.borrow_mut().push(DeferredAction::Call(function, [program.handle, data, 0, 0]));
        }
        outcome
    }

    fn compile(
        &self,
        program: &Program,
        headers: &[(PathBuf, Vec<u8>)],
        request: &Request,
        options: &Options,
        build: &mut Build,
    ) -> Result<(), Error> {
        let text = program.source.as_deref().unwrap_or_default();
        let source = Source { name: UNNAMED, text, headers, folder: &request.folder };
        let (unit, log) = self.compiler.compile(&source, options)?;
        (build.binary, build.log) = (Some(Binary { stage: Stage::Compiled, units: vec![unit] }), log);
        Ok(())
    }

    fn load(&mut self, binary: &Binary, device: usize) -> Result<Vec<Rc<Entry>>, Error> {
        let plan = Plan::new(binary)?;
        let memory = self.devices.allocate(plan.bytes());
        let memory = memory.ok_or_else(|| Error::Build("error: the device's memory is full\n".into()))?;
        let program = self.compiler.link(&plan, memory.range.start)?;
        let device = self.devices.board.device(device);
        device.load(&program)?;

        let mut channels = Vec::new();
        for declared in binary.units.iter().flat_map(|it| &it.channels) {
            let (symbol, names) = (program.symbol(&declared.name)?, declared.names());
            let element_bytes = symbol.bytes / names.len().max(1) as u32;
            for (name, address) in names.iter().zip((0..).map(|index| symbol.address + index * element_bytes)) {
                let channel = Channel::new(name, element_bytes, declared.depth, declared.io.as_deref());
                channels.push((address, device.add_channel(channel)?));
            }
        }
        let executable = Rc::new(Executable { program, channels, _memory: memory });
        let entry = |signature: &Signature| {
            let (address, needs) =
                (executable.program.symbol(&signature.entry())?.address, plan.needs(&signature.entry()));
            Ok(Rc::new(Entry { executable: executable.clone(), signature: signature.clone(), address, needs }))
        };
        binary.units.iter().flat_map(|it| &it.kernels).map(entry).collect()
    }
}
