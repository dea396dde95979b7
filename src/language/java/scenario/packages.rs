//! Where a submission's classes really are, whatever package a scenario expects them in.

use crate::language::java::inputs::JavaInput;
use crate::language::java::libraries::ClassPath;
use crate::language::java::tokens::{package_of, tokens};
use std::collections::{BTreeMap, BTreeSet};

pub struct ClassPlaces<'a> {
    /// The packages that have a top-level class of each name, in the order of the files.
    packages: BTreeMap<&'a str, Vec<String>>,
    pub class_path: &'a ClassPath,
}

impl<'a> ClassPlaces<'a> {
    pub fn new(inputs: &'a [JavaInput], class_path: &'a ClassPath) -> Self {
        let mut packages = BTreeMap::<_, Vec<_>>::new();
        for input in inputs {
            let package = package_of(&input.file.text);
            for class in input.classes() {
                packages.entry(class.as_str()).or_default().push(package.clone());
            }
        }
        Self { packages, class_path }
    }

    pub fn package_of(&self, class: &str) -> Option<&str> {
        self.packages.get(class)?.first().map(String::as_str)
    }

    pub fn are_all_in(&self, package: &str) -> bool {
        self.packages.values().flatten().all(|own| own == package)
    }

    /// Those of the words that are classes, each with its package.
    pub fn named_in<'w>(&self, words: &BTreeSet<&'w str>) -> Vec<(&'w str, &str)> {
        words.iter().filter_map(|word| Some((*word, self.package_of(word)?))).collect()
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
            let is_right = self.packages[class.text].iter().any(|own| own == written)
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
