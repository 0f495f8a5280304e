//! A foreground and a background, made fit to compare: what was left out and why, which sequences
//! are related, and how the two sets differ in composition.

mod admission;
mod balance;
mod closest;
mod comparison;
mod composition;
mod groups;
mod homology;
mod record;
mod repeats;
pub(crate) mod shuffles;
mod units;

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(crate) use self::admission::{CONTAINED_SHARE, PART_OF_FOREGROUND, check_bases, check_size, too_short};
pub use self::admission::{MAX_BASES, MAX_LENGTH, MIN_BASES};
pub use self::balance::{Balance, TraitBalance};
pub(crate) use self::closest::Likeness;
pub use self::comparison::Comparison;
pub use self::composition::{Composition, Trait};
use self::homology::Homology;
pub use self::record::{InputRow, Origin, Record, Side};
pub(crate) use self::repeats::soft_masked;
pub use self::units::Units;
use crate::Result;
use crate::dna::Sequence;
use crate::genome::Genes;

/// What to compare the foreground with.
#[derive(Debug, Clone)]
pub enum Background {
    /// The user's own records.
    Given(Vec<Record>),
    /// Records that were chosen for the user.
    Built(BackgroundKind, Vec<Record>),
    /// Nothing, for a method that needs no second set.
    None,
    /// Shuffles of the foreground, drawn with this seed.
    Shuffles {
        /// The run's seed.
        seed: u64,
    },
}

/// Where the background came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BackgroundKind {
    /// The user gave it.
    Given,
    /// Dinucleotide shuffles of the foreground, with its repeats left in place.
    Shuffles,
    /// Other genes, treated as the foreground's were.
    OtherGenes,
    /// Windows of the genome that match the foreground.
    MatchedWindows,
    /// The other foregrounds of the same run.
    OtherForegrounds,
    /// There is none.
    None,
}

impl BackgroundKind {
    /// The odds ratio up to which enrichment against this background means nothing. Any real DNA
    /// has some short words up to about twice as often as its dinucleotide shuffles do.
    pub fn leeway(self) -> f64 {
        if self == Self::Shuffles { 2.0 } else { 1.0 }
    }

    /// What the background is, to follow "against" in a sentence.
    pub fn description(self) -> &'static str {
        match self {
            Self::Given => "the given background",
            Self::Shuffles => "dinucleotide shuffles of the foreground, with its repeats left in place",
            Self::OtherGenes => "other genes",
            Self::MatchedWindows => "matched windows of the genome",
            Self::OtherForegrounds => "the other foregrounds",
            Self::None => "no background",
        }
    }
}

/// What to do with a sequence that is in both sets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shared {
    /// Count it for neither side.
    LeaveOut,
    /// Take the input as given, as the papers do.
    Keep,
}

/// One sequence of a data set.
#[derive(Debug, Clone)]
pub struct Member {
    /// Its name and letters.
    pub sequence: Sequence,
    /// Related sequences have the same number, and together count as one piece of evidence.
    pub group: usize,
    /// Its tandem and interspersed repeats, merged.
    pub repeats: Vec<Range<usize>>,
    /// Those of them that its letters show, whatever their case.
    pub found_repeats: Vec<Range<usize>>,
    /// What it is made of.
    pub composition: Composition,
    /// Its gene, or the sequence that it is a control for.
    pub origin: Origin,
}

/// The sequences that an analysis compares.
#[derive(Debug, Clone)]
pub struct Dataset {
    members: Vec<Member>,
    foreground_count: usize,
    /// Where the background came from.
    pub background_kind: BackgroundKind,
    /// The fate of every input row, foreground first. The used ones are in the order of the members.
    pub inputs: Vec<InputRow>,
    /// What the user should know about how the input was taken.
    pub notices: Vec<String>,
    /// How the sets were made from genes or regions, in sentences.
    pub provenance: Vec<String>,
    /// The genes of the genome, if there is an annotation.
    pub genes: Option<Arc<Genes>>,
}

impl Dataset {
    /// Leaves out what cannot be used, and finds groups and repeats. Fails if a set ends up empty
    /// or the input is past a limit.
    pub fn new(foreground: Vec<Record>, background: Background, shared: Shared) -> Result<Self> {
        Self::build(foreground, background, shared, Homology::of)
    }

    /// The same sequences without the search for copies, which takes most of the time. Groups then come from
    /// genes and coordinates alone, and repeats from lower case.
    pub(crate) fn unsearched(
        foreground: Vec<Record>,
        background: Background,
        shared: Shared,
    ) -> Result<Self> {
        if matches!(background, Background::Shuffles { .. }) {
            return Self::new(foreground, background, shared);
        }
        Self::build(foreground, background, shared, Homology::none)
    }

