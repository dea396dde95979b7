//! Holds every Lab 9 case against the Rust solution, which shares no code with the Racket one.

#[path = "../reference/lab9/rust/sticks.rs"]
mod sticks;
mod support;
#[path = "../reference/lab9/rust/trees.rs"]
mod trees;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};
use sticks::GameTree;
use trees::Tree;

/// A case's expression. Quotation marks are dropped, since nothing here is evaluated by accident.
#[derive(Debug)]
enum Datum {
    Atom(String),
    List(Vec<Datum>),
}

impl Datum {
    fn read(text: &str) -> Self {
        let spaced = text.replace('\'', "").replace('(', " ( ").replace(')', " ) ");
        let mut open = vec![Vec::new()];
        for token in spaced.split_whitespace() {
            let finished = match token {
                "(" => {
                    open.push(Vec::new());
                    continue;
                }
                ")" => Self::List(open.pop().unwrap()),
                atom => Self::Atom(atom.to_owned()),
            };
            open.last_mut().unwrap().push(finished);
        }
        open.remove(0).remove(0)
    }

    fn word(&self) -> &str {
        if let Self::Atom(word) = self { word } else { "" }
    }

    fn number(&self) -> u32 {
        self.word().parse().unwrap()
    }

    fn items(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }
}

fn span(low: u32, high: u32, value: &impl Fn(u32) -> u32) -> Tree {
    if low > high {
        return Tree::default();
    }
    let middle = low.midpoint(high);
    Tree::node(value(middle).into(), span(low, middle - 1, value), span(middle + 1, high, value))
}

/// `None` for anything that is not a binary tree of numbers.
fn tree(sketch: &Datum) -> Option<Tree> {
    let empty = Tree::default;
    let Some((head, rest)) = sketch.items()?.split_first() else { return Some(empty()) };
    Some(match (head.word(), rest) {
        ("left-chain", [size]) => {
            (1..=size.number()).fold(empty(), |below, n| Tree::node(n.into(), below, empty()))
        }
        ("right-chain", [size]) => {
            (1..=size.number()).rfold(empty(), |below, n| Tree::node(n.into(), empty(), below))
        }
        ("bushy", [size]) => span(1, size.number(), &|n| n),
        ("spoiled", [bushy]) => {
            let size = bushy.items()?[1].number();
            let root = size.midpoint(1);
            span(1, size, &|n| if n == root - 1 { root + 1 } else { n })
        }
        (value, []) => Tree::node(value.parse().ok()?, empty(), empty()),
        (value, [left, right]) => Tree::node(value.parse().ok()?, tree(left)?, tree(right)?),
        _ => return None,
    })
}

fn about_random_tree(fact: &str, num: u32, max: u32) -> Value {
    let mut random = ChaCha8Rng::seed_from_u64(9);
    let drawn = Tree::random_bst(num as usize, max, |bound| random.next_u32() % bound);
    let values = drawn.values();
    let outside: Vec<_> = values.iter().filter(|v| !(0.0..max.into()).contains(*v)).collect();
    let misplaced: Vec<_> = values.windows(2).filter(|pair| pair[0] > pair[1]).collect();
    match fact {
        "node-count" => json!(values.len()),
        "values-out-of-range" => json!(outside),
        "values-out-of-order" => json!(misplaced),
        "drawn-values" => json!(values),
        "large-tree-facts" => json!([values.len(), drawn.is_bst(), outside.is_empty()]),
        unknown => panic!("the oracle does not know {unknown}"),
    }
}

fn evaluate(expression: &str) -> Value {
    let call = Datum::read(expression);
    let (head, arguments) = call.items().unwrap().split_first().unwrap();
    let size = |sticks| GameTree::new(sticks).size() as f64;
    match (head.word(), arguments) {
        ("growth", [sticks]) => json!(size(sticks.number() + 1) / size(sticks.number())),
        ("evaluate", [built]) => {
            json!(GameTree::new(built.items().unwrap()[1].number()).evaluate())
        }
        ("on-other-value", [value]) => json!(tree(value).is_some_and(|tree| tree.is_bst())),
        ("on-tree", [function, sketch]) => match function.word() {
            "bst?" => json!(tree(sketch).is_some_and(|tree| tree.is_bst())),
            "height" => json!(tree(sketch).unwrap().height()),
            "balance" => json!(tree(sketch).unwrap().balance()),
            unknown => panic!("the oracle does not know {unknown}"),
        },
        (fact, [num, max]) => about_random_tree(fact, num.number(), max.number()),
        _ => panic!("the oracle cannot read {expression}"),
    }
}

fn answer(problem: &str, case: &Value) -> Value {
    let number = || case["args"][0].as_u64().unwrap() as u32;
    match problem {
        "max-winning-move" => sticks::max_winning_move(number()).map_or(json!(false), Value::from),
        "first-player-wins" => json!(sticks::first_player_wins(number())),
        _ => evaluate(case["expr"].as_str().unwrap()),
    }
}

fn agrees(expected: &Value, actual: &Value) -> bool {
    match (expected.as_f64(), &expected["between"], actual.as_f64()) {
        (Some(expected), _, Some(actual)) => (expected - actual).abs() < 1e-6,
        (_, Value::Array(bounds), actual) => {
            (bounds[0].as_f64()..bounds[1].as_f64()).contains(&actual)
        }
        _ => expected == actual || expected["anything"] == true,
    }
}

fn read_toml(path: &str) -> Value {
    toml::from_str(&std::fs::read_to_string(support::project(path)).unwrap()).unwrap()
}

fn check_every_case() -> usize {
    let rubric = read_toml("rubric.lab9.toml");
    let mut checked = 0;
    for problem in rubric["problem"].as_array().unwrap() {
        for group in problem["group"].as_array().into_iter().flatten() {
            for case in read_toml(group["cases"].as_str().unwrap())["cases"].as_array().unwrap() {
                let actual = answer(problem["id"].as_str().unwrap(), case);
                assert!(agrees(&case["returns"], &actual), "{case}: the oracle says {actual}");
                checked += 1;
            }
        }
    }
    checked
}

#[test]
fn every_case_expects_what_the_rust_solution_gives() {
    // A chain of 10,000 nodes is deeper than a test thread's stack.
    let worker = std::thread::Builder::new().stack_size(64 << 20).spawn(check_every_case);
    assert!(worker.unwrap().join().unwrap() > 100);
}
