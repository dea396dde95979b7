//! Additions to a student's text. None holds a line end, so every line keeps its number and a
//! compiler's or a crash's message points where the student expects.

#[derive(Default)]
pub struct Edits {
    insertions: Vec<Insertion>,
}

struct Insertion {
    /// A byte of the original text.
    at: usize,
    text: String,
}

impl Edits {
    /// Several at one place keep the order in which they were given.
    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.insertions.push(Insertion { at, text: text.into() });
    }

    pub fn apply(mut self, original: &str) -> String {
        self.insertions.sort_by_key(|insertion| insertion.at);
        let mut edited = String::with_capacity(original.len());
        let mut copied = 0;
        for insertion in &self.insertions {
            edited += original.get(copied..insertion.at).unwrap_or_default();
            edited += &insertion.text;
            copied = insertion.at;
        }
        edited + original.get(copied..).unwrap_or_default()
    }
}
