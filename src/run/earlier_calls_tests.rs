//! A stimulus's `before`, through real drivers. No command asks for chosen earlier calls.

use super::{Cache, Engine, Runner, Stimulus, Visibility};
use crate::intake::{self, Work};
use crate::rubric::{Action, Rubric};
use crate::sandbox::Sandbox;
use crate::value::Value;

/// What `add(5)` returns after each list of earlier calls.
fn totals(language: &str, (name, code): (&str, &str), earlier: &[&[i64]]) -> Vec<Value> {
    let rubric = format!(
        "format = 1\ntitle = 'T'\ntotal = 1\nlanguages = ['{language}']\n[[problem]]\nid = 'p'\n\
         points = 1\nfunction = 'add(n: int) -> int'\n\
         group = [{{ id = 'g', points = 1, cases = 'cases.toml' }}]"
    );
    let cases = "cases = [{ args = [5], returns = 5 }]";
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("rubric.toml", &*rubric), ("cases.toml", cases), (name, code)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let rubric = Rubric::load(folder.path().join("rubric.toml")).unwrap();
    let Ok(Work::Handed(work)) = intake::read_submission(&folder.path().join(name)) else {
        panic!()
    };
    let engine = Engine::new(&rubric, Sandbox::choose(None).unwrap());
    let mut runner = Runner::new(&engine, &work, Cache::default());
    let (target, last) = (&engine.uses[0].target, call(5));
    let total_after = |numbers: &&[i64]| {
        let calls: Vec<_> = numbers.iter().copied().map(call).collect();
        let before: Vec<_> = calls.iter().collect();
        let stimulus = Stimulus {
            before: &before,
            ..Stimulus::new(super::Task::Step(&last), Visibility::Visible)
        };
        runner.observe(target, &stimulus, &rubric.limits).unwrap().value().unwrap().clone()
    };
    earlier.iter().map(total_after).collect()
}

fn number(n: i64) -> Value {
    Value::Int(n)
}

fn call(n: i64) -> Action {
    Action::Call(vec![number(n)])
}

#[test]
fn earlier_calls_leave_their_state_for_one_case_even_if_they_throw() {
    let python = "def add(n, seen=[]):\n    seen.append(n)\n    1 // n\n    return sum(seen)";
    let method = "static int add(int n) { total += n; return total + 0 / n; }";
    let reset = format!("class A {{ static int total = 0; {method} }}");
    let reloaded = format!("class B {{ static int total; }} class A extends B {{ {method} }}");
    for (language, file) in [
        ("python", ("a.py", python)),
        ("java", ("A.java", &reset)),
        ("java", ("A.java", &reloaded)),
    ] {
        let found = totals(language, file, &[&[1, 2], &[], &[0, 4]]);
        assert_eq!(found, [8, 5, 9].map(number), "{}", file.1);
    }
}

#[test]
fn each_call_draws_the_same_random_numbers() {
    let python = "import random\ndef add(n): return random.randrange(10**9)";
    let java = "class A { static int add(int n) { return (int) (Math.random() * 1e9); } }";
    for (language, file) in [("python", ("a.py", python)), ("java", ("A.java", java))] {
        let found = totals(language, file, &[&[], &[1, 2]]);
        assert_eq!(found[0], found[1], "{language}");
    }
}
