//! What scenarios do in every language, tried on one bank account. A language gives its `Dialect`
//! to `scenario_suite!`.

use crate::{Marked, support};
use tempfile::TempDir;

pub struct Dialect {
    pub language: &'static str,
    /// A right solution. It has a `main` or trial code of its own, which must cost nothing.
    pub files: &'static [(&'static str, &'static str)],
    pub preamble: &'static str,
    /// Makes `a`, an account that holds 100.
    pub open: &'static str,
    /// Adds 50 to it.
    pub deposit: &'static str,
    /// Its value is the balance.
    pub balance: &'static str,
    /// Prints `balance 100`, and then `end`.
    pub statement: &'static str,
    /// Reads a line, and deposits that much.
    pub ask: &'static str,
    /// Its value is the number of accounts that were ever opened.
    pub opened: &'static str,
    /// Takes out 500, and the name of what that throws, in a language with exceptions.
    pub overdraw: Option<(&'static str, &'static str)>,
    /// Its value is 2. No other step needs `interest`, and no other name has that word in it.
    pub interest: &'static str,
    /// The one line of that function's body. It stands once in `files`.
    pub interest_body: &'static str,
    /// Lines to stand in its place. Each must end by itself, the slow one after about 20 seconds.
    pub wrong: &'static str,
    pub crash: &'static str,
    pub exit: &'static str,
    pub slow: &'static str,
    /// Replacements in `files`, after which the function needs one more argument.
    pub mistyped: &'static [(&'static str, &'static str)],
    /// Further cases that the solution passes, for what is particular to the language.
    pub features: &'static str,
}

macro_rules! scenario_suite {
    ($dialect:expr) => {
        scenario_suite!(
            $dialect,
            right_work_passes_every_case,
            a_wrong_value_is_shown_with_the_steps_before_it,
            a_missing_member_costs_only_its_case,
            a_misspelt_member_is_a_near_miss,
            a_mistyped_member_costs_only_its_case,
            a_crash_costs_its_case_and_has_the_students_line,
            an_exit_costs_only_its_case,
            a_hang_costs_only_its_case
        );
    };
    ($dialect:expr, $($test:ident),+) => {
        $(#[test]
        fn $test() {
            $dialect.$test();
        })+
    };
}

const RUBRIC: &str = "format = 1\ntitle = 'Bank'\ntotal = 10\nlanguages = ['LANGUAGE']\n\
    [limits]\ncpu = 2\n[[problem]]\nid = 'p'\npoints = 10\ngroup = [\
    { id = 'bank', points = 6, cases = 'bank.scenario' }, \
    { id = 'more', points = 4, cases = 'more.scenario' }]";

impl Dialect {
    pub fn right_work_passes_every_case(&self) {
        self.mark(&[]).perfect();
    }

    pub fn a_wrong_value_is_shown_with_the_steps_before_it(&self) {
        let marked = self.with_body(self.wrong).scores(9.0).flags(0);
        let marked = marked.says(&format!("interest:\n    {}\n    {}\n", self.open, self.interest));
        let marked = marked.says("expected 2");
        assert!(!marked.0.to_string().contains(&self.deposit.replace('"', "\\\"")));
    }

    pub fn a_missing_member_costs_only_its_case(&self) {
        self.mark(&[("interest", "zzz")]).scores(9.0).flags(0).says(self.interest);
    }

    pub fn a_misspelt_member_is_a_near_miss(&self) {
        let marked = self.mark(&[("interest", "intrest")]).scores(9.0).flags(1).says("intrest");
        let flag = &marked.0["flags"][0];
        assert_eq!((&flag["rule"], flag["suggested"].as_f64()), (&"near-miss".into(), Some(10.0)));
    }

    pub fn a_mistyped_member_costs_only_its_case(&self) {
        self.mark(self.mistyped).scores(9.0).says(self.interest);
    }

    pub fn a_crash_costs_its_case_and_has_the_students_line(&self) {
        let (file, line) = (self.files.iter())
            .find_map(|(name, text)| {
                Some((name, text.lines().position(|own| own.contains(self.interest_body))? + 1))
            })
            .unwrap();
        self.with_body(self.crash).scores(9.0).says(self.interest).says(&format!("{file}:{line}"));
    }

    pub fn an_exit_costs_only_its_case(&self) {
        self.with_body(self.exit).scores(9.0).says(self.interest).says("ends the program");
    }

    pub fn a_hang_costs_only_its_case(&self) {
        self.with_body(self.slow).scores(9.0).says(self.interest).says("too-slow");
    }

    fn with_body(&self, body: &str) -> Marked {
        self.mark(&[(self.interest_body, body)])
    }

    fn mark(&self, replacements: &[(&str, &str)]) -> Marked {
        let work = support::folder(&[]);
        for (name, text) in self.files {
            let text = (replacements.iter())
                .fold((*text).to_owned(), |text, (old, new)| text.replace(old, new));
            support::write(work.path(), name, text);
        }
        crate::Assignment { folder: self.assignment() }.mark_folder(&work)
    }

    fn assignment(&self) -> TempDir {
        let Self { preamble, open, deposit, balance, statement, ask, opened, interest, .. } = self;
        let refusal = match self.overdraw {
            Some((step, name)) => format!("> {step}\nthrows {name}\n"),
            None => String::new(),
        };
        // The case that can fail comes early, so that the rest show that it cost them nothing.
        let bank = format!(
            "{preamble}\n\
             case: a deposit\n> {open}\n> {deposit}\n> {balance}\nreturns 150\n\n\
             case: interest\n> {open}\n> {interest}\nreturns 2\n> {deposit}\n\n\
             case: the case goes on\n> {open}\n{refusal}> {balance}\nreturns 100\n\n\
             case: printing\n> {open}\n> {statement}\nprints balance 100\nprints end\n\n\
             # Each step has its own input.\n\
             case: reading\n> {open}\n> {ask}\nreads 5\n> {ask}\nreads 7\n> {balance}\nreturns 112\n\n\
             case: fresh state\n> {open}\n> {opened}\nreturns 1\n"
        );
        support::folder(&[
            ("rubric.toml", &RUBRIC.replace("LANGUAGE", self.language)),
            ("bank.scenario", &bank),
            ("more.scenario", &format!("{preamble}\n{}", self.features)),
        ])
    }
}
