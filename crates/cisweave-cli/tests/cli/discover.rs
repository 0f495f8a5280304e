//! `discover` on made-up sets, and its model in `predict`.

use std::ops::Range;

use crate::support::{Sandbox, rows};

const WORDS: [&str; 2] = ["TGACCGGATAAGC", "CATTGCACGTCT"];
const MOTIFS: &str = ">a =Pitx1:Ebox(x)/x<y\nGCTTATCCGGTCA\n>b B\nCATTGCACGTCT\n>c C\nAAGGGGCCTAA\n";
const LENGTH: usize = 300;

/// Numbers below a limit, from a fixed generator.
fn generator(mut state: u64) -> impl FnMut(usize) -> usize {
    move |limit| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    }
}

/// Where the two sites of a record with a module lie.
fn sites(index: usize) -> [Range<usize>; 2] {
    let (first, gap) = (10 + 37 * index % 150, 10 + 23 * index % 70);
    [first..first + WORDS[0].len(), first + 13 + gap..first + 13 + gap + WORDS[1].len()]
}

/// Each record's name and its letters in two species. The first `planted` have the module, conserved.
fn pairs(prefix: &str, count: usize, planted: usize) -> Vec<[String; 3]> {
    let mut below = generator(prefix.as_bytes()[0].into());
    let record = |index: usize| {
        let own: Vec<usize> = (0..LENGTH).map(|_| below(4)).collect();
        let other: Vec<usize> = own.iter().map(|&code| if below(10) < 3 { below(4) } else { code }).collect();
        let [own, other] = [own, other].map(|codes| {
            let mut letters: String = codes.into_iter().map(|code| char::from(b"ACGT"[code])).collect();
            let planted = sites(index).into_iter().zip(WORDS).filter(|_| index < planted);
            planted.for_each(|(span, word)| letters.replace_range(span, word));
            letters
        });
        [format!("{prefix}{index}"), own, other]
    };
    (0..count).map(record).collect()
}

fn fasta(pairs: &[[String; 3]], species: usize) -> String {
    pairs.iter().map(|pair| format!(">{}\n{}\n", pair[0], pair[species])).collect()
}

fn sets(count: usize, planted: usize) -> (Sandbox, Vec<[String; 3]>) {
    let (sandbox, ours) = (Sandbox::new(), pairs("f", count, planted));
    sandbox.write("fg.fa", fasta(&ours, 1)).write("other.fa", fasta(&ours, 2)).write("motifs.txt", MOTIFS);
    sandbox.write("bg.fa", fasta(&pairs("b", 200, 0), 1));
    (sandbox, ours)
}

fn arguments<'a>(foreground: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&["discover", foreground, "-b", "bg.fa", "--motifs", "motifs.txt", "--out", "out"], more].concat()
}

/// The lines of sites.bed that lie on a planted site, and all of them.
fn found_sites(sandbox: &Sandbox, planted: usize) -> [usize; 2] {
    let bed = sandbox.read("out/sites.bed");
    let is_planted = |line: &&str| {
        let cells: Vec<&str> = line.split('\t').collect();
        let [index, start, end] =
            [&cells[0][1..], cells[1], cells[2]].map(|cell| cell.parse::<usize>().unwrap());
        index < planted && sites(index).iter().any(|site| site.contains(&start.midpoint(end)))
    };
    [bed.lines().filter(is_planted).count(), bed.lines().count()]
}

fn column(sandbox: &Sandbox, table: &str, name: &str) -> Vec<String> {
    let mut cells: Vec<String> = rows(&sandbox.read(table)).iter().map(|row| row[name].to_owned()).collect();
    cells.sort();
    cells
}

#[test]
fn a_planted_module_is_found_matched_and_found_again_by_predict() {
    let (sandbox, _) = sets(24, 20);
    let printed = sandbox.run(&arguments("fg.fa", &["--orthologs", "other.fa"]));
    assert!(printed.stdout.starts_with("2 reliable motifs found de novo."), "{}", printed.stdout);
    assert_eq!(column(&sandbox, "out/motifs.tsv", "match_name"), ["'=Pitx1:Ebox(x)/x<y", "B"]);
    assert_eq!(found_sites(&sandbox, 20), [40, 40]);
    assert_eq!(column(&sandbox, "out/neighbours.tsv", "observed"), ["0", "0", "0", "20"]);
    let table = sandbox.read("out/sites.tsv");
    assert!(
        rows(&table)
            .iter()
            .all(|row| (row["ortholog"], row["ortholog_start"]) == (row["sequence"], row["start"]))
    );
    assert_eq!(rows(&sandbox.run(&["motifs", "list", "out/motifs.meme"]).stdout).len(), 2);

    let page = sandbox.read("out/report.html");
    assert!(
        ["Module map", "Neighbours", "Agreement of the chains", "Bayes factors"]
            .iter()
            .all(|title| page.contains(title))
    );
    assert!(!page.contains("x<y"));
    sandbox.run(&["report", "out"]);
    assert_eq!(sandbox.read("out/report.html"), page);

    sandbox.run(&["predict", "out", "fg.fa", "--orthologs", "other.fa", "-b", "bg.fa", "--out", "again"]);
    assert_eq!(sandbox.read("again/sites.bed"), sandbox.read("out/sites.bed"));
    let scores = sandbox.read("again/scores.tsv");
    for (index, row) in rows(&scores).iter().enumerate() {
        assert_eq!(row["called"] == "true", index < 20, "{row:?}");
        assert!(index >= 20 || row["q_value"].parse::<f64>().unwrap() < 0.05, "{row:?}");
    }
}

