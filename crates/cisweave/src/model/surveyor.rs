//! Streams records through a model.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHasher;

use super::false_discovery::Stratum;
use super::pieces::{Batches, Grid, Piece};
use super::rearrangement::{self, Rearrangement};
use super::{Best, Candidate, Judged, Points, Predictor, Query, Share, Source, Survey, Verdict};
use crate::Result;
use crate::dataset::{Composition, MIN_BASES, shuffles};
use crate::dna::{Counterparts, Orthologue, Sequence, base, spans, tandem};
use crate::runtime::{Progress, ordered};
use crate::stats::random::{self, Stream};

/// This many known bases are read first, to see whether the input is small and whether it is soft-masked.
const LOOK_AHEAD: usize = 2_000_000;
/// But no more batches than this, however many are all N.
const LOOK_AHEAD_BATCHES: usize = 512;
/// A small input is shuffled up to this many times.
const MAX_SHUFFLES: usize = 200;

/// What the scores will be compared with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Null {
    /// Shuffles of the input with its repeats left in place, drawn with this seed.
    Shuffles(u64),
    /// Another survey, by strata of composition.
    Background,
}

/// How to survey.
#[derive(Clone, Copy)]
pub struct Surveyor<'a> {
    /// The model.
    pub predictor: &'a dyn Predictor,
    /// What the scores will be compared with.
    pub null: Null,
    /// Hide lower-case letters even if training did not.
    pub mask_repeats: bool,
    /// Which batches are judged. All are read.
    pub share: Share,
    /// Orthologues by the name of their record.
    pub orthologs: Option<&'a Counterparts>,
}

/// A survey under way.
struct Pass<'a> {
    surveyor: Surveyor<'a>,
    grid: Grid,
    shuffles: usize,
    is_soft_masked: bool,
}

/// The letters of a piece and of its orthologue.
type Letters<'a> = (Cow<'a, [u8]>, Option<Orthologue>);

impl Surveyor<'_> {
    /// Judges every record, on all threads. Memory follows the records and modules, not the letters.
    pub fn survey(self, source: &mut dyn Source) -> Result<Survey> {
        let grid = Grid::of(self.predictor);
        let mut batches = Batches::new(source, grid).fuse();
        let (mut first, mut known, mut has_upper_case) = (Vec::new(), 0, false);
        while known < LOOK_AHEAD
            && first.len() < LOOK_AHEAD_BATCHES
            && let Some(batch) = batches.next().transpose()?
        {
            for Piece { sequence, .. } in &batch {
                known += sequence.letters.iter().filter(|&&letter| base::is_known(letter)).count();
                has_upper_case = has_upper_case
                    || sequence
                        .letters
                        .iter()
                        .filter(|&&letter| base::is_known(letter))
                        .any(u8::is_ascii_uppercase);
            }
            first.push(Ok(batch));
        }
        let shuffles = match self.null {
            Null::Background => 0,
            Null::Shuffles(_) if first.len() == LOOK_AHEAD_BATCHES => 1,
            Null::Shuffles(_) => (LOOK_AHEAD / known.max(1)).clamp(1, MAX_SHUFFLES),
        };
        let pass = Pass { surveyor: self, grid, shuffles, is_soft_masked: has_upper_case };

        let (mut survey, progress) = (Survey::default(), Progress::counting("bases judged"));
        let mut checksum = FxHasher::default();
        let own = first.into_iter().chain(batches).enumerate().filter_map(|(index, batch)| {
            for Piece { sequence, .. } in batch.iter().flatten() {
                (&sequence.name, &sequence.letters).hash(&mut checksum);
            }
            (batch.is_err() || self.share.holds(index)).then_some(batch)
        });
        ordered::for_each(
            own,
            |batch, found: &mut Survey| *found = pass.survey(batch),
            |batch, found| {
                progress.advance(batch.iter().map(|piece| piece.sequence.letters.len()).sum());
                survey.absorb(found);
                Ok(())
            },
        )?;
        Ok(Survey { checksum: checksum.finish(), ..survey })
    }
}

