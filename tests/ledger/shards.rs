//! `grade --shard` and `merge`.

use crate::course::*;

fn class() -> Course {
    Course::new(&[
        ("ann", RIGHT, GREET),
        ("bob", OFF_BY_ONE, GREET),
        ("cy", SMALL_ONLY, GREET_FLAGGED),
        ("dee", OFF_BY_ONE, GREET_FLAGGED),
    ])
}

#[test]
fn merged_shards_are_a_single_run_byte_for_byte() {
    let course = class();
    course.write("class/stray.txt", "whose?");
    course.write("roster.csv", "id,partner\nann,eve\neve,ann\nbob,fay\nfay,bob\ncy,\ndee,\ngus,\n");
    course.run("grade class --roster roster.csv --out single");
    // More shards than submissions, so that some are empty.
    for index in 1..=6 {
        course.run(&format!("grade class --roster roster.csv --shard {index}/6 --out {index}"));
    }
    course.run("merge 6 2 3 1 4 5 --out out");
    for part in ["results.json", "index.html", "staff", "students", "lms"] {
        let [single, merged] = ["single", "out"].map(|dir| course.files(&format!("{dir}/{part}")));
        assert!(!single.is_empty());
        assert_eq!(single, merged);
    }
}

#[test]
fn marks_come_along_and_those_made_since_are_kept() {
    let course = class();
    course.run("grade class --shard 1/2 --out 1");
    course.run("grade class --shard 2/2 --out 2");
    let shard = if course.path("1/staff/ann.html").exists() { 1 } else { 2 };
    course.run(&format!("mark {shard} ann essay 2 --reason Good"));
    course.run("merge 1 2 --out out");
    assert_eq!(course.standing("ann"), "10 graded");

    course.run("mark out ann essay 1 --reason 'On second thoughts'");
    assert_has(&course.run("merge 1 2 --out out"), &["ann on essay gives way"]);
    assert_eq!(course.standing("ann"), "9 graded");
}

#[test]
fn a_missing_repeated_or_mismatched_shard_is_named() {
    let course = class();
    for (shard, folder) in [("1/3", "a"), ("2/3", "b"), ("3/3", "c"), ("2/2", "half")] {
        course.run(&format!("grade class --shard {shard} --out {folder}"));
    }
    course.refuses("merge a c --out out", "shard 2/3 is missing");
    course.refuses("merge b --out out", "Missing: 1/3, 3/3");
    course.refuses("merge a b b c --out out", "shard 2/3 in b is repeated");
    course.refuses("merge half a c --out out", "shard 2/2 in half does not match");
    course.refuses("merge a b gone --out out", "gone is missing");
    course.refuses("merge a b class --out out", "class holds no finished shard");
    course.refuses("merge a b c --out a", "both a shard and --out");
    course.refuses("grade class --shard 0/3 --out out", "I from 1 to N");

    course.write("class/eve/triangle.py", RIGHT);
    course.run("grade class --shard 1/3 --out a");
    assert_has(
        &course.answer("merge a b c --out out", "", 2),
        &["shard 1/3 in a", "different class"],
    );
    course.edit("rubric.toml", "Warm-up", "Cool-down");
    course.run("grade class --shard 1/3 --out a");
    course.refuses("merge a b c --out out", "different rubric");
    assert!(!course.path("out").exists());
}

#[test]
fn one_shard_is_not_exported() {
    let course = class();
    course.run("grade class --shard 1/2 --out part");
    course.refuses("export part --to csv --leave-open --out marks.csv", "`fairmark merge`");
    assert!(!course.path("marks.csv").exists());
}

fn grade_shards(course: &Course, options: &str) {
    for index in 1..=2 {
        course.run(&format!("grade class --shard {index}/2 --out {index} {options}"));
    }
}

#[test]
fn different_files_under_one_id_are_named() {
    let course = class();
    course.write("class/eve.zip", "not a zip");
    for (file, id) in [("class/ann/greet.py", "ann"), ("class/eve.zip", "eve")] {
        // Whichever of the two grades that student.
        for again in 1..=2 {
            grade_shards(&course, "");
            course.write(file, course.read(file) + "# more\n");
            course.run(&format!("grade class --shard {again}/2 --out {again}"));
            course.refuses("merge 1 2 --out out", &format!("different files for {id}."));
        }
    }
    grade_shards(&course, "");
    course.run("merge 1 2 --out out");
}

