//! A save file for GTKWave, whose groups follow the block diagram.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;

use warpmesh_engine::CYCLE_NS;
use warpmesh_unit::TOP;

use super::scopes::CORES;

/// The groups of the unit's signals. One that a configuration or a choice of scopes lacks is left out.
const UNIT: [(&str, &str); 8] = [
    ("commands", "command_port_entering_valid command_port_entering_data_number_name busy registers.cause_name"),
    (
        "decoder",
        "command_port_commands_valid command_port_commands_data_number_name decoder_refusal_index \
         decoder.stages.stage_name decoder_jobs_valid",
    ),
    ("hazards", "tracker.scanner.phase_name tracker_load_jobs tracker_execute_jobs tracker_store_jobs"),
    ("load", "activity_load m_axi_arvalid m_axi_araddr m_axi_rvalid load_scratchpad_valid load_scratchpad_address"),
    (
        "execute",
        "activity_mesh_name execute_read_a_address execute_read_b_address execute.next_a execute.next_swap \
         execute.mesh_y",
    ),
    ("accumulator", "accumulator_sum_valid accumulator_sum_address"),
    ("store", "activity_store store_accumulator_read_address m_axi_awaddr m_axi_wvalid m_axi_bvalid"),
    ("shared memory", "smem_valid smem_ready smem_line smem_strobe"),
];

/// What is shown of a warp, and what of the ports if the unit's own signals are missing.
const WARP: &str = "function pc lanes";
const PORTS: &str = "reg_write_valid reg_write_offset cmd_valid cmd_funct_name smem_valid busy error";

/// The endings of the names of signals that count something.
const COUNTS: [&str; 3] = ["cycle", "_jobs", "_index"];

/// GTKWave's flags for a trace.
const HEX: u32 = 0x2;
const DECIMAL: u32 = 0x4;
const BINARY: u32 = 0x8;
const RIGHT_JUSTIFIED: u32 = 0x20;
const BLANK: u32 = 0x200;
const ASCII: u32 = 0x800;
const CLOSED: u32 = 0x40_0000;
const GROUP_BEGIN: u32 = 0x80_0000;
const GROUP_END: u32 = 0x100_0000;

pub fn write(
    mark: &str,
    waveform: &str,
    signals: &[(String, u32)],
    cycles: &Range<u64>,
    mut out: impl Write,
) -> io::Result<()> {
    let widths: HashMap<_, _> = signals.iter().map(|(path, width)| (path.as_str(), *width)).collect();
    writeln!(out, "{mark}\n[dumpfile] \"{}\"", waveform.replace(|it: char| it.is_control() || it == '"', "_"))?;
    writeln!(out, "[timestart] {}\n[size] 1500 1100\n[signals_width] 460\n[sst_expanded] 0", cycles.start * CYCLE_NS)?;
    // The zoom, at which the whole recording fits, and no markers.
    writeln!(out, "*{:.6} -1", -(((cycles.end - cycles.start).max(1) * CYCLE_NS) as f64 / 5.0).log2())?;

    let mut group = |title: &str, is_open: bool, paths: Vec<String>| {
        let mut present = paths.iter().filter_map(|path| Some((path, *widths.get(path.as_str())?))).peekable();
        if present.peek().is_none() {
            return Ok(());
        }
        let flags = BLANK | if is_open { 0 } else { CLOSED };
        writeln!(out, "@{:x}\n-{title}", flags | GROUP_BEGIN)?;
        for (path, width) in present {
            let format = match () {
                () if width == 1 => BINARY,
                () if path.ends_with("_name") || path.ends_with(".function") => ASCII,
                () if COUNTS.iter().any(|it| path.ends_with(it)) => DECIMAL,
                () => HEX,
            };
            let range = if width > 1 { format!("[{}:0]", width - 1) } else { String::new() };
            writeln!(out, "@{:x}\n{path}{range}", format | RIGHT_JUSTIFIED)?;
        }
        writeln!(out, "@{:x}\n-{title}", flags | GROUP_END)
    };

    let has = |scope: &str| signals.iter().any(|it| it.0.strip_prefix(scope).is_some_and(|it| it.starts_with('.')));
    let within = |scope: &str, names: &str| Vec::from_iter(names.split_whitespace().map(|it| format!("{scope}.{it}")));
    let numbered = (0..)
        .map(|number: u32| number.to_string())
        .take_while(|it| has(&format!("TOP{it}")) || has(&format!("{CORES}{it}")));
    for number in std::iter::once(String::new()).chain(numbered) {
        let (cores, unit, is_first) =
            (format!("{CORES}{number}"), format!("TOP{number}.{TOP}"), matches!(&*number, "" | "0"));
        let title = |name: &str| if number.is_empty() { name.to_owned() } else { format!("cluster {number}: {name}") };
        let first_warp = within(&cores, "ports.cycle core0.warp0.function core0.warp0.pc core0.warp0.command_name");
        group(&title("core 0, warp 0"), is_first, first_warp)?;
        for (name, names) in UNIT {
            group(&title(name), is_first, within(&unit, names))?;
        }
        group(&title("ports"), is_first && !has(&unit), within(&format!("{cores}.ports"), PORTS))?;
        let mut warps = Vec::from_iter(
            signals.iter().filter_map(|it| it.0.strip_prefix(&format!("{cores}."))?.strip_suffix(".pc")),
        );
        warps.dedup();
        for core in warps.chunk_by(|a, b| a.split('.').next() == b.split('.').next()) {
            let paths = core.iter().flat_map(|warp| within(&format!("{cores}.{warp}"), WARP));
            group(&title(core[0].split('.').next().unwrap_or_default()), false, paths.collect())?;
        }
    }
    Ok(())
}
