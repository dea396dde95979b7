//! Hides who wrote something: on request for good, and otherwise behind the page's own switch.

use crate::report::names::KnownNames;
use crate::similarity::evidence::MarkedFile;
use lazy_regex::regex;
use minijinja::HtmlEscape;

pub struct NameHider<'a> {
    /// Of those whose work is shown.
    pub own: KnownNames,
    pub class: &'a KnownNames,
    /// Leaves the names out of the page altogether.
    pub is_for_good: bool,
}

impl NameHider<'_> {
    /// Whoever the comments give as an author or by an address, who may be in no roster.
    pub fn add_authors(&mut self, file: &MarkedFile) {
        let credit = regex!(
            r"(?im)(?:@authors?|\b(?:written|created|made|submitted) by:?|^\W*by |^\W*(?:authors?|names?|partners?|by|students?(?: \w+)?|id)[ \t]*:)([^\n¶]{1,80})"
        );
        for comment in file.comments.iter().filter_map(|it| file.text.get(it.clone())) {
            for found in credit.captures_iter(comment) {
                // `name: the account's holder` describes a parameter.
                let is_handle = !found[1].trim().contains(' ');
                let parts = found[1].split([' ', ',', '(', ')']);
                for part in parts.filter(|part| is_handle || !part.starts_with(char::is_lowercase))
                {
                    self.own.add_with_parts(part);
                }
            }
            for address in regex!(r"[\w.+-]{1,64}@[\w-]{1,64}\.[\w.-]{1,64}").find_iter(comment) {
                self.own.add_whole(address.as_str());
            }
        }
    }

    /// HTML for a name and for what stands in its place.
    pub fn either(&self, name_html: &str, alias: &str) -> String {
        if self.is_for_good {
            return HtmlEscape(alias).to_string();
        }
        format!(
            "<span class=\"who\" data-alias=\"{}\"><span>{name_html}</span></span>",
            HtmlEscape(alias)
        )
    }

    pub fn in_text(&self, text: &str) -> String {
        self.in_html(&HtmlEscape(text).to_string())
    }

    pub fn in_html(&self, html: &str) -> String {
        let pieces = regex!(r"<[^>]*>|&#?\w+;|([^<&]+)");
        let hidden = pieces.replace_all(html, |found: &regex::Captures| match found.get(1) {
            Some(text) => KnownNames::replace(&[&self.own, self.class], text.as_str(), |name| {
                self.either(name, "[name]")
            }),
            None => found[0].to_owned(),
        });
        hidden.into_owned()
    }
}
