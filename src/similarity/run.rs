//! The steps of one run, in order.

use super::clusters::{self, CopyCluster};
use super::comparison::{ClassComparison, ComparisonSettings};
use super::entrants::{self, Entrant};
use super::evidence::PairEvidence;
use super::findings::CopyFindings;
use super::given::GivenCode;
use super::habits::Habits;
use super::reader::CodeReader;
use super::survey::{ClassSurvey, WorkExaminer};
use super::wrong_answers::WrongAnswers;
use super::{json, padding, page, summary};
use crate::error::{Error, Result};
use crate::ledger::SimilarityFolder;
use crate::lms::{self, RosterFile};
use crate::parallel;
use crate::rubric::Rubric;
use crate::sandbox::Confinement;
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Their pairs would fill gigabytes.
const MOST_FOR_ALL_PAIRS: usize = 5_000;
/// Beyond a pair's own cluster, a detail is still rare if one submission in so many has it.
const RARE_ONE_IN: usize = 50;

pub struct SimilarityRequest {
    pub class: PathBuf,
    pub out: PathBuf,
    /// `None` is the one that the folder was graded with, if any.
    pub roster: Option<PathBuf>,
    /// Beside the rubric's.
    pub starters: Vec<PathBuf>,
    pub archives: Vec<PathBuf>,
    pub all_pairs: bool,
    pub hides_names: bool,
    /// The id of the only student whose pairs the page shows.
    pub student: Option<String>,
    /// `None` is one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// For a tool that decodes an editor's own format.
    pub confinement: Option<Confinement>,
}

/// Writes the page and the JSON file, and returns a summary for the terminal.
pub fn run(rubric: &Rubric, request: &SimilarityRequest, notify: impl Fn(&str)) -> Result<String> {
    let jobs = request.jobs.unwrap_or_else(parallel::cores);
    let folder = SimilarityFolder::open(&request.out, &request.class)?;
    let roster = request.roster.clone().or_else(|| folder.kept_roster());
    let roster = roster.map(|path| RosterFile::read(&path)).transpose()?;
    let class = lms::read_class(&request.class, rubric, roster.as_ref())?;
    class.notices.iter().for_each(|notice| notify(notice));
    if let Some(notice) = lms::unassigned_notice(&class.unassigned) {
        notify(&notice);
    }
    let mut entrants = entrants::of_class(class.entries, "");
    let class_size = entrants.len();
    let student = request.student.as_deref().map(|id| find_student(&entrants, id)).transpose()?;

    let reader = CodeReader::new(&rubric.languages, request.confinement);
    let given = GivenCode::read(&reader, rubric, &request.starters, &notify)?;
    let wrong_answers = folder.results()?.map(|it| WrongAnswers::of(&it)).unwrap_or_default();
    let examiner = WorkExaminer { reader, given, wrong_answers };
    let mut survey = survey(&mut entrants, &examiner, rubric, request, jobs, &notify)?;

    let emptied = padding::remove(&mut survey.profiles);
    let (languages, all_pairs) = (rubric.languages.len(), request.all_pairs);
    let settings = ComparisonSettings { class_size, languages, all_pairs, jobs };
    let profiles = std::mem::take(&mut survey.profiles);
    let comparison = ClassComparison::new(profiles, &examiner.given, &settings)?;
    let leading = comparison.leading_pairs(student);
    let clusters = clusters::find(&comparison, &leading);

    let languages: Vec<_> = rubric.languages.iter().map(|it| it.name.as_str()).collect();
    let to_show = clusters::pairs_to_show(&comparison, &leading, &clusters, student);
    let shown = parallel::map(&to_show, jobs, |(): &mut (), pair| {
        let [a, b] = pair.ends();
        let mut works = [examiner.examine(&entrants[a])?, examiner.examine(&entrants[b])?];
        padding::mark(&mut works[0].code, &emptied[a]);
        padding::mark(&mut works[1].code, &emptied[b]);
        let rarity = (&survey.habits, most_holders(a, &clusters, entrants.len()));
        Ok(PairEvidence::gather(*pair, works.each_ref(), &languages, rarity))
    })?;

    let findings = CopyFindings {
        title: rubric.title.clone(),
        given_files: examiner.given.files.len(),
        summaries: survey.summaries,
        entrants,
        comparison,
        clusters,
        shown,
    };
    let aliases = page::aliases(&findings);
    let options = page::PageOptions { hides_names: request.hides_names, student, jobs };
    folder
        .save(&page::render(&findings, &aliases, &options)?, &json::render(&findings, &aliases)?)?;
    if request.hides_names {
        notify(
            "Names are hidden as far as they can be recognised. Read the page before you pass it on.",
        );
    }
    Ok(summary::render(&findings))
}

/// Reads the class, and then adds the archives to it and reads those.
fn survey(
    entrants: &mut Vec<Entrant>,
    examiner: &WorkExaminer,
    rubric: &Rubric,
    request: &SimilarityRequest,
    jobs: NonZeroUsize,
    notify: impl Fn(&str),
) -> Result<ClassSurvey> {
    let check_size = |submissions: usize| {
        if request.all_pairs && submissions > MOST_FOR_ALL_PAIRS {
            return Err(Error::usage(format_args!(
                "--all-pairs is limited to {MOST_FOR_ALL_PAIRS} submissions, and there are {submissions}"
            )));
        }
        Ok(())
    };
    check_size(entrants.len())?;
    let mut survey = ClassSurvey::default();
    survey.habits.add_given(&Habits::of(&examiner.given.files));
    survey.extend(entrants, examiner, jobs)?;
    if !survey.summaries.iter().any(|it| it.has_source() || !it.unread.is_empty()) {
        let names: Vec<_> = rubric.languages.iter().map(|it| it.name.as_str()).collect();
        return Err(Error::usage(format_args!(
            "no submission in {} has source in {}. Check the folder, or name the language with --language",
            request.class.display(),
            names.join(" or ")
        )));
    }
    let modules = survey.usual_modules();
    for path in &request.archives {
        notify(&entrants::add_archive(entrants, path, rubric, &modules)?);
    }
    check_size(entrants.len())?;
    let class_size = survey.profiles.len();
    survey.extend(entrants, examiner, jobs)?;
    for position in survey.outsized_after(class_size) {
        notify(&format!(
            "warning: {} is far larger than this class's submissions, which hides a copy of a part \
             of it. If it holds several, give it an --archive of its own",
            entrants[position].id
        ));
    }
    Ok(survey)
}

fn find_student(entrants: &[Entrant], id: &str) -> Result<usize> {
    let is_theirs = |it: &Entrant| it.id == id || it.student.partners.iter().any(|it| it == id);
    let found = entrants.iter().position(is_theirs);
    found.ok_or_else(|| Error::usage(format_args!("no submission in the class has the id {id:?}")))
}

/// How many may have a detail for it to be rare. A whole cluster may, unless it is much of the class.
fn most_holders(member: usize, clusters: &[CopyCluster], submissions: usize) -> usize {
    let cluster = clusters.iter().find(|it| it.members.binary_search(&member).is_ok());
    let size = cluster.map_or(0, |cluster| cluster.members.len());
    size.min(submissions / 2).max(2) + submissions / RARE_ONE_IN
}
