//! Whose work is compared with whose, and what never counts.

use super::{compare, sample_class};
use crate::course::*;
use std::fs;

#[test]
fn starter_and_provided_code_never_count() {
    let course = sample_class("python");
    let (starter, provided) = (course.read("class/dee.py"), course.read("class/eli.py"));
    for id in ["ann", "bob", "cai"] {
        let own = course.read(&format!("class/{id}.py"));
        fs::remove_file(course.path(&format!("class/{id}.py"))).unwrap();
        course.write(&format!("class/{id}/work.py"), format!("{starter}\n{own}"));
        course.write(&format!("class/{id}/course.py"), &provided);
    }
    course.write("class/twin/work.py", course.read("class/cai/work.py").replace(&starter, ""));
    let unaware = compare(&course, "--language python");
    assert!(unaware.score("ann", "cai") > 0.3 && unaware.score("cai", "twin") < 0.9);
    assert_has(&course.read("out/similarity.html"), &["No starter code was given"]);

    course.write("starter/work.py", &starter);
    course.write("course.py", &provided);
    course.edit("rubric.toml", "starter =", "provided = [\"course.py\"]\nstarter =");
    for options in ["", "--language python --starter starter/work.py --starter course.py"] {
        let found = compare(&course, options);
        assert!(found.score("ann", "cai") < 0.15, "{}", found.json);
        assert_eq!(found.score("cai", "twin"), 1.0);
        assert_has(&found.printed, &["dee: It has no code of its own", "eli: It has no code"]);
    }
}

#[test]
fn identical_work_scores_1_however_many_share_it() {
    let course = sample_class("python");
    (0..40).for_each(|n| course.write(&format!("class/copy{n}.py"), course.read("class/cai.py")));
    let found = compare(&course, "--language python");
    let full = found.pairs().iter().take_while(|pair| pair["score"] == 1.0);
    assert_eq!(full.count(), 41 * 40 / 2);
    assert_eq!(Vec::from_iter(found.clusters().iter().map(|it| it.split(' ').count())), [2, 2, 41]);
}

#[test]
fn partners_and_one_students_attempts_are_not_compared() {
    let course = sample_class("python");
    course.write("roster.csv", "id,partner\nann,from-ann\nfrom-ann,ann\nbob,\nfrom-bob,\n");
    assert_eq!(
        compare(&course, "--language python --roster roster.csv").clusters(),
        ["bob from-bob"]
    );

    let blackboard = Course::new(&[]);
    for (id, day, file) in
        [("ann", 1, "ann"), ("ann", 2, "ann"), ("bob", 1, "bob"), ("cy", 1, "bob")]
    {
        let name = format!("class/Work_{id}_attempt_2026-03-0{day}-10-00-00_work.py");
        blackboard.write(&name, course.read(&format!("class/{file}.py")));
    }
    let found = compare(&blackboard, "--language python");
    assert_eq!((found.pairs().len(), found.clusters()), (3, vec!["bob cy".to_owned()]));
}

#[test]
fn an_archive_is_compared_with_the_class_and_never_with_itself() {
    let course = sample_class("python");
    let (ann, bob) = (course.read("class/ann.py"), course.read("class/bob.py"));
    course.write("2025/old/work.py", &ann);
    course.write("2025/older/work.py", &ann);
    course.write("answer.py", &bob);
    for gone in ["class/ann.py", "class/bob.py"] {
        fs::remove_file(course.path(gone)).unwrap();
    }
    let found = compare(&course, "--language python --archive 2025 --archive answer.py");
    assert_has(&found.printed, &["5 submissions, and 3 from the archive"]);
    assert_eq!(found.clusters(), ["from-ann archive/2025/old", "from-bob archive/answer.py"]);
    assert_eq!(found.pairs().len(), 5 * 4 / 2 + 5 * 3);
    assert!(found.pair("archive/2025/old", "archive/2025/older").is_none());
}

#[test]
fn short_uniform_and_tiny_classes_are_said_to_be_so() {
    let short = Course::new(&["a", "b", "c"].map(|id| (id, RIGHT, GREET)));
    let found = compare(&short, "");
    assert_eq!((found.cautions(), found.score("a", "b")), (vec!["too-short", "too-few"], 1.0));
    assert_has(&found.printed, &["Too short to tell", "No pair stands out"]);

    let uniform = sample_class("python");
    assert_eq!(compare(&uniform, "--language python").cautions(), [""; 0]);
    let common = uniform.read("class/bob.py");
    (0..40)
        .for_each(|n| uniform.write(&format!("class/s{n}.py"), format!("{common}\nprint({n})\n")));
    assert_eq!(compare(&uniform, "--language python").cautions(), ["too-uniform"]);
}

#[test]
fn a_starter_with_blanks_counts_only_for_what_fills_them() {
    let course = Course::new(&[]);
    let lines = (0..8).map(|n| format!("    print({n})\n    BLANK\n"));
    let starter = format!("def show(a):\n{}", String::from_iter(lines));
    course.write("blanks.py", starter.replace("BLANK", "pass"));
    course.write("class/ann.py", starter.replace("BLANK", "a.go()"));
    let found = compare(&course, "--language python --starter blanks.py");
    assert_eq!(found.json["submissions"][0]["tokens"], 8 * 5);
}

#[test]
fn an_archive_is_told_from_a_solution_and_one_of_other_work_moves_no_score() {
    let course = Course::new(&[]);
    let sample = sample_class("python");
    let own = |id: &str| sample.read(&format!("class/{id}.py"));
    for id in ["ann", "bob", "cai", "dee", "eli"] {
        course.write(&format!("class/{id}/work.py"), own(id));
        course.write(&format!("years/2024/{id}/work.py"), own(id));
        course.write(&format!("other/{id}.py"), format!("print({id}.tell(input()), {id})\n"));
    }
    course.write("years/2025/zed/work.py", own("ann"));
    course.write("years/2025/work.py", "pass\n");
    course.write("solution/work.py", own("cai"));
    course.write("solution/extra.py", RIGHT);
    let with = |archive: &str| compare(&course, &format!("--language python --archive {archive}"));
    assert_eq!(with("years/2025").score("ann", "archive/2025/zed"), 1.0);
    assert_has(&with("solution").printed, &["as one solution"]);
    assert_has(&with("years").printed, &["archive/years/2024 is far larger"]);

    let (alone, beside) = (compare(&course, "--language python"), with("other"));
    assert_eq!(alone.json["stands_out_from"], beside.json["stands_out_from"]);
    assert!((alone.score("bob", "dee") - beside.score("bob", "dee")).abs() < 0.005);
}

#[test]
fn a_backup_is_compared_only_where_it_has_no_original() {
    let course = sample_class("python");
    course.write("class/kept/work.py", course.read("class/cai.py"));
    course.write("class/kept/work.py.bak", course.read("class/dee.py"));
    course.write("class/lost/hello.py", "print(1)\n");
    course.write("class/lost/work.py.bak", course.read("class/eli.py"));
    assert_eq!(compare(&course, "--language python").clusters()[2..], ["cai kept", "eli lost"]);
}
