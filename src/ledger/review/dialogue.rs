//! Questions and answers, with a person at a terminal or with lines from a pipe.

use crate::error::{Context, Error, Result};
use crate::text;
use crate::text::SafeText;
use std::io::BufRead;

pub struct Dialogue<'a> {
    input: &'a mut dyn BufRead,
    output: fn(&str) -> Result<()>,
    /// Whether a person is typing, who can be asked again.
    typed: bool,
    lines_read: usize,
}

impl<'a> Dialogue<'a> {
    pub fn new(input: &'a mut dyn BufRead, output: fn(&str) -> Result<()>, typed: bool) -> Self {
        Self { input, output, typed, lines_read: 0 }
    }

    pub(super) fn say(&self, text: &str) -> Result<()> {
        (self.output)(text)
    }

    /// `None` at the end of the input. A bad answer from a pipe is an error, because the lines
    /// after it would be taken as answers to the wrong questions.
    pub(super) fn ask<T>(
        &mut self,
        question: &str,
        understand: impl Fn(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        loop {
            self.say(&format!("{question}: "))?;
            let Some(line) = self.read_line()? else { return Ok(None) };
            let answer = match line.as_str() {
                "" => Err(Error::usage("an answer is needed")),
                line => understand(line),
            };
            match answer {
                Ok(answer) => return Ok(Some(answer)),
                Err(why) if self.typed => self.say(&format!("Not saved: {why}.\n"))?,
                Err(why) => {
                    return Err(why)
                        .or_usage(format_args!("line {} of the input", self.lines_read));
                }
            }
        }
    }

    fn read_line(&mut self) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        if self.input.read_until(b'\n', &mut bytes).or_usage("cannot read the answer")? == 0 {
            return self.say("\n").map(|()| None);
        }
        self.lines_read += 1;
        let line = text::decode(&bytes).text.trim().to_owned();
        if !self.typed {
            self.say(&format!("{}\n", SafeText::line(&line, 200)))?;
        }
        Ok(Some(line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number_from(input: &str, typed: bool) -> Result<Option<u8>> {
        let mut input = input.as_bytes();
        Dialogue::new(&mut input, |_| Ok(()), typed).ask("?", |line| line.parse().or_usage("no"))
    }

    #[test]
    fn a_person_is_asked_again_and_a_pipe_is_not() {
        assert_eq!(number_from("x\n\n7\n", true).unwrap(), Some(7));
        assert!(number_from("x\n7\n", false).unwrap_err().to_string().starts_with("line 1"));
    }
}
