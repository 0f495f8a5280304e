//! What may be said of a run.

use super::summary::{MotifRow, Summary};
use crate::report::answer::{Answer, Tone, aligned};
use crate::report::html::Reference;
use crate::report::setting::Setting;
use crate::report::words::{count, counted, listed, percent, share};
use crate::sampler::{self, Check, MAX_GAP, MIN_IDENTITY, MIN_PROBABILITY, RERUNS};

impl MotifRow {
    /// Its consensus, and the family that it resembles.
    pub(super) fn title(&self) -> String {
        let like = self.closest.as_ref().map(|(portrait, _)| format!(" (like {})", portrait.family));
        format!("{}{}", self.consensus, like.unwrap_or_default())
    }

    /// The number of chains that found it.
    pub(super) fn chains(&self) -> usize {
        self.similarities.iter().filter(|&&similarity| sampler::agrees(similarity)).count()
    }
}

impl Summary {
    pub(super) fn answer(&self, setting: &Setting) -> Answer {
        let reliable: Vec<String> =
            self.motifs.iter().filter(|row| row.is_reliable).map(MotifRow::title).collect();
        let [sequences, _, with_module] = self.sequences.map(count);
        let modules = format!("{with_module} of {sequences} sequences hold a module of two or more sites");
        let (mut cautions, others) = (Vec::new(), self.motifs.len() - reliable.len());
        let (tone, verdict, sentence) = if self.as_published {
            cautions.push(
                "This procedure has no error control, and returns motifs from any input. For an answer with an error \
                 rate, run without --as-published."
                    .to_owned(),
            );
            let verdict = format!("As published, uncalibrated: {}", counted(others, "motif", "motifs"));
            (Tone::Caution, verdict, format!("In the best solution of an uncalibrated search, {modules}."))
        } else if let Some(obstacle) = &self.obstacle {
            let sentence = format!("No motif could be checked against the background: {obstacle}.");
            (Tone::Caution, "The sets cannot be compared".to_owned(), sentence)
        } else if reliable.is_empty() {
            cautions.extend(setting.power_caution());
            let sentence =
                "No motif found de novo sets the foreground apart more than chance would.".to_owned();
            (Tone::Plain, "Nothing reliable found".to_owned(), sentence)
        } else {
            cautions.extend(setting.cautions());
            let verdict = counted(reliable.len(), "reliable motif", "reliable motifs") + " found de novo";
            (Tone::Found, verdict, format!("The foreground is enriched in {}; {modules}.", listed(&reliable)))
        };
        if others > 0 && !self.as_published {
            cautions.push(format!(
                "{} did not pass the check, and may be chance or common to both sets. Such a motif's sites are marked in \
                 sites.tsv, and reach the tracks only beside a reliable motif's, or with --motif-count or --prior-motifs.",
                counted(others, "motif", "motifs")
            ));
        }
        let trust = self.check_in_words().into_iter().filter(|_| !self.motifs.is_empty()).collect();
        Answer { tone, verdict, sentence, trust, cautions, highlights: self.highlights() }
    }

    fn highlights(&self) -> Vec<String> {
        let line = |row: &MotifRow| {
            let closest = row.closest.as_ref().map_or("none".to_owned(), |(portrait, _)| portrait.matrix());
            let chains = format!("{} of {}", row.chains(), self.chains.len());
            let reliable = if row.is_reliable { "yes" } else { "no" }.to_owned();
            [row.id.clone(), row.consensus.clone(), closest, count(row.support[0]), chains, reliable]
        };
        let header =
            ["motif", "consensus", "closest match", "sites", "chains", "reliable"].map(str::to_owned);
        let header = self.motifs.first().map(|_| header);
        aligned(&header.into_iter().chain(self.motifs.iter().map(line)).collect::<Vec<_>>())
    }

    fn check_in_words(&self) -> Option<String> {
        Some(match self.check {
            Check::None => return None,
            Check::HeldOut(held_out) => format!(
                "A motif counts as reliable if its sites are enriched in {} foreground sequences that the search did not \
                 see, at p ≤ 0.05 after allowing for composition and for the number of motifs.",
                count(held_out)
            ),
            Check::Reruns(_) => format!(
                "A motif counts as reliable if it has more evidence than any motif of {RERUNS} reruns of the whole search, \
                 on sets drawn from the foreground and from background sequences of like composition. That holds the \
                 chance of any false one to about 5%."
            ),
        })
    }

    pub(super) fn methods(&self) -> String {
        let ([bases, open], [_, paired, _]) = (self.searched, self.sequences);
        let gaps =
            if self.is_clustered { format!("at most {MAX_GAP} bp") } else { "any distance".to_owned() };
        let neighbours = if self.neighbours.is_empty() { "no" } else { "learned" };
        let mut sentences = vec![format!(
            "Motifs were sought de novo in {} bp ({} of it open to sites) by Gibbs sampling of modules (Thompson et al. 2004), \
             with up to {} sites {gaps} apart, {neighbours} neighbour preferences and {}.",
            count(bases),
            percent(share(open, bases)),
            self.max_sites,
            counted(self.chains.len(), "chain", "chains")
        )];
        let (paired, identity) = (count(paired), percent(MIN_IDENTITY));
        sentences.extend((self.sequences[1] > 0).then(|| match self.as_published {
            true => format!("Sites were placed in both species of {paired} aligned pairs, in ungapped blocks of at least {identity} identity."),
            false => format!("For {paired} sequences, conservation in a second species served as a prior on where sites lie."),
        }));
        sentences.push(match self.as_published {
            true => "The procedure was run as published, and the solution with the highest posterior is reported with no \
                     test against chance."
                .to_owned(),
            false => format!(
                "The background model followed local composition, and repeats were masked. Sites are reported from a posterior \
                 probability of {MIN_PROBABILITY}."
            ),
        });
        sentences.extend(self.check_in_words());
        sentences.join(" ")
    }

    pub(super) fn references(&self) -> Vec<Reference> {
        vec![Reference::MODULE_SAMPLER]
    }
}
