//! Sequences as lines, with their sites on them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::chart::{SIZE, UPWARDS};
use super::{Anchor, Axis, BLUE, Drawing, GREEN, GREY, ORANGE, Paint, VERMILION};
use crate::report::words;

const COLOURS: [&str; 4] = [BLUE, ORANGE, GREEN, VERMILION];
const ROW: f64 = 14.0;
const TOP: f64 = 22.0;
const NAME_LENGTH: usize = 16;

/// One sequence of a map.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapRow {
    /// Its name.
    pub name: String,
    /// Its length.
    pub length: usize,
    /// The sites to show.
    pub sites: Vec<MapSite>,
}

/// One site of a map.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapSite {
    /// The index of its motif in the map's legend.
    pub motif: usize,
    /// Its bases.
    pub span: Range<usize>,
}

/// Draws the rows. The motifs take turns above and below the line, so that colour is not the only cue.
pub fn site_map(title: impl Into<String>, motifs: &[&str], rows: &[MapRow]) -> Drawing {
    let bottom = UPWARDS[0].max(TOP + ROW * rows.len() as f64);
    let mut drawing = Drawing::new(title, SIZE.0, bottom + SIZE.1 - UPWARDS[0]);
    let across = [super::after_names(rows.iter().map(|row| &row.name)), SIZE.0 - 16.0];
    let longest = rows.iter().map(|row| row.length).max().unwrap_or(1);
    let axis = Axis::new("Position (bp)", 0.0, longest as f64).whole();
    let place = |position: usize| axis.place(position as f64, across);
    let paint = |motif: usize| Paint::Fill(COLOURS[motif % COLOURS.len()]);
    for (index, row) in rows.iter().enumerate() {
        let y = TOP + ROW * (index as f64 + 0.5);
        drawing.label((across[0] - 5.0, y + 4.0), Anchor::End, words::clipped(&row.name, super::ROW_NAME));
        drawing.path([(place(0), y), (place(row.length), y)], Paint::Stroke(GREY, 0.6));
        for MapSite { motif, span } in &row.sites {
            let (left, edge) = (place(span.start), if motif % 2 == 0 { y - 5.0 } else { y + 5.0 });
            drawing.rectangle((left, y), (place(span.end).max(left + 2.0), edge), paint(*motif));
        }
    }
    axis.draw_below(&mut drawing, across, bottom);
    let entry = |(index, name): (usize, &&str)| (paint(index), words::clipped(name, NAME_LENGTH));
    drawing.legend((2.0, 10.0), &motifs.iter().enumerate().map(entry).collect::<Vec<_>>());
    drawing
}
