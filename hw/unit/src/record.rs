//! Records, as a builder module makes them: from a few fields, from another record, or with a field added.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Layout, Net};

/// A `T` with these fields, each resized to fit, and zeros in the others.
pub fn record<T: Synth>(fields: &[(&str, Net)]) -> Net {
    filled::<T>(fields, |_, width| Net::zero(width))
}

/// A `T` with these fields, and the others from `base`, which may have more.
pub fn changed<T: Synth>(base: &Net, fields: &[(&str, Net)]) -> Net {
    filled::<T>(fields, |name, _| base.field(name))
}

fn filled<T: Synth>(fields: &[(&str, Net)], otherwise: impl Fn(&str, usize) -> Net) -> Net {
    let layout = Layout::of::<T>();
    for (name, _) in fields {
        assert!(layout.fields().any(|it| it.0 == *name), "a {} has no `{name}`", T::descriptor().name);
    }
    Net::record(layout.fields().map(|(name, _, part)| {
        let given = fields.iter().find(|it| it.0 == name);
        (name, given.map_or_else(|| otherwise(name, part.width()), |it| it.1.resize(part.width())))
    }))
}

/// The record `base`, with one more field.
pub fn extended(base: &Net, name: &str, value: &Net) -> Net {
    let layout = base.layout();
    Net::record(layout.fields().map(|(field, ..)| (field, base.field(field))).chain([(name, value.clone())]))
}

/// The fields of `record` that `layout` has.
pub fn reduced(record: &Net, layout: &Layout) -> Net {
    Net::record(layout.fields().map(|(field, ..)| (field, record.field(field))))
}

/// The type of a `base` that is [`extended`] by a `More`, if that has a name.
pub fn extended_layout<More: Synth>(base: Layout, name: Option<&str>) -> Layout {
    let fields = base.fields().map(|(field, _, layout)| (field, layout.clone()));
    Layout::record(fields.chain(name.map(|name| (name, Layout::of::<More>()))))
}
