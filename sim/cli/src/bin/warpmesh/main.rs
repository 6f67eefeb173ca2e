//! The `warpmesh` command. It reads files, writes files and prints; the library does the rest.

mod arguments;
mod commands;
mod input;
mod output;
mod replay;
mod session;
mod summary;
mod terminal;
mod transfer;

use std::io;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Parser;

use crate::arguments::{Arguments, Command};
use crate::terminal::say;

/// How a command ends. The values are the exit statuses.
#[derive(Clone, Copy)]
enum Status {
    Success = 0,
    /// The program failed, hung, gave a wrong result or drew a finding.
    Failure = 1,
    /// Bad usage, bad input or a missing tool.
    Refusal = 2,
}

fn main() -> ExitCode {
    let status = execute(Arguments::parse().command).unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Status::Success;
        }
        say!("error: {error:#}");
        Status::Refusal
    });
    ExitCode::from(status as u8)
}

fn execute(command: Command) -> Result<Status> {
    let reserved = match command {
        Command::Gemm(arguments) => return commands::gemm::execute(&arguments),
        Command::Attention(arguments) => return commands::attention::execute(&arguments),
        Command::Run(arguments) => return commands::run::execute(&arguments),
        Command::Cc(arguments) => return commands::cc::execute(&arguments),
        Command::Verilog(arguments) => return commands::verilog::execute(&arguments),
        Command::Synth(arguments) => return commands::synth::execute(&arguments),
        Command::Regress(arguments) => return commands::regress::execute(&arguments),
        Command::Opencl(arguments) => return commands::opencl::execute(&arguments),
        Command::Doctor => return commands::doctor::execute(),
        Command::Config(arguments) => {
            terminal::print(&arguments.resolve()?.to_toml())?;
            return Ok(Status::Success);
        }
        Command::Sweep(_) => "sweep",
    };
    bail!("the command `{reserved}` is not implemented")
}

/// Whether the reader of standard output has had enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(warpmesh_machine::Error::Io(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>().filter(|_| error.chain().count() == 1),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
