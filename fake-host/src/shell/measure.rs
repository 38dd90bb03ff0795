//! The programs that measure files.

use super::{Ending, Run, Shell, Stop, changes::missing_operand, options::Options};
use crate::machine::{Node, absolute};
use bytes::Bytes;
use jiff::Timestamp;

/// The width of `wc`'s columns when it cannot know a size beforehand.
const UNKNOWN_WIDTH: usize = 7;

fn count(what: &str, content: &[u8]) -> usize {
    match what {
        "l" => content.iter().filter(|byte| **byte == b'\n').count(),
        "w" => {
            let words = content.split(|byte| byte.is_ascii_whitespace() || *byte == 0x0b);
            words.filter(|word| !word.is_empty()).count()
        }
        _ => content.len(),
    }
}

/// A file as `stat` and `ls -l` describe it.
pub(super) struct Description {
    kind: &'static str,
    pub mode: &'static str,
    permissions: &'static str,
    pub size: usize,
}

impl Description {
    pub fn of(node: &Node) -> Self {
        let (kind, mode, permissions, size) = match node {
            Node::File(content) if content.is_empty() => {
                ("regular empty file", "-rw-r--r--", "644", 0)
            }
            Node::File(content) => ("regular file", "-rw-r--r--", "644", content.len()),
            Node::Folder(_) => ("directory", "drwxr-xr-x", "755", 4096),
            Node::Pipe => ("fifo", "prw-r--r--", "644", 0),
        };
        Self { kind, mode, permissions, size }
    }

    fn format(&self, format: &str, name: &str, modified: Timestamp) -> Result<String, Stop> {
        let (mut letters, mut text) = (format.chars(), String::new());
        while let Some(letter) = letters.next() {
            text += &match (letter == '%').then(|| letters.next()).flatten() {
                None | Some('%') => letter.into(),
                Some('n') => name.into(),
                Some('s') => self.size.to_string(),
                Some('F') => self.kind.into(),
                Some('A') => self.mode.into(),
                Some('a') => self.permissions.into(),
                Some('U' | 'G') => "root".into(),
                Some('u' | 'g') => "0".into(),
                Some('Y') => modified.as_second().to_string(),
                Some('y') => modified.strftime("%Y-%m-%d %H:%M:%S.%N +0000").to_string(),
                Some(other) => return Err(Stop::NotModelled(format!("%{other} in a format"))),
            };
        }
        Ok(text)
    }
}

impl Shell<'_> {
    pub(super) fn stat(&self, mut run: Run) -> Ending {
        let options = Options::parse(run.arguments, &["c|format=", "L|dereference"])?;
        if options.operands.is_empty() {
            return Err(missing_operand("stat"));
        }
        let format =
            options.value("c").ok_or_else(|| Stop::NotModelled("stat without -c FORMAT".into()))?;
        let mut code = 0;
        for path in &options.operands {
            let Some(node) = self.node(path) else {
                let complaint = format!("cannot statx '{path}': {}", self.why_missing(path));
                code = self.complain("stat", Stop::Failed(1, complaint), run.output);
                continue;
            };
            let modified = self.machine.modified(self.container, &absolute(self.folder, path));
            run.print(Description::of(&node).format(format, path, modified)? + "\n")?;
        }
        Ok(code)
    }

    pub(super) async fn wc(&self, mut run: Run<'_>) -> Ending {
        let options = Options::parse(run.arguments, &["l|lines", "w|words", "c|bytes"])?;
        let mut columns = vec!["l", "w", "c"];
        if columns.iter().any(|column| options.has(column)) {
            columns.retain(|column| options.has(column));
        }
        let paths = if options.operands.is_empty() { vec!["-"] } else { options.operands.clone() };
        let width = if columns.len() * paths.len() == 1 { 1 } else { self.width_for(&paths) };
        let row = |counts: &[usize], name: Option<&str>| {
            let cells = counts.iter().map(|count| format!("{count:>width$}"));
            cells.chain(name.map(str::to_owned)).collect::<Vec<_>>().join(" ") + "\n"
        };
        let (mut code, mut totals) = (0, vec![0; columns.len()]);
        for path in &paths {
            let content = match self.source(path, &mut run, 1).await {
                Ok(content) => content,
                Err(stop) => {
                    code = self.complain("wc", stop, run.output);
                    let Some(Node::Folder(_)) = self.node(path) else { continue };
                    Bytes::new()
                }
            };
            let counts: Vec<_> = columns.iter().map(|column| count(column, &content)).collect();
            totals.iter_mut().zip(&counts).for_each(|(total, count)| *total += count);
            run.print(row(&counts, (!options.operands.is_empty()).then_some(path)))?;
        }
        if paths.len() > 1 {
            run.print(row(&totals, Some("total")))?;
        }
        Ok(code)
    }

    /// Enough for the size of all the files together.
    fn width_for(&self, paths: &[&str]) -> usize {
        let (mut bytes, mut least) = (0, 1);
        for path in paths {
            match self.node(path) {
                Some(Node::File(content)) => bytes += content.len(),
                None if *path != "-" => {}
                _ => least = UNKNOWN_WIDTH,
            }
        }
        bytes.to_string().len().max(least)
    }
}
