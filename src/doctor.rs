//! Finds out whether this machine can grade.

use crate::error::Result;
use crate::language::{BUILT_IN, language_for};
use crate::rubric::{LanguageChoice, Rubric};
use crate::sandbox::{Confinement, Sandbox};

pub struct Health {
    pub report: String,
    /// Some confinement holds, and the rubric's languages are all installed.
    pub is_ready: bool,
}

pub fn examine(rubric: Option<&Rubric>, forced: Option<Confinement>) -> Result<Health> {
    let mut report = "Confinement\n".to_owned();
    let mut is_confined = forced == Some(Confinement::None) || !cfg!(target_os = "linux");
    for confinement in [Confinement::Bubblewrap, Confinement::Landlock] {
        if forced.is_none_or(|forced| forced == confinement) {
            is_confined |= prove(confinement, &mut report);
        }
    }

    report += "\nLanguages\n";
    let sandbox = Sandbox::choose(Some(Confinement::None))?;
    let needed = rubric.map_or(&[][..], |rubric| &rubric.languages);
    let others =
        BUILT_IN.into_iter().filter(|name| needed.iter().all(|choice| choice.name != *name));
    let others = others.map(|name| LanguageChoice { name: name.to_owned(), ..Default::default() });
    let mut is_installed = true;
    for (position, choice) in needed.iter().cloned().chain(others).enumerate() {
        let Some(language) = language_for(&choice) else { continue };
        match language.toolchain(&choice, &sandbox) {
            Ok(toolchain) => line(&mut report, "ok", &choice.name, &toolchain.version()),
            Err(error) => {
                is_installed &= position >= needed.len();
                line(
                    &mut report,
                    if position < needed.len() { "FAIL" } else { "no" },
                    &choice.name,
                    &error.to_string(),
                );
            }
        }
    }
    Ok(Health { report, is_ready: is_confined && is_installed })
}

fn prove(confinement: Confinement, report: &mut String) -> bool {
    let name = confinement.to_string();
    match Sandbox::choose(Some(confinement)).and_then(|sandbox| sandbox.self_test()) {
        Ok(promises) => {
            for (promise, held) in &promises {
                line(report, if *held { "ok" } else { "FAIL" }, &name, &format!("code {promise}"));
            }
            promises.iter().all(|(_, held)| *held)
        }
        Err(error) => {
            line(report, "no", &name, &error.to_string());
            false
        }
    }
}

fn line(report: &mut String, label: &str, name: &str, text: &str) {
    *report +=
        &format!("  {label:<5} {name:<11} {}\n", text.replace('\n', &format!("\n{:20}", "")));
}
