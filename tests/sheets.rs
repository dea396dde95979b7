//! Rosters and gradebooks, clean and as spreadsheets save them.

mod course;
mod support;

use course::{Course, HALF, LATE, POOR, RIGHT, assert_has};

fn class(policy: &str, students: &[(&str, &str)]) -> Course {
    let course = Course::new(policy);
    for (id, code) in students {
        course.write(&format!("class/{id}/double.py"), code);
    }
    course
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into_owned()
}

const ROSTER: &str = "id,name,partner,extension,submitted
007,Zoë Müller,,1.5,2026-03-08 05:30
ann,Ann Lee,bob,,2026-03-09 16:00
bob,Bob Ray,,2,
cy,Cy Young,,,
";

#[test]
fn a_roster_gives_pairs_extensions_and_the_missing_however_it_was_saved() {
    let course = class(LATE, &[("007", RIGHT), ("ann", HALF)]);
    course.write("roster.csv", ROSTER);
    course.run("grade class --out out --roster roster.csv");
    assert_eq!(
        course.marks(),
        ["007 graded 10", "ann graded 4", "bob graded 4", "cy missing null"]
    );
    // Two days on, the clock still says 17:00, though only 47 hours have passed.
    assert_has(
        &course.student("bob")["late"],
        "23 hours after the extended deadline of 2026-03-08 17:00 EDT",
    );
    assert_eq!(course.student("bob")["student"]["submitted_by"], "ann");
    let clean = course.marks();
    let saved = [
        windows_1252(&ROSTER.replace(',', ";").replace("1.5", "1,5").replace('\n', "\r\n")),
        utf16(&ROSTER.replace(',', "\t")),
        format!("\u{feff}Class list,,,,\nName:,CS 1,,,\n,,,,\n\n{ROSTER},,,,\nExported by the registry\n").into(),
        format!("sep=;\n{}", ROSTER.replace(',', " ; ")).into(),
        ROSTER.replace("id,name,partner,extension", "Student ID,NAME,Partner,Extension (days)").into(),
        ROSTER.replace("007", "7").replace(",bob,", ",\"Ray, Bob\",").replace("ann,", "ANN,").into(),
        ROSTER.replace("2026-03-08 05:30", "08.03.2026 05:30").replace(",2,", ",2026-03-08T21:00Z,").into(),
    ];
    for (number, bytes) in saved.iter().enumerate() {
        course.write("roster.csv", bytes);
        course.run("grade class --out out --roster roster.csv");
        assert_eq!(course.marks(), clean, "variant {number}");
        assert_eq!(course.student("007")["student"]["name"], "Zoë Müller", "variant {number}");
    }
}

#[test]
fn a_doubtful_roster_is_refused_with_its_line() {
    let course = class(LATE, &[("007", RIGHT), ("ann", HALF)]);
    for (roster, message) in [
        (
            ROSTER.replace("2026-03-09", "3/9/2026"),
            "line 3: `3/9/2026 16:00` under `submitted` could be day first or month first",
        ),
        (ROSTER.chars().flat_map(|c| [c, '\0']).collect(), "may be UTF-16 with no byte-order mark"),
        (ROSTER.replace(",bob,", ",rob,"), "line 3: the partner `rob`"),
        (ROSTER.replace(",2,", ",46090,"), "line 4: `46090` under `extension` is too long"),
        (ROSTER.replace(",2,", ",-2,"), "line 4: `-2` under `extension`"),
        (ROSTER.replace("1.5", "1,5"), "line 2: more cells than headings"),
        (ROSTER.replace("Bob Ray", "\"Bob Ray"), "line 4: a quotation mark is never closed"),
        (ROSTER.replace("extension", "extention"), "Did you mean `extension`?"),
        (
            format!("{ROSTER}bob,Bob Ray,,3,\n"),
            "line 6: bob is also on line 4, with another `extension`",
        ),
        (ROSTER.replace("bob,Bob", ",Bob"), "line 4: there is no id to go with `extension`"),
        (ROSTER.replace("cy,", "1.23457E+11,"), "line 5: the id `1.23457E+11` has lost digits"),
        ("id\nx\ny\n".to_owned(), "no row fits any submission"),
        ("ann\nbob\n".to_owned(), "needs a row of headings"),
        ("PK\x03\x04".to_owned(), "Save the sheet as CSV"),
        (String::new(), "is empty"),
    ] {
        course.write("roster.csv", roster);
        assert_has(course.refusal("grade class --out out --roster roster.csv"), message);
    }
}

