//! Puts a result's lines in a notebook's own terms. Until here, lines count in its whole text.

use crate::file_name::FileName;
use crate::language::{CellMap, Listing};
use crate::results::{
    Deduction, Evidence, Failure, Flag, Location, ProblemResult, SubmissionResult,
};
use crate::text::SafeText;

struct Notebook<'a> {
    path: &'a str,
    shown: SafeText,
    cells: CellMap,
}

pub fn name_cells(result: &mut SubmissionResult, listings: &[Listing]) {
    for Listing { path, text, .. } in listings {
        let cells = CellMap::of(path, text);
        if !cells.is_empty() {
            let notebook = Notebook { path, shown: FileName::new(path).shown(), cells };
            let settled = result.settled.iter_mut().map(|settled| &mut settled.flag);
            notebook.in_findings(result.flags.iter_mut().chain(settled), &mut [], &mut []);
            result.problems.iter_mut().for_each(|problem| notebook.in_problem(problem));
        }
    }
}

impl Notebook<'_> {
    fn in_problem(&self, problem: &mut ProblemResult) {
        let settled = problem.settled.iter_mut().map(|settled| &mut settled.flag);
        let flags = problem.flags.iter_mut().chain(settled);
        self.in_findings(flags, &mut problem.deductions, &mut problem.evidence);
        if let Some(own) = &mut problem.visible {
            self.in_findings(own.flags.iter_mut(), &mut own.deductions, &mut own.evidence);
        }
        let failures = problem.groups.iter_mut().flat_map(|group| &mut group.failures);
        for Failure { message, advice, at, .. } in failures.chain(&mut problem.minimal_failure) {
            self.in_remark(message, at);
            advice.iter_mut().for_each(|advice| self.in_remark(advice, &mut []));
        }
        for excerpt in problem.manual.iter_mut().flat_map(|manual| &mut manual.excerpts) {
            self.in_place(&mut excerpt.at);
            excerpt.result.iter_mut().for_each(|result| self.in_remark(result, &mut []));
        }
    }

    fn in_findings<'a>(
        &self,
        flags: impl Iterator<Item = &'a mut Flag>,
        deductions: &mut [Deduction],
        evidence: &mut [Evidence],
    ) {
        flags.for_each(|own| self.in_remark(&mut own.reason, &mut own.at));
        deductions.iter_mut().for_each(|own| self.in_remark(&mut own.reason, &mut own.at));
        evidence.iter_mut().for_each(|own| self.in_remark(&mut own.reason, &mut own.at));
    }

    fn in_remark(&self, text: &mut SafeText, places: &mut [Location]) {
        places.iter_mut().for_each(|place| self.in_place(place));
        let opening = format!("{}:", self.shown);
        let mut pieces = text.split(&opening);
        let mut reworded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            // `old/lab.ipynb` ends as `lab.ipynb` does.
            let is_whole_name =
                !reworded.ends_with(|c: char| c.is_alphanumeric() || "/_-".contains(c));
            reworded += &match piece[..piece.len() - rest.len()].parse() {
                Ok(line) if is_whole_name => format!("{}{rest}", self.cells.place(self.path, line)),
                _ => format!("{opening}{piece}"),
            };
        }
        *text = reworded.into();
    }

    fn in_place(&self, place: &mut Location) {
        if place.file == self.shown {
            place.cell = self.cells.cell_line(place.line);
        }
    }
}
