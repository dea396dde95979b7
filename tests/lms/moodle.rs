//! Moodle.

use crate::*;

#[test]
fn moodle() {
    let course = Course::new(LATE);
    let sheet = |marks: [&str; 3]| {
        let [jane, zoe, rick] = marks;
        format!(
            "\u{feff}Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\"Grade can be changed\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"\n\
             \"Participant 12\",\"Jane Doe\",jd@example.edu,\"Submitted for grading - Follow up submission received\",{jane},10.00,Yes,\"Friday, 6 March 2026, 4:10 PM\",\"Thursday, 5 March 2026, 9:00 AM\",\"Try\nagain\"\n\
             \"Participant 13\",\"Zoë Müller\",zm@example.edu,\"Submitted for grading - 3 hours late\",{zoe},10.00,Yes,\"Friday, 6 March 2026, 8:00 PM\",-,\n\
             \"Participant 14\",\"Rick Roe\",rr@example.edu,\"Submitted for grading - Extension granted until: Monday, 9 March 2026, 5:00 PM\",{rick},10.00,Yes,\"Sunday, 8 March 2026, 8:00 PM\",-,\n\
             \"Participant 15\",\"Abe Sent\",as@example.edu,\"No submission\",,10.00,Yes,-,-,\n"
        )
    };
    course.write("sheet.csv", sheet(["2.50", "", ""]));
    let files = owned(&[
        ("Jane Doe_12_assignsubmission_file/lab/double.py", RIGHT),
        ("Jane Doe_12_assignsubmission_onlinetext/onlinetext.html", "<p>Second try</p>"),
        ("Zoë Müller_13_assignsubmission_file_/double.py", HALF),
        ("Rick Roe_14_assignsubmission_file_double.py", POOR),
    ]);
    assert_has(grade(&course, &files, ""), "not applied to 3 submissions with no known time");
    course.run("export out --to moodle --out made.csv");
    assert_has(course.text("made.csv"), "Last modified (grade)\nParticipant 12,Jane Doe,10,-\n");

    course.run("grade download.zip --out out --roster sheet.csv");
    assert_eq!(course.marks(), ["12 graded 10", "13 graded 4", "14 graded 2.5", "15 missing null"]);
    assert_has(&course.student("12")["repairs"], "Second try");
    course.run("export out --to moodle --out up.csv");
    assert_eq!(course.text("up.csv"), sheet(["10", "4", "2.5"]));
    course.run("export out --to moodle --gradebook sheet.csv --feedback-column 'feedback comments' --out up.csv");
    assert_has(course.text("up.csv"), "double(1) returned 1, expected 2");
}

#[test]
fn a_moodle_teams_number_is_not_a_participants() {
    let course = Course::new("");
    let sheet = "Identifier,Full name,Group,Grade\nParticipant 7,Abe Sent,Team B,\nParticipant 8,Jane Doe,Team A,X\nParticipant 9,Rick Roe,Team A,X\n";
    course.write("sheet.csv", sheet.replace('X', ""));
    let files = owned(&[("Team A_7_assignsubmission_file/double.py", HALF)]);
    for options in ["", "--roster sheet.csv"] {
        grade(&course, &files, options);
        course.run("export out --to moodle --gradebook sheet.csv --out up.csv");
        assert_eq!(course.text("up.csv"), sheet.replace('X', "5"));
    }
    assert_eq!(course.marks(), ["7 missing null", "8 graded 5", "9 graded 5"]);
}

#[test]
fn a_late_moodle_team_is_found_through_the_newer_worksheet() {
    let course = Course::new("");
    let sheet = "Identifier,Full name,Group,Grade\nParticipant 11,Ann Lee,Red,\n\
                 Participant 12,Bob Ray,Blue,\nParticipant 13,Cy Oak,Blue,\n";
    course.write("sheet.csv", sheet);
    course.write("class/Red_901_assignsubmission_file/double.py", HALF);
    course.run("grade class --out out --roster sheet.csv");
    course.write("late/Blue_902_assignsubmission_file/double.py", RIGHT);
    course.write("newer.csv", format!("{sheet}Participant 14,Di Elm,Green,\n"));
    course.run("grade late --add --out out --roster newer.csv");
    assert_eq!(course.marks(), ["11 graded 5", "12 graded 10", "13 graded 10"]);
    course.run("export out --to moodle --out upload.csv");
    assert_has(course.text("upload.csv"), "Cy Oak,Blue,10\nParticipant 14");
}