#[test]
fn partners_who_both_hand_in_get_one_mark() {
    let course =
        class(LATE, &[("a", RIGHT), ("b", RIGHT), ("c", POOR), ("d", HALF), ("jsmith", POOR)]);
    let roster = "id,team,group,submitted\na,1,Mon,2026-03-09\nb,1,Mon,2026-03-01\nc,2,Mon,2026-03-01\nd,2,Mon,2026-03-02\n\
                  e,3,Mon,\nf,3,Mon,\njsmiht,4,Mon,\n";
    course.write("roster.csv", roster);
    assert_has(
        course.run("grade class --out out --roster roster.csv"),
        "`group` in roster.csv was not used",
    );
    let marks = [
        "a graded 10",
        "b graded 10",
        "c review 5",
        "d review 5",
        "e missing null",
        "f missing null",
        "jsmiht missing null",
        "jsmith review 2.5",
    ];
    assert_eq!(course.marks(), marks);
    assert_has(&course.student("d")["flags"], "that of d was graded, not that of c");
    course.run("mark out d --accept --reason 'The later one counts' --author Marker");
    course.run("mark out c double 6 --reason 'Nearly' --author Marker");
    assert_eq!(course.marks()[2..4], ["c graded 6", "d graded 6"]);
}

const BOOK: &str = "Username,Name,Lab 1,Lab 2,Notes
ann,Ann Lée,1.5,A,\"said \"\"hi\"\"\"
gone,Not Here,2,7,
007,Zoë Müller,,B,=1+1
cy,Cy Young,3,4,
";

fn graded() -> Course {
    let course = class("", &[("007", RIGHT), ("ann", POOR), ("dropped", HALF)]);
    course.write_all("class", &[("cy/", "")]);
    course.run("grade class --out out");
    course
}

fn book(ann: &str, zoe: &str) -> String {
    BOOK.replace(",A,", &format!(",{ann},")).replace(",B,", &format!(",{zoe},"))
}

