//! The tables of a sweep's file, and each choice of their values as the arguments of a command.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use toml::Value;
use warpmesh_library::{Config, Settings};

/// The commands that a workload can be. `run` is first, since it has an option `--gemm`.
pub const COMMANDS: [&str; 4] = ["run", "gemm", "attention", "infer"];

/// The keys that say what a workload computes. Its other options only say how.
pub const SUBJECT_KEYS: [&str; 5] = ["run", "gemm", "attention", "infer", "shape"];

/// Options that name a file to write, which every point would share.
const OUTPUTS: [&str; 8] = ["emit", "fst", "out", "profile", "report", "save", "timeline", "vcd"];

/// What one point has for a key: one word, or several for an option that is repeated.
type Words = Vec<String>;

/// A table of the file, in which each key has one value or a list of them.
pub struct Axes {
    /// What errors call it.
    place: String,
    name: Option<String>,
    pub axes: BTreeMap<String, Vec<Words>>,
    /// The keys that tell it from other tables that would have its label.
    telling: BTreeSet<String>,
}

/// One value for each key of a table.
#[derive(Clone)]
pub struct Choice<'a> {
    table: &'a Axes,
    pub values: BTreeMap<String, Words>,
}

/// A choice, and the same as arguments.
pub type WithArguments<'a> = (Choice<'a>, Vec<String>);

impl Axes {
    pub fn new(place: String, table: toml::Table) -> Result<Self> {
        let read = || {
            let mut table = lower_keys(table)?;
            let name = table.remove("name").map(|it| word(&it)).transpose().context("`name`")?;
            let axes =
                table.iter().map(|(key, value)| Ok((key.clone(), axis(key, value).context(format!("`{key}`"))?)));
            anyhow::Ok((name, axes.collect::<Result<_>>()?))
        };
        let (name, axes) = read().context(place.clone())?;
        Ok(Self { place, name, axes, telling: BTreeSet::new() })
    }

    /// As a float, since the product of many lists overflows any integer.
    pub fn count(&self) -> f64 {
        self.axes.values().map(|values| values.len() as f64).product()
    }

    fn choices(&self) -> Vec<Choice<'_>> {
        let mut all = vec![Choice { table: self, values: BTreeMap::new() }];
        for (key, values) in &self.axes {
            let extended = |old: Choice<'_>| {
                values
                    .iter()
                    .map(move |value| {
                        let mut values = old.values.clone();
                        values.insert(key.clone(), value.clone());
                        Choice { table: self, values }
                    })
                    .collect::<Vec<_>>()
            };
            all = all.into_iter().flat_map(extended).collect();
        }
        all
    }
}

impl Choice<'_> {
    /// The name of its table.
    pub fn name(&self) -> Option<&str> {
        self.table.name.as_deref()
    }

    /// Its name, then the values of the `bare` keys, then the other keys that vary. It leaves out those in `hidden`.
    pub fn label(&self, default_name: &str, bare: &[&str], hidden: &[&str]) -> String {
        let name = self.name().unwrap_or(default_name);
        let (mut words, mut pairs) = (vec![name.to_owned()], Vec::new());
        for (key, value) in self.values.iter().filter(|it| !hidden.contains(&it.0.as_str())) {
            let (value, varies) = (value.join(","), self.table.axes[key].len() > 1 || self.table.telling.contains(key));
            if !bare.contains(&key.as_str()) {
                pairs.extend(varies.then(|| format!("{}={value}", key.replace('-', "_"))));
            } else if value != name && (varies || self.table.name.is_none()) {
                words.push(value);
            }
        }
        [words, pairs].concat().join(" ")
    }

    /// As the arguments that choose a configuration.
    pub fn settings(&self) -> Result<Vec<String>> {
        let argument = |(key, value): (&String, &Words)| {
            let value = value.join(",");
            if key == "base" {
                return Ok(format!("--config={value}"));
            }
            let assignment = format!("{}={value}", key.replace('-', "_"));
            Settings::default().set(&assignment)?;
            Ok(format!("--set={assignment}"))
        };
        self.values.iter().map(argument).collect()
    }

    /// As a command, its operands and its options.
    pub fn command(&self) -> Result<Vec<String>> {
        let mut rest = self.clone();
        let found = COMMANDS.iter().find_map(|name| rest.values.remove_entry(*name));
        let (command, operands) = found.context("it needs one of the keys `gemm`, `attention`, `infer` and `run`")?;
        let spelt = |operand: String| if operand.starts_with('-') { format!("./{operand}") } else { operand };
        Ok([command].into_iter().chain(operands.into_iter().map(spelt)).chain(rest.options()?).collect())
    }

    /// The keys that are `false`, of which no argument shows anything.
    pub fn cleared_flags(&self) -> impl Iterator<Item = &String> {
        self.values.iter().filter(|(key, words)| !is_short_option(key) && words[..] == ["false"]).map(|it| it.0)
    }

    pub fn options(&self) -> Result<Vec<String>> {
        let mut options = Vec::new();
        for (key, words) in &self.values {
            ensure!(!OUTPUTS.contains(&key.as_str()), "`{key}` names a file that every point would write");
            ensure!(key != "gdb", "`gdb` would have every point wait for a debugger");
            let is_setting =
                ["base", "config", "set"].contains(&key.as_str()) || Config::has_setting(&key.replace('-', "_"));
            ensure!(!is_setting, "`{key}` belongs in a [[config]]");
            options.extend(words.iter().filter_map(|word| match word.as_str() {
                _ if is_short_option(key) => Some(format!("-{key}{word}")),
                "true" => Some(format!("--{key}")),
                "false" => None,
                _ => Some(format!("--{key}={word}")),
            }));
        }
        Ok(options)
    }
}

