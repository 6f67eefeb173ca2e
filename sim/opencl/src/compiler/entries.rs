//! The functions that unpack a block of arguments and call a kernel. They are OpenCL C, appended to the program, so
//! Clang lays out the block and passes 64-bit values, vectors and structures.

use object::{Object, ObjectSection, ObjectSymbol};

use super::binary::{Signature, Space};

/// Every name here has come from Clang's own account of the program, so it is an identifier or a type.
pub fn source(kernels: &[Signature]) -> String {
    let mut text = String::from(
        "\n\n#line 1 \"/warpmesh/runtime/entries.cl\"\n#pragma clang diagnostic ignored \"-Weverything\"\n",
    );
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
        text += &format!(
            "#undef {name}\n{block} {{ {fields}}};\n__constant unsigned __places_{name}[] = {{ {places}0 }};\n\
             __attribute__((__nodebug__)) void {}(__constant {block} *__block) {{ \
             [[_Clang::__noinline__]] {name}({}); }}\n",
            kernel.entry(),
            values.join(", "),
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
