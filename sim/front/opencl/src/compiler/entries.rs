//! The functions that unpack a block of arguments and call a kernel. They are OpenCL C, appended to the program, so
//! Clang lays out the block and passes 64-bit values, vectors and structures.

use std::collections::BTreeSet;

use object::{Object, ObjectSection, ObjectSymbol};

use warpmesh_isa::debug_info::BUNDLE_ROOT;

use super::assembly::{Assembly, items};
use super::binary::{Signature, Space};

/// A kernel with more bytes of arguments is inlined, and reads them from the block. A call would take up to eight times
/// as much private memory, and LLVM cannot compile one that passes 2 KiB on the stack.
const MOST_PASSED_BYTES: usize = 256;

/// A kernel with more parameters exists only inside its entry. LLVM may fail to compile it as a function of its own,
/// where they lie too far from the stack pointer.
pub const MOST_PARAMETERS: usize = 128;

/// Unoptimised assembly in which such kernels are internal, so that they go once they have been inlined.
pub fn without_large_kernels(ir: &str) -> String {
    let assembly = Assembly::new(ir);
    let is_large = |line| items(assembly.attached(line, "kernel_arg_addr_space")).len() > MOST_PARAMETERS;
    let lines = ir.split_inclusive('\n').map(|line| match line.strip_prefix("define dso_local ") {
        Some(rest) if is_large(line) => format!("define internal {rest}"),
        _ => line.into(),
    });
    lines.collect()
}

/// What is appended to a program. None of its own macros applies here, only `macros`.
pub fn source(kernels: &[Signature], macros: &str) -> String {
    let code = functions(kernels);
    let words: BTreeSet<_> =
        code.split(|it: char| it.is_ascii() && !it.is_alphanumeric() && !"_$".contains(it)).collect();
    let names =
        words.into_iter().filter(|it| it.starts_with(|first: char| !first.is_ascii_digit()) && *it != "defined");
    let undefined: String = names.map(|name| format!("#undef {name}\n")).collect();
    format!(
        "\n\n#line 1 \"{BUNDLE_ROOT}/runtime/entries.cl\"\n#pragma clang diagnostic ignored \"-Weverything\"\n\
         {undefined}{macros}{code}"
    )
}

/// Every name here has come from Clang's own account of the program, so it is an identifier or a type.
fn functions(kernels: &[Signature]) -> String {
    let mut text = String::new();
    for kernel in kernels {
        let (name, block) = (&kernel.name, format!("struct __arguments_{}", kernel.name));
        let (mut fields, mut places, mut values) = (String::new(), String::new(), Vec::new());
        for (index, parameter) in kernel.parameters.iter().enumerate() {
            let kind = match parameter.space {
                Space::Private => &parameter.type_name,
                Space::Global => "__global void *",
                Space::Constant => "__constant void *",
                Space::Local => "__local void *",
            };
            fields += &format!("{kind} __{index}; ");
            places += &format!("__builtin_offsetof({block}, __{index}), sizeof({kind}), ");
            values.push(format!("__block->__{index}"));
        }
        let call = format!("{name}({})", values.join(", "));
        text += &format!(
            "{block} {{ {fields}}};\n__constant unsigned __places_{name}[] = {{ {places}0 }};\n\
             void {}(__constant {block} *__block) {{\n\
             if (sizeof *__block > {MOST_PASSED_BYTES}) [[_Clang::__always_inline__]] {call};\n\
             else [[_Clang::__noinline__]] {call};\n}}\n",
            kernel.entry(),
        );
    }
    text
}

/// Gives a kernel's parameters the places that Clang chose for them.
pub fn place_parameters(object: &[u8], kernel: &mut Signature) -> Option<()> {
    let file = object::File::parse(object).ok()?;
    let symbol = file.symbol_by_name(&format!("__places_{}", kernel.name))?;
    let table =
        file.section_by_index(symbol.section_index()?).ok()?.data_range(symbol.address(), symbol.size()).ok()??;
    let mut words = table.as_chunks().0.iter().copied().map(u32::from_le_bytes);
    for parameter in &mut kernel.parameters {
        (parameter.offset, parameter.bytes) = (words.next()?, words.next()?);
    }
    Some(())
}
