//! An estimate of what a unit takes of a Xilinx 7-series FPGA, fitted to the syntheses in `area/measured.csv`.
//!
//! Each column there is modelled as a sum of a few counts of hardware, such as processing elements or scalers, with a
//! cost for each. The costs are those with the least squared relative error, of those that are not negative.

use std::array;
use std::sync::LazyLock;

use warpmesh_library::isa::Element;
use warpmesh_library::{Config, Settings};

/// What a DSP or a block RAM counts for. An XC7A200T has about this many LUTs for each of either.
pub const LUTS_PER_BLOCK: f64 = 180.0;

/// The LUTs of four parts of the unit, then its DSPs and its block RAMs.
const COLUMNS: usize = 6;

/// Passes over the costs, which is enough for them to settle.
const PASSES: usize = 1000;

/// Of one unit.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    pub luts: f64,
    pub dsps: f64,
    pub brams: f64,
}

impl Resources {
    pub fn estimate(config: &Config) -> Self {
        static MODEL: LazyLock<Model> = LazyLock::new(|| Model::fit(&measurements()));
        MODEL.estimate(config)
    }

    /// All three as one figure, in LUTs.
    pub fn area(self) -> f64 {
        self.luts + LUTS_PER_BLOCK * (self.dsps + self.brams)
    }

    fn of_columns([array, load, store, control, dsps, brams]: [f64; COLUMNS]) -> Self {
        Self { luts: (array + load + store + control).round(), dsps: dsps.round(), brams: brams.round() }
    }
}

/// For each column, how much the unit has of each thing that costs some of it.
fn terms(config: &Config) -> [Vec<f64>; COLUMNS] {
    let (features, element) = (&config.features, config.element);
    let (dim, lanes, bus) = (config.dim, config.dma_lanes(), config.axi_bytes);
    let with = |has: bool, count: u32| if has { count } else { 0 };
    let (pes, is_half) = (dim * dim, element.bytes() == 2);
    let single_pes = with(element == Element::Fp32, pes);
    let (load_scalers, store_scalers) = (with(features.load_scale, lanes), with(features.store_scale, lanes));
    let (normalisers, convolution) = (with(features.normalization, lanes), with(features.convolution, 1));
    let (port, pooling) = (config.smem_slice_bytes(), with(features.pooling, 1));

    // An int8 PE is a DSP and nothing else.
    let transposer = with(features.transposes, config.row_bytes());
    let array = [dim, single_pes, with(is_half, pes), with(features.output_stationary, dim), transposer];
    let load = [1, bus, lanes, load_scalers, convolution];
    let store = [1, bus, lanes, store_scalers, normalisers, pooling];
    let control = [1, port, convolution, with(features.counters, 1)];
    // A product with a binary32 takes two DSPs, or one if the other factor has 16 bits, or four if it is an int32.
    let scalers = load_scalers * if is_half { 1 } else { 2 } + store_scalers * if element.is_float() { 2 } else { 4 };
    let dsps = [pes + single_pes, scalers, normalisers, convolution];
    // A block RAM holds 2 KiB, but a shallow memory takes as many as its width needs.
    let brams = [1, (config.scratchpad_kib / 2).max(port), (config.accumulator_kib / 2).max(2 * dim), pooling];
    [&array[..], &load, &store, &control, &dsps, &brams].map(|counts| counts.iter().map(|&it| it.into()).collect())
}

type Measurement = (Config, [f64; COLUMNS]);

fn measurements() -> Vec<Measurement> {
    let read = |row: csv::Result<(String, [f64; COLUMNS])>| {
        let (unit, columns) = row?;
        let mut words = unit.split(' ');
        let mut settings = Settings::preset(words.next().unwrap_or_default())?;
        words.try_for_each(|it| settings.set(it))?;
        anyhow::Ok((settings.resolve()?, columns))
    };
    let mut table = csv::Reader::from_reader(&include_bytes!("../area/measured.csv")[..]);
    table.deserialize().map(read).collect::<Result<_, _>>().expect("the tests read the same measurements")
}

/// The cost of each term of each column.
struct Model([Vec<f64>; COLUMNS]);

impl Model {
    fn fit(measurements: &[Measurement]) -> Self {
        Self(array::from_fn(|column| {
            let relative = |(config, measured): &Measurement| -> Vec<f64> {
                terms(config)[column].iter().map(|term| term / measured[column]).collect()
            };
            nearest_to_ones(&Vec::from_iter(measurements.iter().map(relative)))
        }))
    }

    fn estimate(&self, config: &Config) -> Resources {
        let terms = terms(config);
        Resources::of_columns(array::from_fn(|column| dot(&terms[column], &self.0[column])))
    }
}

/// The weights, none negative, that bring each row's sum nearest to 1. It improves one at a time.
fn nearest_to_ones(rows: &[Vec<f64>]) -> Vec<f64> {
    let columns = Vec::from_iter((0..rows[0].len()).map(|at| Vec::from_iter(rows.iter().map(|row| row[at]))));
    let equation = |own: &Vec<f64>| (Vec::from_iter(columns.iter().map(|it| dot(own, it))), own.iter().sum::<f64>());
    let equations = Vec::from_iter(columns.iter().map(equation));
    let mut weights = vec![0.0; columns.len()];
    for _ in 0..PASSES {
        for (at, (factors, wanted)) in equations.iter().enumerate() {
            weights[at] = (weights[at] + (wanted - dot(factors, &weights)) / factors[at]).max(0.0);
        }
    }
    weights
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The terms were chosen with this many of the measurements in view.
    const SEEN: usize = 16;

    fn assert_near(title: &str, cases: impl Iterator<Item = (Model, Measurement)>) {
        let figures = |it: Resources| [it.luts, it.dsps, it.brams, it.area()];
        let errors = Vec::from_iter(cases.map(|(model, (config, measured))| {
            let [estimated, measured] = [model.estimate(&config), Resources::of_columns(measured)].map(figures);
            array::from_fn::<_, 4, _>(|at| 100.0 * (estimated[at] / measured[at] - 1.0).abs())
        }));
        for (at, name) in ["LUTs", "DSPs", "block RAMs", "area"].iter().enumerate() {
            let all = Vec::from_iter(errors.iter().map(|it| it[at]));
            let (mean, worst) = (all.iter().sum::<f64>() / all.len() as f64, all.iter().copied().fold(0.0, f64::max));
            println!("{title}, {name}: {mean:.1} % on average and {worst:.1} % at worst, of {}", all.len());
            assert!(mean < 10.0 && worst < 15.0, "{name}: {all:.1?}");
        }
    }

    #[test]
    fn each_unit_is_estimated_from_the_others() {
        let all = measurements();
        let case = |at: usize| (Model::fit(&[&all[..at], &all[at + 1..]].concat()), all[at].clone());
        assert_near("each left out", (0..all.len()).map(case));
    }

    #[test]
    fn units_that_had_no_say_in_the_terms_are_estimated() {
        let all = measurements();
        assert_near("unseen", all[SEEN..].iter().map(|it| (Model::fit(&all[..SEEN]), it.clone())));
    }

    #[test]
    fn the_fit_finds_exact_costs_and_no_negative_one() {
        let exact = nearest_to_ones(&[vec![0.5, 0.0], vec![0.25, 0.125], vec![0.0, 0.25]]);
        assert!((exact[0] - 2.0).abs() + (exact[1] - 4.0).abs() < 1e-9, "{exact:?}");
        assert_eq!(nearest_to_ones(&[vec![1.0, 0.0], vec![2.0, 1.0]]), [0.6, 0.0]);
    }
}
