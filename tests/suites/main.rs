//! Groups that run a course's own tests, or a student's, through the real binary and frameworks.

mod authoring;
mod commands;
mod junit;
mod lint;
mod python;
mod rules_alone;
mod student_tests;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::assert_has;
use tempfile::TempDir;

const BANK: &str = "class Account:
    def __init__(self):
        self.entries = []

    def deposit(self, amount):
        if amount <= 0:
            raise ValueError('not positive')
        self.entries.append(amount)

    def balance(self):
        return sum(self.entries)


def interest(amount):
    return amount // 10
";

const PYTEST: &str = "import pytest
from bank import Account, interest

@pytest.fixture
def account():
    return Account()

def test_starts_empty(account):
    assert account.balance() == 0

@pytest.mark.parametrize('amount', [5, 7])
def test_deposit(account, amount):
    account.deposit(amount)
    assert account.balance() == amount, 'the deposit was lost'

def test_refuses(account):
    with pytest.raises(Exception):
        account.deposit(0)

class TestInterest:
    def test_tenth(self):
        assert interest(50) == 5
";

const UNITTEST: &str = "import unittest
from bank import Account, interest

class Accounts(unittest.TestCase):
    def setUp(self):
        self.account = Account()

    def test_starts_empty(self):
        self.assertEqual(self.account.balance(), 0)

    def test_deposit(self):
        self.account.deposit(5)
        self.assertEqual(self.account.balance(), 5, 'the deposit was lost')

    def test_deposit_again(self):
        for amount in (7, 8):
            with self.subTest(amount=amount):
                account = Account()
                account.deposit(amount)
                self.assertEqual(account.balance(), amount)

    def test_refuses(self):
        with self.assertRaises(Exception):
            self.account.deposit(0)

class Interest(unittest.TestCase):
    def test_tenth(self):
        self.assertEqual(interest(50), 5)

unittest.main()
";

/// A folder with a rubric of one problem, which is worth 10 points.
struct Course(TempDir);

struct Marked(Value);

impl Course {
    /// `problem` has the problem's further keys, `group` among them.
    fn new(language: &str, problem: &str, files: &[(&str, &str)]) -> Self {
        let rubric = format!(
            "format = 1\ntitle = 'Trial'\ntotal = 10\nlanguages = ['{language}']\n\
             reference = 'solution'\n[[problem]]\nid = 'p'\npoints = 10\n\
             limits = {{ cpu = 1 }}\n{problem}\n"
        );
        Self(support::folder(&[files, &[("rubric.toml", &rubric)]].concat()))
    }

    /// `keys` are the group's further ones.
    fn bank(suite: &str, keys: &str) -> Self {
        let group =
            format!("[[problem.group]]\nid = 'g'\npoints = 10\nsuite = 'test_bank.py'\n{keys}");
        Self::new("python", &group, &[("test_bank.py", suite), ("solution/bank.py", BANK)])
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        support::write(self.0.path(), name, content);
        self
    }

    fn with_rubric_changed(self, from: &str, to: &str) -> Self {
        let rubric = self.read("rubric.toml");
        assert!(rubric.contains(from), "{rubric}");
        self.with("rubric.toml", rubric.replace(from, to))
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn mark(&self, files: &[(&str, &str)]) -> Marked {
        let work = support::folder(files);
        let report = support::check(work.path(), &self.0.path().join("rubric.toml"));
        let temporary = std::env::temp_dir();
        assert!(!report.to_string().contains(temporary.to_str().unwrap()), "{report:#}");
        Marked(support::problem(&report, "p").clone())
    }

    /// The reference with one change.
    fn mark_bank(&self, from: &str, to: &str) -> Marked {
        assert!(BANK.contains(from));
        self.mark(&[("bank.py", &BANK.replace(from, to))])
    }

    /// Runs a command in its folder, and gives all that it printed.
    #[track_caller]
    fn run(&self, arguments: &str, code: i32) -> String {
        support::run_in(self.0.path(), arguments, code)
    }
}

impl Marked {
    #[track_caller]
    fn scores(self, points: f64) -> Self {
        assert_eq!(self.0["score"].as_f64(), Some(points), "{:#}", self.0);
        self
    }

    #[track_caller]
    fn flags(self, kinds: &[&str]) -> Self {
        let raised: Vec<_> =
            self.0["flags"].as_array().unwrap().iter().map(|it| &it["rule"]).collect();
        assert_eq!(raised, kinds, "{:#}", self.0);
        self
    }

    #[track_caller]
    fn suggests(self, points: f64) -> Self {
        assert_eq!(self.0["suggested"].as_f64(), Some(points), "{:#}", self.0);
        self
    }

    #[track_caller]
    fn perfect(self) -> Self {
        self.scores(10.0).flags(&[])
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(self.0.to_string().contains(words), "no `{words}` in {:#}", self.0);
        self
    }

    #[track_caller]
    fn never_says(self, words: &str) -> Self {
        assert!(!self.0.to_string().contains(words), "`{words}` in {:#}", self.0);
        self
    }
}
