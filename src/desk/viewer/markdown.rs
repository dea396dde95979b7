//! A student's Markdown as HTML in which only the Markdown has become markup.

use crate::text::SafeText;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream, html};

/// Characters of one text.
const LONGEST: usize = 300_000;

/// Their own HTML is shown as text, and so is where a link leads. `picture` gives the address of
/// one that was handed in, and no other is fetched.
pub fn render(
    text: &str,
    cover: impl Fn(&str) -> String,
    picture: impl Fn(&str) -> Option<String>,
) -> String {
    let text = SafeText::block(text, LONGEST);
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let words = |text: &str| Event::Text(cover(text).into());
    // For each link or picture that is open, what closes it.
    let mut endings = Vec::new();
    let events = TextMergeStream::new(Parser::new_ext(&text, options)).map(|event| match event {
        Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => words(&text),
        Event::Code(text) => Event::Code(cover(&text).into()),
        // The name of its language would become a class of the page's.
        Event::Start(Tag::HtmlBlock | Tag::CodeBlock(_)) => {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))
        }
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
        Event::Start(Tag::Link { dest_url, .. }) => {
            endings.push(words(&format!("]({dest_url})")));
            words("[")
        }
        Event::Start(Tag::Image { link_type, dest_url, id, .. }) => match picture(&dest_url) {
            Some(address) => {
                endings.push(Event::End(TagEnd::Image));
                Event::Start(Tag::Image {
                    link_type,
                    dest_url: address.into(),
                    title: "".into(),
                    id,
                })
            }
            None => {
                endings.push(words(&format!("]({})", SafeText::line(&dest_url, 200))));
                words("![")
            }
        },
        Event::End(TagEnd::Link | TagEnd::Image) => endings.pop().unwrap_or_else(|| words("")),
        other => other,
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_markdown_becomes_markup() {
        let text = "# <b>A</b>\n\n<script>x</script>\n\n[a](javascript:x) ![b](in.png) ![c](//far/c.png)\n\n\
                    ```toast\n1\n```";
        let picture = |link: &str| (link == "in.png").then(|| "/kept".to_owned());
        assert_eq!(
            render(text, str::to_owned, picture),
            "<h1>&lt;b&gt;A&lt;/b&gt;</h1>\n<pre><code>&lt;script&gt;x&lt;/script&gt;\n</code></pre>\n\
             <p>[a](javascript:x) <img src=\"/kept\" alt=\"b\" /> ![c](//far/c.png)</p>\n\
             <pre><code>1\n</code></pre>\n"
        );
    }
}
