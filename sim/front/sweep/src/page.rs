//! The results as one HTML page, which loads nothing. Its script adds to the plots and the table, but draws neither.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use warpmesh_library::Energy;

use crate::Table;
use crate::plot::Figure;
use crate::table::{Row, grouped};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src-elem 'unsafe-inline'";

impl Table {
    /// The plots, and the table beneath them.
    pub fn html(&self) -> String {
        let sections = self.sections();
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
                        "Rest the pointer on a mark to name it, or click it to go to its row." }
                    nav {
                        @for it in &sections { a href={ "#" (it.id) } { (it.title) } }
                        a href="#points" { "Points" }
                    }
                    @for it in &sections {
                        section id=(it.id) {
                            h2 { (it.title) }
                            p { (it.caption) }
                            @for it in &it.figures {
                                @if it.is_folded { details { summary { (it.title) } (figure(it)) } } @else { (figure(it)) }
                            }
                        }
                    }
                    section #points { h2 { "Points" } div.scroller { (self.table()) } }
                    script { (PreEscaped(SCRIPT)) }
                }
            }
        };
        page.into_string() + "\n"
    }

    fn table(&self) -> Markup {
        let is_synthesised = self.rows.iter().any(|row| row.point.synthesis.is_some());
        let area: &[&str] =
            if is_synthesised { &["Area", "LUTs", "DSPs", "Block RAMs", "MHz"] } else { &["Estimated area"] };
        html! { table {
            thead { tr {
                th.number { "#" } th { "Configuration" } th { "Workload" } th { "Engine" }
                @for name in ["Kernel cycles", "Utilisation", "Estimated µJ"].iter().chain(area) { th.number { (name) } }
                th { "Pareto front" } th { "Result" }
            } }
            tbody { @for it in &self.rows { (row(it)) } }
        } }
    }
}

fn figure(figure: &Figure) -> Markup {
    html! { figure {
        figcaption { h3 { (figure.title) } }
        div.legends { @for legend in &figure.legends { (legend.svg()) } }
        div.panels { @for column in &figure.columns { div { @for panel in column { div.panel { (panel.svg()) } } } } }
    } }
}

fn row(row: &Row) -> Markup {
    let Row { number, point, run, synthesised, failure, .. } = row;
    let energy = run.as_ref().and_then(|it| it.energy_pj);
    html! {
        tr.failed[failure.is_some()] id={ "point-" (number) } title=(point.run) {
            (cell(Some(*number as f64), |it| it.to_string()))
            td { (point.config) } td { (point.workload) } td { (point.given["engine"]) }
            (cell(run.as_ref().map(|it| it.kernel_cycles as f64), grouped))
            (cell(run.as_ref().map(|it| it.utilization), |it| format!("{:.1} %", 100.0 * it)))
            td.number data-value=[energy.map(|it| it.total)] title=[energy.as_ref().map(parts)] {
                @if let Some(it) = energy { (microjoules(it.total)) }
            }
            (cell(row.area(), grouped))
            @if point.synthesis.is_some() {
                @for count in [synthesised.luts, synthesised.dsps, synthesised.brams] {
                    (cell(count.map(|it| it as f64), grouped))
                }
                (cell(synthesised.fmax_mhz, |it| format!("{it:.1}")))
            }
            td { @if row.is_on_front == Some(true) { "yes" } }
            td.result { (failure.as_deref().unwrap_or("ok")) }
        }
    }
}

/// The table is sorted by the value, of which the text may be rounded.
fn cell(value: Option<f64>, text: fn(f64) -> String) -> Markup {
    html! { td.number data-value=[value] { @if let Some(it) = value { (text(it)) } } }
}

fn microjoules(picojoules: f64) -> String {
    format!("{:.2}", picojoules / 1e6)
}

fn parts(energy: &Energy) -> String {
    energy.parts().map(|(name, part)| format!("{name} {}", microjoules(part))).join(", ")
}
