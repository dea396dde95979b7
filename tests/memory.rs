//! The rules `memory-safe` and `no-leaks`, and the notes that C and C++ get with no rule.

mod support;

use serde_json::Value;
use tempfile::TempDir;

const RULES: &str =
    "require = [{ rule = 'memory-safe', deduct = 3 }, { rule = 'no-leaks', deduct = 2 }]";
const SAYS_OK: &str = "cases = [{ stdin = '3', stdout = 'ok' }]";

/// One problem worth 10 points. The student's file is `work/a.LANGUAGE`.
struct Exercise {
    folder: TempDir,
    language: &'static str,
}

#[derive(PartialEq, Debug)]
struct Marked(Value);

impl Exercise {
    /// `keys` are the problem's own, and then any further tables.
    fn new(language: &'static str, keys: &str, cases: &str) -> Self {
        let file = if cases.contains("case:") { "all.scenario" } else { "all.toml" };
        let group = format!("group = [{{ id = 'g', points = 10, cases = '{file}' }}]");
        Self::of_keys(language, &format!("{group}\n{keys}")).with(file, cases)
    }

    fn of_keys(language: &'static str, keys: &str) -> Self {
        let rubric = format!(
            "format = 1\ntitle = 'T'\ntotal = 10\nlanguages = ['{language}']\n\
             [[problem]]\nid = 'p'\npoints = 10\n{keys}\n"
        );
        Self { folder: support::folder(&[("rubric.toml", &rubric)]), language }
    }

    fn with(self, name: &str, text: &str) -> Self {
        support::write(self.folder.path(), name, text);
        self
    }

    fn command(&self, arguments: &[&str], code: &str) -> assert_cmd::Command {
        support::write(self.folder.path(), &format!("work/a.{}", self.language), code);
        let mut command = support::fairmark();
        command.current_dir(self.folder.path()).args(arguments);
        command
    }

    fn mark(&self, code: &str) -> Marked {
        self.mark_with(&["check", "work"], code)
    }

    fn mark_with(&self, arguments: &[&str], code: &str) -> Marked {
        let report = support::report_of(&mut self.command(arguments, code));
        Marked(support::problem(&report, "p").clone())
    }

    /// Landlock hides `/proc`, where the sanitizers look for the stack and for their options.
    fn mark_in_each_sandbox(&self, code: &str) -> Marked {
        let [one, other] = ["bubblewrap", "landlock"]
            .map(|kind| self.mark_with(&["check", "work", "--sandbox", kind], code));
        assert_eq!(one, other);
        one
    }
}

impl Marked {
    #[track_caller]
    fn is(self, points: f64, flags: usize) -> Self {
        let found = (self.0["score"].as_f64(), self.0["flags"].as_array().unwrap().len());
        assert_eq!(found, (Some(points), flags), "{:#}", self.0);
        self
    }

    #[track_caller]
    fn assert_clean(self) {
        assert_eq!(self.0["notes"], Value::Null);
        self.is(10.0, 0);
    }

    #[track_caller]
    fn says(self, field: &str, words: &str) -> Self {
        assert!(self.0[field].to_string().contains(words), "no `{words}` in {:#}", self.0);
        self
    }
}

