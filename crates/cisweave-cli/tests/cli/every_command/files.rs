//! Each kind of file, in its other dialects and with its usual faults, through every command that reads it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{LINES, assert_same, contents, files, results, study, words};
use crate::support::Sandbox;

fn readers(file: &str) -> impl Iterator<Item = &'static str> {
    LINES.iter().copied().filter(move |line| words(line).contains(&file))
}

/// The results in upper case, without the files that repeat notices or the names as they were typed.
fn tables(sandbox: &Sandbox, line: &str) -> BTreeMap<PathBuf, String> {
    let mut all = results(sandbox, &mut sandbox.command(&words(line)));
    all.retain(|path, _| {
        !["report.html", "results.json", "comparison.json", "inputs.tsv"]
            .iter()
            .any(|name| path.ends_with(name))
    });
    all.values_mut().for_each(|text| text.make_ascii_uppercase());
    all
}

/// A file of the study, with `header` above it and each row's cells rewritten.
fn rewritten(file: &str, header: &str, row: impl Fn(&[&str]) -> String) -> String {
    let rows = |text: &str| {
        text.lines().map(|line| row(&Vec::from_iter(line.split('\t'))) + "\n").collect::<String>()
    };
    header.to_owned() + &rows(&files()[file])
}

fn in_lower_case(file: &str) -> String {
    rewritten(file, "", |line| if line[0].starts_with('>') { line[0].into() } else { line[0].to_lowercase() })
}

fn wrapped(file: &str) -> String {
    rewritten(file, "; saved by an old program\n", |line| match line[0].starts_with('>') {
        true => format!("{} a description", line[0]),
        false => Vec::from_iter(line[0].as_bytes().chunks(60).map(String::from_utf8_lossy)).join(" \n"),
    })
}

#[test]
fn other_dialects_give_the_same_tables() {
    let sandbox = study();
    let motifs = |format| sandbox.run(&["motifs", "convert", "motifs.txt", "--to", format]).stdout;
    let gff = |row: &[&str]| {
        let (place, gene) = (row[3..8].join("\t"), row[8].split('"').nth(1).unwrap().replace('=', "%3D"));
        format!("chr1\t.\tgene\t{place}\tID={gene}\nchr1\t.\tCDS\t{place}\tParent={gene}")
    };
    let browsers = [
        ("fg.fa", in_lower_case("fg.fa")),
        ("bg.fa", in_lower_case("bg.fa")),
        ("genome.fa", in_lower_case("genome.fa")),
        (
            "peaks.bed",
            rewritten("peaks.bed", "browser hide all\ntrack name=peaks\n# note\n", |row| row.join(" ")),
        ),
        ("genes.gtf", rewritten("genes.gtf", "##gff-version 3\n", gff)),
        ("list.txt", rewritten("list.txt", "Gene symbol\tlogFC\n", |row| row[0].to_uppercase() + "\t1.5")),
        ("values.tsv", rewritten("values.tsv", "Atlas;;;\n;;;\n", |row| row.join(";").replace('.', ","))),
        ("motifs.txt", motifs("transfac")),
    ];
    let scripts = [
        ("fg.fa", wrapped("fg.fa")),
        ("bg.fa", wrapped("bg.fa")),
        ("genome.fa", wrapped("genome.fa")),
        (
            "peaks.bed",
            rewritten("peaks.bed", "", |row| format!("1\t{}\t0\t.\t5.1\t-1\t-1\t100", row[1..].join("\t"))),
        ),
        (
            "genes.gtf",
            rewritten("genes.gtf", "#!genome-build x\n", |row| format!("1\t{}", row[1..].join("\t"))),
        ),
        ("list.txt", rewritten("list.txt", "\"x\"\n", |row| format!("\"{}\"", row[0]))),
        (
            "values.tsv",
            rewritten("values.tsv", "", |row| format!("\"{}\"", row.join("\",\"")))[7..].to_owned(),
        ),
        ("motifs.txt", motifs("jaspar")),
    ];
    let expected = Vec::from_iter(LINES.iter().map(|line| tables(&sandbox, line)));
    for (index, dialects) in [browsers, scripts].into_iter().enumerate() {
        dialects.into_iter().for_each(|(name, text)| _ = sandbox.write(name, text));
        for (line, expected) in LINES.iter().zip(&expected) {
            assert_same(&tables(&sandbox, line), expected, &format!("{line} in dialects {index}"));
        }
    }
}

#[test]
fn a_faulty_file_is_refused_with_its_cause() {
    let sandbox = study();
    let faults = [
        (
            "peaks.bed",
            rewritten("peaks.bed", "", |row| format!("scaffold9\t{}", row[1..].join("\t"))),
            "scaffold9",
        ),
        (
            "peaks.bed",
            rewritten("peaks.bed", "", |row| format!("chr1\t90{}\t90{}", row[1], row[2])),
            "assembly",
        ),
        ("peaks.bed", rewritten("peaks.bed", "chr1\t5\t9\nchr1\t900\t100\n", |row| row.join("\t")), "line 2"),
        ("list.txt", "Alb\nTtr\nApoa1\nFgb\n".to_owned(), "species"),
        ("list.txt", "\n".to_owned(), "is empty"),
        ("motifs.txt", ">one\nA [1 2 3]\nC [1 2]\nG [1 2 3]\nT [1 2 3]\n".to_owned(), "line 3"),
        ("motifs.txt", ">one\nA [1 2 3]\nC [1 2 3]\nG [1 2 3]\n".to_owned(), "one"),
        ("values.tsv", files()["values.tsv"].replacen("\t0.3\t", "\t0.3\t9\t", 1), "line 3"),
        ("genes.gtf", "<html>Not found</html>\n".to_owned(), "HTML"),
        ("model.json", sandbox.read("model.json")[..200].to_owned(), "model.json"),
    ];
    for (file, text, cause) in faults {
        let clean = sandbox.read(file);
        sandbox.write(file, text);
        for line in readers(file) {
            let message = sandbox.refusal(&words(line));
            assert!(message.contains(cause), "{line}: {message}");
        }
        sandbox.write(file, clean);
    }
}

#[test]
fn rows_that_are_changed_or_left_out_are_told_of() {
    let sandbox = study();
    for (file, more, told) in [
        ("list.txt", "2-Sep\n", "2-Sep"),
        ("peaks.bed", "chr1\t360500\t360700\tlast\n", "pass the end"),
        ("values.tsv", "=g0<b>\t1\tNA\t1\n", "mean"),
    ] {
        let clean = sandbox.read(file);
        sandbox.write(file, clean.clone() + more);
        for line in readers(file).filter(|line| !line.starts_with("evaluate")) {
            std::fs::remove_dir_all(sandbox.path("out"))
                .and_then(|()| std::fs::create_dir(sandbox.path("out")))
                .unwrap();
            let notices = sandbox.run(&words(line)).stderr;
            // Each of several foregrounds has its notices in its own report.
            let is_reported = || contents(&sandbox.path("out")).values().any(|text| text.contains(told));
            assert!(
                notices.contains(told) || notices.contains("own reports") && is_reported(),
                "{line}: {notices}"
            );
        }
        sandbox.write(file, clean);
    }
}