impl Pass<'_> {
    fn survey(&self, batch: &[Piece]) -> Survey {
        let mut survey = Survey::default();
        let (mut pieces, mut letters, mut windows) = (Vec::new(), Vec::new(), Vec::new());
        for piece in batch {
            let mut wanted: Vec<_> = self.grid.windows(piece).collect();
            let Some(last) = wanted.last() else { continue };
            // A piece that does not end its record fills the batch, so no record comes twice.
            survey.records.insert(piece.record, self.blank_record(piece, piece.offset + last.end));
            survey.depth = survey.depth.max(if piece.is_whole { 1 } else { self.grid.depth() });
            let own = self.letters_of(piece);
            wanted.retain(|window| {
                own.0[window.clone()]
                    .iter()
                    .filter(|&&letter| base::is_known(letter))
                    .nth(MIN_BASES - 1)
                    .is_some()
            });
            if !wanted.is_empty() {
                windows.extend(wanted.into_iter().map(|window| (pieces.len(), window)));
                pieces.push(piece);
                letters.push(own);
            }
        }

        let mut scores = Vec::new();
        for ((index, window), verdict) in windows.iter().zip(self.judge(&letters, &windows)) {
            let (piece, score) = (pieces[*index], Points::of(verdict.score));
            let stratum = match self.surveyor.null {
                Null::Background => Stratum::of(&Composition::of(&letters[*index].0[window.clone()], &[])),
                Null::Shuffles(_) => Stratum::default(),
            };
            let start = piece.offset + window.start;
            survey.windows.add(verdict.called.then_some(score), stratum);
            scores.push(verdict.called.then_some(score));
            if verdict.called {
                survey.candidates.extend(Candidate::all(piece.record, start, score, verdict.modules));
            }
            survey.records.entry(piece.record).and_modify(|record| {
                record.called |= verdict.called;
                record.offer(Best { score, start, terms: verdict.terms, stratum });
            });
        }
        // Neighbouring windows find the same module, and only its best showing can be chosen.
        let place = |candidate: &Candidate| (candidate.record, candidate.span.start, candidate.span.end);
        survey.candidates.sort_by(|one, other| place(one).cmp(&place(other)).then_with(|| one.rank(other)));
        survey.candidates.dedup_by_key(|candidate| place(candidate));

        if let Null::Shuffles(seed) = self.surveyor.null {
            self.add_shuffles(&mut survey, seed, &pieces, &letters, &windows, &scores);
        }
        survey
    }

    fn add_shuffles(
        &self,
        survey: &mut Survey,
        seed: u64,
        pieces: &[&Piece],
        letters: &[Letters],
        windows: &[(usize, Range<usize>)],
        scores: &[Option<Points>],
    ) {
        let stream = |piece: &&Piece| random::stream(seed, &piece.sequence.name, piece.offset);
        let mut streams: Vec<_> = pieces.iter().map(stream).collect();
        let repeats: Vec<_> = letters.iter().map(|(own, _)| self.repeats(own)).collect();
        for round in 0..self.shuffles {
            let all = pieces.iter().zip(letters).zip(&repeats).zip(&mut streams);
            let shuffled: Vec<Letters> = all
                .map(|(((piece, own), repeats), random)| self.shuffle(piece, own, repeats, random))
                .collect();
            for (((index, _), &own), verdict) in
                windows.iter().zip(scores).zip(self.judge(&shuffled, windows))
            {
                let (score, rival) =
                    (Some(Points::of(verdict.score)), self.rearranges(pieces[*index]).then_some(own));
                survey.shuffled_windows.add(score.filter(|_| verdict.called), rival, Stratum::default());
                let record = survey.records.entry(pieces[*index].record);
                record.and_modify(|record| record.shuffles[round] = record.shuffles[round].max(score));
            }
        }
    }

    fn rearranges(&self, piece: &Piece) -> bool {
        self.surveyor.predictor.scores_clusters() && piece.sequence.letters.len() >= rearrangement::MIN_LENGTH
    }

    /// A control is conserved as its sequence is, so conservation alone makes no discovery.
    fn shuffle(
        &self,
        piece: &Piece,
        (own, ortholog): &Letters,
        repeats: &[Range<usize>],
        random: &mut Stream,
    ) -> Letters<'static> {
        if self.rearranges(piece) {
            let order = Rearrangement::draw(own, repeats, random);
            let moved = |other: &Orthologue| Orthologue::facing(order.apply(&other.letters));
            return (order.apply(own).into(), ortholog.as_ref().map(moved));
        }
        let letters = shuffles::around(own, repeats, random);
        let lent = ortholog.as_ref().map(|other| other.lent(own, &letters));
        (letters.into(), lent)
    }

    fn blank_record(&self, piece: &Piece, length: usize) -> Judged {
        let sequence =
            Sequence { locus: piece.sequence.locus.clone(), ..Sequence::new(&piece.sequence.name, []) };
        let shuffles = vec![None; self.shuffles];
        Judged {
            sequence,
            length,
            is_whole: piece.is_whole,
            called: false,
            best: None,
            shuffles,
            is_rearranged: self.rearranges(piece),
        }
    }

    fn letters_of<'a>(&'a self, piece: &'a Piece) -> Letters<'a> {
        let Surveyor { predictor, mask_repeats, orthologs, .. } = self.surveyor;
        let mut own = Cow::from(&piece.sequence.letters[..]);
        if mask_repeats || predictor.trained_on().mask_repeats {
            base::mask_lower_case(own.to_mut());
        }
        let ortholog = orthologs.and_then(|all| all.against(&piece.sequence.name, &own, piece.offset));
        (own, ortholog)
    }

    fn repeats(&self, letters: &[u8]) -> Vec<Range<usize>> {
        let masked = if self.is_soft_masked { crate::dataset::soft_masked(letters) } else { Vec::new() };
        spans::merge(masked.into_iter().chain(tandem::repeats(letters)))
    }

    fn judge(&self, letters: &[Letters], windows: &[(usize, Range<usize>)]) -> Vec<Verdict> {
        let part =
            |(index, window): &(usize, Range<usize>)| Some(letters[*index].1.as_ref()?.part(window.clone()));
        let parts: Vec<Option<Orthologue>> = windows.iter().map(part).collect();
        let queries = windows.iter().zip(&parts).map(|((index, window), part)| Query {
            letters: &letters[*index].0[window.clone()],
            ortholog: part.as_ref(),
        });
        self.surveyor.predictor.judge(&queries.collect::<Vec<_>>())
    }
}
