//! LOOP_CONV_WS. Its fields ([`layer`]) are multiplied out ([`sizes`]) and checked ([`rules`]), and then each of its
//! stages ([`stages`]) becomes one job ([`jobs`]). As with LOOP_WS, the engines walk those themselves.

mod jobs;
mod layer;
mod rules;
mod sizes;
mod stages;

use warpmesh_hdl::{Bundle, Layout, Module, Net, ports};
use warpmesh_isa::Config;

use self::layer::Layer;
use self::sizes::Sizes;
use self::stages::ConvolutionStages;
use super::head::SumStore;
use super::settings::{ExecuteState, StoreState};
use crate::control::Wired;
use crate::record::record;

ports! {
    /// The ports of the [`convolution_decoder`].
    pub struct ConvolutionDecoder {
        head: Bundle, execute, store, preload_waits, advance, selected, is_planning, violation, is_skipped, more_follow,
        computes, footprint, transfer, image, product, loops, sum_store,
    }
}

/// Keeps what a convolution's six CONFIGs set, and offers each stage of a LOOP_CONV_WS as a job: a `transfer` with its
/// `image`, or a `product` with its `loops`. Outputs are right once `is_planning` is clear, and are zeros for any other
/// command.
///
/// Cost: one 32 × 20 multiplier, which works out a loop's 24 products in 48 cycles, and a register for each.
#[docs_const]
pub fn convolution_decoder(config: &Config) -> Module {
    let mut m = Module::new("convolution_decoder").documented(CONVOLUTION_DECODER_DOCS);
    let stages = ConvolutionStages::new(config).instance(&mut m, "stages");
    m.expose("head", &stages.head);
    let (execute, store) =
        (m.input("execute", Layout::of::<ExecuteState>()), m.input("store", Layout::of::<StoreState>()));
    let (preload_waits, advance) = (m.input("preload_waits", 1), m.input("advance", 1));

    let layer = Layer::new(&mut m, &stages.head);
    let sizes = Sizes::new(&mut m, config, &layer, &stages.selected, &stages.head["leaves"]);
    let violation = rules::violation(config, &layer, &sizes, &execute, &store, &preload_waits);
    m.output("violation", stages.selected.mux(&violation, Net::zero(violation.width())));
    m.output("is_planning", &sizes.is_planning);

    m.drive(&stages.advance, advance);
    m.drive(&stages.has_input, layer.input_address.any());
    m.drive(&stages.has_weights, layer.weights_address.any());
    m.drive(&stages.has_bias, layer.bias_address.any());
    m.drive(&stages.has_output, layer.output_address.any());
    m.output("selected", &stages.selected);
    m.output("is_skipped", &stages.is_skipped);
    m.output("more_follow", &stages.more_follow);
    m.output("computes", &stages.selected & &stages.head["applies"]);
    let sum_store = record::<SumStore>(&[
        ("columns", layer.pochs.clone()),
        ("activation", layer.activation.clone()),
        ("overrides", !&layer.no_pool),
        ("converts", Net::flag(true)),
        ("is_indirect", Net::flag(true)),
    ]);
    m.output("sum_store", (&stages.selected & layer.output_address.any()).mux(sum_store, record::<SumStore>(&[])));
    jobs::add(&mut m, config, &layer, &sizes, &stages, &store);
    m
}
