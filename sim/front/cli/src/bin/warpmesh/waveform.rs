//! The waveform's file, and the save file beside it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use indicatif::HumanCount;
use warpmesh::{Format, Recording, Trace, Window};

use crate::options::{Waveform, numbers};
use crate::output::{Draft, Output, Outputs, cannot_write};
use crate::terminal::say;

/// A waveform that is written during a run.
pub struct WaveformFile {
    draft: Draft,
    save_file: Option<Output>,
}

impl Waveform {
    /// Whether there is to be one.
    pub fn is_wanted(&self) -> bool {
        self.fst.is_some() || self.vcd.is_some()
    }

    /// Refuses a choice of layers, for a command that has none.
    pub fn refuse_layers(&self) -> Result<()> {
        ensure!(self.vcd_layer.is_none(), "only `infer` has layers; give --vcd-window or --vcd-commands");
        Ok(())
    }

    /// Opens the file, and says what to record in it. That does not yet follow a choice of layers.
    pub fn open(&self, outputs: &mut Outputs) -> Result<Option<(WaveformFile, Trace)>> {
        let formats = [(&self.fst, Format::Fst, "vcd"), (&self.vcd, Format::Vcd, "fst")];
        let Some((path, format, other)) = formats.into_iter().find_map(|it| Some((it.0.as_ref()?, it.1, it.2))) else {
            return Ok(None);
        };
        let is_misnamed = path.extension().is_some_and(|it| it.eq_ignore_ascii_case(other));
        ensure!(!is_misnamed, "viewers would misread {}; for that format, give --{other}", path.display());
        let output = outputs.claim(path)?;
        ensure!(format == Format::Vcd || output.is_regular(), "{}: an FST must be a regular file", cannot_write(path));
        let save_file = Some(path.with_extension("gtkw")).filter(|it| format == Format::Fst && may_replace(it));
        let (draft, save_file) = (output.open()?, outputs.claim_if(save_file.as_ref())?);

        let mut trace = Trace::new(draft.file.try_clone()?, format);
        let window = self.vcd_window.clone().map(Window::Cycles).or(self.vcd_commands.clone().map(Window::Commands));
        trace.window = window.unwrap_or(trace.window);
        (trace.scopes, trace.depth) = (self.vcd_scope.clone(), self.vcd_depth);
        trace.arithmetic |= self.vcd_arithmetic;
        Ok(Some((WaveformFile { draft, save_file }, trace)))
    }

    /// The window of the layers that are chosen, if any are, among those with these names.
    pub fn layers(&self, names: &[&str]) -> Result<Option<Window>> {
        let Some(typed) = &self.vcd_layer else { return Ok(None) };
        let named = names.iter().position(|it| it == typed).map(|at| at as u64..at as u64 + 1);
        let Some(layers) = named.or_else(|| numbers(typed).ok()).filter(|it| it.start < names.len() as u64) else {
            let all =
                Vec::from_iter(names.iter().enumerate().map(|(at, name)| format!("\n  {at} {}", name.escape_debug())));
            bail!("the network has no layer `{}`; by number and name, it has:{}", typed.escape_debug(), all.concat());
        };
        Ok(Some(Window::Laps(layers)))
    }
}

/// A save file that the user has made, or has saved again from GTKWave, is left alone.
fn may_replace(path: &Path) -> bool {
    match path.metadata() {
        Ok(found) if found.is_file() => {
            let first_line = File::open(path).ok().and_then(|it| BufReader::new(it).lines().next()?.ok());
            first_line.is_some_and(|it| it == Recording::SAVE_FILE_MARK)
        }
        other => other.is_err_and(|error| error.kind() == ErrorKind::NotFound),
    }
}

impl WaveformFile {
    /// Puts the file in place. One that has been cut short is kept, and is an error all the same.
    pub fn keep(self, recording: &io::Result<Recording>) -> Result<()> {
        let path = self.draft.path.clone();
        let recording =
            recording.as_ref().map_err(|it| anyhow::anyhow!("{it}")).with_context(|| cannot_write(&path))?;
        self.draft.commit()?;
        if let Some(output) = self.save_file {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            output.write(|out| recording.write_save_file(&name, out))?;
        }
        let [from, to] = [recording.cycles.start, recording.cycles.end].map(HumanCount);
        if let Some(reason) = &recording.cut_short {
            ensure!(reason.kind() != ErrorKind::BrokenPipe, "{} from cycle {to} on: {reason}", cannot_write(&path));
            bail!(
                "the waveform stops before cycle {to}, since there is no room for more: {reason}\n  {} has what came \
                 from cycle {from} on. To record less, give --vcd-window, --vcd-commands, --vcd-layer, --vcd-scope or \
                 --vcd-depth; --fst is far smaller than --vcd",
                path.display()
            );
        }
        if recording.cycles.is_empty() {
            say!("note: the waveform is empty, because the run ended before its window");
        }
        Ok(())
    }
}
