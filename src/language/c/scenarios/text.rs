//! Writes the C file that holds a set of scripts. `driver/steps.h` has the macros that it uses.

use super::arrangement::Arrangement;
use super::complaints::Culprit;
use super::pieces::{PieceRole, RENAMED};
use crate::language::c_family::tokens::free_names;
use crate::language::shared::scripts::{ScriptPlace, ScriptSet, ScriptWriter};
use crate::language::shared::{Edits, Workspace};
use std::collections::BTreeMap;

/// With any of these a step would run on, and give a value that means nothing. The first can
/// be forgiven.
const FATAL_WARNINGS: [&str; 4] = [
    "incompatible-pointer-types",
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
];

#[derive(Default)]
pub struct ScenarioUnit {
    pub writer: ScriptWriter,
    /// The position of the preamble's piece that each of its lines is from.
    pieces: BTreeMap<u32, usize>,
    lines: u32,
}

impl ScenarioUnit {
    pub fn write(set: &ScriptSet, arrangement: &Arrangement, workspace: &Workspace) -> Self {
        let mut unit = Self::default();
        for file in &arrangement.read_in {
            unit.add(None, &format!("#include \"{}\"", workspace.files[*file].path));
        }
        for header in &arrangement.standard_headers {
            unit.add(None, &format!("#include <{header}>"));
        }
        let fatal = &FATAL_WARNINGS[usize::from(arrangement.forgives_pointers)..];
        let strict = pragmas(fatal, "error");
        unit.add(None, &strict);
        for (at, piece) in arrangement.kept() {
            if let PieceRole::Include(..) = piece.role {
                // The student's own code is held to no more than it was in its unit.
                unit.add(None, &pragmas(&FATAL_WARNINGS, "ignored"));
                unit.add(Some(at), piece.text);
                unit.add(None, &strict);
            } else {
                unit.add(Some(at), &with_own_names(piece.text, arrangement));
            }
        }
        // Or else a call whose result is not used might never be made.
        unit.writer.add("#pragma GCC optimize (\"O0\")");
        let mut choices = String::new();
        for &(script, code) in &set.scripts {
            unit.writer.add(&format!("static void fairmark_script_{script}(void) {{"));
            for (step, written) in code.steps.iter().enumerate() {
                let code = with_own_names(written.without_last_comment(), arrangement);
                let lines = if written.is_expression() {
                    format!("FAIRMARK_BEGIN FAIRMARK_VALUE({code})")
                } else {
                    format!("FAIRMARK_BEGIN\n{code}\n; FAIRMARK_END")
                };
                unit.writer.add_step(ScriptPlace { script, step }, &lines);
            }
            unit.writer.add("}");
            choices += &format!("if (fairmark_at == {script}) fairmark_script_{script}();\n");
        }
        unit.writer.add(&format!("FAIRMARK_SCENARIO(fairmark_at) {{\n{choices}}}"));
        unit
    }

    pub fn culprit_at(&self, line: u32) -> Option<Culprit> {
        let piece = self.pieces.get(&line).copied().map(Culprit::Piece);
        self.writer.place_of(line).map(Culprit::Step).or(piece)
    }

    fn add(&mut self, piece: Option<usize>, lines: &str) {
        for _ in lines.lines() {
            self.lines += 1;
            self.pieces.extend(piece.map(|piece| (self.lines, piece)));
        }
        self.writer.add(lines);
    }
}

fn pragmas(warnings: &[&str], level: &str) -> String {
    warnings.iter().map(|name| format!("#pragma GCC diagnostic {level} \"-W{name}\"\n")).collect()
}

fn with_own_names(code: &str, arrangement: &Arrangement) -> String {
    let mut edits = Edits::default();
    for name in free_names(code).iter().filter(|name| arrangement.renamed.contains(name.text)) {
        edits.insert(name.start, RENAMED);
    }
    edits.apply(code)
}
