//! Reads a rust-hdl block into plain data.

use std::collections::HashMap;

use rust_hdl::prelude::{Atom, AtomKind, Block, Probe, TypeDescriptor, TypeKind, Verilog, VerilogLiteral};

/// A signal or constant, named as `#[hdl_gen]` names it: with `$` between the steps of its path.
pub struct Signal {
    pub path: String,
    pub kind: AtomKind,
    pub descriptor: TypeDescriptor,
    pub value: VerilogLiteral,
}

/// One block and those inside it.
#[derive(Default)]
pub struct Scope {
    pub name: String,
    pub code: Verilog,
    pub signals: Vec<Signal>,
    pub children: Vec<Scope>,
}

impl Scope {
    /// Whether this is rust-hdl's `DFF`.
    pub fn is_register(&self) -> bool {
        matches!(self.code, Verilog::Custom(_)) && self.signals.iter().map(|it| &it.path).eq(["d", "q", "clock"])
    }

    /// Whether this merely groups constants.
    pub fn is_constants(&self) -> bool {
        self.signals.iter().all(|signal| signal.kind == AtomKind::Constant)
    }
}

/// The block's scopes, and the number of every `LogicState` variant that they use.
pub fn read(block: &dyn Block) -> (Scope, HashMap<String, u64>) {
    let mut reader = Reader { open: vec![Scope::default()], ..Reader::default() };
    block.accept("", &mut reader);
    (reader.open.remove(0).children.remove(0), reader.variants)
}

#[derive(Default)]
struct Reader {
    open: Vec<Scope>,
    interfaces: Vec<String>,
    variants: HashMap<String, u64>,
}

impl Reader {
    fn innermost(&mut self) -> &mut Scope {
        self.open.last_mut().expect("the root is never closed")
    }

    fn note_variants(&mut self, descriptor: &TypeDescriptor) {
        match &descriptor.kind {
            TypeKind::Enum(names) => self.variants.extend(names.iter().cloned().zip(0..)),
            TypeKind::Composite(fields) => fields.iter().for_each(|field| self.note_variants(&field.kind)),
            TypeKind::Bits(_) | TypeKind::Signed(_) => {}
        }
    }
}

impl Probe for Reader {
    fn visit_start_scope(&mut self, name: &str, block: &dyn Block) {
        self.open.push(Scope { name: name.into(), code: block.hdl(), ..Scope::default() });
    }

    fn visit_start_namespace(&mut self, name: &str, _: &dyn Block) {
        self.interfaces.push(name.into());
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        self.note_variants(&atom.descriptor());
        let path = self.interfaces.iter().map(|step| format!("{step}$")).collect::<String>() + name;
        self.innermost().signals.push(Signal {
            path,
            kind: atom.kind(),
            descriptor: atom.descriptor(),
            value: atom.verilog(),
        });
    }

    fn visit_end_namespace(&mut self, _: &str, _: &dyn Block) {
        self.interfaces.pop();
    }

    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        let scope = self.open.pop().expect("scopes nest");
        self.innermost().children.push(scope);
    }
}
