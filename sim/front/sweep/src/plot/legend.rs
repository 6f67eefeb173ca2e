//! What the colours or the shapes of a figure stand for.

use maud::{Markup, html};
use plotters::style::FontStyle;
use plotters::style::text_anchor::HPos;

use super::look::{self, BOLD_CHARACTER, Look, elide, fine, width, write};

/// In pixels. It fits a phone.
const WIDEST: f64 = 350.0;
const LINE: f64 = 18.0;
const MARK: f64 = 13.0;
const GAP: f64 = 14.0;

const LONGEST_NAME: usize = 44;

#[derive(Clone)]
pub struct Legend {
    pub title: String,
    pub entries: Vec<(Look, String)>,
}

impl Legend {
    pub fn svg(&self) -> Markup {
        let title = elide(&self.title, LONGEST_NAME);
        let (mut x, mut y) = (BOLD_CHARACTER * title.chars().count() as f64 + GAP, LINE / 2.0);
        let (mut placed, mut right) = (Vec::new(), x);
        for (look, name) in &self.entries {
            let name = elide(name, LONGEST_NAME);
            let room = MARK + width(&name) + GAP;
            if x + room > WIDEST {
                (x, y) = (0.0, y + LINE);
            }
            placed.push((look, name, x, y));
            x += room;
            right = right.max(x);
        }
        look::svg("legend", &title, (right, y + LINE / 2.0), |canvas| {
            write(canvas, &title, (0, fine(LINE / 2.0)), HPos::Left, FontStyle::Bold)?;
            for (look, name, x, y) in placed {
                look.draw(canvas, (fine(x + 5.0), fine(y)), 4.0)?;
                write(canvas, &name, (fine(x + MARK), fine(y)), HPos::Left, FontStyle::Normal)?;
            }
            Ok(html! {})
        })
    }
}
