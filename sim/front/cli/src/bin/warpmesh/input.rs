//! Input files: configurations and matrices. Every error names the file.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
pub use warpmesh::files::{read, read_toml};
use warpmesh::{Array, Config, EnergyTable, Scalar, Settings, Size, files, npy};

use crate::options::Configuration;
use crate::terminal::{Terminal, say};

/// The start of any complaint about an input file.
pub fn cannot_use(path: &Path) -> String {
    format!("cannot use {}", path.display())
}

impl Configuration {
    /// The preset or file, with the overrides applied and the whole checked.
    pub fn resolve(&self) -> Result<Config> {
        let mut settings = base_settings(self.config.as_deref(), Path::new(""))?;
        for assignment in &self.set {
            settings.set(assignment)?;
        }
        Ok(settings.resolve()?)
    }
}

/// What `--config` names: a preset, or a file, whose path starts from `folder`.
pub fn base_settings(name: Option<&Path>, folder: &Path) -> Result<Settings> {
    let Some(name) = name else { return Ok(Settings::default()) };
    Ok(files::settings(name, folder, &mut Terminal::new(false))?)
}

/// What `--energy` names, whose path starts from `folder`.
pub fn energy_table(name: Option<&Path>, folder: &Path) -> Result<EnergyTable> {
    let Some(name) = name else { return Ok(EnergyTable::default()) };
    let (path, text) = (&folder.join(name), read_toml(&folder.join(name))?);
    if text.trim().is_empty() {
        say!("note: {} is empty, so the bundled prices are used", path.display());
    }
    EnergyTable::from_toml(&text, &name.to_string_lossy()).with_context(|| cannot_use(path))
}

/// A `.npy` file whose shape is known and whose data is yet to be read.
pub struct ArrayFile<'a> {
    path: &'a Path,
    reader: npy::Reader<BufReader<File>>,
}

impl<'a> ArrayFile<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        Ok(Self { path, reader: npy::Reader::open(path).with_context(|| cannot_use(path))? })
    }

    pub fn shape(&self) -> &[usize] {
        self.reader.shape()
    }

    /// The values, in the file's own type.
    pub fn read(self) -> Result<Array> {
        self.reader.read().with_context(|| cannot_use(self.path))
    }

    /// The values as `scalar`.
    pub fn read_as(self, scalar: Scalar) -> Result<Array> {
        let path = self.path;
        convert(self.read()?, scalar, path)
    }
}

/// Converts what was read from `path`, with a note if its type changes.
pub fn convert(array: Array, scalar: Scalar, path: &Path) -> Result<Array> {
    let given = array.scalar();
    let array = array.convert(scalar).with_context(|| cannot_use(path))?;
    if given != scalar {
        say!("note: {} holds {given}, which was converted to {scalar}", path.display());
    }
    Ok(array)
}

/// The size of the product of two files, each of which may hold its matrix transposed.
pub fn product_size(a: &ArrayFile<'_>, b: &ArrayFile<'_>, transposed: [bool; 2]) -> Result<Size> {
    let [a_name, b_name] = [a, b].map(|file| file.path.to_string_lossy());
    Ok(Size::of_product((&a_name, a.shape(), transposed[0]), (&b_name, b.shape(), transposed[1]))?)
}
