//! From an address in a static variable to the element or member there, as the source would spell it.

use addr2line::gimli::{self, AttributeValue, Operation};

use crate::source::Bytes;

type Entry<'a> = gimli::DebuggingInformationEntry<Bytes<'a>>;

/// Types within types that are followed. Damaged debug information may have no end of them.
const DEEPEST: usize = 32;

/// Such as `tiles[2][5].x`, for the byte `offset` bytes into the variable that starts at `address`.
pub fn spell(dwarf: &gimli::Dwarf<Bytes<'_>>, address: u32, offset: u32) -> Option<String> {
    let mut headers = dwarf.units();
    while let Some(header) = headers.next().ok()? {
        let unit = dwarf.unit(header).ok()?;
        let (types, mut entries) = (Types(unit.unit_ref(dwarf)), unit.entries());
        while let Some(entry) = entries.next_dfs().ok()? {
            if entry.tag() == gimli::DW_TAG_variable && types.address(entry) == Some(address.into()) {
                let declared = types.follow(entry, gimli::DW_AT_specification).unwrap_or_else(|| entry.clone());
                let typed = if entry.has_attr(gimli::DW_AT_type) { entry } else { &declared };
                let mut path = types.name(&declared)?;
                types.descend(typed, offset.into(), &mut path);
                return Some(path);
            }
        }
    }
    None
}

struct Types<'a, 'b>(gimli::UnitRef<'b, Bytes<'a>>);

fn number(entry: &Entry<'_>, attribute: gimli::DwAt) -> Option<u64> {
    entry.attr_value(attribute)?.udata_value()
}

impl<'a> Types<'a, '_> {
    fn address(&self, variable: &Entry<'a>) -> Option<u64> {
        let expression = variable.attr_value(gimli::DW_AT_location)?.exprloc_value()?;
        let mut operations = expression.operations(self.0.encoding());
        match (operations.next().ok()??, operations.next().ok()?) {
            (Operation::Address { address }, None) => Some(address),
            (Operation::AddressIndex { index }, None) => self.0.address(index).ok(),
            _ => None,
        }
    }

    fn name(&self, entry: &Entry<'a>) -> Option<String> {
        Some(self.0.attr_string(entry.attr_value(gimli::DW_AT_name)?).ok()?.to_string_lossy().into())
    }

    fn follow(&self, entry: &Entry<'a>, attribute: gimli::DwAt) -> Option<Entry<'a>> {
        let AttributeValue::UnitRef(offset) = entry.attr_value(attribute)? else { return None };
        self.0.entry(offset).ok()
    }

    /// The type of a variable, a member or an array's elements, without its aliases and qualifiers.
    fn type_of(&self, entry: &Entry<'a>) -> Option<Entry<'a>> {
        use gimli::{DW_TAG_atomic_type, DW_TAG_const_type, DW_TAG_typedef, DW_TAG_volatile_type};
        let types = std::iter::successors(Some(entry.clone()), |it| self.follow(it, gimli::DW_AT_type));
        let skipped = [DW_TAG_typedef, DW_TAG_const_type, DW_TAG_volatile_type, DW_TAG_atomic_type];
        types.skip(1).take(DEEPEST).find(|it| !skipped.contains(&it.tag()))
    }

    fn children(&self, entry: &Entry<'a>) -> Option<Vec<Entry<'a>>> {
        let mut tree = self.0.entries_tree(Some(entry.offset())).ok()?;
        let mut children = tree.root().ok()?.children();
        Some(std::iter::from_fn(|| Some(children.next().ok()??.entry().clone())).collect())
    }

    /// The length of each of an array's dimensions, and the size of its elements.
    fn shape(&self, array: &Entry<'a>, depth: usize) -> Option<(Vec<u64>, u64)> {
        let length =
            |it| number(it, gimli::DW_AT_count).or_else(|| number(it, gimli::DW_AT_upper_bound)?.checked_add(1));
        let lengths = self.children(array)?.iter().map(length).collect::<Option<_>>()?;
        let element = self.type_of(array).filter(|_| depth < DEEPEST)?;
        let bytes = match element.tag() {
            gimli::DW_TAG_array_type => {
                let (lengths, bytes) = self.shape(&element, depth + 1)?;
                lengths.into_iter().try_fold(bytes, u64::checked_mul)
            }
            gimli::DW_TAG_pointer_type => Some(self.0.encoding().address_size.into()),
            _ => number(&element, gimli::DW_AT_byte_size),
        };
        Some((lengths, bytes?))
    }

    /// Adds indices and members to `path` for as long as there are any.
    fn descend(&self, variable: &Entry<'a>, mut offset: u64, path: &mut String) -> Option<()> {
        let mut inner = variable.clone();
        for _ in 0..DEEPEST {
            let whole = self.type_of(&inner)?;
            inner = match whole.tag() {
                gimli::DW_TAG_array_type => {
                    let (lengths, bytes) = self.shape(&whole, 0)?;
                    for dimension in 1..=lengths.len() {
                        let stride = lengths[dimension..].iter().copied().try_fold(bytes, u64::checked_mul)?;
                        *path += &format!("[{}]", offset.checked_div(stride)?);
                        offset %= stride;
                    }
                    whole
                }
                gimli::DW_TAG_structure_type | gimli::DW_TAG_class_type => {
                    let placed = |it: Entry<'a>| Some((number(&it, gimli::DW_AT_data_member_location)?, it));
                    let members = self.children(&whole)?.into_iter().filter_map(placed);
                    let (start, member) = members.filter(|it| it.0 <= offset).max_by_key(|it| it.0)?;
                    path.extend(self.name(&member).map(|name| format!(".{name}")));
                    offset -= start;
                    member
                }
                _ => break,
            };
        }
        Some(())
    }
}
