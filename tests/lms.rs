//! Each LMS from a download to its export, with a late student, a resubmission, a missing student
//! and a name that is not ASCII.

mod course;
mod support;

use course::{Course, HALF, LATE, POOR, RIGHT, assert_has, unzip, zip};
use serde_json::json;

type Files = Vec<(String, String)>;

fn owned(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect()
}

/// Grades the download unpacked and zipped, which must come to the same.
fn grade(course: &Course, files: &Files, options: &str) -> String {
    course.write("download.zip", zip(files));
    course.write_all("unpacked", files);
    course.run(&format!("grade unpacked --out other {options}"));
    let printed = course.run(&format!("grade download.zip --out out {options}"));
    assert_eq!(course.text("out/results.json"), course.text("other/results.json"));
    printed
}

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
fn names_that_only_look_like_an_lms_stay_plain() {
    let course = Course::new("");
    course.write_all(
        "class",
        &[
            ("jones_2026_03_lab.py", RIGHT),
            ("smith_2026_03_lab.py", HALF),
            ("Roe (late)/double.py", POOR),
        ],
    );
    course.run("grade class --out out");
    assert_eq!(
        course.marks(),
        ["Roe (late) graded 2.5", "jones_2026_03_lab graded 10", "smith_2026_03_lab graded 5"]
    );
}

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

fn blackboard_attempt(
    name: &str,
    user: &str,
    time: &str,
    stored: Option<&str>,
    code: &str,
) -> Files {
    let start = format!("Lab_2_{user}_attempt_{time}");
    let stored = stored.map_or(format!("{start}_double.py"), str::to_owned);
    let receipt = format!(
        "Name: {name} ({user})\r\nAssignment: Lab_2\r\nDate Submitted: see above\r\nCurrent Grade: Needs Grading\r\n\r\n\
         Submission Field:\r\nThere is no student submission text data for this assignment.\r\n\r\n\
         Comments:\r\nThere are no student comments for this assignment.\r\n\r\n\
         Files:\r\n\tOriginal filename: double.py\r\n\tFilename: {stored}\r\n"
    );
    vec![(format!("{start}.txt"), receipt), (stored, code.to_owned())]
}

