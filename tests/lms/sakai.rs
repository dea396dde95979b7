//! Sakai.

use crate::*;

fn sakai_folder(folder: &str, time: &str, files: &[(&str, &str)]) -> Files {
    let text = format!("{}_submissionText.html", folder.rsplit('/').next().unwrap());
    let mut all = owned(&[
        ("Submission attachment(s)/", ""),
        ("Feedback Attachment(s)/", ""),
        ("comments.txt", ""),
        ("feedbackText.html", ""),
        (&text, ""),
    ]);
    all.extend((!time.is_empty()).then(|| ("timestamp.txt".to_owned(), time.to_owned())));
    all.extend(
        files
            .iter()
            .map(|(name, text)| (format!("Submission attachment(s)/{name}"), text.to_string())),
    );
    all.into_iter().map(|(name, text)| (format!("{folder}/{name}"), text)).collect()
}

const SAKAI_GRADES: &str = "\u{feff}\"Lab 2\",\"SCORE_GRADE_TYPE\"
\"\"
\"Display ID\",\"ID\",\"Last Name\",\"First Name\",\"grade\",\"Submission date\",\"Late submission\"
\"jdoe\",\"jdoe\",\"Doe\",\"Jane (JJ)\",\"A\",\"2026-03-06T21:10:21Z\",\"On time\"
\"zmuller\",\"zmuller\",\"Müller\",\"Zoë\",\"B\",\"2026-03-07T23:00:00Z\",\"Late\"
\"o'neil\",\"o'neil\",\"Neil\",\"Ola\",\"C\",\"2026-03-06T10:00:00Z\",\"On time\"
\"absent\",\"absent\",\"Sent\",\"Abe\",\"3.00\",\"\",\"Unknown\"
\"nofolder\",\"nofolder\",\"Folder\",\"No\",\"\",\"\",\"Unknown\"
";

fn sakai_grades(marks: [&str; 3]) -> String {
    let cells = ["\"A\"", "\"B\"", "\"C\""].into_iter().zip(marks);
    cells.fold(SAKAI_GRADES.to_owned(), |sheet, (cell, mark)| {
        sheet.replace(cell, &format!("\"{mark}\""))
    })
}

#[test]
fn sakai() {
    let course = Course::new(LATE);
    let files = [
        owned(&[("Lab 2/grades.csv", &sakai_grades(["", "", "4.00"])), ("Lab 2/Notes.html", "x")]),
        // She resubmitted after the feedback that is still in her folder.
        sakai_folder(
            "Lab 2/Doe, Jane (JJ)(jdoe)",
            "2026-03-06T21:10:21.250Z",
            &[("double.py", RIGHT)],
        ),
        owned(&[("Lab 2/Doe, Jane (JJ)(jdoe)/Feedback Attachment(s)/double.py", POOR)]),
        sakai_folder("Lab 2/Müller, Zoë(zmuller)", "20260307230000000", &[("double.py", HALF)]),
        sakai_folder("Lab 2/Neil, Ola(5f2c-91)", "2026-03-06T10:00:00Z", &[("double.py", POOR)]),
        sakai_folder("Lab 2/Sent, Abe(absent)", "", &[]),
    ];
    assert_has(grade(&course, &files.concat(), ""), "Read as a Sakai download");
    let marks = [
        "absent missing null",
        "jdoe graded 10",
        "nofolder missing null",
        "o'neil graded 2.5",
        "zmuller graded 3",
    ];
    assert_eq!(course.marks(), marks);
    assert_eq!(course.results()["unassigned"], json!(["Notes.html"]));
    assert_has(&course.student("jdoe")["repairs"], "left out earlier feedback: double.py");
    assert_has(
        &course.student("zmuller")["late"],
        "1 day 1 hour after the deadline of 2026-03-06 17:00 EST",
    );

    assert_has(course.run("export out --to sakai --out upload.zip"), "o'neil (4.00 to 2.5)");
    let upload = unzip(&course.bytes("upload.zip"));
    assert_eq!(upload["Lab 2/grades.csv"], sakai_grades(["10", "3", "2.5"]));
    assert_eq!(upload.len(), 7, "{:?}", upload.keys());
    let comments = &upload["Lab 2/Müller, Zoë(zmuller)/comments.txt"];
    assert!(comments.is_ascii());
    assert_has(comments, "double(1) returned 1, expected 2");
    assert_has(&upload["Lab 2/Neil, Ola(5f2c-91)/Feedback Attachment(s)/report.txt"], "2.5 / 10");
    assert!(upload.values().all(|text| !text.contains("4321")), "a hidden case leaked");
    course.run("export other --to sakai --out again.zip");
    assert_eq!(course.bytes("again.zip"), course.bytes("upload.zip"));
}

