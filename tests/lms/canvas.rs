//! Canvas.

use crate::*;

fn canvas_files() -> Files {
    owned(&[
        ("doejane_1234_98765_double.py", POOR),
        (
            "doejane_1234_98801_double-1.py",
            "from twice import twice\n\ndef double(n):\n    return twice(n)\n",
        ),
        ("doejane_1234_98802_twice-2.py", "def twice(n):\n    return n + n\n"),
        ("doejane_1234_98803_notes_2026_3-1.txt", "hello"),
        ("müllerzoë_LATE_77_98900_double.py", HALF),
        ("stray.pdf", "x"),
    ])
}

#[test]
fn canvas() {
    let course = Course::new(LATE);
    let book = |jane: &str, zoe: &str| {
        format!(
            "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (550),Lab 2 (551),Current Score\r\n\
             ,,,,,,Manual Posting,\r\n    Points Possible,,,,,5.00,10.00,(read only)\r\n\
             \"Doe, Jane\",1234,77,jdoe,A,4.50,{jane},90\r\n\"Müller, Zoë\",77,0042,zm,A,EX,{zoe},\r\n\
             \"Sent, Abe\",5,1234,abe,B,1,2.00,20\r\n"
        )
    };
    course.write("book.csv", book("", ""));
    course.write("roster.csv", "ID,SIS Login ID,submitted\n1234,jdoe,\n77,zm,\n5,abe,\n");
    assert_has(grade(&course, &canvas_files(), "--roster roster.csv"), "Read as a Canvas download");
    assert_eq!(course.marks(), ["1234 graded 10", "5 missing null", "77 review 5"]);
    assert_eq!(course.results()["unassigned"], json!(["stray.pdf"]));
    assert_has(&course.student("1234")["student"]["attempt"], "double-1.py (upload 98801)");
    assert_has(&course.student("77")["flags"], "Canvas marks it late but gives no time");
    assert_has(
        course.refusal("export out --to canvas --gradebook book.csv --out up.csv"),
        "marks still open: 77",
    );

    course.write("roster.csv", "ID,submitted\n1234,\n77,2026-03-06 17:01\n5,\n");
    course.run("grade download.zip --out out --roster roster.csv");
    course.run("export out --to canvas --gradebook book.csv --out up.csv");
    assert_eq!(course.text("up.csv"), book("10", "4"));
}

#[test]
fn canvas_with_no_late_policy_and_no_gradebook() {
    let course = Course::new("");
    grade(&course, &canvas_files(), "");
    assert_has(&course.student("77")["late"], "no late policy");
    course.run("export out --to canvas --out up.csv");
    assert_eq!(
        course.text("up.csv"),
        "Student,ID,Section,Lab 2: doubling\ndoejane,1234,,10\nmüllerzoë,77,,5\n"
    );
}

#[test]
fn canvas_flags_a_numbered_file_that_is_not_plainly_a_resubmission() {
    let course = Course::new("");
    course.write_all(
        "class",
        &[
            ("ann_1_10_double.py", POOR),
            ("ann_1_11_double-2.py", RIGHT),
            ("bob_2_20_work.py", POOR),
            ("bob_2_21_work-2.py", RIGHT),
            ("cy_3_30_double.py", RIGHT),
            ("cy_3_31_notes.py", "# the same\n"),
            ("cy_3_32_notes-2.py", "# the same\n"),
        ],
    );
    course.write("class/dee_4_40_lab.zip", zip(&[("double.py", POOR)]));
    course.write("class/dee_4_41_lab-1.zip", zip(&[("double.py", RIGHT)]));
    course.run("grade class --out out");
    assert_eq!(course.marks(), ["1 graded 10", "2 review 10", "3 graded 10", "4 graded 10"]);
    assert_has(&course.student("2")["flags"], "work-2.py was graded in place of work.py");
}

#[test]
fn late_work_joins_a_canvas_class_under_any_of_the_students_ids() {
    let course = Course::new("");
    course.write("class/doejane_1234_501_double.py", HALF);
    course.write("roster.csv", "ID,SIS Login ID\n1234,jdoe\n77,zm\n5,abe\n");
    course.run("grade class --out out --roster roster.csv");
    course.write("zm/double.py", RIGHT);
    assert_has(course.run("grade --add zm --out out"), "Took zm to be 77");
    course.write("sentabe_LATE_5_502_double.py", POOR);
    course.run("grade --add sentabe_LATE_5_502_double.py --out out");
    assert_eq!(course.marks(), ["1234 graded 5", "5 graded 2.5", "77 graded 10"]);

    course.write("moodle/Abe Sent_1234_assignsubmission_file/double.py", RIGHT);
    assert_has(course.refusal("grade --add moodle --out out"), "the class came from Canvas");
}

