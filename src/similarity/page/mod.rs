//! `similarity.html`. It has no script and needs no other file, so it can be mailed and printed.

mod names;
mod pair;

use super::findings::CopyFindings;
use super::ranking::{FULL_SCORE, shown_score};
use crate::error::{Context, Result};
use crate::parallel;
use crate::report::html::{environment, value};
use crate::report::names::KnownNames;
use include_dir::{Dir, include_dir};
use minijinja::{HtmlEscape, context};
use names::NameHider;
use pair::PairSection;
use serde::Serialize;
use std::num::NonZeroUsize;

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/similarity/page/assets");

const BANDS: usize = 20;
/// So many pairs also have both submissions in full.
const MOST_IN_FULL: usize = 25;

pub struct PageOptions {
    pub hides_names: bool,
    /// The page then names nobody but those in this student's pairs.
    pub student: Option<usize>,
    pub jobs: NonZeroUsize,
}

#[derive(Serialize)]
struct PairCard {
    /// As HTML.
    names: [String; 2],
    score: String,
    percent: u16,
    stands_out: bool,
    is_too_short: bool,
    cluster: Option<usize>,
    cluster_size: usize,
    tokens: [usize; 2],
    evidence: PairSection,
}

#[derive(Serialize)]
struct ClusterRow {
    /// As HTML.
    names: Vec<String>,
    highest: String,
    lowest: String,
    /// The numbers of its pairs on the page.
    pairs: Vec<usize>,
}

#[derive(Default, Clone, Serialize)]
struct ClosenessBand {
    ordinary: usize,
    standing_out: usize,
}

/// What each entrant is called when names are hidden. They are numbered as the page meets them,
/// since a place in the roster would give a name away.
pub fn aliases(findings: &CopyFindings) -> Vec<String> {
    let in_pairs = findings.shown.iter().flat_map(|evidence| evidence.pair.ends());
    let in_clusters = findings.clusters.iter().flat_map(|cluster| cluster.members.clone());
    let omitted = findings.omissions().into_iter().map(|(entrant, _)| entrant);
    let mut aliases = vec![String::new(); findings.entrants.len()];
    let mut counts = [0, 0];
    for entrant in in_pairs.chain(in_clusters).chain(omitted).chain(0..aliases.len()) {
        if aliases[entrant].is_empty() {
            let kind = usize::from(!findings.class().contains(&entrant));
            counts[kind] += 1;
            aliases[entrant] = format!("{} {}", ["Student", "Archive"][kind], counts[kind]);
        }
    }
    aliases
}

pub fn render(
    findings: &CopyFindings,
    aliases: &[String],
    options: &PageOptions,
) -> Result<String> {
    let CopyFindings { comparison, clusters, shown, .. } = findings;
    let omissions = findings.omissions();
    let omissions: Vec<_> =
        omissions.iter().filter(|(at, _)| options.student.is_none_or(|it| it == *at)).collect();
    let mut class = KnownNames::default();
    findings.entrants.iter().flat_map(|it| &it.known_as).for_each(|name| class.add_other(name));
    let hider_for = |entrants: &[usize]| {
        let mut own = KnownNames::default();
        let names = entrants.iter().flat_map(|&entrant| &findings.entrants[entrant].known_as);
        names.for_each(|name| own.add_with_parts(name));
        NameHider { own, class: &class, is_for_good: options.hides_names }
    };
    let name =
        |entrant: usize| hider_for(&[]).either(&full_name(findings, entrant), &aliases[entrant]);

    let numbered: Vec<_> = shown.iter().enumerate().collect();
    let cards = parallel::map(&numbered, options.jobs, |(): &mut (), &(position, evidence)| {
        let (pair, ends) = (&evidence.pair, evidence.pair.ends());
        let stands_out = comparison.stands_out(pair);
        let cluster = clusters.iter().position(|it| stands_out && it.members.contains(&ends[0]));
        let mut hider = hider_for(&ends);
        evidence.sides.iter().flat_map(|side| &side.files).for_each(|it| hider.add_authors(it));
        Ok(PairCard {
            names: ends.map(name),
            score: shown_score(pair.score),
            percent: pair.score / 100,
            stands_out,
            is_too_short: comparison.is_too_short(pair),
            cluster,
            cluster_size: cluster.map_or(0, |cluster| clusters[cluster].members.len()),
            tokens: ends.map(|end| comparison.size(end)),
            evidence: PairSection::draw(evidence, &hider, position < MOST_IN_FULL),
        })
    })?;
    let listed = clusters.iter().enumerate().filter(|_| options.student.is_none());
    let cluster_rows = listed.map(|(position, cluster)| ClusterRow {
        names: cluster.members.iter().map(|&member| name(member)).collect(),
        highest: shown_score(cluster.links[0].score),
        lowest: shown_score(cluster.links[cluster.links.len() - 1].score),
        pairs: (1..=cards.len()).filter(|it| cards[it - 1].cluster == Some(position)).collect(),
    });
    let omissions = omissions
        .iter()
        .map(|(entrant, why)| (name(*entrant), hider_for(&[*entrant]).in_text(why)));
    let bands = bands(findings);
    let context = context! {
        title => &findings.title,
        hides_names => options.hides_names,
        compared => findings.compared(),
        archived => comparison.compared() - findings.compared(),
        graded => findings.class().filter(|&it| findings.summaries[it].is_graded).count(),
        given_files => findings.given_files,
        median => comparison.spread.median.map(shown_score),
        top_hundredth => comparison.spread.top_hundredth.map(shown_score),
        bar => shown_score(comparison.spread.bar),
        standing_out => bands.iter().map(|band| band.standing_out).sum::<usize>(),
        tallest => bands.iter().map(|band| band.ordinary + band.standing_out).max(),
        bands => value(&bands),
        cautions => value(findings.cautions()),
        cluster_count => clusters.len(),
        clusters => value(cluster_rows.collect::<Vec<_>>()),
        omissions => value(omissions.collect::<Vec<_>>()),
        cards => value(&cards),
    };
    let environment = environment(&ASSETS);
    let page = environment.get_template("similarity.html").and_then(|it| it.render(context));
    Ok(format!("<!doctype html>\n{}\n", page.or_fault("cannot draw the page")?))
}

/// As HTML, with their partners.
fn full_name(findings: &CopyFindings, entrant: usize) -> String {
    let entrant = &findings.entrants[entrant];
    let mut name = match &entrant.student.name {
        Some(name) if *name != entrant.id => format!("{name} ({})", entrant.id),
        _ => entrant.id.clone(),
    };
    if !entrant.student.partners.is_empty() {
        name += &format!(" with {}", entrant.student.partners.join(", "));
    }
    HtmlEscape(&crate::text::SafeText::from(name)).to_string()
}

/// The class by each submission's highest score.
fn bands(findings: &CopyFindings) -> Vec<ClosenessBand> {
    let mut stands_out = vec![false; findings.entrants.len()];
    findings.clusters.iter().flat_map(|it| &it.members).for_each(|&it| stands_out[it] = true);
    let mut bands = vec![ClosenessBand::default(); BANDS];
    for entrant in findings.class() {
        let Some(score) = findings.comparison.closest_score(entrant) else { continue };
        let band =
            &mut bands[(usize::from(score) * BANDS / usize::from(FULL_SCORE)).min(BANDS - 1)];
        *if stands_out[entrant] { &mut band.standing_out } else { &mut band.ordinary } += 1;
    }
    bands
}
