//! From the text of a sweep's file to its points.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use toml::Value;
use warpmesh_library::Config;

use crate::axes::{Axes, COMMANDS, Choice, SUBJECT_KEYS, WithArguments, choices, lower_keys, tables, tell_apart, word};

/// Every configuration of a sweep, with every workload.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grid {
    /// What the user calls it.
    pub name: Option<String>,
    /// Configuration by configuration.
    pub points: Vec<Point>,
    /// Each command, with each key that is `false` for it. A task does not show these, so it cannot refuse them.
    pub cleared_flags: BTreeSet<(String, String)>,
}

/// One workload on one configuration.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Point {
    /// The configuration's name, with the settings that tell it from the others of its table.
    pub config: String,
    /// The same for the workload.
    pub workload: String,
    /// The workload's name and options, without its size.
    pub family: String,
    /// The settings and options that were given, by their keys.
    pub given: BTreeMap<String, String>,
    /// What simulates it.
    pub run: Task,
    /// What synthesises its unit, if the sweep does.
    pub synthesis: Option<Task>,
    /// The name of the configuration's table.
    pub(crate) config_name: Option<String>,
    /// The workload's name and size, without its options.
    pub(crate) subject: String,
    /// How many of the words of `run` are the workload's. The rest are the configuration's.
    pub(crate) command_words: usize,
}

/// The arguments of a `warpmesh` command. It prints as a shell would take it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Task(pub Vec<String>);

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |word: &str| word.chars().all(|it| it.is_ascii_alphanumeric() || "-_=./".contains(it));
        f.write_str("warpmesh")?;
        self.0.iter().try_for_each(|word| match shlex::try_quote(word) {
            Ok(quoted) if word.is_empty() || !is_plain(word) => write!(f, " {quoted}"),
            _ => write!(f, " {word}"),
        })
    }
}

impl Point {
    fn new(
        (config, settings): &WithArguments,
        (workload, command): &WithArguments,
        synthesis: Option<&[String]>,
    ) -> Self {
        let base = config.values.get("base").map_or(Config::default().base, |it| it.join(" "));
        let shapes_hardware = |argument: &&String| {
            let key = argument.strip_prefix("--set=").and_then(|it| it.split('=').next());
            key.is_none_or(|key| Config::HARDWARE_SETTINGS.contains(&key))
        };
        let hardware: Vec<_> = settings.iter().filter(shapes_hardware).cloned().collect();
        let given = config.values.iter().chain(&workload.values);
        let options = Vec::from_iter(workload.values.keys().map(|it| &**it).filter(|it| !SUBJECT_KEYS.contains(it)));
        Self {
            config_name: config.name().map(Into::into),
            subject: workload.label(&command[0], &COMMANDS, &options),
            command_words: command.len(),
            config: config.label(&base, &["base"], &[]),
            workload: workload.label(&command[0], &COMMANDS, &[]),
            family: workload.label(&command[0], &COMMANDS, &["gemm", "attention", "shape"]),
            given: given.map(|(key, words)| (key.clone(), words.join(" "))).collect(),
            run: Task([&command[..], settings].concat()),
            synthesis: synthesis.map(|options| Task([&["synth".into()], options, &hardware].concat())),
        }
    }
}

impl Grid {
    /// The most points in a grid.
    pub const MAX_POINTS: usize = 10_000;