fn two_students() -> Files {
    owned(&[
        ("Jane Doe_12_assignsubmission_file/double.py", RIGHT),
        ("Rick Roe_13_assignsubmission_file/double.py", RIGHT),
    ])
}

#[test]
fn extensions_and_drafts_are_read_in_other_languages() {
    let languages = [
        [
            "ID",
            "Status",
            "Zuletzt geändert (Abgabe)",
            "Teilnehmer/in",
            "Zur Bewertung abgegeben",
            "Entwurf (nicht abgegeben)",
            "Verlängertes Abgabeende bis: Dienstag, 10. März 2026, 23:59",
            "Sonntag, 8. März 2026, 12:00",
        ],
        [
            "Identifiant",
            "Statut",
            "Dernière modification (travail remis)",
            "Participant",
            "Remis pour évaluation",
            "Brouillon (non remis)",
            "Prolongation accordée jusqu'au\u{a0}: mardi 10 mars 2026, 23:59",
            "dimanche 8 mars 2026, 12:00",
        ],
        [
            "Identificador",
            "Estado",
            "Última modificación (entrega)",
            "Participante",
            "Enviado para calificar",
            "Borrador (no enviado)",
            "Plazo ampliado hasta: martes, 10 de marzo de 2026, 23:59",
            "domingo, 8 de marzo de 2026, 12:00",
        ],
        [
            "Identificatie",
            "Status",
            "Laatst gewijzigd (inzending)",
            "Deelnemer",
            "Opdracht ingestuurd om te beoordelen",
            "Kladwerk (nog niet ingestuurd)",
            "Extra tijd gegeven tot: dinsdag, 10 maart 2026, 23:59",
            "zondag, 8 maart 2026, 12:00",
        ],
    ];
    for [id, status, modified, participant, submitted, draft, extension, time] in languages {
        let course = Course::new(LATE);
        course.write("class.zip", zip(&two_students()));
        course.write("sheet.csv", format!(
            "{id},{status},{modified}\n{participant}12,\"{submitted} - {extension}\",\"{time}\"\n\
             {participant}13,{draft},\"{time}\"\n"
        ));
        let printed = course.run("grade class.zip --out out --roster sheet.csv");
        assert_eq!(course.marks(), ["12 graded 10", "13 review 8"], "{id}");
        assert_has(&course.student("13")["flags"], "a draft");
        assert!(
            !printed.contains("understood") && !printed.contains("downloads drafts"),
            "{printed}"
        );
    }
}

#[test]
fn what_is_not_understood_of_a_worksheet_is_named_and_never_half_applied() {
    let course = Course::new(LATE);
    assert_has(grade(&course, &two_students(), ""), "Moodle downloads drafts too");
    let sheet = "Identifier,Status,Termin,Last modified (submission)\n\
                 Participant 12,Inlämnad,\"10 March 2026, 23:59\",\"8 March 2026, 12:00\"\n";
    let line = "grade unpacked --out out --roster sheet.csv";
    course.write("sheet.csv", sheet);
    assert_has(course.refusal(line), "the times under `Termin` were not understood");
    course.write("sheet.csv", sheet.replace("Last modified (submission)", "Senast ändrad"));
    let printed = course.run(line);
    assert_has(&printed, "the times under `Termin`, `Senast ändrad` were not understood");
    assert_has(&printed, "may be a draft: `Inlämnad`");
    assert_eq!(course.marks(), ["12 graded 10", "13 graded 10"]);
    course.write(
        "sheet.csv",
        "Identifier,Status\nParticipant 12,\"x - till: 10 maaliskuuta 2026, 23:59\"\n",
    );
    assert_has(course.refusal(line), "is not a date");
}

