//! The first pass over free text: log lines, error messages, a proxy's page.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};

use aho_corasick::{AhoCorasick, MatchKind};

use super::mask::Masks;
use super::{Private, Redactor};

/// Steam ids have 17 digits and players' ids nearly always 18 or 19.
pub const ID_DIGITS: usize = 15;

/// What comes before a private value in a log line. The value is the word after it.
const LOG_PREFIXES: [(&str, Private); 7] = [
    ("invite code generated: ", Private::InviteCode),
    ("invite code: ", Private::InviteCode),
    ("invite code (steam): ", Private::InviteCode),
    ("invite code (gog): ", Private::InviteCode),
    ("bearer ", Private::Credential),
    ("!login ", Private::Credential),
    ("logging in as ", Private::Name),
];

/// A value such as `Alice` or `1234` could as well be a word of ours or a part of one. It is
/// masked in a server's text as a whole word, and cannot be searched for in finished files.
pub fn could_be_a_word(value: &str) -> bool {
    let letters: Vec<_> = value.chars().filter(|letter| letter.is_alphanumeric()).collect();
    letters.len() < 6 || (letters.len() <= 10 && letters.iter().all(char::is_ascii_alphabetic))
}

pub struct Replacer {
    search: Option<AhoCorasick>,
    found: Vec<Replacement>,
}

struct Replacement {
    mask: String,
    whole_word: bool,
}

impl Replacer {
    pub fn new<'a>(
        values: impl IntoIterator<Item = (&'a String, &'a Private)>,
        masks: &Masks,
    ) -> Self {
        // One or two ASCII characters would match all over, and tell nothing about anybody.
        let values: BTreeMap<_, _> = values.into_iter().filter(|(v, _)| v.len() > 2).collect();
        let search =
            AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(values.keys());
        let found = values.iter().map(|(value, kind)| Replacement {
            mask: masks.of(**kind, value),
            whole_word: could_be_a_word(value) && value.is_ascii(),
        });
        Self { search: search.ok(), found: found.collect() }
    }

    pub fn replace(&self, text: &str) -> String {
        self.replace_around(text, str::to_owned)
    }

    /// `between` is applied to the stretches between known values, so no mask is masked again.
    fn replace_around(&self, text: &str, between: impl Fn(&str) -> String) -> String {
        let Some(search) = &self.search else { return super::mask::HIDDEN.to_owned() };
        let (mut masked, mut done) = (String::new(), 0);
        for hit in search.find_iter(text) {
            let found = &self.found[hit.pattern()];
            if is_inside(text, hit.range(), found.whole_word) {
                continue;
            }
            masked += &between(&text[done..hit.start()]);
            masked += &found.mask;
            done = hit.end();
        }
        masked + &between(&text[done..])
    }
}

/// Whether the match is only a part of a longer number or, if `word`, of a longer word.
pub fn is_inside(text: &str, at: std::ops::Range<usize>, word: bool) -> bool {
    let is_number = text[at.clone()].bytes().all(|byte| byte.is_ascii_digit());
    let continues = |letter: char| {
        (word && letter.is_ascii_alphanumeric()) || (is_number && letter.is_ascii_digit())
    };
    text[..at.start].ends_with(continues) || text[at.end..].starts_with(continues)
}

impl Redactor {
    pub fn learn_log_line(&self, line: &str) {
        let lower = line.to_ascii_lowercase();
        for (prefix, kind) in LOG_PREFIXES {
            let Some(at) = lower.find(prefix) else { continue };
            let word = line[at + prefix.len()..].split_whitespace().next().unwrap_or("");
            let word = word.trim_end_matches(['.', ',']);
            if word.len() > 3 && !word.contains(['*', '<']) {
                self.learn(kind, word);
            }
        }
    }

    /// Masks every known value, and whatever looks like an id or an IP address.
    pub fn mask_text(&self, text: &str) -> String {
        self.replacer().replace_around(text, |stretch| {
            let in_address = |letter: char| letter.is_ascii_alphanumeric() || ".:".contains(letter);
            let stretch = replace_runs(stretch, in_address, mask_address);
            let mask_id =
                |run: &str| (run.len() >= ID_DIGITS).then(|| self.masks.of(Private::Id, run));
            replace_runs(&stretch, |letter| letter.is_ascii_digit(), mask_id)
        })
    }
}

fn mask_address(run: &str) -> Option<String> {
    let bare = run.trim_end_matches(['.', ':']);
    // In `address:203.0.113.7` a label comes first.
    let unlabelled = bare.split_once(':').map_or(bare, |(_, rest)| rest);
    [bare, unlabelled].into_iter().find_map(|text| {
        let ip = text.parse::<IpAddr>().or_else(|_| text.parse().map(|at: SocketAddr| at.ip()));
        let ip = ip.ok().filter(|ip| !ip.is_loopback() && !ip.is_unspecified())?;
        Some(run.replace(
            if ip.is_ipv4() { ip.to_string() } else { text.to_owned() }.as_str(),
            "[host]",
        ))
    })
}

fn replace_runs(
    text: &str,
    belongs: impl Fn(char) -> bool,
    replacement: impl Fn(&str) -> Option<String>,
) -> String {
    let mut masked = String::with_capacity(text.len());
    for piece in text.split_inclusive(|letter| !belongs(letter)) {
        let run = piece.trim_end_matches(|letter| !belongs(letter));
        let replaced = Some(run).filter(|run| run.len() > 6).and_then(&replacement);
        masked += replaced.as_deref().unwrap_or(run);
        masked += &piece[run.len()..];
    }
    masked
}
