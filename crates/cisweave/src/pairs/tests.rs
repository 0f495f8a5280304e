mod beyond_pairs;

use rand::RngExt;

use super::neighbourhood::{self, Batch, Block};
use super::*;
use crate::dataset::{Background, Record, Shared};
use crate::dna::Sequence;
use crate::motif::jaspar::Taxon;
use crate::motif::{Family, Motif};
use crate::runtime::simd;
use crate::sites::module;
use crate::stats::random::{self, Stream};
use crate::testing::{self, plant, sequences, word_motif};

const A: &str = "AGATAAGGC";
const B: &str = "TGCCACGTC";
/// Words to plant or to match them in part, and others that are never planted.
const WORDS: [&str; 12] = [
    A, B, "AGATAA", "CCACGT", "GGGGGGG", "TTGCAAAT", "CCGGAAGT", "TGACTCAG", "CAGCTGTT", "GTCAAC", "CATTCC",
    "TGTGGT",
];

fn library() -> Library {
    let families =
        (0..WORDS.len()).map(|index| Family { name: WORDS[index].to_owned(), members: vec![index] });
    Library::with_families("words", WORDS.map(word_motif).to_vec(), families.collect())
}

/// Searches 200 sequences that `change` has had a go at, against 800 that it has not.
fn findings(change: impl Fn(usize, &mut Sequence, &mut Stream)) -> Findings {
    findings_of(&Plan::default(), change)
}

fn findings_of(plan: &Plan, change: impl Fn(usize, &mut Sequence, &mut Stream)) -> Findings {
    let random = &mut random::stream(1, "pairs", 0);
    let mut foreground = sequences("f", 200, 400, random);
    foreground.iter_mut().enumerate().for_each(|(index, sequence)| change(index, sequence, random));
    findings_in([foreground, sequences("b", 800, 400, random)], plan)
}

fn findings_in(sets: [Vec<Sequence>; 2], plan: &Plan) -> Findings {
    let [foreground, background] = sets.map(|set| set.into_iter().map(Record::from).collect());
    let dataset = Dataset::new(foreground, Background::Given(background), Shared::LeaveOut).unwrap();
    let (library, scoring) = (library(), Scoring::default());
    let weights: Vec<_> = library.motifs().iter().map(|motif| motif.log_odds(&scoring)).collect();
    let sites = scan(&dataset, &weights, &scoring).unwrap();
    let comparison = &Comparison::of(&dataset);
    let given =
        Search { dataset: &dataset, comparison, library: &library, weights: &weights, sites: &sites, plan };
    let findings = search(given).unwrap();
    let significant = findings.pairs.iter().filter(|pair| pair.p_adjusted.is_significant());
    assert_eq!(significant_pairs(given), significant.map(|pair| pair.module).collect::<Vec<_>>());

    let rows = || findings.pairs.iter().chain(&findings.triples);
    let modules: Vec<_> = rows().map(|pair| pair.module).collect();
    for (pair, occurrences) in rows().zip(module::locate(&modules, &weights, &dataset.letters())) {
        let mut holders: Vec<_> = occurrences.iter().map(|occurrence| occurrence.sequence).collect();
        holders.dedup();
        assert_eq!(
            pair.holders,
            Holders::among(&dataset, &holders),
            "a fresh scan gives the reported counts"
        );
    }
    findings
}

