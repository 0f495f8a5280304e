//! All that is kept of judged records. The surveys of a genome's parts add up to that of the whole.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::false_discovery::{Controls, Stratum, Tally};
use crate::dna::{Sequence, Strand};
use crate::motif::Score;
use crate::sites::module::ModuleSite;

/// A model's score to four decimals, so that scores that are printed alike are treated alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Points(i64);

impl Points {
    /// The nearest to a score.
    pub fn of(score: f64) -> Self {
        Self((score * 1e4).round() as i64)
    }

    /// The score.
    pub fn value(self) -> f64 {
        self.0 as f64 / 1e4
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(formatter)
    }
}

/// The judged records, and the modules of their called windows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    /// By their place in the input.
    pub records: BTreeMap<usize, Judged>,
    /// They may overlap.
    pub candidates: Vec<Candidate>,
    /// Of all the input, whichever share was judged.
    pub checksum: u64,
    pub(super) windows: Tally,
    pub(super) shuffled_windows: Controls,
    /// The most windows that share a base.
    pub(super) depth: usize,
}

/// One record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    /// Its name and locus, without letters.
    pub sequence: Sequence,
    /// The end of its last window.
    pub length: usize,
    /// Whether it was judged as one window.
    pub is_whole: bool,
    /// Whether any window is called.
    pub called: bool,
    /// Its best window, unless none has enough known bases.
    pub best: Option<Best>,
    /// The best score of each of its shuffles.
    pub(super) shuffles: Vec<Option<Points>>,
    /// Whether those keep its sites.
    pub(super) is_rearranged: bool,
}

/// The window that gives a record its score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Best {
    /// Its score.
    pub score: Points,
    /// Where it starts. The first wins a tie.
    pub start: usize,
    /// What the score is owed to.
    pub terms: Vec<(usize, f64)>,
    pub(super) stratum: Stratum,
}

/// Overlapping modules of one window, joined.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// The record's place in the input.
    pub record: usize,
    /// Its bases in the record.
    pub span: Range<usize>,
    /// The window's score.
    pub score: Points,
    /// In half the space of a [`ModuleSite`], since a genome has millions.
    sites: Box<[PackedSite]>,
}

/// The distance from the candidate's start, the motif, the width, the strand and the score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct PackedSite(u32, u32, u16, Strand, Score);

impl Candidate {
    /// Joins the modules of a window that starts at `offset`.
    pub(super) fn all(
        record: usize,
        offset: usize,
        score: Points,
        modules: Vec<Vec<ModuleSite>>,
    ) -> Vec<Self> {
        let with_span = |sites: Vec<ModuleSite>| {
            let start = sites.iter().map(|site| site.span.start).min()?;
            Some((start..sites.iter().map(|site| site.span.end).max()?, sites))
        };
        let mut modules: Vec<_> = modules.into_iter().filter_map(with_span).collect();
        modules.sort_by_key(|(span, _)| span.start);
        modules.dedup_by(|(next, more), (kept, sites)| {
            let overlaps = next.start < kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
                sites.append(more);
            }
            overlaps
        });
        let candidate = |(span, sites): (Range<usize>, Vec<ModuleSite>)| {
            let pack = |site: &ModuleSite| {
                let start = (site.span.start - span.start) as u32;
                PackedSite(start, site.motif as u32, site.span.len() as u16, site.strand, site.score)
            };
            let mut sites: Vec<_> = sites.iter().map(pack).collect();
            sites.sort_unstable();
            sites.dedup();
            Self { record, span: offset + span.start..offset + span.end, score, sites: sites.into() }
        };
        modules.into_iter().map(candidate).collect()
    }

    /// Its sites in the record, in order.
    pub fn sites(&self) -> impl ExactSizeIterator<Item = ModuleSite> {
        self.sites.iter().map(|&PackedSite(distance, motif, width, strand, score)| {
            let start = self.span.start + distance as usize;
            ModuleSite { motif: motif as usize, span: start..start + usize::from(width), strand, score }
        })
    }

    /// Orders candidates best first: by their window's score, then by their sites', then by position.
    pub(super) fn rank(&self, other: &Self) -> std::cmp::Ordering {
        let rest = |own: &Self| {
            let strength: i64 = own.sites.iter().map(|site| i64::from(site.4.0)).sum();
            (Reverse(strength), own.record, own.span.start, own.span.end)
        };
        (other.score.cmp(&self.score))
            .then_with(|| rest(self).cmp(&rest(other)))
            .then_with(|| self.sites.cmp(&other.sites))
    }
}

impl Judged {
    pub(super) fn offer(&mut self, window: Best) {
        let key = |best: &Best| (best.score, Reverse(best.start));
        if self.best.as_ref().is_none_or(|best| key(&window) > key(best)) {
            self.best = Some(window);
        }
    }

    fn absorb(&mut self, other: &Self) {
        self.length = self.length.max(other.length);
        self.called |= other.called;
        self.is_rearranged |= other.is_rearranged;
        self.shuffles.iter_mut().zip(&other.shuffles).for_each(|(own, &other)| *own = other.max(*own));
        other.best.iter().for_each(|best| self.offer(best.clone()));
    }
}

impl Survey {
    /// Adds the survey of other windows of the same input.
    pub fn absorb(&mut self, other: &Self) {
        for (&index, record) in &other.records {
            self.records.entry(index).and_modify(|own| own.absorb(record)).or_insert_with(|| record.clone());
        }
        self.candidates.extend_from_slice(&other.candidates);
        self.windows.absorb(&other.windows);
        self.shuffled_windows.absorb(&other.shuffled_windows);
        self.depth = self.depth.max(other.depth);
    }

    /// The scores of the records, and of their shuffles.
    pub(super) fn record_tallies(&self) -> (Tally, Controls) {
        let (mut own, mut shuffled) = (Tally::default(), Controls::default());
        for record in self.records.values() {
            let Some(best) = &record.best else { continue };
            let by_length = !record.is_whole && record.shuffles.is_empty();
            let stratum = if by_length { best.stratum.with_length(record.length) } else { best.stratum };
            own.add(Some(best.score), stratum);
            let rival = record.is_rearranged.then_some(Some(best.score));
            record.shuffles.iter().for_each(|&score| shuffled.add(score, rival, stratum));
        }
        (own, shuffled)
    }
}
