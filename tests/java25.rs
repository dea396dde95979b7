//! Java 25's `IO` and compact source files. `JDK25` names the JDK, which `scripts/jdk25` can find.

mod support;

use serde_json::Value;
use support::{fairmark, folder, problem, report_of};

const RUNS: &str = r#"{ stdin = "2\n", stdout = "4" }, { stdin = "5\nunread\n", stdout = "10" },
    { stdin = "6\r99\n", stdout = "12" }, { stdin = "7", stdout = "14" }"#;
const CALLS: &str = "{ args = [2], returns = 4 }, { args = [5], returns = 10 }";

/// A problem worth 1. `cases` is the name and text of its one case file.
fn marked(keys: &str, cases: (&str, &str), work: (&str, &str)) -> Value {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 1\nlanguages = ['java']\n[[problem]]\nid = 'p'\n\
         points = 1\ngroup = [{{ id = 'g', points = 1, cases = '{}' }}]\n{keys}",
        cases.0
    );
    let (home, work) = (folder(&[("rubric.toml", &rubric), cases]), folder(&[work]));
    let mut command = fairmark();
    command.env("JAVA_HOME", std::env::var("JDK25").expect("JDK25 must name a JDK 25"));
    command.arg("check").arg(work.path()).arg("--rubric").arg(home.path().join("rubric.toml"));
    problem(&report_of(&mut command), "p").clone()
}

#[track_caller]
fn is_perfect(keys: &str, cases: &str, work: (&str, &str)) {
    let found = marked(keys, ("cases.toml", &format!("cases = [{cases}]")), work);
    assert!(found["score"] == 1 && found["flags"][0].is_null(), "{}\n{found:#}", work.1);
}

#[test]
#[ignore = "needs JDK 25; CI runs it"]
fn jdk25_io_reads_each_cases_own_input() {
    let twice = "IO.println(2 * Integer.parseInt(IO.readln()));";
    is_perfect("", RUNS, ("Twice.java", &format!("void main() {{ {twice} }}")));
    is_perfect("module = 'Twice'", RUNS, ("Twice (1).java", &format!("void main() {{ {twice} }}")));
    let in_class = format!("class A {{ public static void main(String[] a) {{ {twice} }} }}");
    is_perfect("", RUNS, ("A.java", &in_class));
    let all_lines = "List<String> lines = new ArrayList<>();\nvoid main() {\n\
        for (String line; (line = IO.readln()) != null; ) lines.add(line);\nIO.print(lines); }";
    let cases = r#"{ stdin = "é\nb", stdout = "[é, b]" }, { stdin = "c\n", stdout = "[c]" }"#;
    is_perfect("", cases, ("Lines.java", all_lines));
}

#[test]
#[ignore = "needs JDK 25; CI runs it"]
fn jdk25_prompts_stand_where_a_transcript_has_them() {
    let transcript = ("a.transcript", "Name? <<Al>>\nAge? <<3>>\nAl 3\n");
    let code = r#"void main() { IO.println(IO.readln("Name? ") + " " + IO.readln("Age? ")); }"#;
    assert_eq!(marked("", transcript, ("Ask.java", code))["score"], 1);
}

#[test]
#[ignore = "needs JDK 25; CI runs it"]
fn jdk25_compact_files_hold_functions_that_need_not_be_static() {
    let function = "function = 'twice(n: int) -> int'";
    let code = "int calls = 0;\nint twice(int n) { calls++; return 2 * n; }\n\
        void main() { IO.println(twice(Integer.parseInt(IO.readln())) * calls); }";
    is_perfect(function, &format!("{CALLS}, {RUNS}"), ("Twice.java", code));
    let recursive = "int twice(int n) { return n == 0 ? 0 : 2 + twice(n - 1); }\nvoid main() {}";
    let rules = "require = [{ rule = 'recursion', deduct = 1 }, { rule = 'no-loops', deduct = 1 }]";
    is_perfect(&format!("{function}\nmodule = 'Twice'\n{rules}"), CALLS, ("Twice.java", recursive));
    let asks = "int twice(int n) { return IO.readln().length(); }\nvoid main() {}";
    let found = marked(function, ("c.toml", &format!("cases = [{CALLS}]")), ("Twice.java", asks));
    assert_eq!(found["groups"][0]["failures"][0]["cause"], "waited-for-input", "{found:#}");
}

#[test]
#[ignore = "needs JDK 25; CI runs it"]
fn jdk25_scenarios_take_new_syntax_and_give_io_each_steps_input() {
    let steps = "import module java.base;\n\
        case: a\n> Object o = Name.ask();\nreads Al\nreads unread\nprints Who?\n\
        > (switch (o) { case Name(String first) when first.isEmpty() -> 0; case Name _ -> 1; default -> 2; })\n\
        returns 1\n> List.of(Name.ask().first()).getLast()\nreads Bo\nreturns \"Bo\"\n";
    let code = r#"record Name(String first) { static Name ask() { return new Name(IO.readln("Who?")); } }"#;
    let found = marked("", ("a.scenario", steps), ("Name.java", code));
    assert_eq!(found["score"], 1, "{found:#}");
}
