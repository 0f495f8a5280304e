//! A finished model, and what it says of one sequence.

use std::collections::BTreeMap;
use std::ops::Range;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::background::Background;
use super::input::PUBLISHED_PIECE;
use super::kernels::MAX_GAP;
use super::lattice::{Lattice, Site, choose};
use super::parameters::{Grammar, Odds, Parameters};
use super::track::{MAX_SPAN, Pairing, Track};
use crate::dataset::soft_masked;
use crate::dna::{Orthologue, Strand, spans, tandem};
use crate::stats::random::{self, Stream};

/// By default a longer sequence is judged in pieces, any one of which may hold the module.
const PIECE: usize = 12_000;
/// The draws that estimate the sites' posterior probabilities, and the paper's number.
const DRAWS: usize = 400;
const PUBLISHED_DRAWS: usize = 10;
/// A site is reported from this posterior probability on. At a half, many more sites are missed than are
/// wrongly reported.
pub const MIN_PROBABILITY: f64 = 0.4;
/// The prior odds of a further module in the same sequence, relative to those of the first, and at most.
const FURTHER: f64 = 0.1;

/// All that is needed to judge a sequence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fitted {
    /// Whether the paper's own procedure made it, and is to apply it.
    pub as_published: bool,
    /// Whether it was trained with orthologues.
    pub is_paired: bool,
    /// Each motif's chance of A, C, G and T at each position.
    pub columns: Vec<Vec<[f32; 4]>>,
    /// The modules of the foreground.
    pub positive: Grammar,
    /// The modules of the background.
    pub negative: Grammar,
    /// The motifs that failed their check and were not asked for. Their sites count only beside those of another.
    #[serde(default)]
    pub doubtful: Vec<usize>,
    /// The sequence between sites.
    pub background: Background,
}

/// A site that a model finds.
#[derive(Debug, Clone, PartialEq)]
pub struct FoundSite {
    /// The index of its motif.
    pub motif: usize,
    /// Its bases.
    pub span: Range<usize>,
    /// The strand that the motif is read on.
    pub strand: Strand,
    /// The posterior probability that a site of this motif lies there.
    pub probability: f64,
}

/// What a model says of one sequence.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Judgement {
    /// The natural logarithm of its chance under the positive model over that under the negative one.
    pub ln_bayes_factor: f64,
    /// Its sites, in order and in clusters. A cluster of two or more is a module.
    pub clusters: Vec<Vec<FoundSite>>,
    /// The sites of clusters that hold only [doubtful](Fitted::doubtful) motifs.
    pub doubtful: Vec<FoundSite>,
}

impl Judgement {
    /// The clusters of two or more sites.
    pub fn modules(&self) -> impl Iterator<Item = &[FoundSite]> {
        self.clusters.iter().map(Vec::as_slice).filter(|sites| sites.len() > 1)
    }

    /// Whether it has a module, or a lone site that makes it more like the foreground than the background.
    pub fn is_called(&self) -> bool {
        self.modules().next().is_some() || (!self.clusters.is_empty() && self.ln_bayes_factor > 0.0)
    }
}

/// A model that is ready for use.
#[derive(Debug, Clone)]
pub struct Scorer<'a> {
    fitted: &'a Fitted,
    positive: Parameters,
}

impl Fitted {
    /// The model made ready for use, unless its numbers are out of range or do not fit each other.
    pub fn scorer(&self) -> Option<Scorer<'_>> {
        let is_motif = |columns: &Vec<[f32; 4]>| {
            (1..=MAX_SPAN).contains(&columns.len())
                && columns.as_flattened().iter().all(|chance| (0.0..=1.0).contains(chance))
        };
        let is_sound = self.columns.iter().all(is_motif)
            && self.background.is_sound()
            && [&self.positive, &self.negative].iter().all(|grammar| grammar.is_sound(self.columns.len()));
        let motifs = self.columns.iter().map(|columns| Odds::new(columns.iter().copied())).collect();
        is_sound
            .then(|| Scorer { fitted: self, positive: Parameters { motifs, grammar: self.positive.clone() } })
    }
}

