//! Some of a program's memory, as a user names it, and what is known of the numbers in it.

use object::{Object, ObjectSection, SectionKind};
use warpmesh_isa::Element;
use warpmesh_machine::Sources;

use crate::error::{Error, Result, bail, ensure};
use crate::{Array, Config, Declared, Encoding, MachineError, Program, Region, Scalar, Shape};

/// Gemmini's name for the type of the unit's elements. It declares a 16-bit float as the integer that has its bits.
const ELEMENT_TYPE: &str = "elem_t";

/// What compilers call bfloat16, which debug information describes just as it does float16.
const BFLOAT_TYPE: &str = "__bf16";

/// How to keep a compiler from building a variable's first value into the code.
const KEEP_VARIABLE: &str = "drop any `const` from its declaration, and drop `static` or add `volatile`";

/// A global variable, or a range of addresses.
pub struct Place {
    /// Where it is.
    pub region: Region,
    is_named: bool,
    /// Whether it is `volatile`, if it is a variable that the debug information describes.
    is_volatile: Option<bool>,
    /// What it holds.
    pub contents: Contents,
}

/// What a [`Place`] holds.
pub enum Contents {
    /// An address, a structure, or a variable without debug information.
    Unknown,
    /// Numbers of a type, by this name, that no file can hold.
    Unsupported(String),
    /// Numbers of one type.
    Numbers(Numbers),
}

/// A dense array.
pub struct Numbers {
    /// Their type.
    pub scalar: Scalar,
    /// The sides, outermost first.
    pub shape: Vec<usize>,
    /// The integer type that the program declares them with, unless the user has said what they are.
    declared_integer: Option<Scalar>,
}

impl Place {
    /// Finds `NAME` or `ADDRESS:BYTES`, either of which may go on with `:TYPE` or `:TYPE:SHAPE`.
    pub fn find(text: &str, program: &Program, config: &Config) -> Result<Self> {
        let mut fields = fields(text).into_iter();
        let first = fields.next().unwrap_or_default();
        let is_named = !first.starts_with(|first: char| first.is_ascii_digit());
        let (region, declared, is_volatile) = if !is_named {
            let numbers = number(first).zip(fields.next().and_then(number));
            let Some((address, bytes)) = numbers else {
                bail!(Value, "expected ADDRESS:BYTES, such as 0xA0000000:4096")
            };
            (Region::new(config, address, bytes)?, None, None)
        } else {
            let symbol = match program.symbol(first) {
                Err(error @ MachineError::NoSuchSymbol(_)) => {
                    bail!(Value, "{error}; if the compiler has optimised it away, {KEEP_VARIABLE}")
                }
                other => other?,
            };
            ensure!(symbol.bytes > 0, Value, "the symbol has no size; give {:#x}:BYTES instead", symbol.address);
            let (region, sources) =
                (Region::new(config, symbol.address.into(), symbol.bytes.into())?, Sources::new(program));
            (region, sources.declared(symbol), sources.is_volatile(symbol))
        };
        let mut contents = declared.map_or(Contents::Unknown, |it| Contents::declared(&it, config.element));
        if let Some(scalar) = fields.next() {
            contents = Contents::Numbers(contents.stated(scalar.parse()?, fields.next(), region.bytes as usize)?);
        }
        ensure!(fields.next().is_none(), Value, "nothing may follow TYPE:SHAPE");
        Ok(Self { region, is_named, is_volatile, contents })
    }

    /// Refuses a variable that `elf` has in read-only data, where compilers put those whose values they have folded.
    pub fn check_loadable(&self, elf: &[u8]) -> Result<()> {
        let file = object::File::parse(elf).map_err(|cause| MachineError::Damaged(cause.to_string()))?;
        let mut constants =
            file.sections().filter(|it| matches!(it.kind(), SectionKind::ReadOnlyData | SectionKind::ReadOnlyString));
        let is_constant = constants.any(|it| u64::from(self.region.address).wrapping_sub(it.address()) < it.size());
        ensure!(
            !(self.is_named && is_constant) || self.is_volatile == Some(true),
            Value,
            "the compiler took it for a constant, so the program may not read what is loaded; {KEEP_VARIABLE}"
        );
        Ok(())
    }

    /// Checks that `array`, which messages call `name`, can be loaded as it is, for want of a type to convert it to.
    /// `advice` says how to state one.
    pub fn check_unconverted(&self, name: &str, array: &Array, advice: &str) -> Result<()> {
        let (values, scalar, bytes) = (array.values().len(), array.scalar(), array.bytes().len());
        // A variable that is described and has no one type would make nonsense of the numbers' bits.
        ensure!(
            self.is_volatile.is_none() || scalar.bytes() == 1,
            Value,
            "{name} holds {scalar}, but the variable has numbers of several types; use raw bytes, or {advice}"
        );
        ensure!(
            bytes <= self.region.bytes as usize,
            Size,
            "{name} holds {values} values of {scalar}, which take {bytes} bytes; to convert, {advice}"
        );
        Ok(())
    }

