//! Sheets made from the results alone, where there is no gradebook to fill in.

use super::cells::{inert, number};
use super::{Decimal, Export, Request, Target};
use crate::error::{Context, Error, Result};
use crate::intake::Origin;
use crate::intake::sheet::Sheet;
use crate::points::Points;
use crate::report::summary::status_name;
use crate::results::Results;
use crate::text::count;

/// One row a student, one column a problem.
pub fn table(results: &Results, request: &Request) -> Result<Export> {
    if !request.headings().is_empty() {
        return Err(Error::usage("columns can be chosen only in a --gradebook"));
    }
    let decimal = request.decimal.unwrap_or(Decimal::Point);
    let show =
        |points: Option<Points>| points.map_or(String::new(), |points| number(points, decimal));
    let fullest = results.submissions.iter().max_by_key(|result| result.problems.len());
    let problems: Vec<_> =
        fullest.iter().flat_map(|result| &result.problems).map(|p| &p.id).collect();
    let own = ["id", "name", "email", "status", "score", "max", "late_penalty", "submitted_by"];
    let heading =
        |id: &&String| if own.contains(&id.as_str()) { format!("problem_{id}") } else { inert(id) };
    let mut rows =
        vec![own.map(str::to_owned).into_iter().chain(problems.iter().map(heading)).collect()];
    let mut marks = 0;
    for result in &results.submissions {
        let (student, mark) = (&result.student, request.mark(result));
        let score_of =
            |id: &&String| mark.and(result.problems.iter().find(|p| p.id == **id)?.score);
        let mut row = vec![inert(&result.id), text(&student.name), text(&student.email)];
        row.extend([
            status_name(result.status).to_owned(),
            show(mark),
            show(request.out_of.or(Some(result.max))),
        ]);
        row.extend([
            show(result.late.as_ref().map(|late| late.penalty)),
            text(&student.submitted_by),
        ]);
        row.extend(problems.iter().map(score_of).map(show));
        rows.push(row);
        marks += usize::from(mark.is_some());
    }
    let delimiter = if decimal == Decimal::Comma { b';' } else { b',' };
    let bytes = write(&rows, csv::WriterBuilder::new().delimiter(delimiter))?;
    Ok(Export { bytes, summary: count(marks, "mark"), notices: Vec::new() })
}

fn text(cell: &Option<String>) -> String {
    inert(cell.as_deref().unwrap_or_default())
}

/// The least that the LMS accepts, with a row for each mark to come. An empty cell would erase one.
pub fn sheet(
    results: &Results,
    origin: &Origin,
    request: &Request,
    notices: &mut Vec<String>,
) -> Result<Sheet> {
    let is_own = origin.layout == request.to.layout();
    let marked = results.submissions.iter().filter(|result| request.mark(result).is_some());
    let row = |cells: &[&str]| cells.iter().map(|&cell| cell.to_owned()).collect::<Vec<_>>();
    let title = inert(request.column.as_ref().unwrap_or(&results.title));
    let (mut rows, mut writer) = (Vec::new(), csv::WriterBuilder::new());
    match request.to {
        Target::Canvas if is_own => {
            rows.push(row(&["Student", "ID", "Section", &title]));
            rows.extend(marked.map(|r| row(&[&text(&r.student.name), &inert(&r.id), "", ""])));
        }
        Target::Canvas => {
            rows.push(row(&["Student", "ID", "SIS Login ID", "Section", &title]));
            rows.extend(marked.map(|r| row(&[&text(&r.student.name), "", &inert(&r.id), "", ""])));
            notices
                .push("The class did not come from Canvas, so ids are given as logins.".to_owned());
        }
        Target::Moodle if is_own => {
            rows.push(row(&[
                "Identifier",
                "Full name",
                "Grade",
                "Last modified (grade)",
                "Feedback comments",
            ]));
            rows[0].truncate(4 + usize::from(request.feedback_column.is_some()));
            rows.extend(marked.map(|r| {
                row(&[&format!("Participant {}", inert(&r.id)), &text(&r.student.name), "", "-"])
            }));
            notices.push("This sheet suits only an English Moodle without teams. Otherwise pass the grading worksheet as --gradebook.".to_owned());
        }
        Target::Sakai
            if is_own && marked.clone().all(|result| result.student.partners.is_empty()) =>
        {
            writer.quote_style(csv::QuoteStyle::Always);
            rows.extend([row(&[&title, "SCORE_GRADE_TYPE"]), row(&[""])]);
            rows.push(row(&["Display ID", "ID", "Last Name", "First Name", "grade"]));
            for result in marked {
                let (id, name) =
                    (inert(&result.id), result.student.name.as_deref().unwrap_or_default());
                let (last, first) = name.split_once(", ").unwrap_or((name, ""));
                rows.push(row(&[&id, &id, &inert(last), &inert(first), ""]));
            }
            notices.push("warning: the download had no grades.csv, so one was made. Sakai may clear the grades of students who are not in it; pass its own as --gradebook to keep them.".to_owned());
        }
        to => {
            let lms = to.layout().name();
            return Err(Error::usage(format!(
                "{lms} needs its own sheet of grades, and none was kept. Download it as CSV and pass it as --gradebook"
            )));
        }
    }
    if results.submissions.iter().all(|result| request.mark(result).is_none()) {
        return Err(Error::usage("there are no marks to export"));
    }
    Sheet::parse("the new sheet", &write(&rows, &mut writer)?, &[])
}

fn write(rows: &[Vec<String>], builder: &mut csv::WriterBuilder) -> Result<Vec<u8>> {
    let mut writer = builder.flexible(true).from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row)).or_fault("cannot write the sheet")?;
    writer.into_inner().or_fault("cannot write the sheet")
}
