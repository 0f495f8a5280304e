use super::*;
use crate::formats::text::tests::file_of;

fn read(bytes: impl AsRef<[u8]>) -> Result<ValueTable> {
    ValueTable::read(file_of(bytes).path())
}

/// The names, then each column with its values.
fn summary(bytes: impl AsRef<[u8]>) -> String {
    let table = read(bytes).unwrap();
    let names: Vec<_> = table.rows.iter().map(|row| &row.name[..]).collect();
    let columns =
        table.select(&[]).unwrap().into_iter().map(|column| format!("{}{:?}", column.name, column.values));
    format!("{} {}", names.join(","), columns.collect::<Vec<_>>().join(" "))
}

const CLEAN: &str = "ALB,TTR liver[1234.5, -0.25] lung[2.0, NaN]";

#[test]
fn every_way_of_saving_gives_the_same_table() {
    for text in [
        "gene\tliver\tlung\nALB\t1234.5\t2\nTTR\t-0.25\tNA\n",
        "\u{feff}gene,liver,lung\r\nALB,1234.5,2\r\n,,\r\nTTR,-2.5e-1,\r\n",
        "gene;liver;lung\rALB;1.234,5;2\rTTR;-0,25;NaN",
        "Table 1, expression\n\nExported\t2024\ngene\tliver\tlung\nALB\t1,234.5\t2\nTTR\t−0.25\t#N/A\n",
        "Expression,,\ngene,liver,lung\nALB,1234.5,2\ngene,liver,lung\nTTR,-0.25,-Inf\n",
        "liver\tlung\nALB\t1234.5\t2\nTTR\t-0.25\tNA\n",
        "\"liver\" \"lung\"\n\"ALB\" 1234.5 2\n\"TTR\" -0.25 NA\n",
        "\"\",\"gene\",\"liver\",\"lung\"\n\"7\",\"ALB\",1234.5,2\n\"3\",\"TTR\",-0.25,NA\n",
        "# made by a script\n#gene\tabout\tliver\tlung\nALB\ta, b\t1234.5\t2\t\nTTR\tc, d\t-0.25\t\t\n",
        "gene   liver  lung\nALB   1234.5     2\nTTR    -0.25    NA\n",
    ] {
        assert_eq!(summary(text), CLEAN, "{text}");
    }
}

#[test]
fn a_workbook_is_read_and_its_dates_stay_dates() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write(1, 1, "Expression").unwrap();
    sheet.write_row(3, 1, ["gene", "liver", "lung"]).unwrap();
    sheet.write_column(4, 1, ["ALB", "TTR"]).unwrap().write_column(4, 2, [1234.5, -0.25]).unwrap();
    sheet.write(4, 3, 2).unwrap();
    assert_eq!(summary(workbook.save_to_buffer().unwrap()), CLEAN);

    let date = rust_xlsxwriter::Format::new().set_num_format("d-mmm");
    let sheet = workbook.worksheet_from_index(0).unwrap();
    sheet.write_with_format(6, 1, 45537, &date).unwrap().write(6, 2, 1).unwrap();
    let table = read(workbook.save_to_buffer().unwrap()).unwrap();
    assert_eq!(table.rows[2], NamedRow { name: "2024-09-02".into(), lines: vec![7] });
}

#[test]
fn a_worksheet_that_cannot_be_read_is_not_passed_over_for_the_next() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for has_stray_cell in [true, false] {
        let sheet = workbook.add_worksheet();
        sheet.write_row(0, 0, ["gene", "liver"]).unwrap().write(1, 0, "ALB").unwrap().write(1, 1, 2).unwrap();
        if has_stray_cell {
            sheet.write(1_000_000, 16_000, "x").unwrap();
        }
    }
    let refusal = read(workbook.save_to_buffer().unwrap()).unwrap_err().to_string();
    assert!(refusal.contains("cannot be read as a workbook"), "{refusal}");
}

#[test]
fn headers_may_be_numbers_or_absent() {
    assert_eq!(summary("gene,0,7\nA,1,2\nB,3,4\n"), "A,B 0[1.0, 3.0] 7[2.0, 4.0]");
    assert_eq!(summary(",0,7\nA,1,2\nB,3,4\n"), "A,B 0[1.0, 3.0] 7[2.0, 4.0]");
    assert_eq!(summary("0\t7\nA\t1\t2\nB\t3\t4\n"), "A,B 0[1.0, 3.0] 7[2.0, 4.0]");
    assert_eq!(summary("A\t1\nB\t3\n"), "A,B column2[1.0, 3.0]");
    assert_eq!(summary("entrez,x\n7157,1.5\n213,3\n"), "7157,213 x[1.5, 3.0]");
    assert_eq!(summary("gene,x\nA,NA\nB,3\n"), "A,B x[NaN, 3.0]");
}

#[test]
fn deseq2_output_is_usable_by_naming_the_column() {
    let text = "\"\",\"baseMean\",\"log2FoldChange\",\"padj\"\n\"A\",0,NA,NA\n\"B\",5.1,-1.5,1e-320\n";
    let table = read(text).unwrap();
    let column = table.column("log2foldchange").unwrap();
    assert_eq!((column.values[1], column.missing()), (-1.5, 1));
    assert!(table.missing_notice(&[column]).unwrap().contains("1 value(s) are missing"));
    assert!(table.column("logFC").unwrap_err().to_string().contains("baseMean, log2FoldChange, padj"));
}

#[test]
fn a_gene_on_several_rows_gets_the_mean_and_is_listed() {
    let text = "gene,x,y\nA,1,NA\nB,5,5\n\nA,2,4\n";
    assert_eq!(summary(text), "A,B x[1.5, 5.0] y[4.0, 5.0]");
    assert_eq!(read(text).unwrap().rows[0].note().unwrap(), "the mean of lines 2, 5");
}

#[test]
fn a_doubtful_cell_is_refused_with_its_line() {
    let refusal =
        |text: &str| read(text).and_then(|table| table.column("x").map(drop)).unwrap_err().to_string();
    assert!(refusal("gene\tx\nA\t1,234\nB\t12\n").contains("line 2: \"1,234\" in column x may hold"));
    assert!(refusal("gene,x\nA,1\nB,high\nC,2\n").contains("line 3: \"high\""));
    assert!(refusal("gene,x\nA,1\nB,2,5\nC,2\n").contains("line 3: expected 2 cells"));
    assert!(refusal("gene,x\n\"A,1\nB,2\nC,3\nD,4\nE,5\n").contains("line 2: a quote"));
    assert!(refusal(">a\nACGTACGTACGTACGT\n").contains("looks like FASTA"));
}

#[test]
fn a_bad_cell_in_the_first_row_does_not_make_it_the_header() {
    let table = read("gene\tliver\tlung\nALB\tlow\t2\nTTR\t1\t3\nAPOA\t4\t5\n").unwrap();
    assert_eq!(table.column("lung").unwrap().values, [2.0, 3.0, 5.0]);
    assert!(table.column("liver").unwrap_err().to_string().contains("line 2"));
}