    /// The `bytes` that were saved from here, as numbers if those are known.
    pub fn array(&self, bytes: Vec<u8>) -> Array {
        match &self.contents {
            Contents::Numbers(Numbers { scalar, shape, .. }) => Array::from_bytes(*scalar, shape, bytes),
            _ => Array::from_bytes(Scalar::U8, &[bytes.len()], bytes),
        }
    }
}

impl Numbers {
    /// Checks that an array, given by its name and its shape, fits these numbers, which the user calls `place`.
    pub fn check_shape(&self, place: &str, name: &str, shape: &[usize]) -> Result<()> {
        ensure!(agree(shape, &self.shape), Size, "{name} is {}, but {place} is {}", Shape(shape), Shape(&self.shape));
        Ok(())
    }

    /// What values of the type `given` are converted to before they are loaded. They stay as they are if they are the
    /// bit patterns that the program declares in place of floats.
    pub fn type_for(&self, place: &str, given: Scalar, config: &Config) -> Result<Scalar> {
        let &Self { scalar, declared_integer, .. } = self;
        if scalar.is_float() && declared_integer == Some(given) {
            return Ok(given);
        }
        // Programs also keep 16-bit floats in plain integers, and a C++ template forgets that it was given `elem_t`.
        let mut halves = [given, Scalar::operand(config.element)].into_iter();
        if let Some(half) = halves.find(|it| it.is_float() && it.bytes() == scalar.bytes())
            && (scalar, declared_integer) == (Scalar::U16, Some(Scalar::U16))
            && given.is_float()
        {
            bail!(
                Value,
                "it may hold integers or the bit patterns of floats; say which, with {place}:uint16 or {place}:{half}"
            );
        }
        Ok(scalar)
    }
}

impl Contents {
    fn declared(Declared { encoding, bytes, names, shape, .. }: &Declared, element: Element) -> Self {
        use Scalar::*;
        let is_called = |name| names.iter().any(|it| it == name);
        let candidates: &[Scalar] = match encoding {
            Encoding::Signed => &[I8, I16, I32, I64],
            Encoding::Unsigned => &[U8, U16, U32, U64],
            Encoding::Boolean => &[Bool],
            Encoding::Float if is_called(BFLOAT_TYPE) => &[Bf16],
            Encoding::Float => &[F16, F32, F64],
            _ => &[],
        };
        let Some(&scalar) = candidates.iter().find(|it| it.bytes() as u64 == *bytes) else {
            return Self::Unsupported(names.last().cloned().unwrap_or_default());
        };
        let declared_integer = (!scalar.is_float()).then_some(scalar);
        let is_element = scalar == U16 && is_called(ELEMENT_TYPE) && Scalar::operand(element).bytes() == U16.bytes();
        let scalar = if is_element { Scalar::operand(element) } else { scalar };
        Self::Numbers(Numbers { scalar, shape: shape.iter().map(|&side| side as usize).collect(), declared_integer })
    }

    /// What the user says. A type of the declared size keeps the declared shape.
    fn stated(self, scalar: Scalar, shape: Option<&str>, bytes: usize) -> Result<Numbers> {
        ensure!(
            bytes.is_multiple_of(scalar.bytes()),
            Value,
            "its {bytes} bytes are no whole number of {scalar} values"
        );
        let count = bytes / scalar.bytes();
        let shape = match (shape, self) {
            (Some(text), _) => {
                let sides = text.split(['x', 'X', '×']).map(|side| side.trim().parse().ok());
                let wrong = || Error::Value("expected a shape such as 64 or 8x16 after the type".into());
                sides.collect::<Option<Vec<usize>>>().ok_or_else(wrong)?
            }
            (None, Self::Numbers(declared)) if declared.scalar.bytes() == scalar.bytes() => declared.shape,
            (None, _) => vec![count],
        };
        let fits = shape.iter().copied().try_fold(1, usize::checked_mul) == Some(count);
        ensure!(fits, Size, "its {bytes} bytes hold {count} values of {scalar}, which is not {}", Shape(&shape));
        Ok(Numbers { scalar, shape, declared_integer: None })
    }
}

/// Whether each value of an array of the shape `given` has a clear place in one of the shape `wanted`. A vector says
/// nothing of rows, so it agrees with any shape that has the room.
fn agree(given: &[usize], wanted: &[usize]) -> bool {
    let [count, room] = [given, wanted].map(|it| it.iter().product::<usize>());
    if count == room {
        let [given, wanted] = [given, wanted].map(|it| Vec::from_iter(it.iter().filter(|&&side| side != 1)));
        return given.len() <= 1 || wanted.len() <= 1 || given == wanted;
    }
    count < room && (given.len() <= 1 || wanted.len() <= 1 || given[1..] == wanted[1..])
}

/// Splits at each colon, but for the pairs in a C++ name.
fn fields(text: &str) -> Vec<&str> {
    let name = text.rfind("::").map_or(0, |at| at + "::".len());
    let Some(end) = text[name..].find(':').map(|at| name + at) else { return vec![text] };
    [&text[..end]].into_iter().chain(text[end + 1..].split(':')).map(str::trim).collect()
}

fn number(text: &str) -> Option<u64> {
    let text = text.replace('_', "").to_ascii_lowercase();
    text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16)).ok()
}
