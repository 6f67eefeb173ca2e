//! Writes the program as C.
//!
//! Each call becomes a function whose only parameters are addresses, scales and the like. So the C compiler plans its
//! tiles, and layers of one shape share both that work and the code. No text from the model gets into the program.

use std::collections::{BTreeMap, HashMap};

use crate::call::{Argument, Call, Worker};
use crate::plan::ALIGNMENT;
use crate::schedule::Step;
use crate::view::BufferId;

const MAIN: &str = include_str!("main.c");

/// Each file compiles the library's shared code again, but products take long enough to be worth compiling in parallel.
const FILES_OF_PRODUCTS: usize = 3;

/// The files of the functions.
#[derive(Default)]
struct Functions {
    /// By the body, and whether it spares a core.
    names: HashMap<(String, bool), String>,
    files: BTreeMap<String, String>,
    declarations: String,
}

/// The name and the text of each source file.
pub fn sources(steps: &[Step], addresses: &[u32]) -> Vec<(String, String)> {
    let (mut functions, mut lines) = (Functions::default(), String::new());
    for Step { call, beside, ends_stage } in steps {
        let mut invoke =
            |call: &Call| functions.invoke(call, beside.is_some() && call.worker == Worker::Warps, addresses);
        let (first, second) = (invoke(call), beside.as_ref().map(invoke));
        lines += &match second {
            None => format!("  RUN({first}, {ends_stage});\n"),
            Some(second) if call.worker == Worker::Unit => {
                format!("  PRODUCT_BESIDE({first}, {second}, {ends_stage});\n")
            }
            Some(second) => format!("  OPERATOR_BESIDE({first}, {second}, {ends_stage});\n"),
        };
    }
    let main = MAIN.replace("@DECLARATIONS@", &functions.declarations).replace("@STEPS@", &lines);
    functions.files.into_iter().chain([("main".into(), main)]).map(|(name, text)| (name + ".c", text)).collect()
}

impl Functions {
    /// The expression for a call. Its function is defined if need be.
    fn invoke(&mut self, call: &Call, spares_core: bool, addresses: &[u32]) -> String {
        let ((body, parameters), count) = (body(call, addresses), self.names.len());
        let (parameters, arguments): (Vec<_>, Vec<_>) = parameters.into_iter().unzip();
        let name = self.names.entry((body, spares_core)).or_insert_with_key(|(body, _)| {
            let name = format!("{}_{count}", call.function);
            let signature = format!("bool {name}({})", parameters.join(", "));
            let header = call.header();
            let file = match call.worker {
                Worker::Warps if spares_core => format!("{header}_beside"),
                Worker::Warps => header.into(),
                Worker::Unit | Worker::Both => format!("{header}_{}", count % FILES_OF_PRODUCTS),
            };
            self.declarations += &format!("{signature};\n");
            let text = self.files.entry(file).or_insert_with(|| preamble(header, spares_core));
            *text += &format!("\nCALL {signature} {{\n{body}}}\n");
            name
        });
        format!("{name}({})", arguments.join(", "))
    }
}

fn preamble(header: &str, spares_core: bool) -> String {
    // A product is then fused with a sum only where the library says so, as it is on a scalar processor.
    let contraction =
        if header == "attention" { "" } else { "#ifdef __clang__\n#pragma STDC FP_CONTRACT OFF\n#endif\n" };
    format!(
        "{contraction}#define WM_FIXED_SHAPES 1\n\
         #define WM_SPARE_CORE {}\n\
         #include <warpmesh/{header}.h>\n\n\
         #define CALL __attribute__((flatten, nonnull))\n\
         #define AT(buffer, bytes) (void *)((char *)__builtin_assume_aligned(buffer, {ALIGNMENT}) + bytes)\n",
        u8::from(spares_core)
    )
}

/// The body of a call's function, and the declaration and the argument of each parameter.
fn body(call: &Call, addresses: &[u32]) -> (String, Vec<(String, String)>) {
    let (mut fields, mut parameters) = (String::new(), Vec::new());
    for (field, argument) in &call.fields {
        let name = field.replace('.', "_");
        let mut address = |buffer: BufferId, bytes: usize| {
            parameters.push((format!("char *{name}"), format!("(char *){:#x}", addresses[buffer])));
            format!("AT({name}, {bytes})")
        };
        let value = match argument {
            Argument::Constant(value) => value.clone(),
            Argument::Rows(rows) => rows.to_string(),
            Argument::Whole(view) | Argument::ByRows(view) => {
                address(view.buffer, view.layout.offset * view.format.bytes())
            }
            Argument::Scratch(buffer) => address(*buffer, 0),
            Argument::Variable(ty, value) => {
                parameters.push((format!("{ty} {name}"), value.clone()));
                name
            }
        };
        fields += &format!("      .{field} = {value},\n");
    }
    let (structure, function) = (call.structure(), call.function);
    (
        format!("  const wm_{structure}_t arguments = {{\n{fields}  }};\n  return wm_{function}(&arguments);\n"),
        parameters,
    )
}
