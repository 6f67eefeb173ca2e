//! The `warpmesh` command. It reads files, writes files and prints; the library does the rest.

mod commands;
mod folder;
mod input;
mod interrupt;
mod layers;
mod options;
mod output;
mod replay;
mod session;
mod summary;
mod terminal;
mod transfer;
mod waveform;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::commands::{Command, CommandLine};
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
    let status = execute(CommandLine::parse().command).unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Status::Success;
        }
        say!("error: {error:#}");
        Status::Refusal
    });
    ExitCode::from(status as u8)
}

fn execute(command: Command) -> Result<Status> {
    let is_ending = matches!(command, Command::Ending { .. });
    let _guard = (!is_ending).then(interrupt::watch).transpose()?;
    match command {
        Command::Ending { signal } => {
            interrupt::end(signal);
            Ok(Status::Failure)
        }
        Command::Gemm(arguments) => commands::gemm::execute(&arguments),
        Command::Attention(arguments) => commands::attention::execute(&arguments),
        Command::Infer(arguments) => commands::infer::execute(&arguments),
        Command::Run(arguments) => commands::run::execute(&arguments),
        Command::Cc(arguments) => commands::cc::execute(&arguments),
        Command::Verilog(arguments) => commands::verilog::execute(&arguments),
        Command::Synth(arguments) => commands::synth::execute(&arguments),
        Command::Regress(arguments) => commands::regress::execute(&arguments),
        Command::Opencl(arguments) => commands::opencl::execute(&arguments),
        Command::Sweep(arguments) => commands::sweep::execute(&arguments),
        Command::SweepElement { batch } => warpmesh_sweep::slurm::run_element(&batch).map(|()| Status::Success),
        Command::Config(arguments) => print(&arguments.resolve()?.to_toml()),
        Command::Doctor => commands::doctor::execute(),
        Command::Cache { action } => commands::cache::execute(action),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "warpmesh", &mut script);
            print(&String::from_utf8(script)?)
        }
    }
}

fn print(result: &str) -> Result<Status> {
    terminal::print(result)?;
    Ok(Status::Success)
}

/// Whether the reader of standard output has had enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(warpmesh::Error::Machine(warpmesh::MachineError::Io(cause)) | warpmesh::Error::Io(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>().filter(|_| error.chain().count() == 1),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
