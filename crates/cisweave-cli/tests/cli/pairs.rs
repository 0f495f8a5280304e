//! The default `pairs` search, on the example and on made-up sets.

mod options;

use std::path::Path;

use crate::support::{Sandbox, rows};

const MOTIFS: &str = ">a Pitx1:Ebox(Homeobox,bHLH)/x<y\n0 20 0 20 20 0 0 0\n0 0 0 0 0 0 0 20\n20 0 0 0 0 20 20 0\n0 0 20 0 0 0 0 0\n\
                      >b =B\n0 0 0 20 0 0 0 0\n0 20 20 0 20 0 0 20\n0 0 0 0 0 20 0 0\n20 0 0 0 0 0 20 0\n";
const MODULE: &str = "GATAAGGCtttTCCACGTC";

/// Records of 200 bases from a fixed generator, the first `planted` of them with the module.
fn fasta(prefix: &str, count: usize, planted: usize) -> String {
    let mut state = u64::from(prefix.as_bytes()[0]);
    let mut letter = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        char::from(b"ACGT"[(state >> 62) as usize])
    };
    let record = |index: usize| {
        let mut letters: String = (0..200).map(|_| letter()).collect();
        if index < planted {
            letters.replace_range(3 * index..3 * index + MODULE.len(), MODULE);
        }
        format!(">{prefix}{index}\n{letters}\n")
    };
    (0..count).map(record).collect()
}

fn planted_sets() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("motifs.txt", MOTIFS).write("fg.fa", fasta("f", 80, 50)).write("bg.fa", fasta("b", 400, 0));
    sandbox
}

const RUN: [&str; 8] = ["pairs", "fg.fa", "--background", "bg.fa", "--motifs", "motifs.txt", "--out", "out"];

#[test]
fn the_readmes_example_finds_pac_with_rrpe_first() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let readme = std::fs::read_to_string(root.join("README.md")).unwrap();
    let command = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    let anchored = |word: &str| {
        if word.starts_with("examples/") { root.join(word).display().to_string() } else { word.to_owned() }
    };
    let words: Vec<String> = command.split(' ').map(anchored).collect();
    let sandbox = Sandbox::new();
    let printed = sandbox.run(&words.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(printed.stdout.contains("fungi"), "{}", printed.stdout);
    assert!(printed.stdout.lines().nth(1).unwrap().starts_with("DOT6/TOD6 and SFP1/STB3/SUM1 sites"));

    let table = sandbox.read("results/pairs/pairs.tsv");
    let first = &rows(&table)[0];
    let names = [first["name_a"], first["name_b"]];
    assert!(names.iter().any(|name| ["TOD6", "DOT6"].contains(name)), "{names:?}");
    assert!(names.iter().any(|name| ["SFP1", "STB3", "SUM1"].contains(name)), "{names:?}");
    assert_eq!((first["significant"], first["kind"]), ("true", "cooperative"));
}

#[test]
fn a_planted_pair_is_located_and_names_stay_text() {
    let sandbox = planted_sets();
    sandbox.run(&RUN);
    let table = sandbox.read("out/pairs.tsv");
    let first = &rows(&table)[0];
    let mut names = [first["name_a"], first["name_b"]];
    names.sort_unstable();
    assert_eq!(names, ["'=B", "Pitx1:Ebox(Homeobox,bHLH)/x<y"]);
    assert_eq!(
        [first["fg_with"], first["fg_total"], first["bg_with"], first["max_gap"]],
        ["50", "80", "0", "10"]
    );
    assert!(sandbox.read("out/modules.bed").lines().any(|line| line.starts_with("f7\t21\t40\t")));
    assert!(
        sandbox
            .read("out/sites.bed")
            .lines()
            .any(|line| line.starts_with("f7\t32\t40\t=B|b\t") && line.ends_with('+'))
    );
}

