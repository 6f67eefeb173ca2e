//! Tries the compiler on a kernel, with no host program.

use std::io;
use std::path::Path;

use warpmesh_isa::Config;
use warpmesh_isa::map::launch::METADATA_BYTES;
use warpmesh_machine::{Board, Launch, Pause, RunOptions};

use crate::compiler::binary::{Binary, Stage};
use crate::compiler::link::Plan;
use crate::compiler::options::Options;
use crate::compiler::{Source, UNNAMED};
use crate::devices::Devices;
use crate::{Compiler, Error};

/// It takes an argument, and calls a built-in function that is inlined and one of the C library's.
const KERNEL: &str = "kernel void self_test(global int *out) { *out = exp2(get_global_id(0) + 5.0f); }";
const RESULT: i32 = 32;

/// Far more than it takes.
const MOST_CYCLES: u64 = 1 << 20;

impl Compiler {
    /// Builds a small kernel, runs it on `board`, which has one device with `config`, and checks its result.
    pub fn try_kernel(&self, config: &Config, board: Board) -> Result<(), Error> {
        let source = Source { name: UNNAMED, text: KERNEL.as_bytes(), headers: &[], folder: Path::new("/") };
        let (unit, _) = self.compile(&source, &Options::parse(b"", source.folder)?)?;
        let [kernel] = &unit.kernels[..] else { return Err(Error::SelfTest("Clang does not describe it".into())) };
        let (name, entry) = (kernel.name.clone(), kernel.entry());
        let binary = Binary { stage: Stage::Executable, units: vec![unit] };

        let (plan, mut devices) = (Plan::new(&binary)?, Devices::new(config, board, 1));
        let [image, metadata, arguments, out] = [plan.bytes(), METADATA_BYTES.into(), 4, 4]
            .map(|bytes| devices.allocate(bytes).expect("the memory is empty"));
        let program = self.link(&plan, image.range.start)?;
        devices.board.device(0).load(&program)?;
        devices.write(&[0], arguments.range.start, &out.range.start.to_le_bytes());
        let mut launch = Launch::new(&name, &program, program.symbol(&entry)?.address, metadata.range.start);
        launch.arguments = arguments.range.clone();
        devices.board.launch(0, launch)?;

        let pause = devices.board.run(MOST_CYCLES, &mut [RunOptions::new(&mut io::sink())])?;
        let Pause::Ended(mut ended) = pause else { return Err(Error::SelfTest("it does not end".into())) };
        match (ended.pop().and_then(|it| it.finding), bytemuck::pod_read_unaligned(&devices.read(0, out.range.clone())))
        {
            (None, RESULT) => Ok(()),
            (None, other) => Err(Error::SelfTest(format!("it gives {other}, not {RESULT}"))),
            (Some(finding), _) => Err(Error::SelfTest(finding.to_string())),
        }
    }
}
