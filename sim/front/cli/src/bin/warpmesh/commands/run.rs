//! `warpmesh run`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use warpmesh::sw::{Target, is_source};
use warpmesh::{Config, Job, Operands, Program, Scalar, Size, files, npy};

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

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let loads = Transfer::parse_all("--load", &arguments.load)?;
    let saves = Transfer::parse_all("--save", &arguments.save)?;
    let mut outputs = Outputs::sparing(arguments.inputs()?.iter().chain(&arguments.simulation.configuration.config));
    let session = Session::new(&arguments.simulation, &mut outputs)?;
    let out = outputs.claim_if(arguments.out.as_ref())?;
    let save_files = saves.iter().map(|save| outputs.claim(&save.file)).collect::<Result<Vec<_>>>()?;
    let config = session.simulator.config.clone();
    let operands = read_operands(arguments, &config)?;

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
    let c = operands.zip(saved.next()).map(|(operands, bytes)| operands.result(&config, bytes));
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
            let (program, elf) = files::read_program(path)?;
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

fn read_operands(arguments: &Arguments, config: &Config) -> Result<Option<Operands>> {
    let Some((a, b)) = arguments.a.as_ref().zip(arguments.b.as_ref()) else {
        return Ok(arguments.gemm.map(|size| Operands::counting(size, config)).transpose()?);
    };
    let (a, b, scalar) = (ArrayFile::open(a)?, ArrayFile::open(b)?, Scalar::operand(config.element));
    Operands::check_room(product_size(&a, &b, [false; 2])?, config)?;
    Ok(Some(Operands::new(a.read_as(scalar)?, b.read_as(scalar)?, config)?))
}
