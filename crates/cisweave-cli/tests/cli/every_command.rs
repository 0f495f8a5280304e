//! What must hold for every command, on one small study whose names are awkward.

mod evidence;
mod files;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use cisweave::runtime::simd;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::signature::{MODULE, letters};
use crate::support::{Sandbox, rows};

const GENES: usize = 600;
const LISTED: usize = 150;
/// Each gene starts this far after the last, and its promoter is the 200 bases before it.
const SPACING: usize = 600;
const MARKUP: &str = "<b>";

/// `$G` stands for the genome and its genes, and `$R` for the motifs and the results folder.
const LINES: &[&str] = &[
    "scan fg.fa --motifs motifs.txt --out out/sites.bed",
    "scan list.txt --best $G --motifs motifs.txt --out out/best.tsv",
    "motifs list motifs.txt --out out/list.tsv",
    "motifs convert motifs.txt --to meme --out out/motifs.meme",
    "motifs compare motifs.txt jaspar:fungi --out out/compare.tsv",
    "motifs cluster motifs.txt --out out/cluster.tsv",
    "prepare peaks.bed $G --ratio 2 --out out",
    "prepare values.tsv --tissue =a<b> --top 20 $G --out out",
    "pairs fg.fa -b bg.fa $R",
    "pairs fg.fa $R",
    "pairs list.txt $G --size 3 $R",
    "pairs fg.fa -b bg.fa --as-published --min-foreground 0.5 $R",
    "signature fg.fa -b bg.fa $R",
    "signature list.txt $G --windows promoters $R",
    "signature fg.fa -b bg.fa --as-published --p-value 0.002 $R",
    "discover fg.fa -b bg.fa --chains 1 --sweeps 5 --motif-count 1 $R",
    "discover fg.fa --orthologs fg.fa --as-published --chains 2 --sweeps 10 --motif-count 2 $R",
    "regress fg.fa --values values.tsv $R",
    "regress --values values.tsv --gene-sets sets.gmt $G $R",
    "discover fg.fa -b bg.fa --motif-count 2 --chains 2 --sweeps 20 $R",
    "discover list.txt $G --upstream 200 --motif-count 2 --chains 2 --sweeps 20 --as-published $R",
    "run fg.fa -b bg.fa --motif-count 2 --chains 2 --sweeps 20 $R",
    "run list.txt $G --values values.tsv --motif-count 2 --chains 2 --sweeps 20 $R",
    "run list.txt peaks.bed $G $R",
    "predict model.json fg.fa --out out",
    "predict model.json peaks.bed $G --out out",
    "predict model.json $G --out out",
    "evaluate peaks.bed peaks.bed --sequences genome.fa --out out/agreement.tsv",
];

fn name(gene: usize) -> String {
    format!("{}g{gene}{MARKUP}", ['=', '+', '-', '@'][gene % 4])
}

fn files() -> BTreeMap<&'static str, String> {
    let mut genome = letters((GENES + 1) * SPACING, 3);
    let start = |gene: usize| (gene + 1) * SPACING;
    let has_module = |gene: usize| gene < LISTED && !gene.is_multiple_of(3);
    for gene in (0..GENES).filter(|&gene| has_module(gene)) {
        let at = start(gene) - 190 + gene;
        genome.replace_range(at..at + MODULE.len(), MODULE);
    }
    let each =
        |genes: std::ops::Range<usize>, line: &dyn Fn(usize) -> String| genes.map(line).collect::<String>();
    let promoter = |gene| format!(">{}\n{}\n", name(gene), &genome[start(gene) - 200..start(gene)]);
    let feature = |gene| {
        format!(
            "chr1\t.\tCDS\t{}\t{}\t.\t+\t.\tgene_id \"{}\";\n",
            start(gene) + 1,
            start(gene) + 30,
            name(gene)
        )
    };
    let values = |gene| {
        format!(
            "{}\t{}.{}\t0.{}\t1\n",
            name(gene),
            3 * usize::from(has_module(gene)),
            gene * 7 % 10,
            gene * 3 % 10
        )
    };
    let matrix = |(name, word): (&str, &str)| {
        let row = |base| word.chars().map(|own| if own == base { " 20" } else { " 0" }).collect::<String>();
        format!(">{name} {name}\n{}\n", ['A', 'C', 'G', 'T'].map(row).join("\n"))
    };
    let motifs = [("=A/../x<b>", "AGATAAGG"), ("@B<b>", "CCACACCC"), ("-C", "TGACTCAG"), ("D", "TTGCACAA")];
    BTreeMap::from([
        ("fg.fa", each(0..LISTED, &promoter)),
        ("bg.fa", each(LISTED..GENES, &promoter)),
        ("genes.gtf", each(0..GENES, &feature)),
        ("list.txt", each(0..LISTED, &|gene| name(gene) + "\n")),
        (
            "peaks.bed",
            each(0..40, &|gene| format!("chr1\t{}\t{}\t{}\n", start(gene) - 200, start(gene), name(gene))),
        ),
        ("values.tsv", format!("gene\t=a<b>\t@b\tc\n{}", each(0..GENES, &values))),
        ("sets.gmt", format!("=set<b>\t+about<b>{}\n", each(0..LISTED, &|gene| format!("\t{}", name(gene))))),
        ("motifs.txt", motifs.map(matrix).concat()),
        ("genome.fa", format!(">chr1\n{genome}\n")),
    ])
}

