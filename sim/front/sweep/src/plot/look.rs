//! The colours, shapes and text that all plots share.
//!
//! Plotters draws at whole coordinates, so everything is drawn [`FINE`] times as large as it is shown.

use maud::{Markup, PreEscaped, html};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const FINE: f64 = 4.0;

/// The height of text, and a generous mean width of its characters, in pixels.
pub const TEXT: f64 = 11.5;
pub const CHARACTER: f64 = 7.0;
pub const BOLD_CHARACTER: f64 = 7.6;

pub const INK: RGBColor = RGBColor(34, 34, 34);
pub const GREY: RGBColor = RGBColor(130, 130, 130);

/// Okabe and Ito's colours, which stay distinct to colour-blind eyes, without their yellow.
pub const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

pub const SHAPES: [Shape; 5] = [Shape::Circle, Shape::Triangle, Shape::Square, Shape::Diamond, Shape::Wedge];

pub type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// A place on a canvas.
pub type Spot = (i32, i32);

#[derive(Clone, Copy)]
pub enum Shape {
    Circle,
    Triangle,
    Square,
    Diamond,
    Wedge,
}

#[derive(Clone, Copy)]
pub struct Look {
    pub colour: RGBColor,
    pub shape: Shape,
    pub is_faint: bool,
}

impl Look {
    pub fn new(colour: RGBColor, shape: Shape) -> Self {
        Self { colour, shape, is_faint: false }
    }

    /// Even a solid mark lets one beneath it show.
    pub fn draw(self, canvas: &Canvas, at: Spot, radius: f64) -> Drawn {
        let (scale, opacity) = if self.is_faint { (0.85, 0.25) } else { (1.0, 0.88) };
        self.shape.fill(canvas, at, scale * radius, self.colour.mix(opacity))
    }
}

impl Shape {
    fn fill(self, canvas: &Canvas, at: Spot, radius: f64, colour: RGBAColor) -> Drawn {
        let corners: &[(f64, f64)] = match self {
            Self::Circle => return Ok(canvas.draw(&Circle::new(at, fine(radius), colour.filled()))?),
            Self::Triangle => &[(0.0, -1.35), (1.25, 0.85), (-1.25, 0.85)],
            Self::Square => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            Self::Diamond => &[(0.0, -1.3), (1.2, 0.0), (0.0, 1.3), (-1.2, 0.0)],
            Self::Wedge => &[(0.0, 1.35), (1.25, -0.85), (-1.25, -0.85)],
        };
        let corners = Vec::from_iter(corners.iter().map(|(x, y)| (at.0 + fine(x * radius), at.1 + fine(y * radius))));
        Ok(canvas.draw(&Polygon::new(corners, colour.filled()))?)
    }
}

/// From pixels of the page to those of a canvas.
pub fn fine(pixels: f64) -> i32 {
    (FINE * pixels).round() as i32
}

pub fn font(style: FontStyle) -> TextStyle<'static> {
    // Plotters's sizes are those of a line, which is this much higher than its letters.
    ("Helvetica, Arial, sans-serif", 1.24 * FINE * TEXT, style).into_font().color(&INK)
}

/// Writes a line whose middle is level with `at`.
pub fn write(canvas: &Canvas, text: &str, at: Spot, anchor: HPos, style: FontStyle) -> Drawn {
    Ok(canvas.draw_text(text, &font(style).pos(Pos::new(anchor, VPos::Center)), at)?)
}

pub fn width(text: &str) -> f64 {
    CHARACTER * text.chars().count() as f64
}

/// At most `most` characters, all of which XML allows. Names tend to differ at their ends, so the middle goes.
pub fn elide(text: &str, most: usize) -> String {
    let is_barred = |it: char| it.is_control() || matches!(it, '\u{FFFE}' | '\u{FFFF}');
    let mut characters = Vec::from_iter(text.chars().map(|it| if is_barred(it) { ' ' } else { it }));
    if characters.len() > most {
        characters.splice(most / 3..characters.len() + 1 + most / 3 - most, ['…']);
    }
    String::from_iter(characters)
}

/// An SVG element of this size in pixels. What `draw` returns lies over the drawing.
pub fn svg(class: &str, label: &str, size: (f64, f64), draw: impl FnOnce(&Canvas) -> Drawn<Markup>) -> Markup {
    let (mut drawing, (wide, high)) = (String::new(), (fine(size.0), fine(size.1)));
    let over = draw(&SVGBackend::with_string(&mut drawing, (wide as u32, high as u32)).into_drawing_area());
    html! {
        svg class=(class) role="img" aria-label=(elide(label, 300)) width=(size.0.round()) height=(size.1.round())
            viewBox={ "0 0 " (wide) " " (high) } {
            (PreEscaped(&drawing))
            (over.expect("a string takes any drawing"))
        }
    }
}
