//! `--load WHERE=FILE` and `--save WHERE=FILE`.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use warpmesh::place::{Contents, Numbers, Place};
use warpmesh::{Array, Config, Program, npy};

use crate::input::{self, ArrayFile};
use crate::output::{Output, is_npy};
use crate::terminal::say;

/// One `WHERE=FILE`.
pub struct Transfer {
    option: &'static str,
    pub place: String,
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

    /// What WHERE names.
    pub fn find(&self, program: &Program, config: &Config) -> Result<Place> {
        let place = Place::find(&self.place, program, config).with_context(|| self.to_string())?;
        if let (Contents::Unsupported(name), true) = (&place.contents, is_npy(&self.file)) {
            bail!("{self}: its type, `{name}`, cannot be converted; use a raw file, or {}", self.advice());
        }
        Ok(place)
    }

    fn advice(&self) -> String {
        format!("state a type, as in `{self}:float32={}`", self.file.display())
    }

    /// The bytes to load into `place`. They may be too few to fill it, but not too many.
    pub fn read(&self, place: &Place, config: &Config) -> Result<Vec<u8>> {
        let room = place.region.bytes as usize;
        let sized = || format!("{self}, which has {room} bytes");
        let bytes = match &place.contents {
            _ if !is_npy(&self.file) => input::read(&self.file, room as u64).with_context(sized)?,
            Contents::Numbers(numbers) => self.read_as(numbers, config).with_context(|| self.to_string())?,
            _ => self.read_unchanged(place).with_context(sized)?,
        };
        if bytes.len() < room {
            say!("note: {} fills only {} of the {room} bytes of {}", self.file.display(), bytes.len(), self.place);
        }
        Ok(bytes)
    }

    fn read_unchanged(&self, place: &Place) -> Result<Vec<u8>> {
        let (array, file) = (ArrayFile::open(&self.file)?.read()?, self.file.to_string_lossy());
        place.check_unconverted(&file, &array, &self.advice())?;
        let scalar = array.scalar();
        say!("note: {} has no known type, so the {scalar} values of {file} are loaded as they are", self.place);
        Ok(array.bytes().into())
    }

    fn read_as(&self, numbers: &Numbers, config: &Config) -> Result<Vec<u8>> {
        let (file, name) = (ArrayFile::open(&self.file)?, self.file.to_string_lossy());
        numbers.check_shape(&self.place, &name, file.shape())?;
        let array = file.read()?;
        let scalar = numbers.type_for(&self.place, array.scalar(), config)?;
        if scalar != numbers.scalar {
            say!("note: {name} holds {scalar}, which is taken as the bit patterns of {}", numbers.scalar);
        }
        Ok(input::convert(array, scalar, &self.file)?.bytes().into())
    }

    /// What was saved from `place`: its numbers if they are known, and otherwise its bytes.
    pub fn saved(&self, place: &Place, bytes: Vec<u8>) -> Array {
        if is_npy(&self.file) && !matches!(place.contents, Contents::Numbers(_)) {
            say!("note: {} has no known type, so it is saved as bytes; for numbers, {}", self.place, self.advice());
        }
        place.array(bytes)
    }
}

impl fmt::Display for Transfer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.option, self.place)
    }
}

/// Writes a `.npy` file or raw bytes, as the output's name says.
pub fn save(output: &Output, array: &Array) -> Result<()> {
    output.write(|out| if output.is_npy() { npy::write(array, out) } else { out.write_all(array.bytes()) })
}
