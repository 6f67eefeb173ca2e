//! Several ways to take a transfer apart, side by side.

use warpmesh_hdl::{Module, Net, ports};

use crate::record::recast;
use crate::stream::{Stream, forward};

ports! {
    /// The ports of a walker. It takes a job only while it gives no rows.
    pub struct Walker { jobs: Stream, rows: Stream }
}

/// Gives each of `jobs` to the one of `others` whose flag is set, or else to `plain`, and returns the rows of all. Only
/// one walker is at work at a time.
pub fn share_jobs(m: &mut Module, jobs: &Stream, plain: &Walker, others: &[(Net, Walker)]) -> Stream {
    if others.is_empty() {
        forward(m, jobs, &plain.jobs);
        return plain.rows.clone();
    }
    let [valid, ready] = ["rows_valid", "rows_ready"].map(|name| m.declare(name, 1));
    let rows = Stream { valid, ready, data: m.declare("rows_data", plain.rows.data.layout()) };
    let is_plain = !Net::concat(others.iter().map(|it| &it.0)).any();
    let all: Vec<_> = others.iter().map(|(flag, walker)| (flag, walker)).chain([(&is_plain, plain)]).collect();
    m.drive(&jobs.ready, Net::concat(all.iter().map(|it| &it.1.jobs.ready)).all());
    m.drive(&rows.valid, Net::concat(all.iter().map(|it| &it.1.rows.valid)).any());
    let choose = |later, (_, it): &(Net, Walker)| it.rows.valid.mux(&it.rows.data, later);
    m.drive(&rows.data, others.iter().rfold(plain.rows.data.clone(), choose));
    for (is_chosen, walker) in all {
        m.drive(&walker.jobs.valid, jobs.fires() & is_chosen);
        m.drive(&walker.jobs.data, recast(&jobs.data, &walker.jobs.data.layout()));
        m.drive(&walker.rows.ready, &rows.ready);
    }
    rows
}

/// Gives a walker its handshakes: it takes a job, and offers rows until one that `ends_job` has moved.
pub fn one_job_at_a_time(m: &mut Module, jobs: &Stream, rows: &Stream, ends_job: &Net) {
    let is_active = m.state_reset("is_active", 1);
    m.update(&is_active, jobs.fires() | (rows.fires() & ends_job), !&is_active);
    m.drive(&jobs.ready, !&is_active);
    m.drive(&rows.valid, is_active);
}
