//! `warpmesh doctor`. Each toolchain is tried on something small, so a pass means that it works.
//!
//! The tools of `synth` are only looked for, since their first run takes minutes, and lacking them is no failure.

use anyhow::Result;
use warpmesh::{Config, Quiet, opencl};
use warpmesh_cosim::{Builder, cache_folder};
use warpmesh_fpga::Tool;
use warpmesh_hdl::{Module, export};
use warpmesh_sw::{Compiler, Options};

use crate::{Status, terminal};

const INSTALL: &str =
    "sudo apt-get install verilator g++ clang-19 lld-19 gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf";

type Check = fn() -> Result<()>;

pub fn execute() -> Result<Status> {
    let checks: [(&str, Check); 4] = [
        ("Clang, LLD and picolibc, which compile programs", || compile(Compiler::Clang)),
        ("the RISC-V GCC and picolibc, for --compiler gcc", || compile(Compiler::Gcc)),
        ("Clang 19 or later and the cache, for opencl", || opencl::compiler(&mut Quiet).map(drop)),
        ("Verilator, g++ and the cache, for the rtl engine", verilate),
    ];
    let mut status = Status::Success;
    for (what, check) in checks {
        terminal::print(&match check() {
            Ok(()) => format!("ok       {what}\n"),
            Err(error) => {
                status = Status::Refusal;
                format!("PROBLEM  {what}\n         {error:#}\n")
            }
        })?;
    }
    for (what, tool) in [("Yosys, for synth", Tool::yosys()), ("nextpnr, for synth --target ecp5", Tool::nextpnr())] {
        terminal::print(&match tool {
            Ok(tool) => format!("found    {what}: {}\n", tool.program().display()),
            Err(error) => format!("absent   {what}\n         {error}\n"),
        })?;
    }
    if let Ok(folder) = cache_folder() {
        terminal::print(&format!(
            "\nVerilated models and OpenCL programs are kept in {}, which may be deleted.\n",
            folder.display()
        ))?;
    }
    if let Status::Refusal = status {
        terminal::print(&format!(
            "On Debian or Ubuntu, this installs every tool that simulation needs:\n  {INSTALL}\n"
        ))?;
    }
    Ok(status)
}

fn compile(compiler: Compiler) -> Result<()> {
    let mut options = Options::default();
    options.compiler = compiler;
    warpmesh_sw::gemm::compile(&Config::default(), &options)?;
    Ok(())
}

fn verilate() -> Result<()> {
    let mut wire = Module::new("doctor");
    let question = wire.input("question", 1);
    wire.output("answer", question);
    Builder::default().quick(true).build(&export(wire))?.start()?;
    Ok(())
}
