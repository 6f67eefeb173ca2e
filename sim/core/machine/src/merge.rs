//! Joins waveforms into one file.
//!
//! Only the headers are parsed. The rest is copied line by line, in order of time, with one character put in front of
//! each identifier to say which input it came from. That is many times faster than parsing every value.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};

use vcd::{Header, ScopeItem};

/// Merges VCD files that share a time axis into one, in constant memory. `out` should be buffered.
///
/// Each input must have one value change to a line, as those of [`crate::Waveform`] and of Verilator do. Top scopes
/// that share a name are numbered from 0, in the order of the inputs.
pub fn merge_waveforms<R: BufRead>(inputs: impl IntoIterator<Item = R>, mut out: impl Write) -> io::Result<()> {
    let mut merged = Header::default();
    let mut bodies = Vec::new();
    for (index, mut reader) in inputs.into_iter().enumerate() {
        let prefix = (b'A'..=b'Z').nth(index).ok_or_else(|| invalid("too many waveforms to merge"))?;
        let mut header = vcd::Parser::new(&mut reader).parse_header()?;
        if index != 0 && header.timescale != merged.timescale {
            return Err(invalid("the waveforms have different timescales"));
        }
        merged.timescale = header.timescale;
        rename(&mut header.items, prefix)?;
        merged.items.append(&mut header.items);
        bodies.push(Body { reader, prefix, time: Some(0), line: Vec::new() });
    }
    number_namesakes(&mut merged.items);
    vcd::Writer::new(&mut out).header(&merged)?;

    // Values before an input's first time hold from time 0.
    let mut start = Vec::new();
    bodies.iter_mut().try_for_each(|body| body.copy_changes(&mut start))?;
    let mut written = (!start.is_empty()).then_some(0);
    if written.is_some() {
        writeln!(out, "#0")?;
        out.write_all(&start)?;
    }
    while let Some(body) = bodies.iter_mut().filter(|it| it.time.is_some()).min_by_key(|it| it.time) {
        if let Some(time) = body.time.filter(|&time| written.replace(time) != Some(time)) {
            writeln!(out, "#{time}")?;
        }
        body.copy_changes(&mut out)?;
    }
    out.flush()
}

struct Body<R> {
    reader: R,
    prefix: u8,
    /// The time of the changes that come next; `None` at the end.
    time: Option<u64>,
    line: Vec<u8>,
}

impl<R: BufRead> Body<R> {
    /// Copies changes up to the next time.
    fn copy_changes(&mut self, out: &mut impl Write) -> io::Result<()> {
        loop {
            self.line.clear();
            if self.reader.read_until(b'\n', &mut self.line)? == 0 {
                self.time = None;
                return Ok(());
            }
            let line = self.line.trim_ascii();
            let id_start = match line {
                // `$dumpvars` and its `$end` only bracket ordinary changes.
                [] | [b'$', ..] => continue,
                [b'#', digits @ ..] => {
                    let time = str::from_utf8(digits).ok().and_then(|it| it.parse().ok());
                    self.time = Some(time.ok_or_else(|| invalid("a waveform has a malformed time"))?);
                    return Ok(());
                }
                [b'b' | b'r' | b's', ..] => {
                    1 + line.iter().rposition(|&it| it == b' ').ok_or_else(|| invalid("a waveform is cut short"))?
                }
                _ => 1,
            };
            let (value, id) = line.split_at(id_start);
            [value, &[self.prefix], id, b"\n"].iter().try_for_each(|part| out.write_all(part))?;
        }
    }
}

fn number_namesakes(items: &mut [ScopeItem]) {
    let mut by_name: BTreeMap<String, Vec<&mut String>> = BTreeMap::new();
    for item in items {
        if let ScopeItem::Scope(scope) = item {
            by_name.entry(scope.identifier.clone()).or_default().push(&mut scope.identifier);
        }
    }
    for namesakes in by_name.into_values().filter(|it| it.len() > 1) {
        namesakes.into_iter().enumerate().for_each(|(number, name)| *name += &number.to_string());
    }
}

fn rename(items: &mut [ScopeItem], prefix: u8) -> io::Result<()> {
    for item in items {
        match item {
            ScopeItem::Scope(scope) => rename(&mut scope.items, prefix)?,
            ScopeItem::Var(var) => {
                let code = format!("{}{}", char::from(prefix), var.code);
                var.code = code.parse().map_err(|_| invalid("a waveform's identifiers are too long"))?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn invalid(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason)
}