/// The words of each significant pair, and its kind.
fn claims(findings: &Findings) -> Vec<([&'static str; 2], Kind)> {
    let claim = |pair: &Finding| {
        let mut words = pair.module.motifs.map(|motif| WORDS[motif]);
        words.sort_unstable();
        (words, pair.kind())
    };
    findings.pairs.iter().map(claim).filter(|&(_, kind)| kind != Kind::NotSignificant).collect()
}

/// Plants two words at independent starts from `range`.
fn plant_apart(
    sequence: &mut Sequence,
    words: [&str; 2],
    range: std::ops::Range<usize>,
    random: &mut Stream,
) {
    let starts = std::iter::repeat_with(|| [(); 2].map(|()| random.random_range(range.clone())));
    let starts = starts.take(1000).find(|[one, other]| one.abs_diff(*other) >= A.len()).unwrap();
    starts.into_iter().zip(words).for_each(|(start, word)| plant(sequence, start, word));
}

#[test]
fn the_kernel_counts_as_brute_force_does_on_every_instruction_set() {
    let (scoring, random) = (Scoring::default(), &mut random::stream(1, "kernel", 0));
    let motifs: Vec<Motif> = Taxon::named("fungi").unwrap().motifs()[..70].to_vec();
    let weights: Vec<_> = motifs.iter().map(|motif| motif.log_odds(&scoring)).collect();
    let letters = [0, 12, 60, 150, 400, 400].map(|length| testing::letters(length, 0.4, random));
    let ladder = [2e-2, 1e-2, 3e-3, 1e-3, 1e-4];
    let sites = SiteTable::scan(&letters.each_ref().map(Vec::as_slice), &weights, &scoring, &ladder).unwrap();
    let steps = neighbourhood::steps(&sites, 0..letters.len());
    // Each sequence weighs a power of two, so a sum says exactly which sequences hold the module.
    let batch = |index: usize| Batch {
        sequences: vec![(letters[index].len(), &steps[index][..])],
        residual: (1 << index) as f32,
        variance: 1.0,
    };
    let batches: Vec<_> = (0..letters.len()).map(batch).collect();
    let grid = GapGrid::new(2, &[2, 9, 200]).unwrap();
    for (partners, (name, level)) in [0..64, 64..70]
        .into_iter()
        .flat_map(|lanes| simd::available().into_iter().map(move |level| (lanes.clone(), level)))
    {
        let mut block = Block::new(partners.clone());
        block.add(level, &grid, &batches);
        for (anchor, partner) in (0..partners.end)
            .step_by(9)
            .flat_map(|anchor| partners.clone().step_by(5).map(move |partner| (anchor, partner)))
        {
            let mut expected = [[[0u32; LEVELS]; 3]; LEVELS];
            let others = sites.hits(partner);
            for (own, other) in
                sites.hits(anchor).into_iter().flat_map(|own| others.iter().map(move |other| (own, other)))
            {
                let gap = (other.span().start as i32 - own.span().end as i32)
                    .max(own.span().start as i32 - other.span().end as i32);
                for (choice, _) in [2, 9, 200]
                    .into_iter()
                    .enumerate()
                    .filter(|&(_, max)| own.sequence == other.sequence && (2..=max).contains(&gap))
                {
                    for cells in expected.iter_mut().take(usize::from(own.level)) {
                        cells[choice]
                            .iter_mut()
                            .take(usize::from(other.level))
                            .for_each(|holders| *holders |= 1 << own.sequence);
                    }
                }
            }
            for (level, expected) in (1..).zip(expected) {
                let found: Vec<_> = block
                    .sums(anchor, level)
                    .iter()
                    .map(|sums| sums.residuals[partner - partners.start] as u32)
                    .collect();
                assert_eq!(
                    found,
                    expected.as_flattened(),
                    "{name}: {anchor} at level {level} with {partner}"
                );
            }
        }
    }
}

#[test]
fn untouched_sequences_hold_nothing() {
    let findings = findings(|_, _, _| {});
    assert_eq!(claims(&findings), []);
    assert!(!findings.singles[0].p_adjusted.is_significant());
}

#[test]
fn a_close_pair_is_found_once_and_is_cooperative() {
    let findings = findings(|index, sequence, random| {
        let start = random.random_range(0..350);
        if index < 80 {
            plant(sequence, start, A);
            plant(sequence, start + A.len() + random.random_range(0..=30), B);
        }
    });
    assert_eq!(claims(&findings), [([A, B], Kind::Cooperative)]);
    assert_eq!(findings.pairs[0].module.gaps.max, 35);
    assert!(findings.pairs[0].p_proximity.is_significant());
}

#[test]
fn sites_that_only_share_a_summit_are_not_close() {
    let findings = findings(|index, sequence, random| {
        if index < 80 {
            plant_apart(sequence, [A, B], 165..225, random);
        }
    });
    assert_eq!(claims(&findings)[0].0, [A, B]);
    assert!(!findings.pairs[0].p_proximity.is_significant());
}

#[test]
fn one_motif_pairs_with_no_other_not_even_its_own_half() {
    let findings = findings(|index, sequence, random| match index % 3 {
        0 => plant(sequence, random.random_range(0..390), A),
        _ => plant_apart(sequence, [A, A], 0..390, random),
    });
    assert!(claims(&findings).iter().all(|&(words, _)| words == [A, A]), "{:?}", claims(&findings));
    assert_eq!(WORDS[findings.singles[0].motif], A);
}

#[test]
fn two_motifs_in_different_sequences_do_not_cooperate() {
    let findings =
        findings(|index, sequence, random| plant(sequence, random.random_range(0..390), [A, B][index % 2]));
    assert!(claims(&findings).iter().all(|&(_, kind)| kind == Kind::BothEnriched));
}

#[test]
fn a_motif_that_only_marks_where_chance_makes_no_sites_is_no_partner_in_a_large_set() {
    let random = &mut random::stream(3, "pairs", 0);
    let mut sets = ["f", "b"].map(|prefix| sequences(prefix, 6000, 80, random));
    for (side, set) in sets.iter_mut().enumerate() {
        for (index, sequence) in set.iter_mut().enumerate() {
            // A third of each set is marked by B. In the rest, a fifth have A anyway.
            let is_marked = index % 3 == 0;
            if is_marked {
                plant(sequence, random.random_range(0..20), B);
            }
            if (!is_marked && random.random_bool(0.2)) || (side == 0 && random.random_bool(0.1)) {
                plant(sequence, random.random_range(30..70), A);
            }
        }
    }
    assert_eq!(claims(&findings_in(sets, &Plan::default())), []);
}

#[test]
fn runs_of_one_base_are_no_homotypic_pair() {
    for sequences in [1, 60] {
        let findings = findings(|index, sequence, random| {
            if index < sequences {
                plant(sequence, random.random_range(0..200), "G".repeat(200));
            }
        });
        assert_eq!(claims(&findings), []);
    }
}

#[test]
fn copies_of_one_sequence_are_one_piece_of_evidence() {
    let mut original = sequences("original", 1, 400, &mut random::stream(2, "pairs", 0)).remove(0);
    plant(&mut original, 100, format!("{A}tt{B}"));
    let findings = findings(|index, sequence, random| {
        if index < 60 {
            sequence.letters = testing::mutated(&original.letters, 0.03, random);
        }
    });
    assert_eq!(claims(&findings), []);
}
