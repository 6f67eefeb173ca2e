//! A pairwise cover of the settings: any two values of two settings meet in some configuration.

use std::collections::BTreeSet;

use warpmesh_isa::Config;
use warpmesh_isa::settings::Settings;

const SWITCH: &[&str] = &["false", "true"];
const SETTINGS: &[(&str, &[&str])] = &[
    ("dim", &["2", "4", "8", "16", "32"]),
    ("element", &["fp32", "fp16", "bf16", "int8"]),
    ("pe_stages", &["1", "2", "3", "4", "5", "6"]),
    ("axi_bytes", &["4", "8", "16", "32", "64", "128"]),
    ("scratchpad_kib", &["16", "64", "256"]),
    ("accumulator_kib", &["8", "64", "1024"]),
    ("load_jobs", &["2", "5", "12"]),
    ("execute_jobs", &["2", "12", "0"]),
    ("store_jobs", &["2", "4", "8"]),
    ("cisc", &["none", "v1", "v2"]),
    ("dram_latency", &["1", "100", "1000"]),
    ("dram_bytes_per_cycle", &["1", "32", "256"]),
    ("output_stationary", SWITCH),
    ("transposes", SWITCH),
    ("compute_to_scratchpad", SWITCH),
    ("load_scale", SWITCH),
    ("store_scale", SWITCH),
    ("full_width_store", SWITCH),
    ("pooling", SWITCH),
    ("counters", SWITCH),
    ("convolution", SWITCH),
    // Off comes last, since most settings of the others rule these out.
    ("normalization", &["true", "false"]),
    ("column_scale", &["true", "false"]),
    ("dma_slices", &["4", "2", "1"]),
    ("smem_slices", &["4", "1"]),
];

type Choice = (&'static str, &'static str);

fn pairs(choices: &[Choice]) -> impl Iterator<Item = (Choice, Choice)> {
    (0..choices.len()).flat_map(move |second| choices[..second].iter().map(move |&first| (first, choices[second])))
}

fn resolve(choices: &[Choice]) -> Option<Config> {
    let mut settings = Settings::default();
    choices.iter().for_each(|(key, value)| settings.set(&format!("{key}={value}")).unwrap());
    settings.resolve().ok()
}

/// `a` and `b`, and the last value of every other setting.
fn around(a: Choice, b: Choice) -> Vec<Choice> {
    let fixed = |key| [a, b].into_iter().find(|choice| choice.0 == key);
    SETTINGS.iter().map(|&(key, all)| fixed(key).unwrap_or((key, all[all.len() - 1]))).collect()
}

fn all_pairs() -> BTreeSet<(Choice, Choice)> {
    let choices: Vec<_> = SETTINGS.iter().flat_map(|&(key, values)| values.iter().map(move |&it| (key, it))).collect();
    let can_meet = |a, b| resolve(&[a, b]).or_else(|| resolve(&around(a, b))).is_some();
    pairs(&choices).filter(|&(a, b)| a.0 != b.0 && can_meet(a, b)).collect()
}

/// Greedy: each configuration starts from a pair that is still missing, and changes one setting at a time for the
/// better.
pub fn configurations() -> Vec<Config> {
    let (mut missing, mut cover) = (all_pairs(), Vec::new());
    let mut rng = fastrand::Rng::with_seed(0);
    while let Some(&(a, b)) = rng.choice(&missing) {
        let fixed = |key| [a, b].into_iter().find(|choice| choice.0 == key);
        let mut choices = around(a, b);
        for _ in 0..200 {
            let (index, mut changed) = (rng.usize(..SETTINGS.len()), choices.clone());
            changed[index].1 = rng.choice(SETTINGS[index].1).unwrap();
            let gain = |choices: &[Choice]| pairs(choices).filter(|pair| missing.contains(pair)).count();
            if fixed(changed[index].0).is_none() && gain(&changed) >= gain(&choices) && resolve(&changed).is_some() {
                choices = changed;
            }
        }
        pairs(&choices).for_each(|pair| _ = missing.remove(&pair));
        cover.push(resolve(&choices).unwrap());
    }
    cover
}

#[test]
fn the_cover_is_whole_and_small() {
    let texts: Vec<_> = configurations().iter().map(|config| config.to_toml().replace('"', "")).collect();
    let has = |text: &str, (key, value): Choice| text.contains(&format!("\n{key} = {value}\n"));
    for (a, b) in all_pairs() {
        assert!(texts.iter().any(|text| has(text, a) && has(text, b)), "{a:?} never meets {b:?}");
    }
    assert!(texts.len() < 60, "{} configurations", texts.len());
}
