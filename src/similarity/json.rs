//! `similarity.json`. This is a stored format: a field may be added but never renamed.

use super::findings::{CopyFindings, ScoreCaution};
use super::habits::TellingDetail;
use super::ranking::{FULL_SCORE, ScoredPair};
use crate::error::{Context, Result};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::io::Write;

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct SimilarityHead<'a> {
    format: u32,
    stands_out_from: f64,
    median: Option<f64>,
    cautions: Vec<ScoreCaution>,
    submissions: Vec<SubmissionEntry<'a>>,
    clusters: Vec<ClusterEntry<'a>>,
}

#[derive(Serialize)]
struct SubmissionEntry<'a> {
    id: &'a str,
    /// What the page calls it when names are hidden.
    alias: &'a str,
    archive: bool,
    partners: &'a [String],
    tokens: usize,
    too_short: bool,
    closest: Option<f64>,
    not_compared: Vec<String>,
}

#[derive(Serialize)]
struct ClusterEntry<'a> {
    members: Vec<&'a str>,
    score: f64,
}

#[derive(Serialize)]
struct PairEntry<'a> {
    a: &'a str,
    b: &'a str,
    score: f64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stands_out: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    too_short: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<&'a [TellingDetail]>,
}

fn fraction(score: u16) -> f64 {
    f64::from(score) / f64::from(FULL_SCORE)
}

/// A pair to a line, since there may be millions.
pub fn render(findings: &CopyFindings, aliases: &[String]) -> Result<Vec<u8>> {
    write(findings, aliases).or_fault("cannot describe the pairs")
}

fn write(findings: &CopyFindings, aliases: &[String]) -> std::io::Result<Vec<u8>> {
    let CopyFindings { entrants, comparison, shown, .. } = findings;
    let mut json = serde_json::to_vec_pretty(&head(findings, aliases))?;
    json.truncate(json.len() - "\n}".len());
    write!(json, ",\n  \"pairs\": [")?;
    let details: HashMap<_, _> = shown.iter().map(|it| (it.pair.ends(), &it.details[..])).collect();
    let entry = |pair: &ScoredPair| PairEntry {
        a: &entrants[pair.a as usize].id,
        b: &entrants[pair.b as usize].id,
        score: fraction(pair.score),
        stands_out: comparison.stands_out(pair),
        too_short: comparison.is_too_short(pair),
        details: details.get(&pair.ends()).copied(),
    };
    for (position, pair) in comparison.listed_pairs().iter().enumerate() {
        write!(json, "{}\n    ", if position == 0 { "" } else { "," })?;
        serde_json::to_writer(&mut json, &entry(pair))?;
    }
    write!(json, "\n  ]\n}}\n")?;
    Ok(json)
}

fn head<'a>(findings: &'a CopyFindings, aliases: &'a [String]) -> SimilarityHead<'a> {
    let CopyFindings { entrants, comparison, clusters, .. } = findings;
    let mut omissions = BTreeMap::<_, Vec<_>>::new();
    for (entrant, why) in findings.omissions() {
        omissions.entry(entrant).or_default().push(why);
    }
    let submissions = entrants.iter().enumerate().map(|(position, entrant)| SubmissionEntry {
        id: &entrant.id,
        alias: &aliases[position],
        archive: position >= comparison.class_size,
        partners: &entrant.student.partners,
        tokens: comparison.size(position),
        too_short: comparison.is_short(position),
        closest: comparison.closest_score(position).map(fraction),
        not_compared: omissions.remove(&position).unwrap_or_default(),
    });
    let clusters = clusters.iter().map(|cluster| ClusterEntry {
        members: cluster.members.iter().map(|&member| &*entrants[member].id).collect(),
        score: fraction(cluster.links[0].score),
    });
    SimilarityHead {
        format: FORMAT,
        stands_out_from: fraction(comparison.spread.bar),
        median: comparison.spread.median.map(fraction),
        cautions: findings.cautions(),
        submissions: submissions.collect(),
        clusters: clusters.collect(),
    }
}
