//! `warpmesh doctor`. Each tool is looked for and asked its version. Each toolchain that is whole is then tried on
//! something small, so a pass means that it works.

use std::path::PathBuf;

use anyhow::Result;
use warpmesh::sw::toolchain::{GCC, LLD, find_llvm, find_picolibc};
use warpmesh::sw::{Compiler, Options};
use warpmesh::{Config, EngineKind, HOST_COMPILER, Quiet, Simulator, VERILATOR, opencl};
use warpmesh_sweep::slurm::SBATCH;
use warpmesh_tools::{Error, Tool};

use crate::{Status, terminal};

pub fn execute() -> Result<Status> {
    let mut status = Status::Success;
    let mut needs = |what: &str, found: Result<String>| {
        status = if found.is_ok() { status } else { Status::Refusal };
        show(what, &found, "PROBLEM").map(|()| found.is_ok())
    };
    let verilator = needs("Verilator", versioned(&VERILATOR, Tool::find))?;
    let compiler = needs("the C++ compiler", versioned(&HOST_COMPILER, |_| warpmesh::find_host_compiler()))?;
    let clang = needs("Clang", versioned(&warpmesh::sw::toolchain::CLANG, find_llvm))?;
    let lld = needs("LLD", versioned(&LLD, find_llvm))?;
    let gcc = needs("the RISC-V GCC", versioned(&GCC, Tool::find))?;
    let picolibc = needs("picolibc", find_picolibc().map(|it| it.display().to_string()).map_err(Into::into))?;
    let (has_gcc, has_clang) = (gcc && picolibc, gcc && picolibc && clang && lld);

    let tests: [(bool, &str, SelfTest); 4] = [
        (has_clang, "compiling with Clang", || compile(Compiler::Clang)),
        (has_gcc, "compiling with GCC", || compile(Compiler::Gcc)),
        (has_clang, "an OpenCL kernel", run_kernel),
        (verilator && compiler, "Verilating", || Ok(warpmesh::try_verilator()?)),
    ];
    for (_, what, test) in tests.into_iter().filter(|it| it.0) {
        needs(what, test().map(|()| "works".into()))?;
    }

    may_lack("Yosys, for synth", synthesis_tool(warpmesh::fpga::Tool::yosys()))?;
    may_lack("nextpnr, for an ECP5", synthesis_tool(warpmesh::fpga::Tool::nextpnr()))?;
    may_lack("Slurm, for sweeps", SBATCH.find().map(|it| it.display().to_string()).map_err(Into::into))?;
    Ok(status)
}

type SelfTest = fn() -> Result<()>;

fn may_lack(what: &str, found: Result<String>) -> Result<()> {
    show(what, &found, "optional")
}

fn show(what: &str, found: &Result<String>, otherwise: &str) -> Result<()> {
    Ok(terminal::print(match found {
        Ok(details) => format!("{:<9} {what:<21} {details}\n", "ok"),
        Err(error) => format!("{otherwise:<9} {what:<21} {error:#}\n"),
    })?)
}

fn versioned(tool: &Tool, find: fn(&Tool) -> Result<PathBuf, Error>) -> Result<String> {
    let path = find(tool)?;
    Ok(format!("{}, version {}", path.display(), tool.check_version(&path)?))
}

fn synthesis_tool(tool: Result<warpmesh::fpga::Tool, warpmesh::fpga::Error>) -> Result<String> {
    let tool = tool?;
    let path = tool.program().display();
    if tool.is_webassembly() { Ok(path.to_string()) } else { Ok(format!("{path}, version {}", tool.check_version()?)) }
}

fn compile(compiler: Compiler) -> Result<()> {
    let mut options = Options::default();
    options.compiler = compiler;
    warpmesh::sw::gemm::compile(&Config::default(), &options)?;
    Ok(())
}

fn run_kernel() -> Result<()> {
    Ok(opencl::try_kernel(&Simulator::new(Config::default(), EngineKind::Model), &mut Quiet)?)
}
