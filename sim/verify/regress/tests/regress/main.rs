//! The hardware against the model, and the tools that compare them.

mod cover;
mod coverage;
mod examples;
mod hardware;
mod rates;
mod sabotage;
mod saved;
mod tools;

use warpmesh_cosim::{Builder, Library};
use warpmesh_engine::Engine;
use warpmesh_isa::{Config, Violation, cisc, fields};
use warpmesh_regress::{Commands, Data, Palette, Refusal, Step, Stream, generate, provoke, run};
use warpmesh_testing::config;

/// With the presets, these leave out and include every optional part.
const BARE: &str = "fpga-small dim=2 element=bf16 cisc=v2 cisc_tile=2x3x2 scratchpad_kib=1 accumulator_kib=1 axi_bytes=4 \
                    transposes=false load_scale=false store_scale=false dram_latency=1";
const FULL: &str = "gemmini-int8 dim=4 element=fp32 cisc=v1 cisc_tile=2x2x2 pe_stages=2 axi_bytes=128 dram_latency=30";

/// Steps as text, on such a configuration.
fn parse(machine: &str, steps: &str) -> Result<Stream, String> {
    let text = format!("warpmesh-stream 2\nconfig base={machine}\ndata 4 4 0 moderate\n{steps}");
    text.parse::<Stream>().map_err(|error| error.to_string())
}

fn build(config: &Config) -> Library {
    Builder::default().quick(true).probed(true).build(&warpmesh_unit::export(config)).unwrap()
}

fn machines() -> impl Iterator<Item = Config> {
    Config::PRESETS.into_iter().chain([BARE, FULL]).map(config)
}

/// Every third stream has errors.
fn stream(config: &Config, seed: u64) -> Stream {
    generate(config, seed, if seed % 3 == 2 { Commands::WithErrors } else { Commands::Legal })
}

/// Breaks each rule in each way that `config` allows, and checks what a fresh engine reports.
fn assert_refusals<E: Engine>(config: &Config, start: impl Fn(&Stream) -> E) {
    for &violation in Violation::ALL {
        for steps in provoke(config, violation) {
            let opcode = match steps[steps.len() - 1] {
                Step::Mmio(command) => command.number,
                Step::Cisc(word) if cisc::expand(&cisc::table(config), word).is_none() => {
                    fields::cisc_word::OPCODE.get(word) as u8
                }
                other => panic!("`{other}` cannot be at fault"),
            };
            let expected = match violation {
                Violation::BusRead | Violation::BusWrite => Refusal { cause: Some(violation), opcode: 0, index: None },
                _ => Refusal { cause: Some(violation), opcode, index: Some(steps.len() as u32 - 1) },
            };
            let stream = Stream {
                config: config.clone(),
                data: Data { seed: 1, grain: 1, specials: 0, palette: Palette::Moderate },
                steps,
            };
            let refusals = run(&stream, &mut start(&stream)).map(|outcome| outcome.refusals);
            assert_eq!(refusals, Ok(vec![expected]), "\n{stream}");
        }
    }
}
