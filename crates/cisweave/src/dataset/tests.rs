use super::*;
use crate::dna::{base, spans};
use crate::stats::random::{self, Stream};
use crate::testing::{letters, mutated, plant, sequences};

fn stream() -> Stream {
    random::stream(1, "dataset", 0)
}

fn records(sequences: Vec<Sequence>) -> Vec<Record> {
    sequences.into_iter().map(Record::from).collect()
}

fn against(foreground: Vec<Sequence>, background: Vec<Sequence>) -> Dataset {
    Dataset::new(records(foreground), Background::Given(records(background)), Shared::LeaveOut).unwrap()
}

fn balance(dataset: &Dataset) -> Balance {
    Balance::of(dataset, &Comparison::of(dataset))
}

fn left_out(dataset: &Dataset) -> Vec<(&str, &str)> {
    dataset
        .inputs
        .iter()
        .filter(|row| !row.used)
        .map(|row| (&*row.name, row.note.as_deref().unwrap()))
        .collect()
}

#[test]
fn empty_short_and_unknown_records_are_listed_and_the_rest_go_on() {
    let random = &mut stream();
    let mut foreground = sequences("f", 3, 100, random);
    foreground.extend(
        [("empty", ""), ("short", "ACGTAC"), ("masked", &"N".repeat(90))]
            .map(|(name, letters)| Sequence::new(name, letters)),
    );
    let dataset = against(foreground, sequences("b", 4, 100, random));
    assert_eq!(
        left_out(&dataset),
        [("empty", "empty"), ("short", "fewer than 20 bases"), ("masked", "no A, C, G or T")]
    );
    assert_eq!((dataset.foreground().len(), dataset.background().len(), dataset.inputs.len()), (3, 4, 10));
}

#[test]
fn copies_reverse_complements_and_near_copies_are_one_group() {
    let random = &mut stream();
    let original = letters(500, 0.5, random);
    let mut foreground = sequences("other", 10, 500, random);
    for copy in 0..30 {
        let mut letters = mutated(&original, 0.004 * f64::from(copy), random);
        if copy % 3 == 0 {
            letters.remove(10 * copy as usize);
        }
        let letters =
            if copy % 2 == 0 { base::reverse_complement(&letters) } else { letters.to_ascii_lowercase() };
        foreground.push(Sequence::new(format!("copy{copy}"), letters));
    }
    let dataset = against(foreground, sequences("b", 200, 500, random));
    assert_eq!(balance(&dataset).groups, [11, 200]);
}

#[test]
fn overlapping_windows_do_not_chain_into_one_group() {
    let random = &mut stream();
    let chromosome = letters(10_000, 0.5, random);
    let windows = chromosome.windows(500).step_by(100).enumerate();
    let foreground = windows.map(|(index, window)| Sequence::new(index.to_string(), window)).collect();
    let [groups, _] = balance(&against(foreground, sequences("b", 50, 500, random))).groups;
    assert!((19..=33).contains(&groups), "{groups}");
}

#[test]
fn a_sequence_in_both_sets_is_evidence_for_neither() {
    let random = &mut stream();
    let (foreground, mut background) = (sequences("f", 5, 100, random), sequences("b", 5, 100, random));
    background.push(Sequence::new("twin", base::reverse_complement(&foreground[2].letters)));
    let reason = "the same bases are in both foreground and background";
    assert_eq!(left_out(&against(foreground, background)), [("f2", reason), ("twin", reason)]);
}

#[test]
fn a_background_that_contains_the_foreground_loses_it() {
    let everything = sequences("s", 20, 100, &mut stream());
    let dataset = against(everything[..5].to_vec(), everything.clone());
    assert_eq!((dataset.foreground().len(), dataset.background().len()), (5, 15));
    let same =
        Dataset::new(records(everything.clone()), Background::Given(records(everything)), Shared::LeaveOut);
    assert!(same.unwrap_err().to_string().contains("part of the foreground"));
}

#[test]
fn shuffles_keep_an_unmasked_repeat_and_lose_a_planted_site() {
    let random = &mut stream();
    let transposon = letters(150, 0.5, random);
    let mut foreground = sequences("f", 60, 500, random);
    for (index, sequence) in foreground.iter_mut().enumerate() {
        plant(sequence, 400, "AGATAAGGCTGC");
        if index < 20 {
            let copy = mutated(&transposon, 0.1, random);
            plant(sequence, 5 * index, if index % 2 == 0 { base::reverse_complement(&copy) } else { copy });
        }
    }
    let dataset =
        Dataset::new(records(foreground), Background::Shuffles { seed: 1 }, Shared::LeaveOut).unwrap();
    for (index, (source, control)) in
        dataset.foreground().iter().zip(dataset.background()).enumerate().take(40)
    {
        let [ours, theirs] = [source, control].map(|member| &member.sequence.letters);
        assert_eq!(ours[5 * index..][20..130] == theirs[5 * index..][20..130], index < 20, "{index}");
        assert_ne!(ours[400..412], theirs[400..412]);
        assert_eq!(Composition::of(theirs, &control.repeats), source.composition);
    }
    assert!(dataset.foreground()[20..].iter().all(|member| spans::total(&member.repeats) < 30));
}

#[test]
fn lower_case_marks_repeats_only_if_both_sets_are_soft_masked() {
    let random = &mut stream();
    let (foreground, background) = (sequences("f", 20, 200, random), sequences("b", 20, 200, random));
    let lowered = |sequences: &[Sequence], length: usize| {
        let mut sequences = sequences.to_vec();
        sequences.iter_mut().for_each(|sequence| sequence.letters[..length].make_ascii_lowercase());
        sequences
    };
    let repeats = |ours: usize, theirs: usize| {
        balance(&against(lowered(&foreground, ours), lowered(&background, theirs))).traits[3].means[0]
    };
    assert_eq!(repeats(200, 200), repeats(0, 0));
    assert_eq!(repeats(100, 0), repeats(0, 0));
    assert!(repeats(100, 50) >= 0.5);
}

#[test]
fn sets_that_barely_overlap_cannot_be_compared() {
    let random = &mut stream();
    let mut obstacle = |gc: f64, length: usize| {
        let foreground =
            (0..300).map(|index| Sequence::new(index.to_string(), letters(length, gc, random))).collect();
        balance(&against(foreground, sequences("b", 600, 300, random))).obstacle()
    };
    assert_eq!(obstacle(0.53, 301), None);
    assert!(obstacle(0.7, 300).unwrap().contains("GC content"));
    assert!(obstacle(0.5, 600).unwrap().contains("length (600 bases against 300 bases)"));
}
