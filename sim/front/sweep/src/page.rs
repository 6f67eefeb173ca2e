//! The results as one HTML page, which has no script and loads nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use plotters::style::RGBColor;
use warpmesh_library::Energy;

use crate::Table;
use crate::plot::Plot;
use crate::table::Row;

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

impl Table {
    /// The plots, and the table beneath them.
    pub fn html(&self) -> String {
        let has_area = self.rows.iter().any(|row| row.point.synthesis.is_some());
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.name) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    h1 { (self.name) }
                    p { "Points: " (self.rows.len()) ". Failed: " (self.failures().count()) ". "
                        "A number in a plot is that of a row in the table." }
                    @for plot in self.plots() { (figure(&plot)) }
                    h2 { "Points" }
                    table {
                        thead { tr {
                            th.number { "#" } th { "Configuration" } th { "Workload" } th { "Engine" }
                            th.number { "Kernel cycles" } th.number { "Utilisation" }
                            th.number { "Estimated µJ" }
                            @if has_area { @for name in ["LUTs", "DSPs", "Block RAMs", "MHz"] { th.number { (name) } } }
                            th { "Result" }
                        } }
                        tbody { @for it in &self.rows { (row(it, has_area)) } }
                    }
                }
            }
        };
        page.into_string() + "\n"
    }
}

fn figure(plot: &Plot) -> Markup {
    html! {
        h2 { (plot.title) }
        @if plot.series.is_empty() {
            p { "No point has these figures." }
        } @else {
            figure {
                div role="img" aria-label=(plot.title) { (PreEscaped(plot.svg())) }
                ul.legend { @for series in &plot.series {
                    @let RGBColor(red, green, blue) = series.colour;
                    li { span.swatch.hollow[series.is_hollow] style={ "color: rgb(" (red) "," (green) "," (blue) ")" } {} (series.name) }
                } }
                figcaption { (plot.caption) }
            }
        }
    }
}

fn row(Row { number, point, run, area, failure, .. }: &Row, has_area: bool) -> Markup {
    html! {
        tr.failed[failure.is_some()] title=(point.run) {
            td.number { (number) } td { (point.config) } td { (point.workload) } td { (point.given["engine"]) }
            td.number { @if let Some(run) = run { (run.kernel_cycles) } }
            td.number { @if let Some(run) = run { (format!("{:.1} %", 100.0 * run.utilization)) } }
            @let energy = run.as_ref().and_then(|it| it.energy_pj);
            td.number title=[energy.as_ref().map(parts)] { @if let Some(it) = energy { (microjoules(it.total)) } }
            @if has_area {
                @for count in [area.luts, area.dsps, area.brams] { td.number { @if let Some(it) = count { (it) } } }
                td.number { @if let Some(it) = area.fmax_mhz { (format!("{it:.1}")) } }
            }
            td.result { (failure.as_deref().unwrap_or("ok")) }
        }
    }
}

fn microjoules(picojoules: f64) -> String {
    format!("{:.2}", picojoules / 1e6)
}

fn parts(energy: &Energy) -> String {
    energy.parts().map(|(name, part)| format!("{name} {}", microjoules(part))).join(", ")
}
