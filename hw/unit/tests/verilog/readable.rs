//! A person can debug the Verilog of every preset.

use std::sync::LazyLock;

use warpmesh_hdl::{Layout, Netlist};
use warpmesh_isa::Config;

static PRESETS: LazyLock<Vec<String>> = LazyLock::new(|| netlists().map(|it| it.export().verilog).collect());

fn netlists() -> impl Iterator<Item = Netlist> {
    Config::PRESETS.iter().map(|preset| warpmesh_unit::netlist(&Config::preset(preset).unwrap()))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_')
}

#[test]
fn lines_are_ascii_and_stay_within_120_columns() {
    for line in PRESETS.iter().flat_map(|verilog| verilog.lines()) {
        assert!(line.is_ascii() && line.len() <= 120, "{line}");
    }
}

#[test]
fn each_module_opens_with_its_contract_and_declares_its_ports_in_its_header() {
    for module in PRESETS.iter().flat_map(|verilog| verilog.split_terminator("endmodule\n")) {
        let (header, body) = module.trim_start().split_once("\n);\n").unwrap();
        let (contract, ports) = header.split_once("module warpmesh").unwrap();
        assert!(contract.starts_with("// ") && contract.lines().all(|line| line.starts_with("//")), "{header}");
        let is_port = |line: &str| matches!(line.split_whitespace().next(), Some("input" | "output"));
        assert!(ports.lines().skip(1).all(is_port) && !body.lines().any(is_port), "{header}");
    }
}

#[test]
fn every_field_of_a_record_is_a_signal_of_its_own() {
    for (netlist, verilog) in netlists().zip(&*PRESETS) {
        for (module, text) in netlist.modules.iter().zip(verilog.split("endmodule")) {
            let code = text.split_once(" (\n").unwrap().1.lines().filter(|line| !line.trim_start().starts_with('.'));
            let names = Vec::from_iter(code.flat_map(words));
            for record in module.nets.iter().filter(|it| matches!(it.net.layout(), Layout::Record(_))) {
                assert!(!names.contains(&&*record.name), "`{}` of {} is one signal", record.name, module.name);
            }
        }
        for field in ["reg  [31:0] job_address;", "reg  [15:0] job_strips;", "output reg  [1:0] pop_data_pooling_size,"]
        {
            assert!(verilog.contains(field), "there is no `{field}`");
        }
    }
}

#[test]
fn states_and_opcodes_are_localparams_and_choices_among_them_are_cases() {
    let expected = [
        "localparam [6:0] OPCODE_LOOP_WS = 7'd8;",
        "case (number)\n                OPCODE_LOOP_BOUNDS: begin",
        "localparam [2:0] PHASE_READS_A = 3'd2;",
        "case (phase)\n            PHASE_WRITES: begin",
    ];
    for verilog in &*PRESETS {
        expected.iter().for_each(|text| assert!(verilog.contains(text), "there is no `{text}`"));
        for subject in ["phase", "stage", "head_number", "job_queue"] {
            for comparison in verilog.split(&format!("{subject} == ")).skip(1) {
                assert!(comparison.starts_with(char::is_uppercase), "{subject} == {comparison:.20}");
            }
        }
    }
}