    /// Reads a sweep's file. Each of `overrides` replaces an option in every workload.
    ///
    /// A configuration that breaks a rule is no error here: its points will fail. Options are not looked up.
    pub fn parse(text: &str, overrides: &[(&str, String)]) -> Result<Self> {
        let mut top = lower_keys(text.parse()?)?;
        let [configs, workloads, synthesis] =
            ["config", "workload", "synth"].map(|kind| tables(kind, top.remove(kind)));
        let name = top.remove("name").map(|it| word(&it)).transpose().context("`name`")?;
        if let Some((key, _)) = top.iter().find(|it| it.1.is_table() || it.1.get(0).is_some_and(Value::is_table)) {
            bail!("there is no table `{key}`; the tables are [[config]], [[workload]] and [synth]");
        }
        top.entry("engine").or_insert("rtl".into());

        let (mut configs, mut workloads, synthesis) = (configs?, workloads?, synthesis?);
        ensure!(!workloads.is_empty(), "there is no [[workload]], such as one with `gemm = \"64x64x64\"`");
        if configs.is_empty() {
            configs.push(Axes::new("the default configuration".into(), toml::Table::new())?);
        }
        let common = Axes::new("the top of the file".into(), top)?;
        for workload in &mut workloads {
            for (key, values) in &common.axes {
                workload.axes.entry(key.clone()).or_insert_with(|| values.clone());
            }
            workload.axes.extend(overrides.iter().map(|(key, value)| ((*key).into(), vec![vec![value.clone()]])));
        }
        let count = |tables: &[Axes]| tables.iter().map(Axes::count).sum::<f64>();
        let (points, most) = (count(&configs) * count(&workloads), Self::MAX_POINTS);
        ensure!(points <= most as f64, "the grid has {points} points, and the limit is {most}");
        ensure!(count(&synthesis) <= 1.0, "[synth] takes one value of each option, since a table has one area");

        tell_apart(&mut configs, &["base"]);
        tell_apart(&mut workloads, &COMMANDS);
        let synthesis = choices(&synthesis, Choice::options)?.pop();
        let (configs, workloads) = (choices(&configs, Choice::settings)?, choices(&workloads, Choice::command)?);
        let commands = workloads.iter().map(|it| (&*it.1[0], &it.0)).chain(synthesis.iter().map(|it| ("synth", &it.0)));
        let cleared_flags =
            commands.flat_map(|(name, choice)| choice.cleared_flags().map(move |key| (name.into(), key.clone())));
        let synthesis = synthesis.as_ref().map(|it| &it.1[..]);
        let pairs = configs.iter().flat_map(|config| workloads.iter().map(move |workload| (config, workload)));
        let points = pairs.map(|(config, workload)| Point::new(config, workload, synthesis));
        Ok(Self { name, points: points.collect(), cleared_flags: cleared_flags.collect() })
    }

    /// Whether some workload is a network, and so has layers.
    pub fn has_network(&self) -> bool {
        self.points.iter().any(|it| it.run.0[0] == "infer")
    }

    /// Each task once. The slow syntheses come first, so that the others can fill the time beside them.
    pub fn tasks(&self) -> Vec<&Task> {
        let all = self.points.iter().flat_map(|it| &it.synthesis).chain(self.points.iter().map(|it| &it.run));
        let mut seen = BTreeSet::new();
        all.filter(|task| seen.insert(*task)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(text: &str) -> Vec<String> {
        Grid::parse(text, &[]).unwrap().tasks().iter().map(ToString::to_string).collect()
    }

    #[test]
    fn lists_multiply_and_tables_add() {
        let text = "engine = 'model'\n[[config]]\ndim = [4, 8]\n[[config]]\nbase = 'fpga-small'\ncisc_tile = [2, 2, 2]\n\
                    [workload]\nrun = [['a b.c', '-c.S']]\ngemm = '8x8x8'\nD = [['X', 'Y=1']]\ncheck = [false, true]";
        let run = "warpmesh run 'a b.c' ./-c.S -DX -DY=1";
        let rest = "--engine=model --gemm=8x8x8";
        let expected = ["--set=dim=4", "--set=dim=8", "--config=fpga-small '--set=cisc_tile=2,2,2'"]
            .map(|config| [format!("{run} {rest} {config}"), format!("{run} --check {rest} {config}")]);
        assert_eq!(commands(text), expected.concat());
    }

    #[test]
    fn labels_show_what_varies() {
        let text =
            "[config]\ndim = [4, 8]\ncores = 2\n[workload]\nname = 'square'\ngemm = ['8x8x8', '9x9x9']\nseed = [1, 2]";
        let Point { config, workload, family, .. } = Grid::parse(text, &[]).unwrap().points.pop().unwrap();
        assert_eq!([config, workload, family], ["virgo-fp32 dim=8", "square 9x9x9 seed=2", "square seed=2"]);

        let text = "[[config]]\ndim = 2\ncores = 1\n[[config]]\ndim = 4\ncores = 1\n[workload]\ngemm = '8x8x8'";
        let labels = Vec::from_iter(Grid::parse(text, &[]).unwrap().points.into_iter().map(|it| it.config));
        assert_eq!(labels, ["virgo-fp32 dim=2", "virgo-fp32 dim=4"]);
    }

    #[test]
    fn a_unit_is_synthesised_once_whatever_cores_it_has() {
        let all =
            commands("[config]\ndim = [2, 4]\ncores = [1, 2]\n[workload]\ngemm = '8x8x8'\n[synth]\ntarget = 'xc7'");
        assert_eq!(all[..2], ["warpmesh synth --target=xc7 --set=dim=2", "warpmesh synth --target=xc7 --set=dim=4"]);
        assert_eq!(all.len(), 2 + 4);
    }
}