#[test]
fn an_interrupted_shard_is_neither_merged_nor_exported() {
    let course = class();
    grade_shards(&course, "");
    let own = if course.path("1/staff/ann.html").exists() { "1" } else { "2" };
    let line = format!("grade class --shard {own}/2 --out {own}");
    course.interrupt(&line, own, "class/ann/greet.py");
    course.refuses("merge 1 2 --out out", &format!("{own} is unfinished"));
    course.run(&line);
    course.run("merge 1 2 --out out");

    course.write("copy/results.json", course.read("1/results.json"));
    course.refuses("export copy --to csv --leave-open --out marks.csv", "only shard 1/2");
}

#[test]
fn older_shards_do_not_replace_newer_results() {
    let course = class();
    grade_shards(&course, "");
    course.run("merge 1 2 --out out");
    course.grade();
    course.run("merge 1 2 --out out");

    course.write("class/bob/triangle.py", RIGHT);
    course.grade();
    assert_has(&course.answer("merge 1 2 --out out", "", 2), &["is older than", "for bob"]);
    grade_shards(&course, "");
    course.edit("rubric.toml", "Count n itself", "Count n");
    course.grade();
    assert_has(&course.answer("merge 1 2 --out out", "", 2), &["is older than", "another rubric"]);
    assert_eq!(course.exported("out --leave-open").len(), 4);
    assert_eq!(course.standing("bob"), "8 review");
}

#[test]
fn a_merge_neither_drops_a_student_nor_forgets_the_roster_unasked() {
    let course = class();
    course.write("roster.csv", "id,name\nann,Ann Lee\n");
    course.run("grade class --out out --roster roster.csv");
    course.write("late/zoe/triangle.py", RIGHT);
    course.run("grade late --add --out out");
    grade_shards(&course, "");
    course.refuses("merge 1 2 --out out", "was graded with a roster");
    grade_shards(&course, "--roster roster.csv");
    course.refuses("merge 1 2 --out out", "drop these students from out: zoe");
    course.run("merge 1 2 --out out --allow-drop");
    course.grade();
    assert_eq!(course.result("ann")["student"]["name"], "Ann Lee");
}

#[test]
fn a_mark_removed_after_a_merge_stays_removed() {
    let course = class();
    grade_shards(&course, "");
    let shard = if course.path("1/staff/ann.html").exists() { 1 } else { 2 };
    course.run(&format!("mark {shard} ann essay 2 --reason Good"));
    course.run("merge 1 2 --out out");
    course.run("mark out ann essay --remove");
    course.run("merge 1 2 --out out");
    assert_eq!(course.standing("ann"), "8 review");
}

#[cfg(target_os = "linux")]
#[test]
fn jobs_that_were_submitted_and_never_ran_hold_up_the_export() {
    let course = class();
    course.run("grade class --shard 1/1 --out out.shards/1");
    course.run("merge out.shards/1 --out out");
    let submit = |sbatch: &str| {
        // A function stands in for Slurm, and starts nothing.
        let script = format!("sbatch() {{ {sbatch}; }}; export -f sbatch; \"$0\" class out 1");
        let mut shell = std::process::Command::new("bash");
        shell.args(["-c", &script]).arg(crate::support::project("scripts/slurm-grade"));
        shell.current_dir(course.path("")).env("FAIRMARK", env!("CARGO_BIN_EXE_fairmark"));
        shell.output().unwrap().status.success()
    };
    assert!(!submit("false"));
    assert_eq!(course.exported("out --leave-open").len(), 4);
    assert!(submit("echo 7"));
    course.refuses("export out --to csv --leave-open --out marks.csv", "out is unfinished");
    course.refuses("merge out.shards/1 --out out", "1 is unfinished");
    course.run("grade class --shard 1/1 --out out.shards/1");
    course.run("merge out.shards/1 --out out");
    assert_eq!(course.exported("out --leave-open").len(), 4);
}
