//! What must not count as evidence, in every analysis that compares two sets.

use std::ops::Range;

use cisweave::dna::base::reverse_complement;

use super::{study, words};
use crate::signature::{MODULE, letters};
use crate::support::{Sandbox, rows};

const ANALYSES: [&str; 4] = ["pairs", "signature", "discover", "run"];

fn records(prefix: &str, numbers: Range<usize>, letters: impl Fn(usize) -> String) -> String {
    numbers.map(|number| format!(">{prefix}{number}\n{}\n", letters(number))).collect()
}

fn noise(number: usize) -> String {
    letters(200, 7000 + number as u64)
}

fn with_module(number: usize) -> String {
    let mut own = noise(number);
    own.replace_range(90..90 + MODULE.len(), MODULE);
    own
}

/// What each analysis prints.
fn verdicts(sandbox: &Sandbox, foreground: &str, background: &str) -> [String; 4] {
    sandbox.write("fg.fa", foreground).write("bg.fa", background);
    ANALYSES.map(|command| sandbox.run(&words(&format!("{command} fg.fa -b bg.fa $R"))).stdout)
}

#[test]
fn copies_shared_sequences_and_a_run_of_one_base_make_no_finding() {
    let sandbox = study();
    let (plain, controls) = (records("f", 0..150, noise), records("b", 1000..1400, noise));
    let modules = records("m", 200..300, with_module);
    let found = verdicts(&sandbox, &(plain.clone() + &modules), &controls);
    assert!(found.iter().all(|verdict| !verdict.starts_with("No")), "{found:?}");

    let copy = |number: usize| {
        let mut own = with_module(200).into_bytes();
        own[number % 80] = b'A';
        String::from_utf8(if number.is_multiple_of(2) { own } else { reverse_complement(&own) }).unwrap()
    };
    let copies = records("c", 0..100, copy) + &records("g", 0..1, |_| "G".repeat(200));
    for (ours, theirs) in [(&copies, ""), (&modules, &modules)] {
        let found = verdicts(&sandbox, &(plain.clone() + ours), &(controls.clone() + theirs));
        assert!(found.iter().all(|verdict| verdict.starts_with("Nothing reliable")), "{found:?}");
    }
}

#[test]
fn sets_that_barely_overlap_in_composition_cannot_be_compared() {
    let rich = |number: usize| {
        noise(number).replace("AT", "GC").replace("TA", "CG").replace("AA", "CC").replace("TT", "GG")
    };
    let found = verdicts(&study(), &records("f", 0..150, rich), &records("b", 1000..1400, noise));
    assert!(found.iter().all(|verdict| verdict.contains("cannot be compared")), "{found:?}");
}

#[test]
fn sites_that_reach_the_background_only_where_it_overlaps_the_foreground_are_refused() {
    let sandbox = study();
    sandbox.write(
        "sites.tsv",
        sandbox.run(&words("scan list.txt $G --upstream 900 --motifs motifs.txt")).stdout,
    );
    sandbox.write("sites.tsv", sandbox.read("sites.tsv") + "chr1\t89950\t89958\tD\t9\t+\n");
    let refusal = sandbox.refusal(&words("pairs list.txt $G --upstream 900 --sites sites.tsv $R"));
    assert!(refusal.contains("lies in the background alone"), "{refusal}");
}

#[test]
fn a_background_of_all_genes_loses_the_foreground() {
    let sandbox = study();
    sandbox.write("all.txt", (0..super::GENES).map(|gene| super::name(gene) + "\n").collect::<String>());
    for command in ANALYSES {
        sandbox
            .run(&words(&format!("{command} list.txt -b all.txt $G --windows promoters --upstream 200 $R")));
        let table = sandbox.read("out/inputs.tsv");
        let used =
            |set: &str| rows(&table).iter().filter(|row| (row["set"], row["used"]) == (set, "true")).count();
        assert_eq!(
            [used("foreground"), used("background")],
            [super::LISTED, super::GENES - super::LISTED],
            "{command}"
        );
    }
}