/// Has labels show how those tables differ that agree in their names and in the `bare` keys.
pub fn tell_apart(tables: &mut [Axes], bare: &[&str]) {
    let mut groups = BTreeMap::<_, Vec<&mut Axes>>::new();
    for table in tables {
        let subject = Vec::from_iter(bare.iter().map(|key| table.axes.get(*key).cloned()));
        groups.entry((table.name.clone(), subject)).or_default().push(table);
    }
    for group in groups.values_mut() {
        let mut common = group[0].axes.clone();
        group.iter().for_each(|table| common.retain(|key, values| table.axes.get(key) == Some(values)));
        for table in group {
            table.telling = table.axes.keys().filter(|key| !common.contains_key(*key)).cloned().collect();
        }
    }
}

/// Every choice of every table, beside what `arguments` makes of it.
pub fn choices<'a>(
    tables: &'a [Axes],
    arguments: impl Fn(&Choice<'a>) -> Result<Vec<String>>,
) -> Result<Vec<WithArguments<'a>>> {
    let pair = |choice| arguments(&choice).with_context(|| choice.table.place.clone()).map(|it| (choice, it));
    tables.iter().flat_map(Axes::choices).map(pair).collect()
}

/// The tables of one kind, whether they are written as `[kind]` or as `[[kind]]`.
pub fn tables(kind: &str, value: Option<Value>) -> Result<Vec<Axes>> {
    let values = match value {
        Some(Value::Array(values)) => values,
        other => Vec::from_iter(other),
    };
    let table = |(number, value)| match value {
        Value::Table(table) => Axes::new(format!("[[{kind}]] number {number}"), table),
        _ => bail!("`{kind}` must be a table: start it with a line that says [[{kind}]]"),
    };
    (1..).zip(values).map(table).collect()
}

fn axis(key: &str, value: &Value) -> Result<Vec<Words>> {
    let words = |value: &Value| match value {
        Value::Array(several) => several.iter().map(word).collect(),
        one => Ok(vec![word(one)?]),
    };
    match value {
        // The one setting whose single value is a list.
        Value::Array(sides) if key == "cisc-tile" && sides.iter().all(Value::is_integer) => Ok(vec![words(value)?]),
        Value::Array(none) if none.is_empty() => bail!("the list is empty, which would leave no point"),
        Value::Array(values) => values.iter().map(words).collect(),
        one => Ok(vec![words(one)?]),
    }
}

pub fn word(value: &Value) -> Result<String> {
    match value {
        Value::String(text) if text.contains('\0') => bail!("a command cannot hold a NUL character"),
        Value::String(text) if ["true", "false"].contains(&&*text.to_lowercase()) => Ok(text.to_lowercase()),
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        Value::Boolean(truth) => Ok(truth.to_string()),
        other => bail!("expected text, a number, true or false, but found {} `{other}`", other.type_str()),
    }
}

fn is_short_option(key: &str) -> bool {
    ["D", "I", "O"].contains(&key)
}

/// Spells each key as the command line does.
pub fn lower_keys(table: toml::Table) -> Result<toml::Table> {
    let mut lowered = toml::Table::new();
    for (key, value) in table {
        let key = if is_short_option(&key.to_uppercase()) {
            key.to_uppercase()
        } else {
            key.to_lowercase().replace('_', "-")
        };
        ensure!(lowered.insert(key.clone(), value).is_none(), "`{key}` is given twice");
    }
    Ok(lowered)
}
