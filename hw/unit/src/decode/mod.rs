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

use warpmesh_hdl::{Bundle, Layout, Module, Ports, ports};
use warpmesh_isa::Config;

use self::compute::ComputeDecoder;
use self::dispatch::Dispatcher;
use self::loop_plan::LoopPlanner;
use self::loop_slots::LoopSlots;
use self::loop_stages::LoopStages;
use self::moves::MoveDecoder;
use self::settings::Settings;
use crate::control::Wired;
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
    let dispatcher = Dispatcher::new(config).instance(&mut m, "dispatcher");
    let settings = Settings::new(config).instance(&mut m, "settings");
    let moves = MoveDecoder::new(config).instance(&mut m, "moves");
    let compute = ComputeDecoder::new(config).instance(&mut m, "compute");
    let slots = LoopSlots::new(config).instance(&mut m, "slots");
    let planner = LoopPlanner::new(config).instance(&mut m, "planner");
    let stages = LoopStages::new(config).instance(&mut m, "stages");

    let shown = dispatcher.bundle();
    for head in [&settings.head, &moves.head, &compute.head, &slots.head, &planner.head, &stages.head] {
        m.join(&shown.group("head"), head);
    }
    for current in [&moves.current, &compute.current, &planner.current, &stages.current] {
        m.join(&settings.bundle().group("current"), current);
    }
    m.drive(&planner.slot_values, &slots.slot_values);
    m.drive(&stages.slot_values, &slots.slot_values);
    m.drive(&stages.plan, &planner.plan);
    let holds_loop = m.reg_reset("holds_loop", &planner.selected);
    m.drive(&stages.selected, holds_loop);
    m.drive(&stages.advance, &dispatcher.advance);
    m.drive(&compute.dataflow_changes, &settings.dataflow_changes);
    m.drive(&compute.loop_computes, &planner.computes);

    // A decoder that the command is not for gives zeros.
    m.drive(&dispatcher.selected, &moves.selected | &compute.selected | &planner.selected);
    m.drive(&dispatcher.job_violation, &moves.violation | &compute.violation | &planner.violation);
    m.drive(&dispatcher.config_violation, &settings.violation);
    m.drive(&dispatcher.stage_is_skipped, &stages.is_skipped);
    m.drive(&dispatcher.stages_follow, &stages.more_follow);
    m.drive(&dispatcher.stage_is_marker, &stages.is_marker);
    m.expose("commands", &dispatcher.commands);
    m.expose("refusal", &shown.group("refusal"));

    // A job waits in registers, which take one every other cycle: faster than the tracker does.
    let jobs = source(&mut m, "jobs", Layout::of::<Footprint>());
    let takes = &dispatcher.job_valid & &dispatcher.job_ready;
    let is_held = m.state_reset("holds_job", 1);
    m.update(&is_held, !&is_held | &jobs.ready, &takes);
    m.drive(&jobs.valid, &is_held);
    m.drive(&dispatcher.job_ready, !is_held);
    m.update(&jobs.data, &takes, &moves.footprint | &compute.footprint | &stages.footprint);
    for (name, job) in [("transfer", moves.transfer | stages.transfer), ("product", compute.product | stages.product)] {
        let register = m.declare_output(name, job.layout());
        m.update(&register, &takes, job);
    }
    m
}
