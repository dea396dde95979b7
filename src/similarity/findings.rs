//! All that one run found, for the page, the JSON file and the terminal to tell alike.

use super::clusters::CopyCluster;
use super::comparison::ClassComparison;
use super::entrants::Entrant;
use super::evidence::PairEvidence;
use super::spread::LEAST_WORKS;
use super::survey::WorkSummary;
use super::works::LEAST_TO_TELL;
use crate::text::count;
use serde::Serialize;

pub struct CopyFindings {
    pub title: String,
    pub entrants: Vec<Entrant>,
    /// One for each entrant.
    pub summaries: Vec<WorkSummary>,
    pub comparison: ClassComparison,
    pub clusters: Vec<CopyCluster>,
    pub shown: Vec<PairEvidence>,
    /// How many files of the course's were set aside.
    pub given_files: usize,
}

/// A reason to trust the scores less.
#[derive(Serialize)]
pub struct ScoreCaution {
    pub kind: &'static str,
    pub text: String,
}

impl CopyFindings {
    pub fn class(&self) -> std::ops::Range<usize> {
        0..self.comparison.class_size
    }

    /// How many of the class had code of their own.
    pub fn compared(&self) -> usize {
        self.class().filter(|&entrant| self.comparison.size(entrant) > 0).count()
    }

    pub fn cautions(&self) -> Vec<ScoreCaution> {
        let comparison = &self.comparison;
        let mut cautions = Vec::new();
        let mut add = |kind, text| cautions.push(ScoreCaution { kind, text });
        let short = self.class().filter(|&entrant| comparison.is_short(entrant)).count();
        if short > 0 {
            add(
                "too-short",
                format!(
                    "Too short to tell: {short} of {}, with under {LEAST_TO_TELL} tokens of their own. \
                 Honest students often write so little alike, so those pairs never stand out.",
                    count(self.compared(), "submission")
                ),
            );
        }
        if comparison.is_uniform() {
            add(
                "too-uniform",
                format!(
                    "Too uniform to tell: {:.0}% of the code is common to most of the class. Either \
                 the task leaves little choice, or starter code was not set aside, or much of the \
                 class drew on one source. A high score alone shows little here.",
                    comparison.uniformity * 100.0
                ),
            );
        }
        if comparison.is_too_small() {
            add(
                "too-few",
                format!(
                    "Too few to tell what is usual: there are fewer than {LEAST_WORKS} different \
                 submissions, with near copies counted once. An earlier class, given with --archive, would help."
                ),
            );
        }
        cautions
    }

    /// Each thing that was not compared, with whose it is.
    pub fn omissions(&self) -> Vec<(usize, String)> {
        let mut omissions = Vec::new();
        for (entrant, summary) in self.summaries.iter().enumerate() {
            omissions.extend(summary.unread.iter().map(|why| (entrant, why.clone())));
            if self.comparison.size(entrant) == 0 && summary.unread.is_empty() {
                let why = match summary.has_source() {
                    true => "It has no code of its own.",
                    false => "It has no source in the languages that were compared.",
                };
                omissions.push((entrant, why.to_owned()));
            }
        }
        omissions
    }
}
