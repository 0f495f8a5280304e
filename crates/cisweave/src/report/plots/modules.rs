//! Sequences as lines, with each site as a bar as high as its probability.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Anchor, Axis, BLUE, Drawing, GREEN, GREY, INK, ORANGE, PALE, Paint, VERMILION};
use crate::report::words;

const COLOURS: [&str; 8] = [BLUE, ORANGE, GREEN, VERMILION, "#cc79a7", "#56b4e9", INK, GREY];
const WIDTH: f64 = 900.0;
const ROW: f64 = 28.0;
/// The height of a site that is certain.
const BAR: f64 = 14.0;
const NAME_LENGTH: usize = 20;
const LEGEND_ROW: usize = 4;

/// One sequence of a map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModuleRow {
    /// Its name.
    pub name: String,
    /// Its length.
    pub length: usize,
    /// The bases of its modules.
    pub modules: Vec<Range<usize>>,
    /// Its sites, in order.
    pub sites: Vec<ProbableSite>,
}

/// One site of a map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProbableSite {
    /// The index of its motif in the map's legend.
    pub motif: usize,
    /// Its bases.
    pub span: Range<usize>,
    /// From 0 to 1.
    pub probability: f64,
}

/// Draws the rows. A site has its motif's number under it where there is room, so that colour is not the only cue.
pub fn module_map(title: impl Into<String>, motifs: &[String], rows: &[ModuleRow]) -> Drawing {
    let top = 6.0 + 15.0 * motifs.len().div_ceil(LEGEND_ROW) as f64;
    let bottom = top + ROW * rows.len() as f64 + 2.0;
    let mut drawing = Drawing::new(title, WIDTH, bottom + 35.0);
    let across = [super::after_names(rows.iter().map(|row| &row.name)), WIDTH - 20.0];
    let longest = rows.iter().map(|row| row.length).max().unwrap_or(1);
    let axis = Axis::new("Position (bp)", 0.0, longest as f64).whole();
    let place = |position: usize| axis.place(position as f64, across);
    let paint = |motif: usize| Paint::Fill(COLOURS[motif % COLOURS.len()]);
    for (index, row) in rows.iter().enumerate() {
        let (y, mut free) = (top + ROW * index as f64 + BAR + 2.0, 0.0);
        for module in &row.modules {
            drawing.rectangle(
                (place(module.start) - 2.0, y),
                (place(module.end) + 2.0, y - BAR),
                Paint::Fill(PALE),
            );
        }
        drawing.label((across[0] - 6.0, y), Anchor::End, words::clipped(&row.name, super::ROW_NAME));
        drawing.path([(place(0), y), (place(row.length), y)], Paint::Stroke(GREY, 0.6));
        for ProbableSite { motif, span, probability } in &row.sites {
            let (left, right) = (place(span.start), place(span.end).max(place(span.start) + 2.5));
            drawing.rectangle((left, y), (right, y - BAR * probability), paint(*motif));
            if left.midpoint(right) >= free {
                drawing.label(
                    (left.midpoint(right), y + 10.0),
                    Anchor::Middle,
                    motif.saturating_add(1).to_string(),
                );
                free = left.midpoint(right) + 7.0;
            }
        }
    }
    axis.draw_below(&mut drawing, across, bottom);
    let entries: Vec<_> = motifs
        .iter()
        .enumerate()
        .map(|(index, name)| (paint(index), words::clipped(name, NAME_LENGTH)))
        .collect();
    for (line, entries) in entries.chunks(LEGEND_ROW).enumerate() {
        drawing.legend((across[0], 11.0 + 15.0 * line as f64), entries);
    }
    drawing
}