#[test]
fn sakai_groups() {
    let course = Course::new("");
    let grades = "\"Lab 2\";\"Points\"\n\"\"\n\"Group\";\"ID\";\"Members\";\"grade\"\n\"Pair 1\";\"g-17\";\"Jane Doe; Zoë Müller\";\"\"\n";
    let members = "Doe, Jane(jdoe); M&#252;ller, Zo&#235;(zmuller)";
    let files = [
        owned(&[("Lab 2/grades.csv", grades), ("Lab 2/Pair 1 (g-17)/members.txt", members)]),
        sakai_folder("Lab 2/Pair 1 (g-17)", "2026-03-06T21:10:21Z", &[("double.py", POOR)]),
    ];
    grade(&course, &files.concat(), "");
    assert_eq!(course.marks(), ["jdoe graded 2.5", "zmuller graded 2.5"]);
    assert_eq!(course.student("zmuller")["student"]["name"], "Müller, Zoë");
    course.run("export out --to sakai --out upload.zip");
    let upload = unzip(&course.bytes("upload.zip"));
    assert_has(&upload["Lab 2/grades.csv"], "\"Jane Doe; Zoë Müller\";\"2,5\"\n");
    assert!(upload.contains_key("Lab 2/Pair 1 (g-17)/comments.txt"));
}