impl Scorer<'_> {
    /// Judges a sequence by itself, on the caller's thread.
    pub fn judge(&self, letters: &[u8], orthologue: Option<&Orthologue>) -> Judgement {
        let Fitted { as_published, is_paired, background, negative, .. } = self.fitted;
        let mut closed = tandem::repeats(letters);
        if *as_published && letters.iter().any(u8::is_ascii_uppercase) {
            closed = spans::merge(closed.into_iter().chain(soft_masked(letters)));
        }
        let pair = if *as_published { Pairing::Product } else { Pairing::Prior };
        let track = Track::new(
            letters,
            &closed,
            orthologue.filter(|_| *is_paired).map_or(Pairing::Alone, pair),
            background,
        );
        // The draws depend on nothing but the sequence.
        let key = track.codes[0]
            .iter()
            .take(64)
            .fold(letters.len(), |key, &code| key.wrapping_mul(5) ^ usize::from(code));
        let mut random = random::stream(0, "draws", key);

        let (mut ln_ratios, mut clusters, mut chances) = ([Vec::new(), Vec::new()], Vec::new(), Vec::new());
        Lattice::with(|lattice| {
            for piece in track.pieces(if *as_published { PUBLISHED_PIECE } else { PIECE }) {
                let (motifs, grammars) = (&self.positive.motifs, [negative, &self.positive.grammar]);
                let rooms = grammars.map(|grammar| lattice.room(&piece, motifs, grammar));
                lattice.load(&piece, motifs);
                for ((grammar, room), ln_ratios) in grammars.iter().zip(&rooms).zip(&mut ln_ratios) {
                    lattice.forward(grammar);
                    ln_ratios.push(lattice.posterior(&grammar.sites, room, &mut chances));
                }
                let draw = if *as_published { Self::draw_as_published } else { Self::draw_modules };
                let mut own = draw(self, lattice, &piece, &chances, &mut random);
                own.iter_mut().flatten().for_each(|site| {
                    site.span = site.span.start + piece.offset..site.span.end + piece.offset
                });
                clusters.extend(own);
            }
        });
        let [below, above] = ln_ratios.map(|ln_ratios| {
            let largest = ln_ratios.iter().copied().fold(f64::MIN, f64::max);
            largest + libm::log(ln_ratios.iter().map(|own| libm::exp(own - largest)).sum())
        });
        clusters.sort_by_key(|sites: &Vec<FoundSite>| sites[0].span.start);
        let (doubtful, clusters): (Vec<_>, _) = (clusters.into_iter())
            .partition(|sites| sites.iter().all(|site| self.fitted.doubtful.contains(&site.motif)));
        Judgement { ln_bayes_factor: above - below, clusters, doubtful: doubtful.concat() }
    }

    fn draws(
        &self,
        lattice: &Lattice,
        track: &Track,
        chances: &[f64],
        count: usize,
        random: &mut Stream,
    ) -> Vec<Vec<Site>> {
        let draw = |_| {
            let (count, mut sites) =
                (choose(chances.iter().copied(), random.random()).unwrap_or(0), Vec::new());
            lattice.draw((track, &self.positive.motifs, &self.positive.grammar), count, random, &mut sites);
            sites
        };
        (0..count).map(draw).collect()
    }

    fn found(&self, Site { start, motif, strand }: Site, probability: f64) -> FoundSite {
        FoundSite { motif, span: start..start + self.positive.motifs[motif].width(), strand, probability }
    }

    /// Of the paper's few draws that place a module, the one whose sites were drawn most often.
    fn draw_as_published(
        &self,
        lattice: &mut Lattice,
        track: &Track,
        chances: &[f64],
        random: &mut Stream,
    ) -> Vec<Vec<FoundSite>> {
        let draws = self.draws(lattice, track, chances, PUBLISHED_DRAWS, random);
        let times = |site: &Site| draws.iter().filter(|draw| draw.contains(site)).count();
        let best = draws
            .iter()
            .filter(|draw| draw.len() > 1)
            .max_by_key(|draw| draw.iter().map(times).sum::<usize>());
        let sites = best
            .into_iter()
            .flatten()
            .map(|site| self.found(*site, times(site) as f64 / PUBLISHED_DRAWS as f64));
        clustered(sites.collect(), self.positive.grammar.is_clustered)
    }

    /// The probable sites of one module after another, each closed to the search for the next.
    fn draw_modules(
        &self,
        lattice: &mut Lattice,
        track: &Track,
        chances: &[f64],
        random: &mut Stream,
    ) -> Vec<Vec<FoundSite>> {
        let (mut clusters, mut chances, mut rest) = (Vec::new(), chances.to_vec(), None::<Track>);
        let mut further = self.positive.clone();
        let none = further.grammar.sites[0];
        further.grammar.sites[0] = none.max(1.0 - none) / FURTHER;
        while chances[0] <= 1.0 - MIN_PROBABILITY {
            let open = rest.as_ref().unwrap_or(track);
            let sites = self.probable(&self.draws(lattice, open, &chances, DRAWS, random));
            if sites.is_empty() {
                break;
            }
            let taken = spans::merge(sites.iter().map(|site| site.span.clone()));
            let open = rest.insert(open.part(0..open.len(), &taken));
            further.ln_ratio(lattice, open, &mut chances);
            clusters.extend(clustered(sites, self.positive.grammar.is_clustered));
        }
        // Clusters that interleave or adjoin are one module with more sites than the model allows.
        clusters.sort_by_key(|sites: &Vec<FoundSite>| sites[0].span.start);
        clusters.dedup_by(|next, sites| {
            let adjoins = next[0].span.start <= sites[sites.len() - 1].span.end + MAX_GAP;
            if adjoins {
                sites.append(next);
                sites.sort_by_key(|site| site.span.start);
            }
            adjoins
        });
        clusters
    }

    /// The sites of at least [`MIN_PROBABILITY`], in order. Draws of one motif that share most of their bases
    /// are one site, as the two strands of a near-palindrome are.
    fn probable(&self, draws: &[Vec<Site>]) -> Vec<FoundSite> {
        let mut times = BTreeMap::<Site, usize>::new();
        draws.iter().flatten().for_each(|&site| *times.entry(site).or_default() += 1);
        let mut times: Vec<(Site, usize)> = times.into_iter().collect();
        times.sort_by_key(|&(_, times)| usize::MAX - times);
        let mut sites: Vec<FoundSite> = Vec::new();
        for &(site, _) in times.iter().take_while(|&&(_, times)| 20 * times >= draws.len()) {
            let reach = self.positive.motifs[site.motif].width() / 2;
            let same = times
                .iter()
                .filter(|(other, _)| other.motif == site.motif && other.start.abs_diff(site.start) <= reach);
            let site =
                self.found(site, same.map(|(_, times)| times).sum::<usize>() as f64 / draws.len() as f64);
            if site.probability >= MIN_PROBABILITY
                && sites.iter().all(|other| !spans::overlap(&other.span, &site.span))
            {
                sites.push(site);
            }
        }
        sites.sort_by_key(|site| site.span.start);
        sites
    }
}

/// Sites, which are in order, in the clusters that lie close. Where the model limits gaps, one that is wider hides
/// sites that were too weak to report.
pub(super) fn clustered(sites: Vec<FoundSite>, are_gaps_limited: bool) -> Vec<Vec<FoundSite>> {
    let reach = if are_gaps_limited { 3 * MAX_GAP } else { MAX_GAP };
    sites.chunk_by(|site, next| next.span.start <= site.span.end + reach).map(<[_]>::to_vec).collect()
}