fn study() -> Sandbox {
    let sandbox = Sandbox::new();
    files().into_iter().for_each(|(name, text)| _ = sandbox.write(name, text));
    sandbox.run(&words("pairs fg.fa -b bg.fa $R"));
    sandbox.write("model.json", sandbox.read("out/model.json"));
    sandbox
}

fn words(line: &str) -> Vec<&str> {
    let expand = |word| match word {
        "$G" => vec!["--genome", "genome.fa", "--annotation", "genes.gtf"],
        "$R" => vec!["--motifs", "motifs.txt", "--out", "out"],
        word => vec![word],
    };
    line.split(' ').flat_map(expand).collect()
}

/// The text of every file below a folder, but for the record of the run.
fn contents(folder: &Path) -> BTreeMap<PathBuf, String> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match path.is_dir() {
        true => contents(&path),
        false => BTreeMap::from([(path.clone(), std::fs::read_to_string(path).unwrap())]),
    };
    paths.filter(|path| !path.ends_with("run.json")).flat_map(read).collect()
}

/// What a command writes into an empty folder.
fn results(sandbox: &Sandbox, command: &mut Command) -> BTreeMap<PathBuf, String> {
    std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    std::fs::create_dir(sandbox.path("out")).unwrap();
    let Output { status, stderr, .. } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    contents(&sandbox.path("out"))
}

fn assert_same(found: &BTreeMap<PathBuf, String>, expected: &BTreeMap<PathBuf, String>, case: &str) {
    assert!(!found.is_empty() && found.keys().eq(expected.keys()), "{case}");
    found.iter().for_each(|(path, text)| assert!(*text == expected[path], "{case}: {path:?} differs"));
}

#[test]
fn results_are_the_same_on_any_threads_and_instruction_set() {
    let sandbox = study();
    for line in LINES {
        let has_threads =
            !["evaluate", "motifs list", "motifs convert"].iter().any(|own| line.starts_with(own));
        let on = |threads: &str, level: &str| {
            let mut command = sandbox.command(&words(line));
            command.args(["--threads", threads].into_iter().filter(|_| has_threads));
            results(&sandbox, command.env(simd::VARIABLE, level))
        };
        let expected = on("1", "");
        for (level, _) in simd::available() {
            assert_same(&on("2", level), &expected, &format!("{line} on {level}"));
        }
    }
}

#[test]
fn results_are_the_same_however_the_files_were_saved() {
    let sandbox = study();
    let all =
        || Vec::from_iter(LINES.iter().map(|line| results(&sandbox, &mut sandbox.command(&words(line)))));
    let expected = all();
    for (name, text) in files() {
        let text = if name.ends_with(".fa") { text.replace("\n>", "\n\n> ") } else { text };
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        write!(encoder, "\u{feff}{}", text.trim_end().replace('\n', "\r\n")).unwrap();
        sandbox.write(name, encoder.finish().unwrap());
    }
    LINES
        .iter()
        .zip(all())
        .zip(expected)
        .for_each(|((line, found), expected)| assert_same(&found, &expected, line));
}

#[test]
fn users_text_stays_text() {
    let sandbox = study();
    for line in LINES {
        for (path, text) in results(&sandbox, &mut sandbox.command(&words(line))) {
            let is_formula = |cell: &&str| {
                cell.starts_with(['=', '+', '-', '@']) && cell.len() > 1 && cell.parse::<f64>().is_err()
            };
            match path.extension().unwrap().to_str().unwrap() {
                "tsv" => assert_eq!(text.split(['\t', '\n']).find(is_formula), None, "{line}: {path:?}"),
                "html" => {
                    let is_named = |before: &&str| {
                        ["/x", "@B", "=a", "=set", "+about"].iter().any(|name| before.ends_with(name))
                            || before
                                .trim_end_matches(char::is_numeric)
                                .strip_suffix('g')
                                .is_some_and(|rest| rest.ends_with(['=', '+', '-', '@']))
                    };
                    assert!(!text.split(MARKUP).any(|before| is_named(&before)), "{line}: {path:?}");
                }
                _ => {}
            }
        }
    }
}