    fn build(
        foreground: Vec<Record>,
        background: Background,
        shared: Shared,
        search: fn(&[Sequence]) -> Homology,
    ) -> Result<Self> {
        let (given, shuffle_seed, background_kind) = match background {
            Background::Given(records) => (Some(records), None, BackgroundKind::Given),
            Background::Built(kind, records) => (Some(records), None, kind),
            Background::None => (None, None, BackgroundKind::None),
            Background::Shuffles { seed } => (None, Some(seed), BackgroundKind::Shuffles),
        };
        let admission::Admitted { sequences, origins, foreground_count, mut inputs, mut notices } =
            admission::admit(foreground, given, shared)?;

        let homology = search(&sequences);
        let groups = groups::find(&sequences, &origins, foreground_count, &homology.founders);
        let repeats = repeats::find(&sequences, foreground_count, &homology);
        for (row, &founder) in inputs.iter_mut().filter(|row| row.used).zip(&groups) {
            row.group = Some(sequences[founder].name.clone());
        }
        let is_related = |&index: &usize| {
            let [own, first] = [index, groups[index]].map(|index| &origins[index]);
            index != groups[index]
                && own.matched_to.is_none()
                && (own.gene.is_none() || own.gene != first.gene)
        };
        let related = (0..groups.len()).filter(is_related).count();
        let overlap = if sequences[0].locus.is_some() { "overlap another or " } else { "" };
        if related > 0 && shared == Shared::LeaveOut {
            notices.push(format!(
                "{related} of {} sequences {overlap}are copies or near-copies of another, and count as one piece of evidence with it",
                groups.len()
            ));
        }

        let member =
            |(sequence, group, repeats, found_repeats, origin): (Sequence, usize, Vec<_>, _, Origin)| {
                Member {
                    composition: Composition::of(&sequence.letters, &repeats),
                    sequence,
                    group,
                    repeats,
                    found_repeats,
                    origin,
                }
            };
        let mut members: Vec<Member> =
            (sequences, groups, repeats, homology.repeats, origins).into_par_iter().map(member).collect();
        if let Some(seed) = shuffle_seed {
            members.extend(shuffles::controls(&members, seed));
        }
        admission::check_size(members.iter().map(|member| admission::size(&member.sequence)))?;
        Ok(Self {
            members,
            foreground_count,
            background_kind,
            inputs,
            notices,
            provenance: Vec::new(),
            genes: None,
        })
    }

    /// Adds what is known of where the sequences came from.
    pub(crate) fn described(
        mut self,
        notices: Vec<String>,
        provenance: Vec<String>,
        genes: Option<Arc<Genes>>,
    ) -> Self {
        self.notices.splice(..0, notices);
        Self { provenance, genes, ..self }
    }

    /// The members of each group, which no split may part. A shuffle goes with its source, whose repeats it shares.
    pub fn inseparable(&self) -> Vec<Vec<usize>> {
        let sources = self.foreground().iter().filter(|_| self.background_kind == BackgroundKind::Shuffles);
        let sources: FxHashMap<&str, usize> =
            sources.map(|own| (&own.sequence.name[..], own.group)).collect();
        let (mut places, mut groups) = (FxHashMap::default(), Vec::<Vec<usize>>::new());
        for (index, member) in self.members.iter().enumerate() {
            let source = member.origin.matched_to.as_ref().and_then(|(name, _)| sources.get(&name[..]));
            let place = *places.entry(*source.unwrap_or(&member.group)).or_insert(groups.len());
            groups.resize(groups.len().max(place + 1), Vec::new());
            groups[place].push(index);
        }
        groups
    }

    /// Some of the members, by rising index and with one of the foreground at least. It has no input rows.
    pub fn subset(&self, indices: &[usize]) -> Self {
        let mut firsts = FxHashMap::default();
        let member = |(place, &index): (usize, &usize)| {
            let member = &self.members[index];
            Member { group: *firsts.entry(member.group).or_insert(place), ..member.clone() }
        };
        Self {
            members: indices.iter().enumerate().map(member).collect(),
            foreground_count: indices.partition_point(|&index| index < self.foreground_count),
            background_kind: self.background_kind,
            inputs: Vec::new(),
            notices: Vec::new(),
            provenance: self.provenance.clone(),
            genes: self.genes.clone(),
        }
    }

    /// Every sequence, foreground first.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The foreground, which is never empty.
    pub fn foreground(&self) -> &[Member] {
        &self.members[..self.foreground_count]
    }

    /// The background, which is empty only for [`Background::None`].
    pub fn background(&self) -> &[Member] {
        &self.members[self.foreground_count..]
    }

    /// The letters of every sequence, foreground first.
    pub fn letters(&self) -> Vec<&[u8]> {
        self.members.iter().map(|member| &member.sequence.letters[..]).collect()
    }
}

#[cfg(test)]
mod tests;
