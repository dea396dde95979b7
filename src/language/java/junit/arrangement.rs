//! The files that are compiled for a suite, and the harmless changes that let its tests find the
//! student's classes and nothing of the student's in place of its own.

use super::declarations::{classes_in, with_replaced};
use super::frameworks::is_shared;
use super::gradescope;
use crate::language::java::compiler::JavacError;
use crate::language::java::inputs::JavaInput;
use crate::language::java::libraries::ClassPath;
use crate::language::java::mending;
use crate::language::java::scenario::{ClassPlaces, NestedClasses, SCENARIO_PREFIX};
use crate::language::java::tokens::{file_clauses, package_of, tokens, words_of};
use crate::language::plan::Plan;
use crate::language::source::Source;
use crate::language::suite::TestSuite;
use lazy_regex::regex_is_match;
use std::collections::BTreeSet;

/// Ends the name of a class that the student lacks, so that no class of the library's answers to it.
pub const ABSENT: &str = "$absent";
/// Tells a file of the suite from a helper of the same name.
const SUITE_FOLDER: &str = "<suite>/";

/// In the order in which they are tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// The first file's folder, and whatever else the tests name.
    Nearby,
    Whole,
    OnePackage,
}

pub struct SuiteLineup<'a> {
    plan: &'a Plan,
    suite: &'a TestSuite,
    class_path: &'a ClassPath,
    all: Vec<JavaInput>,
}

pub fn is_of_suite(input: &JavaInput) -> bool {
    input.is_helper && input.source.path.starts_with(SUITE_FOLDER)
}

impl<'a> SuiteLineup<'a> {
    pub fn new(plan: &'a Plan, suite: &'a TestSuite, class_path: &'a ClassPath) -> Self {
        let mut all = JavaInput::all_of(plan);
        let clauses = suite.sources.iter().flat_map(|file| file_clauses(&file.text));
        let imported: BTreeSet<String> = clauses.map(|clause| clause.name).collect();
        let is_framework = |class: &String| {
            class == gradescope::ANNOTATION
                || imported.iter().any(|name| framework_class(name, class, class_path).is_some())
        };
        all.retain(|input| {
            let is_copy = is_shared(&package_of(&input.file.text))
                || (!input.classes().is_empty() && input.classes().iter().all(is_framework));
            !(input.is_own() && is_copy)
        });
        let named: BTreeSet<&str> =
            suite.sources.iter().flat_map(|it| words_of(&it.text)).collect();
        for input in &mut all {
            input.is_needed |= input.classes().iter().any(|class| named.contains(&**class));
        }
        for file in suite.sources.iter().filter(|file| !file.name.ends_with("-info.java")) {
            let path = format!("{SUITE_FOLDER}{}", file.name);
            all.push(JavaInput::helper(Source::from_text(&path, &file.text)));
        }
        Self { plan, suite, class_path, all }
    }

    /// The student's files come first. `repairs` is told what was done to them.
    pub fn inputs(&self, layout: Layout, repairs: &mut Vec<String>) -> Vec<JavaInput> {
        let mut inputs = match layout {
            Layout::Nearby => mending::loadable(mending::first_choice(&self.all), self.class_path),
            Layout::Whole => mending::loadable(self.all.clone(), self.class_path),
            Layout::OnePackage => self.in_one_package(),
        };
        *repairs = Vec::from_iter(mending::package_repair(self.plan, &inputs));
        self.remove_second_copies(&mut inputs);

        let has_annotation = inputs.iter().any(|it| it.classes().contains(gradescope::ANNOTATION));
        let others: Vec<JavaInput> = inputs.iter().filter(|it| !is_of_suite(it)).cloned().collect();
        let mut graded = BTreeSet::new();
        for input in inputs.iter_mut().filter(|input| is_of_suite(input)) {
            let package = gradescope::package_in(&input.source.text, self.class_path);
            let mut imports = self.imports_that_must_win(&input.file.text, &others);
            for package in package.into_iter().filter(|_| !has_annotation) {
                imports += &format!(" import {package}.*;");
                graded.insert(package);
            }
            let text = self.finding_classes(&input.file.text, &others, layout);
            let header = file_clauses(&text).into_iter().find(|clause| !clause.is_import);
            let at = header.map_or(0, |clause| clause.span.end);
            input.file.text = with_replaced(&text, vec![(at..at, imports)]).into();
        }
        inputs.extend(gradescope::stand_ins(&graded));
        let text = "package fairmark; \
            public class SuiteCalls { public static native Error setAside(int reason); }";
        inputs.push(JavaInput::helper(Source::from_text(&format!("{SCENARIO_PREFIX}.java"), text)));
        inputs
    }

