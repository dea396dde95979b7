//! A student's own tests, ready to be run on the course's solutions in place of their own.

use super::test_runs::TestRequest;
use crate::error::{Error, Result};
use crate::files::TextFile;
use crate::intake::{Submission, SubmittedFile};
use crate::language::{Language, Source, TestSuite};
use crate::limits::Limits;
use crate::locate::Located;
use crate::rubric::{Target, TargetUse};
use crate::run::{Runner, Visibility};
use crate::sandbox::InputFile;
use crate::text::{self, fold};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A student may write any number of tests that never end.
const MOST_TIME_OUTS: usize = 5;

pub struct OwnSuite {
    used: TargetUse,
    limits: Limits,
}

impl OwnSuite {
    /// `located` has the tests first, and then what they use. Of that, whatever `right` has too is
    /// the student's solution, and is set aside.
    pub fn new(located: &Located, right: &Submission, target: &Target, limits: Limits) -> Self {
        let language = &located.language;
        let sources = sources_in(right, language);
        let solved: BTreeSet<String> = sources.flat_map(|own| names_in(&own, language)).collect();
        let mut suite = TestSuite { is_students: true, ..TestSuite::default() };
        for (position, source) in located.sources.iter().enumerate() {
            let is_helper =
                || !source.is_provided && names_in(source, language).is_disjoint(&solved);
            if position == 0 || is_helper() {
                let name = format!("{}.{}", source.file_name().module(), language.extensions[0]);
                suite.originals.push(InputFile::new(&name, &*source.bytes));
                suite.sources.push(TextFile { name, text: source.text.clone() });
            }
        }
        let suite = Arc::new(suite);
        // The rubric's `module` names the tests, and not what they test.
        let mut used =
            TargetUse::new(&Target { modules: Vec::new(), function: None, ..target.clone() });
        used.run_suite(&suite, std::slice::from_ref(&language.name), &limits);
        Self { used, limits }
    }

    /// The runner borrows the cache of `runner`, so that a regrade need not run anything again.
    pub fn on<T>(
        &self,
        runner: &mut Runner,
        solution: &Submission,
        work: impl FnOnce(&mut Runner, TestRequest) -> Result<T>,
    ) -> Result<T> {
        let cache = std::mem::take(runner.cache_mut());
        let mut own = Runner::for_use(runner.engine(), &self.used, solution, cache);
        let request = TestRequest {
            target: &self.used.target,
            visibility: Visibility::Hidden,
            limits: &self.limits,
            only: None,
            most_time_outs: MOST_TIME_OUTS,
        };
        let done = match own.code().obstacle(&self.used.target) {
            Some(_) if own.code().source_files().next().is_none() => {
                Err(Error::rubric("a solution of `student_tests` has no source file"))
            }
            _ => work(&mut own, request),
        };
        *runner.cache_mut() = own.into_cache();
        done
    }
}

/// A solution without the model tests that may lie in its folder.
pub fn as_solution(files: &[InputFile], tests: &Target, language: &Language) -> Submission {
    let mut solution = whole(files);
    let is_tests = |source: &Source| {
        tests.modules.iter().any(|module| fold(module) == fold(source.file_name().module()))
    };
    let (model, others): (Vec<_>, Vec<_>) = sources_in(&solution, language).partition(is_tests);
    if !others.is_empty() {
        solution.files.retain(|file| model.iter().all(|own| own.path != file.path));
    }
    solution
}

pub fn whole(files: &[InputFile]) -> Submission {
    let submitted =
        |it: &InputFile| SubmittedFile { path: it.name.clone(), bytes: it.bytes.to_vec() };
    Submission { files: files.iter().map(submitted).collect(), ..Submission::default() }
}

pub fn sources_in(work: &Submission, language: &Language) -> impl Iterator<Item = Source> {
    let sources =
        work.files.iter().map(|it| Source::from_text(&it.path, &text::decode(&it.bytes).text));
    sources.filter(|source| language.extensions.contains(&source.file_name().extension()))
}

/// Those by which a test would use it.
fn names_in(source: &Source, language: &Language) -> BTreeSet<String> {
    let outline = (language.spec.outline)(source);
    let functions = outline.functions.into_iter().map(|function| function.name);
    // Methods of different classes may well share a name.
    let functions = functions.filter(|name| outline.modules.is_none() && !name.starts_with('_'));
    outline.provides.into_iter().chain(functions.filter(|name| name != "main")).collect()
}
