//! LayerNorm, softmax and iGELU, between the read of the accumulator and the store's scale.
//!
//! ```text
//! sums ──▶ function of each ──┬──────────────────────────────────▶ to be scaled
//!               ▲             └▶ sum or maximum ▶ statistics ◀▶ divider
//!               └─────────── mean, top, factor ───────┘
//! ```

mod divider;
mod statistics;

use warpmesh_hdl::{Layout, Module, Net, ports, width_for};
use warpmesh_isa::Config;
use warpmesh_isa::map::{ACTIVATION_IGELU, ACTIVATION_LAYERNORM, ACTIVATION_SOFTMAX, STATISTICS_SETS, step};

use self::statistics::{Statistics, Update, statistics};
use super::pool::Tap;
use crate::arith::{Pipelined, row_function};
use crate::job::Conversion;
use crate::queue::up_down_counter;
use crate::record::{extended_layout, record};
use crate::shape::Widths;
use crate::sideband::{clock_enable, sideband};

ports! {
    /// The ports of the [`normalizer`].
    pub struct Normalizer { next, holds, issues, valid, tap, x, y_valid, y_tap, y, y_scale }
}

/// What a tap has to do with the statistics.
struct Role {
    set: Net,
    // As in an `Update`.
    adds: Net,
    counts: Net,
    closes: Net,
    finds_maximum: Net,
    clears: Net,
    uses_mean: Net,
    uses_top: Net,
    uses_factor: Net,
    squares: Net,
    is_gelu: Net,
    /// Its values pass through the lanes.
    is_computed: Net,
}

impl Role {
    fn of(m: &mut Module, name: &str, tap: &Net) -> Self {
        let (segment, conversion) = (tap.field("segment"), tap.field("conversion"));
        let (step, from_sums) = (segment.field("step"), segment.field("accumulator"));
        let among = |steps: &[u32]| Net::concat(steps.iter().map(|&it| step.is(it as usize))).any();
        let converts = &from_sums & !segment.field("wide") & !step.any();
        let [layer_norm, softmax, gelu] = [ACTIVATION_LAYERNORM, ACTIVATION_SOFTMAX, ACTIVATION_IGELU]
            .map(|it| &converts & conversion.field("activation").is(it as usize));
        let mut wire = |part: &str, value: Net| m.wire(&format!("{name}_{part}"), value);
        let squares = wire("squares", among(&[step::VARIANCE, step::DEVIATION]));
        let closes =
            wire("closes", segment.field("ends_row") & among(&[step::MEAN, step::DEVIATION, step::RECIPROCAL]));
        let (finds_maximum, uses_factor) = (among(&[step::MAXIMUM]), wire("uses_factor", &layer_norm | &softmax));
        Self {
            set: wire("set", segment.field("set") | conversion.field("stat_id").resize(segment.field("set").width())),
            adds: step.any() & !&finds_maximum,
            counts: among(&[step::SUM, step::MEAN]) | &squares,
            clears: &closes | (from_sums & !step.any()),
            uses_mean: wire("uses_mean", layer_norm | &squares),
            uses_top: wire("uses_top", softmax | among(&[step::EXPONENTIALS, step::RECIPROCAL])),
            is_computed: step.any() | &uses_factor | &gelu,
            is_gelu: gelu,
            closes,
            finds_maximum,
            uses_factor,
            squares,
        }
    }
}

/// Takes a row `x` with its `tap` in every cycle that is `valid`, and gives it back as `y`, with the `y_scale` that
/// turns it into elements. Rows that need no function pass by the lanes, and take as long.
///
/// It cannot stall. So it is shown the `next` tap before that is read, and `holds` it while it needs a statistic that
/// an earlier one has yet to give. `issues` says that the tap goes.
#[docs_const]
pub fn normalizer(config: &Config) -> Pipelined {
    let mut m = Module::new("normalizer").documented(NORMALIZER_DOCS);
    let Widths { sum, sums, .. } = Widths::new(config);
    let layout = extended_layout::<Conversion>(Layout::of::<Tap>(), Some("conversion"));
    let (next, issues) = (m.input("next", layout.clone()), m.input("issues", 1));
    let (valid, tap, x) = (m.input("valid", 1), m.input("tap", layout), m.input("x", sums));
    let known = Statistics::from(m.instance("statistics", statistics(config)));

    let (role, unit) = (Role::of(&mut m, "entering", &tap), row_function(config));
    let lanes = m.instance("lanes", unit.module);
    let enable = clock_enable(&mut m, "function", &(&valid & &role.is_computed), unit.latency);
    m.drive(&known.read_set, &role.set);
    let reference = role.uses_mean.mux(&known.mean, role.uses_top.mux(&known.top, Net::zero(sum)));
    let inputs = [("enable", enable), ("x", x.clone()), ("reference", reference), ("squares", role.squares)];
    let functions = [("is_gelu", role.is_gelu), ("is_exponential", role.uses_top)];
    let constants = ["qb", "qc", "qln2", "qln2_inv"].map(|name| (name, tap.field("conversion").field(name)));
    for (name, value) in inputs.into_iter().chain(functions).chain(constants) {
        m.drive(&lanes[name], value);
    }

    let scale = role.uses_factor.mux(&known.factor, tap.field("segment").field("scale"));
    let passing = Net::record([("value", x), ("scale", scale), ("tap", tap)]);
    let (valid, passed) = sideband(&mut m, "passing", &valid, &passing, unit.latency);
    let (role, segment) = (Role::of(&mut m, "leaving", &passed.field("tap")), passed.field("tap").field("segment"));
    m.output("y", role.is_computed.mux(&lanes["y"], passed.field("value")));
    m.output("y_scale", passed.field("scale"));
    m.output("y_tap", passed.field("tap"));
    m.output("y_valid", &valid);
    let flags = [("adds", role.adds), ("counts", role.counts), ("closes", role.closes), ("clears", role.clears)];
    let rest = [("finds_maximum", role.finds_maximum), ("set", role.set)];
    let given = ["step", "columns", "scale"].map(|name| (name, segment.field(name)));
    m.drive(&known.valid, valid);
    m.drive(&known.terms, &lanes["y"]);
    m.drive(&known.update, record::<Update>(&[&flags[..], &rest, &given].concat()));

    let role = Role::of(&mut m, "waiting", &next);
    let closing = (0..STATISTICS_SETS as usize).map(|set| {
        let (is_closing, starts) =
            (m.state_reset(&format!("is_closing_{set}"), 1), &issues & &role.closes & role.set.is(set));
        m.update(&is_closing, &starts | (&known.closed & known.closed_set.is(set)), starts.clone());
        is_closing
    });
    let is_closing = role.set.select(&closing.collect::<Vec<_>>());
    let in_flight = width_for(3 + unit.latency + config.dim.ilog2() as usize);
    let maxima =
        up_down_counter(&mut m, "maxima_in_flight", in_flight, issues & role.finds_maximum, known.found_maximum);
    m.output(
        "holds",
        (is_closing & (role.closes | role.uses_mean | role.uses_factor)) | (maxima.any() & role.uses_top),
    );
    Pipelined { module: m.into(), latency: unit.latency }
}
