//! Figures as SVG that stands alone: it needs no style sheet, so it looks the same once downloaded.
//!
//! Every figure is a [`Drawing`] of shapes and labels, and one template escapes all its text. The
//! colours are Okabe and Ito's, which the colour-blind can tell apart, and none is the only cue.

mod axis;
mod chart;
mod heat;
mod locus;
mod logo;
mod map;
mod modules;
mod network;

use askama::Template;

pub use self::axis::Axis;
pub use self::chart::{Chart, Histograms};
pub use self::heat::{Shades, heat_map};
pub use self::locus::{Lane, locus};
pub use self::logo::logo;
pub use self::map::{MapRow, MapSite, site_map};
pub use self::modules::{ModuleRow, ProbableSite, module_map};
pub use self::network::network;

/// The foreground, or the first of several things.
pub const BLUE: &str = "#0072b2";
/// The second of several things.
pub const ORANGE: &str = "#e69f00";
/// The third.
pub const GREEN: &str = "#009e73";
/// The fourth, or a threshold.
pub const VERMILION: &str = "#d55e00";
/// Text, and the background set.
pub const INK: &str = "#1f2933";
/// Axes.
pub const GREY: &str = "#7b8794";
/// Grid lines.
pub const PALE: &str = "#e4e7eb";

/// About the width of a label's capital letters, and of its other characters.
const CAPITAL_WIDTH: f64 = 8.0;
const CHARACTER_WIDTH: f64 = 5.8;

/// About how wide a label is.
pub fn text_width(text: &str) -> f64 {
    text.chars().map(|letter| if letter.is_uppercase() { CAPITAL_WIDTH } else { CHARACTER_WIDTH }).sum()
}

/// A place in a drawing: rightwards and downwards from its top left corner.
pub type Point = (f64, f64);

/// How a shape is painted.
#[derive(Debug, Clone, Copy)]
pub enum Paint {
    /// Solid.
    Fill(&'static str),
    /// Solid but light, so that a line shows on it.
    Tint(&'static str),
    /// A line of this width.
    Stroke(&'static str, f64),
    /// A dashed line.
    Dashes(&'static str),
}

/// Which part of a label lies at its point.
#[derive(Debug, Clone, Copy)]
pub enum Anchor {
    /// Its start.
    Start,
    /// Its middle.
    Middle,
    /// Its end.
    End,
    /// Its middle, with the label reading upwards.
    Upright,
    /// Its end, with the label reading upwards.
    Hanging,
    /// Its start, with the label reading upwards.
    Rising,
}

#[derive(Debug, Clone)]
enum Mark {
    Shape { path: String, paint: Paint, transform: Option<String> },
    Label { x: f64, y: f64, anchor: Anchor, text: String },
}

/// A picture, which displays as SVG.
#[derive(Debug, Clone, Template)]
#[template(path = "drawing.svg", whitespace = "suppress")]
pub struct Drawing {
    /// What it shows, for a screen reader and as the name of its file.
    title: String,
    width: f64,
    height: f64,
    marks: Vec<Mark>,
}

/// To a tenth of a pixel. Whole numbers print many times faster than floats.
fn coordinates((x, y): Point) -> String {
    let [(x_sign, x), (y_sign, y)] =
        [x, y].map(|value| (if value < 0.0 { "-" } else { "" }, (10.0 * value.abs()).round() as u64));
    format!("{x_sign}{}.{} {y_sign}{}.{}", x / 10, x % 10, y / 10, y % 10)
}

impl Drawing {
    /// An empty picture.
    pub fn new(title: impl Into<String>, width: f64, height: f64) -> Self {
        Self { title: title.into(), width, height, marks: Vec::new() }
    }

    /// Adds a line through the points, or with a solid paint the area within them.
    pub fn path(&mut self, points: impl IntoIterator<Item = Point>, paint: Paint) {
        let points: Vec<String> = points.into_iter().map(coordinates).collect();
        if !points.is_empty() {
            self.marks.push(Mark::Shape { path: format!("M{}", points.join(" ")), paint, transform: None });
        }
    }

    /// Adds a box with these opposite corners.
    pub fn rectangle(&mut self, (left, top): Point, (right, bottom): Point, paint: Paint) {
        self.path([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], paint);
    }

    /// Adds a small square at each point.
    pub fn dots(&mut self, points: impl IntoIterator<Item = Point>, paint: Paint) {
        let dot = |(x, y): Point| format!("M{}h2v2h-2z", coordinates((x - 1.0, y - 1.0)));
        self.marks.push(Mark::Shape { path: points.into_iter().map(dot).collect(), paint, transform: None });
    }

    /// Adds text whose baseline passes through the point.
    pub fn label(&mut self, (x, y): Point, anchor: Anchor, text: impl Into<String>) {
        self.marks.push(Mark::Label { x, y, anchor, text: text.into() });
    }

    /// Adds a row of samples and their names, from the point rightwards.
    pub fn legend(&mut self, (mut x, y): Point, entries: &[(Paint, String)]) {
        for (paint, name) in entries {
            match paint {
                Paint::Fill(_) | Paint::Tint(_) => self.rectangle((x, y - 8.0), (x + 12.0, y), *paint),
                _ => self.path([(x, y - 4.0), (x + 12.0, y - 4.0)], *paint),
            }
            self.label((x + 16.0, y), Anchor::Start, name);
            x += 28.0 + text_width(name);
        }
    }
}

/// The most letters of a sequence's name beside its row, which is enough for a chromosome and a start.
const ROW_NAME: usize = 21;

/// Where rows start that have these names to their left.
fn after_names<'a>(names: impl Iterator<Item = &'a String>) -> f64 {
    14.0 + 7.2 * names.map(|name| name.chars().count()).max().unwrap_or(0).clamp(12, ROW_NAME) as f64
}