    /// The layout to go on to, if some error is of a class that is there but cannot be seen.
    /// `lost` says whether a name has been set aside.
    pub fn remedy(
        &self,
        layout: Layout,
        errors: &[JavacError],
        inputs: &[JavaInput],
        lost: impl Fn(&str) -> bool,
    ) -> Option<Layout> {
        let classes: BTreeSet<&str> =
            self.all.iter().flat_map(JavaInput::classes).map(String::as_str).collect();
        let is_there = |word: &&str| classes.contains(word) && !lost(word);
        let is_unseen = |error: &JavacError| {
            let line = || inputs.get(error.source)?.file.text.lines().nth(error.line as usize - 1);
            error.message.contains("outside package")
                || error.unknown_name().is_some_and(|name| is_there(&name))
                || (regex_is_match!(r"^package \S+ does not exist", &error.message)
                    && words_of(line().unwrap_or_default()).any(|word| is_there(&word)))
        };
        let is_partial = || mending::first_choice(&self.all).len() < self.all.len();
        let next = match layout {
            Layout::Nearby if is_partial() => Layout::Whole,
            Layout::Nearby | Layout::Whole => Layout::OnePackage,
            Layout::OnePackage => return None,
        };
        errors.iter().any(is_unseen).then_some(next)
    }

    /// The suite's own if it can be, so that what its tests see of names stays true.
    fn in_one_package(&self) -> Vec<JavaInput> {
        let first = self.suite.sources.first().map(|it| package_of(&it.text)).unwrap_or_default();
        let mut clauses = self.all.iter().flat_map(|input| file_clauses(&input.file.text));
        // Nothing can be imported from a class in no package.
        let imports_members = clauses.any(|clause| {
            regex_is_match!(r"(^|\.)\p{Lu}\w*\.", &clause.name)
                && !self.class_path.holds(&clause.name)
        });
        let is_reserved = format!("{first}.").starts_with("java.");
        if is_reserved
            || self.class_path.has_class_in_no_package()
            || (first.is_empty() && imports_members)
        {
            return mending::in_one_package(&self.all, self.class_path);
        }
        mending::in_package(&self.all, Some(&*first).filter(|it| !it.is_empty()), self.class_path)
    }

    /// Of two classes with one name, a course's test keeps its own, and a student's test yields.
    fn remove_second_copies(&self, inputs: &mut [JavaInput]) {
        let yields = |input: &JavaInput| is_of_suite(input) == self.suite.is_students;
        let place = |input: &JavaInput| {
            Some(package_of(&input.file.text)).filter(|_| !self.suite.is_students)
        };
        let mut kept = BTreeSet::new();
        for input in inputs.iter().filter(|input| !yields(input)) {
            let package = place(input);
            kept.extend(input.classes().iter().map(|class| (package.clone(), class.clone())));
        }
        for input in inputs.iter_mut().filter(|input| yields(input)) {
            let package = place(input);
            let is_second = |class: &String| kept.contains(&(package.clone(), class.clone()));
            if input.classes().iter().any(is_second) {
                let copies = classes_in(&input.file.text).into_iter();
                let copies = copies.filter(|it| matches!(&it.names[..], [own] if is_second(own)));
                let changes = copies.map(|class| (class.span, String::new())).collect();
                input.file.text = with_replaced(&input.file.text, changes).into();
            }
        }
    }

    /// A student's class called `Test` would hide the one from `import org.junit.*;`.
    fn imports_that_must_win(&self, text: &str, others: &[JavaInput]) -> String {
        let mut imports = String::new();
        let clauses = file_clauses(text);
        for class in others.iter().filter(|input| input.is_own()).flat_map(JavaInput::classes) {
            let mut names = clauses.iter().map(|clause| &clause.name);
            let found = names.find_map(|name| framework_class(name, class, self.class_path));
            imports.extend(found.map(|name| format!(" import {name};")));
        }
        imports
    }

    fn finding_classes(&self, text: &str, others: &[JavaInput], layout: Layout) -> String {
        let all: Vec<&str> = self.suite.sources.iter().map(|file| &*file.text).collect();
        let nested = NestedClasses::of(others).unless_taken_by(&all.join("\n"), self.class_path);
        let mut text = nested.qualify(text);
        if layout == Layout::OnePackage {
            let end = file_clauses(&text).last().map_or(0, |clause| clause.span.end);
            let body = ClassPlaces::new(others, self.class_path).requalify(&text[end..]);
            text.replace_range(end.., &body);
        }
        let modules = &self.plan.modules;
        let declared = self.all.iter().flat_map(JavaInput::classes).map(String::as_str);
        if declared.chain(nested.names_in_reach()).any(|it| modules.iter().any(|own| own == it)) {
            return text;
        }
        let imported: Vec<String> = file_clauses(&text).into_iter().map(|it| it.name).collect();
        let is_absent = |word: &str| {
            modules.iter().any(|module| module == word)
                && word.starts_with(char::is_uppercase)
                && !imported.iter().any(|name| name.ends_with(&format!(".{word}")))
        };
        let ends = tokens(&text)
            .windows(2)
            .filter_map(|pair| {
                let end = pair[1].at + pair[1].text.len();
                (pair[0].text != "." && is_absent(pair[1].text))
                    .then(|| (end..end, ABSENT.to_owned()))
            })
            .collect();
        with_replaced(&text, ends)
    }
}

/// The full name of JUnit's class, if an import gives one that a student's `class` must not hide.
/// An `Order` or a `Tag` may well be the class under test.
fn framework_class(import: &str, class: &str, class_path: &ClassPath) -> Option<String> {
    let (package, last) = import.rsplit_once('.')?;
    let is_meant = regex_is_match!("^(Test|TestCase|Assert|Assertions)$", class)
        && (last == "*" || last == class)
        && is_shared(package);
    let name = format!("{package}.{class}");
    (is_meant && class_path.has_class(&name)).then_some(name)
}