#[test]
fn teams_are_found_whatever_their_folders_lost() {
    let course = Course::new("");
    let sheet = "Identifier,Full name,Group,Grade\nParticipant 42,A A,Ira's crew,\nParticipant 2,B B,Ira's crew,\n\
                 Participant 3,C C,R&D,\nParticipant 4,D D,C++,\nParticipant 5,E E,C#,\nParticipant 6,F F,Q & A,\n";
    course.write("sheet.csv", sheet);
    let teams = [
        ("Iras crew_41", RIGHT),
        ("RD_42", HALF),
        ("C++_43", POOR),
        ("C#_44", RIGHT),
        ("Q amp; A_45", HALF),
    ];
    let files = teams
        .map(|(team, code)| (format!("{team}_assignsubmission_file/double.py"), code.to_owned()));
    grade(&course, &files.to_vec(), "--roster sheet.csv");
    let marks =
        ["2 graded 10", "3 graded 5", "4 graded 2.5", "42 graded 10", "5 graded 10", "6 graded 5"];
    assert_eq!(course.marks(), marks);
    let (reports, printed) = exported_zip(&course, "--to moodle-feedback");
    assert_has(printed, "take a team's number for a student's");
    assert_has(&reports["RD_42_assignsubmission_file_/feedback.html"], "C C");
    assert_has(&reports["Iras crew_41_assignsubmission_file_/feedback.html"], "A A");
    course.write("sheet.csv", format!("{sheet}Participant 7,G G,RD,\n"));
    assert_has(
        course.refusal("grade unpacked --out out --roster sheet.csv"),
        "`R&D` and `RD` have folders of one name",
    );
}

#[test]
fn only_rows_that_moodle_will_take_are_counted() {
    let course = Course::new("");
    let sheet = "Identifier,Full name,Grade,Maximum grade,Grade can be changed,Last modified (grade)\n\
                 Participant 12,Jane Doe,X,10.00,Yes,-\nParticipant 13,Rick Roe,3.00,10.00,No,-\n";
    course.write("sheet.csv", sheet.replace('X', ""));
    grade(&course, &two_students(), "--roster sheet.csv");
    let printed = course.run("export out --to moodle --out up.csv");
    for part in
        ["Wrote 1 mark", "locked, and were not written: 13 (10)", "tick \"Allow updating records"]
    {
        assert_has(&printed, part);
    }
    assert_eq!(course.text("up.csv"), sheet.replace('X', "10"));
    course.write(
        "scale.csv",
        sheet.replace('X', "").replace("Maximum grade", "Scale").replace("10.00", "\"Fail\nPass\""),
    );
    assert_has(
        course.refusal("export out --to moodle --gradebook scale.csv --out up.csv"),
        "graded on a scale",
    );
}

#[test]
fn reports_go_in_folders_that_moodle_can_read_and_only_for_settled_marks() {
    let course = Course::new("");
    let mut files = two_students();
    files.extend(owned(&[
        (
            "Zoë Müller_14_assignsubmission_file_double.py",
            "def double(n):\n    return '<script>'\n",
        ),
        ("Abe Sent_15_assignsubmission_onlinetext/onlinetext.html", "Sorry"),
    ]));
    grade(&course, &files, "");
    assert_has(
        course.refusal("export out --to moodle-feedback --out x.zip"),
        "marks still open: 15",
    );
    let (reports, _) = exported_zip(&course, "--to moodle-feedback --leave-open");
    let parts = |path: &String| {
        path.split('/').next().unwrap().splitn(5, '_').skip(1).collect::<Vec<_>>().join(" ")
    };
    let read: Vec<_> = reports.keys().map(parts).collect();
    assert_eq!(read, ["12", "13", "14"].map(|id| format!("{id} assignsubmission file ")));
    let page = &reports["Zoë Müller_14_assignsubmission_file_/feedback.html"];
    assert!(
        page.contains("&lt;script&gt;") && !page.contains("4321") && !page.contains("Jane"),
        "{page}"
    );
}

#[test]
fn a_worksheet_is_read_in_any_order_and_whatever_was_typed_in_it() {
    let course = Course::new(LATE);
    let sheet = "Status,Texteingabe online,Zuletzt geändert (Abgabe),ID\n\
                 \"Zur Bewertung abgegeben - bis: 10. März 2026, 23:59\",Fertig am 05.03.2026,\"8. März 2026, 12:00\",Teilnehmer/in12\n";
    course.write("sheet.csv", sheet);
    grade(&course, &two_students(), "--roster sheet.csv");
    assert_eq!(course.marks()[0], "12 graded 10");
}
