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

/// `record` as a `layout`: each of that one's fields is cut or extended to fit, or is zeros if `record` lacks it.
pub fn recast(record: &Net, layout: &Layout) -> Net {
    let given = record.layout();
    if given == *layout {
        return record.clone();
    }
    Net::record(layout.fields().map(|(name, _, part)| {
        let is_given = given.fields().any(|it| it.0 == name);
        (name, if is_given { record.field(name).resize(part.width()) } else { zeros(part) })
    }))
}

fn zeros(layout: &Layout) -> Net {
    match layout {
        Layout::Bits(width) => Net::zero(*width),
        Layout::Record(_) => Net::record(layout.fields().map(|(name, _, part)| (name, zeros(part)))),
    }
}

/// `layout`, with at most these `widths` for some of its fields. One that is left no bits is left out.
pub fn narrowed(layout: &Layout, widths: &[(&str, usize)]) -> Layout {
    for (name, _) in widths {
        assert!(layout.fields().any(|it| it.0 == *name), "there is no `{name}` to narrow");
    }
    Layout::record(layout.fields().filter_map(|(name, _, part)| match widths.iter().find(|it| it.0 == name) {
        Some((_, 0)) => None,
        Some(&(_, width)) if width < part.width() => Some((name, width.into())),
        _ => Some((name, part.clone())),
    }))
}

/// The type of a `base` that is [`extended`] by a `More`, if that has a name.
pub fn extended_layout<More: Synth>(base: Layout, name: Option<&str>) -> Layout {
    let fields = base.fields().map(|(field, _, layout)| (field, layout.clone()));
    Layout::record(fields.chain(name.map(|name| (name, Layout::of::<More>()))))
}
