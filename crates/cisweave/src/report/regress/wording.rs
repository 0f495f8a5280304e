//! What the models mean, in words.

use super::sections::{riv, signed};
use super::summary::{ConditionRow, Summary, TermRow};
use crate::report::answer::{Answer, Tone, aligned};
use crate::report::html::Badge;
use crate::report::three_digits;
use crate::report::words::{count, counted, listed, p_equals};

const HIGHLIGHTS: usize = 8;

impl TermRow {
    pub(super) fn name(&self) -> String {
        self.factors.iter().map(|factor| &factor.name[..]).collect::<Vec<_>>().join(" × ")
    }
}

impl Summary {
    pub(super) fn term_count(&self) -> usize {
        self.conditions.iter().fold(0, |sum, row| sum.saturating_add(row.terms))
    }

    pub(super) fn candidates(&self) -> String {
        let (one, many) = if self.has_sequences { ("motif", "motifs") } else { ("feature", "features") };
        counted(self.candidates, one, many)
    }

    pub(super) fn badge(&self, term: &TermRow) -> Badge {
        let text = match (term.is_bend, term.factors.len(), term.effect > 0.0) {
            (true, ..) => "bend",
            (_, 2.., _) => "interaction",
            (.., true) => "higher",
            (.., false) => "lower",
        };
        let tone = if term.is_bend { Tone::Plain } else { Tone::Found };
        Badge { text, tone: if self.as_published { Tone::Caution } else { tone } }
    }

    pub(super) fn sentence(&self, term: &TermRow) -> String {
        let names = listed(&term.factors.iter().map(|factor| factor.name.clone()).collect::<Vec<_>>());
        let who = match self.has_sequences {
            true => format!("Sequences with sites like those of {names}"),
            false => format!("Rows with high {names}"),
        };
        let way = if term.effect > 0.0 { "higher" } else { "lower" };
        let beyond = if term.factors.len() > 1 { " than the model's other terms predict" } else { "" };
        let kind = if self.as_published { "uncalibrated" } else { "adjusted" };
        let (size, p) = (three_digits(term.effect.abs()), p_equals(term.p_adjusted));
        let fitted =
            self.conditions.iter().find(|row| row.name == term.condition).map(|row| row.performance.rows);
        let among = (fitted.filter(|&fitted| fitted < self.rows))
            .map_or(String::new(), |fitted| format!(" among the {} that were fitted", count(fitted)));
        format!("{who} are {way} in {}{beyond}, by {size} on average{among} ({kind} {p}).", term.condition)
    }

    pub(super) fn stability(&self, term: &TermRow) -> String {
        let range = |[low, high]: &[f32; 2]| {
            format!("{} to {}", three_digits((*low).into()), three_digits((*high).into()))
        };
        match (self.folds, term.stability.knots.iter().map(range).collect::<Vec<_>>()) {
            (0, _) => String::new(),
            (folds, ranges) if ranges.is_empty() => format!("None of the {folds} folds chose it."),
            (folds, ranges) => format!(
                "{} of {folds} folds chose it, with knots from {}.",
                term.stability.chosen,
                listed(&ranges)
            ),
        }
    }

    fn performance(&self, row: &ConditionRow) -> String {
        let training = riv(row.performance.training);
        let Some(found) = row.performance.held_out else {
            return format!(
                "The model explains {training} of the variance of {} on the rows it was fitted to; none were held out.",
                row.name
            );
        };
        let alone = if self.has_sequences {
            format!("composition alone explains {}, and ", riv(found.composition))
        } else {
            String::new()
        };
        format!(
            "On held-out rows the model explains {} of the variance of {} ({training} in training); {alone}a ridge model explains {}.",
            riv(found.splines),
            row.name,
            riv(found.ridge)
        )
    }

