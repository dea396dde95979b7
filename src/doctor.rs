//! Finds out whether this machine can grade.

use crate::error::Result;
use crate::language::{BUILT_IN, Language};
use crate::rubric::Rubric;
use crate::sandbox::{Confinement, Sandbox, TestedPromise};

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
    let mut is_installed = true;
    for language in needed {
        is_installed &= look_for(language, &sandbox, "FAIL", &mut report);
    }
    for spec in BUILT_IN {
        if needed.iter().all(|language| language.name != spec.name) {
            look_for(&Language::new(spec), &sandbox, "no", &mut report);
        }
    }
    Ok(Health { report, is_ready: is_confined && is_installed })
}

fn look_for(
    language: &Language,
    sandbox: &Sandbox,
    label_if_absent: &str,
    report: &mut String,
) -> bool {
    let found = language.find_toolchain(sandbox);
    match &found {
        Ok(toolchain) => line(report, "ok", &language.name, &toolchain.version()),
        Err(error) => line(report, label_if_absent, &language.name, &error.to_string()),
    }
    found.is_ok()
}

fn prove(confinement: Confinement, report: &mut String) -> bool {
    let name = confinement.to_string();
    match Sandbox::choose(Some(confinement)).and_then(|sandbox| sandbox.test_promises()) {
        Ok(promises) => {
            for TestedPromise { promise, held } in &promises {
                line(report, if *held { "ok" } else { "FAIL" }, &name, &format!("code {promise}"));
            }
            promises.iter().all(|tested| tested.held)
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
