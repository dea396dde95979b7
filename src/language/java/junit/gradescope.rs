//! Gradescope's `@GradedTest`, for a course that has its jar only on Gradescope.

use crate::language::java::inputs::JavaInput;
use crate::language::java::libraries::ClassPath;
use crate::language::java::tokens::{file_clauses, words_of};
use crate::language::source::Source;
use lazy_regex::regex_is_match;
use std::collections::BTreeSet;

pub const ANNOTATION: &str = "GradedTest";
/// JGrade keeps the values of `visibility` in it.
const CONSTANTS: &str = "GradedTestResult";

/// The package from which a file takes the annotation, unless a jar has it.
pub fn package_in(text: &str, class_path: &ClassPath) -> Option<String> {
    words_of(text).find(|word| *word == ANNOTATION)?;
    let packages = file_clauses(text).into_iter().filter_map(|clause| {
        let (package, last) = clause.name.rsplit_once('.')?;
        let is_likely = last == "*" && regex_is_match!(r"(jh61b|jgrade\d*)\.grade", package);
        (clause.modifier.is_empty() && (last == ANNOTATION || is_likely))
            .then(|| package.to_owned())
    });
    let packages: Vec<String> = packages.collect();
    let is_held = packages.iter().any(|it| class_path.holds(&format!("{it}.{ANNOTATION}")));
    packages.into_iter().next().filter(|_| !is_held)
}

/// Each has the elements of both jh61b's annotation and JGrade's. `driver/TestReports.java` reads them.
pub fn stand_ins(packages: &BTreeSet<String>) -> Vec<JavaInput> {
    let stand_in = |package: &String| {
        let annotation = format!(
            "package {package}; \
             @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) \
             public @interface {ANNOTATION} {{ String name() default \"\"; \
             String number() default \"\"; String visibility() default \"visible\"; \
             double max_score() default 1; double points() default Double.NaN; \
             int max_output_length() default 0; boolean suppress_output() default false; }}"
        );
        let constants = format!(
            "package {package}; public class {CONSTANTS} {{ public static final String \
             VISIBLE = \"visible\", HIDDEN = \"hidden\", AFTER_DUE_DATE = \"after_due_date\", \
             AFTER_PUBLISHED = \"after_published\"; }}"
        );
        [(ANNOTATION, annotation), (CONSTANTS, constants)].map(|(name, text)| {
            JavaInput::helper(Source::from_text(&format!("{package}/{name}.java"), &text))
        })
    };
    packages.iter().flat_map(stand_in).collect()
}