#[test]
fn a_number_in_a_groups_name_or_a_files_is_no_user_id() {
    let classes: [(&[&str], &[&str]); 9] = [
        (&["team_1_5501_90011_double.py", "team_2_LATE_5502_90012_double.py"], &["5501", "5502"]),
        (&["team_1_5501_90011_double.py", "otters_7_5502_90012_double.py"], &["5501", "5502"]),
        (&["a_2026_5501_90011_double.py", "b_2026_5502_90012_double.py"], &["5501", "5502"]),
        (&["doe_77_98900_1_double.py", "roe_78_98901_2026_double.py"], &["77", "78"]),
        (
            &["doe_1234_98900_40117722_double.py", "roe_1235_98901_40117723_double.py"],
            &["1234", "1235"],
        ),
        (&["doe_77_98900_20260306_double.py", "roe_78_98901_double.py"], &["77", "78"]),
        (
            &["lee_5501_20150011_20260305_double.py", "ray_5502_20290012_double.py"],
            &["5501", "5502"],
        ),
        (&["lee_501_90011_1234567_double.py", "ray_502_90012_1234568_double.py"], &["501", "502"]),
        (
            &["team_1_905501_90011_double.py", "team_2_905502_90012_double.py"],
            &["905501", "905502"],
        ),
    ];
    for (names, ids) in classes {
        let course = Course::new("");
        course.write_all("class", &names.iter().map(|name| (name, RIGHT)).collect::<Vec<_>>());
        course.run("grade class --out out");
        let expected: Vec<_> = ids.iter().map(|id| format!("{id} graded 10")).collect();
        assert_eq!(course.marks(), expected, "{names:?}");
    }
}

#[test]
fn a_gradebook_is_a_roster_whatever_its_assignments_are_called() {
    let course = Course::new("");
    let book = "Student,ID,SIS Login ID,Section,Partner survey (550),Lab 2 (551),Extensions Current Score\n\
                \"    Points Possible\",,,,1.00,10.00,(read only)\n\
                \"Doe, Jane\",1234,jdoe,A,1,,\n\"Student, Test\",99,8f3a0c,A,,,\n";
    course.write("book.csv", book);
    let files = [("doejane_1234_98765_double.py", RIGHT), ("studenttest_99_98000_double.py", POOR)];
    assert_has(
        grade(&course, &owned(&files), "--roster book.csv"),
        "Left out Canvas's Test Student",
    );
    assert_eq!(course.marks(), ["1234 graded 10"]);
    course.write("book.csv", book.replace("Section", "Extention"));
    assert_has(
        course.refusal("grade unpacked --out out --roster book.csv"),
        "Did you mean `extension`?",
    );
}

#[test]
fn a_link_is_flagged_with_its_address() {
    let course = Course::new("");
    let page = "<html><head><meta http-equiv=\"Refresh\" content=\"0; url=https://example.edu/a?b=1&c=2\"></head>\
                <body><h1>Lab 2: Jane Doe</h1><a href=\"https://example.edu/a?b=1&amp;c=2\">Click Here</a></body></html>";
    grade(&course, &owned(&[("doejane_1234_link.html", page)]), "");
    assert_has(&course.student("1234")["flags"], "https://example.edu/a?b=1&c=2");
}

#[test]
fn anonymous_ids_take_reports_and_never_marks() {
    let course = Course::new("");
    grade(&course, &owned(&[("anon_7kQ2x_98765_double.py", HALF)]), "");
    assert_has(course.refusal("export out --to canvas --out up.csv"), "7kQ2x is not the number");
    assert!(!course.path("up.csv").exists());
    let (reports, _) = exported_zip(&course, "--to canvas-feedback");
    assert_has(&reports["anon_7kQ2x_98765_feedback.txt"], "5 / 10");
}

/// The user and the upload, as Canvas finds them in the name of a file that is uploaded again.
fn as_canvas_reads(name: &str) -> Vec<&str> {
    assert!(!name.rsplit('_').next().unwrap().starts_with("link"), "{name}");
    name.split('_').filter(|part| part.bytes().all(|byte| byte.is_ascii_digit())).take(2).collect()
}

#[test]
fn each_report_answers_a_real_upload_and_opens_as_that_would() {
    let course = Course::new("");
    course.write_all(
        "class",
        &[
            ("team_1_5501_90011_linked.py", HALF.as_bytes()),
            ("team_1_5501_90012_notes.pdf", b"%PDF"),
            ("7_LATE_5502_90013_double.py", POOR.as_bytes()),
            ("roerick_5503_90014_lab.zip", &zip(&[("double.py", RIGHT)])),
        ],
    );
    course.run("grade class --out out");
    course.run("mark out 5501 double 6 --reason 'A good start'");
    course.run("export out --to canvas-feedback --out reports.zip");
    let mut reports =
        zip::ZipArchive::new(std::io::Cursor::new(course.bytes("reports.zip"))).unwrap();
    let mut found = BTreeMap::new();
    for index in 0..reports.len() {
        let (mut file, mut bytes) = (reports.by_index(index).unwrap(), Vec::new());
        std::io::copy(&mut file, &mut bytes).unwrap();
        found.insert(as_canvas_reads(&file.name().unwrap()).join(" "), bytes);
    }
    assert_eq!(Vec::from_iter(found.keys()), ["5501 90011", "5502 90013", "5503 90014"]);
    let text = String::from_utf8_lossy(&found["5501 90011"]);
    assert!(text.contains("A good start") && !text.contains("4321"), "{text}");
    assert_has(&unzip(&found["5503 90014"])["feedback.html"], "<html");
    assert_has(
        course.refusal("export out --to moodle-feedback --out x.zip"),
        "did not come from one",
    );
}
