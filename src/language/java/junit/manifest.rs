//! What `driver/Suite.java` is told of a compiled suite.

use super::arrangement::is_of_suite;
use super::declarations::{classes_in, full_name};
use super::frameworks::SHARED_PACKAGES;
use super::losses::{LossReason, Losses};
use crate::file_name::FileName;
use crate::language::java::inputs::JavaInput;
use crate::language::suite::TestSuite;
use crate::observation::Outcome;
use crate::text;
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};

const SETTINGS_FILE: &str = "junit-platform.properties";

/// `inputs` are as they were compiled, to helpers' classes of these `names`.
pub fn write(
    suite: &TestSuite,
    (inputs, names): (&[JavaInput], &[String]),
    losses: &Losses,
    runners: &[String],
) -> Json {
    let files: Vec<&JavaInput> = inputs.iter().filter(|input| is_of_suite(input)).collect();
    let mut namesakes = BTreeMap::<&str, usize>::new();
    for class in files.iter().flat_map(|file| file.classes()) {
        *namesakes.entry(class).or_default() += 1;
    }
    let (mut keys, mut owners) = (BTreeMap::new(), BTreeMap::new());
    let (mut lines, mut overloaded) = (BTreeMap::new(), BTreeSet::new());
    for (position, file) in files.iter().enumerate() {
        for class in file.classes() {
            // The package that it was written in, since the one that it has may be the student's.
            let is_alone = namesakes.get(&**class) == Some(&1);
            let key = if is_alone { class.clone() } else { full_name(&file.source.text, class) };
            let name = full_name(&file.file.text, class);
            let is_others =
                |input: &JavaInput| !is_of_suite(input) && input.classes().contains(class);
            if suite.is_students && inputs.iter().any(is_others) {
                continue;
            }
            owners.insert(name.clone(), json!({ "key": key, "file": position }));
            keys.insert(name, key);
        }
        for class in classes_in(&file.source.text) {
            let Some(key) = keys.get(&full_name(&file.file.text, &class.names[0])) else {
                continue;
            };
            for (method, line) in &class.methods {
                let key = joined(key, class.names[1..].iter().chain([method]));
                if lines.insert(key.clone(), *line).is_some() {
                    overloaded.insert(key);
                }
            }
        }
    }
    let is_named = |name: &&String| {
        let is_local = name.split('$').any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
        !is_local && name.split('$').next().is_some_and(|outer| owners.contains_key(outer))
    };
    let classes: BTreeSet<&String> = names.iter().filter(is_named).collect();
    let set_aside = losses.parts.iter().filter_map(|part| {
        let key = joined(keys.get(&part.owner)?, part.path.iter());
        Some(json!({ "key": key, "reason": part.reason, "has_tests": part.has_tests }))
    });
    let settings = suite.data.iter().find(|it| FileName::new(&it.name).name() == SETTINGS_FILE);
    json!({
        "runners": runners,
        "classes": classes,
        "owners": owners,
        "texts": files.iter().map(|file| &file.source.text).collect::<Vec<_>>(),
        "lines": lines,
        "overloaded": overloaded,
        "set_aside": set_aside.collect::<Vec<_>>(),
        "broken_classes": losses.broken_classes,
        "reasons": losses.reasons.iter().map(report_of).collect::<Vec<_>>(),
        "settings": settings.map(|file| text::decode(&file.bytes).text).unwrap_or_default(),
        "data": suite.data.iter().map(|file| &file.name).collect::<Vec<_>>(),
        "shared_packages": SHARED_PACKAGES,
    })
}

fn joined<'a>(first: &str, rest: impl Iterator<Item = &'a String>) -> String {
    rest.fold(first.to_owned(), |key, part| format!("{key}::{part}"))
}

/// The fields of a blocked test's report, each after a comma.
fn report_of(reason: &LossReason) -> String {
    let mut report = json!(Outcome::Blocked(reason.obstacle.clone()));
    if let Some(shown) = &reason.shown {
        report["shown"] = json!(shown);
    }
    let report = report.to_string();
    format!(",{}", &report[1..report.len() - 1])
}
