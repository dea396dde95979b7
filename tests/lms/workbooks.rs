//! Rosters and gradebooks as `.xlsx` and `.ods`.

use crate::*;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

fn course() -> Course {
    let course = Course::new(LATE);
    course.write_all("class", &[("00123456789012/double.py", RIGHT), ("bo/double.py", RIGHT)]);
    course
}

/// A page of notes, and then the list under a title. Its dates are shown day first.
fn xlsx() -> Workbook {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Keep this sheet private").unwrap();
    let sheet = workbook.add_worksheet().set_name("Section A").unwrap();
    sheet.write(1, 1, "Spring").unwrap();
    sheet.write_row(3, 1, ["id", "name", "submitted", "extension", "Lab 2"]).unwrap();
    sheet.write(4, 1, 123_456_789_012_f64).unwrap().write(4, 2, "=Zoë(1)").unwrap();
    sheet.write(5, 1, "bo").unwrap().write(5, 2, "Ray, Bo").unwrap();
    let shown = Format::new().set_num_format("dd/mm/yy");
    for (row, column, time) in
        [(4, 3, "2026-03-07 17:01"), (5, 3, "2026-03-09 23:00"), (5, 4, "2026-03-09")]
    {
        sheet
            .write_with_format(row, column, ExcelDateTime::parse_from_str(time).unwrap(), &shown)
            .unwrap();
    }
    workbook
}

fn ods() -> Vec<u8> {
    let text = |text| {
        format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let date = |date| {
        format!(r#"<table:table-cell office:value-type="date" office:date-value="{date}"/>"#)
    };
    let number = r#"<table:table-cell office:value-type="float" office:value="123456789012"/>"#;
    let rows = [
        ["id", "name", "submitted", "extension", "Lab 2"].map(text).concat(),
        format!("{number}{}{}", text("=Zoë(1)"), date("2026-03-07T17:01:00")),
        [text("bo"), text("Ray, Bo"), date("2026-03-09T23:00:00"), date("2026-03-09")].concat(),
    ];
    let rows = rows.map(|row| format!("<table:table-row>{row}</table:table-row>")).concat();
    let rest = r#"<table:table-row table:number-rows-repeated="1048573"><table:table-cell table:number-columns-repeated="1024"/></table:table-row>"#;
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="A">{rows}{rest}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ])
}

#[test]
fn a_workbook_serves_as_roster_and_as_gradebook() {
    for (name, bytes) in [("list.xlsx", xlsx().save_to_buffer().unwrap()), ("list.ods", ods())] {
        let course = course();
        course.write(name, bytes);
        course.run(&format!("grade class --out out --roster {name}"));
        assert_eq!(course.marks(), ["00123456789012 graded 8", "bo graded 10"], "{name}");
        assert_has(course.run("grade class --out out"), "Used the last run's roster");
        let export = format!("export out --to csv --gradebook {name} --out");
        course.run(&format!("{export} up.csv"));
        assert_has(course.text("up.csv"), "\n123456789012,'=Zoë(1),2026-03-07");
        assert_has(course.text("up.csv"), ":00,,8\nbo,\"Ray, Bo\"");
        assert_has(course.refusal(&format!("{export} {name}")), "written as CSV");
    }
}

#[test]
fn a_workbook_that_is_in_doubt_is_refused_with_the_cause() {
    let course = course();
    let refusal = |bytes: Vec<u8>| {
        course.write("list.xlsx", bytes);
        course.refusal("grade class --out out --roster list.xlsx")
    };
    let mut two_lists = xlsx();
    two_lists
        .add_worksheet()
        .set_name("Section B")
        .unwrap()
        .write_row(0, 0, ["id", "extension"])
        .unwrap();
    assert_has(
        refusal(two_lists.save_to_buffer().unwrap()),
        "could be the list: Section A, Section B",
    );

    let mut mistyped = xlsx();
    mistyped.worksheet_from_index(1).unwrap().write(5, 4, "soon").unwrap();
    assert_has(refusal(mistyped.save_to_buffer().unwrap()), "list.xlsx, line 6: `soon`");

    let mut vast = xlsx();
    vast.worksheet_from_index(1).unwrap().write(1_048_575, 16_383, "x").unwrap();
    assert_has(refusal(vast.save_to_buffer().unwrap()), "cannot read list.xlsx");

    let whole = xlsx().save_to_buffer().unwrap();
    for damaged in [whole[..whole.len() / 2].to_vec(), zip(&[("a.txt", "a")])] {
        assert_has(refusal(damaged), "cannot be read as .xlsx");
    }
}
