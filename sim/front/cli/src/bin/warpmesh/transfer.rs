//! `--load WHERE=FILE` and `--save WHERE=FILE`.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use warpmesh::{Array, Config, Program, Scalar, Shape, npy};

use crate::input::{self, ArrayFile};
use crate::output::{Output, is_npy};
use crate::place::{Contents, Numbers, Place};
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
        let room = place.region.bytes as usize;
        let (array, file) = (ArrayFile::open(&self.file)?.read()?, self.file.display());
        let (values, scalar, bytes, advice) =
            (array.values().len(), array.scalar(), array.bytes().len(), self.advice());
        // A variable that is described and has no one type would make nonsense of the numbers' bits.
        ensure!(
            place.is_volatile.is_none() || scalar.bytes() == 1,
            "{file} holds {scalar}, but the variable has numbers of several types; use a raw file, or {advice}"
        );
        ensure!(
            bytes <= room,
            "{file} holds {values} values of {scalar}, which take {bytes} bytes; to convert, {advice}"
        );
        say!("note: {} has no known type, so the {scalar} values of {file} are loaded as they are", self.place);
        Ok(array.bytes().into())
    }

    fn read_as(&self, &Numbers { scalar, ref shape, declared_integer }: &Numbers, config: &Config) -> Result<Vec<u8>> {
        let (file, name) = (ArrayFile::open(&self.file)?, self.file.display());
        let (given, wanted) = (Shape(file.shape()), Shape(shape));
        ensure!(agree(file.shape(), shape), "{name} is {given}, but {} is {wanted}", self.place);
        let array = file.read()?;
        if scalar.is_float() && declared_integer == Some(array.scalar()) {
            say!("note: {name} holds {}, which is taken as the bit patterns of {scalar}", array.scalar());
            return Ok(array.bytes().into());
        }
        // Programs also keep 16-bit floats in plain integers, and a C++ template forgets that it was given `elem_t`.
        let mut halves = [array.scalar(), Scalar::operand(config.element)].into_iter();
        if let Some(half) = halves.find(|it| it.is_float() && it.bytes() == scalar.bytes())
            && (scalar, declared_integer) == (Scalar::U16, Some(Scalar::U16))
            && array.scalar().is_float()
        {
            let place = &self.place;
            bail!(
                "it may hold integers or the bit patterns of floats; say which, with {place}:uint16 or {place}:{half}"
            );
        }
        Ok(input::convert(array, scalar, &self.file)?.bytes().into())
    }

    /// What was saved from `place`: its numbers if they are known, and otherwise its bytes.
    pub fn saved(&self, place: &Place, bytes: Vec<u8>) -> Array {
        if let Contents::Numbers(Numbers { scalar, shape, .. }) = &place.contents {
            return Array::from_bytes(*scalar, shape, bytes);
        }
        if is_npy(&self.file) {
            say!("note: {} has no known type, so it is saved as bytes; for numbers, {}", self.place, self.advice());
        }
        Array::from_bytes(Scalar::U8, &[bytes.len()], bytes)
    }
}

impl fmt::Display for Transfer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.option, self.place)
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

/// Writes a `.npy` file or raw bytes, as the output's name says.
pub fn save(output: &Output, array: &Array) -> Result<()> {
    output.write(|out| if output.is_npy() { npy::write(array, out) } else { out.write_all(array.bytes()) })
}
