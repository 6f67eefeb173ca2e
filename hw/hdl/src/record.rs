//! Access by field name to nets that carry a rust-hdl `LogicStruct`.

use rust_hdl::prelude::{Synth, TypeDescriptor, TypeKind, clog2};

use crate::Net;

fn width_of(descriptor: &TypeDescriptor) -> usize {
    match &descriptor.kind {
        TypeKind::Bits(width) | TypeKind::Signed(width) => *width,
        TypeKind::Enum(variants) => clog2(variants.len()),
        TypeKind::Composite(fields) => fields.iter().map(|field| width_of(&field.kind)).sum(),
    }
}

impl Net {
    /// The field called `name` of the `T` that this net carries.
    pub fn field<T: Synth>(&self, name: &str) -> Net {
        let descriptor = T::descriptor();
        assert!(self.width() == T::BITS, "`{}` does not carry a {}", self.text, descriptor.name);
        let TypeKind::Composite(fields) = descriptor.kind else { panic!("{} has no fields", descriptor.name) };
        let mut low = 0;
        for field in fields {
            if field.fieldname == name {
                return self.slice(low, width_of(&field.kind));
            }
            low += width_of(&field.kind);
        }
        panic!("{} has no field `{name}`", descriptor.name)
    }
}
