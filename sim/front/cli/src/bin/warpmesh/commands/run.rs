//! `warpmesh run`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use warpmesh::isa::map::{ARGUMENTS, OPERAND_A, OPERAND_B, OPERAND_BYTES, RESULT};
use warpmesh::sw::{KernelArguments, Target, is_source};
use warpmesh::{Array, Config, Job, Program, Region, Scalar, Size, npy};

use crate::Status;
use crate::input::{self, ArrayFile, product_size};
use crate::options::{Compilation, Simulation};
use crate::output::Outputs;
use crate::session::Session;
use crate::terminal::Terminal;
use crate::transfer::{self, Transfer};

/// Compile C, C++ or assembly, or load an ELF file, and run it
#[derive(Args)]
#[command(after_help = "Examples:
  warpmesh run hello.c --engine model
  warpmesh run kernel.cpp --gemm 128x128x128 --out C.npy --vcd run.vcd
  warpmesh run test.elf --config gemmini-int8 --load input=x.npy --save output=y.bin
  warpmesh run kernel.c --save 0xC0000000:4096:float32:32x32=c.npy")]
pub struct Arguments {
    /// Source files, or one ELF file
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,

    /// Fill kernel_arg_t, and set element n of A and of B to n
    #[arg(long, value_name = "MxNxK", group = "operands", conflicts_with = "b")]
    pub gemm: Option<Size>,

    /// Fill kernel_arg_t, and load A from a file
    #[arg(long, value_name = "A.npy", group = "operands", requires = "b")]
    pub a: Option<PathBuf>,

    /// Load B from a file
    #[arg(long, value_name = "B.npy", requires = "a")]
    pub b: Option<PathBuf>,

    /// Write C, all of which the program must compute; needs --gemm, or --a and --b
    #[arg(long, value_name = "C.npy", requires = "operands")]
    pub out: Option<PathBuf>,

    /// Fill memory from raw bytes or a .npy file; WHERE is a global's name or ADDRESS:BYTES, and may go on with
    /// :TYPE or :TYPE:SHAPE
    #[arg(long, value_name = "WHERE=FILE")]
    pub load: Vec<OsString>,

    /// Save memory after a successful run, as raw bytes or a .npy file
    #[arg(long, value_name = "WHERE=FILE")]
    pub save: Vec<OsString>,

    #[command(flatten)]
    pub simulation: Simulation,

    #[command(flatten)]
    pub compilation: Compilation,

    /// rv32 for the SIMT cluster, or rv64 for one scalar hart [default: rv32]
    #[arg(long, value_name = "rv32|rv64")]
    pub target: Option<Target>,
}

const MAX_ELF_BYTES: u64 = 1 << 30;

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let loads = Transfer::parse_all("--load", &arguments.load)?;
    let saves = Transfer::parse_all("--save", &arguments.save)?;
    let mut outputs = Outputs::sparing(arguments.inputs()?.iter().chain(&arguments.simulation.configuration.config));
    let session = Session::new(&arguments.simulation, &mut outputs)?;
    let out = outputs.claim_if(arguments.out.as_ref())?;
    let save_files = saves.iter().map(|save| outputs.claim(&save.file)).collect::<Result<Vec<_>>>()?;
    let config = session.simulator.config.clone();
    let operands = Operands::read(arguments, &config)?;

    let (program, elf) = program(arguments, &config)?;
    let mut job = Job::new(program);
    let places = saves.iter().map(|save| save.find(&job.program, &config)).collect::<Result<Vec<_>>>()?;
    job.saves = places.iter().map(|place| place.region).collect();
    if let Some(operands) = &operands {
        operands.add_to(&mut job, &config, out.is_some());
    }
    for load in &loads {
        let place = load.find(&job.program, &config)?;
        place.check_loadable(&elf).with_context(|| load.to_string())?;
        job.reserve(place.region);
        job.loads.push((place.region.address, load.read(&place, &config)?));
    }

    let mut terminal = Terminal::new(outputs.any());
    let mut run = session.simulator.run(&job, &mut terminal)?;
    let mut failures = terminal.close();
    let mut saved = std::mem::take(&mut run.saved).into_iter();
    let arrays = saves.iter().zip(&places).zip(&mut saved).map(|((save, place), bytes)| save.saved(place, bytes));
    let arrays: Vec<_> = arrays.collect();
    let c = (operands.zip(saved.next())).map(|(Operands { size, .. }, bytes)| {
        Array::from_bytes(Scalar::result(config.element), &[size.m, size.n], bytes)
    });
    let named = saves.iter().map(|save| save.place.as_str()).zip(&arrays);
    let status = session.finish(&run, &Vec::from_iter(c.iter().map(|c| ("C", c)).chain(named)), None);
    for (file, array) in save_files.iter().zip(&arrays) {
        failures.note(transfer::save(file, array));
    }
    if let Some((out, c)) = out.zip(c) {
        failures.note(out.write(|out| npy::write(&c, out)));
    }
    failures.or(status)
}

