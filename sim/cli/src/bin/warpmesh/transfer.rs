//! `--load WHERE=FILE` and `--save WHERE=FILE`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use warpmesh::{Array, Region, Scalar, npy};
use warpmesh_isa::{Config, Element};
use warpmesh_machine::Program;

use crate::input::{self, ArrayFile};
use crate::output::{Output, is_npy};
use crate::terminal::say;

/// One `WHERE=FILE`.
pub struct Transfer {
    option: &'static str,
    place: String,
    pub file: PathBuf,
}

impl Transfer {
    /// Each value that `option` was given.
    pub fn parse_all(option: &'static str, texts: &[OsString]) -> Result<Vec<Self>> {
        texts.iter().map(|text| Self::parse(option, text)).collect()
    }

    /// Splits at the first `=`, since only the file's name may hold another.
    fn parse(option: &'static str, text: &OsStr) -> Result<Self> {
        match text.as_bytes().splitn(2, |&byte| byte == b'=').collect::<Vec<_>>()[..] {
            [place @ [_, ..], file @ [_, ..]] => Ok(Self {
                option,
                place: String::from_utf8_lossy(place).trim().into(),
                file: OsStr::from_bytes(file).into(),
            }),
            _ => bail!("{option} {}: expected NAME=FILE or ADDRESS:BYTES=FILE", text.display()),
        }
    }

    /// The memory that WHERE names.
    pub fn region(&self, program: &Program, config: &Config) -> Result<Region> {
        let find = || {
            if !self.place.starts_with(|first: char| first.is_ascii_digit()) {
                let symbol = program.symbol(&self.place)?;
                ensure!(symbol.bytes > 0, "the symbol has no size; give {:#x}:BYTES instead", symbol.address);
                return Region::new(config, symbol.address.into(), symbol.bytes.into());
            }
            let numbers = self.place.split_once(':').and_then(|(address, bytes)| number(address).zip(number(bytes)));
            let (address, bytes) = numbers.context("expected ADDRESS:BYTES, such as 0xA0000000:4096")?;
            Region::new(config, address, bytes)
        };
        find().with_context(|| format!("{} {}", self.option, self.place))
    }

    /// The bytes to load into `region`. They may be too few to fill it, but not too many.
    pub fn read(&self, region: Region) -> Result<Vec<u8>> {
        let room = region.bytes as usize;
        let read = if is_npy(&self.file) { read_npy(&self.file, room) } else { input::read(&self.file, room as u64) };
        let bytes = read.with_context(|| format!("{} {}, which has {room} bytes", self.option, self.place))?;
        if bytes.len() < room {
            say!("note: {} fills only {} of the {room} bytes of {}", self.file.display(), bytes.len(), self.place);
        }
        Ok(bytes)
    }
}

fn number(text: &str) -> Option<u64> {
    let text = text.trim().replace('_', "").to_ascii_lowercase();
    text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16)).ok()
}

/// The data keeps its type, except that float64, NumPy's default, becomes float32 unless it fills `room` as it is.
fn read_npy(path: &Path, room: usize) -> Result<Vec<u8>> {
    let mut array = ArrayFile::open(path)?.read()?;
    if array.scalar() == Scalar::F64 && array.bytes().len() != room {
        array = input::convert(array, Scalar::F32, path)?;
    }
    let (values, scalar, bytes) = (array.values().len(), array.scalar(), array.bytes().len());
    ensure!(bytes <= room, "{} holds {values} values of {scalar}, which take {bytes} bytes", path.display());
    Ok(array.bytes().into())
}

/// Writes memory unchanged. A `.npy` file is a vector of the unit's elements, or of bytes if those do not fit.
pub fn save(output: &Output, bytes: Vec<u8>, element: Element) -> Result<()> {
    if !output.is_npy() {
        return output.write(|out| out.write_all(&bytes));
    }
    let scalar = match Scalar::operand(element) {
        scalar if !bytes.len().is_multiple_of(scalar.bytes()) => Scalar::U8,
        Scalar::Bf16 => Scalar::U16,
        scalar => scalar,
    };
    let array = Array::from_bytes(scalar, &[bytes.len() / scalar.bytes()], bytes);
    output.write(|out| npy::write(&array, out))
}
