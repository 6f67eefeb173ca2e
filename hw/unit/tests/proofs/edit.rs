//! The ways in which a proof may change the exported Verilog.

use warpmesh_hdl::export;
use warpmesh_unit::blocks::fifo;

/// The text of one module, without its `endmodule`.
pub fn body<'a>(verilog: &'a str, module: &str) -> &'a str {
    let start = verilog.find(&format!("module {module} (")).unwrap_or_else(|| panic!("there is no module {module}"));
    let rest = &verilog[start..];
    &rest[..rest.find("endmodule").expect("the module's end")]
}

fn rewrite(verilog: &str, module: &str, change: impl Fn(&str) -> String) -> String {
    let old = body(verilog, module);
    verilog.replacen(old, &change(old), 1)
}

/// Seeds a fault: `good`, which is in `module` once, becomes `bad`.
pub fn seed(verilog: &str, module: &str, good: &str, bad: &str) -> String {
    rewrite(verilog, module, |body| {
        assert_eq!(body.matches(good).count(), 1, "`{good}` must be in {module} once");
        body.replace(good, bad)
    })
}

/// Leaves only the ports of `module`, and lets the solver choose its outputs in every cycle.
pub fn hollow(verilog: &str, module: &str) -> String {
    rewrite(verilog, module, |body| {
        let (header, inside) = body.split_once(");\n").expect("a list of ports");
        let mut text = format!("{header});\n");
        for line in inside.lines() {
            match &line.split_whitespace().collect::<Vec<_>>()[..] {
                ["input", ..] => text += &format!("{line}\n"),
                ["output", _, range @ .., name] => {
                    let name = name.trim_end_matches(';');
                    text += &format!("    output wire {} {name};\n    assign {name} = $anyseq;\n", range.concat());
                }
                _ => {}
            }
        }
        text
    })
}

/// Builds the FIFO `module` again with `depth` words.
pub fn resize_fifo(verilog: &str, module: &str, depth: usize) -> String {
    rewrite(verilog, module, |old| {
        let declared = old.lines().find(|line| line.ends_with(":0] push_data;")).expect("a FIFO");
        let top_bit: usize = declared.split(['[', ':']).nth(1).and_then(|bit| bit.parse().ok()).expect("a width");
        body(&export(fifo(module, top_bit + 1, depth)).verilog, module).into()
    })
}
