//! One pair of axes with what is on them, as SVG.

use maud::{Markup, html};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::look::{
    self, BOLD_CHARACTER, CHARACTER, Canvas, Drawn, INK, Look, Spot, TEXT, elide, fine, font, width, write,
};

/// In pixels.
const TITLE_LINE: f64 = 14.0;
const BELOW: f64 = 36.0;
const MARGIN: f64 = 8.0;
const RIGHT: f64 = 14.0;

/// Of marks that are nearer to each other than this, only the uppermost gets a number.
const NEAREST_NUMBERED: f64 = 12.0;

const MOST_TITLE_LINES: usize = 3;

/// In characters.
const LONGEST_TICK: usize = 26;
const SHORTEST_CUT: usize = 11;

pub type Xy = (f64, f64);

pub struct Panel {
    pub title: String,
    /// In pixels, without the title.
    pub size: Xy,
    pub x: Axis,
    pub y: Axis,
    pub lines: Vec<(Vec<Xy>, RGBAColor)>,
    /// The later lie over the earlier.
    pub marks: Vec<Mark>,
    pub bars: Vec<Bar>,
}

pub struct Mark {
    pub at: Xy,
    pub look: Look,
    /// The number of its row.
    pub point: usize,
    /// That number stands beside it, if there is room.
    pub is_numbered: bool,
}

pub struct Bar {
    /// The upper left and the lower right.
    pub corners: [Xy; 2],
    pub colour: RGBColor,
    pub point: usize,
    /// What the pointer shows beside the point.
    pub note: String,
}

impl Panel {
    pub fn new(title: &str, size: Xy, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), size, x, y, lines: Vec::new(), marks: Vec::new(), bars: Vec::new() }
    }

    /// Makes a panel as high as it must be for so many pixels between its margins.
    pub fn height_for(pixels: f64) -> f64 {
        pixels + BELOW + MARGIN
    }

    pub fn svg(&self) -> Markup {
        let title = wrap(&self.title, ((self.size.0 - MARGIN) / BOLD_CHARACTER) as usize);
        let above = MARGIN + TITLE_LINE * title.len() as f64;
        let label = format!("{}: {} against {}", self.title, self.y.title, self.x.title);
        look::svg("plot", label.trim_start_matches(": "), (self.size.0, self.size.1 + above - MARGIN), |canvas| {
            for (at, line) in title.iter().enumerate() {
                let at = (fine(self.size.0 / 2.0), fine(MARGIN + TITLE_LINE * at as f64));
                write(canvas, line, at, HPos::Center, FontStyle::Bold)?;
            }
            self.draw(canvas, above)
        })
    }

    /// Returns what the pointer can rest on.
    fn draw(&self, canvas: &Canvas, above: f64) -> Drawn<Markup> {
        let (mut x, mut y) = (self.x.clone(), self.y.clone());
        for tick in x.ticks.iter_mut().chain(&mut y.ticks) {
            tick.1 = elide(&tick.1, LONGEST_TICK);
        }
        let left = CHARACTER * y.longest_tick().max(4) as f64 + if y.title.is_empty() { 10.0 } else { 26.0 };
        let each = (self.size.0 - left - RIGHT) / x.ticks.len().max(1) as f64;
        // Long names are shortened first, and only then are some left out.
        let most = (((each - 2.0) / CHARACTER) as usize).max(SHORTEST_CUT);
        x.ticks.iter_mut().for_each(|tick| tick.1 = elide(&tick.1, most));
        let step = ((CHARACTER * x.longest_tick() as f64 + 2.0) / each).ceil().max(1.0);
        x.ticks = x.ticks.into_iter().step_by(step as usize).collect();

        let mut builder = ChartBuilder::on(canvas);
        builder.margin_top(fine(above)).margin_right(fine(RIGHT)).margin_left(fine(2.0)).margin_bottom(fine(3.0));
        builder.x_label_area_size(fine(BELOW - 3.0)).y_label_area_size(fine(left));
        let mut chart = builder.build_cartesian_2d(x, y)?;
        let mut mesh = chart.configure_mesh();
        if self.x.is_named {
            mesh.disable_x_mesh();
        }
        if self.y.is_named {
            mesh.disable_y_mesh();
        }
        mesh.x_desc(elide(&self.x.title, (self.size.0 / CHARACTER) as usize - 10));
        if !self.y.title.is_empty() {
            mesh.y_desc(&self.y.title);
        }
        mesh.label_style(font(FontStyle::Normal)).set_all_tick_mark_size(fine(3.0));
        mesh.axis_style(INK.stroke_width(3)).bold_line_style(BLACK.mix(0.09).stroke_width(3)).draw()?;

        let spot = |at: &Xy| chart.backend_coord(at);
        for (places, colour) in &self.lines {
            canvas.draw(&PathElement::new(Vec::from_iter(places.iter().map(spot)), colour.stroke_width(5)))?;
        }
        let bars = Vec::from_iter(self.bars.iter().map(|bar| (bar, bar.corners.each_ref().map(spot))));
        for (bar, corners) in &bars {
            canvas.draw(&Rectangle::new(*corners, bar.colour.filled()))?;
        }
        let marks = Vec::from_iter(self.marks.iter().map(|mark| (mark, spot(&mark.at))));
        let radius = (9.0 / (marks.len() as f64).powf(0.28)).clamp(1.6, 4.0);
        for (mark, at) in &marks {
            mark.look.draw(canvas, *at, if mark.is_numbered { radius.max(3.4) } else { radius })?;
        }
        let (across, down) = chart.plotting_area().get_pixel_range();
        number(canvas, &marks, [(across.start, down.start), (across.end + fine(RIGHT), down.end)])?;

        Ok(html! { g.targets {
            @for (bar, [(left, top), (right, bottom)]) in &bars {
                rect x=(left) y=(top) width=(right - left) height=(bottom - top) data-point=(bar.point)
                    data-note=(bar.note) {}
            }
            @for (mark, (x, y)) in &marks { circle cx=(x) cy=(y) r=(fine(radius + 2.5)) data-point=(mark.point) {} }
        } })
    }
}

