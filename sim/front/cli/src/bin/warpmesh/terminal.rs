//! Standard output and standard error. Neither may be assumed to be a terminal, or to stay open.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use warpmesh::{Monitor, Stage};

use crate::output::Failures;

/// Prints a line to standard error. If that is closed, there is nobody left to tell.
macro_rules! say {
    ($($message:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($message)*);
    }};
}
pub(crate) use say;

/// Prints a command's result.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let written = io::stdout().write_all(text.as_ref()).and_then(|()| io::stdout().flush());
    written.map_err(|cause| io::Error::new(cause.kind(), format!("cannot write standard output: {cause}")))
}

/// Time between updates of the spinner on a terminal.
const SPINNER_PERIOD: Duration = Duration::from_millis(200);

/// Time between lines of progress in a log.
const LOG_PERIOD: Duration = Duration::from_secs(10);

/// Shows a run: its console on standard output, and its progress on standard error.
pub struct Terminal {
    start: Instant,
    last_shown: Instant,
    is_terminal: bool,
    /// Appears only once a run has proved slow.
    spinner: Option<ProgressBar>,
    has_announced_build: bool,
    /// The console's last line is unfinished, so a spinner would erase it.
    is_mid_line: bool,
    has_files: bool,
    /// Why the rest of the console is being dropped.
    lost_console: Option<io::Error>,
}

impl Terminal {
    /// When the console can no longer be written, the run goes on if it `has_files` to write, and otherwise ends.
    pub fn new(has_files: bool) -> Self {
        let start = Instant::now();
        Self {
            start,
            last_shown: start,
            is_terminal: io::stderr().is_terminal(),
            spinner: None,
            has_announced_build: false,
            is_mid_line: false,
            has_files,
            lost_console: None,
        }
    }

    /// Stops showing the run. A console that could not be written is a failure, unless its reader had had enough.
    pub fn close(mut self) -> Failures {
        let mut failures = Failures::default();
        if let Some(error) = self.lost_console.take().filter(|it| it.kind() != io::ErrorKind::BrokenPipe) {
            failures.note(Err(error.into()));
        }
        failures
    }

    /// Shows what a long job is doing: at once on a terminal, and now and then in a log.
    pub fn step(&mut self, message: &str) {
        if self.is_terminal || self.last_shown.elapsed() >= LOG_PERIOD {
            self.show(message.into());
        }
    }

    fn clear(&mut self) {
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
    }

    fn show(&mut self, message: String) {
        self.last_shown = Instant::now();
        if !self.is_terminal {
            return say!("[{:.0} s] {message}", self.start.elapsed().as_secs_f64());
        }
        let spinner = self.spinner.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} [{elapsed}] {wide_msg}").expect("a valid template");
            let spinner = ProgressBar::new_spinner().with_style(style).with_elapsed(self.start.elapsed());
            spinner.enable_steady_tick(SPINNER_PERIOD);
            spinner
        });
        spinner.set_message(message);
    }
}

impl Monitor for Terminal {
    fn console(&mut self, bytes: &[u8]) -> io::Result<()> {
        if io::stdout().is_terminal() {
            self.clear();
            self.is_mid_line = self.is_terminal && !bytes.ends_with(b"\n");
        }
        if !self.has_files {
            return print(bytes);
        }
        if self.lost_console.is_none() {
            self.lost_console = print(bytes).err();
        }
        Ok(())
    }

    fn note(&mut self, text: &str) {
        self.clear();
        say!("note: {text}");
    }

    fn progress(&mut self, stage: Stage) {
        if let Stage::Idle = stage {
            self.last_shown = Instant::now();
            return self.clear();
        }
        let is_building = matches!(stage, Stage::Building(_));
        if is_building && !std::mem::replace(&mut self.has_announced_build, true) {
            say!("Building the simulator for this hardware; later runs will find it in the cache.");
        }
        // Only simulations report often enough to be worth thinning out on a terminal.
        let period = match (self.is_terminal, stage) {
            (true, Stage::Simulating { .. } | Stage::Regressing { .. }) => SPINNER_PERIOD,
            (true, _) => Duration::ZERO,
            (false, _) => LOG_PERIOD,
        };
        if self.last_shown.elapsed() < period || self.is_mid_line {
            return;
        }
        self.show(stage.to_string());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.clear();
        if self.is_mid_line {
            say!();
        }
    }
}
