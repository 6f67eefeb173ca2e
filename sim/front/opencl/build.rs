//! Builds the driver that host programs load. The crate embeds it, so that one binary is all there is to install.

use std::path::PathBuf;
use std::{env, fs};

#[path = "src/wire/functions.rs"]
mod functions;
#[path = "src/wire/protocol.rs"]
mod protocol;

use functions::{FUNCTIONS, Function, Returns};

/// The C function that forwards calls of one slot of the dispatch table.
fn forwarder(slot: usize, Function { name, arguments, returns }: &Function) -> String {
    let (mut parameters, mut values) = (Vec::new(), String::new());
    for (index, kind) in arguments.chars().enumerate() {
        parameters.push(format!("{} a{index}", if kind == 'i' { "uint32_t" } else { "uintptr_t" }));
        values += &format!("a{index}, ");
    }
    let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
    let request = format!("&(struct request){{.slot = {slot}, .arguments = {{{values}}}}}");
    let (result, body) = match returns {
        Returns::Status => ("int32_t", format!("for_status({request})")),
        Returns::Object => ("void *", format!("for_object({request}, (int32_t *)a{})", arguments.len() - 1)),
        Returns::Pointer => ("void *", format!("for_object({request}, NULL)")),
    };
    format!("static {result} forward_{name}({parameters}) {{ return {body}; }}\n")
}

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let mut constants = format!("#define SOCKET_VARIABLE \"{}\"\n", protocol::SOCKET_VARIABLE);
    constants.extend(protocol::CONSTANTS.iter().map(|(name, value)| format!("#define {name} {value}\n")));
    constants += &format!("#define SLOTS {}\n", FUNCTIONS.len());
    fs::write(out.join("protocol.h"), constants).expect("OUT_DIR can be written");

    let mut table: String = FUNCTIONS.iter().enumerate().map(|(slot, it)| forwarder(slot, it)).collect();
    table += "static const function dispatch[SLOTS] = {\n";
    table.extend(FUNCTIONS.iter().map(|it| format!("  (function)forward_{},\n", it.name)));
    fs::write(out.join("dispatch.h"), table + "};\n").expect("OUT_DIR can be written");

    let mut command = cc::Build::new().pic(true).debug(false).opt_level(2).get_compiler().to_command();
    // The driver may have a thread of its own, so it is never unloaded.
    command.args(["-shared", "-pthread", "-Wl,-z,nodelete", "-Wall", "-Wextra", "driver/driver.c", "-I"]).arg(&out);
    command.args(env::var("PROFILE").is_ok_and(|it| it == "debug").then_some("-Werror"));
    let status = command.arg("-o").arg(out.join("driver.so")).status().expect("the C compiler can be started");
    assert!(status.success(), "the OpenCL driver does not compile");
    println!("cargo::rerun-if-changed=driver/driver.c");
}
