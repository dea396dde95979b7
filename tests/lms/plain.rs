//! Plain folders, and downloads that fit no known layout.

use crate::*;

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

#[test]
fn an_unknown_download_is_never_one_student_to_a_file() {
    let classes: [&[&str]; 5] = [
        &["ann 2026-03-05 21.26 double.py", "ann 2026-03-06 11.04 double.py"],
        &[
            "Lab 2/Okonkwo (40117) Mar 5, 2026 at 926 PM.py",
            "Lab 2/Vasquez (40118) Mar 8, 2026 at 115 AM.py",
        ],
        &["88231.40117.double.py", "88231.40118.double.py"],
        &["ann-double.py", "ann-util.py", "bo-double.py", "bo-util.py", "cy-double.py"],
        &["double - Ann Lee.py", "util - Ann Lee.py", "double - Bo Ray.py", "util - Bo Ray.py"],
    ];
    for names in classes {
        let course = Course::new("");
        course.write_all("class", &names.iter().map(|name| (name, RIGHT)).collect::<Vec<_>>());
        assert_has(course.refusal("grade class --out out"), "fits no layout that fairmark knows");
        assert!(!course.path("out/results.json").exists());
    }
}

#[test]
fn files_named_by_hand_are_still_a_class_and_stamped_folders_get_a_notice() {
    let course = Course::new("");
    let names = [
        "ann_double.py",
        "ann_lee_double.py",
        "bo_double.py",
        "bo_lee_double.py",
        "20261234_lab2.py",
        "20260105.py",
    ];
    course.write_all("class", &names.map(|name| (name, RIGHT)));
    assert!(!course.run("grade class --out out").contains("layout"));
    assert_eq!(course.marks().len(), 6);
    course.write_all(
        "stamped",
        &[("ann_20260305T212600/double.py", RIGHT), ("bo_20260306T110400/double.py", HALF)],
    );
    assert_has(course.run("grade stamped --out other"), "Each folder is graded as a student");
}

#[test]
fn two_ids_or_an_id_and_a_date_are_names_that_people_give() {
    for names in
        [["123456_234567.py", "345678_456789.py"], ["1234567_20260305.py", "2234567_20260305.py"]]
    {
        let course = Course::new("");
        course.write_all("class", &names.map(|name| (name, RIGHT)));
        course.run("grade class --out out");
        assert_eq!(course.marks().len(), 2);
    }
}
