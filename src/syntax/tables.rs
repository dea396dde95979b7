//! A long table of plain numbers or words says nothing that its start does not, and its tree would
//! be hundreds of times its size. The parser is shown spaces in place of the rest.

use lazy_regex::{Lazy, Regex};
use std::borrow::Cow;

/// A smaller text is parsed as it is, as is every one that a page colours.
const LEAST_BYTES: usize = 65_000;
/// More than any function has parameters, so that no call comes to fit another overload.
const ITEMS_KEPT: usize = 256;

/// An item with its comma: a value, a short row of them, or a key with either. Its strings hold
/// nothing that opens a call, a comment or another string, so it hides no code even if its quotes
/// were taken the wrong way round.
static ITEM: Lazy<Option<Regex>> = Lazy::new(|| {
    let letters = r"[ \w.?!\-]*";
    let value = format!(r#"(?:-?[0-9][0-9a-fA-FxL_.]*|"{letters}"|'{letters}')"#);
    let value = value.replace(r"\w", r"0-9A-Za-z_\x{80}-\x{10FFFF}");
    let row = format!(r"[\[({{]\s*(?:{value}\s*[,:]\s*){{0,32}}{value}?\s*[\])}}]");
    Regex::new(&format!(r"(?:{value}\s*:\s*)?(?:{value}|{row})\s*,\s*").replace(r"\s", "[ \t\n]"))
        .ok()
});

/// Every byte and every line keeps its place.
pub fn without_long_tables(text: &str) -> Cow<'_, str> {
    if text.len() < LEAST_BYTES {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    let (mut items, mut last_end) = (0, 0);
    for item in ITEM.iter().flat_map(|pattern| pattern.find_iter(text)) {
        items = if item.start() == last_end { items + 1 } else { 1 };
        last_end = item.end();
        if items > ITEMS_KEPT {
            shown += &text[shown.len()..item.start()];
            shown.extend(item.as_str().bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        }
    }
    if shown.is_empty() {
        return Cow::Borrowed(text);
    }
    shown += &text[shown.len()..];
    Cow::Owned(shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_rest_of_a_table_goes_and_nothing_moves() {
        for item in ["-1.5, ", "\"año\",\n", "'a': (1, 'b'),", "{1, 2},"] {
            let text = format!("t = [{}f(1), 2]\ng(3, 4)", item.repeat(20_000));
            let shown = without_long_tables(&text);
            assert_eq!(shown.matches(item).count(), ITEMS_KEPT, "{item}");
            assert!(shown.ends_with("f(1), 2]\ng(3, 4)"));
            assert_eq!((shown.len(), shown.lines().count()), (text.len(), text.lines().count()));
        }
    }
}
