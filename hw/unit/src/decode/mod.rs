//! From commands to jobs.
//!
//! The command at the head of the queue is shown to every decoder at once, and stays there until it is dealt with.
//! Whatever it needs of the settings is copied into its jobs, so a later CONFIG cannot reach work that is in flight.

pub mod compute;
pub mod dispatch;
pub mod head;
pub mod loop_plan;
pub mod loop_slots;
pub mod loop_stages;
pub mod moves;
pub mod settings;

use documented::Documented;
use warpmesh_hdl::{Bundle, Layout, Module, ports};
use warpmesh_isa::Config;

use self::compute::{ComputeDecoder, Tile};
use self::dispatch::Dispatcher;
use self::loop_plan::LoopPlanner;
use self::loop_slots::LoopSlots;
use self::loop_stages::LoopStages;
use self::moves::MoveDecoder;
use self::settings::Settings;
use crate::control::control;
use crate::job::Footprint;
use crate::stream::{Stream, source};

ports! {
    /// The ports of the [`decoder`].
    pub struct Decoder { commands: Stream, jobs: Stream, transfer, product, refusal: Bundle }
}

/// Takes `commands`, and gives `jobs`: a stream of footprints with the `transfer` or `product` beside it. `refusal`
/// reports a command that breaks a rule.
///
/// A command that only sets something takes two cycles, one that makes a job five, and a LOOP_WS ten or more. While
/// `jobs` is stalled, the next command that makes a job waits at the head, and so do all behind it.
#[docs_const]
pub fn decoder(config: &Config) -> Module {
    let mut m = Module::new("decoder").documented(DECODER_DOCS);
    let dispatcher = m.instance("dispatcher", control("dispatcher", Dispatcher::new(config)));
    let settings = m.instance("settings", control("settings", Settings::new(config)));
    let moves = m.instance("moves", control("move_decoder", MoveDecoder::new(config)));
    let compute = m.instance(
        "compute",
        control("compute_decoder", ComputeDecoder::new(config)).with_parts_documented("tile", Tile::DOCS),
    );
    let slots = m.instance("slots", control("loop_slots", LoopSlots::new(config)));
    let planner = m.instance("planner", control("loop_planner", LoopPlanner::new(config)));
    let stages = m.instance("stages", control("loop_stages", LoopStages::new(config)));

    let mut share = |from: &Bundle, group: &str, to: &[&Bundle]| {
        to.iter().for_each(|block| m.join(&from.group(group), &block.group(group)));
    };
    share(&dispatcher, "head", &[&settings, &moves, &compute, &slots, &planner, &stages]);
    share(&settings, "current", &[&moves, &compute, &planner, &stages]);
    share(&slots, "slot", &[&planner, &stages]);
    m.drive(&stages["plan"], &planner["plan"]);
    let holds_loop = m.reg_reset("holds_loop", &planner["selected"]);
    m.drive(&stages["selected"], holds_loop);
    m.drive(&stages["advance"], &dispatcher["advance"]);
    m.drive(&compute["dataflow_changes"], &settings["dataflow_changes"]);
    m.drive(&compute["loop_computes"], &planner["computes"]);

    // A decoder that the command is not for gives zeros.
    m.drive(&dispatcher["selected"], Bundle::merge("selected", [&moves, &compute, &planner]));
    m.drive(&dispatcher["job_violation"], Bundle::merge("violation", [&moves, &compute, &planner]));
    m.drive(&dispatcher["config_violation"], &settings["violation"]);
    m.drive(&dispatcher["stage_is_skipped"], &stages["is_skipped"]);
    m.drive(&dispatcher["stages_follow"], &stages["more_follow"]);
    m.drive(&dispatcher["stage_is_marker"], &stages["is_marker"]);
    for group in ["commands", "refusal"] {
        m.expose(group, &dispatcher.group(group));
    }

    // A job waits in registers, which take one every other cycle: faster than the tracker does.
    let (jobs, offer) = (source(&mut m, "jobs", Layout::of::<Footprint>()), dispatcher.group("job"));
    let takes = &offer["valid"] & &offer["ready"];
    let is_held = m.state_reset("holds_job", 1);
    m.update(&is_held, !&is_held | &jobs.ready, &takes);
    m.drive(&jobs.valid, &is_held);
    m.drive(&offer["ready"], !is_held);
    m.update(&jobs.data, &takes, Bundle::merge("footprint", [&moves, &compute, &stages]));
    for (name, single) in [("transfer", &moves), ("product", &compute)] {
        let register = m.declare_output(name, single[name].layout());
        m.update(&register, &takes, Bundle::merge(name, [single, &stages]));
    }
    m
}
