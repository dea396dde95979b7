//! Brightspace.

use crate::*;

fn gradebook([ira, lio]: [&str; 2]) -> String {
    format!(
        "OrgDefinedId,Username,Last Name,First Name,Partner quiz Points Grade <Numeric MaxPoints:5>,\
         Lab 2 Points Grade <Numeric MaxPoints:10 Weight:10>,End-of-Line Indicator\r\n\
         #900117,#iok,Okonkwo,Ira,5,{ira},#\r\n#900118,#lva,Vásquez-Ruiz,Lio,4,{lio},#\r\n#40117,#abe,Sent,Abe,,,#\r\n"
    )
}

#[test]
fn from_files_or_folders_to_the_gradebook_and_back_to_the_students() {
    for separator in [" - ", "/"] {
        let course = Course::new(LATE);
        let upload = |start: &str, name: &str, code: &str| {
            (format!("{start}{separator}{name}"), code.to_owned())
        };
        let (ira, lio) = (
            "40117-88231 - Ira Okonkwo - Mar 6, 2026 1104 AM",
            "40118-88231 - Lio Vásquez-Ruiz - Mar 8, 2026 1215 AM",
        );
        let files = vec![
            upload("40117-88231 - Ira Okonkwo - Feb 28, 2026 926 PM", "double.py", POOR),
            upload(ira, "double.py", RIGHT),
            upload(lio, "double.py", HALF),
            upload(lio, "my - notes.py", ""),
            ("index.html".to_owned(), "<html></html>".to_owned()),
        ];
        course.write("book.csv", gradebook(["", ""]));
        for options in ["", "--roster book.csv"] {
            assert_has(grade(&course, &files, options), "Read as a Brightspace download");
            assert!(course.marks().ends_with(&["40117 graded 10".into(), "40118 graded 3".into()]));
            course.run("export out --to brightspace --gradebook book.csv --out up.csv");
            // Abe's OrgDefinedId is Ira's number by chance.
            assert_eq!(course.text("up.csv"), gradebook(["10", "3"]));
        }
        assert_has(
            &course.student("40117")["student"]["attempt"],
            "upload 2 of 2, made 2026-03-06 11:04",
        );
        assert!(!course.results().to_string().contains("index.html"));
        let (reports, _) = exported_zip(&course, "--to brightspace-feedback");
        assert_eq!(
            Vec::from_iter(reports.keys().cloned()),
            [ira, lio].map(|it| format!("{it}/feedback.html"))
        );
        assert_has(
            course.refusal("export out --to brightspace --out up.csv"),
            "needs its own sheet",
        );
    }
}

#[test]
fn other_sites_names_and_times() {
    let course = Course::new(LATE);
    let files = owned(&[
        ("1-88 - iok Ira Okonkwo - Mar 6, 2026 501\u{202f}PM - double.py", RIGHT),
        ("2-88 - Vasquez Lio 900118- 6 March 2026 1659 - double.py", RIGHT),
        ("3-88 - N0123456 - Abe Sent - 7 mars 2026 1805 - double.py", RIGHT),
    ]);
    grade(&course, &files, "");
    assert_eq!(course.marks(), ["1 graded 9", "2 graded 10", "3 graded 8"]);
    for (id, name, other) in
        [("1", "Ira Okonkwo", "iok"), ("2", "Vasquez Lio", "900118"), ("3", "Abe Sent", "N0123456")]
    {
        let student = &course.student(id)["student"];
        assert_eq!((&student["name"], &student["other_ids"]), (&json!(name), &json!([other])));
    }
    course.write("unpacked/4-88 - Ola Neil - 7 maalis 2026 1805 - double.py", RIGHT);
    assert_has(course.refusal("grade unpacked --out out"), "Brightspace set to English");
}

#[test]
fn a_file_that_the_last_upload_lacks_is_kept_and_flagged() {
    let course = Course::new("");
    let files = owned(&[
        ("1-88 - Ira Okonkwo - Mar 5, 2026 926 PM - twice.py", "def twice(n):\n    return 2 * n\n"),
        (
            "1-88 - Ira Okonkwo - Mar 5, 2026 927 PM - double.py",
            "from twice import twice\ndef double(n):\n    return twice(n)\n",
        ),
    ]);
    grade(&course, &files, "");
    assert_eq!(course.marks(), ["1 review 10"]);
    assert_has(&course.student("1")["flags"], "the last upload lacks twice.py");
}

#[test]
fn namesakes_get_no_mark_until_an_id_tells_them_apart() {
    let course = Course::new("");
    let upload = |id, name, code: &str| {
        (format!("{id}-88 - {name} - Mar 5, 2026 926 PM - double.py"), code.to_owned())
    };
    let files = vec![
        upload(401, "Ann Lee", RIGHT),
        upload(402, "Ann Lee", HALF),
        upload(403, "Bo Ray", POOR),
    ];
    let book = "Username,Last Name,First Name,Lab 2 Points Grade,End-of-Line Indicator\n#al1,Lee,Ann,X,#\n#al2,Lee,Ann,Y,#\n#br,Ray,Bo,Z,#\n";
    let filled = |[x, y, z]: [&str; 3]| book.replace('X', x).replace('Y', y).replace('Z', z);
    course.write("book.csv", filled([""; 3]));
    grade(&course, &files, "");
    let export = "export out --to brightspace --gradebook book.csv --out up.csv";
    assert_has(
        course.run(export),
        "no row for these marks, which were not exported: 401 Ann Lee (10), 402 Ann Lee (5)",
    );
    assert_eq!(course.text("up.csv"), filled(["", "", "2.5"]));
    course.write("roster.csv", "id,username\n402,al1\n");
    course.run("grade unpacked --out out --roster roster.csv");
    course.run(export);
    assert_eq!(course.text("up.csv"), filled(["5", "10", "2.5"]));
}

#[test]
fn a_name_is_never_matched_the_other_way_round() {
    let course = Course::new("");
    let upload =
        |id, name| (format!("{id}-88 - {name} - Mar 5, 2026 926 PM - double.py"), RIGHT.to_owned());
    let book = "Username,Last Name,First Name,Lab 2 Points Grade,End-of-Line Indicator\n\
                #wl,Li,William,,#\n#lw,Wei,Li,,#\n#ds,de Souza,Ana,X,#\n#mj,Smith - Jones,Mary,X,#\n";
    course.write("book.csv", book.replace('X', ""));
    grade(
        &course,
        &vec![upload(1, "Wei Li"), upload(2, "Ana de Souza"), upload(3, "Mary Smith - Jones")],
        "",
    );
    let printed = course.run("export out --to brightspace --gradebook book.csv --out up.csv");
    assert_has(printed, "not exported: 1 Wei Li (10)");
    assert_eq!(course.text("up.csv"), book.replace('X', "10"));
}