#[test]
fn sakai_without_folders_or_grades() {
    let course = Course::new("");
    let files = owned(&[
        ("Lab 2/Doe, Jane(j_doe)_Submission attachment(s)_my_double.py", RIGHT),
        ("Lab 2/Doe, Jane(j_doe)_comments.txt", ""),
        ("Lab 2/Roe, Rick(rroe)_submissionText.html", "<p>see my e-mail</p>"),
    ]);
    grade(&course, &files, "");
    assert_eq!(course.marks(), ["j_doe graded 10", "rroe review null"]);
    assert_has(&course.student("rroe")["flags"], "only text typed into the LMS: see my e-mail");
    assert_has(
        course.run("export out --to sakai --leave-open --out upload.zip"),
        "had no grades.csv",
    );
    let grades = &unzip(&course.bytes("upload.zip"))["Lab 2_ doubling/grades.csv"];
    assert_eq!(
        grades.lines().skip(3).collect::<Vec<_>>(),
        [r#""j_doe","j_doe","Doe","Jane","10""#]
    );
}

#[test]
fn sakai_in_another_language() {
    let course = Course::new("");
    let grades = "Lab 2,SCORE_GRADE_TYPE\n\"\"\nVisible,Clau,Cognoms,Nom propi,Qualificació\nja,ja,A,J,\nrb,rb,B,R,\n";
    let mut files = owned(&[
        ("Lab 2/grades.csv", grades),
        ("Lab 2/A, J(ja)/Retorn/double.py", POOR),
        ("Lab 2/B, R(rb)/Retorn/", ""),
    ]);
    files.extend(
        ["A, J(ja)", "B, R(rb)"]
            .map(|who| (format!("Lab 2/{who}/Tramesa/double.py"), RIGHT.to_owned())),
    );
    grade(&course, &files, "");
    assert_eq!(course.marks(), ["ja graded 10", "rb graded 10"]);
    course.run("export out --to sakai --out upload.zip");
    let upload = unzip(&course.bytes("upload.zip"));
    assert_eq!(upload["Lab 2/grades.csv"], grades.replace(",\n", ",10\n"));
    assert!(upload.contains_key("Lab 2/B, R(rb)/Retorn/report.txt"));
}

#[test]
fn lab_9_from_a_sakai_zip_through_manual_marks_to_upload_all() {
    let course = Course::new("");
    let solution =
        std::fs::read_to_string(support::project("reference/lab9/racket/lab9.rkt")).unwrap();
    let grades = |mark: &str| sakai_grades([mark, "", ""]).replace("Lab 2", "Lab 9");
    let files = [
        owned(&[("Lab 9/grades.csv", &grades(""))]),
        sakai_folder(
            "Lab 9/Doe, Jane (JJ)(jdoe)",
            "2026-03-06T21:10:21Z",
            &[("lab9.rkt", &solution)],
        ),
    ];
    course.write("bulk_download.zip", zip(&files.concat()));
    let rubric = support::project("rubric.lab9.toml");
    course.run(&format!(
        "grade bulk_download.zip --out out --rubric {}",
        shlex::try_quote(rubric.to_str().unwrap()).unwrap()
    ));
    assert_eq!(
        (&course.student("jdoe")["score"], &course.student("jdoe")["pending"]),
        (&json!(15), &json!(5))
    );
    assert_has(course.refusal("export out --to sakai --out upload.zip"), "marks still open: jdoe");
    assert!(!course.path("upload.zip").exists());

    for problem in ["game-tree", "tree-definitions", "own-tests", "experiment"] {
        course.run(&format!("mark out jdoe {problem} 1 --reason Good --author Marker"));
    }
    course
        .run("mark out jdoe pattern 0.5 --reason 'Right when n < 9, no argument' --author Marker");
    course.run("export out --to sakai --out upload.zip");
    let upload = unzip(&course.bytes("upload.zip"));
    assert_eq!(upload["Lab 9/grades.csv"], grades("19.5"));
    assert_has(
        &upload["Lab 9/Doe, Jane (JJ)(jdoe)/comments.txt"],
        "Right when n &#60; 9, no argument",
    );
}

#[test]
fn a_second_sakai_attachment_of_one_name_is_graded_and_flagged() {
    let course = Course::new("");
    let folder =
        |name, first| sakai_folder(name, "", &[("double.py", first), ("double+1.py", RIGHT)]);
    grade(
        &course,
        &[folder("Lab/A, A(changed)", POOR), folder("Lab/B, B(same)", RIGHT)].concat(),
        "",
    );
    assert_eq!(course.marks(), ["changed review 10", "same graded 10"]);
    assert_has(&course.student("changed")["flags"], "took double+1.py as double.py");
}

const SAKAI_HEADINGS: &str = "\"Lab 2\",\"SCORE_GRADE_TYPE\"\n\"\"\n\"Display ID\",\"ID\",\"Last Name\",\"First Name\",\"grade\"\n";

/// Each student is an id, the time of their work, and the work, which may be empty.
fn sakai_download(students: &[(&str, &str, &str)]) -> Files {
    let mut grades = SAKAI_HEADINGS.to_owned();
    let mut files = Vec::new();
    for &(id, time, work) in students {
        grades += &format!("\"{id}\",\"{id}\",\"Last\",\"{id}\",\"\"\n");
        let attachments = [("double.py", work)];
        let attachments = if work.is_empty() { &[][..] } else { &attachments };
        files.extend(sakai_folder(&format!("Lab 2/Last, {id}({id})"), time, attachments));
    }
    files.push(("Lab 2/grades.csv".to_owned(), grades));
    files
}

#[test]
fn late_work_joins_a_sakai_class_and_its_upload() {
    let course = Course::new(LATE);
    let (on_time, late) = ("2026-03-06T10:00:00Z", "2026-03-07T10:00:00Z");
    let class = [("ann", on_time, HALF), ("bob", "", ""), ("cy", "", ""), ("dee", "", "")];
    course.write("download.zip", zip(&sakai_download(&class)));
    course.run("grade download.zip --out out");
    let ann = course.student("ann");

    // A whole new download, in which ann has also resubmitted.
    let again = [("ann", late, RIGHT), ("bob", late, RIGHT), class[2], class[3]];
    course.write("again.zip", zip(&sakai_download(&again)));
    assert_has(course.run("grade again.zip --add --out out"), "has other work for ann");
    // A download of one student, who is not in the first one's sheet.
    course.write("zoe.zip", zip(&sakai_download(&[("zoe", late, HALF)])));
    course.run("grade zoe.zip --add --out out");
    // One student's folder, out of a download.
    course.write_all("one", &sakai_download(&[("cy", late, POOR)]));
    course.run("grade 'one/Lab 2/Last, cy(cy)' --add --out out");
    // Work sent by e-mail, whose time nobody has given.
    course.write("mail/dee/double.py", RIGHT);
    course.run("grade mail --add --out out");
    assert_eq!(course.student("dee")["flags"][0]["rule"], "late");
    assert_eq!(course.student("dee")["student"]["name"], "Last, dee");
    course.run("mark out dee --accept --reason Excused");
    assert_eq!(course.student("ann"), ann);

    course.run("export out --to sakai --out upload.zip");
    let upload = unzip(&course.bytes("upload.zip"));
    let mut grades = SAKAI_HEADINGS.to_owned();
    for (id, mark) in [("ann", 5.0), ("bob", 9.0), ("cy", 1.5), ("dee", 10.0), ("zoe", 4.0)] {
        grades += &format!("\"{id}\",\"{id}\",\"Last\",\"{id}\",\"{mark}\"\n");
        assert!(upload.contains_key(&format!("Lab 2/Last, {id}({id})/comments.txt")), "{id}");
    }
    assert_eq!(upload["Lab 2/grades.csv"], grades);
    assert_has(course.refusal("grade download.zip --out out"), "The work of zoe came by --add");
}

#[test]
fn flat_feedback_is_not_the_students_work_in_any_language() {
    for (submitted, feedback) in
        [("Submission attachment(s)", "Feedback Attachment(s)"), ("Tramesa", "Retorn")]
    {
        let course = Course::new("");
        let files = owned(&[
            (&format!("Lab 2/A, J(ja)_{submitted}_mine.py"), POOR),
            (&format!("Lab 2/A, J(ja)_{feedback}double.py"), RIGHT),
            ("Lab 2/A, J(ja)_comments.txt", ""),
            (&format!("Lab 2/B, R(rb)_{submitted}_mine.py"), HALF),
            (&format!("Lab 2/B, R(rb)_{feedback}model_double.py"), RIGHT),
            ("Lab 2/B, R(rb)_comments.txt", ""),
        ]);
        grade(&course, &files, "");
        assert_eq!(course.marks(), ["ja graded 2.5", "rb graded 5"], "{feedback}");
        assert_has(&course.student("ja")["repairs"], "left out earlier feedback");
    }
}

#[test]
fn comments_hold_nothing_that_sakai_turns_back_into_markup() {
    let course = Course::new("");
    let code = "def double(n):\n    return 'List<Integer> &lt;b&gt; \"x\"'\n";
    grade(&course, &sakai_folder("Lab 2/Doe, Jane(jdoe)", "", &[("double.py", code)]), "");
    let (upload, _) = exported_zip(&course, "--to sakai");
    let comments = upload.iter().find(|(name, _)| name.ends_with("comments.txt")).unwrap().1;
    assert_has(comments, "List&#60;Integer&#62; &#38;lt;b&#38;gt;");
    for entity in ["&lt;", "&gt;", "&amp;", "&quot;"] {
        assert!(!comments.contains(entity), "{comments}");
    }
}
