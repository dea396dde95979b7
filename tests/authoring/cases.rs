//! Every form of case means what the reference manual says.

use crate::{Assignment, support};

#[test]
fn files_mean_the_same_however_they_were_saved() {
    let files = [
        ("t/1.in", "Zoë\n"),
        ("t/1.out", "Name? Hi Zoë\n"),
        ("t/2.transcript", "Name? <<Al>>\nHi Al\n"),
        ("more.toml", "cases = [{ stdin = \"\"\"\nBo\n\"\"\", stdout = \"Name? Hi Bo\" }]\n"),
        ("class/a/work.py", "print('Hi', input('Name? '))\n"),
    ];
    let groups = "cases = \"t\"\n[[problem.group]]\nid = \"h\"\npoints = 0\ncases = \"more.toml\"";
    let savings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let results = savings.map(|save| {
        let assignment = Assignment::new("", groups, &files);
        for name in ["rubric.toml", "t/1.in", "t/1.out", "t/2.transcript", "more.toml"] {
            let text = assignment.read(name);
            // A program's input is the one file whose final newline counts.
            if name != "t/1.in" || save(&text) != text.trim_end().as_bytes() {
                assignment.write(name, save(&text));
            }
        }
        assignment.run("grade class --out out", 0);
        support::read_json(&assignment.0.path().join("out/results.json"))
    });
    assert_eq!(results[0]["submissions"][0]["score"], 10);
    assert_eq!(results[0]["submissions"][0]["problems"][0]["groups"][1]["passed"], 1);
    results.iter().for_each(|result| assert_eq!(result, &results[0]));
}

#[test]
fn a_kattis_package_is_judged_by_its_own_flags() {
    let assignment = Assignment::new(
        "",
        "cases = \"half\"",
        &[
            ("half/problem.yaml", "name: Half\nvalidator_flags: float_absolute_tolerance 1e-2\n"),
            ("half/data/sample/1.in", "1\n"),
            ("half/data/sample/1.ans", "HALF 0.5\n"),
            ("half/data/sample/1.out", "for display only\n"),
            ("half/data/secret/deep/2.in", "3\n"),
            ("half/data/secret/deep/2.ans", "half\n1.504\n"),
            ("half/data/secret/deep/2.hint", "Odd numbers have halves too.\n"),
            ("half/data/invalid_input/1.in", "x\n"),
            ("half/input_validators/sample.in", "x\n"),
        ],
    );
    let right = assignment.mark("print('Half', int(input()) / 2)");
    assert_eq!((&right["score"], &right["groups"][0]["cases"]), (&10.into(), &2.into()));
    let wrong = assignment.mark("print('Half', max(0.5, int(input()) // 2))");
    assert_eq!(wrong["score"], 5);
    assert!(wrong.to_string().contains("Odd numbers have halves too."));

    assignment.write("half/data/test_group.yaml", "output_validator_args: [case_sensitive]\n");
    assert_eq!(assignment.mark("print('half', int(input()) / 2)")["score"], 5);
}

#[test]
fn a_plain_folder_heeds_letter_case() {
    let assignment = Assignment::new("", "cases = \"t\"", &[("t/1.in", ""), ("t/1.ans", "yes\n")]);
    assert_eq!(assignment.mark("print('yes  ')")["score"], 10);
    assert_eq!(assignment.mark("print('YES')")["score"], 0);
}

#[test]
fn arguments_and_files_lie_beside_a_case() {
    let assignment = Assignment::new(
        "",
        "cases = \"t\"",
        &[
            ("t/1.in", ""),
            ("t/1.args", "'my data.in'\n"),
            ("t/1.files/my data.in", "one\n"),
            ("t/1.out", "one\n"),
            ("t/2.in", ""),
            ("t/2.yaml", "args: [b.txt]\n"),
            ("t/2.files/b.txt", "two\n"),
            ("t/2.out", "two\n"),
            ("t/._2.in", "\0"),
        ],
    );
    assert_eq!(assignment.mark("import sys\nprint(open(sys.argv[1]).read())")["score"], 10);
}

#[test]
fn patterns_nest_in_lists() {
    let cases = "cases = [{ args = [], returns = [{ between = [1, 2] }, { one_of = [5, 7] }, { anything = true }] }]";
    let assignment = Assignment::of_calls("f() -> int[]", "", "", cases);
    for (result, score) in [("[2, 7, 0]", 10), ("[3, 7, 0]", 0), ("[2, 6, 0]", 0), ("[2, 7]", 0)] {
        assert_eq!(
            assignment.mark(&format!("def f(): return {result}"))["score"],
            score,
            "{result}"
        );
    }
}

