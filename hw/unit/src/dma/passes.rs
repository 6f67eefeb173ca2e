//! From the store of a loop that normalises to the passes over its rows.

use rust_hdl::prelude::Synth;
use warpmesh_hdl::{Layout, Module, Net};
use warpmesh_isa::Config;
use warpmesh_isa::map::{STATISTICS_SETS, step};

use super::walkers::one_job_at_a_time;
use crate::axis::{axis, nest};
use crate::job::{Count, Row, Transfer};
use crate::record::changed;
use crate::stream::{sink, source};

/// Gives each row of a transfer three times, one a cycle: with the job's `step`, with the step that closes the second
/// pass, and to be stored. A group of rows, each with a set of statistics, goes through one pass before the next, so
/// that a row's division runs under the passes of the others.
#[docs_const]
pub fn pass_walker(config: &Config) -> Module {
    let mut m = Module::new("pass_walker").documented(PASS_WALKER_DOCS);
    let layout = Layout::of::<Transfer>();
    let (jobs, rows) = (sink(&mut m, "jobs", layout.clone()), source(&mut m, "rows", layout));
    let job = m.reg_when("job", jobs.fires(), &jobs.data);
    let [one, three, sets] = [1, 3, STATISTICS_SETS].map(|it| Net::literal(it.into(), Count::BITS));
    let strips = axis(&mut m, "strips", job.field("strips"), &one);
    let groups =
        axis(&mut m, "groups", strips.is_last.mux(job.field("last_strip_rows"), job.field("strip_rows")), &sets);
    let passes = axis(&mut m, "passes", three, &one);
    let members = axis(&mut m, "members", groups.size.clone(), &one);
    let ends_job = nest(&mut m, &rows.fires(), &[&strips, &groups, &passes, &members]);
    one_job_at_a_time(&mut m, &jobs, &rows, &ends_job);

    // A strip takes as many local rows as it has columns, in whole blocks.
    let spare = Net::literal((config.dim - 1).into(), Row::BITS);
    let strip_rows = (job.field("columns") + &spare) & !spare;
    let mut follow = |name: &str, along_strips: Net, along_rows: Net| {
        let group = &along_rows << Net::literal(STATISTICS_SETS.ilog2().into(), Count::BITS);
        let place = strips.follow(&mut m, &format!("strip_{name}"), job.field(name), along_strips);
        let place = groups.follow(&mut m, &format!("group_{name}"), place, group);
        members.follow(&mut m, &format!("member_{name}"), place, along_rows)
    };
    let address = follow("address", job.field("strip_stride"), job.field("row_stride"));
    let row = follow("row", strip_rows, one);
    let set = members.follow(&mut m, "set", Net::zero(job.field("set").width()), Net::flag(true));

    let first = job.field("step");
    let code = |name: &str, value: u32| Net::constant(name, value.into(), first.width());
    let is_softmax = first.equals(code("step::MAXIMUM", step::MAXIMUM));
    let second = is_softmax.mux(code("step::RECIPROCAL", step::RECIPROCAL), code("step::DEVIATION", step::DEVIATION));
    let changes = [
        ("address", address),
        ("row", row),
        ("set", set),
        ("step", passes.is_first.mux(&first, passes.is_last.mux(Net::zero(first.width()), second))),
        ("local_only", !&passes.is_last),
        ("is_silent", !passes.is_last),
        ("ends_job", ends_job),
    ];
    m.drive(&rows.data, changed::<Transfer>(&job, &changes));
    m
}
