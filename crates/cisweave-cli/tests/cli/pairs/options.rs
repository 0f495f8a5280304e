//! What `pairs` takes beyond two sets and a library, and the tables that follow.

use super::{RUN, planted_sets};
use crate::support::{Sandbox, rows};

fn with<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [&RUN[..], more].concat()
}

/// Scans both sets into `sites.bed`.
fn scan(sandbox: &Sandbox) -> String {
    let scan = |set| sandbox.run(&["scan", set, "--motifs", "motifs.txt", "--p-value", "1e-3"]).stdout;
    let sites = scan("fg.fa") + &scan("bg.fa");
    sandbox.write("sites.bed", &sites);
    sites
}

#[test]
fn the_matrix_and_the_spacing_agree_with_what_was_planted() {
    let sandbox = planted_sets();
    sandbox.run(&with(&["--size", "3"]));
    assert!(
        sandbox
            .read("out/triples.tsv")
            .starts_with("motif_a\tname_a\tfamily_a\tmotif_b\tname_b\tfamily_b\tmotif_c\t")
    );
    let matrix = sandbox.read("out/module_matrix.tsv");
    let holders = matrix.lines().skip(1).filter(|line| line.split('\t').nth(3) == Some("1"));
    let holders: Vec<_> = holders.filter_map(|line| line.split('\t').next()).collect();
    assert_eq!(
        (matrix.lines().count(), holders),
        (481, (0..50).map(|at| format!("f{at}")).collect::<Vec<_>>().iter().map(String::as_str).collect())
    );
    let spacing = sandbox.read("out/spacing.tsv");
    let [row] = &rows(&spacing)[..] else { panic!("{spacing}") };
    assert_eq!([row["gap"], row["fg_with"], row["from_repeat"]], ["3", "50", "false"]);
    assert!(row["orientation"].starts_with("same_") && row["pattern"] == "GATAAGGCTTTTCCACGTC");
}

#[test]
fn our_own_scan_given_back_gives_the_same_tables() {
    let sandbox = planted_sets();
    let tables = || {
        ["pairs.tsv", "motifs.tsv", "spacing.tsv", "sites.bed"]
            .map(|name| sandbox.read(&format!("out/{name}")))
    };
    sandbox.run(&RUN);
    let scanned = tables();
    scan(&sandbox);
    sandbox.run(&with(&["--sites", "sites.bed"]));
    assert_eq!(tables(), scanned);
    assert!(sandbox.refusal(&["predict", "out/model.json", "fg.fa", "--out", "more"]).contains("--sites"));
}

#[test]
fn sites_of_many_factors_that_all_but_miss_the_background_are_refused() {
    let sandbox = planted_sets();
    let site =
        |name: String, factor: usize| format!("{name}\t{}\t{}\tF{factor}\n", 10 * factor, 10 * factor + 8);
    let ours = (0..600).map(|at| site(format!("f{}", at / 12), at % 12));
    sandbox.write("sites.bed", ours.chain([site("b0".into(), 1)]).collect::<String>());
    assert!(sandbox.refusal(&with(&["--sites", "sites.bed"])).contains("were not searched alike"));
}

#[test]
fn one_factors_peaks_mix_with_a_scan() {
    let sandbox = planted_sets();
    // Summits 30 bases after each planted module, and anywhere in a tenth of the background.
    let ours = (0..45).map(|at| format!("f{at}\t0\t200\tpeak{at}\t0\t.\t1\t1\t1\t{}\n", 3 * at + 49));
    let theirs = (0..40).map(|at| format!("b{at}\t0\t200\tother{at}\t0\t.\t1\t1\t1\t{}\n", 4 * at));
    sandbox.write("TAL1.narrowPeak", ours.chain(theirs).collect::<String>());
    sandbox.run(&with(&[
        "--sites",
        "TAL1.narrowPeak",
        "--also-scan",
        "--pair",
        "TAL1,b",
        "--gaps",
        "30",
        "--min-gap",
        "30",
    ]));
    let table = sandbox.read("out/pairs.tsv");
    let [row] = &rows(&table)[..] else { panic!("{table}") };
    assert_eq!([row["name_a"], row["motif_b"], row["fg_with"]], ["TAL1", "b", "45"]);
}

#[test]
fn sites_that_cannot_be_compared_are_refused() {
    let sandbox = planted_sets();
    let sites = scan(&sandbox);
    let refusal = sandbox.refusal(&["pairs", "fg.fa", "--sites", "sites.bed", "--out", "out"]);
    assert!(refusal.contains("needs a --background"), "{refusal}");
    let in_foreground: String = sites.split_inclusive('\n').filter(|line| line.starts_with('f')).collect();
    for (sites, cause) in [
        (&in_foreground[..], "lies in the background"),
        ("f1\t5000\t5008\ta\n", "ends at 5008 in f1"),
        ("f1\tx\t9\n", "expected"),
    ] {
        let refusal = sandbox.write("sites.bed", sites).refusal(&with(&["--sites", "sites.bed"]));
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn sequences_with_no_weight_are_no_evidence() {
    let sandbox = planted_sets();
    let values = (0..80).map(|at| format!("f{at}\t{}\t{}\t-1\n", u8::from(at < 50), u8::from(at >= 50)));
    sandbox.write("values.tsv", "name\tplanted\tothers\tdown\n".to_owned() + &values.collect::<String>());
    let weighed = |column| with(&["--values", "values.tsv", "--column", column]);
    for (column, significant) in [("planted", 1), ("others", 0)] {
        sandbox.run(&weighed(column));
        assert_eq!(
            rows(&sandbox.read("out/pairs.tsv")).iter().filter(|row| row["significant"] == "true").count(),
            significant
        );
    }
    assert!(sandbox.refusal(&weighed("down")).contains("cannot be negative"));
    assert!(sandbox.refusal(&with(&["--values", "values.tsv"])).contains("--column planted"));
}

#[test]
fn options_that_do_not_fit_are_refused() {
    let sandbox = planted_sets();
    for (options, cause) in [
        (&["--size", "4"][..], "2 or 3"),
        (&["--pair", "a"], "two motifs"),
        (&["--anchor", "zzz"], "no motif"),
        (&["--anchor", "a", "--pair", "a,b"], "not both"),
        (&["--size", "3", "--composite"], "--composite"),
        (&["--size", "3", "--as-published"], "no --size"),
        (&["--also-scan"], "needs --sites"),
    ] {
        assert!(sandbox.refusal(&with(options)).contains(cause), "{options:?}");
    }
}
