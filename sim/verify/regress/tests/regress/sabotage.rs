//! Each monitor, and the watchdog, against hardware that has been broken in the way that it looks for.
//!
//! All the faults are planted in one build, on nets of the top module. A FLUSH with a password switches one on.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use warpmesh_cosim::{Builder, Library, Options};
use warpmesh_regress::check;

use crate::*;

const PASSWORD: u64 = 0x5AB0_7A6E;

const LOAD: &str = "direct CONFIG 0x3f80000000020001 64\ndirect MVIN 0xa0000000 0x2000200000004";
const PRODUCT: &str =
    "direct PRELOAD 0x2000200000004 0x2000280000000\ndirect COMPUTE_PRELOADED 0x2000200000004 0xffffffff";
const STORE: &str = "direct MVOUT 0xc0000000 0x1000280000000";
/// A loop that only multiplies.
const LOOP: &str = "cisc 0x03020100";

struct Fault {
    /// Nets or `instance.input`s, and what they become, in which `$` is what they should be.
    changes: &'static [(&'static str, &'static str)],
    steps: &'static [&'static str],
    finding: &'static str,
}

const fn fault(changes: &'static [(&str, &str)], steps: &'static [&str], finding: &'static str) -> Fault {
    Fault { changes, steps, finding }
}

const LAST_BEAT: &str = "m_axi_wvalid & m_axi_wready & m_axi_wlast";

const FAULTS: &[Fault] = &[
    fault(&[("busy", "$ & !m_axi_wvalid")], &[STORE], "step 2 (`direct MVOUT`) had not finished when BUSY fell"),
    fault(&[("busy", "$ | was_busy")], &[LOAD], "the unit kept BUSY at 1 for 512 cycles"),
    fault(&[("busy", "$ | smem_rvalid")], &["fence\nread 0 1"], "the unit raised BUSY without a command"),
    fault(&[("m_axi_wvalid", "$ | (smem_rvalid & !busy)")], &["fence\nread 0 1"], "using the bus while BUSY was 0"),
    fault(&[("registers.loop_finished", "probe_execute_adds")], &[LOOP], "OCCUPANCY as 0, where the reference has 1"),
    fault(&[("registers.loop_finished", "0")], &[LOOP], "OCCUPANCY as 1, where the reference has 0"),
    fault(&[("reg_read_data", "$ & ~1")], &[PRODUCT], "gave 0x0 for a read of BUSY, which is 0x1"),
    fault(&[("reg_read_data", "$ & ~2")], &[PRODUCT, "idle 50"], "for a read of STATUS"),
    fault(
        &[("probe_store_done", LAST_BEAT)],
        &[STORE],
        "finished without an answered write to main memory at 0xc0000000",
    ),
    fault(
        &[("m_axi_wdata", "$ ^ 32'h100")],
        &[
            "direct CONFIG 0x3f80000000020001 64\ndirect MVIN 0 0x1000200000004",
            "direct MVOUT 0xc0000000 0x1000200000004",
        ],
        "(0x0100) to main memory at 0xc0000000, element 0 of its row, where the reference has 0.0 (0x0000)",
    ),
    fault(&[("load.m_axi_rresp", "$ == 2 ? 0 : $")], &["bus-error read SLVERR 1", LOAD], "did not set ERROR"),
    fault(&[("store.m_axi_bresp", "$ == 3 ? 0 : $")], &["bus-error write DECERR 0", STORE], "did not set ERROR"),
    fault(&[("store.m_axi_bresp", "2")], &[STORE], "the unit set ERROR without a cause"),
    fault(&[("error", "$ & busy")], &["direct 99 0 0", LOAD], "the unit cleared ERROR, which nothing had written"),
    fault(
        &[("registers.load_failed", "0"), ("registers.store_failed", "$ | load_failed")],
        &["bus-error read DECERR 0", LOAD],
        "gave 0x21 for a read of ERROR, where the reference has 0x20",
    ),
    fault(&[("busy", "$ | was_reset_while_busy")], &[LOAD, "idle 3\nreset 1"], "raised BUSY without a command"),
    fault(&[("scratchpad_write_load_valid", "$ | rst")], &[LOAD, "fence\nreset 1"], "which no command asked for"),
    fault(
        &[("scratchpad_write_load_data", "~$"), ("probe_load_done", "0"), ("tracker.load_done", "0")],
        &[LOAD, "idle 100\nreset 2"],
        "step 3 (`direct MVIN`) wrote ",
    ),
    fault(
        &[("m_axi_rready", "0"), ("load.m_axi_rvalid", "0")],
        &[LOAD, PRODUCT, STORE],
        "step 3 (`direct MVIN`) hangs: nothing has moved for 4096 cycles; \
         the load queue, with 1 job, is running one, which does not take the beat on R; \
         the execute queue, with 1 job, waits for the load queue; \
         the store queue, with 1 job, waits for the execute queue",
    ),
    fault(
        &[("m_axi_wvalid", "$ & !m_axi_awvalid"), ("store.m_axi_wready", "$ & !m_axi_awvalid")],
        &["direct MVOUT 0xc0000000 0x1000180000000"],
        "the store queue, with 1 job, is running one, which waits for AWREADY, and offers nothing on W",
    ),
    fault(
        &[
            ("probe_store_waits_for_load", "probe_store_jobs != 0 && !probe_store_running"),
            ("registers.queues", "$ | probe_store_waits_for_load << 6"),
        ],
        &[LOAD, PRODUCT, STORE],
        "the unit held a store back for a load, though their rows do not conflict",
    ),
    fault(&[("smem_ready", "0")], &["fence\nwrite 0 1 1"], "still waiting for the shared-memory port"),
];

