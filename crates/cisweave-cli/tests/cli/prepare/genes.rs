use super::*;

fn run(sandbox: &Sandbox, line: &str) -> String {
    sandbox.run(&prepare(&format!("--annotation genes.gtf {line}"))).stderr
}

#[test]
fn a_promoter_is_read_on_its_genes_strand() {
    let sandbox = sandbox();
    let whole = chromosome(1);
    sandbox.write("list", "Abc0\n");
    run(&sandbox, "list --upstream 100 --downstream 20");
    assert_eq!(places(&sandbox, "foreground"), [("chr1".into(), 900..1020, '+')]);
    assert_eq!(letters(&sandbox, "foreground"), [&whole[900..1020]]);

    run(sandbox.write("genes.gtf", gtf().replace('+', "-")), "list --upstream 100 --downstream 20");
    assert_eq!(places(&sandbox, "foreground"), [("chr1".into(), 1980..2100, '-')]);
    assert_eq!(letters(&sandbox, "foreground"), [reverse_complement(&whole[1980..2100])]);
}

#[test]
fn symbols_and_ids_are_resolved_however_the_list_is_laid_out() {
    let sandbox = sandbox();
    for list in [
        "Abc3\nAbc10\nAbc21\n",
        "ABC3\r\nENSG00000141510.18\r\nensg00000141521",
        "gene\tlog2FoldChange\tpadj\nabc3\t2.5\t0.01\nAbc10\t1\tNA\nAbc21\t-3\t0.2\n",
        "\"\",\"x\"\n\"1\",\"Abc3\"\n\"2\",\"Abc10\"\n\"3\",\"Abc21\"\n",
        "Abc3, Abc10, Abc21\n",
        "Abc3\t10\t200\nAbc10\t5\t70\nAbc21\t0\t40\n",
    ] {
        run(sandbox.write("list", list), "list");
        assert_eq!(listed(&sandbox, "foreground", "sequence"), ["Abc3", "Abc10", "Abc21"], "{list}");
        assert_eq!(places(&sandbox, "background").len(), 37);
    }
}

#[test]
fn every_row_is_accounted_for_and_dates_are_never_guessed() {
    let sandbox = sandbox();
    sandbox.write("genes.gtf", gtf().replace("\"Abc5\"", "\"SEPT2\""));
    run(sandbox.write("list", "Abc1\n2-Sep\n1-Mar\nXyz\nENSG00000141501\nAbc2\n"), "list");
    assert_eq!(listed(&sandbox, "foreground", "used"), ["true", "false", "false", "false", "false", "true"]);
    let notes = listed(&sandbox, "foreground", "note");
    assert!(notes[1..3].iter().all(|note| note.contains("spreadsheet turned into a date")));
    assert_eq!(notes[3..5], ["not in the annotation", "the same gene as an earlier row"]);
}

#[test]
fn mostly_unknown_genes_question_the_species() {
    let sandbox = sandbox();
    let refusal =
        sandbox.write("list", "eve\nftz\nAbc1\nhb\n").refusal(&prepare("list --annotation genes.gtf"));
    for expected in ["eve, ftz, hb", "Abc0 (ENSG00000141500.7)", "species", "type of id"] {
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn a_locus_runs_halfway_to_its_neighbours() {
    let sandbox = sandbox();
    run(sandbox.write("list", "Abc0\nAbc2\nAbc19\n"), "list --windows loci");
    assert_eq!(spans(&sandbox, "foreground"), [0..6500, 16_500..26_500, 186_500..200_000]);
}

#[test]
fn candidates_lose_their_coding_parts_and_repeats_and_share_a_group() {
    let sandbox = sandbox();
    // Abc2 codes at 21000–22000, and 15000–20000 is repeats.
    let elements = [19_000..19_400, 20_500..21_200, 21_900..22_050, 23_000..23_300, 25_000..25_300];
    let bed = elements.map(|span| format!("chr1\t{}\t{}\n", span.start, span.end)).concat();
    sandbox.write("list", "Abc2\n").write("elements", bed);
    let line = "list --elements elements --upstream 2000 --downstream 1000 --controls genome";
    run(&sandbox, line);
    assert_eq!(places(&sandbox, "foreground"), [("chr1".into(), 20_500..21_000, '+')]);
    run(&sandbox, &format!("{line} --nearest 2"));
    assert_eq!(spans(&sandbox, "foreground"), [20_500..21_000, 23_000..23_300]);
    assert_eq!(listed(&sandbox, "foreground", "group"), ["Abc2|chr1:20500-21000"; 2]);

    run(&sandbox, "list --windows tiles --upstream 2000 --downstream 1500");
    assert_eq!(spans(&sandbox, "foreground"), [20_500..21_000, 20_000..20_500, 22_000..22_500]);
}

#[test]
fn a_bidirectional_promoter_is_one_piece_of_evidence() {
    let sandbox = sandbox();
    let partner = "chr1\tmade\tgene\t101\t400\t.\t-\t.\tgene_id \"Twin\"; gene_type \"protein_coding\";\n";
    run(sandbox.write("genes.gtf", gtf() + partner).write("list", "Abc0\nTwin\nAbc2\n"), "list");
    let groups = listed(&sandbox, "foreground", "group");
    assert!(groups[0] == groups[1] && groups[1] != groups[2], "{groups:?}");
}

#[test]
fn genes_are_chosen_from_a_set_or_by_tissue() {
    let sandbox = sandbox();
    sandbox.write("sets.gmt", "GO:1\tgrowth\tAbc4\tAbc7\nGO:2\tdeath\tAbc1\n");
    run(&sandbox, "--gene-sets sets.gmt --gene-set GO:1");
    assert_eq!(listed(&sandbox, "foreground", "sequence"), ["Abc4", "Abc7"]);

    sandbox
        .write("table", "gene,liver,heart,lung\nAbc1,5,4,1\nAbc2,9,1,1\nAbc3,1,9,1\nAbc4,7,2,1\nXyz,9,0,0\n");
    run(&sandbox, "table --tissue liver --top 2");
    assert_eq!(listed(&sandbox, "foreground", "sequence"), ["Abc2", "Abc4"]);
    assert_eq!(listed(&sandbox, "background", "sequence"), ["", "Abc1", "Abc3"]);
}

#[test]
fn lists_side_by_side_a_set_of_another_species_and_test_results_as_tissues_are_refused() {
    let sandbox = sandbox();
    let foreign: String =
        (0..40).map(|gene| format!("\t{}{gene}", if gene < 11 { "Abc" } else { "Hs" })).collect();
    sandbox
        .write("lists", "up,down\nAbc1,Abc8\nAbc2,Abc9\nAbc3,\nAbc4,\nAbc5,\n")
        .write("sets.gmt", format!("GO:1\tgrowth{foreign}\n"))
        .write("results", "gene,baseMean,log2FoldChange,padj\nAbc1,50,4,0.1\nAbc2,90,1,0.5\n");
    for (line, cause) in [
        ("lists", "several columns hold genes, under up, down"),
        ("--gene-sets sets.gmt --gene-set GO:1", "29 of 40 genes are not in the annotation"),
        ("--gene-sets sets.gmt --gene-set growht", "such as GO:1 (growth)"),
        ("results --tissue log2FoldChange", "baseMean holds a test's results"),
    ] {
        let refusal = sandbox.refusal(&prepare(&format!("--annotation genes.gtf {line}")));
        assert!(refusal.contains(cause), "{refusal}");
    }
}