impl Arguments {
    /// The files that hold its program and its data.
    pub fn inputs(&self) -> Result<Vec<PathBuf>> {
        let loads = Transfer::parse_all("--load", &self.load)?.into_iter().map(|it| it.file);
        Ok(self.files.iter().chain(&self.a).chain(&self.b).cloned().chain(loads).collect())
    }
}

/// The program, and its ELF file.
fn program(arguments: &Arguments, config: &Config) -> Result<(Program, Vec<u8>)> {
    match &arguments.files[..] {
        [path] if !is_source(path) => {
            let elf = input::read(path, MAX_ELF_BYTES)?;
            let program = match Program::parse(&elf) {
                Err(warpmesh::MachineError::NotElf) => {
                    bail!("{} is neither an ELF file nor named as a source is (.c, .cpp or .S)", path.display())
                }
                other => other.with_context(|| input::cannot_use(path))?,
            };
            ensure!(
                arguments.compilation == Compilation::default() && arguments.target.is_none(),
                "{} is already compiled, so -D, -I, -O, --compiler, --cflag and --target do not apply",
                path.display()
            );
            program.check_settings(config).with_context(|| input::cannot_use(path))?;
            Ok((program, elf))
        }
        sources => {
            let elf = arguments.compilation.compile(config, sources, arguments.target)?;
            Ok((Program::parse(&elf)?, elf))
        }
    }
}

/// The matrices of a Virgo-style GEMM kernel, which finds them at fixed addresses.
struct Operands {
    size: Size,
    a: Array,
    b: Array,
}

impl Operands {
    fn read(arguments: &Arguments, config: &Config) -> Result<Option<Self>> {
        let scalar = Scalar::operand(config.element);
        if let Some((a, b)) = arguments.a.as_ref().zip(arguments.b.as_ref()) {
            let (a, b) = (ArrayFile::open(a)?, ArrayFile::open(b)?);
            let size = check_room(product_size(&a, &b, [false; 2])?, scalar)?;
            return Ok(Some(Self { size, a: a.read_as(scalar)?, b: b.read_as(scalar)? }));
        }
        let Some(size) = arguments.gemm else { return Ok(None) };
        let Size { m, n, k, .. } = check_room(size, scalar)?;
        let value = |index: usize| if config.element.is_float() { index as f64 } else { (index as i8).into() };
        Ok(Some(Self { size, a: Array::from_fn(scalar, &[m, k], value)?, b: Array::from_fn(scalar, &[k, n], value)? }))
    }

    /// Adds the arguments and the operands, and makes C the last thing that is saved.
    fn add_to(&self, job: &mut Job, config: &Config, is_c_wanted: bool) {
        let [m, n, k] = [self.size.m, self.size.n, self.size.k].map(|side| side as u32);
        let arguments = KernelArguments { m, n, k, a: OPERAND_A, b: OPERAND_B, c: RESULT };
        job.loads.push((ARGUMENTS, arguments.to_bytes()));
        job.loads.extend([(arguments.a, self.a.bytes().into()), (arguments.b, self.b.bytes().into())]);
        let result = Scalar::result(config.element);
        let Size { m, n, k, .. } = self.size;
        if is_c_wanted {
            job.expect_computed("C", arguments.c, [m, n], result);
        } else {
            job.expect_result(Region { address: arguments.c, bytes: (m * n * result.bytes()) as u32 });
        }
        job.name_matrix("A", arguments.a, [m, k], self.a.scalar());
        job.name_matrix("B", arguments.b, [k, n], self.b.scalar());
        job.name_matrix("C", arguments.c, [m, n], result);
        job.macs = Some(self.size.macs());
    }
}

fn check_room(size: Size, scalar: Scalar) -> Result<Size> {
    for (name, rows, columns) in [("A", size.m, size.k), ("B", size.k, size.n)] {
        let bytes = rows * columns * scalar.bytes();
        ensure!(
            bytes <= OPERAND_BYTES as usize,
            "{name} is {rows}x{columns}, {bytes} bytes, and the limit at its fixed address is {OPERAND_BYTES}"
        );
    }
    Ok(size)
}