#[test]
fn one_column_is_filled_and_every_other_byte_kept() {
    let course = graded();
    let savers: [fn(String) -> Vec<u8>; 7] = [
        |text| text.into(),
        |text| windows_1252(&text.replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
        |text| utf16(&text.replace(',', "\t")),
        |text| format!("\u{feff}Marks, spring\n\n,,,,\n{text}\n,,,,\nTotal,,6.5,,").into(),
        |text| text.replace("Username", "Kennung").replace("Lab 2", " LAB 2 ").into(),
        |text| text.replace("007", "7").replace("ann", "Ann ").replace('\n', "\r").into(),
        |text| {
            text.replace("Username", "OrgDefinedId")
                .replace("007", "#007")
                .replace("Lab 2", "Lab 2 Points Grade <Numeric MaxPoints:10>")
                .into()
        },
    ];
    for (number, save) in savers.iter().enumerate() {
        course.write("book.csv", save(book("", "")));
        let printed = course.run("export out --to csv --gradebook book.csv --out up.csv");
        assert_eq!(course.bytes("up.csv"), save(book("2.5", "10")), "variant {number}");
        assert_has(&printed, "no row for these marks, which were not exported: dropped (5)");
        assert_has(&printed, "nothing handed in: cy");
    }
}

#[test]
fn a_gradebook_in_any_alphabet_keeps_its_other_cells() {
    use encoding_rs::{BIG5, EUC_JP, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251};
    let course = graded();
    // The raw bytes are a character that would not come back as it was if it were encoded again.
    let books: [(_, _, &[u8]); 7] = [
        (SHIFT_JIS, "山田太郎さんのレポートはとてもよくできています", b"\x87\x9a"),
        (EUC_JP, "山田太郎さんのレポートはとてもよくできています", b"\x8f\xb0\xa1"),
        (BIG5, "陳大文的作業寫得很好，我們下個星期再討論", b"\x88\x62"),
        (GBK, "王小明的作业写得很好，我们下个星期再讨论", b"\x95\x32\x82\x36"),
        (EUC_KR, "김민준 학생의 과제는 아주 훌륭합니다", b""),
        (WINDOWS_1251, "Работа сдана вовремя и выполнена хорошо", b""),
        (WINDOWS_1250, "Příliš žluťoučký kůň úpěl ďábelské ódy", b""),
    ];
    for (encoding, remark, raw) in books {
        let remark = [&encoding.encode(remark).0, raw].concat();
        let book = |mark: &[u8]| {
            [b"id|Notes|Grade|More\r\nann|", &remark[..], b"|", mark, b"|", &remark, b"\r\n"]
                .concat()
        };
        course.write("book.csv", book(&remark));
        let printed =
            course.run("export out --to csv --gradebook book.csv --column Grade --out up.csv");
        assert_eq!(course.bytes("up.csv"), book(b"2.5"), "{}", encoding.name());
        // The cell that was replaced is named, which shows that the encoding was recognised.
        assert_has(printed, &encoding.decode(&remark).0);
    }
}

#[test]
fn an_ambiguous_gradebook_is_refused_until_an_option_settles_it() {
    let course = graded();
    let export = "export out --to csv --gradebook book.csv --out up.csv";
    for (text, message, option, row) in [
        (
            "id,Quiz,Essay\nann,,\n",
            "no column is named after `Lab 2: doubling`",
            "--column essay",
            "ann,,2.5",
        ),
        ("id,Lab 2: essay\nann,3\n", "no column is named after", "", ""),
        ("id,Lab 1\nann,\n", "no column is named after", "--column 'Lab 1'", "ann,2.5"),
        ("id,Lab 2 (1),Lab 2 (2)\nann,,\n", "more than one column", "--column 3", "ann,,2.5"),
        (
            "id,login,Grade\nann,007,\n007,ann,\n",
            "disagree on who is who",
            "--id-column login",
            "ann,007,10",
        ),
        (
            "id,Lab 2 [100]\nann,\n",
            "is out of 100, and the rubric is out of 10",
            "--out-of 100",
            "ann,25",
        ),
        ("id,name,Grade\nann,Ann Lee,\nann,Ann Ray,\n", "line 3: ann is also on line 2", "", ""),
        ("id,Grade\nnobody,\n", "no row matches any student", "", ""),
    ] {
        course.write("book.csv", text);
        assert_has(course.refusal(export), message);
        if !option.is_empty() {
            course.run(&format!("{export} {option}"));
            assert_eq!(course.text("up.csv").lines().nth(1), Some(row));
        }
    }
    course.write("book.csv", "id,Grade\n7,\n007,\n");
    course.run(export);
    assert_eq!(course.text("up.csv"), "id,Grade\n7,\n007,10\n");
    course.write("book.csv", "id;Grade\nann;\n007;EX\n");
    assert_has(course.refusal(&format!("{export} --column id")), "says who each student is");
    assert_has(
        course.refusal("export out --to sakai --gradebook book.csv --out up.zip"),
        "not the grades.csv",
    );
    assert_has(course.refusal("export out --to moodle --out up.csv"), "--gradebook");
    assert_has(course.run(&format!("{export} --decimal point")), "Left excused: 007");
    assert_eq!(course.text("up.csv"), "id;Grade\nann;2.5\n007;EX\n");
}

#[test]
fn sakais_three_skipped_rows_are_restored() {
    let course = graded();
    for above in ["", "Lab 2,SCORE_GRADE_TYPE\n", "Lab 2,SCORE_GRADE_TYPE,,,\n,,,,\n"] {
        course.write(
            "book.csv",
            format!("{above}Display ID,ID,Last Name,First Name,grade\nann,ann,Lée,Ann,\n"),
        );
        course.run("export out --to sakai --gradebook book.csv --out up.zip");
        let upload = course::unzip(&course.bytes("up.zip"));
        let grades = upload.iter().find(|(name, _)| name.ends_with("/grades.csv")).unwrap().1;
        assert_eq!(grades.lines().skip(3).collect::<Vec<_>>(), ["ann,ann,Lée,Ann,2.5"]);
        assert!(upload.keys().any(|name| name.ends_with("/Lée, Ann(ann)/comments.txt")));
    }
}

#[test]
fn open_marks_stop_an_export_and_no_name_becomes_a_formula() {
    let course = class("", &[("=1+1", RIGHT), ("@x;-2", HALF)]);
    course.write("class/broken.zip", "not a zip");
    course.run("grade class --out out");
    assert_has(course.refusal("export out --to csv --out marks.csv"), "marks still open: broken");
    course.run("export out --to csv --leave-open --out marks.csv");
    let rows = ["'=1+1,,,graded,10,10,,,10", "'@x;'-2,,,graded,5,10,,,5", "broken,,,review,,10,,,"];
    assert_eq!(course.text("marks.csv").lines().skip(1).collect::<Vec<_>>(), rows);
    course.write("book.csv", "id,grade\nbroken,3\n=1+1,\n");
    course.run("export out --to csv --leave-open --gradebook book.csv --out up.csv");
    assert_eq!(course.text("up.csv"), "id,grade\nbroken,3\n=1+1,10\n");
}

#[test]
fn a_heading_about_deadlines_or_partners_is_used_or_refused() {
    let course = class(LATE, &[("ann", RIGHT)]);
    let rows = "ann,bob,2026-03-09,2026-03-09 16:00,x\nbob,,,,y\n";
    course.write("roster.csv", format!("id,Lab partner,Extension date,submitted,Purdue\n{rows}"));
    course.run("grade class --out out --roster roster.csv");
    assert_eq!(course.marks(), ["ann graded 10", "bob graded 10"]);
    for heading in ["Extension granted?", "Extended time", "HW due", "Own deadline", "My partner"] {
        course.write("roster.csv", format!("id,{heading}\nann,2\n"));
        let refusal = course.refusal("grade class --out out --roster roster.csv");
        assert_has(refusal, &format!("`{heading}` is not a known heading"));
    }
}

#[test]
fn a_date_alone_is_flagged_where_the_hour_would_matter() {
    let course = class(LATE, &[("ann", RIGHT), ("bob", RIGHT), ("cy", RIGHT)]);
    let rows = "ann,2026-03-05,\nbob,2026-03-06,dee\ncy,2026-03-06 23:59:59,\ndee,,\n";
    course.write("roster.csv", format!("id,submitted,partner\n{rows}"));
    course.run("grade class --out out --roster roster.csv");
    assert_eq!(course.marks(), ["ann graded 10", "bob review 9", "cy graded 9", "dee review 9"]);
    assert_has(&course.student("bob")["flags"], "charged, at 1; its start would cost 0");
}

#[test]
fn a_column_of_text_is_filled_only_on_request_and_each_loss_is_named() {
    let course = class("", &[("ann", RIGHT), ("bob", HALF)]);
    course.run("grade class --out out");
    course.write("book.csv", "id,Note\nann,was ill\nbob,\n");
    let export = "export out --to csv --gradebook book.csv --out up.csv";
    assert_has(course.refusal(export), "`Note` holds text, such as `was ill`");
    assert_has(course.run(&format!("{export} --column Note")), "for ann (was ill to 10).");
    course.write("book.csv", "id,Note\nann,Needs Grading\nbob,3\n");
    course.run(export);
    assert_eq!(course.text("up.csv"), "id,Note\nann,10\nbob,5\n");
}
