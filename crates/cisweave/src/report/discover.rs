//! The tables of `discover`, and its part of the report.

mod sections;
mod summary;
pub mod tables;
mod votes;
mod wording;

pub use self::summary::Summary;
use crate::model::SampledModel;
use crate::motif::{Alignment, Library, Motif, Profile};
use crate::sampler::{Findings, FoundSite, Subject};

/// A library motif that is less alike than this is no match.
pub const MIN_SIMILARITY: f32 = 0.7;

/// For each motif, the closest of the `known` ones and how it lies, unless none is a match.
pub fn closest(motifs: &[Motif], known: &[Motif]) -> Vec<Option<(usize, Alignment)>> {
    let profiles: Vec<Profile> = known.iter().map(Profile::of).collect();
    let closest = |own: Profile| {
        let all = profiles.iter().map(|other| own.align(other)).enumerate();
        all.max_by(|one, other| one.1.similarity.total_cmp(&other.1.similarity))
            .filter(|(_, found)| found.similarity >= MIN_SIMILARITY)
    };
    motifs.iter().map(Profile::of).map(closest).collect()
}

/// A run's findings, with what its tables and its report both need worked out.
#[derive(Debug)]
pub struct Discovery<'a> {
    findings: &'a Findings,
    foreground: &'a [Subject<'a>],
    model: &'a SampledModel,
    library: &'a Library,
    /// For each motif, the closest of the library and how it lies.
    matches: Vec<Option<(usize, Alignment)>>,
}

impl<'a> Discovery<'a> {
    /// Matches each motif to the library.
    pub fn new(
        findings: &'a Findings,
        foreground: &'a [Subject],
        model: &'a SampledModel,
        library: &'a Library,
    ) -> Self {
        let matches = closest(&model.motifs, library.motifs());
        Self { findings, foreground, model, library, matches }
    }

    /// Every site in order, doubtful ones too, with the index of its sequence.
    fn sites(&self) -> impl Iterator<Item = (usize, &'a FoundSite)> {
        self.findings.judgements.iter().enumerate().flat_map(|(sequence, own)| {
            let mut sites: Vec<_> = own.clusters.iter().flatten().chain(&own.doubtful).collect();
            sites.sort_by_key(|site| site.span.start);
            sites.into_iter().map(move |site| (sequence, site))
        })
    }

    /// A motif's number of sites, and of sequences with one.
    fn support(&self, motif: usize) -> [usize; 2] {
        let holders: Vec<usize> =
            self.sites().filter(|(_, site)| site.motif == motif).map(|own| own.0).collect();
        [holders.len(), holders.chunk_by(PartialEq::eq).count()]
    }

    /// For each ordered pair of motifs, how often the second follows the first.
    fn neighbours(&self) -> Vec<Neighbours> {
        let (count, grammar) = (self.model.motifs.len(), &self.model.fitted.positive);
        let pair = |index: usize| {
            let motifs = [index / count, index % count];
            let expected = grammar.first[motifs[1]];
            let probability = grammar.next.as_ref().map_or(expected, |next| next[motifs[0]][motifs[1]]);
            Neighbours { motifs, observed: 0, probability }
        };
        let mut pairs: Vec<Neighbours> = (0..count * count).map(pair).collect();
        for sites in self.findings.judgements.iter().flat_map(|own| own.modules()) {
            sites.windows(2).for_each(|pair| pairs[pair[0].motif * count + pair[1].motif].observed += 1);
        }
        pairs
    }
}

/// One motif after another.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
struct Neighbours {
    motifs: [usize; 2],
    /// How often that is so in the reported modules.
    observed: usize,
    /// The model's chance of the second after the first.
    probability: f32,
}
