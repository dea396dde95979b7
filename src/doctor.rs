//! Finds out whether this machine can grade: which confinements hold, and which languages are
//! installed. [`examine`] gathers the facts, and only `Display` puts them in words.

use crate::error::{Error, Result};
use crate::files;
use crate::language::{BUILT_IN, Language};
use crate::rubric::{self, Rubric};
use crate::sandbox::{Confinement, Sandbox, TestedPromise};
use std::fmt::{self, Display};

pub struct MachineHealth {
    /// False where the user has asked for none, or the system has none to offer.
    needs_confinement: bool,
    confinements: Vec<ConfinementHealth>,
    /// The rubric's own come first.
    languages: Vec<ToolHealth>,
    frameworks: Vec<ToolHealth>,
}

struct ConfinementHealth {
    confinement: Confinement,
    /// The error says why it cannot be used here at all.
    promises: Result<Vec<TestedPromise>>,
}

struct ToolHealth {
    name: String,
    is_in_rubric: bool,
    /// The error says how to install it.
    version: Result<String>,
}

/// With a `forced` confinement, no other is tested.
pub fn examine(rubric: Option<&Rubric>, forced: Option<Confinement>) -> Result<MachineHealth> {
    let mut confinements = Vec::new();
    for confinement in [Confinement::Bubblewrap, Confinement::Landlock] {
        if forced.is_none() || forced == Some(confinement) {
            confinements.push(ConfinementHealth { confinement, promises: test(confinement) });
        }
    }
    Ok(MachineHealth {
        needs_confinement: cfg!(target_os = "linux") && forced != Some(Confinement::None),
        confinements,
        languages: examine_languages(rubric)?,
        frameworks: examine_frameworks(rubric),
    })
}

fn test(confinement: Confinement) -> Result<Vec<TestedPromise>> {
    Sandbox::choose(Some(confinement))?.test_promises()
}

fn examine_languages(rubric: Option<&Rubric>) -> Result<Vec<ToolHealth>> {
    // Only the toolchains are run, so a machine with no confinement still hears what it has.
    let sandbox = Sandbox::choose(Some(Confinement::None))?;
    let mut found = Vec::new();
    if let Some(rubric) = rubric {
        for language in &rubric.languages {
            let version = version_of(language, &sandbox);
            found.push(ToolHealth { name: language.name.clone(), is_in_rubric: true, version });
        }
    }
    for spec in BUILT_IN {
        if !found.iter().any(|language| language.name == spec.name) {
            let version = version_of(&Language::new(spec), &sandbox);
            found.push(ToolHealth { name: spec.name.to_owned(), is_in_rubric: false, version });
        }
    }
    Ok(found)
}

fn examine_frameworks(rubric: Option<&Rubric>) -> Vec<ToolHealth> {
    let needed = rubric.map(rubric::framework_packages).unwrap_or_default();
    let problems = rubric.iter().flat_map(|rubric| &rubric.problems);
    let provided: Vec<_> = problems.flat_map(|problem| &problem.target.provided).collect();
    let mut found = Vec::new();
    for spec in BUILT_IN {
        // A course may bring a framework of its own.
        let mut endings = spec.library_extensions.iter();
        let has_libraries =
            endings.any(|it| provided.iter().any(|own| files::has_ending(&own.path, it)));
        for framework in spec.suites.iter().flat_map(|rules| rules.frameworks) {
            let remedy = format!(
                "On Debian or Ubuntu, `sudo apt-get install {}` installs it.",
                framework.package
            );
            found.push(ToolHealth {
                name: framework.name.to_owned(),
                is_in_rubric: needed.contains(framework.package) && !has_libraries,
                version: if (framework.is_installed)() {
                    Ok("installed".to_owned())
                } else {
                    Err(Error::toolchain(remedy))
                },
            });
        }
    }
    found
}

fn version_of(language: &Language, sandbox: &Sandbox) -> Result<String> {
    Ok(language.find_toolchain(sandbox)?.version())
}

impl MachineHealth {
    /// Fails unless some confinement holds, and the rubric's languages and frameworks are all installed.
    pub fn check_ready(&self) -> Result<()> {
        let is_confined = self.confinements.iter().any(ConfinementHealth::holds);
        let lacks_tool =
            self.languages.iter().chain(&self.frameworks).any(ToolHealth::stops_grading);
        if lacks_tool || (self.needs_confinement && !is_confined) {
            return Err(Error::toolchain("something that grading needs is missing; see above"));
        }
        Ok(())
    }
}

impl ConfinementHealth {
    fn holds(&self) -> bool {
        match &self.promises {
            Ok(promises) => promises.iter().all(|tested| tested.held),
            Err(_) => false,
        }
    }
}

impl ToolHealth {
    fn stops_grading(&self) -> bool {
        self.is_in_rubric && self.version.is_err()
    }
}

impl Display for MachineHealth {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Confinement")?;
        for ConfinementHealth { confinement, promises } in &self.confinements {
            let name = confinement.to_string();
            match promises {
                Ok(promises) => {
                    for TestedPromise { promise, held } in promises {
                        let label = if *held { "ok" } else { "FAIL" };
                        write_row(f, label, &name, format!("code {promise}"))?;
                    }
                }
                Err(error) => write_row(f, "no", &name, error)?,
            }
        }
        for (heading, tools) in
            [("Languages", &self.languages), ("Test frameworks", &self.frameworks)]
        {
            writeln!(f, "\n{heading}")?;
            for ToolHealth { name, is_in_rubric, version } in tools {
                match version {
                    Ok(version) => write_row(f, "ok", name, version)?,
                    Err(error) if *is_in_rubric => write_row(f, "FAIL", name, error)?,
                    Err(error) => write_row(f, "no", name, error)?,
                }
            }
        }
        Ok(())
    }
}

/// The later lines of `text` stay in its column.
fn write_row(f: &mut fmt::Formatter, label: &str, name: &str, text: impl Display) -> fmt::Result {
    let text = text.to_string().replace('\n', &format!("\n{:20}", ""));
    writeln!(f, "  {label:<5} {name:<11} {text}")
}