#[test]
fn what_is_not_dna_is_named() {
    let sandbox = study();
    for (text, kind) in [
        (">p\nMKVLAAGIVGLLLAQPEEWHRSTFDY\n", "protein"),
        ("@r\nACGTACGTACGTACGT\n+\nIIIIIIIIIIIIIIII\n", "FASTQ"),
        ("<!DOCTYPE html>\n<html>Not found</html>\n", "HTML"),
    ] {
        sandbox.write("fg.fa", text).write("genome.fa", text);
        for line in
            LINES.iter().filter(|line| ["fg.fa", "genome.fa", "$G"].iter().any(|own| line.contains(own)))
        {
            let message = sandbox.refusal(&words(line));
            assert!(message.contains(kind), "{line}: {message}");
        }
    }
}

#[test]
fn unusable_records_are_listed_and_the_run_goes_on() {
    let sandbox = study();
    let more =
        format!(">empty\n>short\nACG\n>blank\n{}\n>{}\n{}\n", "N".repeat(200), name(0), letters(200, 9));
    sandbox.write("fg.fa", sandbox.read("fg.fa") + &more);
    sandbox
        .write("values.tsv", sandbox.read("values.tsv") + "empty\t1\t1\t1\nshort\t1\t1\t1\nblank\t1\t1\t1\n");
    for line in LINES.iter().filter(|line| line.contains("fg.fa")) {
        for (path, text) in results(&sandbox, &mut sandbox.command(&words(line))) {
            let (key, column, value) = match path.file_name().unwrap().to_str().unwrap() {
                "inputs.tsv" => ("name", "used", "false"),
                "scores.tsv" if line.starts_with("predict") => ("sequence", "score", "NA"),
                _ => continue,
            };
            for record in ["empty", "short", "blank"] {
                assert!(
                    rows(&text).iter().any(|row| (row[key], row[column]) == (record, value)),
                    "{line}: {record}"
                );
            }
        }
    }
}

/// The command, run by a shell after `setup`.
#[cfg(unix)]
fn after(setup: &str, sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_cisweave")]);
    shell.args(arguments).current_dir(sandbox.path(""));
    shell
}

#[cfg(unix)]
#[test]
fn all_run_at_once_with_few_files_no_home_and_no_reader() {
    let sandbox = study();
    let start = |(index, line): (usize, &&str)| {
        let out = format!("out{index}");
        std::fs::create_dir(sandbox.path(&out)).unwrap();
        let line = words(line).join(" ").replace(" out", &format!(" {out}"));
        let mut command = after("ulimit -n 64; export HOME=/nonexistent", &sandbox, &words(&line));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        (line, child)
    };
    for (line, child) in Vec::from_iter(LINES.iter().enumerate().map(start)) {
        let Output { status, stderr, .. } = child.wait_with_output().unwrap();
        assert!(status.success(), "{line}: {}", String::from_utf8_lossy(&stderr));
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_earlier_results_whole() {
    let sandbox = study();
    for line in LINES {
        let earlier = results(&sandbox, &mut sandbox.command(&words(line)));
        let Output { status, stderr, .. } =
            after("trap '' XFSZ; ulimit -f 0", &sandbox, &words(line)).output().unwrap();
        let message = String::from_utf8_lossy(&stderr);
        assert!(status.code() == Some(1) && message.contains("cannot write"), "{line}: {status} {message}");
        assert_same(&contents(&sandbox.path("out")), &earlier, line);
    }
}

#[test]
fn a_run_that_is_killed_leaves_nothing_half_written_and_does_not_block_the_next() {
    let sandbox = study();
    let shown = || {
        let mut all = contents(&sandbox.path("out"));
        all.retain(|path, _| !path.strip_prefix(sandbox.path("")).unwrap().to_str().unwrap().contains("/."));
        all
    };
    for line in LINES {
        let start = std::time::Instant::now();
        results(&sandbox, &mut sandbox.command(&words(line)));
        let (whole, earlier) = (start.elapsed(), sandbox.write("out/mine.txt", "kept").read("out/mine.txt"));
        let expected = shown();
        let mut child =
            sandbox.command(&words(line)).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole / 2);
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(shown().iter().all(|(path, text)| expected[path] == *text), "{line}");
        sandbox.run(&words(line));
        assert_same(&shown(), &expected, line);
        assert_eq!(sandbox.read("out/mine.txt"), earlier);
    }
}
