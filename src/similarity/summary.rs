//! What `similar` prints.

use super::findings::CopyFindings;
use super::ranking::shown_score;
use crate::intake::briefly;
use crate::text::{SafeText, count};

const MOST_LINES_OF_A_KIND: usize = 10;

pub fn render(findings: &CopyFindings) -> String {
    let CopyFindings { entrants, comparison, clusters, .. } = findings;
    let mut opening = format!("Compared {}", count(findings.compared(), "submission"));
    let archived = comparison.compared() - findings.compared();
    if archived > 0 {
        opening += &format!(", and {archived} from the archive");
    }
    if let Some(median) = comparison.spread.median {
        opening += &format!(". A typical pair scores {}", shown_score(median));
    }
    let mut lines = vec![opening + "."];
    lines.extend(findings.cautions().into_iter().map(|caution| caution.text));
    let bar = shown_score(comparison.spread.bar);
    lines.push(match clusters.len() {
        0 => format!("No pair stands out, which here takes {bar} or more."),
        _ => {
            format!("These stand out, at {bar} or more. That is a reason to look, and no verdict:")
        }
    });
    add_some(
        &mut lines,
        clusters.iter().map(|cluster| {
            let ids: Vec<_> = cluster.members.iter().map(|&member| &entrants[member].id).collect();
            format!("{}  {}", shown_score(cluster.links[0].score), briefly(&ids))
        }),
    );
    let omissions = findings.omissions();
    if !omissions.is_empty() {
        lines.push("Not compared:".to_owned());
    }
    add_some(&mut lines, omissions.iter().map(|(at, why)| format!("{}: {why}", entrants[*at].id)));
    SafeText::from(lines.join("\n") + "\n").into()
}

fn add_some(lines: &mut Vec<String>, items: impl ExactSizeIterator<Item = String>) {
    let more = items.len().saturating_sub(MOST_LINES_OF_A_KIND);
    lines.extend(items.take(MOST_LINES_OF_A_KIND).map(|item| format!("  {item}")));
    if more > 0 {
        lines.push(format!("  and {more} more"));
    }
}
