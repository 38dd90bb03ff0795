//! The programs that print and filter text.

use super::{Ending, Run, Shell, Stop, options::Options};
use bytes::Bytes;
use jiff::{Timestamp, fmt::strtime, tz::TimeZone};
use regex_lite::RegexBuilder;

pub(super) fn echo(mut run: Run) -> Ending {
    match run.arguments {
        [flag, words @ ..] if flag == "-n" => run.print(words.join(" ")),
        words => run.print(words.join(" ") + "\n"),
    }?;
    Ok(0)
}

/// Knows `%s`, `%%`, `\n`, `\r`, `\t` and `\\`.
pub(super) fn printf(mut run: Run) -> Ending {
    let [format, values @ ..] = run.arguments else {
        return Err(Stop::Failed(2, "usage: printf format [arg ...]".into()));
    };
    let mut values = values.iter();
    loop {
        let (mut letters, mut text, unused) = (format.chars(), String::new(), values.len());
        while let Some(letter) = letters.next() {
            match (letter, "%\\".contains(letter).then(|| letters.next()).flatten()) {
                (_, None) | ('%', Some('%')) | ('\\', Some('\\')) => text.push(letter),
                ('%', Some('s')) => text.extend(values.next().map(String::as_str)),
                ('\\', Some('n')) => text.push('\n'),
                ('\\', Some('r')) => text.push('\r'),
                ('\\', Some('t')) => text.push('\t'),
                (_, Some(second)) => {
                    return Err(Stop::NotModelled(format!("{letter}{second} in a format")));
                }
            }
        }
        run.print(text)?;
        if values.len() == 0 || values.len() == unused {
            return Ok(0);
        }
    }
}

pub(super) fn date(now: Timestamp, mut run: Run) -> Ending {
    let format = match Options::parse(run.arguments, &["u|utc"])?.operands[..] {
        [] => Some("%a %b %e %H:%M:%S UTC %Y"),
        [format] => format.strip_prefix('+'),
        _ => None,
    };
    let format = format.ok_or_else(|| Stop::NotModelled("setting the date".into()))?;
    let text = strtime::format(format, &now.to_zoned_datetime(TimeZone::UTC));
    run.print(text.map_err(|error| Stop::NotModelled(error.to_string()))? + "\n")?;
    Ok(0)
}

/// In a basic expression these are operators only after a backslash.
fn extended(basic: &str) -> String {
    let (mut letters, mut pattern) = (basic.chars(), String::new());
    while let Some(letter) = letters.next() {
        let escaped = (letter == '\\').then(|| letters.next()).flatten();
        let meant = escaped.unwrap_or(letter);
        if "|+?(){}".contains(meant) != escaped.is_some() {
            pattern.push('\\');
        }
        pattern.push(meant);
    }
    pattern
}

impl Shell<'_> {
    /// A file, or standard input.
    pub(super) async fn source(
        &self,
        path: &str,
        run: &mut Run<'_>,
        code: i32,
    ) -> Result<Bytes, Stop> {
        match path {
            "-" => run.input.read_all().await.map(Bytes::from),
            _ => self.read(path).map_err(|cause| Stop::Failed(code, format!("{path}: {cause}"))),
        }
    }

    async fn only_source(
        &self,
        paths: &[&str],
        run: &mut Run<'_>,
        code: i32,
    ) -> Result<Bytes, Stop> {
        match paths {
            [] | [_] => self.source(paths.first().unwrap_or(&"-"), run, code).await,
            _ => Err(Stop::NotModelled("more than one file".into())),
        }
    }

    pub(super) async fn cat(&self, mut run: Run<'_>) -> Ending {
        let (paths, mut code) = (Options::parse(run.arguments, &[])?.operands, 0);
        for path in if paths.is_empty() { vec!["-"] } else { paths } {
            match self.source(path, &mut run, 1).await {
                Ok(content) => run.print(content)?,
                Err(stop) => code = self.complain("cat", stop, run.output),
            }
        }
        Ok(code)
    }

    pub(super) async fn tee(&self, mut run: Run<'_>) -> Ending {
        let options = Options::parse(run.arguments, &["a|append"])?;
        let content = run.input.read_all().await?;
        for path in &options.operands {
            self.write(path, &content, options.has("a")).await?;
        }
        run.print(content).map(|()| 0)
    }

    pub(super) async fn head_or_tail(&self, mut run: Run<'_>, from_the_end: bool) -> Ending {
        let is_count = |first: &&String| first.parse::<i64>().is_ok_and(i64::is_negative);
        let short_count = run.arguments.first().filter(is_count).map(|first| &first[1..]);
        let rest = &run.arguments[usize::from(short_count.is_some())..];
        let options = Options::parse(rest, &["n|lines=", "c|bytes="])?;
        let count = options.value("c").or(options.value("n")).or(short_count).unwrap_or("10");
        let number: usize =
            count.parse().map_err(|_| Stop::NotModelled(format!("the count {count:?}")))?;
        let content = self.only_source(&options.operands, &mut run, 1).await?;
        let units = || content.split_inclusive(|byte| options.has("c") || *byte == b'\n');
        let length = |count| units().take(count).map(<[u8]>::len).sum::<usize>();
        let kept = match (from_the_end, count.starts_with('+')) {
            (false, _) => 0..length(number),
            (true, true) => length(number.saturating_sub(1))..content.len(),
            (true, false) => length(units().count().saturating_sub(number))..content.len(),
        };
        run.print(&content[kept]).map(|()| 0)
    }

    pub(super) async fn grep(&self, mut run: Run<'_>) -> Ending {
        let known = ["E", "F", "a", "c", "e=", "i", "o", "q", "v"];
        let options = Options::parse(run.arguments, &known)?;
        let (patterns, paths) = match options.operands.split_first() {
            _ if options.has("e") => (options.values("e").collect(), &options.operands[..]),
            Some((pattern, paths)) => (vec![*pattern], paths),
            None => return Err(Stop::Failed(2, "no pattern was given".into())),
        };
        let patterns = patterns.into_iter().map(|pattern| match () {
            () if options.has("F") => regex_lite::escape(pattern),
            () if options.has("E") => pattern.to_owned(),
            () => extended(pattern),
        });
        let pattern = RegexBuilder::new(&patterns.collect::<Vec<_>>().join("|"))
            .case_insensitive(options.has("i"))
            .build()
            .map_err(|error| Stop::Failed(2, error.to_string()))?;
        let content = self.only_source(paths, &mut run, 2).await?;
        let text = String::from_utf8_lossy(&content);
        let lines = text.split_terminator('\n');
        let lines: Vec<_> =
            lines.filter(|line| pattern.is_match(line) != options.has("v")).collect();
        let printed: String = match () {
            () if options.has("q") => String::new(),
            () if options.has("c") => format!("{}\n", lines.len()),
            () if options.has("o") => {
                let parts = lines.iter().flat_map(|line| pattern.find_iter(line));
                parts
                    .filter(|part| !part.is_empty())
                    .flat_map(|part| [part.as_str(), "\n"])
                    .collect()
            }
            () => lines.iter().flat_map(|line| [line, "\n"]).collect(),
        };
        run.print(printed).map(|()| lines.is_empty().into())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_basic_expression_has_its_operators_behind_backslashes() {
        assert_eq!(super::extended(r"a\|b(c)\.+"), r"a|b\(c\)\.\+");
    }
}
