//! The layout of a report in plain text.

const WIDTH: usize = 72;
const MARGIN: &str = "        ";

#[derive(Default)]
pub struct TextPage {
    pub text: String,
}

impl TextPage {
    pub fn line(&mut self, line: &str) {
        self.text += line.trim_end();
        self.text.push('\n');
    }

    /// `left` at the margin and `right` against the right edge.
    pub fn row(&mut self, left: &str, right: &str) {
        let gap = WIDTH.saturating_sub(left.chars().count() + right.chars().count()).max(2);
        self.line(&format!("{left}{}{right}", " ".repeat(gap)));
    }

    /// Every line is indented, so that a student's text cannot pass for a line of the report.
    pub fn item(&mut self, label: &str, text: &str) {
        let mut lines = text.lines();
        if let Some(first) = lines.next() {
            self.line(&format!("  {label:<5} {first}"));
        }
        for line in lines {
            self.line(&format!("{MARGIN}{line}"));
        }
    }

    /// An item with no label.
    pub fn detail(&mut self, text: &str) {
        self.item("", text);
    }
}