#[test]
fn repeated_calls_line_up_with_calls_that_throw() {
    let cases = "cases = [{ args = [[]], throws = true }, { args = [[2, 1]], returns = 1 }, \
                 { args = [[7, 5]], returns = 5 }]";
    let reference = "def least(xs): return min(xs) if len(xs) < 9 else 0\n";
    let assignment = Assignment::of_calls("least(xs: int[]) -> int", "", reference, cases);
    let repeat = "points = 6\ncases = \"cases.toml\"\n[[problem.group]]\nid = \"kept\"\npoints = 4\n\
                  calls_of = \"g\"\nunchanged = [\"xs\"]";
    assignment.replace("rubric.toml", "points = 10\ncases = \"cases.toml\"", repeat);
    assert_eq!(assignment.mark("def least(xs): return min(xs)")["score"], 10);
    assert_eq!(assignment.mark("def least(xs):\n xs.sort()\n return xs[0]")["score"], 6);

    // Nor is the call that rightly throws held against the reference, or counted as catching a mutant.
    assert!(assignment.run("bless --check", 0).contains("Nothing to change"));
    let audit = assignment.run("audit", 0);
    assert!(audit.contains("possibly equivalent") && !audit.contains("(100%)"), "{audit}");
}

#[test]
fn the_committed_schemas_are_current() {
    for (arguments, path) in
        [("schema", "schema/rubric.schema.json"), ("schema --cases", "schema/cases.schema.json")]
    {
        let printed = support::fairmark().args(arguments.split(' ')).output().unwrap().stdout;
        let committed = support::read_json(&support::project(path));
        let current: serde_json::Value = serde_json::from_slice(&printed).unwrap();
        assert!(current == committed, "run `fairmark {arguments} > {path}`");
        assert_eq!(current["additionalProperties"], false);
    }
}

#[test]
fn folders_that_kattis_skips_hold_cases_elsewhere() {
    let files = [
        ("cases/plain.in", "1\n"),
        ("cases/plain.out", "1\n"),
        ("cases/invalid_input/a.in", "x\n"),
        ("cases/invalid_input/a.out", "error\n"),
        ("cases/valid_output/b.in", "2\n"),
        ("cases/valid_output/b.out", "2\n"),
    ];
    let result = Assignment::new("", "cases = \"cases\"", &files).mark("print(input())");
    let group = &result["groups"][0];
    assert_eq!((&group["passed"], &group["cases"]), (&2.into(), &3.into()));
}

#[test]
fn a_type_from_another_language_is_answered_with_its_spelling() {
    for (theirs, ours) in
        [("str", "string"), ("double", "float"), ("boolean", "bool"), ("list", "T[]")]
    {
        let assignment = Assignment::of_calls(&format!("f(x: {theirs})"), "", "", "cases = []");
        let printed = assignment.run("check reference", 2);
        assert!(printed.contains(&format!("did you mean `{ours}`?")), "{printed}");
    }
}

#[test]
fn a_kattis_package_gives_its_included_files_and_its_checkers_flags() {
    let checker =
        "import sys\nsys.exit(42 if sys.argv[4:] == ['slack', '2'] and input() == '6' else 43)\n";
    let files = [
        ("p/problem.yaml", "validation: custom\nvalidator_flags: slack 2\n"),
        ("p/data/secret/1.in", "3\n"),
        ("p/data/secret/1.ans", "6\n"),
        ("p/include/python3/given.py", "FACTOR = 2\n"),
        ("p/include/default/given.py", "FACTOR = 9\n"),
        ("p/judge.py", checker),
    ];
    let assignment = Assignment::new("", "cases = \"p\"\nchecker = \"python3 p/judge.py\"", &files);
    assert_eq!(assignment.mark("import given\nprint(given.FACTOR * int(input()))")["score"], 10);
    assert_eq!(assignment.mark("print(7)")["score"], 0);
    // Packing fails unless the pack would test the same.
    assignment.run("pack --for students --out pack.zip", 0);
}

#[test]
fn kattis_can_insist_on_spacing_beside_a_tolerance() {
    let files = [
        ("p/problem.yaml", "validator_flags: space_change_sensitive float_tolerance 0.01\n"),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.ans", "a  0.5\n"),
    ];
    let assignment = Assignment::new("", "cases = \"p\"", &files);
    for (printed, score) in [("A  0.5001", 10), ("a 0.5", 0), (" a  0.5", 0), ("a\\t\\t0.5", 0)] {
        assert_eq!(assignment.mark(&format!("print('{printed}')"))["score"], score, "{printed}");
    }
}
