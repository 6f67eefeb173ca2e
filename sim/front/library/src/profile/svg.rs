//! A timeline as a picture of fixed width.
//!
//! Each column of a unit's track is a stack of its states in proportion, so a stall too short to see still shows as a
//! dent. A warp's track is too thin for that, and has the state that fills most of the column.

use std::io::{self, Write};

use quick_xml::escape::escape;

use super::track::{Counts, Track, most};
use super::{MESH, State, Timeline, Tracks, WARP};

const COLUMNS: usize = 760;
const LEFT: usize = 92;
const RIGHT: usize = LEFT + COLUMNS;
const WIDTH: usize = RIGHT + 98;
const MARGIN: usize = 14;

/// From one line of text to the next.
const LINE: usize = 20;
const GAP: usize = 4;
const MESH_HEIGHT: usize = 32;
const DMA_HEIGHT: usize = 16;
/// With the line that parts it from the next.
const WARP_HEIGHT: usize = 5;
/// A core's rows are made at least this high together, to have room for its name.
const CORE_HEIGHT: usize = 16;

/// Room for a letter in the widest of the common sans-serif fonts.
const LETTER: usize = 7;

/// Neighbouring layers differ.
const LAYER_COLOURS: [&str; 2] = ["#dbe4ee", "#b9c9dc"];

/// With more warps than this in all, the warps of a core share a row.
const MOST_WARP_ROWS: usize = 64;

const STYLE: &str = "text{font:12px sans-serif;fill:#24292f}.h{font-weight:bold}.q{fill:#57606a}\
                     .m{text-anchor:middle}path,rect{shape-rendering:crispEdges}";

impl Timeline {
    /// Draws it. `out` should be buffered.
    pub fn write_svg(&self, mut out: impl Write) -> io::Result<()> {
        let mut page = Page { body: String::new(), y: MARGIN };
        let title = format!("{}: {} cycles", self.title, with_commas(self.cycles));
        page.heading(&title);
        page.y += GAP;
        if !self.layers.is_empty() {
            self.draw_layers(&mut page);
        }
        for (cluster, tracks) in self.clusters.iter().enumerate() {
            if self.clusters.len() > 1 {
                page.heading(&self.cluster_name(cluster));
            }
            self.draw_cluster(&mut page, tracks);
        }
        page.axis(self.cycles);
        page.legend("mesh", MESH);
        page.legend("warps", WARP);

        let (height, body, title) = (page.y + MARGIN, page.body, escape(&title));
        let size = format!(r#"width="{WIDTH}" height="{height}""#);
        writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {height}" role="img">"#)?;
        writeln!(out, "<title>{title}</title>\n<style>{STYLE}</style>\n<rect {size} fill=\"#fff\"/>\n{body}</svg>")
    }

    /// Each has its name as a tooltip, and as text if that fits.
    fn draw_layers(&self, page: &mut Page) {
        page.text(MARGIN, LINE, "", "layers");
        let x = |cycle: u64| LEFT + (cycle as f64 / self.cycles.max(1) as f64 * COLUMNS as f64) as usize;
        for (layer, colour) in self.layers.iter().zip(LAYER_COLOURS.iter().cycle()) {
            let (left, name) = (x(layer.start), layer.name.escape_debug().to_string());
            let width = x(layer.start + layer.cycles) - left;
            let (outline, title) = (rectangle(left, page.y, width, LINE), escape(&name));
            page.body += &format!("<path fill=\"{colour}\" d=\"{outline}\"><title>{title}</title></path>\n");
            if LETTER * name.len() <= width {
                page.text(left + width / 2, LINE, "m", &name);
            }
        }
        page.y += LINE + GAP;
    }

    fn draw_cluster(&self, page: &mut Page, tracks: &Tracks) {
        for ((name, track), height) in
            tracks.named().zip([MESH_HEIGHT].into_iter().chain(std::iter::repeat(DMA_HEIGHT)))
        {
            let shown = track.states.iter().position(|it| !it.colour.is_empty()).expect("some state has a colour");
            let cycles: u64 = track.spans().iter().map(|span| span.counts[shown]).sum();
            let share =
                format!("{:.0}% {}", 100.0 * cycles as f64 / self.cycles.max(1) as f64, track.states[shown].name);
            page.text(RIGHT + 2 * GAP, height, "q", &share);
            page.text(MARGIN, height, "", &String::from_iter(name.escape_debug().take((LEFT - MARGIN) / LETTER)));
            page.row(std::slice::from_ref(track), height, stack);
            page.y += GAP;
        }
        page.y += GAP;
        let is_crowded = self.clusters.len() * tracks.warps.len() > MOST_WARP_ROWS;
        let rows = if is_crowded { 1 } else { self.warps_per_core };
        let height = WARP_HEIGHT.max(CORE_HEIGHT / rows);
        for (core, warps) in tracks.warps.chunks(self.warps_per_core).enumerate() {
            page.text(MARGIN, rows * height, "", &format!("core {core}"));
            let last = self.warps_per_core - 1;
            let label = if last == 0 { "warp 0".into() } else { format!("warps 0–{last}") };
            page.text(RIGHT + 2 * GAP, rows * height, "q", &label);
            if is_crowded {
                page.row(warps, height, stack);
            } else {
                for warp in warps.chunks(1) {
                    page.row(warp, height - 1, fill);
                    page.y += 1;
                }
            }
            page.y += GAP;
        }
    }
}

/// The height of each state in a column.
type Heights = [usize; WARP.len()];

fn stack(counts: &Counts, height: usize) -> Heights {
    let (total, mut below) = (counts.iter().sum::<u64>().max(1), 0);
    let level = |cycles: u64| (cycles as f64 / total as f64 * height as f64).round() as usize;
    counts.map(|cycles| {
        below += cycles;
        level(below) - level(below - cycles)
    })
}

fn fill(counts: &Counts, height: usize) -> Heights {
    std::array::from_fn(|state| if state == most(counts) && counts[state] > 0 { height } else { 0 })
}

/// A drawing that grows downwards.
struct Page {
    body: String,
    y: usize,
}

impl Page {
    /// Centres text on the next `height` pixels.
    fn text(&mut self, x: usize, height: usize, class: &str, text: &str) {
        let (y, text) = (self.y + height / 2 + 4, escape(text));
        self.body += &format!("<text x=\"{x}\" y=\"{y}\" class=\"{class}\">{text}</text>\n");
    }