    pub(super) fn answer(&self) -> Answer {
        let leading = self.terms.first();
        let condition = leading.map_or(self.conditions.first(), |term| {
            self.conditions.iter().find(|row| row.name == term.condition)
        });
        let performance = condition
            .filter(|_| leading.is_some() || self.conditions.len() == 1)
            .map(|row| self.performance(row));
        let terms = counted(self.term_count(), "term", "terms");
        let spread = match self.conditions.len() {
            1 => String::new(),
            all => format!(
                " in {} of {all} conditions",
                self.conditions.iter().filter(|row| row.terms > 0).count()
            ),
        };
        let (tone, verdict) = match (self.as_published, leading) {
            (true, _) => (Tone::Caution, format!("As published, uncalibrated: {terms}{spread}")),
            (false, Some(_)) => (Tone::Found, format!("{terms} found{spread}")),
            (false, None) => (Tone::Plain, "Nothing reliable found".to_owned()),
        };
        let nothing = || {
            let beyond =
                if self.has_sequences && !self.as_published { " beyond GC, CpG and length" } else { "" };
            format!(
                "None of the {} explains enough of the values{beyond} to pass its test.",
                self.candidates()
            )
        };
        let mut cautions = Vec::new();
        if self.as_published {
            cautions.push("These p-values ignore that knots and motifs were chosen on the same rows, and noise passes them too.".to_owned());
        }
        let held_out = condition.and_then(|row| row.performance.held_out);
        if leading.is_some() && held_out.is_some_and(|found| found.splines <= found.composition.max(0.0)) {
            let baseline = if self.has_sequences { "composition alone" } else { "the mean" };
            cautions.push(format!("The model predicts held-out rows no better than {baseline} does."));
        }
        let correction = (!self.as_published).then(|| {
            "The p-values allow for every knot, candidate and condition that was tried, so noise yields a term in at most about \
             one run in twenty. A term is an association, and a motif stands for its whole family."
                .to_owned()
        });
        let highlight = |term: &TermRow| {
            let folds = if self.folds == 0 {
                String::new()
            } else {
                format!("{}/{} folds", term.stability.chosen, self.folds)
            };
            let targets = format!("{} in {}", counted(term.targets, "target", "targets"), count(self.rows));
            [
                term.condition.clone(),
                term.name(),
                signed(term.effect),
                targets,
                format!("p = {}", term.p_adjusted),
                folds,
            ]
        };
        let mut highlights = aligned(
            &self
                .terms
                .iter()
                .filter(|term| !term.is_bend)
                .take(HIGHLIGHTS)
                .map(highlight)
                .collect::<Vec<_>>(),
        );
        highlights.extend(performance.clone());
        Answer {
            tone,
            verdict,
            sentence: leading.map_or_else(nothing, |term| self.sentence(term)),
            trust: performance.into_iter().chain(correction).collect(),
            cautions,
            highlights,
        }
    }

    pub(super) fn methods(&self) -> String {
        let scores = match self.has_sequences {
            true => {
                " Each sequence was scored by the geometric mean of the base probabilities of each motif's best site."
            }
            false => "",
        };
        let de_novo = match (self.has_de_novo, self.as_published) {
            (false, _) => "",
            (true, true) => " Further matrices were learned from the response with MDscan (Liu et al. 2002).",
            (true, false) => {
                " Further matrices were learned with MDscan (Liu et al. 2002) on half of the rows, and tested on the other half."
            }
        };
        let selection = match (self.as_published, self.has_sequences) {
            (true, _) => {
                "Terms were pruned by generalised cross-validation and F-tests, which do not allow for the search."
            }
            (false, true) => {
                "GC content, CpG density and length were always in the model, and related sequences counted as one. A term was \
                 reported if its slope, given the other terms and for a product its main effects, was significant at a \
                 family-wise error rate of 0.05 over all knots, motifs and conditions."
            }
            (false, false) => {
                "A term was reported if its slope, given the other terms and for a product its main effects, was significant at a \
                 family-wise error rate of 0.05 over all knots, features and conditions."
            }
        };
        let folds = match self.folds {
            0 => String::new(),
            folds => {
                format!(" Held-out variance was measured by repeating the whole procedure in {folds} folds.")
            }
        };
        format!(
            "The response was {}, in {}.{scores}{de_novo} It was modelled by linear splines of {} and their products up to order \
             {} (Das et al. 2006; Friedman 1991). {selection}{folds} A term's targets were those of {} rows that lie above all its knots.",
            self.meaning,
            counted(self.conditions.len(), "condition", "conditions"),
            self.candidates(),
            self.degree,
            count(self.rows)
        )
    }
}
