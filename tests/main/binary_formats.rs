//! Workbooks and numpy's arrays. LibreOffice saved the workbooks in `tests/workbooks`.

use std::io::{Cursor, Write};

use absorb::format::{Examples, Reader, Sequences};
use zip::write::SimpleFileOptions;

use crate::formats::summary;

const AB: &str = "a: 1/4 3/4 | b: 0 1";

/// The chain, or the message.
fn outcome(reader: &Reader, bytes: &[u8]) -> String {
    reader.read(bytes).map_or_else(|error| error.to_string(), |loaded| summary(&loaded.chain))
}

fn workbook(extension: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/workbooks/sheets.{extension}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn each_kind_of_workbook_reads_alike() {
    for bytes in ["xlsx", "xls", "ods"].map(workbook) {
        for (sheet, expected) in [
            // It has a dated title, a margin, a formula, and percentages shown without decimals.
            ("Table", "a: 1/8 7/8 | b: 0 1"),
            ("moves", AB),
            ("Date", "in the sheet 'Date', cell C2, from 'a' to 'b', '2024-01-02' is a date"),
            (
                "Error",
                "in the sheet 'Error', cell B2, from 'a' to 'a', '#DIV/0!' is a spreadsheet's",
            ),
            ("Names", "in the sheet 'Names', the name '2024-01-02' in cell C1 is a date"),
            ("Typo", "in the sheet 'Typo', row 4, the probabilities out of 'a' sum to 0.9"),
            ("Other", "there is no sheet 'Other': choose from Table, Moves, Empty"),
        ] {
            let found = outcome(&Reader::new().sheet(sheet), &bytes);
            assert!(found.starts_with(expected), "{found}");
        }
        assert_eq!(
            outcome(&Reader::new().sheet("Names").as_is(true), &bytes),
            "a: 1/4 3/4 | 2024-01-02: 0 1"
        );
        let error = Reader::new().read(&bytes).unwrap_err();
        assert!(error.statement().contains("(Table, Moves, Date, Error, Names, Typo)"), "{error}");
        assert_eq!(error.remedies()[0].action.to_string(), "use `sheet`");
        assert!(outcome(&Reader::new(), &bytes[..bytes.len() / 2]).contains("workbook"));
    }
}

fn shown(extension: &str) -> Vec<u8> {
    std::fs::read(format!("tests/workbooks/shown.{extension}")).unwrap()
}

#[test]
fn a_workbook_means_what_it_shows() {
    for bytes in ["xlsx", "xls", "ods"].map(shown) {
        let sheet = |name| Reader::new().sheet(name);
        for (reader, expected) in [
            (sheet("Row"), "row 3 is hidden"),
            (sheet("Row").as_is(true), "a: 1/8 7/8 | b: 0 1"),
            (sheet("Column"), "column C is hidden"),
            (sheet("Column").drop("helper"), AB),
            (sheet("Merged"), AB),
            (sheet("Percent"), "sum to 2, not 1"),
            (sheet("Signs"), "sum to 0.95, not 1"),
            (sheet("Blank"), "a: 1/4 3/4 0 | b: 0 1 0 | c: 0 0 1"),
            (sheet("Two"), "a second table starts here: use `range`"),
            (sheet("Two").range("e1:$G$9"), AB),
        ] {
            let found = outcome(&reader, &bytes);
            assert!(found.contains(expected), "{found}");
        }
        let mut log = Sequences::new();
        log.selection.sheet = Some("Log".into());
        log.examples = Examples::Log { state: "state".into(), id: None, time: Some("when".into()) };
        assert_eq!(summary(&log.fit(&bytes).unwrap()), "a: 0 1 0 | b: 0 0 1 | c: 0 0 1");
    }
}

#[test]
fn small_workbooks_that_unpack_to_a_great_deal_are_refused() {
    for (name, words) in [("many-sheets", "1000 sheets"), ("long-shared-string", "256 MiB of text")]
    {
        let error = absorb::Chain::open(format!("tests/cases/files/{name}.xlsx")).unwrap_err();
        assert!(error.statement().contains(words), "{error}");
    }
}

/// A workbook with one of its files replaced.
fn replaced(extension: &str, name: &str, contents: &str) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(workbook(extension))).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let file = old.by_index(index).unwrap();
        if file.name_raw() != name.as_bytes() {
            new.raw_copy_file(file).unwrap();
        }
    }
    new.start_file(name, SimpleFileOptions::default()).unwrap();
    new.write_all(contents.as_bytes()).unwrap();
    new.finish().unwrap().into_inner()
}

#[test]
fn a_sheet_must_be_chosen_only_if_several_hold_cells() {
    let with_sheets = |names: [&str; 2], values: [&str; 2]| {
        let table = |(name, value)| {
            format!(
                "<table:table table:name='{name}'><table:table-row><table:table-cell {value}/></table:table-row></table:table>"
            )
        };
        replaced(
            "ods",
            "content.xml",
            &names.into_iter().zip(values).map(table).collect::<String>(),
        )
    };
    let one = "office:value='1'";
    assert_eq!(outcome(&Reader::new(), &with_sheets(["Blank", "Chain"], ["", one])), "0: 1");
    let both = with_sheets(["Old", "New"], [one, one]);
    let remedies = Reader::new().read(&both).unwrap_err().remedies();
    for (remedy, name) in remedies.iter().zip(["Old", "New"]) {
        assert_eq!(remedy.action.to_string(), format!("use `sheet({name:?})`"));
        assert_eq!(outcome(&Reader::new().sheet(name), &both), "0: 1");
    }
    assert_eq!(remedies.len(), 2);
}

