//! Right answers that are written another way go to a person, and wrong ones never do.

mod support;

use serde_json::json;
use support::{check, folder, write};

/// One problem. Its program prints what it is told to for each input.
struct Trial {
    /// Keys of the group.
    keys: &'static str,
    /// Input, expected output and printed output.
    cases: Vec<[&'static str; 3]>,
    /// The flag's kind and part of its reason, or nothing for no flag.
    flag: &'static str,
}

fn trial(flag: &'static str, expected: &[&'static str], printed: &[&'static str]) -> Trial {
    let inputs = ["101", "102", "103", "104"];
    let cases = (0..expected.len()).map(|n| [inputs[n], expected[n], printed[n]]).collect();
    Trial { keys: "", cases, flag }
}

fn wrong(expected: &[&'static str], printed: &[&'static str]) -> Trial {
    trial("", expected, printed)
}

/// A problem's keys, its group's keys, its cases, its source and the flag as a [`Trial`] has it.
type Problem = [String; 5];

fn assert_flags(problems: &[Problem]) {
    let (assignment, work) = (folder(&[]), folder(&[]));
    let mut rubric =
        format!("format = 1\ntitle = 'T'\ntotal = {}\nlanguages = ['python']\n", problems.len());
    for (n, [own, keys, cases, source, _]) in problems.iter().enumerate() {
        let path = if cases.contains("<<") { format!("{n}") } else { format!("{n}.toml") };
        // Functions of one name would be rivals.
        let [own, source] = [own, source].map(|text| text.replace("FUNCTION", &format!("f{n}")));
        rubric += &format!(
            "[[problem]]\nid = 'p{n}'\npoints = 1\nmodule = 'p{n}'\n{own}\n\
             [[problem.group]]\nid = 'g'\npoints = 1\ncases = '{path}'\n{keys}\n"
        );
        if cases.contains("<<") {
            for (position, text) in cases.split("---\n").enumerate() {
                write(assignment.path(), &format!("{n}/{position}.transcript"), text);
            }
        } else {
            write(assignment.path(), &path, format!("cases = [{cases}]"));
        }
        write(work.path(), &format!("p{n}.py"), source);
    }
    write(assignment.path(), "rubric.toml", rubric);
    let report = check(work.path(), &assignment.path().join("rubric.toml"));
    let mut mistakes = Vec::new();
    for (n, [.., cases, source, flag]) in problems.iter().enumerate() {
        let result = &report["problems"][n];
        let flags = result["flags"].as_array().unwrap().iter();
        let found: String = flags.map(|own| format!("{} {}", own["rule"], own["reason"])).collect();
        let is_right = flag.split(' ').all(|word| found.contains(word))
            && flag.is_empty() == found.is_empty()
            && result["score"].as_f64().is_some_and(|score| score < 1.0);
        if !is_right {
            mistakes.push(format!(
                "{cases}\n{source}\nwanted {flag:?}, got {found} {}",
                result["score"]
            ));
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n\n"));
}

fn assert_trials(trials: &[Trial]) {
    let problem = |Trial { keys, cases, flag }: &Trial| {
        let stated = cases.iter().map(|[input, expected, _]| {
            format!("{{ stdin = {}, stdout = {} }},", json!(format!("{input}\n")), json!(expected))
        });
        let printed: String = cases
            .iter()
            .map(|[input, _, text]| format!("{}: {},", json!(input), json!(text)))
            .collect();
        let source = format!("print({{{printed}}}[input()])");
        [String::new(), keys.to_string(), stated.collect(), source, flag.to_string()]
    };
    assert_flags(&trials.iter().map(problem).collect::<Vec<_>>());
}

#[test]
fn fixed_labels_banners_and_prompts_are_a_doubt() {
    let labels = |expected, printed| trial("presentation labels", expected, printed);
    assert_trials(&[
        labels(&["5", "17"], &["The sum is 5", "The sum is 17"]),
        labels(&["5"], &["The sum is 5."]),
        labels(&["Sum: 5"], &["The sum is 5"]),
        labels(&["Sum: 5", "Sum: 17"], &["5", "17"]),
        labels(&["Sum: 5", "Sum: -17"], &["Total = 5", "Total = -17"]),
        labels(&["5", "17"], &["5 apples\nBye!", "18 apples\nBye!"]),
        labels(
            &["2", "17"],
            &["Lab 3\nEnter 2 numbers: it is 2", "Lab 3\nEnter 2 numbers: it is 17"],
        ),
        labels(&["3", "7"], &["Next? Next? Sum 3", "Next? Next? Next? Sum 7"]),
        labels(&["YES", "NO"], &["The answer is YES", "The answer is no"]),
        labels(&["prime", "not prime"], &["It is prime", "It is not prime"]),
        labels(&["1\n2", "4\n5\n6"], &["Item 1\nItem 2", "Item 4\nItem 5\nItem 6"]),
        labels(&["Item 1\nItem 2", "Item 4\nItem 5\nItem 6"], &["1\n2", "4\n5\n6"]),
        labels(
            &["Min: 1\nMax: 9", "Min: 2\nMax: 3"],
            &["min is 1, max is 9", "min is 2, max is 3"],
        ),
        labels(&["At 3", "At 4", "Not found"], &["Index 3", "Index 4", "Not found"]),
        labels(&["=====\nReport\n=====\n3", "=====\nReport\n=====\n4"], &["3", "4"]),
        labels(&["2", "4"], &["Give 2 numbers twice 2", "Give 2 numbers twice 4"]),
        labels(&["2", "4"], &["Enter the no. 2", "Enter the no. 4"]),
        labels(&["A", "B"], &["Your grade is a A", "Your grade is a B"]),
        labels(&["a year", "no year"], &["Enter a year\na year", "Enter a year\nno year"]),
        labels(&["Name: Al", "Name: Bo\nName: Cy"], &["Al", "Bo\nCy"]),
        labels(&["Hello, world!"], &["Hello world"]),
        trial("extra-prompts", &["5", "17"], &["Sum: 5", "Sum: 17"]),
        Trial { keys: "tolerance = 0.01", ..labels(&["1.5", "2.5"], &["Mean 1.501", "Mean 2.5"]) },
    ]);
}

fn with_inputs(flag: &'static str, cases: &[[&'static str; 3]]) -> Trial {
    Trial { keys: "", cases: cases.to_vec(), flag }
}

#[test]
fn a_label_may_repeat_the_input_before_the_answer() {
    let labels = |cases| with_inputs("presentation labels", cases);
    assert_trials(&[
        labels(&[["5", "120", "The factorial of 5 is 120"], ["3", "6", "The factorial of 3 is 6"]]),
        labels(&[["3 4", "7", "3.0 + 4.0 = 7"], ["5 5", "10", "5.0 + 5.0 = 10"]]),
        labels(&[["4", "Even", "4 is an even number"], ["7", "Odd", "7 is an odd number"]]),
        labels(&[["ab", "2", "ab has 2 letters"], ["cde", "3", "cde has 3 letters"]]),
        labels(&[["3 7", "7", "Max of 3 and 7 is 7"], ["2 9", "9", "Max of 2 and 9 is 9"]]),
        with_inputs("", &[["4", "Even", "4 is odd"], ["7", "Odd", "7 is even"]]),
        with_inputs("", &[["4", "Even", "4 is not even"], ["7", "Odd", "7 is not odd"]]),
        with_inputs("", &[["3 7", "7", "Max is 3 Max is 7"], ["2 9", "9", "Max is 2 Max is 9"]]),
        with_inputs("", &[["3 7", "7", "Max 3 7"], ["2 9", "9", "Max 2 9"]]),
        with_inputs("", &[["5", "120", "4 gives 120"], ["3", "6", "2 gives 6"]]),
    ]);
}

#[test]
fn one_case_shows_the_label_of_a_number() {
    let labels = |expected, printed| trial("presentation labels", expected, printed);
    assert_trials(&[
        labels(&["The sum is 5"], &["5"]),
        labels(&["Area = 78.54"], &["The area of the circle is 78.54"]),
        labels(&["Sum: 5\nAverage: 2.5"], &["Sum is 5\nAvg is 2.5"]),
        labels(&["Hello, Ada!"], &["Enter your name\nHello, Ada!"]),
        wrong(&["Sum: 5\nCount: 2"], &["Count: 5\nSum: 2"]),
        wrong(&["The sum is 5"], &["The sum is not 5"]),
        wrong(&["1 2 Fizz 4"], &["1 2 Buzz 4"]),
        with_inputs("", &[["Al 90 Bo 80", "Al: 90", "Bo: 90"]]),
    ]);
}

#[test]
fn each_way_of_writing_has_its_own_reason() {
    assert_trials(&[
        trial("presentation capital", &["YES", "NO"], &["Yes", "No"]),
        trial("presentation spaces", &["1 2", "3 4"], &["1\n2", " 3  4"]),
        trial("presentation spaces", &["Hello Al", "Hello Bo"], &["HelloAl", "HelloBo"]),
        trial("presentation spaces", &["Fizz", "Fizz FizzBuzz"], &["Fizz", "Fizz Fizz Buzz"]),
        trial("presentation spaces", &["x=1", "x=2"], &["x = 1", "x = 2"]),
        trial("presentation alike", &["Total:\u{a0}3"], &["Total: 3"]),
        trial("presentation alike", &["it’s −3", "cafe\u{301}"], &["it's -3", "café"]),
        trial("presentation minus", &["slope 0.00", "slope 2.00"], &["slope -0.00", "slope 2.00"]),
        trial("presentation true", &["true", "false"], &["1", "0"]),
        trial("presentation true", &["1", "0"], &["True", "False"]),
    ]);
}

#[test]
fn a_wrong_answer_is_no_doubt() {
    assert_trials(&[
        wrong(&["YES", "NO"], &["NO", "YES"]),
        wrong(&["YES", "NO"], &["YES\nNO", "NO"]),
        wrong(&["odd", "even"], &["odd even", "odd even"]),
        wrong(&["odd"], &["odd even"]),
        wrong(&["7 is odd"], &["7 is odd\neven"]),
        wrong(&["red", "green"], &["red blue", "red blue"]),
        wrong(&["2", "3"], &["1 2 3", "1 2 3"]),
        wrong(&["prime", "not prime"], &["not prime", "not prime"]),
        wrong(&["prime", "not prime"], &["", ""]),
        wrong(&["7 is prime", "5 is prime"], &["7 is not prime", "5 is not prime"]),
        wrong(&["7 is a prime", "8 is not a prime"], &["7 is a composite", "8 is a composite"]),
        wrong(&["1 2", "3 4"], &["12", "34"]),
        wrong(&["5", "7"], &["-5", "-7"]),
        wrong(&["-5", "-7"], &["5", "7"]),
        wrong(&["1.5", "2.5"], &["1 5", "25"]),
        wrong(&["52"], &["5²"]),
        wrong(&["30", "45"], &["12:30", "12:45"]),
        wrong(&["Sum: 5", "Sum: 7"], &["Sum:", "Sum:"]),
        wrong(&["Sum: 5", "Sum: 7"], &["", ""]),
        wrong(&["5", "7"], &["5 big", "7 small"]),
        wrong(&["1 1 2", "1 1 2 3"], &["1 2", "1 2 3"]),
        wrong(&["1 1\n2 4", "1 1"], &["0 gives 0\n1 gives 1\n2 gives 4", "0 gives 0\n1 gives 1"]),
        wrong(&["Min: 1\nMax: 9", "Min: 2\nMax: 3"], &["Max: 1\nMin: 9", "Max: 2\nMin: 3"]),
        wrong(&["Al beats Bo 3", "Bo beats Al 4"], &["Bo beats Al 3", "Al beats Bo 4"]),
        wrong(&["YES\nNO\nYES", "NO\nYES"], &["NO\nYES\nNO", "YES\nNO"]),
        wrong(
            &["Found 3", "Found 4", "Missing"],
            &["Found 3\nMissing", "Found 4\nMissing", "Missing"],
        ),
        wrong(&["1 2\n3", "4 5\n6"], &["1\n2 3", "4\n5 6"]),
        wrong(&["(1+2)*3", "(4+5)*6"], &["1+2*3", "4+5*6"]),
        wrong(&[" *\n***", "  *\n ***\n*****"], &["*\n***", "*\n***\n*****"]),
        wrong(&["*\n**", "*\n**\n***"], &["*", "*\n**"]),
        wrong(&["1", "0", "2"], &["True", "False", "True"]),
        wrong(&["true", "false"], &["0", "2"]),
        wrong(&["A", "B"], &["A-", "B-"]),
        wrong(&["odd", "even"], &["It is not odd", "It is not even"]),
        wrong(&["YES", "NO"], &["Answer YES\nYES", "Answer YES\nNO"]),
        wrong(&["1", "2 3"], &["item 0 item 1", "item 0 item 2 item 3"]),
        wrong(&["Hi\nDone 1", "Hi\nHi\nDone 2"], &["Hi\nHi\nDone 1", "Hi\nHi\nHi\nDone 2"]),
        wrong(&["5", "7"], &["1 and 5", "1 and 7"]),
        wrong(&["K", "k"], &["k", "K"]),
        wrong(&["4 is even", "6 is even"], &["4 is odd", "6 is odd"]),
        wrong(&["Al wins", "Bo wins"], &["Al loses", "Bo loses"]),
        wrong(&["3:05 PM", "4:10 PM"], &["3:05 AM", "4:10 AM"]),
    ]);
}

#[test]
fn what_the_problem_is_about_or_the_rubric_rules_out_is_no_doubt() {
    let about = |cases| with_inputs("", cases);
    let under = |keys, trial| Trial { keys, ..trial };
    assert_trials(&[
        about(&[["hello", "HELLO", "hello"], ["Bye", "BYE", "Bye"]]),
        about(&[["a   b", "a b", "a   b"], ["  cd", "cd", "  cd"]]),
        about(&[["Al", "Hello, Al!", "Al"], ["Bo", "Hello, Bo!", "Bo"]]),
        about(&[["Hello", "Khoor", "khoor"], ["World", "Zruog", "zruog"]]),
        about(&[["my_var", "myVar", "myvar"], ["a_bc", "aBc", "abc"]]),
        about(&[["hi, you!", "hi you", "hi, you!"], ["a, b!", "a b", "a, b!"]]),
        with_inputs(
            "presentation",
            &[["Ab", "Back: bA", "back: bA"], ["Cde", "Back: edC", "back: edC"]],
        ),
        under("compare = 'exact'", wrong(&["YES\n", "NO\n"], &["yes", "It is NO"])),
        under("compare = 'regex'", wrong(&["YES", "NO"], &["yes", "no"])),
        under("ignore_case = false", wrong(&["Sum 1", "Sum 2"], &["SUM 1", "SUM 2"])),
        under("compare = 'tokens'", trial("presentation", &["1", "2"], &["Sum 1", "Sum 2"])),
        under("exit_code = 3", wrong(&["YES", "5"], &["yes", "Sum: 5"])),
    ]);
}

#[test]
fn returned_values_are_judged_alike() {
    let call = |signature: &str, cases: &str, body: &str, flag: &str| {
        let source = format!("import random\ndef FUNCTION(x): return {body}");
        [
            format!("function = 'FUNCTION(x: {signature}'"),
            String::new(),
            cases.into(),
            source,
            flag.into(),
        ]
    };
    let truths = "{ args = [1], returns = true }, { args = [0], returns = false }";
    let words = "{ args = [1], returns = 'Odd' }, { args = [2], returns = 'Even' }";
    let coin = "{ args = [0], returns = { one_of = [true, false] }, varies = 12 }";
    assert_flags(&[
        call("int) -> bool", truths, "x", "presentation true"),
        call("int) -> bool", truths, "1 - x", ""),
        call("int) -> bool", truths, "x + 2", ""),
        call("int) -> bool[]", "{ args = [1], returns = [true, false] }", "[1, 0]", "presentation"),
        call("int) -> int", "{ args = [1], returns = 1 }, { args = [2], returns = 2 }", "True", ""),
        call("int) -> bool", coin, "random.randrange(2)", "presentation"),
        call("int) -> bool", coin, "1", ""),
        call("int) -> string", words, "['even', 'odd'][x % 2]", "presentation capital"),
        call("int) -> string", words, "['Even.', 'Odd.'][x % 2]", "presentation labels"),
        call("int) -> string", words, "['odd', 'even'][x % 2]", ""),
        call("int) -> string", words, "''", ""),
        call(
            "int) -> set<string>",
            "{ args = [1], returns = ['A b', 'C'] }",
            "{'c', 'a  b'}",
            "presentation",
        ),
        call("string) -> string", "{ args = ['ab'], returns = 'AB' }", "x", ""),
        call("string) -> string", "{ args = ['ab '], returns = 'ab' }", "x", ""),
        call("string[]) -> string[]", "{ args = [['ab']], returns = ['Ab'] }", "x", ""),
        call(
            "int[]) -> bool",
            "{ args = [[1]], returns = true, unchanged = ['x'] }",
            "x.pop()",
            "",
        ),
    ]);
}

#[test]
fn transcripts_are_judged_alike() {
    let sums = "How many? <<1>>\nNumber? <<4>>\nSum: 4\n---\n\
                How many? <<2>>\nNumber? <<4>>\nNumber? <<5>>\nSum: 9\n";
    let dialogue = |first: &str, each: &str, end: &str, flag: &str| {
        let source =
            format!("s = sum(int(input('{each}')) for _ in range(int(input('{first}'))))\n{end}");
        [String::new(), String::new(), sums.into(), source, flag.into()]
    };
    assert_flags(&[
        dialogue("How mnay? ", "Number? ", "print('Sum:', s)", "presentation labels"),
        dialogue("", "", "print(s)", "presentation labels"),
        dialogue("Count (1-9): ", "next one ", "print('It comes to', s)", "presentation labels"),
        dialogue("how many? ", "number? ", "print('sum:', s)", "presentation capital"),
        dialogue("How many? ", "Number? ", "print('Sum:', s)\ninput('Press Enter')", "late-error"),
        dialogue("How mnay? ", "Number? ", "print('Sum:', s + 1)", ""),
        dialogue("How many? ", "Number? ", "", ""),
    ]);
}

#[test]
fn a_tolerance_finds_numbers_beside_punctuation() {
    let pairs = [
        ("(3.14, -1.5)", "(3.141, -1.499)", true),
        ("x=2.50", "x=2.5", true),
        ("$4.99", "$4.991", true),
        ("12.5%", "12.501%", true),
        ("It is 3.14.", "It is 3.1416.", true),
        ("[1,2]", "[1.0,2.001]", true),
        ("v=1000.0m/s", "v=1.0e3m/s", true),
        ("x=0.00", "x=-0.001", true),
        ("(3.14,", "(3.41,", false),
        ("x=2.50", "y=2.50", false),
        ("x=2.50", "x=-2.50", false),
        ("12.5%", "12.5", false),
        ("2020-01-05", "2021-01-05", false),
        ("room100", "room101", false),
        ("1.200.3", "1.201.3", false),
    ];
    let (assignment, work) = (folder(&[]), folder(&[("echo.py", "print(input())")]));
    let mut rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = {0}\nlanguages = ['python']\n[[problem]]\nid = 'p'\npoints = {0}\n",
        pairs.len()
    );
    for (n, (expected, printed, _)) in pairs.iter().enumerate() {
        rubric += &format!(
            "[[problem.group]]\nid = 'g{n}'\npoints = 1\ncases = '{n}.toml'\ntolerance = 0.01\n"
        );
        let cases = format!("cases = [{{ stdin = '{printed}', stdout = '{expected}' }}]");
        write(assignment.path(), &format!("{n}.toml"), cases);
    }
    write(assignment.path(), "rubric.toml", rubric);
    let report = check(work.path(), &assignment.path().join("rubric.toml"));
    for (n, pair) in pairs.iter().enumerate() {
        assert_eq!(report["problems"][0]["groups"][n]["passed"] == 1, pair.2, "{pair:?}");
    }
}
