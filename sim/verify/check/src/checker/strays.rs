//! The words for an address that is out of bounds: where it is beside the variable, block or area that was meant.

use std::ops::Range;

use warpmesh_isa::map::ARGUMENTS;
use warpmesh_machine::Place;

use super::Checker;
use crate::layout::Area;
use crate::objects::Lifetime;
use crate::tag::ObjectId;

/// A stray address further than this from anything is not described by its neighbour.
const NEARBY_BYTES: u32 = 1 << 24;

fn bytes(count: u32) -> String {
    if count == 1 { "1 byte".into() } else { format!("{count} bytes") }
}

/// Such as `8 bytes before`.
fn position(range: &Range<u32>, address: u32) -> String {
    match address {
        _ if address < range.start => format!("{} before", bytes(range.start - address)),
        _ if address == range.end => "just past the end of".into(),
        _ if address > range.end => format!("{} past the end of", bytes(address - range.end)),
        _ if address == range.start => "the start of".into(),
        _ => format!("{} into", bytes(address - range.start)),
    }
}

impl Checker<'_> {
    /// Describes an address that nothing owns by its nearest neighbour.
    pub(super) fn name_stray(&self, address: u32) -> String {
        let heap = Area::filled(self.layout.heap.start, self.layout.heap.len() as u32);
        let distance =
            |it: &Area| if address < it.range.start { it.range.start - address } else { address - it.range.end };
        let areas = self.layout.owned.areas.iter().chain([&heap]).filter(|it| !it.range.is_empty());
        let nearest = areas.min_by_key(|it| (distance(it), it.name().is_none()));
        let Some(area) = nearest.filter(|it| distance(it) < NEARBY_BYTES) else { return "which nothing owns".into() };
        let name = match area.name() {
            Some(name) => name.clone(),
            None if area.range == heap.range => "the heap".into(),
            None if area.range.start == ARGUMENTS => "the arguments".into(),
            None if self.program(self.origins.program).image().any(|it| it == area.range) => "the image".into(),
            None => format!("the {} bytes at {:#010x}", area.range.len(), area.range.start),
        };
        let element = area.element(address).map(|it| format!(", where {it} would be")).unwrap_or_default();
        format!("{} {name}{element}", position(&area.range, address))
    }

    fn name_object(&self, id: ObjectId) -> String {
        let object = self.objects.get(id);
        let (bytes, symbol) = (bytes(object.bytes.len() as u32), self.objects.name(id));
        // A function's static variable has a longer name in the symbol table than in the source.
        let spelt = self.variable(object.bytes.start).filter(|_| symbol.is_some_and(|it| it.contains('.')));
        let name = spelt.as_deref().and_then(|it| it.split(['`', '[', '.']).nth(1)).or(symbol);
        match (object.life, name) {
            (Lifetime::Allocated(_), _) => format!("a heap block of {bytes}"),
            (Lifetime::Freed { .. }, _) => format!("a freed heap block of {bytes}"),
            (_, Some(name)) => format!("`{name}`, which has {bytes}"),
            (_, None) => format!("a constant of {bytes}"),
        }
    }

    /// Describes an address by the object that its pointer came from, and by any other variable that is there.
    pub(super) fn name_beside(&self, id: ObjectId, address: u32) -> String {
        let extent = self.objects.extent(id, address).unwrap_or_else(|| self.objects.get(id).bytes.clone());
        let other = self.variable(address).filter(|_| !extent.contains(&address));
        let other = other.map(|it| format!("; {it} is there")).unwrap_or_default();
        format!("{} {}{other}", position(&extent, address), self.name_object(id))
    }

    pub(super) fn name_bad_free(&self, id: Option<ObjectId>, address: u32) -> String {
        match id.map(|id| (id, self.objects.get(id))) {
            Some((_, block)) if matches!(block.life, Lifetime::Freed { .. }) && block.bytes.start == address => {
                format!("double free of {address:#010x}, a heap block of {}", bytes(block.bytes.len() as u32))
            }
            Some((id, _)) => format!("invalid free of {address:#010x}, {}", self.name_beside(id, address)),
            None => format!("invalid free of {}", self.name_address(address)),
        }
    }

    /// Names a byte of a heap block that is in use.
    pub(super) fn name_in_block(&self, address: u32) -> Option<String> {
        let block = self.objects.get(self.objects.block_near(address)?);
        let Lifetime::Allocated(origin) = block.life else { return None };
        let line = self.place(origin).locations().next().filter(|_| block.bytes.contains(&address))?.to_string();
        Some(format!("byte {} of the heap block from {line}", address - block.bytes.start))
    }

    /// Where a block was allocated and freed.
    pub(super) fn history(&self, id: ObjectId) -> Vec<(&'static str, Place)> {
        let steps = match self.objects.get(id).life {
            Lifetime::Static | Lifetime::ThreadLocal => vec![],
            Lifetime::Allocated(allocated) => vec![("allocated", allocated)],
            Lifetime::Freed { allocated, freed } => vec![("allocated", allocated), ("freed", freed)],
        };
        steps.into_iter().map(|(what, origin)| (what, self.place(origin))).collect()
    }
}