#[test]
fn blackboard() {
    let course = Course::new(LATE);
    let files = [
        blackboard_attempt("Jane Doe", "j_doe", "2026-03-06-16-10-21", None, HALF),
        blackboard_attempt("Jane Doe", "j_doe", "2026-03-05-09-00-00", None, RIGHT),
        blackboard_attempt("Zoë Müller", "zm", "2026-03-06-17-00-01", Some("Lab_2_d0c3.py"), RIGHT),
    ];
    let book = |jane: &str, zoe: &str| {
        let text = format!(
            "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Total [Total Pts: up to 10 Score] |1\"\t\"Lab_2 [Total Pts: 10 Score] |88\"\n\
             \"Doe\"\t\"Jane\"\t\"j_doe\"\t\"\"\t\"{jane}\"\n\"Müller\"\t\"Zoë\"\t\"zm\"\t\"\"\t\"{zoe}\"\n\"Sent\"\t\"Abe\"\t\"abe\"\t\"\"\t\"\"\n"
        );
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    course.write("book.xls", book("Needs Grading", "Needs Grading"));
    assert_has(
        grade(&course, &files.concat(), "--roster book.xls"),
        "Read as a Blackboard download",
    );
    assert_eq!(course.marks(), ["abe missing null", "j_doe graded 5", "zm graded 9"]);
    assert_eq!(
        course.student("j_doe")["student"]["attempt"],
        "attempt 2 of 2, made 2026-03-06 16:10:21"
    );
    assert_has(&course.student("j_doe")["repairs"], "left out attempt 1: double.py");
    assert!(course.results()["unassigned"].is_null());
    course.run("export out --to csv --gradebook book.xls --out up.xls");
    assert_eq!(course.bytes("up.xls"), book("5", "9"));
}

const GRADESCOPE: &str = "---
submission_1001:
  :submitters:
  - :name: Jane Doe
    :sid: '042'
    :email: jdoe@example.edu
  - :name: Rick Roe
    :sid:
    :email: rroe@example.edu
  :created_at: 2026-03-06 13:10:21.000000000 -08:00
  :results:
    output: |
      :created_at: 2030-01-01 00:00:00 Z
    tests:
    - name: x
  :history:
  - :created_at: 2026-03-01 10:00:00.000000000 Z
    :submitters:
    - :name: Nobody
  - :created_at: 2026-03-02 10:00:00.000000000 Z
submission_900:
  :submitters:
  - :name: Rick Roe
    :email: rroe@example.edu
  :created_at: 2026-03-01 10:00:00.000000000 Z
submission_1002:
  :submitters:
  - :name: \"Zo\\xEB Müller\"
    :sid: 43
    :email: zm@example.edu
  :created_at: 2026-03-07 10:00:00.000000000 Z
  :history: []
";

#[test]
fn gradescope() {
    let course = Course::new(LATE);
    let files = [
        ("submission_metadata.yml", GRADESCOPE),
        ("submission_1001/double.py", RIGHT),
        ("submission_900/double.py", POOR),
        ("submission_1002/double.py", HALF),
    ];
    let files =
        files.map(|(name, text)| (format!("assignment_777_export/{name}"), text.to_owned()));
    course.write("roster.csv", "SID,Email\n42,JDoe@example.edu\n44,rroe@example.edu\n43,zm@example.edu\n45,abe@example.edu\n");
    grade(&course, &files.to_vec(), "--roster roster.csv");
    assert_eq!(
        course.student("jdoe@example.edu")["student"]["attempt"],
        "attempt 3 of 3, submission_1001"
    );
    let saved_on_windows = format!("\u{feff}{}", GRADESCOPE.replace('\n', "\r\n"));
    course.write("unpacked/assignment_777_export/submission_metadata.yml", saved_on_windows);
    course.run("grade unpacked --out other --roster roster.csv");
    assert_eq!(course.text("out/results.json"), course.text("other/results.json"));
    course.run("export out --to csv --out marks.csv");
    let expected = "id,name,email,status,score,max,late_penalty,submitted_by,double
abe@example.edu,,abe@example.edu,missing,,10,,,
jdoe@example.edu,Jane Doe,jdoe@example.edu,graded,10,10,,,10
rroe@example.edu,Rick Roe,rroe@example.edu,graded,10,10,,jdoe@example.edu,10
zm@example.edu,Zoë Müller,zm@example.edu,graded,4,10,1,,5
";
    assert_eq!(course.text("marks.csv"), expected);
}

fn git(course: &Course, folder: &str, date: &str, line: &str) -> String {
    let mut git = std::process::Command::new("git");
    git.current_dir(course.path(folder)).env("GIT_COMMITTER_DATE", date);
    git.env("GIT_CONFIG_GLOBAL", course.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
    git.args(["-c", "user.name=A", "-c", "user.email=a@example.edu"]);
    let output = git.args(shlex::split(line).unwrap()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn git_clones() {
    let course = Course::new(LATE);
    // Long messages that are nearly alike make git store commits as deltas.
    let message: String = (0..300).map(|number| format!("{number} ")).collect();
    let students = [
        ("j-doe", "06", "status"),
        ("rroe", "07", "-c repack.useDeltaBaseOffset=false gc -q"),
        ("zoë", "08", "gc -q"),
    ];
    for (login, day, tidy) in students {
        let clone = format!("lab-2-submissions/lab-2-{login}");
        course.write(&format!("{clone}/double.py"), POOR);
        let run =
            |day: &str, line: &str| git(&course, &clone, &format!("2026-03-{day}T12:00:00Z"), line);
        run("01", "init -q -b main");
        run("01", "add .");
        run("01", &format!("commit -q -m '{message} and some more'"));
        course.write(&format!("{clone}/double.py"), RIGHT);
        run(day, &format!("commit -q -a -m '{message}'"));
        // The newest commit is stored whole, so a later one on another branch is needed.
        let later = run("09", &format!("commit-tree HEAD^{{tree}} -p HEAD -m '{message} later'"));
        run("09", &format!("branch later {later}"));
        run("09", tidy);
        let head = run("09", "rev-parse HEAD");
        let bases =
            run("09", "cat-file --batch-all-objects '--batch-check=%(objectname) %(deltabase)'");
        let is_whole = bases.contains(&format!("{} 0000000", head.trim()));
        assert_eq!(is_whole, tidy == "status", "{login}");
    }
    course.write("roster.csv", "github_username\nj-doe\nrroe\nzoë\nabe\n");
    assert_has(course.run("grade lab-2-submissions --out out --roster roster.csv"), "git clones");
    assert_eq!(
        course.marks(),
        ["abe missing null", "lab-2-j-doe graded 10", "lab-2-rroe graded 9", "lab-2-zoë graded 8"]
    );
    let head = git(&course, "lab-2-submissions/lab-2-rroe", "", "rev-parse --short=7 HEAD");
    assert_has(
        &course.student("lab-2-rroe")["student"]["attempt"],
        &format!("commit {} on main", head.trim()),
    );
    course.write("book.csv", "login,Lab 2\nzoë,\nabe,\nj-doe,\nrroe,\n");
    course.run("export out --to csv --gradebook book.csv --out up.csv");
    assert_eq!(course.text("up.csv"), "login,Lab 2\nzoë,8\nabe,\nj-doe,10\nrroe,9\n");
}

/// A clone in `class` with one commit, made a day late.
fn late_clone(course: &Course, id: &str, commands: &[&str]) {
    let clone = format!("class/{id}");
    course.write(&format!("{clone}/double.py"), RIGHT);
    let [init, later @ ..] = commands else { panic!("no `init` is given") };
    for line in [*init, "add .", "commit -q -m Done"].iter().chain(later) {
        git(course, &clone, "2026-03-07T12:00:00Z", line);
    }
}

fn files_below(folder: &std::path::Path) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(folder).unwrap().to_str().unwrap();
            files.push((name.to_owned(), std::fs::read(entry.path()).unwrap()));
        }
    }
    files
}

#[test]
fn every_kind_of_clone_gives_its_time_zipped_or_not() {
    let course = Course::new(LATE);
    let sha256 = "init -q --object-format=sha256";
    late_clone(&course, "branch", &["init -q -b übung/2"]);
    late_clone(&course, "detached", &["init -q", "checkout -q --detach"]);
    late_clone(&course, "packed", &["init -q", "tag -a v1 -m One", "gc -q"]);
    late_clone(&course, "sha256", &[sha256]);
    late_clone(&course, "sha256-packed", &[sha256, "gc -q"]);
    course.write("class.zip", zip(&files_below(&course.path("class"))));
    for class in ["class", "class.zip"] {
        course.run(&format!("grade {class} --out out"));
        let ids = ["branch", "detached", "packed", "sha256", "sha256-packed"];
        assert_eq!(course.marks(), ids.map(|id| format!("{id} graded 9")), "{class}");
        assert_has(&course.student("branch")["student"]["attempt"], " on übung/2");
    }
}

#[cfg(unix)]
#[test]
fn a_clone_runs_nothing_and_reads_nothing_outside_itself() {
    let course = Course::new(LATE);
    for id in ["alternates", "climbs", "config", "gitdir", "link", "owner"] {
        late_clone(&course, id, &["init -q -b main"]);
    }
    // Each of these would find its commit in the other clone, if it were allowed to look.
    let owner = course.path("class/owner/.git");
    for folder in ["alternates/.git/objects", "gitdir/.git", "link/.git/objects"] {
        std::fs::remove_dir_all(course.path("class").join(folder)).unwrap();
    }
    let objects = owner.join("objects");
    course.write("class/alternates/.git/objects/info/alternates", objects.to_str().unwrap());
    course.write("class/climbs/.git/HEAD", "ref: ../../owner/.git/refs/heads/main\n");
    course.write("class/gitdir/.git", format!("gitdir: {}\n", owner.display()));
    std::os::unix::fs::symlink(objects, course.path("class/link/.git/objects")).unwrap();
    let trace = course.path("ran");
    let config = format!("[core]\nfsmonitor = touch {0}\npager = touch {0}\n[", trace.display());
    course.write("class/config/.git/config", config);

    course.run("grade class --out out");
    for id in ["alternates", "climbs", "gitdir", "link"] {
        assert_has(&course.student(id)["flags"], "git gives no time for it");
    }
    // Git would stop at that config's last line.
    assert!(course.marks().contains(&"config graded 9".to_owned()));
    assert!(!trace.exists());
}

#[test]
fn a_damaged_pack_gives_the_right_time_or_none() {
    let course = Course::new(LATE);
    late_clone(&course, "whole", &["init -q --template=", "gc -q"]);
    let files = files_below(&course.path("class/whole"));
    for extension in [".pack", ".idx"] {
        let damaged = files.iter().position(|(name, _)| name.ends_with(extension)).unwrap();
        let length = files[damaged].1.len();
        for at in (0..length).step_by(length / 25) {
            let mut copy = files.clone();
            copy[damaged].1[at] ^= 0xff;
            course.write_all(&format!("class/flipped{extension}-{at}"), &copy);
            copy[damaged].1.truncate(at);
            course.write_all(&format!("class/cut{extension}-{at}"), &copy);
        }
    }
    course.run("grade class --out out");
    let marks = course.marks();
    let outcomes: std::collections::BTreeSet<_> =
        marks.iter().map(|mark| mark.split_once(' ').unwrap().1).collect();
    assert_eq!(Vec::from_iter(outcomes), ["graded 9", "review 10"]);
}

#[test]
fn a_commit_too_large_to_read_has_no_time() {
    let course = Course::new(LATE);
    course.write("message", "long ".repeat(1 << 20));
    late_clone(&course, "large", &["init -q", "commit -q --amend -F ../../message", "gc -q"]);
    course.run("grade class --out out");
    assert_has(&course.student("large")["flags"], "git gives no time for it");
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
        "Right when n &lt; 9, no argument",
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
fn a_folder_taken_for_output_or_for_one_student_is_named() {
    let course = Course::new("");
    let files = [("ann/double.py", RIGHT), ("bob/double.py", HALF), ("cy/.fairmark-lock", "")];
    course.write_all("wrapper/class", &files);
    assert_has(course.run("grade wrapper/class --out out"), "marks an output folder: cy.");
    assert!(!course.text("out/results.json").contains("cy"));
    assert_has(
        course.run("grade wrapper --out out --allow-drop"),
        "`class` is graded as one student's work",
    );
    assert_eq!(course.marks().len(), 1);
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
