//! The flow: Verilog, Yosys, a check that the design fits, and for an ECP5 nextpnr.

mod netlist;
mod nextpnr;
mod part;
mod report;
#[cfg(test)]
mod tests;
mod tool;
mod wrapper;
mod yosys;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::de::DeserializeOwned;
use warpmesh_hdl::Design;
use warpmesh_isa::Config;
use warpmesh_tools::Scratch;

use self::netlist::{NameMap, Netlist};
pub(crate) use self::part::catalogue;
pub use self::part::{Family, Part, Resources, Shortage};
pub use self::report::{Block, Hop, Report};
use self::tool::LogEvent;
pub use self::tool::{OnProgress, Tool};
use crate::Error;

/// What the path of each processing element starts with.
const PE_PATH: &str = "execute.mesh.pe_";

/// The size of a block RAM, parity bits included.
const BRAM_KIBIT: u64 = 18;

/// A run of the tools. The same settings and tools give the same figures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Synthesis {
    /// The unit.
    pub config: Config,
    /// The FPGA.
    pub part: Part,
    /// Whether to place and route, which only an ECP5 allows. If so, the run ends as soon as a shortage is certain.
    pub routes: bool,
    /// Whether memories may go into block RAM. Yosys has no model of that, so a netlist to simulate needs `false`.
    pub uses_block_ram: bool,
    /// The ECP5's speed grade: 6, the slowest, 7 or 8.
    pub speed_grade: u8,
    /// The placer's seed.
    pub seed: u32,
    /// The folder for the script, the netlists and the logs, which replace those of an earlier run. Without one, they
    /// are not kept.
    pub folder: Option<PathBuf>,
}

impl Synthesis {
    /// All that the part's family allows, at speed grade 6 with seed 1.
    pub fn new(config: Config, part: Part) -> Self {
        let routes = part.family == Family::Ecp5;
        Self { config, part, routes, uses_block_ram: true, speed_grade: 6, seed: 1, folder: None }
    }

    /// Runs the tools. None is left running afterwards, however this ends.
    pub fn run(&self, progress: OnProgress) -> Result<Report, Error> {
        self.run_on(&warpmesh_unit::export(&self.config), progress)
    }

    fn run_on(&self, unit: &Design, progress: OnProgress) -> Result<Report, Error> {
        if self.routes && self.part.family != Family::Ecp5 {
            return Err(Error::Refused("only an ECP5 can be placed and routed".into()));
        }
        let (yosys, nextpnr) = (Tool::yosys()?, self.routes.then(Tool::nextpnr).transpose()?);
        let temporary = Scratch::new().map_err(Error::at(env::temp_dir()))?;
        let folder = self.folder.as_deref().unwrap_or(temporary.path());
        let top = self.prepare(folder, unit)?;

        let mut report = self.empty_report();
        if self.routes {
            self.estimate(&yosys, folder, unit, &mut report, progress)?;
            if !report.shortages.is_empty() {
                return Ok(report);
            }
        }
        let Some(netlist) = self.map(&yosys, folder, &top, &mut report, progress)? else { return Ok(report) };
        let lacks = |what: &str| format!("it wrote no {what}");
        let module = |name: &str| netlist.modules.get(name).ok_or_else(|| yosys.failure(folder, lacks(name)));
        let names = NameMap::new(module(&unit.top)?);
        let mut costs = names.costs(self.part.family)?;
        report.total = costs.remove("");
        report.pe =
            costs.iter().filter(|it| it.0.starts_with(PE_PATH)).map(|it| *it.1).max_by_key(|it| (it.luts, it.ffs));
        report.blocks = costs.into_iter().map(|(name, resources)| Block { name: name.into(), resources }).collect();

        if let Some(nextpnr) = nextpnr.filter(|_| report.shortages.is_empty()) {
            report.tools.push(nextpnr.version(folder, progress)?);
            let arguments = nextpnr::arguments(self, report.total.unwrap_or_default().luts);
            nextpnr.run(folder, &arguments.split(' ').collect::<Vec<_>>(), progress, |line| {
                Ok(nextpnr::log_event(line))
            })?;
            let timing: nextpnr::Timing = read_json(&folder.join(nextpnr::TIMING))?;
            report.fmax_mhz = Some(timing.fmax_mhz().ok_or_else(|| nextpnr.failure(folder, lacks("frequency")))?);
            report.critical_path = timing.critical_path(module(&top)?, &names);
            (report.speed_grade, report.seed) = (Some(self.speed_grade), Some(self.seed));
        }
        Ok(report)
    }

