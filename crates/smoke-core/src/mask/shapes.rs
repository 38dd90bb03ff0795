//! Private values that nobody has listed, told by their shape.

use std::net::{IpAddr, SocketAddr};
use std::ops::Range;

use super::Private;
use super::stand_ins::{HOST, ID_DIGITS, SECRET, StandIns};

/// Hosts that are the same for everybody. Their pages are worth reading in an error.
const PUBLIC_HOSTS: [&str; 12] = [
    "localhost",
    "127.0.0.1",
    "server",
    "steam-auth",
    "docker.io",
    "ghcr.io",
    "smapi.io",
    "stardewvalleywiki.com",
    "www.nexusmods.com",
    "docs.docker.com",
    "api.steampowered.com",
    "stardew-valley-dedicated-server.github.io",
];
/// A word with a dot that ends in one of these is a file.
const EXTENSIONS: [&str; 32] = [
    "bak", "bin", "cfg", "conf", "config", "cs", "css", "dll", "dylib", "env", "exe", "html",
    "ini", "js", "json", "jsonl", "lock", "log", "md", "pdb", "pid", "png", "sh", "so", "sock",
    "tmp", "txt", "xml", "xnb", "yaml", "yml", "zip",
];
/// With capitals, a dotted word is a name in the game's code unless it ends like this.
const USUAL_DOMAINS: [&str; 16] = [
    "com", "net", "org", "io", "dev", "app", "me", "xyz", "de", "fr", "uk", "cn", "lan", "local",
    "internal", "example",
];
const BEFORE_A_VERSION: [&str; 5] = ["version=", "version ", "version: ", "unix ", "smapi "];
const SECRET_NAMES: [&str; 6] = ["key", "token", "secret", "password", "passwd", "pwd"];
const BEFORE_A_SECRET: [&str; 5] =
    ["bearer", "authorization: basic", "authorization: bot", "authorization:", "password"];
const AFTER_A_URL: [char; 6] = ['.', ',', ';', ':', ')', ']'];

pub struct Found {
    pub at: Range<usize>,
    pub kind: Private,
    pub mask: String,
}

pub fn find(text: &str, stand_ins: &StandIns) -> Vec<Found> {
    let mut found = Vec::new();
    let mut add = |at, kind, mask: &str| found.push(Found { at, kind, mask: mask.to_owned() });
    for (start, word) in runs(text, |it| !it.is_whitespace() && !"\"'<>`".contains(it)) {
        let mut add =
            |at: Range<usize>, kind, mask: &str| add(start + at.start..start + at.end, kind, mask);
        url(word, &mut add);
        url_without_scheme(word, &mut add);
        home_folder(word, &mut add);
        labelled_secret(&text[..start], word, &mut add);
    }
    for (start, run) in runs(text, |it| it.is_alphanumeric() || ".-_+@".contains(it)) {
        let run = run.trim_end_matches(['.', '-']);
        let at = start..start + run.len();
        if run.starts_with("eyJ") && run.contains('.') {
            add(at, Private::Credential, SECRET);
        } else if run
            .split_once('@')
            .is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
        {
            add(at, Private::Address, "[e-mail]");
        } else if is_host_name(&text[..at.start], run, &text[at.end..]) {
            add(at, Private::Address, HOST);
        }
    }
    for (start, run) in runs(text, |it| it.is_ascii_alphanumeric() || ".:".contains(it)) {
        if let Some(at) =
            ip_address(run).filter(|at| !is_version(&text[..start + at.start], &run[at.clone()]))
        {
            add(start + at.start..start + at.end, Private::Address, HOST);
        }
    }
    for (start, run) in runs(text, |it| it.is_ascii_alphanumeric()) {
        let hex = run.strip_prefix("0x").unwrap_or(run).trim_start_matches('0');
        if hex.len() == 15 && hex.starts_with("1100001") {
            add(start..start + run.len(), Private::Id, "[id]");
        }
    }
    for (start, digits) in runs(text, |it| it.is_ascii_digit()) {
        if digits.len() >= ID_DIGITS || follows_a_steam_prefix(&text[..start]) {
            add(start..start + digits.len(), Private::Id, &stand_ins.in_text(Private::Id, digits));
        }
    }
    found
}

/// Each longest stretch of letters that belong, with where it starts.
fn runs(text: &str, belongs: fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let runs = text.split(move |letter| !belongs(letter)).filter(|run| !run.is_empty());
    runs.map(|run| (run.as_ptr().addr() - text.as_ptr().addr(), run))
}

/// A webhook's secret is its path, and a login may stand before the host.
fn url(word: &str, add: &mut impl FnMut(Range<usize>, Private, &str)) {
    let Some(start) = word.find("://").map(|at| at + 3) else { return };
    let end = word.trim_end_matches(AFTER_A_URL).len().max(start);
    let path = word[start..end].find(['/', '?', '#']).map_or(end, |at| start + at);
    let host = word[start..path].rfind('@').map_or(start, |at| start + at + 1);
    if host > start {
        add(start..host - 1, Private::Credential, SECRET);
    }
    let name = word[host..path].rsplit_once(':').map_or(&word[host..path], |(name, _port)| name);
    let is_public = PUBLIC_HOSTS.contains(&name) && !word[path..end].contains("hook");
    if !is_public && !name.is_empty() {
        add(host..host + name.len(), Private::Address, HOST);
    }
    let hidden =
        if is_public { word[path..end].find('?').map_or(end, |at| path + at) } else { path };
    // The server asks its sidecar with `?account=0`.
    if hidden + 1 < end && !word[hidden..].starts_with("?account=") {
        add(hidden + 1..end, Private::Credential, SECRET);
    }
}

