use flate2::{Compression, write::GzEncoder};
use proptest::prelude::*;

use super::*;
use crate::formats::text::tests::file_of;

const G: &str = "CCCCAGATAAGGCCCC";

fn records(bytes: impl AsRef<[u8]>) -> Vec<(String, String)> {
    let sequences = read(file_of(bytes).path()).unwrap();
    sequences.into_iter().map(|record| (record.name, String::from_utf8(record.letters).unwrap())).collect()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(file_of(bytes).path()).unwrap_err().to_string()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn layout_does_not_change_a_record() {
    let clean = [("chr1".to_owned(), G.to_owned())];
    for text in [
        ">chr1\r\nCCCCAGAT\r\nAAGGCCCC\r\n",
        ">chr1\rCCCCAGAT\rAAGGCCCC\r",
        "\u{feff}\n\n>chr1\n\nCCCCAGAT\n\nAAGGCCCC",
        "; a > b\n# c\n > chr1 a description\n;note\nCCCC AGAT\tAAGGCCCC  \n",
        ">chr1\n   1 CCCCAGATAA 10\n  11 GGCCCC\n",
        ">chr1\nCCCC--AGA..UAAGGCCCC\n",
    ] {
        assert_eq!(records(text), clean, "{text:?}");
    }
    assert_eq!(records([gzip(">chr1\nCCCCAGAT"), gzip("AAGGCCCC\n"), gzip("")].concat()), clean);
    let utf16 = format!("\u{feff}>chr1\n{G}\n").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(records(utf16), clean);
}

#[test]
fn case_and_ambiguity_keep_their_places() {
    assert_eq!(records(">a\nNNacguRYswXx\n")[0].1, "NNacgtRYswNn");
}

#[test]
fn empty_and_same_named_records_are_kept() {
    let file = file_of(">a\n>b\r\nAC-\r\n>b\nGT>\nT\n>c");
    let mut reader = Reader::open(file.path()).unwrap();
    let found: Vec<_> = reader.by_ref().map(Result::unwrap).collect();
    let expected = [("a", ""), ("b", "AC"), ("b~2", "GT"), ("unnamed", "T"), ("c", "")];
    assert_eq!(found, expected.map(|(name, letters)| Sequence::new(name, letters)));
    assert_eq!(reader.renamed(), [Renamed { line: 4, original: "b".into(), name: "b~2".into() }]);
    assert_eq!(reader.notices().len(), 2);
}

#[test]
fn another_kind_of_file_is_named() {
    for (text, expected) in [
        (">p53\nMEEPQSDPSVEPPLSQETFSDLWKLL\n", "line 2: 'E' is not a base; this looks like protein"),
        ("@read\nACGT\n+\nIIII\n", "FASTQ"),
        ("\n<!DOCTYPE html>\n<html>", "HTML"),
        ("track name=x\nchr1\t100\t200\n", "regions (BED)"),
        ("1\thavana\tgene\t11\t90\t.\t+\n", "annotation"),
        ("TP53\nGATA1\n", "list of genes"),
        ("ACGTACGTACGTACGT\n", "no `>name` line"),
        (">MA0004.1\nA 4 19 0\nC 16 0 20\n", "line 2: expected bases and found numbers"),
        (">a\r\nACGT\r\nAC5GT\r\n", "line 3: '5' is not a base"),
        (">a\n5ACGT\n", "line 2: '5' is not a base"),
        (">a\rACGTACGTOACGT\r", "line 2: 'O' is not a base or an IUPAC letter"),
        (" \n", "is empty"),
        (">a\n>b\n", "holds any bases"),
    ] {
        assert!(refusal(text).contains(expected), "{text:?}: {}", refusal(text));
    }
}

#[test]
fn a_cut_gzip_is_refused_wherever_it_is_cut() {
    let whole = gzip(&format!(">chr1\n{G}\n"));
    for length in 2..whole.len() {
        assert!(refusal(&whole[..length]).contains("cut short"), "{length}: {}", refusal(&whole[..length]));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

    #[test]
    fn pieces_join_into_what_was_written(
        letters in prop::collection::vec("[ACGTacgtNR]{1,300}", 1..4),
        piece in 1..100usize,
    ) {
        let written: Vec<_> =
            letters.iter().enumerate().map(|(index, letters)| Sequence::new(index.to_string(), &**letters)).collect();
        let mut bytes = Vec::new();
        write(&mut bytes, &written).unwrap();
        let file = file_of(bytes);
        let mut reader = Reader::open(file.path()).unwrap();
        let mut found = Vec::new();
        while let Some(name) = reader.next_name().unwrap() {
            let mut letters = Vec::new();
            while reader.read_letters(&mut letters, piece).unwrap() == piece {}
            found.push(Sequence::new(name, letters));
        }
        prop_assert_eq!(found, written);
    }
}
