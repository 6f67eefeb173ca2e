//! The flow, with the real tools, on a design that is laid out like the unit but small enough to count by hand.

use std::ops::ControlFlow;
use std::process::Command;
use std::rc::Rc;

use warpmesh_hdl::{Module, Net, export};

use super::*;

/// Two PEs, a block RAM, a LUT RAM and a long sum. It also tempts a wrapper: `copy` is what a shift register of inputs
/// holds a cycle later, and two outputs are equal.
fn sample() -> Design {
    let mut pe = Module::new("pe");
    let product = pe.input("a", 16).times(pe.input("b", 16));
    let product = pe.wire("product", product);
    let folded = pe.reg("folded", product.bits(31, 16) ^ product.bits(15, 0));
    pe.output("c", folded);
    let pe = Rc::new(pe);

    let mut mesh = Module::new("mesh");
    let (mut a, b) = (mesh.input("a", 16), mesh.input("b", 16));
    for name in ["pe_0_0", "pe_0_1"] {
        let ports = mesh.instance(name, pe.clone());
        mesh.drive(&ports["a"], a);
        mesh.drive(&ports["b"], &b);
        a = ports["c"].clone();
    }
    mesh.output("c", a);
    let mut execute = Module::new("execute");
    let ports = execute.instance("mesh", mesh);
    execute.expose("to_mesh", &ports);

    let ram = |name, width, address_bits| {
        let mut m = Module::new(name);
        let (words, data) = (m.memory("words", width, address_bits), m.input("data", width));
        let (writes, at) = (m.input("writes", 1), m.input("at", address_bits));
        m.write(&words, &writes, &at, &data);
        let word = if name == "queue" { words.read(m.input("from", address_bits)) } else { words.read(&at) };
        let word = if name == "queue" { word } else { m.reg_when("held", !writes, word) };
        m.output("word", word);
        m
    };

    let mut adder = Module::new("adder");
    let (step, total) = (adder.input("step", 400), adder.state_reset("total", 400));
    adder.update(&total, Net::flag(true), &total + step);
    adder.output("top", total.msb());

    let mut m = Module::new("sample");
    let blocks = [("execute", execute), ("bank", ram("bank", 16, 10)), ("queue", ram("queue", 4, 4)), ("adder", adder)];
    for (name, block) in blocks {
        let ports = m.instance(name, block);
        m.expose(&format!("to_{name}"), &ports);
    }
    let original = m.input("original", 8);
    let copy = m.reg("copy", original);
    m.output("twin_1", &copy);
    m.output("twin_2", &copy);
    export(m)
}

fn synthesis(family: Family, folder: &Path) -> Synthesis {
    let config = Config::preset("fpga-small").unwrap();
    Synthesis { folder: Some(folder.into()), routes: false, ..Synthesis::new(config, Part::default_of(family)) }
}

fn run(synthesis: &Synthesis) -> Report {
    synthesis.run_on(&sample(), &mut |_| ControlFlow::Continue(())).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn block(report: &Report, name: &str) -> Resources {
    report.blocks.iter().find(|block| block.name == name).unwrap_or_else(|| panic!("no {name} in\n{report}")).resources
}

#[test]
fn each_cell_is_charged_to_its_block_and_the_wrapper_takes_none_away() {
    for (family, lut_ram) in [(Family::Xc7, 4), (Family::Ecp5, 6)] {
        let folder = tempfile::tempdir().unwrap();
        let report = run(&synthesis(family, folder.path()));
        let (total, pe) = (report.total.unwrap(), report.pe.unwrap());
        assert_eq!(pe, Resources { luts: 16, ffs: 16, dsps: 1, ..Resources::default() }, "{report}");
        assert_eq!(block(&report, "execute"), [pe; 2].into_iter().sum(), "{report}");
        assert_eq!(block(&report, "bank").brams, 1, "{report}");
        assert_eq!(block(&report, "queue").memory_luts, lut_ram, "{report}");
        let adder = block(&report, "adder");
        assert!(adder.ffs == 400 && (400..=420).contains(&adder.luts), "{report}");

        // All that the top module has of its own is `copy`.
        let blocks = report.blocks.iter().filter(|block| !block.name.contains('.')).map(|block| block.resources);
        assert_eq!(total, blocks.chain([Resources { ffs: 8, ..Resources::default() }]).sum(), "{report}");
        assert!(report.shortages.is_empty() && report.fmax_mhz.is_none() && report.tools[0].starts_with("Yosys"));
    }
}

/// Even with the boundary gone, no output cancels another and no input is constant.
#[test]
fn every_port_matters_to_the_wrapper() {
    let folder = tempfile::tempdir().unwrap();
    synthesis(Family::Ecp5, folder.path()).prepare(folder.path(), &sample()).unwrap();
    let width =
        |direction| -> usize { sample().ports.iter().filter(|it| it.direction == direction).map(|it| it.width).sum() };
    let outputs = width(warpmesh_hdl::Direction::Out);
    let script = format!(
        "read_verilog sample.v pins.v; prep -flatten -top pins; opt -full; simplemap t:$xor; opt_clean -purge; \
         select -assert-count 2 t:$mul; select -assert-count 2 t:$mem_v2; select -assert-count 1 t:$add; \
         select -assert-min {} t:$_XOR_",
        2 * 16 + outputs - 1
    );
    let output = Command::new("yosys").args(["-q", "-p", &script]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_design_that_is_too_big_is_still_measured() {
    let folder = tempfile::tempdir().unwrap();
    let mut synthesis = synthesis(Family::Ecp5, folder.path());
    synthesis.part.dsps = 1;
    let report = run(&synthesis);
    assert_eq!(report.shortages, [Shortage { resource: "DSPs", needed: 2, available: 1 }]);
    assert_eq!(report.total.unwrap().dsps, 2);
}

/// This needs nextpnr.
#[test]
#[ignore = "long"]
fn long_synth_the_critical_path_is_in_the_designs_own_names() {
    let folder = tempfile::tempdir().unwrap();
    let report = run(&Synthesis { routes: true, ..synthesis(Family::Ecp5, folder.path()) });
    let (first, last) = (&report.critical_path[0], report.critical_path.last().unwrap());
    let starts = |hop: &Hop, name: &str| hop.signal.as_deref().is_some_and(|signal| signal.starts_with(name));
    assert!(starts(first, "adder.total[") || starts(first, "adder.step["), "{report}");
    assert!(starts(last, "adder.total["), "{report}");
    assert!(report.critical_path.iter().filter(|hop| hop.block.as_deref() == Some("adder")).count() > 100);
    assert!((1000.0 / last.arrival_ns - report.fmax_mhz.unwrap()).abs() < 0.1, "{report}");
}
