//! From a convolution to its blocks.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Layout, Module, Net, ports};
use warpmesh_isa::Config;

use crate::axis::{AxisPorts, axis, nest};
use crate::job::{Count, Product, Row, product_layout};
use crate::record::changed;
use crate::stream::{Stream, sink, source};

ports! {
    /// The ports of the [`convolution_walker`].
    pub struct ConvolutionWalker { jobs: Stream, products: Stream }
}

/// Gives a convolution as `products` of one block, one a cycle. Other `jobs` pass through within the cycle.
///
/// The four outer loops choose a block of weights: by output channels, the kernel's rows, its columns, and input
/// channels. It stays in the array while the three inner loops take every pixel of the tile past it: by images, lines
/// and pixels. A block has up to DIM pixels of a line or, if the input is transposed, one pixel of up to DIM images.
///
/// Of a dilated input, a tap meets real pixels at every other output, and the rest are left out. If that leaves none,
/// the block is empty.
#[docs_const]
pub fn convolution_walker(config: &Config) -> Module {
    let mut m = Module::new("convolution_walker").documented(CONVOLUTION_WALKER_DOCS);
    let jobs = sink(&mut m, "jobs", product_layout(config));
    let products = source(&mut m, "products", Layout::of::<Product>());
    let is_convolution = jobs.data.field("convolution").field("is_present");
    let starts = m.wire("starts", jobs.fires() & &is_convolution);
    let job = m.reg_when("job", &starts, &jobs.data);
    let is_active = m.state_reset("is_active", 1);
    let advances = m.wire("advances", &is_active & &products.ready);

    let block = walk(&mut m, config, &job, &advances);
    m.update(&is_active, starts | (advances & !block.field("more_follow")), !&is_active);
    m.drive(&jobs.ready, !&is_active & (&is_convolution | &products.ready));
    m.drive(&products.valid, &is_active | (&jobs.valid & !is_convolution));
    m.drive(&products.data, is_active.mux(block, changed::<Product>(&jobs.data, &[])));
    m
}

/// Adds the seven loops, and returns the present block.
fn walk(m: &mut Module, config: &Config, job: &Net, advances: &Net) -> Net {
    let loops = job.field("convolution");
    let of = |name: &str| loops.field(name);
    let row = |value: Net| value.resize(Row::BITS);
    let [one, dim] = [1, config.dim].map(|it| Net::literal(it.into(), Count::BITS));
    let (is_transposed, is_dilated) = (job.field("transpose_a"), of("is_dilated"));

    let outputs = axis(m, "outputs", of("outputs"), &dim);
    let kernel_rows = axis(m, "kernel_rows", of("kernel_rows"), &one);
    let kernel_line = axis(m, "kernel_line", of("kernel_line"), &of("kernel_part"));
    let channels = axis(m, "channels", of("channels"), &dim);
    let odd_lines = kernel_rows.follow(m, "odd_lines", of("odd_lines"), of("alternates"));
    let odd_pixels = kernel_line.follow(m, "odd_pixels", of("odd_pixels"), of("alternates"));
    let images = axis(m, "images", of("images"), &is_transposed.mux(&dim, &one));
    let lines = axis(m, "lines", row(of("lines")) - row(odd_lines.clone()), &(&one << &is_dilated));
    let pixel_stride = is_transposed.mux(&one, &dim) << &is_dilated;
    let pixels = axis(m, "pixels", row(of("pixels")) - row(odd_pixels.clone()), &pixel_stride);
    let is_last = nest(m, advances, &[&outputs, &kernel_rows, &kernel_line, &channels, &images, &lines, &pixels]);

    let mut follow = |operand: &str, start: Net, path: Vec<(&str, &AxisPorts, Option<Net>)>| {
        path.into_iter().fold(start, |start, (name, axis, increment)| {
            let increment = increment.unwrap_or_else(|| of(&format!("{operand}_along_{name}")));
            axis.follow(m, &format!("{operand}_at_{name}"), start, increment)
        })
    };
    // From a tap that reaches the even outputs to one that reaches the odd, the first pixel is one further on.
    let further = |along: &str, is_odd: &Net, by: Net| {
        Some(of(&format!("a_along_{along}")) + (of("alternates") & !is_odd).mux(by, Net::zero(Row::BITS)))
    };
    let a_path = vec![
        ("kernel_rows", &kernel_rows, further("kernel_rows", &odd_lines, of("a_along_lines"))),
        ("kernel_line", &kernel_line, further("kernel_line", &odd_pixels, row(one))),
        ("channels", &channels, None),
        ("images", &images, None),
        ("lines", &lines, None),
        ("pixels", &pixels, None),
    ];
    let b_path = vec![
        ("outputs", &outputs, None),
        ("kernel_rows", &kernel_rows, None),
        ("kernel_line", &kernel_line, None),
        ("channels", &channels, None),
    ];
    let c_path = vec![
        ("images", &images, None),
        ("lines", &lines, Some(row(of("pixels")) << &is_dilated)),
        ("pixels", &pixels, Some(pixel_stride)),
    ];
    let (a_row, b_row) = (follow("a", job.field("a_row"), a_path), follow("b", job.field("b_row"), b_path));
    let c_first = follow("c", job.field("c_row"), vec![("outputs", &outputs, None)]);
    let c_row = follow("c", c_first + odd_lines.mux(row(of("pixels")), Net::zero(Row::BITS)) + row(odd_pixels), c_path);

    let depth = m.wire("depth", of("packs").mux(&kernel_line.size, &channels.size));
    let is_reached = m.wire("is_reached", lines.size.any() & pixels.size.any());
    let reached = (&pixels.size + is_dilated.resize(Count::BITS)) >> is_dilated;
    let rows = m.wire("rows", is_reached.mux(is_transposed.mux(&images.size, reached), Net::zero(Count::BITS)));
    let block = [
        ("a_row", a_row),
        ("a_rows", rows.clone()),
        ("a_columns", is_reached.mux(&depth, Net::zero(Count::BITS))),
        ("b_row", b_row),
        ("b_rows", depth),
        ("b_columns", outputs.size.clone()),
        ("c_row", c_row),
        ("c_rows", rows),
        ("c_columns", outputs.size),
        ("loads_weights", images.is_first & lines.is_first & pixels.is_first),
        ("more_follow", !is_last),
    ];
    m.wire("block", changed::<Product>(job, &block))
}