#[test]
fn a_large_set_is_checked_on_held_out_sequences_alike_on_any_threads_and_instructions() {
    let (sandbox, _) = sets(240, 90);
    let files = || ["motifs.tsv", "sites.tsv", "model.json"].map(|name| sandbox.read(&format!("out/{name}")));
    sandbox.run(&arguments("fg.fa", &["--chains", "2"]));
    assert_eq!(column(&sandbox, "out/motifs.tsv", "reliable"), ["true", "true"]);
    assert!(sandbox.read("out/report.html").contains("80 foreground sequences that the search did not see"));
    let first = files();
    let mut portable = sandbox.command(&arguments("fg.fa", &["--chains", "2", "--threads", "1"]));
    assert!(portable.env("CISWEAVE_SIMD", "portable").output().unwrap().status.success());
    assert_eq!(files(), first);
}

#[test]
fn noise_conservation_and_copies_of_one_sequence_give_nothing_reliable() {
    let (sandbox, _) = sets(24, 0);
    let copies: String = (0..20).map(|copy| format!(">copy{copy}\n{}\n", pairs("c", 1, 1)[0][1])).collect();
    sandbox.write(
        "copies.fa",
        sandbox.read("fg.fa") + &copies + ">empty\n>unknown\nNNNNNNNNNNNNNNNNNNNNNNNNNNNNNN\n",
    );
    sandbox
        .write("run.fa", format!(">run\n{}\n", "G".repeat(200)))
        .write("short.fa", ">short\nACGTTGCATGCAGTCATGCA\n");
    for run in [
        arguments("fg.fa", &["--orthologs", "other.fa", "--motif-count", "2"]),
        arguments("copies.fa", &[]),
        vec!["discover", "run.fa", "--out", "out"],
        vec!["discover", "short.fa", "--motif-count", "2", "--motif-width", "24", "--out", "out"],
    ] {
        assert!(sandbox.run(&run).stdout.starts_with("Nothing reliable found."), "{run:?}");
        assert!(!column(&sandbox, "out/motifs.tsv", "reliable").contains(&"true".to_owned()));
        sandbox.run(&["predict", "out", "short.fa", "--out", "again"]);
    }
}

#[test]
fn a_motif_that_the_background_shares_reaches_no_track_and_one_that_is_asked_for_is_never_blank() {
    let (sandbox, _) = sets(24, 20);
    sandbox.write("bg.fa", fasta(&pairs("b", 200, 170), 1));
    assert!(sandbox.run(&arguments("fg.fa", &[])).stdout.starts_with("Nothing reliable found."));
    assert!(column(&sandbox, "out/sites.tsv", "reliable").len() >= 38);
    assert_eq!([sandbox.read("out/sites.bed"), sandbox.read("out/modules.bed")], ["", ""]);

    let (sandbox, _) = sets(24, 0);
    sandbox.run(&arguments("fg.fa", &["--motif-count", "2"]));
    for row in rows(&sandbox.read("out/motifs.tsv")) {
        assert!(
            row["consensus"].matches(['A', 'C', 'G', 'T']).count() >= 4 && row["reliable"] == "false",
            "{row:?}"
        );
    }
}

#[test]
fn lone_sites_that_shuffles_would_lack_make_no_discovery_in_long_sequences() {
    let (sandbox, _) = sets(24, 20);
    sandbox.run(&arguments("fg.fa", &[]));
    let mut below = generator(7);
    let mut record = |index: usize| {
        let mut letters: String = (0..9000).map(|_| char::from(b"ACGT"[below(4)])).collect();
        let lone = [(20 * below(449), WORDS[0]), (20 * below(449), WORDS[1])];
        let module = (0..6).map(|site| (4000 + 70 * site, WORDS[site % 2])).filter(|_| index < 60);
        lone.into_iter()
            .chain(module)
            .for_each(|(at, word)| letters.replace_range(at..at + word.len(), word));
        format!(">s{index}\n{letters}\n")
    };
    sandbox.write("search.fa", (0..300).map(&mut record).collect::<String>());
    sandbox.run(&["predict", "out", "search.fa", "--out", "found"]);
    let scores = sandbox.read("found/scores.tsv");
    let is_found =
        |row: &&std::collections::HashMap<&str, &str>| row["q_value"].parse::<f64>().unwrap() <= 0.05;
    assert!(rows(&scores)[60..].iter().filter(is_found).count() <= 6);
}

