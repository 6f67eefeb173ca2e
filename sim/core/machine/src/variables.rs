//! From an address in a static variable to the element or member there, as the source would spell it.

use addr2line::gimli::{self, AttributeValue, EndianSlice, LittleEndian, Operation};

pub(crate) type Bytes<'a> = EndianSlice<'a, LittleEndian>;

pub type Entry<'a> = gimli::DebuggingInformationEntry<Bytes<'a>>;

/// Types within types that are followed. Damaged debug information may have no end of them.
pub const DEEPEST: usize = 32;

/// Such as `tiles[2][5].x`, for the byte `offset` bytes into the variable that starts at `address`.
pub fn spell(dwarf: &gimli::Dwarf<Bytes<'_>>, address: u32, offset: u32) -> Option<String> {
    find(dwarf, address, |types, named, typed| {
        let mut path = types.name(named)?;
        types.descend(typed, offset.into(), &mut path);
        Some(path)
    })
}

/// The first answer that `ask` has for a variable that starts at `address`. It is given the entry that has the
/// variable's name, and the one that has its type.
pub fn find<'a, T>(
    dwarf: &gimli::Dwarf<Bytes<'a>>,
    address: u32,
    ask: impl Fn(&Types<'a, '_>, &Entry<'a>, &Entry<'a>) -> Option<T>,
) -> Option<T> {
    let mut headers = dwarf.units();
    while let Some(header) = headers.next().ok()? {
        let unit = dwarf.unit(header).ok()?;
        let (types, mut entries) = (Types(unit.unit_ref(dwarf)), unit.entries());
        while let Some(entry) = entries.next_dfs().ok()? {
            if entry.tag() == gimli::DW_TAG_variable && types.address(entry) == Some(address.into()) {
                let earlier = [gimli::DW_AT_specification, gimli::DW_AT_abstract_origin];
                let earlier = earlier.into_iter().find_map(|it| types.follow(entry, it));
                let named = earlier.as_ref().unwrap_or(entry);
                let typed = if entry.has_attr(gimli::DW_AT_type) { entry } else { named };
                if let Some(answer) = ask(&types, named, typed) {
                    return Some(answer);
                }
            }
        }
    }
    None
}

/// Whether a type of this kind only renames or qualifies another.
pub fn is_alias(tag: gimli::DwTag) -> bool {
    use gimli::{DW_TAG_atomic_type, DW_TAG_const_type, DW_TAG_restrict_type, DW_TAG_typedef, DW_TAG_volatile_type};
    [DW_TAG_typedef, DW_TAG_const_type, DW_TAG_volatile_type, DW_TAG_atomic_type, DW_TAG_restrict_type].contains(&tag)
}

pub struct Types<'a, 'b>(gimli::UnitRef<'b, Bytes<'a>>);

pub fn number(entry: &Entry<'_>, attribute: gimli::DwAt) -> Option<u64> {
    entry.attr_value(attribute)?.udata_value()
}

impl<'a> Types<'a, '_> {
    fn address(&self, variable: &Entry<'a>) -> Option<u64> {
        let expression = variable.attr_value(gimli::DW_AT_location)?.exprloc_value()?;
        let mut operations = expression.operations(self.0.encoding());
        let base = match operations.next().ok()?? {
            Operation::Address { address } => address,
            Operation::AddressIndex { index } => self.0.address(index).ok()?,
            _ => return None,
        };
        // Clang may merge small variables into one block.
        match (operations.next().ok()?, operations.next().ok()?) {
            (None, _) => Some(base),
            (Some(Operation::PlusConstant { value }), None) => base.checked_add(value),
            _ => None,
        }
    }

    pub fn pointer_bytes(&self) -> u64 {
        self.0.encoding().address_size.into()
    }

    pub fn name(&self, entry: &Entry<'a>) -> Option<String> {
        Some(self.0.attr_string(entry.attr_value(gimli::DW_AT_name)?).ok()?.to_string_lossy().into())
    }

    pub fn follow(&self, entry: &Entry<'a>, attribute: gimli::DwAt) -> Option<Entry<'a>> {
        let AttributeValue::UnitRef(offset) = entry.attr_value(attribute)? else { return None };
        self.0.entry(offset).ok()
    }

    /// The type of a variable, a member or an array's elements, without its aliases and qualifiers.
    fn type_of(&self, entry: &Entry<'a>) -> Option<Entry<'a>> {
        let types = std::iter::successors(Some(entry.clone()), |it| self.follow(it, gimli::DW_AT_type));
        types.skip(1).take(DEEPEST).find(|it| !is_alias(it.tag()))
    }

    pub fn children(&self, entry: &Entry<'a>) -> Option<Vec<Entry<'a>>> {
        let mut tree = self.0.entries_tree(Some(entry.offset())).ok()?;
        let mut children = tree.root().ok()?.children();
        Some(std::iter::from_fn(|| Some(children.next().ok()??.entry().clone())).collect())
    }

    /// The length of each of an array's dimensions.
    pub fn lengths(&self, array: &Entry<'a>) -> Option<Vec<u64>> {
        let length =
            |it| number(it, gimli::DW_AT_count).or_else(|| number(it, gimli::DW_AT_upper_bound)?.checked_add(1));
        self.children(array)?.iter().map(length).collect()
    }

    /// Those, and the size of its elements.
    fn shape(&self, array: &Entry<'a>, depth: usize) -> Option<(Vec<u64>, u64)> {
        let lengths = self.lengths(array)?;
        let element = self.type_of(array).filter(|_| depth < DEEPEST)?;
        let bytes = match element.tag() {
            gimli::DW_TAG_array_type => {
                let (lengths, bytes) = self.shape(&element, depth + 1)?;
                lengths.into_iter().try_fold(bytes, u64::checked_mul)
            }
            gimli::DW_TAG_pointer_type => Some(self.pointer_bytes()),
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
