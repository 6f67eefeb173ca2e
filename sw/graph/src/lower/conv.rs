//! Convolutions, with `wm_conv`.

use warpmesh_sw::conv::{Layer, Pool, Side};

use super::builder::{Builder, Refusal};
use super::product::Product;
use crate::call::{Argument, Call, Worker};
use crate::format::Format;
use crate::graph::{Conv, Pooling, TensorId, Window};
use crate::layout::{CHANNELS_LAST, Layout};

/// The order in which `wm_conv` wants the axes of the weights.
const OUTPUTS_LAST: [usize; 4] = [2, 3, 1, 0];

impl Builder<'_> {
    pub fn conv(&mut self, conv: &Conv, output: TensorId) -> Result<(), Refusal> {
        let kernels = &self.graph[conv.weights];
        let (&[batch, channels, height, width], outputs) = (&self.graph[conv.x].shape[..], kernels.shape[0]) else {
            return Err("its input is not a batch of images");
        };
        let weights =
            kernels.constant.as_ref().map(|it| Layout::row_major(&kernels.shape).transposed(&OUTPUTS_LAST).gather(it));
        let product = Product::new(self, [conv.x, conv.weights], weights, outputs, conv.epilogue);
        let product = product.ok_or("an int8 unit needs its operands to be quantised")?;
        let out = self.define(output, &CHANNELS_LAST);
        let pools = product.gives_elements(out.format);

        let [down, across] = conv.windows;
        let pool = conv.pool.filter(|_| pools).map(|it| [it.taps, it.stride, it.before].map(|it| it as u32));
        let layer = Layer {
            batch: batch as u32,
            down: side(height, down),
            across: side(width, across),
            channels: channels as u32,
            outputs: outputs as u32,
            groups: conv.groups as u32,
            pool: pool.map(|[size, stride, padding]| Pool { size, stride, padding }),
        };
        let mut call = describe(&layer);
        call.products.push([1, layer.pixels() as usize, outputs, layer.depth() as usize]);
        let mut x = self.view_as(conv.x, product.formats[0], &CHANNELS_LAST);
        match pixel_stride(&x.layout).filter(|_| x.format == product.formats[0]) {
            Some(stride) if stride == channels => {}
            Some(stride) => _ = call.set("input_stride", stride),
            None => x = self.copy(&x, product.formats[0], &CHANNELS_LAST)?,
        }
        let weights = match &product.weights {
            Some(plain) if layer.gains_by_merging(self.config) => {
                call.set("merged", true);
                self.vector(&layer.merge(self.config, plain, 0.0), self.element())
                    .with(Layout::row_major(&[plain.len()]))
            }
            Some(plain) => self.vector(plain, self.element()),
            None => self.arranged(conv.weights, product.formats[1], &OUTPUTS_LAST)?,
        };
        call.address("input", &x).address("weights", &weights);
        if let Some(quantization) =
            x.format.quantization().filter(|_| (down.before | down.after | across.before | across.after) != 0)
        {
            call.set("pad_value", quantization.zero_point);
        }
        let scratch = self.reserve(layer.scratch_elements(self.config) as usize * self.element().bytes());
        call.pass("scratch", Argument::Scratch(scratch));

        let Some(window) = conv.pool.filter(|_| !pools) else { return product.finish(self, call, "output", &out, 1) };
        let shape = [batch, outputs, down.outputs(height), across.outputs(width)];
        let unpooled = self.allocate(&shape, Format::Fp32, &CHANNELS_LAST);
        product.finish(self, call, "output", &unpooled, 1)?;
        self.pool(&unpooled, Pooling::Max, [window; 2], &out)
    }
}

/// The elements from one pixel to the next, if these are some neighbouring channels of NHWC images.
fn pixel_stride(images: &Layout) -> Option<usize> {
    let channels = images.shape[1];
    let pixels = images.transposed(&CHANNELS_LAST).reshaped(&[images.elements() / channels, channels])?;
    match pixels.strides[..] {
        [0, 1] if pixels.shape[0] == 1 => Some(channels),
        [stride, step] if stride >= channels as isize && (step == 1 || channels == 1) => Some(stride as usize),
        _ => None,
    }
}

fn side(inputs: usize, Window { taps, stride, dilation, before, after }: Window) -> Side {
    let [inputs, taps, stride, dilation, before, after] =
        [inputs, taps, stride, dilation, before, after].map(|it| it as u32);
    Side { inputs, taps, stride, dilation, before, after }
}

/// A call with a layer's sizes.
fn describe(layer: &Layer) -> Call {
    let (mut call, sides) = (Call::new("conv", Worker::Both), [layer.down, layer.across]);
    call.set("batch", layer.batch).set("height", layer.down.inputs).set("width", layer.across.inputs);
    call.set("channels", layer.channels).set("outputs", layer.outputs).set("groups", layer.groups);
    call.list("kernel", sides.map(|it| it.taps)).list("stride", sides.map(|it| it.stride));
    call.list("dilation", sides.map(|it| it.dilation));
    call.list("before", sides.map(|it| it.before)).list("after", sides.map(|it| it.after));
    if let Some(Pool { size, stride, padding }) = layer.pool {
        call.list("pool", [size, stride, padding]);
    }
    call
}
