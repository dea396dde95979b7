//! Mail files, read back by Python's own parser.

use crate::*;

const READER: &str = "
import email, email.policy, json, sys
message = email.message_from_binary_file(open(sys.argv[1], 'rb'), policy=email.policy.strict)
parts = [[part.get_filename(), part.get_content()] for part in message.iter_parts()]
print(json.dumps({**{name: str(value) for name, value in message.items()}, 'parts': parts}))";

fn read_mail(course: &Course, name: &str) -> serde_json::Value {
    let mut python = std::process::Command::new("python3");
    let output = python.args(["-c", READER]).arg(course.path(name)).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn each_student_gets_their_own_report_and_no_text_becomes_a_header() {
    let course = Course::new("");
    let rubric =
        course.text("rubric.toml").replace("Lab 2: doubling", "Übung 2\\nBcc: x@example.edu");
    course.write("rubric.toml", rubric);
    course.write_all("class", &[("ann.py", HALF), ("bo.py", RIGHT), ("cy.py", RIGHT)]);
    course.write(
        "roster.csv",
        "id,name,email\nann,Zoë,ann@example.edu\nbo,Bo,\ncy,Cy,\"cy@example.edu, x@example.edu\"\n",
    );
    course.run("grade class --out out --roster roster.csv");
    let export = "export out --to mail --mail-from staff@example.edu --out mail";
    assert_has(course.run(export), "no mail, for bo, cy");
    let mail = read_mail(&course, "mail/ann.eml");
    assert_eq!(
        [&mail["To"], &mail["From"], &mail["Bcc"]],
        [&json!("ann@example.edu"), &json!("staff@example.edu"), &json!(null)]
    );
    assert_has(&mail["Subject"], "Your report for Übung 2");
    assert_has(&mail["parts"][0][1], "double(1) returned 1, expected 2");
    assert_eq!(mail["parts"][1][0], "feedback.html");
    assert_has(&mail["parts"][1][1], "Zoë");
    assert!(!mail["parts"].to_string().contains("double(4321)"));

    let first = course.bytes("mail/ann.eml");
    course.run(&format!("{export} --mail-domain example.edu"));
    assert_eq!(read_mail(&course, "mail/bo.eml")["To"], "bo@example.edu");
    assert_eq!(course.bytes("mail/ann.eml"), first);

    course.write("mail/mine.eml", "To: x@example.edu\r\n");
    course.run(export);
    assert!(course.path("mail/mine.eml").exists() && !course.path("mail/bo.eml").exists());
    assert_has(course.refusal("export out --to mail --out roster.csv"), "must name a folder");
}

#[test]
fn an_lms_number_is_never_taken_for_a_login() {
    let course = Course::new("");
    course.write("class/leeann_4101_98765_double.py", RIGHT);
    course.write("book.csv", "Student,ID,SIS User ID,SIS Login ID\n\"Lee, Ann\",4101,S77,alee\n");
    course.run("grade class --out out");
    let export = "export out --to mail --mail-domain example.edu --out mail";
    assert_has(course.refusal(export), "one that has logins");
    course.run(&format!("{export} --gradebook book.csv"));
    assert_eq!(read_mail(&course, "mail/4101.eml")["To"], "alee@example.edu");
}
