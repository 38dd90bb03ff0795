//! Masks free text: log lines, error messages, a proxy's page.

use std::ops::Range;

use super::shapes::{self, Found};
use super::{Mask, Private};
use crate::escape::printable;
use crate::judge::signatures;
use crate::text::Text;

/// A server's text may be of any length.
const MAX_QUOTE_BYTES: usize = 400;

impl Mask {
    /// Fit for any output.
    pub fn text(&self, text: &Text) -> String {
        printable(&text.render(|words| shorten(self.quoted(words))))
    }

    /// For the owner's own terminal: only credentials are masked.
    pub fn revealed(&self, text: &Text) -> String {
        let is_secret = |kind| kind == Private::Credential;
        printable(&text.render(|words| shorten(self.mask_kinds(words, is_secret))))
    }

    /// Masks every known value, and whatever has the shape of a private one.
    pub fn quoted(&self, words: &str) -> String {
        self.mask_kinds(words, |_| true)
    }

    /// For text that is the same on every server of a build, where only a sure credential is masked.
    pub(super) fn constant(&self, words: &str) -> String {
        let search = self.known.lock().in_constants();
        let hits =
            search.hits(words).map(|(at, it)| Found { at, kind: it.kind, mask: it.mask.clone() });
        replace(words, hits.collect())
    }

    fn mask_kinds(&self, words: &str, is_masked: impl Fn(Private) -> bool) -> String {
        let search = self.known.lock().in_free_text();
        let mut found = shapes::find(words, &self.stand_ins);
        let mut public = None;
        for (at, pattern) in search.hits(words) {
            let covers = |phrase: &Range<usize>| phrase.start <= at.start && at.end <= phrase.end;
            if !pattern.is_ordinary
                || !public.get_or_insert_with(|| phrases(words)).iter().any(covers)
            {
                found.push(Found { at, kind: pattern.kind, mask: pattern.mask.clone() });
            }
        }
        found.retain(|it| is_masked(it.kind));
        replace(words, found)
    }
}

/// Where `line` has SMAPI's head, or words that upstream's source prints. A mask there would garble
/// the line, and any reader could tell which word it hides.
fn phrases(line: &str) -> Vec<Range<usize>> {
    let head = line.strip_prefix('[').and_then(|rest| rest.split_once("] "));
    let is_time = |word: &str| word.parse::<jiff::civil::Time>().is_ok();
    let head = head.filter(|(head, _)| head.split(' ').next().is_some_and(is_time));
    let known = signatures::phrases().filter_map(|it| line.find(it).map(|at| at..at + it.len()));
    known.chain(head.map(|(head, _)| 0..head.len() + 1)).collect()
}

/// Overlapping finds become one mask, so that no part of either shows.
fn replace(text: &str, mut found: Vec<Found>) -> String {
    found.sort_by_key(|it| (it.at.start, usize::MAX - it.at.end));
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for Found { at, mask, .. } in found {
        if at.start >= done {
            masked += &text[done..at.start];
            masked += &mask;
        }
        done = done.max(at.end);
    }
    masked + &text[done..]
}

fn shorten(mut text: String) -> String {
    if text.len() > MAX_QUOTE_BYTES {
        text.truncate(text.floor_char_boundary(MAX_QUOTE_BYTES));
        text.push('…');
    }
    text
}
