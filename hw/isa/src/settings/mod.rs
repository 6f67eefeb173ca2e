//! From what a user types to a checked [`Config`]: a preset or a TOML file, then `KEY=VALUE` overrides.
//!
//! The keys and their types are those of [`Config`] itself. Letter case does not matter. Nothing here reads a file.
//!
//! ```
//! # use warpmesh_isa::settings::Settings;
//! let mut settings = Settings::from_toml("base = 'virgo-fp32'\nelement = 'int8'")?;
//! settings.set("dim=16")?;
//! let config = settings.resolve()?;
//! assert_eq!((config.dim, config.pe_stages, config.cisc_tile), (16, 1, [4, 4, 4]));
//! # Ok::<(), warpmesh_isa::settings::SettingsError>(())
//! ```

mod derive;
pub mod record;
mod rules;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::Deserialize;
use toml::{Table, Value};

use crate::{CiscVersion, Config, Dram, Element};

/// Why settings were refused, in words for the user: the rule, and something that would work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingsError(String);

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SettingsError {}

/// The values that a user gave. Each has the right type, but they are not yet checked against each other.
///
/// The default is the default preset, unchanged.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    base: Config,
    given: Table,
}

impl Settings {
    /// The preset with this name.
    pub fn preset(name: &str) -> Result<Self, SettingsError> {
        Ok(Self { base: preset(name)?, given: Table::new() })
    }

    /// The settings in the text of a TOML file. Without a `base`, it starts from the default preset.
    pub fn from_toml(text: &str) -> Result<Self, SettingsError> {
        let table: Table = text.to_ascii_lowercase().parse().map_err(|error| SettingsError(format!("{error}")))?;
        let mut settings = Self::default();
        for (key, value) in table {
            settings.assign(&key, &value.as_str().map_or_else(|| value.to_string(), String::from))?;
        }
        // `config` writes these out. Kept as given, they would hold back a device that is chosen afterwards.
        for key in ["dram_latency", "dram_bytes_per_cycle"] {
            let mut without = settings.clone();
            if without.given.remove(key).is_some() && without.resolve().is_ok_and(|it| Ok(it) == settings.resolve()) {
                settings = without;
            }
        }
        Ok(settings)
    }

    /// Applies one `KEY=VALUE`, which replaces any earlier value of the key.
    pub fn set(&mut self, assignment: &str) -> Result<(), SettingsError> {
        let Some((key, value)) = assignment.split_once('=') else {
            return Err(SettingsError(format!("`{assignment}` is not of the form KEY=VALUE, as `dim=16` is")));
        };
        self.assign(&key.trim().to_ascii_lowercase(), value)
    }

    /// Derives what was not given, and checks the whole.
    pub fn resolve(&self) -> Result<Config, SettingsError> {
        let mut table = to_table(&self.base);
        table.extend(self.given.clone());
        let mut config: Config = table.try_into().expect("each value's type was checked when it was given");
        rules::check_ranges(&config)?;
        derive::fill_in(&mut config, &self.base, |key| self.given.contains_key(key));
        rules::check_combination(&config)?;
        Ok(config)
    }

    fn assign(&mut self, key: &str, text: &str) -> Result<(), SettingsError> {
        let text = text.trim().trim_matches(['"', '\'']).to_ascii_lowercase();
        let known = to_table(&self.base);
        let Some(current) = known.get(key) else {
            let nearest = nearest(key, known.keys().map(String::as_str));
            return Err(SettingsError(format!("there is no setting `{key}`; did you mean `{nearest}`?")));
        };
        if key == "base" {
            self.base = preset(&text)?;
            return Ok(());
        }
        let (value, expected) = match current {
            Value::Integer(_) => (whole_number(&text), "a whole number from 0 to 4294967295"),
            Value::Boolean(_) => (text.parse().ok().map(Value::Boolean), "true or false"),
            Value::Array(_) => (tile(&text), "three whole numbers"),
            _ if key == "element" => (word::<Element>(&text), "fp32, fp16, bf16 or int8"),
            _ if key == "dram" => (word::<Dram>(&text), "simple, ddr3-1600, ddr4-3200, lpddr4-2400 or hbm2"),
            _ => (word::<CiscVersion>(&text), "none, v1 or v2"),
        };
        let refusal = || SettingsError(format!("`{key}` must be {expected}, not `{text}`; try {key} = {current}"));
        self.given.insert(key.into(), value.ok_or_else(refusal)?);
        Ok(())
    }
}

impl Config {
    /// The settings that shape the Verilog. The others belong to the cores and to main memory.
    pub const HARDWARE_SETTINGS: [&str; 29] = [
        "dim",
        "element",
        "scratchpad_kib",
        "accumulator_kib",
        "pe_stages",
        "axi_bytes",
        "axi_burst_beats",
        "axi_cache",
        "axi_prot",
        "axi_address_bits",
        "axi_address_high",
        "load_jobs",
        "execute_jobs",
        "store_jobs",
        "cisc",
        "cisc_tile",
        "dma_slices",
        "smem_slices",
        "output_stationary",
        "transposes",
        "compute_to_scratchpad",
        "load_scale",
        "store_scale",
        "full_width_store",
        "pooling",
        "counters",
        "convolution",
        "normalization",
        "column_scale",
    ];

    /// Whether `key` is the name of a setting.
    pub fn has_setting(key: &str) -> bool {
        to_table(&Self::default()).contains_key(key)
    }

    /// Every setting, as TOML that [`Settings::from_toml`] resolves to the same configuration.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a configuration is a flat table")
    }

    /// Checks a configuration whose fields were set directly. [`Settings::resolve`] has done so already.
    pub fn check(&self) -> Result<(), SettingsError> {
        rules::check_ranges(self)?;
        rules::check_combination(self)
    }
}

fn to_table(config: &Config) -> Table {
    Table::try_from(config).expect("a configuration is a flat table")
}

fn preset(name: &str) -> Result<Config, SettingsError> {
    let name = name.trim().to_ascii_lowercase();
    Config::preset(&name).ok_or_else(|| {
        let (nearest, all) = (nearest(&name, Config::PRESETS), Config::PRESETS.join(", "));
        SettingsError(format!("there is no preset `{name}`; did you mean `{nearest}`? The presets are {all}"))
    })
}

fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> &'a str {
    // People also shorten names, as in `acc_kib`, and add to them, as in `num_cores`.
    let shortens = |short: &str, long: &str| short.split('_').all(|word| long.contains(word));
    let likeness = |name| strsim::jaro_winkler(typed, name) + f64::from(shortens(typed, name) || shortens(name, typed));
    names.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}

fn whole_number(text: &str) -> Option<Value> {
    text.trim().parse().ok().filter(|value: &Value| value.clone().try_into::<u32>().is_ok())
}

/// Takes `[8, 4, 8]`, `8,4,8` or `8x4x8`.
fn tile(text: &str) -> Option<Value> {
    let sides: Vec<_> = text.trim_matches(['[', ']']).split([',', 'x']).map(whole_number).collect::<Option<_>>()?;
    (sides.len() == 3).then_some(Value::Array(sides))
}

fn word<'a, T: Deserialize<'a>>(text: &str) -> Option<Value> {
    T::deserialize(Value::from(text)).ok().map(|_| text.into())
}
