//! Each check's entry in the manual, for `smoke explain` and for the report's page.

use std::sync::LazyLock;

use clap::builder::styling::Style;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

/// `docs/reference/checks.md`. As the crate's readme it is also copied into its package.
const PAGE: &str = include_str!(concat!("../", env!("CARGO_PKG_README")));
const BOLD: Style = Style::new().bold();

static GROUPS: LazyLock<Vec<Group>> =
    LazyLock::new(|| sections(PAGE, "\n## ").map(Group::of).collect());

/// The entries under one heading of the page.
pub struct Group {
    pub title: &'static str,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub id: &'static str,
    markdown: &'static str,
}

pub fn groups() -> &'static [Group] {
    &GROUPS
}

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    groups().iter().flat_map(|group| &group.entries)
}

pub fn entry(id: &str) -> Option<&'static Entry> {
    entries().find(|entry| entry.id == id)
}

/// Each heading that starts with `mark`, and the text under it. A checkout may have CRLF.
fn sections(
    text: &'static str,
    mark: &'static str,
) -> impl Iterator<Item = (&'static str, &'static str)> {
    let parts = text.split(mark).skip(1).filter_map(|section| section.split_once('\n'));
    parts.map(|(heading, body)| (heading.trim(), body))
}

impl Group {
    fn of((title, text): (&'static str, &'static str)) -> Self {
        let entry = |(id, text): (_, &'static str)| Entry { id, markdown: text.trim() };
        Self { title, entries: sections(text, "\n### ").map(entry).collect() }
    }
}

impl Entry {
    /// Its first sentence.
    pub fn summary(&self) -> String {
        let line = self.markdown.lines().next().unwrap_or_default();
        line.split_inclusive(". ").next().unwrap_or_default().trim_end().replace('`', "")
    }

    pub fn html(&self) -> String {
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, Parser::new(self.markdown));
        html
    }

    /// For a terminal, with the page's own line breaks.
    pub fn text(&self) -> String {
        let (mut text, mut indent) = (format!("{BOLD}{}{BOLD:#}\n", self.id), "");
        for event in Parser::new(self.markdown) {
            match event {
                Event::Text(words) => text += &words,
                Event::Code(code) => text += &format!("`{code}`"),
                Event::SoftBreak => text += &format!("\n{indent}"),
                Event::Start(Tag::Strong) => text += &format!("{BOLD}"),
                Event::End(TagEnd::Strong) => text += &format!("{BOLD:#}"),
                Event::Start(Tag::Item) => {
                    text += "- ";
                    indent = "  ";
                }
                Event::Start(Tag::Paragraph | Tag::List(_))
                | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                    text += "\n";
                    indent = "";
                }
                _ => {}
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::judge::{CHECKS, Extra};
    use crate::plays::Play;

    #[test]
    fn every_check_has_an_entry_and_every_entry_a_check() {
        let mut checks: Vec<_> = CHECKS.iter().map(|check| check.id.to_owned()).collect();
        let mut written: Vec<_> = entries().map(|entry| entry.id).collect();
        assert_eq!(written[..checks.len()], checks, "the page has the order of a run");
        checks.extend(Extra::value_variants().iter().map(|extra| extra.id()));
        checks.extend(Play::ALL.map(Play::check));
        checks.sort();
        written.sort();
        assert_eq!(written, checks);
    }

    #[test]
    fn an_entry_names_the_checks_that_its_own_depends_on() {
        for check in CHECKS {
            let words: Vec<_> = entry(check.id).unwrap().markdown.split_whitespace().collect();
            let text = words.join(" ");
            let named = text.split_once("It depends on ").and_then(|it| it.1.split_once('.'));
            let named = named.map_or("", |it| it.0).split('`').skip(1).step_by(2);
            assert_eq!(named.collect::<Vec<_>>(), check.needs, "{}", check.id);
        }
    }

    #[test]
    fn an_entry_is_complete_and_needs_no_other_page() {
        for entry in entries() {
            assert!(entry.summary().ends_with('.'), "{}: {}", entry.id, entry.summary());
            assert!(entry.markdown.contains("**What to do:**"), "{}", entry.id);
            assert!(!entry.html().contains("<a "), "{} has a link", entry.id);
        }
    }

    #[test]
    fn markdown_becomes_plain_lines_and_html() {
        let entry =
            Entry { id: "a", markdown: "Is it. So.\n\n- **It** is\n  `<b>`\n- Or\n\nDo\nit." };
        let plain = anstream::adapter::strip_str(&entry.text()).to_string();
        assert_eq!(plain, "a\n\nIs it. So.\n\n- It is\n  `<b>`\n- Or\n\nDo\nit.\n");
        assert_eq!(entry.summary(), "Is it.");
        assert!(entry.html().contains("<li><strong>It</strong> is\n<code>&lt;b&gt;</code></li>"));
    }
}