#[test]
fn as_published_finds_the_module_in_fasta_maf_and_axt_and_calls_nothing_reliable() {
    let (sandbox, ours) = sets(24, 20);
    let maf = |[name, own, other]: &[String; 3]| {
        format!("a\ns hg.{name} 0 300 + 300 {own}\ns mm.{name} 0 300 + 300 {other}\n\n")
    };
    let axt =
        |[name, own, other]: &[String; 3]| format!("0 {name} 1 300 {name} 1 300 + 1\n{own}\n{other}\n\n");
    sandbox
        .write("in.maf", ours.iter().map(maf).collect::<String>())
        .write("in.axt", ours.iter().map(axt).collect::<String>());
    let published = ["--as-published", "--motif-count", "2", "--max-sites", "2", "--sweeps", "150"];
    for (foreground, more) in [("fg.fa", &["--orthologs", "other.fa"][..]), ("in.maf", &[]), ("in.axt", &[])]
    {
        let printed = sandbox.run(&arguments(foreground, &[&published, more].concat()));
        assert!(printed.stdout.starts_with("As published, uncalibrated: 2 motifs."), "{}", printed.stdout);
        assert_eq!(column(&sandbox, "out/motifs.tsv", "reliable"), ["false", "false"]);
        let [right, all] = found_sites(&sandbox, 20);
        assert!(right >= 38 && all <= 48, "{foreground}: {right} of {all}");
    }
    let alone = sandbox.run(&["discover", "in.maf", "--as-published", "--sweeps", "5", "--out", "alone"]);
    assert!(alone.stdout.contains("dinucleotide shuffles"), "{}", alone.stdout);
    let search: Vec<_> = pairs("s", 400, 12).iter().map(maf).collect();
    sandbox.write("search.maf", search.concat()).run(&["predict", "out", "search.maf", "--out", "again"]);
    let scores = sandbox.read("again/scores.tsv");
    assert!(
        rows(&scores)[..12]
            .iter()
            .all(|row| row["called"] == "true" && row["score"].parse::<f64>().unwrap() > 0.0)
    );
}

#[test]
fn each_ablation_and_prior_motifs_change_the_model_as_they_say() {
    let (sandbox, _) = sets(24, 20);
    let model = |more: &[&str]| {
        sandbox.run(&arguments("fg.fa", &[&["--chains", "1"], more].concat()));
        assert!(found_sites(&sandbox, 20)[0] >= 38, "{more:?}");
        serde_json::from_str::<serde_json::Value>(&sandbox.read("out/model.json")).unwrap()["positive"].take()
    };
    let ablated = model(&["--no-clustering", "--no-neighbours", "--no-fragmentation", "--max-sites", "3"]);
    assert_eq!(
        (&ablated["is_clustered"], ablated["next"].is_null(), ablated["sites"].as_array().unwrap().len()),
        (&false.into(), true, 4)
    );
    assert_eq!(column(&sandbox, "out/motifs.tsv", "columns"), ["**********"; 2]);
    assert!(model(&["--prior-motifs", "B"])["next"].is_array());
    assert_eq!(column(&sandbox, "out/motifs.tsv", "from_prior"), ["false", "true"]);
}

#[test]
fn bad_options_orthologues_and_models_are_refused_with_their_cause() {
    let (sandbox, ours) = sets(24, 20);
    sandbox.write("unrelated.fa", fasta(&pairs("x", 24, 0), 1).replace(">x", ">f"));
    sandbox.write("in.axt", format!("0 f0 1 300 f0 1 300 + 1\n{}\n{}\n", ours[0][1], ours[0][2]));
    for (foreground, more, cause) in [
        ("fg.fa", &["--motif-count", "99"][..], "--motif-count must be from 1 to 12"),
        ("fg.fa", &["--chains", "0"], "--chains must be from 1"),
        ("fg.fa", &["--prior-motifs", "motifs.txt", "--motif-count", "2"], "must be from 3"),
        ("fg.fa", &["--prior-motifs", "missing.meme"], "names no file"),
        (
            "fg.fa",
            &["--orthologs", "bg.fa"],
            "no record, such as b0, is named as in the foreground, such as f0",
        ),
        ("fg.fa", &["--orthologs", "unrelated.fa"], "are they the same regions?"),
        ("in.axt", &["--orthologs", "other.fa"], "aligned already"),
    ] {
        let message = sandbox.refusal(&arguments(foreground, more));
        assert!(message.contains(cause), "{message}");
    }
    sandbox.run(&arguments("fg.fa", &["--as-published", "--sweeps", "5", "--orthologs", "other.fa"]));
    let stray = ["predict", "out", "fg.fa", "--orthologs", "bg.fa", "--out", "again"];
    assert!(sandbox.refusal(&stray).contains("such as b0, is named as a sequence is, such as f0"));
    let mut model: serde_json::Value = serde_json::from_str(&sandbox.read("out/model.json")).unwrap();
    model["negative"]["first"] = serde_json::json!([1.0]);
    sandbox.write("damaged.json", model.to_string());
    assert!(
        sandbox
            .refusal(&["predict", "damaged.json", "fg.fa", "--out", "again"])
            .contains("this model is damaged")
    );
}
