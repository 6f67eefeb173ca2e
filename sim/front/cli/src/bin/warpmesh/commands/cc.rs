//! `warpmesh cc`, and the compiling that other commands do.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use warpmesh::sw::{Options, Target};
use warpmesh::{Config, opencl};

use crate::Status;
use crate::options::{Compilation, Configuration};
use crate::output::{Failures, Outputs};
use crate::terminal::{Terminal, say};

/// Compile a program without running it, or write out the headers
#[derive(Args)]
#[command(after_help = "Examples:
  warpmesh cc kernel.cpp -O3 -o kernel.elf
  warpmesh cc test.c --target rv64 --config gemmini-int8 -o test.elf
  warpmesh cc kernel.cl -DVEC=8 -o kernel.bin
  warpmesh cc --headers sdk --set dim=16")]
pub struct Arguments {
    /// Source files
    #[arg(value_name = "FILE", required_unless_present = "headers", requires = "out")]
    pub files: Vec<PathBuf>,

    /// Write the ELF file, or for OpenCL C a binary for clCreateProgramWithBinary
    #[arg(short, long, value_name = "OUT", requires = "files")]
    pub out: Option<PathBuf>,

    /// Write the headers, the runtime and the linker scripts, for a build of your own
    #[arg(long, value_name = "DIR")]
    pub headers: Option<PathBuf>,

    #[command(flatten)]
    pub configuration: Configuration,

    #[command(flatten)]
    pub compilation: Compilation,

    /// rv32 for the SIMT cluster, or rv64 for one scalar hart [default: rv32]
    #[arg(long, value_name = "rv32|rv64")]
    pub target: Option<Target>,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let config = arguments.configuration.resolve()?;
    let mut outputs = Outputs::sparing(arguments.files.iter().chain(&arguments.configuration.config));
    let out = outputs.claim_if(arguments.out.as_ref())?;
    let mut failures = Failures::default();
    if let Some(folder) = &arguments.headers {
        let bundled = warpmesh::sw::tree_files(&config).map(|(name, text)| (name.into(), text.into()));
        let files = warpmesh::sw::cxx_files().map(|cxx| Vec::from_iter(bundled.chain(cxx))).map_err(Into::into);
        failures.note(files.and_then(|files| outputs.write_folder(folder, &files)));
    }
    if let Some(out) = out {
        let is_opencl = |file: &PathBuf| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("cl"));
        let compiled = match arguments.files.iter().any(is_opencl) {
            true => opencl_binary(arguments),
            false => arguments.compilation.compile(&config, &arguments.files, arguments.target),
        };
        failures.note(compiled.and_then(|bytes| out.write(|out| out.write_all(&bytes))));
    }
    failures.or(Ok(Status::Success))
}

fn opencl_binary(arguments: &Arguments) -> Result<Vec<u8>> {
    let ([file], None, Compilation { compiler: None, optimization: None, define, include, cflag }) =
        (&arguments.files[..], arguments.target, &arguments.compilation)
    else {
        bail!("OpenCL C is compiled one file at a time, and -O, --compiler and --target do not apply")
    };
    let defines = define.iter().flat_map(|it| ["-D".into(), it.into()]);
    let includes = include.iter().flat_map(|it| ["-I".into(), it.into()]);
    let options: Vec<_> = defines.chain(includes).chain(cflag.iter().map(OsString::from)).collect();
    let built = opencl::compiler(&mut Terminal::new(true))?.build_file(file, &options);
    let (binary, warnings) =
        built.map_err(|error| anyhow!("{} does not compile:\n{}", file.display(), error.to_string().trim_end()))?;
    warnings.lines().for_each(|line| say!("{line}"));
    Ok(binary)
}

impl Compilation {
    pub fn options(&self, target: Option<Target>) -> Options {
        let mut options = Options::default();
        options.compiler = self.compiler.unwrap_or_default();
        options.optimization = self.optimization.unwrap_or_default();
        options.target = target.unwrap_or_default();
        options.defines = self.define.clone();
        options.include_dirs = self.include.clone();
        options.flags = self.cflag.clone();
        options
    }

    /// Builds an ELF file, and passes on the compiler's warnings.
    pub fn compile(&self, config: &Config, sources: &[PathBuf], target: Option<Target>) -> Result<Vec<u8>> {
        let image = warpmesh::sw::compile(config, sources, &self.options(target))?;
        if !image.warnings.is_empty() {
            say!("{}", image.warnings.trim_end());
        }
        Ok(image.elf)
    }
}
