//! The price of each event.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};
use warpmesh_isa::{Dram, Element};

use crate::Error;
use crate::error::{Result, ensure};

/// Picojoules for each event. The default is [`Self::BUNDLED`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EnergyTable {
    name: String,
    pub(super) instruction: f64,
    pub(super) register: f64,
    pub(super) multiply: Multiply,
    pub(super) add: Add,
    sram: BTreeMap<u32, f64>,
    dram: BTreeMap<Dram, f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Multiply {
    int8: f64,
    pub int32: f64,
    fp16: f64,
    bf16: f64,
    pub fp32: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Add {
    pub int32: f64,
    pub fp32: f64,
}

/// The table whose keys are sizes, and which a file replaces as a whole.
const SRAM: &str = "sram";

/// Memories are priced for accesses of this size.
const ACCESS_BYTES: f64 = 8.0;

/// A joule, which keeps every sum finite.
const MOST_PICOJOULES: f64 = 1e12;

impl Default for EnergyTable {
    fn default() -> Self {
        toml::from_str(Self::BUNDLED).expect("the bundled table is whole")
    }
}

impl EnergyTable {
    /// Published figures for 45 nm, as TOML that names their sources.
    pub const BUNDLED: &str = include_str!("table.toml");

    /// The bundled table, with the changes in `text`. Unless that gives a `name`, it is called by this one.
    pub fn from_toml(text: &str, name: &str) -> Result<Self> {
        let mut table: Table = Self::BUNDLED.parse().expect("the bundled table is TOML");
        table.insert("name".into(), name.into());
        overlay(&mut table, text.parse().map_err(|error| Error::Value(format!("{error}")))?, "")?;
        toml::from_str(&table.to_string()).map_err(|error| Error::Value(error.message().into()))
    }

    /// What the summary calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A multiply-add of the unit, whose sums have 32 bits.
    pub(super) fn mac(&self, element: Element) -> f64 {
        match element {
            Element::Fp32 => self.multiply.fp32 + self.add.fp32,
            Element::Fp16 => self.multiply.fp16 + self.add.fp32,
            Element::Bf16 => self.multiply.bf16 + self.add.fp32,
            Element::Int8 => self.multiply.int8 + self.add.int32,
        }
    }

    /// A byte of a bank of this size. Beyond the table's sizes, it is that of the nearest.
    pub(super) fn sram_byte(&self, kib: u32) -> f64 {
        let (below, above) = (self.sram.range(..=kib).next_back(), self.sram.range(kib..).next());
        let access = match below.zip(above) {
            Some(((&small, &cheap), (&large, &dear))) if small < large => {
                let part = (f64::from(kib) / f64::from(small)).log(f64::from(large) / f64::from(small));
                cheap.powf(1.0 - part) * dear.powf(part)
            }
            _ => below.or(above).map_or(0.0, |it| *it.1),
        };
        access / ACCESS_BYTES
    }

    pub(super) fn dram_byte(&self, dram: Dram) -> f64 {
        self.dram[&dram] / ACCESS_BYTES
    }
}

/// Puts each of `changes` in the place of a like value of `table`, whose own name and a dot are `path`.
fn overlay(table: &mut Table, changes: Table, path: &str) -> Result<()> {
    let keys = table.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
    for (key, new) in changes {
        let key = key.to_ascii_lowercase();
        let name = format!("{path}{}", key.escape_debug());
        let old =
            table.get_mut(&key).ok_or_else(|| Error::Value(format!("there is no key `{name}`; there are {keys}")))?;
        match (old, new) {
            (Value::Table(old), Value::Table(new)) if name == SRAM => {
                let is_size = |key: &String| key.parse::<u32>().is_ok_and(|kib| kib > 0 && kib.to_string() == *key);
                ensure!(
                    !new.is_empty() && new.keys().all(is_size),
                    Value,
                    "[sram] needs sizes in KiB, as in `32 = 20`"
                );
                *old = new.keys().map(|size| (size.clone(), 0.into())).collect();
                overlay(old, new, &format!("{name}."))?;
            }
            (Value::Table(old), Value::Table(new)) => overlay(old, new, &format!("{name}."))?,
            (Value::Table(_), _) => return Err(Error::Value(format!("`{name}` must be a table, as in [{name}]"))),
            (old @ Value::String(_), new) => {
                ensure!(new.is_str(), Value, "`{name}` must be text in quotes");
                *old = new;
            }
            (old, new) => {
                let is_price = new.clone().try_into().is_ok_and(|it: f64| (0.0..=MOST_PICOJOULES).contains(&it));
                ensure!(is_price, Value, "`{name}` must be picojoules, from 0 to {MOST_PICOJOULES:e}, not {new}");
                *old = new;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_changes_only_what_it_gives() {
        let table = EnergyTable::from_toml("Register = 1\n[multiply]\nint8 = 0.07", "mine").unwrap();
        assert_eq!((table.name(), table.register, table.instruction), ("mine", 1.0, 64.0));
        assert_eq!([Element::Int8, Element::Fp16].map(|it| table.mac(it)), [0.07 + 0.1, 1.1 + 0.9]);
        assert_eq!(EnergyTable::from_toml(EnergyTable::BUNDLED, "mine").unwrap(), EnergyTable::default());
    }

    #[test]
    fn sram_is_interpolated_between_the_sizes_of_one_file() {
        let table = EnergyTable::from_toml("[sram]\n4 = 8\n64 = 32", "").unwrap();
        for (kib, price) in [(1, 1.0), (4, 1.0), (16, 2.0), (64, 4.0), (1024, 4.0)] {
            assert!((table.sram_byte(kib) - price).abs() < 1e-12, "{kib} KiB");
        }
    }

    #[test]
    fn a_bad_table_is_refused_by_its_key() {
        let cases = [
            ("registers = 1", "no key `registers`; there are add, dram"),
            ("[dram]\nddr5 = 1", "no key `dram.ddr5`"),
            ("register = -1", "`register` must be picojoules"),
            ("add.fp32 = nan", "`add.fp32` must be picojoules"),
            ("register = '2'", "`register` must be picojoules"),
            ("dram = 3", "`dram` must be a table"),
            ("[sram]\nbig = 3", "[sram] needs sizes"),
            ("[sram]", "[sram] needs sizes"),
            ("name = 7", "`name` must be text"),
            ("register", "line 1"),
        ];
        for (text, expected) in cases {
            let message = EnergyTable::from_toml(text, "").unwrap_err().to_string();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }
}
