//! Runs random streams on the RTL and the model, and prints the first that fails, shrunk. Every third seed is salted.
//!
//! ```text
//! streams PRESET FIRST_SEED COUNT [KEY=VALUE...]
//! streams replay FILE [WAVEFORM.vcd]
//! ```

use std::error::Error;
use std::process::ExitCode;

use warpmesh_cosim::{Builder, Library, Options, Rtl, Waveform};
use warpmesh_isa::Config;
use warpmesh_isa::settings::Settings;
use warpmesh_model::Model;
use warpmesh_regress::{Commands, Failure, Outcome, Stream, compare, generate, shrink};

const USAGE: &str = "usage: streams PRESET FIRST_SEED COUNT [KEY=VALUE...]\n       streams replay FILE [WAVEFORM.vcd]";

type Passed = Result<bool, Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let passed = match &arguments[..] {
        [verb, file, waveform @ ..] if verb == "replay" && waveform.len() < 2 => replay(file, waveform.first()),
        [preset, first, count, assignments @ ..] => search(preset, first, count, assignments),
        _ => Err(USAGE.into()),
    };
    passed.inspect_err(|error| eprintln!("{error}")).map_or(2, |passed| u8::from(!passed)).into()
}

fn search(preset: &str, first: &str, count: &str, assignments: &[String]) -> Passed {
    let mut settings = Settings::preset(preset)?;
    assignments.iter().try_for_each(|assignment| settings.set(assignment))?;
    let (config, first, count): (_, u64, usize) = (settings.resolve()?, first.parse()?, count.parse()?);
    let library = build(&config, false)?;

    let (mut commands, mut estimated, mut measured) = (0, 0, 0);
    for seed in (first..=u64::MAX).take(count) {
        let stream = generate(&config, seed, if seed % 3 == 2 { Commands::Salted } else { Commands::Legal });
        let Ok([model, rtl]) = check(&library, &stream, None).inspect_err(|it| eprintln!("seed {seed}: {it}")) else {
            let shrunk = shrink(&stream, |candidate| check(&library, candidate, None).is_err());
            print!("{shrunk}");
            return Ok(report(check(&library, &shrunk, None)));
        };
        commands += stream.commands();
        (estimated, measured) = (estimated + model.cycles, measured + rtl.cycles);
    }
    println!(
        "{count} streams of {commands} commands agree: {measured} cycles with stalls, {estimated} estimated without"
    );
    Ok(true)
}

fn replay(file: &str, waveform: Option<&String>) -> Passed {
    let stream: Stream = std::fs::read_to_string(file)?.parse()?;
    let library = build(&stream.config, waveform.is_some())?;
    Ok(report(check(&library, &stream, waveform.map(Waveform::new))))
}

fn build(config: &Config, traced: bool) -> Result<Library, warpmesh_cosim::Error> {
    let builder = Builder::default().quick(true).traced(traced);
    builder.build_with_progress(&warpmesh_unit::export(config), &mut |step| eprintln!("{step}"))
}

fn check(library: &Library, stream: &Stream, waveform: Option<Waveform>) -> Result<[Outcome; 2], Failure> {
    let (seed, mut options) = (stream.data.seed, Options::default());
    options.stalls = Some(seed).filter(|seed| seed % 4 != 0);
    (options.random_state, options.monitor, options.waveform) = (Some(seed), true, waveform);
    let mut rtl = Rtl::start(library, &stream.config, &options).map_err(|it| Failure::Misbehaved(it.to_string()))?;
    compare(stream, &mut Model::new(&stream.config), &mut rtl)
}

fn report(result: Result<[Outcome; 2], Failure>) -> bool {
    match &result {
        Ok([model, rtl]) => println!("# agrees: {} cycles, {} estimated", rtl.cycles, model.cycles),
        Err(failure) => println!("# {failure}"),
    }
    result.is_ok()
}
