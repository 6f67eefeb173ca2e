//! The generator.
//!
//! It proposes a few steps at a time, and follows them with the model's decoder. A proposal that would be refused or
//! take too long is dropped, and one that would race gets the wait that it needs. Each stream has its own mix of
//! proposals, with some kinds left out, since a bug often needs one kind to dominate.

mod contention;
mod conversion;
mod convolution;
mod far;
mod loops;
mod places;
mod settings;
mod singles;

use fastrand::Rng;
use warpmesh_isa::fields::GROUPS;
use warpmesh_isa::{Command, Config, Violation};

use self::far::{Reach, excess};
use self::places::Places;
use crate::plan::{Planner, StepError};
use crate::{Data, Palette, Step, Stream, provoke};

/// One stream in this many has some illegal commands, which both sides must refuse alike.
const WITH_ERRORS_EVERY: u64 = 3;

/// One in this many has resets, and one in this many has bus errors. The periods share no factor, so all mixes occur.
const RESETS_EVERY: u64 = 5;
const BUS_ERRORS_EVERY: u64 = 7;
/// One stream in this many has the configuration's own `dram_latency`.
const SLOW_MEMORY_EVERY: u64 = 11;
/// The cycles that a stream may spend on CISC words that work on whole tiles. One stream in
/// [`LARGE_TILES_ONE_IN`] has one more such word, however large its tile.
const TILE_CYCLES: u32 = 2000;
const LARGE_TILES_ONE_IN: u32 = 12;

/// Single faults that come about by themselves: running just past the end of a memory, and using a setting that the
/// unit lacks.
const INCIDENTAL: [Violation; 5] = [
    Violation::RowsPastEnd,
    Violation::NoOutputStationary,
    Violation::NoLoadScale,
    Violation::NoBiasScale,
    Violation::NoStoreScale,
];

/// Which commands a stream may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commands {
    /// Only those that the unit accepts.
    Legal,
    /// Also some that break one rule each.
    WithErrors,
}

/// Adds steps to the proposal.
type Proposer<'a> = fn(&mut Generator<'a>);

struct Generator<'a> {
    config: &'a Config,
    rng: Rng,
    data: Data,
    places: Places,
    reach: Reach,
    /// Of each four commands, how many take the direct port.
    direct_share: u32,
    /// CISC words that may still work on whole tiles, which is slow.
    tile_words_left: u32,
    /// `a_step` and `c_step`, as last proposed.
    row_steps: [u32; 2],
    proposal: Vec<Step>,
    planner: Planner<'a>,
    steps: Vec<Step>,
}

/// The stream that a regression runs for `seed`.
///
/// Most have a shorter `dram_latency` than `config`, which is no part of the hardware: a unit that waits for memory
/// shows nothing, and costs as much to simulate.
pub fn numbered(config: &Config, seed: u64) -> Stream {
    let mut disturbances: Vec<Proposer> = Vec::new();
    disturbances.extend((seed % RESETS_EVERY == 1).then_some(Generator::reset as Proposer));
    disturbances.extend((seed % BUS_ERRORS_EVERY == 3).then_some(Generator::bus_error as Proposer));
    let commands = if seed % WITH_ERRORS_EVERY == 2 { Commands::WithErrors } else { Commands::Legal };
    let mut stream = disturbed(config, seed, commands, &disturbances);
    if !seed.is_multiple_of(SLOW_MEMORY_EVERY) {
        stream.config.dram_latency = config.dram_latency.min(Rng::with_seed(!seed).u32(1..=16));
    }
    stream
}

/// The stream that `seed` stands for, of tens to hundreds of steps.
pub fn generate(config: &Config, seed: u64, commands: Commands) -> Stream {
    disturbed(config, seed, commands, &[])
}

fn disturbed<'a>(config: &'a Config, seed: u64, commands: Commands, disturbances: &[Proposer<'a>]) -> Stream {
    let mut generator = Generator::new(config, seed);
    let proposers: [(Proposer, u32); _] = [
        (Generator::load, 6),
        (Generator::store, 4),
        (Generator::copy, 3),
        (Generator::pairs, 6),
        (Generator::setting, 2),
        (Generator::loop_ws, 6),
        (Generator::cisc, 3),
        (Generator::port, 3),
        (Generator::flood, 1),
        (Generator::contention, 1),
        (Generator::wait, 1),
        (Generator::no_operation, 1),
    ];
    let mut mix: Vec<Proposer> = vec![Generator::load, Generator::store];
    let has = config.features;
    let optional: [(bool, Proposer, u32); _] = [
        (has.convolution, Generator::convolution, 6),
        (has.convolution, Generator::repeated_load, 2),
        (has.normalization, Generator::normalization, 4),
        (has.column_scale, Generator::column_scales, 3),
    ];
    let optional = optional.into_iter().filter_map(|(exists, proposer, weight)| exists.then_some((proposer, weight)));
    for (proposer, weight) in proposers.into_iter().chain(optional) {
        mix.extend(std::iter::repeat_n(proposer, (weight * generator.pick(&[0, 1, 1, 4])) as usize));
    }

    let length = generator.pick(&[20, 60, 120, 250]);
    while generator.steps.len() < length {
        if commands == Commands::WithErrors && generator.one_in(8) {
            generator.illegal_command();
        } else {
            let disturbs = !disturbances.is_empty() && generator.one_in(10);
            generator.pick(if disturbs { disturbances } else { &mix })(&mut generator);
            generator.accept(|cause| commands == Commands::WithErrors && INCIDENTAL.contains(&cause));
        }
    }
    Stream { config: config.clone(), data: generator.data, steps: generator.steps }
}

