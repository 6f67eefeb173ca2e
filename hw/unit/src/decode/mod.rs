//! From commands to jobs.
//!
//! The command at the head of the queue is shown to every decoder at once, and stays there until it is dealt with.
//! Whatever it needs of the settings is copied into its jobs, so a later CONFIG cannot reach work that is in flight.

pub mod arithmetic;
pub mod compute;
pub mod conversion;
pub mod convolution;
pub mod dispatch;
pub mod head;
pub mod loop_matrices;
pub mod loop_plan;
pub mod loop_sizes;
pub mod loop_slots;
pub mod loop_stages;
pub mod moves;
pub mod settings;

use warpmesh_hdl::{Bundle, Layout, Module, Net, Ports, ports};
use warpmesh_isa::{Config, Opcode};

use self::compute::ComputeDecoder;
use self::conversion::ConversionDecoder;
use self::convolution::{ConvolutionDecoder, convolution_decoder};
use self::dispatch::Dispatcher;
use self::loop_matrices::{LoopMatrices, loop_matrices};
use self::loop_plan::LoopPlanner;
use self::loop_sizes::LoopSizer;
use self::loop_slots::LoopSlots;
use self::loop_stages::LoopStages;
use self::moves::MoveDecoder;
use self::settings::Settings;
use crate::control::{Wired, code};
use crate::job::{Footprint, converts};
use crate::record::extended;
use crate::stream::{Stream, source};

ports! {
    /// The ports of the [`decoder`].
    pub struct Decoder {
        commands: Stream, jobs: Stream, transfer, product, conversion: Option<Net>, is_of_loop, is_of_mvout,
        refusal: Bundle,
    }
}

/// Takes `commands`, and gives `jobs`: a stream of footprints with the `transfer` or `product` beside it, and
/// whether it `is_of_loop` or `is_of_mvout`. `refusal` reports a command that breaks a rule.
///
/// A command that only sets something takes two cycles, one that makes a job five, a LOOP_WS ten or more, and a
/// LOOP_CONV_WS about sixty. A LOOP_WS also waits until new bounds are multiplied out. While `jobs` is stalled, the
/// next command that makes a job waits at the head, and so do all behind it.
#[docs_const]
pub fn decoder(config: &Config) -> Module {
    let mut m = Module::new("decoder").documented(DECODER_DOCS);
    let dispatcher = Dispatcher::new(config).instance(&mut m, "dispatcher");
    let settings = Settings::new(config).instance(&mut m, "settings");
    let moves = MoveDecoder::new(config).instance(&mut m, "moves");
    let compute = ComputeDecoder::new(config).instance(&mut m, "compute");
    let slots = LoopSlots::new(config).instance(&mut m, "slots");
    let matrices = LoopMatrices::from(m.instance("matrices", loop_matrices()));
    let sizer = LoopSizer::new(config).instance(&mut m, "sizer");
    let planner = LoopPlanner::new(config).instance(&mut m, "planner");
    let stages = LoopStages::new(config).instance(&mut m, "stages");

    let shown = dispatcher.bundle();
    for head in [&settings.head, &moves.head, &compute.head, &slots.head, &planner.head, &stages.head] {
        m.join(&shown.group("head"), head);
    }
    for current in [&moves.current, &compute.current, &planner.current, &stages.current] {
        m.join(&settings.bundle().group("current"), current);
    }
    for slot_values in [&sizer.slot_values, &planner.slot_values, &stages.slot_values] {
        m.drive(slot_values, &slots.slot_values);
    }
    m.drive(&settings.chosen, &moves.chosen | &stages.matrix);
    m.drive(&matrices.applies, &dispatcher.head_applies);
    m.drive(&matrices.number, &dispatcher.head_number);
    m.drive(&matrices.operands, &dispatcher.head_operands);
    m.drive(&matrices.is_second, &slots.is_second);
    m.drive(&matrices.matrix, &stages.matrix);
    m.drive(&stages.address, &matrices.address);
    m.drive(&stages.stride, &matrices.stride);
    m.drive(&planner.tiles, &sizer.rows);
    m.drive(&stages.plan, &planner.plan);
    let holds_loop = m.reg_reset("holds_loop", &planner.selected);
    m.drive(&stages.selected, holds_loop);
    m.drive(&stages.advance, &dispatcher.advance);
    m.drive(&compute.dataflow_changes, &settings.dataflow_changes);
    let convolution = config.features.convolution.then(|| {
        let it = ConvolutionDecoder::from(m.instance("convolution", convolution_decoder(config)));
        m.join(&shown.group("head"), &it.head);
        m.drive(&it.execute, &settings.current_execute);
        m.drive(&it.store, &settings.current_store);
        m.drive(&it.preload_waits, &compute.preload_waits);
        m.drive(&it.advance, &dispatcher.advance);
        it
    });

    // A decoder that the command is not for gives zeros.
    let or =
        |others: Net, port: fn(&ConvolutionDecoder) -> &Net| convolution.iter().map(port).fold(others, |a, b| a | b);
    m.drive(&compute.loop_computes, or(planner.computes.clone(), |it| &it.computes));
    m.drive(&dispatcher.is_planning, or(&planner.selected & &sizer.is_busy, |it| &it.is_planning));
    let mut selected = or(&moves.selected | &compute.selected | &planner.selected, |it| &it.selected);
    let mut job_violation = or(&moves.violation | &compute.violation | &planner.violation, |it| &it.violation);
    let mut config_violation = settings.violation.clone();
    let mut footprint = or(&moves.footprint | &compute.footprint | &stages.footprint, |it| &it.footprint);
    let mut transfer = or(&moves.transfer | &stages.transfer, |it| &it.transfer);
    let mut beside = Vec::new();
    if converts(config) {
        let it = ConversionDecoder::new(config).instance(&mut m, "conversions");
        m.join(&shown.group("head"), &it.head);
        m.drive(&it.sum_store, or(&moves.sum_store | &planner.sum_store, |it| &it.sum_store));
        let first = m.wire("first_violation", job_violation);
        job_violation = first.any().mux(&first, &it.job_violation);
        (selected, config_violation) = (selected | it.selected, config_violation | it.config_violation);
        (footprint, transfer) = (footprint | it.footprint, transfer | it.transfer);
        beside.push(("conversion", it.conversion));
    }
    m.drive(&dispatcher.selected, selected);
    m.drive(&dispatcher.job_violation, job_violation);
    m.drive(&dispatcher.config_violation, config_violation);
    m.drive(&dispatcher.stage_is_skipped, or(stages.is_skipped, |it| &it.is_skipped));
    m.drive(&dispatcher.stages_follow, or(stages.more_follow, |it| &it.more_follow));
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
    m.update(&jobs.data, &takes, footprint);
    let mut product = or(compute.product | stages.product, |it| &it.product);
    if let Some(it) = &convolution {
        (transfer, product) = (extended(&transfer, "image", &it.image), extended(&product, "convolution", &it.loops));
    }
    let is_of_loop = or(planner.selected, |it| &it.selected);
    let is_of_mvout = dispatcher.head_number.equals(code(Opcode::Mvout, dispatcher.head_number.width()));
    beside.extend([
        ("transfer", transfer),
        ("product", product),
        ("is_of_loop", is_of_loop),
        ("is_of_mvout", is_of_mvout),
    ]);
    for (name, job) in beside {
        let register = m.declare_output(name, job.layout());
        m.update(&register, &takes, job);
    }
    m
}
