//! Java, through a real JDK.
//!
//! One warm compiler serves the class. Its output is rewritten here to count steps and follow
//! calls, and each submission then runs in a JVM of its own.

mod build;
mod bundle;
mod bytecode;
mod compiler;
mod facts;
mod jdk;
mod mending;
mod naming;
mod outline;
mod signature;
mod syntax;

use crate::error::Result;
use crate::language::spec::{Capability, FailureRules, Language, LanguageSpec, SystemPackage};
use crate::language::toolchain::Toolchain;
use crate::sandbox::Sandbox;
use crate::value::Conventions;

pub static SPEC: LanguageSpec = LanguageSpec {
    name: "java",
    extensions: &["java"],
    capabilities: &[
        Capability::Calls,
        Capability::WatchRecursion,
        Capability::CountSteps,
        Capability::ReadSyntax,
    ],
    least_memory_mb: 32,
    conventions: Conventions {
        spell_function: naming::camel_case,
        exit_function: "System.exit",
        ..Conventions::PLAIN
    },
    outline: |source| outline::outline(&source.text),
    syntax: Some(&syntax::SYNTAX),
    find_toolchain,
    failures: FailureRules::PLAIN,
    packages: &[SystemPackage { program: "javac", packages: &["openjdk-17-jdk-headless"] }],
    template: Some(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/src/language/java/template")),
};

fn find_toolchain(language: &Language, sandbox: &Sandbox) -> Result<Box<dyn Toolchain>> {
    let flags = language.flags.clone().unwrap_or_default();
    Ok(Box::new(build::JavaTools::new(jdk::Jdk::find()?, flags, sandbox)))
}