    /// Writes what Yosys reads, removes the results of any earlier run, and returns the name of the top module.
    fn prepare(&self, folder: &Path, unit: &Design) -> Result<String, Error> {
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
        let routed = [nextpnr::TIMING, nextpnr::DELAYS, "nextpnr-ecp5.log"];
        let mapped = [yosys::WRAPPER, yosys::TIMING_MODEL, yosys::NETLIST, yosys::NETLIST_VERILOG, yosys::MODELS];
        mapped.iter().chain(&routed).try_for_each(|name| remove(&folder.join(name)))?;
        let write = |name: &str, text: &str| fs::write(folder.join(name), text).map_err(Error::at(folder.join(name)));
        write(&format!("{}.v", unit.top), &unit.verilog)?;
        let mut top = unit.top.clone();
        if self.part.family == Family::Ecp5 {
            let wrapper = wrapper::wrap(unit);
            write(yosys::WRAPPER, &wrapper.verilog)?;
            write(yosys::TIMING_MODEL, yosys::LATE_FF)?;
            top = wrapper.top;
        }
        write(yosys::SCRIPT, &yosys::script(self, &unit.top, &top))?;
        Ok(top)
    }

    /// Notes, within seconds, any shortage that the mesh's multipliers or the two large memories alone would cause.
    fn estimate(
        &self,
        yosys: &Tool,
        folder: &Path,
        unit: &Design,
        report: &mut Report,
        progress: OnProgress,
    ) -> Result<(), Error> {
        let Self { config, part, .. } = self;
        yosys.run(folder, &["-p", &yosys::pe_outline(part.family, &unit.top)], progress, |_| Ok(LogEvent::None))?;
        let outline: Netlist = read_json(&folder.join(yosys::OUTLINE))?;
        remove(&folder.join(yosys::OUTLINE))?;
        let dsps = outline.mapped_cost(part.family, &yosys::pe(&unit.top)).dsps * u64::from(config.dim).pow(2);
        let kib = if self.uses_block_ram { config.scratchpad_kib + config.accumulator_kib } else { 0 };
        let brams = (8 * u64::from(kib)).div_ceil(BRAM_KIBIT);
        report.shortages = part.shortages(Resources { dsps, brams, ..Resources::default() });
        report.tools = vec![outline.creator];
        Ok(())
    }

    /// Runs Yosys, and notes its version and any shortages. There is no netlist if a shortage ended the run.
    fn map(
        &self,
        yosys: &Tool,
        folder: &Path,
        top: &str,
        report: &mut Report,
        progress: OnProgress,
    ) -> Result<Option<Netlist>, Error> {
        let mut survey = |name: &str| {
            let netlist: Netlist = read_json(&folder.join(name))?;
            report.tools = vec![netlist.creator.clone()];
            report.shortages = self.part.shortages(netlist.mapped_cost(self.part.family, top));
            Ok::<_, Error>((netlist, report.shortages.is_empty()))
        };
        let mut is_hopeless = false;
        yosys.run(folder, &["-s", yosys::SCRIPT], progress, |line| {
            is_hopeless = self.routes && line == yosys::OUTLINE_WRITTEN && !survey(yosys::OUTLINE)?.1;
            Ok(if is_hopeless { LogEvent::Stop } else { yosys::log_event(line) })
        })?;
        remove(&folder.join(yosys::OUTLINE))?;
        if is_hopeless { Ok(None) } else { Ok(Some(survey(yosys::NETLIST)?.0)) }
    }

    fn empty_report(&self) -> Report {
        Report {
            format: 1,
            config: self.config.clone(),
            part: self.part,
            tools: Vec::new(),
            total: None,
            fmax_mhz: None,
            speed_grade: None,
            seed: None,
            shortages: Vec::new(),
            pe: None,
            critical_path: Vec::new(),
            blocks: Vec::new(),
        }
    }
}

/// Removes a file, if it is there.
fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::at(path)(error)),
        _ => Ok(()),
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    fs::read(path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)).map_err(Error::at(path))
}
