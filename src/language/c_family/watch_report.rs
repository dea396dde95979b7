//! Puts into plain words the facts that `driver/watch.h` notes of a sanitized run.

use crate::language::inspection::{LeakCount, RunFinding, WatchedRun};
use crate::results::Location;
use crate::text::{SafeText, count};
use lazy_regex::{regex_captures, regex_is_match};

/// A student's code could write a note itself.
const MOST_LINES: usize = 100;
const LONGEST_NAME: usize = 60;

/// Each line's key, and then its fields.
struct WatchNote<'a>(Vec<Vec<&'a str>>);

pub fn read(note: &str) -> Option<WatchedRun> {
    let note =
        WatchNote(note.lines().take(MOST_LINES).map(|it| it.split('\t').collect()).collect());
    if let Some(kind) = note.field("fault", 0) {
        return Some(note.fault(kind));
    }
    if note.has("cut-short") {
        let words = "throws an exception that nothing catches".to_owned();
        return Some(WatchedRun::Aborted(RunFinding { at: note.place("at"), words }));
    }
    note.has("ended").then(|| WatchedRun::Ended(note.leaks()))
}

fn place_in(fields: &[&str]) -> Option<Location> {
    Some(Location::new(fields.get(1)?, fields.get(2)?.parse().ok()?))
}