/// The body starts at line 5.
fn program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
         int main(void) {{ int n; scanf(\"%d\", &n);\n{body}\nputs(\"ok\"); return 0; }}\n"
    )
}

/// The body starts at line 5.
fn cpp_program(body: &str) -> String {
    format!(
        "#include <iostream>\n#include <vector>\nusing namespace std;\n\
         int main() {{ int n; cin >> n;\n{body}\ncout << \"ok\"; }}\n"
    )
}

#[test]
fn a_program_loses_points_at_its_own_line_in_every_sandbox() {
    let exercise = Exercise::new("c", RULES, SAYS_OK);
    exercise
        .mark_in_each_sandbox(&program("char *s = malloc(n);\nchar w[] = \"abc\"; strcpy(s, w);"))
        .is(7.0, 0)
        .says("deductions", "a.c:6 writes past the end of a block of 3 bytes, allocated at line 5");
    exercise
        .mark_in_each_sandbox(&program(
            "char *line = NULL; size_t z = 0;\ngetline(&line, &z, stdin);",
        ))
        .is(8.0, 0)
        .says("deductions", "a.c:6 allocates memory that is never freed");
    exercise
        .mark(&program("int most = 2147483647;\nmost += n;"))
        .is(7.0, 0)
        .says("deductions", "a.c:6 overflows");
    let sound = "int none[n - 3]; static char *kept; kept = malloc(9); free(malloc(1 << 20));";
    exercise.mark(&program(sound)).assert_clean();
}

#[test]
fn a_run_that_the_sanitizers_cannot_vouch_for_is_a_doubt() {
    let exercise = Exercise::new("c", RULES, SAYS_OK);
    let silent = program("puts(\"ok\"); fflush(stdout); _Exit(0);");
    exercise.mark(&silent).is(10.0, 2).says("flags", "ended with no report");
    let evasive = program("#ifndef __SANITIZE_ADDRESS__\nchar *volatile s = malloc(1);\n#endif");
    exercise.mark(&evasive).is(10.0, 2).says("flags", "__SANITIZE_ADDRESS__");
    let other = Exercise::new("python", RULES, SAYS_OK);
    support::write(other.folder.path(), "work/a.py", "print('ok')");
    let report = support::report_of(
        support::fairmark().current_dir(other.folder.path()).args(["check", "work"]),
    );
    Marked(support::problem(&report, "p").clone()).is(10.0, 2);
}

#[test]
fn a_rubrics_own_sanitizer_works_within_the_memory_limit() {
    let keys = "limits = { memory = 32 }\n[language.c]\nflags = '-fsanitize=address'";
    let exercise = Exercise::new("c", keys, SAYS_OK);
    exercise.mark_in_each_sandbox(&program("free(malloc(n));")).assert_clean();
    let hoard =
        "for (int i = 0; i < 40; i++) { memset(malloc(8 << 20), 1, 8 << 20); usleep(20000); }";
    exercise
        .mark(&format!("#include <unistd.h>\n{}", program(hoard)))
        .is(0.0, 0)
        .says("groups", "ran out of memory");
}

#[test]
fn a_call_may_return_memory_but_not_lose_it_or_read_past_its_argument() {
    let keys = format!("function = 'same(xs: int[]) -> int[]'\n{RULES}");
    let exercise = Exercise::new("c", &keys, "cases = [{ args = [[1, 2]], returns = [1, 2] }]");
    let code = |more: &str| {
        format!(
            "#include <stdlib.h>\nint *same(int *xs, int n, int *count) {{ int *all = calloc(9, 4);\n\
             for (int i = 0; i < n; i++) all[i] = xs[i];\n{more}\n*count = n; return all; }}"
        )
    };
    exercise.mark_in_each_sandbox(&code("")).assert_clean();
    exercise
        .mark(&code("int *spare = malloc(4); *spare = 1;"))
        .is(8.0, 0)
        .says("deductions", "a.c:4");
    exercise
        .mark(&code("all[n] = xs[n];"))
        .is(7.0, 0)
        .says("deductions", "a.c:4 reads past the end");
}

const LIST_HEADER: &str = "typedef struct node { int value; struct node *next; } node;\n\
    node *push(node *head, long value);\nnode *remove_value(node *head, int value);\n\
    void free_list(node *head);\n";

fn list(on_removing: &str, on_freeing: &str) -> String {
    format!(
        "#include <stdlib.h>\n#include \"list.h\"\n\
         node *push(node *head, long value) {{ node *made = malloc(sizeof *made);\n\
         made->value = value; made->next = head; return made; }}\n\
         node *remove_value(node *head, int value) {{ node *rest = head->next;\n\
         if (head->value == value) {{ {on_removing} return rest; }}\n\
         head->next = remove_value(rest, value); return head; }}\n\
         void free_list(node *head) {{ {on_freeing} }}\n"
    )
}

const FREES_ALL: &str = "if (head) free_list(head->next); free(head);";

#[test]
fn what_a_scenario_drops_is_no_leak_and_what_the_student_drops_is() {
    let cases = "#include \"list.h\"\n\
        case: nothing is freed\n> node *head = push(push(push(0, 1), 2), 3);\n\
        > head = remove_value(head, 3);\n> push(0, -1L)->value\nreturns -1\n\
        case: all is freed\n> node *head = push(push(0, 1), 2);\n> head->value\nreturns 2\n\
        > free_list(head);\n";
    let keys = format!("provided = ['list.h']\n{RULES}");
    let exercise = Exercise::new("c", &keys, cases).with("list.h", LIST_HEADER);
    exercise.mark(&list("free(head);", FREES_ALL)).assert_clean();
    for (removing, freeing) in
        [("", FREES_ALL), ("free(head);", "free(head);"), ("free(head);", "")]
    {
        exercise.mark(&list(removing, freeing)).is(8.0, 0).says("deductions", "a.c:3 allocates");
    }
}

#[test]
fn what_a_provided_program_allocates_or_drops_is_no_leak() {
    let main = "#include <stdio.h>\n#include <stdlib.h>\n#include \"list.h\"\nint main(void) {\n\
        char *own = malloc(9); own = 0; push(push(0, 1), 2); free_list(push(0, 1)); puts(\"ok\"); }";
    let keys = format!("provided = ['list.h', 'main.c']\n{RULES}");
    let exercise =
        Exercise::new("c", &keys, SAYS_OK).with("list.h", LIST_HEADER).with("main.c", main);
    exercise.mark(&list("", FREES_ALL)).assert_clean();
    exercise.mark(&list("", "")).is(8.0, 0);
}

#[test]
fn an_object_must_free_what_it_holds_once() {
    let cases = "case: a copy\n> Box one;\n> one.fail()\nthrows int\n> Box other = one;\n\
        > other.size()\nreturns 3\n";
    let code = |members: &str| {
        format!(
            "class Box {{ int *items = new int[3]; public:\nint size() {{ return 3; }}\n\
             int fail() {{ char room[40] = {{}}; throw int(room[0]); }}\n{members}\n}};\n"
        )
    };
    let exercise = Exercise::new("cpp", RULES, cases);
    let destructor = "~Box() { delete[] items; }";
    let copies = format!("Box() {{}} Box(const Box &) {{}} {destructor}");
    exercise.mark_in_each_sandbox(&code(&copies)).assert_clean();
    exercise.mark(&code("")).is(8.0, 0).says("deductions", "a.cpp:1 allocates");
    exercise.mark(&code(destructor)).says("deductions", "a.cpp:4 frees a block a second time");
}

#[test]
fn a_cpp_program_is_told_the_line_and_the_cause_at_no_cost() {
    let exercise = Exercise::new("cpp", "", SAYS_OK);
    exercise
        .mark(&cpp_program("vector<int> all(3); all.reserve(9);\ncout << all[n];"))
        .is(0.0, 0)
        .says("notes", "a.cpp:6 uses an index past the end");
    exercise
        .mark(&cpp_program("vector<int> all(3);\nall.at(n) = 1;"))
        .says("notes", "a.cpp:6 throws an exception");
    // It compiles only with the warnings off, and draws one that matters.
    exercise
        .mark(&cpp_program("char bytes[] = {200}; int total;\nwhile (n--) total += bytes[0];"))
        .is(10.0, 0)
        .says("notes", "a.cpp:6: `total` may be used before it is set");
}

#[test]
fn a_c_program_is_told_the_line_and_the_cause_at_no_cost() {
    let exercise = Exercise::new("c", "", SAYS_OK);
    for (body, points, note) in [
        ("int *p = n > 5 ? &n : NULL;\nprintf(\"%d\", *p);", 0.0, "a.c:6 uses a null pointer"),
        (
            "int *p = calloc(9, 4); free(p);\nprintf(\"%d\", p[8]);",
            0.0,
            "a.c:6 reads a block that is gone",
        ),
        ("int *p = malloc(400);\nprintf(\"%d\", p[n] + 1);", 0.0, "a.c:6: `p` may be used before"),
        ("if (n > 5)\nn == 1;", 10.0, "a.c:6: Something here has no effect"),
    ] {
        exercise.mark(&program(body)).is(points, 0).says("notes", note);
    }
    let untidy = "int unused, i = 0; char word[9]; for (i; i < n; i++) scanf(\"%8s\", &word);";
    exercise.mark(&program(untidy)).assert_clean();
}

#[test]
fn nothing_of_a_hidden_case_reaches_the_student_and_a_regrade_runs_nothing() {
    let keys = format!(
        "function = 'f(n: int) -> int'\n{RULES}\ngroup = [{{ id = 'v', points = 5, cases = 'v.toml' }}, \
         {{ id = 'h', points = 5, cases = 'h.toml', hidden = true }}]"
    );
    let exercise = Exercise::of_keys("c", &keys)
        .with("v.toml", "cases = [{ args = [1], returns = 0 }]")
        .with("h.toml", "cases = [{ args = [77713], returns = 5 }]");
    let code = "int f(int n) { int all[3] = {0};\nif (n == 2) n == 1;\nreturn all[n]; }";
    let seen = exercise.mark(code).is(2.0, 0);
    let seen = seen.says("notes", "a.c:2").0.to_string();
    assert!(!seen.contains("77713") && !seen.contains("a.c:3"), "{seen}");

    support::write(exercise.folder.path(), "class/ada/a.c", code);
    let out = exercise.folder.path().join("out");
    let grade = || {
        exercise.command(&["grade", "class", "--out", "out"], code).assert().success();
        std::fs::read_to_string(out.join("results.json")).unwrap()
    };
    let first = grade();
    assert!(first.contains("a.c:3 uses index 77713") && first.contains("no effect"), "{first}");
    assert_eq!(grade(), first);
    let record = support::read_json(&out.join("run.json"));
    assert_eq!((&record["builds"], &record["cases_run"]), (&0.into(), &0.into()), "{record:#}");
    let page = std::fs::read_to_string(out.join("students/ada.html")).unwrap();
    assert!(page.contains("has no effect") && !page.contains("77713"), "{page}");
}

#[test]
fn right_and_clean_work_is_built_once() {
    let exercise = Exercise::new("c", "", SAYS_OK);
    support::write(exercise.folder.path(), "class/ada/a.c", program(""));
    exercise.command(&["grade", "class", "--out", "out"], "").assert().success();
    let record = support::read_json(&exercise.folder.path().join("out/run.json"));
    assert_eq!((&record["builds"], &record["cases_run"]), (&1.into(), &1.into()), "{record:#}");
}
