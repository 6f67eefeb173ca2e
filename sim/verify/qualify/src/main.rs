//! The `qualify` command. The report goes to standard output, and progress and complaints to standard error.

use std::io::{self, Write};
use std::num::NonZero;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand, builder::PossibleValuesParser, value_parser};
use warpmesh_qualify::{
    Coverage, Draw, EXCLUSIONS, MACHINES, Machine, Mutant, Outcome, STREAMS, SURVIVORS, Score, Suite, Trial,
    prove_survivors, try_mutants,
};

/// The survivors of seeds 0 and 1 have guided the generator, so those would flatter the suite.
const SEED: u64 = 2;
const MUTANTS: u16 = 112;
/// The fewest that the score may rest on, once those that are proved equivalent are left out.
const LEAST_COUNTED: usize = 200;

/// Measures how good the hardware's regression suite is.
///
/// Exits with 1 if a figure misses its target, or if exclusions.toml or survivors.toml is out of date. Those two files
/// describe a run with no options, so a run with options only reports.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    measure: Measure,
    /// Measures one machine alone
    #[arg(long, global = true, value_parser = PossibleValuesParser::new(MACHINES.map(|it| it.name)))]
    machine: Option<String>,
    /// Random streams in each machine's suite
    #[arg(long, global = true, default_value_t = STREAMS)]
    streams: NonZero<u64>,
}

#[derive(Subcommand)]
enum Measure {
    /// Lists the branches of the Verilog that the suite never takes
    Coverage,
    /// Lists the single changes to the Verilog that the suite does not catch
    Mutation {
        /// Chooses the mutants
        #[arg(long, default_value_t = SEED)]
        seed: u64,
        /// Mutants of each machine, at least
        #[arg(long, default_value_t = MUTANTS, value_parser = value_parser!(u16).range(1..=2000))]
        count: u16,
        /// Runs only the mutants whose MODULE.SIGNAL contains this; may be repeated
        #[arg(long, value_name = "TEXT")]
        only: Vec<String>,
    },
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(complaints) => {
            complaints.iter().for_each(|complaint| eprintln!("error: {complaint}"));
            ExitCode::from(u8::from(!complaints.is_empty()))
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(Arguments { measure, machine, streams }: &Arguments) -> Result<Vec<String>> {
    let machines = MACHINES.iter().filter(|it| machine.as_ref().is_none_or(|name| name == it.name));
    let suite = |machine: &Machine| Suite::new(&machine.config(), streams.get());
    let (report, complaints, is_default) = match measure {
        Measure::Coverage => {
            let mut coverage = Coverage::new(EXCLUSIONS)?;
            for machine in machines {
                eprintln!("{}: {}", machine.name, machine.options());
                coverage.measure(machine.name, &machine.netlist(), |library| suite(machine).pass(library))?;
            }
            (coverage.to_string(), coverage.complaints(), true)
        }
        Measure::Mutation { seed, count, only } => {
            let name = |mutant: &Mutant| format!("{}.{}", mutant.module, mutant.signal);
            let wanted = |mutant: &Mutant| only.is_empty() || only.iter().any(|text| name(mutant).contains(text));
            let progress = |Trial { mutant, outcome, .. }: &Trial| {
                let how = if let Outcome::Wrong(how) | Outcome::Mistimed(how) = outcome { how } else { "SURVIVED" };
                eprintln!("  {}: {}: {how}", name(mutant), mutant.change);
            };
            let (mut trials, mut draws) = (Vec::new(), String::new());
            for machine in machines.filter(|it| it.is_mutated || machine.is_some()) {
                eprintln!("{}: {}", machine.name, machine.options());
                let draw = machine.draw(*seed, (*count).into());
                let Draw { sites, mutants, .. } = &draw;
                draws += &format!("{}: {} mutants from {sites} sites\n", machine.name, mutants.len());
                if mutants.iter().any(wanted) {
                    let tried = try_mutants(machine, &suite(machine), &draw, wanted, progress)?;
                    trials.extend(prove_survivors(machine, tried)?);
                }
            }
            ensure!(!trials.is_empty(), "no mutant's MODULE.SIGNAL contains {}", only.join(" or "));
            let score = Score::new(trials, SURVIVORS)?;
            let (mut complaints, counted) = (score.complaints(), score.caught().whole);
            complaints.extend((counted < LEAST_COUNTED).then(|| format!("only {counted} mutants count")));
            (format!("{score}{draws}"), complaints, (*seed, *count, only.len()) == (SEED, MUTANTS, 0))
        }
    };
    io::stdout().write_all(report.as_bytes())?;
    Ok(if is_default && machine.is_none() && *streams == STREAMS { complaints } else { Vec::new() })
}
