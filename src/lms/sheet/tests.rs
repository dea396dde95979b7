//! An edit changes its own cell and nothing else, whatever the quoting or the encoding.

use super::parse::split_rows;
use super::splice::{CellEdit, edit_bytes};
use super::table::Sheet;
use encoding_rs::Encoding;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// All that `text::decode_verbatim` can report, but for UTF-16.
const ENCODINGS: &str = "utf-8 shift_jis euc-jp euc-kr gbk big5 koi8-u ibm866 windows-874 \
    windows-1250 windows-1251 windows-1252 windows-1253 windows-1254 windows-1255 windows-1256 \
    windows-1257 windows-1258 iso-8859-2 iso-8859-4 iso-8859-5 iso-8859-6 iso-8859-7 iso-8859-8 \
    iso-8859-13";

/// Replaces the cell `old` with `7`.
fn replace_between(
    before: &[u8],
    old: &[u8],
    after: &[u8],
    encoding: &'static Encoding,
) -> Vec<u8> {
    let bytes = [before, old, after].concat();
    let text = encoding.decode(&bytes).0;
    let start = encoding.decode(before).0.len();
    let end = text.len() - encoding.decode_without_bom_handling(after).0.len();
    let edit = CellEdit { range: start..end, replacement: "7".to_owned() };
    edit_bytes(&bytes, encoding, &text, &[edit])
}

#[test]
fn every_character_of_every_encoding_keeps_its_bytes() {
    for label in ENCODINGS.split(' ') {
        let encoding = Encoding::for_label(label.as_bytes()).unwrap();
        let mut cells = Vec::new();
        for first in 0x80..=0xff {
            for second in 0x40..=0xff {
                cells.extend([first, second, b',']);
            }
        }
        // Characters of three bytes in EUC-JP, and of four in GBK and UTF-8.
        cells.extend(b"\x8f\xb0\xa1,\x81\x30\x81\x30,\xf0\x9f\x99\x82,");
        let after = [b",", &cells[..]].concat();
        let edited = replace_between(&cells, b"\xe9\xa1", &after, encoding);
        assert!(edited == [&cells[..], b"7", &after].concat(), "{label}");
    }
}

#[test]
fn half_a_character_is_kept_or_replaced_with_its_cell() {
    let edited = replace_between(b"\xef\xbb\xbf\xe9,", b"\xe2\x82", b",\xe9", encoding_rs::UTF_8);
    assert_eq!(edited, b"\xef\xbb\xbf\xe9,7,\xe9");
    let edited = replace_between(b"\xff\xfe\0\xd8,\0", b"\0\xd8", b",\0x", encoding_rs::UTF_16LE);
    assert_eq!(edited, b"\xff\xfe\0\xd8,\x007\0,\0x");
    let edited = replace_between(b"\xfe\xff\xd8\0\0,", b"\xd8\0", b"\0,x", encoding_rs::UTF_16BE);
    assert_eq!(edited, b"\xfe\xff\xd8\0\0,\x007\0,x");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), cases: 2000, ..Default::default() })]

    #[test]
    fn an_edit_changes_one_cell_and_no_other(body in "[ab\",;\r\n é]{0,40}", pick in 0..9usize) {
        let text = format!("id,name,email,grade\n{body}");
        let mut sheet = match Sheet::parse("sheet", text.clone().into_bytes(), &[]) {
            Ok(sheet) => sheet,
            Err(error) => {
                prop_assert!(body.contains('"') && error.to_string().contains("never closed"));
                return Ok(());
            }
        };
        prop_assert_eq!(sheet.edited_text(), text);
        let mut expected: Vec<_> = sheet.rows.iter().map(|row| row.cells.clone()).collect();
        let row = pick % expected.len();
        let width = expected[row].len().max(4);
        expected[row].resize(width, String::new());
        for column in [3, 1] {
            expected[row][column] = "1,\"5".to_owned();
            sheet.rows[row].set(column, "1,\"5".to_owned());
        }
        let rows = split_rows(&sheet.edited_text(), b',');
        prop_assert_eq!(rows.into_iter().map(|row| row.cells).collect::<Vec<_>>(), expected);
        prop_assert_eq!(sheet.edited_bytes(), sheet.edited_text().into_bytes());
    }
}