/// Where the expression is that drives a net, or an input of an instance.
fn driver(module: &str, net: &str) -> Option<Range<usize>> {
    let after = |from: usize, text: String| Some(from + module[from..].find(&text)? + text.len());
    let (start, ends) = match net.split_once('.') {
        Some((instance, input)) => (after(after(0, format!(" {instance} ("))?, format!(".{input}("))?, ["),\n", ")\n"]),
        None => (after(0, format!("assign {net} = "))?, [";"; 2]),
    };
    Some(start..start + ends.iter().filter_map(|end| module[start..].find(end)).min()?)
}

static SABOTAGED: LazyLock<Library> = LazyLock::new(|| {
    let mut design = warpmesh_unit::export(&config(BARE));
    let start = design.verilog.find("module warpmesh (").unwrap();
    let mut top = design.verilog.split_off(start);
    let mut wrong_values: BTreeMap<_, String> = BTreeMap::new();
    for (number, fault) in (1..).zip(FAULTS) {
        for (net, wrong) in fault.changes {
            *wrong_values.entry(net).or_default() += &format!("fault == {number} ? ({wrong}) : ");
        }
    }
    for (net, choices) in wrong_values {
        let place = driver(&top, net).expect(net);
        top.replace_range(place.clone(), &(choices + "$").replace('$', &format!("({})", &top[place])));
    }
    let saboteur = format!(
        "reg [7:0] fault = 0;
        reg was_busy = 0, was_reset_while_busy = 0;
        always @(posedge clk) begin
            if (cmd_valid && cmd_ready && cmd_rs2 == {PASSWORD}) fault <= cmd_rs1;
            was_busy <= fault != 0 && busy;
            if (fault != 0 && rst && busy) was_reset_while_busy <= 1;
        end\n"
    );
    top.insert_str(top.find("assign ").unwrap(), &saboteur);
    design.verilog += &top;
    Builder::default().quick(true).probed(true).build(&design).unwrap()
});

/// The seed chooses the memory's habits.
fn finding(number: usize, steps: &[&str], seed: u64) -> Option<String> {
    let mut stream = parse(BARE, &format!("direct FLUSH {number} {PASSWORD}\n{}", steps.join("\n"))).unwrap();
    stream.data.seed = seed;
    check(&SABOTAGED, &stream, Options::default()).unwrap().err().map(|it| it.to_string())
}

#[test]
fn each_planted_fault_draws_its_own_finding() {
    let mut unnamed = Vec::new();
    for (number, fault) in (1..).zip(FAULTS) {
        assert_eq!(finding(0, fault.steps, 0), None, "without fault {number}");
        let is_named = |seed| finding(number, fault.steps, seed).is_some_and(|it| it.contains(fault.finding));
        if !(0..40).any(is_named) {
            unnamed.push((fault.finding, finding(number, fault.steps, 0)));
        }
    }
    assert!(unnamed.is_empty(), "{unnamed:#?}");
}