/// As in `hooks.slack.com/services/…`. An image's name, with its tag, stays readable.
fn url_without_scheme(word: &str, add: &mut impl FnMut(Range<usize>, Private, &str)) {
    let Some((front, path)) = word.trim_end_matches(AFTER_A_URL).split_once('/') else { return };
    let host = front.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix(':');
    let host = host.unwrap_or(front).rsplit(['(', '[', '=']).next().unwrap_or_default();
    // `ntfy.sh` would pass for a script, but no file has a path behind it.
    let is_host = is_host_name("", host, "") || host.ends_with(".sh");
    let is_image = path.contains([':', '@']) && !path.contains('?') && !path.contains("hook");
    if is_host && !is_image && !path.is_empty() {
        add(front.len() + 1..front.len() + 1 + path.len(), Private::Credential, SECRET);
    }
}

fn home_folder(word: &str, add: &mut impl FnMut(Range<usize>, Private, &str)) {
    for parent in ["/home/", "/Users/", "\\Users\\"] {
        let Some(start) = word.find(parent).map(|at| at + parent.len()) else { continue };
        let user = word[start..].split(['/', '\\', ':', ',', ')']).next().unwrap_or_default();
        // A panel's containers all have this one.
        if !["", "container"].contains(&user) {
            add(start..start + user.len(), Private::Address, "[user]");
        }
    }
}

/// As in `Bearer abc123def`, `password: hunter2`, `--token abc123` or `Host=db;Password=abc`.
fn labelled_secret(before: &str, word: &str, add: &mut impl FnMut(Range<usize>, Private, &str)) {
    let names_a_secret = |label: &str| SECRET_NAMES.iter().any(|name| ends_with(label, name));
    let mut signs = word.match_indices('=').map(|(at, _)| at);
    if let Some(at) = signs.find(|at| names_a_secret(&word[..*at]) && at + 1 < word.len()) {
        add(at + 1..word.len(), Private::Credential, SECRET);
    }
    let label = before.strip_suffix(['"', '\'']).unwrap_or(before);
    let label = label.strip_suffix(' ').unwrap_or(label);
    let named = label.strip_suffix([':', '=']).map(|it| it.trim_end_matches('"'));
    let is_flag = |name: &&str| label.strip_suffix(*name).is_some_and(|it| it.ends_with('-'));
    let is_labelled = BEFORE_A_SECRET.iter().any(|it| ends_with(label, it))
        || named.is_some_and(names_a_secret)
        || SECRET_NAMES.iter().any(is_flag);
    let is_a_word = word.len() < 20 && !word.contains(|it: char| it.is_ascii_digit() || it == '=');
    // `Invalid token: expired` is a sentence, and `X-Api-Key: whatever` is not.
    let is_field =
        named.is_some_and(|it| it.rsplit(' ').next().is_some_and(|it| it.contains(['-', '_'])));
    if is_labelled && word.len() >= 6 && (is_field || !is_a_word) {
        add(0..word.len(), Private::Credential, SECRET);
    }
}

fn is_host_name(before: &str, run: &str, after: &str) -> bool {
    let Some((_, last)) = run.rsplit_once('.') else { return false };
    let is_file = (before.ends_with(['/', '\\']) && !before.ends_with("//"))
        || EXTENSIONS.contains(&last)
        || run.split('.').any(str::is_empty);
    let is_domain = if run.contains(char::is_uppercase) {
        let is_shouted = !run.contains(char::is_lowercase);
        USUAL_DOMAINS.contains(&last)
            || (is_shouted && USUAL_DOMAINS.contains(&&*last.to_lowercase()))
    } else {
        last.len() > 1 && last.bytes().all(|it| it.is_ascii_lowercase())
    };
    is_domain && !is_file && !after.starts_with('(') && !PUBLIC_HOSTS.contains(&run)
}

fn ip_address(run: &str) -> Option<Range<usize>> {
    if run.len() < "1.1.1.1".len() {
        return None;
    }
    let bare = run.trim_end_matches(['.', ':']);
    // In `address:203.0.113.7` a label comes first.
    let starts = [0, bare.find(':').map_or(0, |colon| colon + 1)];
    starts.into_iter().find_map(|start| {
        let text = &bare[start..];
        let ip = text.parse::<IpAddr>().or_else(|_| text.parse().map(|at: SocketAddr| at.ip()));
        let ip = ip.ok().filter(|ip| !ip.is_loopback() && !ip.is_unspecified())?;
        let length = if ip.is_ipv4() { text.find(':').unwrap_or(text.len()) } else { text.len() };
        Some(start..start + length)
    })
}

/// .NET's versions have four numbers too.
fn is_version(before: &str, numbers: &str) -> bool {
    numbers.ends_with(".0.0") || BEFORE_A_VERSION.iter().any(|label| ends_with(before, label))
}

/// As in `[U:1:22202]` and `STEAM_0:0:11101`.
fn follows_a_steam_prefix(before: &str) -> bool {
    let in_brackets = ["U:1:", "U:0:", "[G:1:", "[A:1:", "[L:1:", "[T:1:"];
    let old = ["STEAM_0:0:", "STEAM_0:1:", "STEAM_1:0:", "STEAM_1:1:"];
    in_brackets.iter().chain(&old).any(|prefix| ends_with(before, prefix))
}

/// In any letter case.
fn ends_with(text: &str, end: &str) -> bool {
    let start = text.len().checked_sub(end.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(end.as_bytes()))
}
