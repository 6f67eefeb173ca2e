//! The command that shows a lockstep mismatch in a waveform.

use std::ffi::OsString;

/// Cycles recorded before the wrong write: enough to see its operands enter the deepest array.
const LEAD_CYCLES: u64 = 300;
const TRAILING_CYCLES: u64 = 20;

/// The options that the replay sets itself. Each takes a value.
const REPLACED: [&str; 8] = [
    "--vcd",
    "--vcd-window",
    "--vcd-commands",
    "--vcd-layer",
    "--fst",
    "--fst-window",
    "--fst-commands",
    "--fst-layer",
];

/// `arguments` again, quoted for a shell, with a waveform of the cycles around `cycle`.
pub fn command(arguments: impl Iterator<Item = OsString>, cycle: u64) -> String {
    let mut arguments = arguments.map(|it| it.to_string_lossy().into_owned());
    let mut words: Vec<String> = arguments.by_ref().take(2).collect();
    let window = format!("{}:{}", cycle.saturating_sub(LEAD_CYCLES), cycle + TRAILING_CYCLES);
    words.extend(["--vcd", "mismatch.vcd", "--vcd-window", &window].map(String::from));
    while let Some(word) = arguments.next() {
        if REPLACED.contains(&word.as_str()) {
            arguments.next();
        } else if !word.split_once('=').is_some_and(|(option, _)| REPLACED.contains(&option)) {
            words.push(word);
        }
    }
    shlex::try_join(words.iter().map(String::as_str)).expect("an argument holds no NUL")
}
