//! What the export has for other tools: FuseSoC, PeakRDL, Linux, and a reader of the command reference.

use std::collections::BTreeSet;

use warpmesh::isa::map::{host_register, register};

use crate::export::{SMALLEST, python_tool};
use crate::support::{Folder, Ran, Warpmesh, repository};

fn exported(options: &str) -> Folder {
    let folder = Folder::new();
    folder.warpmesh(&format!("verilog {SMALLEST} {options} --out unit")).succeeds();
    folder
}

/// The names of the ports in a file of one module.
fn ports(verilog: &str) -> Vec<&str> {
    let list = verilog.split_once("_axi (\n").unwrap().1.split_once(");").unwrap().0;
    list.split(',').map(|port| port.split_whitespace().last().unwrap()).collect()
}

#[test]
fn the_axi_top_has_only_its_buses_and_fusesoc_lints_it() {
    let folder = exported("--prefix my --set axi_address_bits=40");
    let verilog = folder.text("unit/my_warpmesh_axi.v");
    let others = ports(&verilog).into_iter().filter(|it| !it.starts_with("m_axi_") && !it.starts_with("s_axil_"));
    assert_eq!(Vec::from_iter(others), ["aclk", "aresetn", "irq"]);
    assert!(verilog.contains("output wire [39:0] m_axi_araddr,"), "{verilog}");

    let lint = || {
        let mut fusesoc = folder.tool(&python_tool("fusesoc"), "--cores-root unit run --target lint my_warpmesh");
        Ran::of(fusesoc.envs(["HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"].map(|name| (name, folder.path("home")))))
    };
    lint().succeeds();
    folder.write("unit/my_warpmesh_axi.v", verilog.replace("[39:0] m_axi_araddr", "[38:0] m_axi_araddr"));
    let ran = lint();
    assert!((ran.ends(1, &[]).stdout.clone() + &ran.stderr).contains("WIDTH"), "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn peakrdl_reads_the_same_registers_from_systemrdl_and_ip_xact() {
    let folder = exported("");
    // PeakRDL writes each as IP-XACT again, which leaves nothing to differ but the facts.
    let [from_rdl, from_xml] = ["rdl", "xml"].map(|kind| {
        folder.run(&python_tool("peakrdl"), &format!("ip-xact unit/warpmesh.{kind} -o {kind}.xml")).succeeds();
        let text = folder.text(&format!("{kind}.xml"));
        let facts = ["name", "addressOffset", "bitOffset", "bitWidth", "access", "value", "modifiedWriteValue"];
        let lines = text.lines().map(str::trim).skip_while(|line| *line != "<ipxact:register>");
        let fact = |line: &str| facts.iter().find_map(|it| Some(line.strip_prefix(&format!("<ipxact:{it}>"))?.into()));
        Vec::from_iter(lines.filter_map(fact).map(|rest: String| rest.split('<').next().unwrap().to_owned())).join(" ")
    });
    assert_eq!(from_rdl, from_xml);
    for (name, offset) in register::CONSTANTS.iter().chain(host_register::CONSTANTS) {
        assert!(from_rdl.contains(&format!("{name} 'h{offset:x} ")), "{name} is not in {from_rdl}");
    }
    for register in ["INST 'h0 OPCODE 25 7 write-only", "MAGIC 'h54 VALUE 0 'h574d5348 32 read-only"] {
        assert!(from_rdl.contains(register), "{register} is not in {from_rdl}");
    }

    let (component, verilog) = (folder.text("unit/warpmesh.xml"), folder.text("unit/warpmesh_axi.v"));
    let names = |tag: &str| -> BTreeSet<_> {
        let elements = component.split(&format!("<ipxact:{tag}>")).map(String::from).skip(1).collect::<Vec<_>>();
        elements.iter().map(|it| it.split(['>', '<']).nth(2).unwrap().to_owned()).collect()
    };
    let mut expected: BTreeSet<_> = ports(&verilog).into_iter().map(String::from).collect();
    assert_eq!(names("port"), expected);
    expected.remove("irq");
    assert_eq!(names("physicalPort"), expected);
}

#[test]
fn the_command_reference_is_the_manuals_and_links_only_to_what_is_exported() {
    let [page, link] =
        ["docs", "hw/fpga/export"].map(|it| repository().join(it).join("commands.md").canonicalize().unwrap());
    assert_eq!(page, link);
    let folder = exported("");
    assert!(folder.text("unit/commands.md").contains("the optional parts in Configuration.\nConvolution and"));
    for page in ["README", "registers", "commands"] {
        for link in folder.text(&format!("unit/{page}.md")).split("](").skip(1) {
            let file = link.split([')', '#']).next().unwrap();
            assert!(folder.path("unit").join(file).exists(), "{page}.md links to {file}");
        }
    }
}

#[test]
fn the_uio_back_end_works_on_a_mock_of_the_kernels_files() {
    let folder = exported("");
    let maps = [["0x43c00000", "0x1000", "0x100"], ["0x000000081e000000", "0x2000", "0x0"]];
    for (map, values) in
        ["sysfs/maps/map0", "sysfs/maps/map1", "garbled/maps/map0"].into_iter().zip(maps.iter().cycle())
    {
        std::fs::create_dir_all(folder.path(map)).unwrap();
        for (name, value) in ["addr", "size", "offset"].into_iter().zip(values) {
            folder.write(&format!("{map}/{name}"), format!("{value}\n"));
        }
    }
    folder.write("garbled/maps/map0/size", "none\n").link("uio.c", repository().join("tests/export/uio.c"));
    let flags = "-std=c99 -Wall -Wextra -pedantic -Werror -Iunit/driver -Iunit/linux";
    folder.run("cc", &format!("{flags} uio.c unit/linux/warpmesh_uio.c unit/driver/warpmesh.c -o uio")).succeeds();
    folder.run("timeout", "60 ./uio").succeeds();
}

#[test]
fn the_device_tree_example_compiles_without_a_warning() {
    let board = "/dts-v1/;
        / { #address-cells = <1>; #size-cells = <1>;
            intc: interrupt-controller { interrupt-controller; #interrupt-cells = <3>; #address-cells = <0>; }; };
        /include/ \"unit/linux/warpmesh.dtsi\"\n";
    let folder = exported("");
    let ran = folder.write("board.dts", board).run("dtc", "-O dts board.dts");
    assert!(ran.succeeds().stdout.contains("generic-uio") && ran.stderr.is_empty(), "{}", ran.stderr);
}
