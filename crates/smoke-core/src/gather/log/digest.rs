//! Turns a log's bytes into entries, in a fixed amount of memory.
//!
//! The first and the newest entries are kept as they are. Of those between them, the latest of each
//! kind is kept with a count, so that a cause and its cure both survive any amount of chatter.

use std::collections::{HashMap, VecDeque};

use super::entry::{Earlier, LogEntry, LogLevel};

const MAX_FIRST: usize = 1000;
pub(super) const MAX_NEWEST: usize = 2000;
/// For warnings and errors, and again for the rest.
const MAX_KINDS: usize = 1000;
const MAX_RAW_LINE_BYTES: usize = 8 << 10;
/// Other services' lines can fall into the middle of a stack trace.
const MAX_INTERLEAVED: usize = 8;

#[derive(Default)]
pub(super) struct Digest {
    first: Vec<LogEntry>,
    complaints: Kinds,
    chatter: Kinds,
    newest: VecDeque<LogEntry>,
    open_line: Vec<u8>,
    pub lines: usize,
    /// Lines that are not UTF-8 text.
    pub garbled: usize,
}

impl Digest {
    pub fn feed(&mut self, bytes: &[u8]) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', bytes) {
            self.extend_line(&bytes[start..end]);
            self.close_line();
            start = end + 1;
        }
        self.extend_line(&bytes[start..]);
    }

    pub fn is_mid_line(&self) -> bool {
        !self.open_line.is_empty()
    }

    /// Whether there were too many different warnings and errors to keep them all.
    pub fn has_overflowed(&self) -> bool {
        self.complaints.has_overflowed
    }

    pub fn close_line(&mut self) {
        let bytes = std::mem::take(&mut self.open_line);
        let raw = String::from_utf8_lossy(&bytes);
        let entry = LogEntry::parse(&raw);
        self.lines += 1;
        // A stray byte in a player's name hides nothing, as long as the head can be read.
        let has_head = entry.as_ref().is_some_and(|entry| entry.source.is_some());
        if bytes.contains(&0) || (!has_head && raw.contains(char::REPLACEMENT_CHARACTER)) {
            self.garbled += 1;
        }
        if let Some(entry) = entry {
            self.push(entry);
        }
    }

    /// Oldest first. A line that is still open is left out.
    pub fn into_entries(self) -> Vec<LogEntry> {
        let kinds = [self.complaints, self.chatter].map(|kinds| kinds.latest.into_values());
        let mut middle: Vec<_> = kinds.into_iter().flatten().collect();
        middle.sort_by_key(|(place, _)| *place);
        let middle = middle.into_iter().map(|(_, entry)| entry);
        self.first.into_iter().chain(middle).chain(self.newest).collect()
    }

    fn extend_line(&mut self, bytes: &[u8]) {
        let room = MAX_RAW_LINE_BYTES - self.open_line.len();
        self.open_line.extend_from_slice(&bytes[..bytes.len().min(room)]);
    }

    fn push(&mut self, entry: LogEntry) {
        let mut recent = self.newest.iter_mut().rev().take(MAX_INTERLEAVED);
        if let Some(open) = recent.find(|it| it.tag == entry.tag)
            && open.is_continued_by(&entry)
        {
            return open.append(entry.text);
        }
        self.newest.push_back(entry);
        if self.newest.len() > MAX_NEWEST
            && let Some(old) = self.newest.pop_front()
        {
            if self.first.len() < MAX_FIRST {
                self.first.push(old);
            } else if old.level >= Some(LogLevel::Warn) || old.exceptions().next().is_some() {
                self.complaints.add(self.lines, old);
            } else {
                self.chatter.add(self.lines, old);
            }
        }
    }
}

#[derive(Default)]
struct Kinds {
    /// With its place in the log.
    latest: HashMap<String, (usize, LogEntry)>,
    has_overflowed: bool,
}

impl Kinds {
    fn add(&mut self, place: usize, mut entry: LogEntry) {
        let kind = entry.kind();
        if let Some((_, earlier)) = self.latest.get(&kind) {
            entry.earlier = Some(Earlier { count: earlier.count(), first_at: earlier.first_at() });
        } else if self.latest.len() == MAX_KINDS {
            self.forget_half();
        }
        self.latest.insert(kind, (place, entry));
    }

    /// The lowest levels go first, and of those the oldest.
    fn forget_half(&mut self) {
        let rank = |(place, entry): &(usize, LogEntry)| (entry.level, *place);
        let mut ranks: Vec<_> = self.latest.values().map(rank).collect();
        let (_, median, _) = ranks.select_nth_unstable(MAX_KINDS / 2);
        self.latest.retain(|_, kept| rank(kept) >= *median);
        self.has_overflowed = true;
    }
}
