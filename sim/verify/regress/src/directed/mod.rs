//! Streams for what is too costly or too particular to be drawn at random.

mod faults;
mod longest;

use warpmesh_commands::encode::*;
use warpmesh_isa::fields::{cisc_word, config_load, config_store, local, loop_ws};
use warpmesh_isa::map::{ACTIVATION_LAYERNORM, RESULT, step};
use warpmesh_isa::{Command, Config, ConfigKind, Opcode};

use self::faults::illegal_loops;
pub use self::faults::provoke;
pub use self::longest::longest;
use crate::bench::ORDERLY_EVERY;
use crate::{Commands, Data, Palette, Step, Stream, generate};

/// For each way in which a loop can break a rule, a stream that tries it with every choice of stages. A rule binds only
/// the stages that run, so some of these loops are refused and some are not.
pub fn partial_loops(config: &Config) -> Vec<Stream> {
    use loop_ws::*;
    let flags = [SKIP_LOAD_A, SKIP_LOAD_B, SKIP_LOAD_D, SKIP_COMPUTE, SKIP_STORE, RESADD];
    let with_each_choice = |commands: Vec<Command>| {
        let (&last, setting) = commands.split_last().expect("a loop");
        // Otherwise `resadd` would break a second rule.
        let shrunk = |&command: &Command| {
            let is_for_a_or_b = is_kind(command, ConfigKind::Load) && command.get(config_load::STATE) < 2;
            if is_for_a_or_b { with(command, &[(config_load::SHRUNK, (!last.flag(RESADD)).into())]) } else { command }
        };
        // Loops take the two slots in turn, so both are set.
        let mut steps: Vec<_> = commands.iter().chain(setting).map(shrunk).map(Step::Direct).collect();
        for choice in 0..1 << flags.len() {
            let values: Vec<_> = (0..).zip(flags).map(|(place, flag)| (flag, choice >> place & 1)).collect();
            steps.extend([Step::Fence, Step::Direct(with(last, &values))]);
        }
        steps
    };
    streams(config, illegal_loops(config).map(with_each_choice))
}

/// A random stream of legal commands, with an undefined CISC word of every opcode before each step. Such a word has the
/// number of some command, and must not be taken for it.
pub fn among_undefined_words(config: &Config, seed: u64) -> Stream {
    let words = (0..=cisc_word::OPCODE.max() as u32).map(|opcode| Step::Cisc(opcode | cisc_word::UNIT.put(1) as u32));
    let mut stream = generate(config, seed, Commands::Legal);
    stream.steps = stream.steps.iter().flat_map(|&step| words.clone().chain([step])).collect();
    stream
}

/// Pairs of streams that must take the same cycles. Each has a store that applies no activation, behind a step that
/// keeps the divider busy, and they differ only in whether the activation would need its result.
pub fn twins(config: &Config) -> Vec<[Stream; 2]> {
    let has = config.features;
    let sources = [(0, true), (ACCUMULATOR | FULL_WIDTH, has.full_width_store)];
    let twins = |(source, _)| {
        [0, ACTIVATION_LAYERNORM].map(|activation| {
            let closing = ACCUMULATOR | local::NORMALIZE.put(step::DEVIATION.into()) as u32;
            let [closing, plain] = [closing, source].map(|from| command(Opcode::Mvout, RESULT, tile(from, 1, 1)));
            let commands = [configure_store(&[(config_store::ACTIVATION, activation)]), closing, plain];
            stream(config, 0, commands.map(Step::Direct).into())
        })
    };
    sources.into_iter().filter(|source| has.normalization && source.1).map(twins).collect()
}

fn streams(config: &Config, steps: impl Iterator<Item = Vec<Step>>) -> Vec<Stream> {
    steps.zip(0..).map(|(steps, number)| stream(config, number, steps)).collect()
}

/// Its seed meets a memory that never stalls.
fn stream(config: &Config, number: u64, steps: Vec<Step>) -> Stream {
    let data = Data { seed: number * ORDERLY_EVERY, grain: 4, specials: 0, palette: Palette::Moderate };
    Stream { config: config.clone(), data, steps }
}