impl WatchNote<'_> {
    fn line(&self, key: &str) -> Option<&[&str]> {
        self.0.iter().find(|fields| fields[0] == key).map(Vec::as_slice)
    }

    fn has(&self, key: &str) -> bool {
        self.line(key).is_some()
    }

    fn field(&self, key: &str, position: usize) -> Option<&str> {
        self.line(key)?.get(position + 1).copied()
    }

    fn place(&self, key: &str) -> Option<Location> {
        place_in(self.line(key)?)
    }

    fn leaks(&self) -> LeakCount {
        if self.has("uncounted") {
            return LeakCount::Uncertain(RunFinding::unplaced("left blocks that went uncounted"));
        }
        let lost = || self.0.iter().filter(|fields| fields[0] == "lost" && fields.len() == 5);
        // A lost node takes its strings and vectors with it, and they are not the cause.
        let has_direct = lost().any(|fields| fields[4] == "1");
        let mut found: Vec<RunFinding> = Vec::new();
        for fields in lost().filter(|fields| !has_direct || fields[4] == "1") {
            let blocks = count(fields[3].parse().unwrap_or(1), "block");
            let words = format!("allocates memory that is never freed ({blocks} lost)");
            found.push(RunFinding { at: place_in(fields), words });
        }
        found.sort_by(|one, other| one.at.cmp(&other.at));
        match found.first() {
            Some(first) if self.has("unfollowed") => {
                let words = format!("{}, unless it was returned to the caller", first.words);
                LeakCount::Uncertain(RunFinding { at: first.at.clone(), words })
            }
            _ => LeakCount::Certain(found),
        }
    }

    fn fault(&self, kind: &str) -> WatchedRun {
        let finding = |words: &str| RunFinding { at: self.place("at"), words: words.to_owned() };
        let words = match kind {
            "abort" => match self.broken_contract() {
                Some(words) => words,
                None => return WatchedRun::Aborted(finding("aborts, as a failed `assert` does")),
            },
            "trap" => return WatchedRun::Aborted(finding("stops at an illegal instruction")),
            "deep" | "stack-overflow" => {
                return WatchedRun::Unfinished(finding("recurses until the stack is full"));
            }
            _ if regex_is_match!("too-big|out-of-memory|alloc-overflow|rss-limit", kind) => {
                return WatchedRun::Unfinished(finding("asks for more memory than there is"));
            }
            "in-hook" => return WatchedRun::Unfinished(RunFinding::unplaced("broke down")),
            "null" => "uses a null pointer",
            "unset-pointer" => "uses a pointer that was never set",
            "unset-value" => "uses a value that was never set",
            "wild" => "uses a pointer or an index that leads to no memory of its own",
            "constant" => "writes to a string literal or another constant",
            "division" | "arithmetic" => "divides by zero",
            "overflow" => "overflows: the result is too large for its signed type",
            "shift" => "shifts by a negative count, or by more bits than the type has",
            "no-return" => "starts a function that reached its end without a `return`",
            "bad-free" => "frees memory that was never allocated, or not from its start",
            "alloc-dealloc-mismatch" => {
                "frees a block in the wrong way: `new` needs `delete`, `new[]` needs `delete[]` and \
                 `malloc` needs `free`"
            }
            "new-delete-type-mismatch" => {
                "deletes an object as another type, as through a base class with no virtual destructor"
            }
            "negative-size-param" => "copies a negative number of bytes",
            _ if kind.ends_with("param-overlap") => "copies between two places that overlap",
            "index" => return WatchedRun::Misused(finding(&self.bad_index())),
            _ => return WatchedRun::Misused(self.bad_access(kind)),
        };
        WatchedRun::Misused(finding(words))
    }

    /// What a container of the standard library's aborted for, if it did.
    fn broken_contract(&self) -> Option<&'static str> {
        let (_, method) = regex_captures!(r"std::.*::([^:]+)$", self.field("through", 0)?)?;
        Some(match method {
            "operator[]" => "uses an index past the end of a vector, a string or an array",
            "front" | "back" | "top" | "pop" | "pop_back" | "pop_front" => {
                "takes an item from a container that is empty"
            }
            "operator*" | "operator->" => "uses a null pointer or an empty optional",
            _ => return None,
        })
    }

    fn bad_index(&self) -> String {
        let index: i64 = self.field("region", 1).and_then(|it| it.parse().ok()).unwrap_or(0);
        let size =
            self.field("region", 0).and_then(|kind| regex_captures!(r"\[(\d{1,19})\]", kind));
        let size = size.map_or(String::new(), |(_, size)| format!(" of {size}"));
        let side = if index < 0 { "before the start" } else { "past the end" };
        format!("uses index {index}, which is {side} of an array{size}")
    }

    /// Where the caller's code meets the fault, it is laid at the student's line that led to it.
    fn bad_access(&self, kind: &str) -> RunFinding {
        let (at, made, freed) = (self.place("at"), self.place("made"), self.place("freed"));
        let earlier = |verb: &str, other: &Option<Location>| match (&at, other) {
            (Some(at), Some(other)) if at.file == other.file => {
                format!(", {verb} at line {}", other.line)
            }
            (_, Some(other)) => format!(", {verb} at {other}"),
            (_, None) => String::new(),
        };
        let verb = if self.has("writes") { "writes" } else { "reads" };
        let (own, cause, of_caller) = match kind {
            "double-free" => (
                format!("frees a block a second time{}", earlier("first freed", &freed)),
                freed,
                "frees a block that its caller frees too",
            ),
            "heap-use-after-free" => (
                format!("{verb} a block that is gone{}", earlier("freed", &freed)),
                freed,
                "frees a block that its caller still uses",
            ),
            "stack-use-after-return" | "stack-use-after-scope" => (
                format!("{verb} {} after its function or block has ended", self.region()),
                self.place("called").filter(|_| kind.ends_with("return")),
                "starts a function that gives out the address of a local variable, which ends with it",
            ),
            _ if kind.contains("flow") || kind == "unknown-crash" => {
                let is_before = self.field("region", 1).is_some_and(|it| it.starts_with('-'));
                let side = if is_before { "before the start" } else { "past the end" };
                let (region, origin) = (self.region(), earlier("allocated", &made));
                (
                    format!("{verb} {side} of {region}{origin}{}", self.string_hint()),
                    made,
                    "allocates a block that is too short for its caller, or a string with no closing '\\0'",
                )
            }
            _ => {
                let kind = SafeText::line(kind, LONGEST_NAME);
                (format!("makes a bad access ({kind})"), None, "")
            }
        };
        match (at, cause) {
            (None, Some(cause)) => RunFinding { at: Some(cause), words: of_caller.to_owned() },
            (at, _) => RunFinding { at, words: own },
        }
    }

    fn region(&self) -> String {
        let size = self.field("region", 2).and_then(|size| size.parse().ok());
        match (self.field("region", 0).filter(|name| regex_is_match!(r"^\w{1,60}$", name)), size) {
            (Some(name), _) => format!("`{name}`"),
            (None, _) if !self.has("made") => "the memory that it was given".to_owned(),
            // The sanitizer gives an empty block one byte.
            (None, Some(size @ 2..)) => format!("a block of {}", count(size, "byte")),
            (None, _) => "a block".to_owned(),
        }
    }

    fn string_hint(&self) -> &'static str {
        let through = self.field("through", 0).unwrap_or_default();
        let is_about_text = regex_is_match!(r"str(n?cpy|n?cat|len|dup)$|sprintf|puts$", through);
        if is_about_text { ". A string needs room for its closing '\\0'" } else { "" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_that_does_not_say_how_the_run_ended_is_no_clean_result() {
        for note in ["", "\nlost\ta.c\t3\t1\t1", "\nfault", "\t\t"] {
            assert_eq!(read(note), None, "{note:?}");
        }
    }

    #[test]
    fn a_loss_is_uncertain_where_calls_could_not_be_followed() {
        let run = read("\nended\nlost\ta.c\t3\t1\t1\nunfollowed");
        assert!(matches!(run, Some(WatchedRun::Ended(LeakCount::Uncertain(_)))), "{run:?}");
    }
}
