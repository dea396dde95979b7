//! Where a submission's classes really are, whatever package a scenario expects them in.

use crate::language::java::inputs::JavaInput;
use crate::language::java::libraries::ClassPath;
use crate::language::java::tokens::{package_of, tokens};
use std::collections::BTreeSet;

pub struct ClassPlaces<'a> {
    /// Each top-level class and its package, in the order of the files.
    classes: Vec<(String, String)>,
    pub class_path: &'a ClassPath,
}

impl<'a> ClassPlaces<'a> {
    pub fn new(inputs: &[JavaInput], class_path: &'a ClassPath) -> Self {
        let mut classes = Vec::new();
        for input in inputs {
            let package = package_of(&input.file.text);
            classes.extend(input.classes().iter().map(|class| (class.clone(), package.clone())));
        }
        Self { classes, class_path }
    }

    pub fn package_of(&self, class: &str) -> Option<&str> {
        self.classes.iter().find(|(name, _)| name == class).map(|(_, package)| package.as_str())
    }

    /// Those of the classes that are among these words, each with its package.
    pub fn named_in(&self, words: &BTreeSet<&str>) -> Vec<(&str, &str)> {
        let named = self.classes.iter().filter(|(name, _)| words.contains(name.as_str()));
        named.map(|(name, package)| (name.as_str(), package.as_str())).collect()
    }

    /// Puts the real package in names such as `bank.Account`.
    pub fn requalify(&self, code: &str) -> String {
        let tokens = tokens(code);
        let (mut mended, mut copied) = (String::new(), 0);
        for (position, class) in tokens.iter().enumerate() {
            let Some(package) = self.package_of(class.text) else { continue };
            let mut first = position;
            while first >= 2
                && tokens[first - 1].text == "."
                && tokens[first - 2].text.starts_with(char::is_lowercase)
                && tokens[first - 2].at >= copied
            {
                first -= 2;
            }
            let written: String = tokens[first..position].iter().map(|it| it.text).collect();
            let is_member = first > 0 && tokens[first - 1].text == ".";
            let Some(written) = written.strip_suffix('.').filter(|_| !is_member) else { continue };
            let is_right = self.classes.iter().any(|own| own.0 == class.text && own.1 == written)
                || self.class_path.holds(&format!("{written}.{}", class.text));
            if !is_right {
                mended += &code[copied..tokens[first].at];
                mended += &if package.is_empty() { String::new() } else { format!("{package}.") };
                copied = class.at;
            }
        }
        mended + &code[copied..]
    }
}