/// Puts each number where it is inside `frame`, covers no mark or number, and is nearest to its own mark.
fn number(canvas: &Canvas, marks: &[(&Mark, Spot)], frame: [Spot; 2]) -> Drawn {
    let around = |(x, y): Spot, (wide, high): Spot| [(x - wide, y - high), (x + wide, y + high)];
    let meet = |[a, b]: [Spot; 2], [c, d]: [Spot; 2]| a.0 < d.0 && c.0 < b.0 && a.1 < d.1 && c.1 < b.1;
    let distance = |a: Spot, b: Spot| (a.0 - b.0).pow(2) + (a.1 - b.1).pow(2);
    let numbered = Vec::from_iter(marks.iter().filter(|it| it.0.is_numbered));
    let mut taken = Vec::from_iter(marks.iter().map(|it| around(it.1, (fine(2.5), fine(2.5)))));
    let mut named = Vec::new();
    for (mark, own) in numbered.iter().rev() {
        if named.iter().any(|&it| distance(it, *own) < fine(NEAREST_NUMBERED).pow(2)) {
            continue;
        }
        let text = mark.point.to_string();
        let half = (fine(width(&text) / 2.0 + 1.0), fine(0.45 * TEXT));
        let sides = [(-1, 1), (1, -1), (1, 0), (-1, 0), (0, 1), (0, -1), (-1, -1), (1, 1)];
        let gap = |x: i32, y: i32| fine(if x * y == 0 { 5.5 } else { 3.0 });
        let places = sides.map(|(x, y)| (own.0 + x * (half.0 + gap(x, y)), own.1 + y * (half.1 + gap(x, y))));
        let is_free = |at: &Spot| {
            let [low, high] = around(*at, half);
            let is_inside = low.0 > frame[0].0 && low.1 > frame[0].1 && high.0 < frame[1].0 && high.1 < frame[1].1;
            is_inside
                && !taken.iter().any(|it| meet(*it, [low, high]))
                && numbered.iter().all(|it| 5 * distance(it.1, *at) >= 4 * distance(*own, *at))
        };
        if let Some(at) = places.into_iter().find(is_free) {
            taken.push(around(at, half));
            named.push(*own);
            write(canvas, &text, at, HPos::Center, FontStyle::Normal)?;
        }
    }
    Ok(())
}

/// Breaks a title between its words.
fn wrap(text: &str, most: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split_whitespace() {
        let is_last = lines.len() == MOST_TITLE_LINES;
        match lines.last_mut() {
            Some(line) if is_last || line.chars().count() + word.chars().count() < most => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| elide(line, most)).collect()
}