fn first_sheet(cells: &str) -> String {
    let xml = format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>");
    outcome(&Reader::new().sheet("Table"), &replaced("xlsx", "xl/worksheets/sheet1.xml", &xml))
}

#[test]
fn a_formula_without_its_value_is_not_zero() {
    let found = first_sheet(
        r#"<c r="A1"><v>1</v></c><c r="B1"><v>1</v></c><c r="A2"><v>1</v></c><c r="B2"><f>1+2</f><v/></c>"#,
    );
    assert!(found.contains("cell B2") && found.contains("formula"), "{found}");
    let error = absorb::Chain::open("tests/workbooks/uncalculated.xls").unwrap_err();
    assert!(error.statement().contains("B2 was never calculated"), "{error}");
}

#[test]
fn a_small_workbook_cannot_ask_for_much_memory() {
    let stray = first_sheet(r#"<c r="A1"><v>1</v></c><c r="XFD1000000"><v>1</v></c>"#);
    assert!(stray.contains("reaches to XFD1000000, over the limit"), "{stray}");
    let row = r#"<table:table-row table:number-rows-repeated="9000"><table:table-cell table:number-columns-repeated="9000" office:value="1"/></table:table-row>"#;
    let repeated =
        replaced("ods", "content.xml", &format!("<table:table table:name='a'>{row}</table:table>"));
    // The size that the last file claims stands 24 bytes into its entry in the directory.
    let mut claiming = replaced("xlsx", "large", "");
    let entry = claiming.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
    claiming[entry + 24..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    for bytes in [repeated, claiming] {
        assert!(outcome(&Reader::new(), &bytes).contains("unpacks to over the limit"));
    }
}

#[test]
fn a_damaged_xls_file_is_refused() {
    // The first record of a kind and a length gets other bytes from some offset on.
    let patched = |record: [u8; 4], offset: usize, new: &[u8]| {
        let mut bytes = workbook("xls");
        let at = bytes.windows(4).position(|start| start == record).unwrap();
        bytes[at + offset..][..new.len()].copy_from_slice(new);
        outcome(&Reader::new().sheet("Table"), &bytes)
    };
    let (text_cell, first_sheet) = ([0xFD, 0, 10, 0], [0x85, 0, 13, 0]);
    let far_away = patched(text_cell, 4, &[0xFF, 0xFF, 0xFF, 0]);
    assert!(far_away.contains("over the limit of 8000000 cells"), "{far_away}");
    let merged_cells = patched(text_cell, 0, &[0xE5, 0, 10, 0, 9, 0]);
    for found in [merged_cells, patched(first_sheet, 4, &[1, 0])] {
        assert!(found.contains("a record is damaged"), "{found}");
    }
}

fn array(kind: &str, is_by_column: bool, shape: &str, data: &[u8]) -> String {
    let order = if is_by_column { "True" } else { "False" };
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    let length = (header.len() as u16).to_le_bytes();
    outcome(&Reader::new(), &[b"\x93NUMPY\x01\0", &length[..], header.as_bytes(), data].concat())
}

#[test]
fn arrays() {
    let thirds = [1.0 / 3.0, 2.0 / 3.0, 0.0, 1.0];
    for found in [
        array("<f8", false, "(2, 2)", &thirds.map(f64::to_le_bytes).concat()),
        array(">f4", false, "(2, 2)", &thirds.map(|third| (third as f32).to_be_bytes()).concat()),
        array("<i2", true, "(2, 2)", &[1, 0, 2, 0].map(i16::to_le_bytes).concat()),
        array("|u1", false, "(2, 2)", &[1, 2, 0, 0]),
    ] {
        assert_eq!(found, "0: 1/3 2/3 | 1: 0 1");
    }
    for (found, words) in [
        (
            array("<f8", false, "(1, 1)", &f64::NAN.to_le_bytes()),
            "from '0' to '0', 'NaN' is a missing value",
        ),
        (array("|u1", false, "(1, 2)", &[1, 1]), "the array has the shape (1, 2)"),
        (array("|u1", false, "(2, 1, 1)", &[1, 1]), "the array has the shape (2, 1, 1)"),
        (array("|O", false, "(1, 1)", &[1]), "this numpy file is not a matrix"),
        (array("|u1", false, "(90000, 90000)", &[1, 1]), "this numpy file is damaged"),
        (array("|u1", false, "(9999999999, 9999999999)", &[]), "this numpy file is not a matrix"),
        (array("|u1", false, &"(".repeat(500), &[]), "this numpy file is not a matrix"),
    ] {
        assert!(found.starts_with(words), "{found}");
    }
}