impl<'a> Generator<'a> {
    fn new(config: &'a Config, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        use Palette::*;
        let palette = if rng.bool() { Moderate } else { [Coarse, Coarse, Tiny, Tiny, Huge, Wide][rng.usize(..6)] };
        // Only moderate values are still such when they are read across their boundaries.
        let grains = if palette == Moderate { [1, config.element.bytes()] } else { [config.element.bytes(), 4] };
        let (grain, specials) = (grains[rng.usize(..2)], [0, 0, 4, 100][rng.usize(..4)]);
        let data = Data { seed, grain, specials, palette };
        let tile_cycles = config.cisc_tile.iter().product::<u32>() * config.dim;
        Self {
            config,
            data,
            places: Places::new(&mut rng),
            reach: Reach::new(&mut rng),
            direct_share: [0, 2, 4, 4][rng.usize(..4)],
            tile_words_left: rng.u32(..TILE_CYCLES) / tile_cycles + u32::from(rng.u32(..LARGE_TILES_ONE_IN) == 0),
            rng,
            row_steps: [1; 2],
            proposal: Vec::new(),
            planner: Planner::new(config),
            steps: Vec::new(),
        }
    }

    /// Moves the proposal into the stream, with the waits that it needs, or drops it.
    fn accept(&mut self, tolerated: impl Fn(Violation) -> bool) -> Option<()> {
        let (mut planner, mut steps, mut used) = (self.planner.clone(), Vec::new(), Vec::new());
        let mut spare_rows = self.reach.spare_rows;
        for step in std::mem::take(&mut self.proposal) {
            let effects = loop {
                match planner.step(step) {
                    Ok(effects) => break effects,
                    // If the same wait is needed twice, a loop races with itself.
                    Err(StepError::Needs(wait)) if steps.last() != Some(&wait) => {
                        planner.step(wait).ok()?;
                        steps.push(wait);
                    }
                    Err(_) => return None,
                }
            };
            if effects.leaves_main_memory() || !effects.refusals.iter().all(|&cause| tolerated(cause)) {
                return None;
            }
            if !matches!(step, Step::Cisc(_)) {
                spare_rows = spare_rows.checked_sub(effects.jobs.iter().map(excess).sum())?;
            }
            steps.push(step);
            used.push(effects);
        }
        used.iter().for_each(|effects| self.places.remember(effects));
        (self.planner, self.reach.spare_rows) = (planner, spare_rows);
        self.steps.extend(steps);
        Some(())
    }

    /// More jobs of one kind than their queue holds, as fast as they can be issued.
    fn flood(&mut self) {
        let proposer = self.pick(&[Self::load, Self::load, Self::store, Self::copy, Self::pairs, Self::idle_loop]);
        let share = std::mem::replace(&mut self.direct_share, 4);
        for _ in 0..self.rng.u32(5..13) {
            proposer(self);
            self.accept(|_| false);
        }
        self.direct_share = share;
    }

    /// Breaks a rule. Bus errors are left out, because the model reports them at another point in the stream.
    fn illegal_command(&mut self) {
        let violation = self.pick(Violation::ALL);
        let cases = provoke(self.config, violation);
        self.proposal = self.rng.choice(cases).unwrap_or_default();
        if self.rng.bool() {
            self.proposal.push(Step::Fence);
        }
        self.accept(|cause| cause == violation);
    }

    fn issue(&mut self, command: Command) {
        let is_direct = self.rng.u32(..4) < self.direct_share;
        self.proposal.push(if is_direct { Step::Direct(command) } else { Step::Mmio(command) });
    }

    /// Issues a command, now and then with noise in the bits that are in no field of the named groups.
    fn issue_noisy(&mut self, command: Command, groups: &[&str]) {
        let fields = GROUPS.iter().filter(|group| groups.contains(&group.name)).flat_map(|group| group.fields);
        let meaningful = fields.fold(0, |mask, (_, field)| mask | field.put(u64::MAX));
        let noise = if self.one_in(4) { self.rng.u128(..) & !meaningful } else { 0 };
        self.issue(Command::from_operands(command.number, command.operands() | noise));
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    /// A flag that is set one time in `count`.
    fn flag(&mut self, count: u32) -> u32 {
        self.one_in(count).into()
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// From 1 to `most`, and often the latter.
    fn size(&mut self, most: u32) -> u32 {
        if self.one_in(3) { most } else { self.rng.u32(1..=most) }
    }
}
