//! From a convolution's transfer to its matrix rows.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Layout, Module, Net};

use super::walkers::one_job_at_a_time;
use crate::axis::{AxisPorts, axis, nest};
use crate::job::{Row, Transfer, Word};
use crate::record::changed;
use crate::stream::{sink, source};

/// Which engine a walker serves. Only a load pads and packs, and only a store pools.
#[derive(Clone, Copy)]
pub enum Direction {
    Load,
    Store,
}

/// Gives the pixels of an image as matrix rows, one a cycle, with a cycle between images.
///
/// In a load, padding becomes rows of zeros, and a line that is packed goes from its last local row to its first. In a
/// store that pools, each pixel has the first local row of its plane. Only a pixel of the same line continues another.
#[docs_const]
pub fn image_walker(direction: Direction, job: Layout) -> Module {
    let name = match direction {
        Direction::Load => "load_image_walker",
        Direction::Store => "store_image_walker",
    };
    let mut m = Module::new(name).documented(IMAGE_WALKER_DOCS);
    let (jobs, rows) = (sink(&mut m, "jobs", job), source(&mut m, "rows", Layout::of::<Transfer>()));
    let job = m.reg_when("job", jobs.fires(), &jobs.data);
    let image = job.field("image");
    let [planes, lines, pixels] =
        ["planes", "lines", "pixels"].map(|name| axis(&mut m, name, image.field(name), &Net::flag(true)));
    let ends_job = nest(&mut m, &rows.fires(), &[&planes, &lines, &pixels]);
    one_job_at_a_time(&mut m, &jobs, &rows, &ends_job);

    let (one, none) = (Net::literal(1, Row::BITS), Net::zero(Row::BITS));
    let mut changes = vec![("ends_job", ends_job)];
    let mut is_continued = job.field("is_continued") & !&pixels.is_last;
    let ([line_stride, pixel_stride], [line_rows, pixel_rows]) = match direction {
        Direction::Load => {
            let (line, _) = is_real(&mut m, &image, "lines", &lines);
            let (pixel, is_last_real) = is_real(&mut m, &image, "pixels", &pixels);
            is_continued = is_continued & &line & &pixel & !is_last_real;
            changes.extend([("local_only", !(&line & &pixel)), ("packs", job.field("packs") & !&pixels.is_first)]);
            let stride = |is_real: Net, name| is_real.mux(job.field(name), Net::zero(Word::BITS));
            let pixel_rows = job.field("packs").mux(!none, one);
            ([stride(line, "strip_stride"), stride(pixel, "row_stride")], [image.field("pixels"), pixel_rows])
        }
        Direction::Store => {
            changes.extend([("ends_strip", pixels.is_last.clone()), ("ends_plane", &pixels.is_last & &lines.is_last)]);
            let pools = job.field("pooling").field("stride").any();
            let rows = [image.field("pixels"), one].map(|rows| pools.mux(&none, rows));
            ([job.field("strip_stride"), job.field("row_stride")], rows)
        }
    };
    changes.push(("is_continued", is_continued));
    let places = [
        ("address", [image.field("plane_stride"), line_stride, pixel_stride]),
        ("row", [image.field("plane_rows"), line_rows, pixel_rows]),
    ];
    for (place, increments) in places {
        let axes = [("plane", &planes), ("line", &lines), ("pixel", &pixels)].into_iter().zip(increments);
        let follow = |start, ((name, axis), increment): ((&str, &AxisPorts), Net)| {
            axis.follow(&mut m, &format!("{name}_{place}"), start, increment)
        };
        changes.push((place, axes.fold(job.field(place), follow)));
    }
    m.drive(&rows.data, changed::<Transfer>(&job, &changes));
    m
}

/// Whether the present one of the `lines` or `pixels` lies in main memory, and whether it is the last that does.
fn is_real(m: &mut Module, image: &Net, name: &str, axis: &AxisPorts) -> (Net, Net) {
    // Those before the first real one have negative numbers, which compare as large.
    let start = -image.field(&format!("{name}_before")).resize(Row::BITS);
    let number = axis.follow(m, &format!("{name}_number"), start, Net::flag(true));
    let count = image.field(&format!("real_{name}"));
    (m.wire(&format!("{name}_is_real"), number.less(&count)), (number + Net::literal(1, Row::BITS)).equals(count))
}
