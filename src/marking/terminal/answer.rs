//! What a marker may type at `review`'s question.

use crate::error::{Error, Result};
use crate::marking::subject::{Award, MarkSubject};
use crate::results::MarkingItem;
use crate::text::SafeText;

/// Each may be cut to its first letter.
const ANSWER_WORDS: [&str; 9] =
    ["accept", "comment", "done", "forgive", "item", "new", "quit", "skip", "view"];

pub enum MarkerAnswer {
    Give(Award),
    /// Puts the item on, at a place if one was typed, or takes it off.
    ToggleItem {
        id: String,
        at: Option<String>,
    },
    NewItem,
    Comment {
        at: Option<String>,
    },
    ViewSource,
    Skip,
    Quit,
}

pub fn parse(subject: MarkSubject, items: &[MarkingItem], line: &str) -> Result<MarkerAnswer> {
    let (word, rest) = first_word(line);
    let word = word.to_lowercase();
    let in_full = ANSWER_WORDS.into_iter().find(|known| known[..1] == word).unwrap_or(&word);
    let award = match (in_full, rest) {
        ("view", None) => return Ok(MarkerAnswer::ViewSource),
        ("skip" | "done", None) => return Ok(MarkerAnswer::Skip),
        ("quit", None) => return Ok(MarkerAnswer::Quit),
        ("new", None) if subject.problem.is_some() => return Ok(MarkerAnswer::NewItem),
        ("comment", at) => return Ok(MarkerAnswer::Comment { at: at.map(str::to_owned) }),
        ("item", rest) => return item(items, rest.unwrap_or_default()),
        (word, _) if line.starts_with(['i', 'I']) && word[1..].parse::<usize>().is_ok() => {
            return item(items, &line[1..]);
        }
        ("accept", None) => Award::Automatic,
        ("forgive", None) => Award::Suggested,
        // Made safe first, since the refusal quotes it.
        _ => Award::Given(SafeText::line(line, 100).parse().map_err(Error::usage)?),
    };
    subject.points_for(award)?;
    Ok(MarkerAnswer::Give(award))
}

pub fn parse_yes_or_no(line: &str) -> Result<bool> {
    match line.to_lowercase().as_str() {
        "y" | "yes" => Ok(true),
        "n" | "no" => Ok(false),
        _ => Err(Error::usage("the answer must be y or n")),
    }
}

/// By its number in the list, or its id.
fn item(items: &[MarkingItem], typed: &str) -> Result<MarkerAnswer> {
    let (name, at) = first_word(typed);
    let by_number = name.parse().ok().and_then(|number: usize| items.get(number.checked_sub(1)?));
    let Some(item) = by_number.or_else(|| items.iter().find(|item| item.id == name)) else {
        let name = SafeText::line(name, 100);
        return Err(Error::usage(format_args!("there is no item `{name}`. Type n to add one")));
    };
    Ok(MarkerAnswer::ToggleItem { id: item.id.clone(), at: at.map(str::to_owned) })
}

fn first_word(line: &str) -> (&str, Option<&str>) {
    match line.split_once(char::is_whitespace) {
        Some((word, rest)) => (word, Some(rest.trim_start())),
        None => (line, None),
    }
}