    fn heading(&mut self, text: &str) {
        self.text(MARGIN, LINE, "h", text);
        self.y += LINE;
    }

    fn shape(&mut self, colour: &str, outline: &str) {
        if !outline.is_empty() {
            self.body += &format!("<path fill=\"{colour}\" d=\"{outline}\"/>\n");
        }
    }

    /// Draws the sum of `tracks`, with the first state that has a colour at the bottom.
    fn row(&mut self, tracks: &[Track], height: usize, divide: fn(&Counts, usize) -> Heights) {
        let mut columns = vec![Counts::default(); COLUMNS];
        tracks.iter().for_each(|track| track.spread(&mut columns));
        let columns: Vec<_> = columns.iter().map(|counts| divide(counts, height)).collect();
        self.shape("#f3f5f7", &rectangle(LEFT, self.y, COLUMNS, height));
        let mut tops = vec![self.y + height; COLUMNS];
        for (index, state) in tracks[0].states.iter().enumerate().filter(|it| !it.1.colour.is_empty()) {
            tops.iter_mut().zip(&columns).for_each(|(top, heights)| *top -= heights[index]);
            let bars: Vec<_> = tops.iter().zip(&columns).map(|(&top, heights)| (top, heights[index])).collect();
            let (mut outline, mut x) = (String::new(), LEFT);
            for run in bars.chunk_by(PartialEq::eq) {
                if let (top, height @ 1..) = run[0] {
                    outline += &rectangle(x, top, run.len(), height);
                }
                x += run.len();
            }
            self.shape(state.colour, &outline);
        }
        self.y += height;
    }

    fn axis(&mut self, cycles: u64) {
        let steps = (0..u64::MAX.ilog10()).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = steps.into_iter().find(|step| cycles / step < 8).unwrap_or(cycles);
        let mut outline = rectangle(LEFT, self.y, COLUMNS, 1);
        let top = self.y;
        self.y += GAP;
        self.text(MARGIN, LINE, "q", "cycle");
        for cycle in (0..=cycles / step).map(|tick| tick * step) {
            let x = LEFT + (cycle as f64 / cycles.max(1) as f64 * (COLUMNS - 1) as f64) as usize;
            outline += &rectangle(x, top, 1, GAP + 1);
            self.text(x, LINE, "q m", &with_commas(cycle));
        }
        self.shape("#57606a", &outline);
        self.y += LINE + GAP;
    }

    fn legend(&mut self, name: &str, states: &[State]) {
        self.text(MARGIN, LINE, "q", name);
        let mut x = LEFT;
        for State { name, colour } in states.iter().filter(|it| !it.colour.is_empty()) {
            self.shape(colour, &rectangle(x, self.y + 5, 10, 10));
            self.text(x + 15, LINE, "", name);
            x += 36 + LETTER * name.len();
        }
        self.y += LINE;
    }
}

fn rectangle(x: usize, y: usize, width: usize, height: usize) -> String {
    format!("M{x} {y}h{width}v{height}h-{width}z")
}

fn with_commas(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", with_commas(number / 1000), number % 1000) }
}
