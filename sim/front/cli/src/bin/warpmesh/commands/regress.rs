//! `warpmesh regress`: random command streams, RTL against the model.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use indicatif::HumanCount;
use quick_xml::events::{BytesDecl, BytesText, Event};
use warpmesh::regression::CoverageReport;
use warpmesh::{RegressionReport, Stream};

use crate::options::{Configuration, Waveform, count};
use crate::output::{Failures, Outputs};
use crate::terminal::{Terminal, say};
use crate::{Status, input};

/// Run random command streams on the RTL, in lockstep with the reference model
#[derive(Args)]
#[command(after_help = "Examples:
  warpmesh regress --count 1000 --config gemmini-int8 --junit regress.xml
  warpmesh regress --replay failure.stream --fst failure.fst")]
pub struct Arguments {
    /// How many streams to run; the first that fails ends the run
    #[arg(long, value_name = "N", value_parser = count, default_value_t = 100)]
    pub count: u64,

    /// Seed of the first stream; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// Where a stream that fails is saved, once it has been shrunk
    #[arg(short, long, value_name = "FILE", default_value = "failure.stream")]
    pub out: PathBuf,

    /// Run this saved stream instead, on the configuration that it names
    #[arg(long, value_name = "FILE", conflicts_with_all = ["count", "seed", "out", "config", "set"])]
    pub replay: Option<PathBuf>,

    /// Write figures and findings, also when a stream fails
    #[arg(long, value_name = "FILE.json")]
    pub report: Option<PathBuf>,

    /// Write the result as a JUnit file
    #[arg(long, value_name = "FILE.xml")]
    pub junit: Option<PathBuf>,

    #[command(flatten)]
    pub waveform: Waveform,

    /// Streams always run in lockstep
    #[arg(long = "lockstep", hide = true)]
    _lockstep: bool,

    #[command(flatten)]
    pub configuration: Configuration,
}

const MOST_STREAM_BYTES: u64 = 16 << 20;
/// How many the summary names.
const MOST_EMPTY_BINS: usize = 10;

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let mut outputs = Outputs::sparing(arguments.replay.iter().chain(&arguments.configuration.config));
    let (json, junit) = (outputs.claim_if(arguments.report.as_ref())?, outputs.claim_if(arguments.junit.as_ref())?);
    let mut failures = Failures::default();
    let report = match &arguments.replay {
        Some(path) => replay(path, &arguments.waveform, &mut outputs, &mut failures)?,
        None => search(arguments, &mut outputs, &mut failures)?,
    };
    if let Some(output) = json {
        failures.note(output.write_json(&report));
    }
    if let Some(output) = junit {
        failures.note(output.write(|out| write_junit(out, &report)));
    }
    failures.or(Ok(if report.findings.is_empty() { Status::Success } else { Status::Failure }))
}

fn search(arguments: &Arguments, outputs: &mut Outputs, failures: &mut Failures) -> Result<RegressionReport> {
    ensure!(!arguments.waveform.is_wanted(), "a waveform is of one stream, so it needs `--replay FILE`");
    ensure!(arguments.count > 0, "`--count` must be at least 1");
    let (config, saved) = (arguments.configuration.resolve()?, outputs.claim(&arguments.out)?);
    let report = warpmesh::regress(&config, arguments.seed, arguments.count, &mut Terminal::new(true))?;
    summarise(&report, Some(&report.coverage));
    if let Some(stream) = &report.failing {
        let written = saved.write(|out| write!(out, "{stream}"));
        if written.is_ok() {
            let path = arguments.out.to_string_lossy();
            say!("  shrunk to {} steps, and saved in {path}", stream.steps.len());
            say!("  to see it: warpmesh regress --replay={} --vcd mismatch.vcd", shlex::try_quote(&path)?);
        }
        failures.note(written);
    }
    Ok(report)
}

fn replay(path: &Path, waveform: &Waveform, files: &mut Outputs, failures: &mut Failures) -> Result<RegressionReport> {
    let text = input::read(path, MOST_STREAM_BYTES)?;
    let stream: Stream = String::from_utf8_lossy(&text).parse().with_context(|| input::cannot_use(path))?;
    waveform.refuse_layers()?;
    let (file, trace) = waveform.open(files)?.unzip();
    let (report, recording) = warpmesh::replay(&stream, trace.as_ref(), &mut Terminal::new(true))?;
    summarise(&report, None);
    if let Some((file, recording)) = file.zip(recording) {
        failures.note(file.keep(&recording));
    }
    Ok(report)
}

fn summarise(report: &RegressionReport, coverage: Option<&CoverageReport>) {
    say!("streams       {} ({} commands)", HumanCount(report.streams), HumanCount(report.commands));
    if let Some(CoverageReport { bins, empty, .. }) = coverage.filter(|_| report.findings.is_empty()) {
        say!("coverage      {} of {} bins", HumanCount((bins - empty.len()) as u64), HumanCount(*bins as u64));
        empty.iter().take(MOST_EMPTY_BINS).for_each(|name| say!("  empty: {name}"));
        if let more @ 1.. = empty.len().saturating_sub(MOST_EMPTY_BINS) {
            say!("  and {} more, which `--report` lists", HumanCount(more as u64));
        }
    }
    say!("host time     {:.2} s", report.host_seconds);
    match report.findings.first() {
        Some(finding) => say!("{finding}"),
        None => say!("the RTL and the model agree on every write"),
    }
}

/// One test case for the whole run, since it ends at its first failure.
fn write_junit(out: &mut dyn Write, report: &RegressionReport) -> io::Result<()> {
    let (failures, time) = (report.findings.len().to_string(), format!("{:.3}", report.host_seconds));
    let suite = [("name", "warpmesh regress"), ("tests", "1"), ("failures", &failures), ("time", &time)];
    let case = [("classname", "warpmesh.regress"), ("name", &report.config.base), ("time", &time)];
    let mut xml = quick_xml::Writer::new_with_indent(out, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuite").with_attributes(suite).write_inner_content(|xml| {
        let contents = |xml: &mut quick_xml::Writer<_>| {
            for (finding, stream) in report.findings.iter().zip(&report.failing) {
                let failure = xml.create_element("failure").with_attribute(("message", finding.message.as_str()));
                failure.write_text_content(BytesText::new(&stream.to_string()))?;
            }
            let totals = format!("{} streams, {} commands", report.streams, report.commands);
            xml.create_element("system-out").write_text_content(BytesText::new(&totals)).map(drop)
        };
        xml.create_element("testcase").with_attributes(case).write_inner_content(contents).map(drop)
    })?;
    writeln!(xml.get_mut())
}