#[test]
fn tables_are_the_same_for_any_threads_instruction_set_and_way_of_saving() {
    let sandbox = planted_sets();
    let tables = |arguments: &[&str], level: &str| {
        assert!(
            sandbox
                .command(&[&RUN, arguments].concat())
                .env("CISWEAVE_SIMD", level)
                .output()
                .unwrap()
                .status
                .success()
        );
        ["pairs.tsv", "motifs.tsv", "sites.bed", "model.json"]
            .map(|name| sandbox.read(&format!("out/{name}")))
    };
    let expected = tables(&["--threads", "1"], "");
    for (level, _) in cisweave::runtime::simd::available() {
        assert_eq!(tables(&["--threads", "2"], level), expected, "{level}");
    }
    sandbox
        .write("fg.fa", format!("\u{feff}{}", fasta("f", 80, 50).to_lowercase().replace('\n', "\r\n\r\n")));
    assert_eq!(tables(&[], ""), expected);
}

#[test]
fn near_copies_of_two_motifs_give_one_row() {
    let sandbox = planted_sets();
    let words = [
        "GATAAGGC",
        "GATAAGGCN",
        "NGATAAGGC",
        "GCCTTATC",
        "GATAAGGY",
        "TCCACGTC",
        "TCCACGTCN",
        "YCCACGTC",
        "GACGTGGA",
        "NTCCACGTC",
    ];
    sandbox.write("motifs.txt", words.join("\n")).run(&RUN);
    let table = sandbox.read("out/pairs.tsv");
    assert_eq!(rows(&table).iter().filter(|row| row["family_a"] != row["family_b"]).count(), 1);
}

#[test]
fn every_input_row_is_accounted_for() {
    let sandbox = planted_sets();
    let shared = fasta("b", 1, 0);
    sandbox
        .write("fg.fa", format!("{}>empty\n>f0\n{}\n{shared}", fasta("f", 80, 50), "ACGTTGCAAC".repeat(3)));
    let printed = sandbox.run(&RUN);
    assert!(printed.stderr.contains("left out 2 of 83 foreground rows"), "{}", printed.stderr);
    let table = sandbox.read("out/inputs.tsv");
    let listed = rows(&table);
    assert_eq!(listed.len(), 483);
    let fates: Vec<_> = listed[80..84].iter().map(|row| (row["name"], row["used"], row["note"])).collect();
    let both = ("b0", "false", "the same bases are in both foreground and background");
    assert_eq!(
        fates,
        [("empty", "false", "empty"), ("f0~2", "true", "an earlier record is also named f0"), both, both]
    );
}

#[test]
fn nothing_found_and_nothing_comparable_are_normal_results() {
    let sandbox = planted_sets();
    sandbox.write("fg.fa", fasta("f", 80, 0)).run(&RUN);
    assert!(rows(&sandbox.read("out/pairs.tsv")).iter().all(|row| row["significant"] == "false"));
    assert_eq!(sandbox.read("out/modules.bed"), "");

    let shortened: Vec<_> =
        fasta("f", 80, 50).lines().map(|line| line[..line.len().min(60)].to_owned()).collect();
    assert!(sandbox.write("fg.fa", shortened.join("\n")).run(&RUN).stdout.contains("cannot be compared"));
    assert!(rows(&sandbox.read("out/pairs.tsv")).is_empty());
}

#[test]
fn a_single_sequence_or_no_background_is_enough_to_run() {
    let sandbox = planted_sets();
    sandbox.run(&["pairs", "fg.fa", "--motifs", "motifs.txt", "--out", "out"]);
    assert_eq!(rows(&sandbox.read("out/pairs.tsv"))[0]["significant"], "true");
    sandbox.write("fg.fa", fasta("f", 1, 1)).write("bg.fa", fasta("b", 1, 0)).run(&RUN);
    assert!(rows(&sandbox.read("out/pairs.tsv")).iter().all(|row| row["significant"] == "false"));
}

#[test]
fn a_refused_run_says_why_and_leaves_nothing_behind() {
    let sandbox = planted_sets();
    assert!(sandbox.refusal(&[&RUN[..], &["--min-gap", "200"]].concat()).contains("--min-gap 200"));
    assert!(sandbox.refusal(&[&RUN[..], &["--gaps", "99999"]].concat()).contains("10000"));
    assert!(sandbox.write("bg.fa", ">p\nMKVLQEPLF\n").refusal(&RUN).contains("bg.fa, line 2"));
    assert!(
        sandbox
            .write("bg.fa", format!(">chr1\n{}", "ACGT".repeat(1_300_000)))
            .refusal(&RUN)
            .contains("limit")
    );
    assert!(!sandbox.path("out").exists());
}
