//! Questions and answers, with a person at a terminal or with lines from a pipe.

use crate::error::{Context, Error, ErrorKind, Result};
use crate::text::{self, SafeText};
use std::io::{BufRead, IsTerminal, StdinLock};

#[derive(Clone, Copy, PartialEq, Eq)]
enum AnswerSource {
    Person,
    Pipe,
}

pub struct MarkerDialogue<'a> {
    input: &'a mut dyn BufRead,
    source: AnswerSource,
    output: fn(&str) -> Result<()>,
    lines_read: usize,
}

impl<'a> MarkerDialogue<'a> {
    pub fn new(input: &'a mut StdinLock<'static>, output: fn(&str) -> Result<()>) -> Self {
        let source = if input.is_terminal() { AnswerSource::Person } else { AnswerSource::Pipe };
        Self { input, source, output, lines_read: 0 }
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
            let why = match answer {
                Ok(answer) => return Ok(Some(answer)),
                Err(why) => why,
            };
            self.refuse(why)?;
        }
    }

    /// Tells a person why their answer was not taken, so that they can give another.
    pub(super) fn refuse(&self, why: Error) -> Result<()> {
        if why.kind() == ErrorKind::Fault {
            return Err(why);
        }
        if self.source == AnswerSource::Pipe {
            return Err(why).or_usage(format_args!("line {} of the input", self.lines_read));
        }
        self.say(&format!("Not saved: {why}.\n"))
    }

    /// A pipe's answers were written for the queue as it was listed, so none of it may be left out.
    pub(super) fn check_may_depart(&self, why: &str) -> Result<()> {
        match self.source {
            AnswerSource::Person => Ok(()),
            AnswerSource::Pipe => self.refuse(Error::usage(why)),
        }
    }

    fn read_line(&mut self) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        self.input.read_until(b'\n', &mut bytes).or_usage("cannot read the answer")?;
        if bytes.is_empty() {
            self.say("\n")?;
            return Ok(None);
        }
        self.lines_read += 1;
        let line = text::decode(&bytes).text.trim().to_owned();
        // A terminal shows what was typed by itself.
        if self.source == AnswerSource::Pipe {
            self.say(&format!("{}\n", SafeText::line(&line, 200)))?;
        }
        Ok(Some(line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number_from(source: AnswerSource, input: &str) -> Result<Option<u8>> {
        let input = &mut input.as_bytes();
        let mut dialogue = MarkerDialogue { input, source, output: |_| Ok(()), lines_read: 0 };
        dialogue.ask("?", |line| line.parse().or_usage("no"))
    }

    #[test]
    fn a_person_is_asked_again_and_a_pipe_is_not() {
        assert_eq!(number_from(AnswerSource::Person, "x\n\n7\n").unwrap(), Some(7));
        let refusal = number_from(AnswerSource::Pipe, "x\n7\n").unwrap_err();
        assert!(refusal.to_string().starts_with("line 1"));
    }
}
