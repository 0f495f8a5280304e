//! The chain, its columns and the scorer, on planted sites.

use rand::RngExt;

use super::counts::Shape;
use super::lattice::Site;
use super::track::Pairing;
use super::*;
use crate::dna::{Strand, base};
use crate::testing;

fn tracks(sequences: &[Vec<u8>]) -> (Vec<Track>, Background) {
    let background = Background::independent(sequences.iter().map(Vec::as_slice));
    (
        sequences.iter().map(|letters| Track::new(letters, &[], Pairing::Alone, &background)).collect(),
        background,
    )
}

/// The chain's long-run share of each state must be its collapsed joint probability, which is the MAP score.
#[test]
fn sweeps_visit_each_state_as_often_as_its_map_score_says() {
    const SWEEPS: usize = 40_000;
    let (tracks, background) = tracks(&[b"ACGGT".to_vec(), b"CGGTA".to_vec()]);
    let rules = Options { max_sites: Some(1), ..Options::default() }.rules(true, &background);
    let mut chain = Chain::new(&tracks, vec![Bases::empty(4)], rules, random::stream(1, "states", 0));
    chain.measure_room();
    let mut seen = std::collections::BTreeMap::new();
    for _ in 0..SWEEPS {
        chain.sweep();
        seen.entry(chain.sites.clone()).or_insert_with(|| (chain.ln_joint(), 0.0)).1 += 1.0;
    }
    assert_eq!((seen.len(), seen[&vec![vec![]; 2]].0), (25, 0.0));
    let total: f64 = seen.values().map(|(ln_joint, _)| ln_joint.exp()).sum();
    for (state, (ln_joint, times)) in seen {
        let expected = SWEEPS as f64 * ln_joint.exp() / total;
        assert!((times - expected).abs() < 8.0 * expected.sqrt(), "{state:?}: {times} for {expected}");
    }
}

#[test]
fn columns_move_to_the_informative_positions_on_both_strands() {
    let mut random = random::stream(1, "columns", 0);
    let mut sequences: Vec<Vec<u8>> = (0..60).map(|_| testing::letters(60, 0.5, &mut random)).collect();
    for (index, letters) in sequences.iter_mut().enumerate() {
        letters[20..24].copy_from_slice(b"CGGA");
        letters[27..31].copy_from_slice(b"TTAC");
        if index % 2 == 1 {
            *letters = base::reverse_complement(letters);
        }
    }
    let (tracks, background) = tracks(&sequences);
    for (shape, expected) in [
        (Shape::Free, "****...****"),
        (Shape::Fragmented(8), "****...****"),
        (Shape::Solid(11), "***********"),
    ] {
        let (rules, width) =
            (Rules { shape, ..Options::default().rules(false, &background) }, shape.columns().unwrap_or(8));
        let mut chain =
            Chain::new(&tracks, vec![Bases::empty(width)], rules, random::stream(random.random(), "", 0));
        let site = |index: usize| Site {
            start: [18, 42 - width][index % 2],
            motif: 0,
            strand: Strand::BOTH[index % 2],
        };
        chain.sites = (0..60).map(|index| vec![site(index)]).collect();
        for _ in 0..30 {
            chain.move_columns();
        }
        let columns: String =
            chain.counts.motifs[0].informative.iter().map(|&on| if on { '*' } else { '.' }).collect();
        assert_eq!(
            (&columns[..], chain.sites[0][0].start, chain.sites[1][0].start),
            (expected, 20, 29),
            "{shape:?}"
        );
    }
}

#[test]
fn the_default_takes_a_module_to_be_as_likely_from_either_end() {
    let (tracks, background) = tracks(&[vec![b'A'; 30]]);
    let rules = Options::default().rules(false, &background);
    let mut counts = Counts::blank(vec![Bases::empty(4); 3], &rules);
    let site = |motif: usize| Site { start: 5 * motif, motif, strand: Strand::Plus };
    counts.add(&tracks[0], &[0, 1, 2].map(site), 40.0);
    counts.add(&tracks[0], &[site(2)], 25.0);
    let Grammar { first, next: Some(next), .. } = counts.parameters(&rules).grammar else {
        panic!("no neighbours")
    };
    let chance = |[a, b, c]: [usize; 3]| first[a] * next[a][b] * next[b][c];
    assert!((chance([0, 1, 2]) / chance([2, 1, 0]) - 1.0).abs() < 1e-5);
    assert!(chance([0, 1, 2]) > 5.0 * chance([1, 0, 2]) && (first[2] - 71.0 / 203.0).abs() < 1e-6);
}

#[test]
fn every_module_of_a_long_sequence_is_found() {
    let (word, starts) = (b"TGACCGGATAAGC", [500, 560, 3000, 3040, 3100, 20_000, 20_050]);
    let mut letters = testing::letters(22_000, 0.5, &mut random::stream(1, "long", 0));
    starts.iter().for_each(|&start| letters[start..][..word.len()].copy_from_slice(word));
    let column = |&letter| [0, 1, 2, 3].map(|code| if base::code(letter) == code { 0.97 } else { 0.01 });
    let grammar =
        |sites: [f64; 4]| Grammar { sites: sites.to_vec(), first: vec![1.0], next: None, is_clustered: true };
    let fitted = Fitted {
        doubtful: Vec::new(),
        as_published: false,
        is_paired: false,
        columns: vec![word.iter().map(column).collect()],
        positive: grammar([0.2, 0.1, 0.4, 0.3]),
        negative: grammar([0.993, 0.0, 0.004, 0.003].map(|chance: f64| chance.max(1e-9))),
        background: Background::independent([&letters[..]]),
    };
    let judgement = fitted.scorer().unwrap().judge(&letters, None);
    let found: Vec<Vec<usize>> =
        judgement.modules().map(|sites| sites.iter().map(|site| site.span.start).collect()).collect();
    assert_eq!(found, [&starts[..2], &starts[2..5], &starts[5..]]);
    assert!((judgement.ln_bayes_factor - 100.0_f64.ln()).abs() < 0.01, "{}", judgement.ln_bayes_factor);
}
