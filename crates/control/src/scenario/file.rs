//! The scenario file: on each line a time, then what `fakectl` would be told.

use super::{Scenario, Step, StepKind, on_line, stub};
use crate::{actions::Action, next_day};
use runtime::{Error, MAX_ADVANCE, Setting, parse_duration};
use std::{fmt, str::FromStr, time::Duration};

const FORMAT: &str = "1";
const DEEDS: &str = "set NAME VALUE, stub add FLAGS, stub clear, player join|leave NAME, player say NAME TEXT, console LINE, bots N, clock next-day [N] or wait";

impl FromStr for Scenario {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut steps: Vec<Step> = Vec::new();
        for (text, line) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            if text.contains('\0') {
                return Err(on_line(line, "it holds a NUL byte; save the file as UTF-8 text"));
            }
            // Text that was copied from a web page may have no-break spaces.
            let words = shlex::split(text.replace('\u{a0}', " ").trim()).ok_or_else(|| {
                on_line(
                    line,
                    "a quote is never closed; put text with an apostrophe in double quotes",
                )
            })?;
            match words.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
                [] => {}
                [word, FORMAT] if word.eq_ignore_ascii_case("format") => {}
                [word, other] if word.eq_ignore_ascii_case("format") => {
                    return Err(on_line(
                        line,
                        format!(
                            "format {other} is not known to this build, which reads format {FORMAT}"
                        ),
                    ));
                }
                [at, rest @ ..] => {
                    let at = parse_duration(&at.to_ascii_lowercase())
                        .map_err(|error| on_line(line, error))?;
                    if at > MAX_ADVANCE || steps.last().is_some_and(|before| at < before.at) {
                        return Err(on_line(
                            line,
                            "times count from the start, so they never go back, and end within 366 days",
                        ));
                    }
                    steps.push(Step {
                        at,
                        kind: kind(rest).map_err(|error| on_line(line, error))?,
                        line,
                    });
                }
            }
        }
        if steps.is_empty() {
            Err(on_line(1, "the scenario has no step; one reads like: 10s set steam off"))
        } else {
            Ok(Self { steps })
        }
    }
}

fn kind(words: &[&str]) -> Result<StepKind, Error> {
    let keyword =
        |index: usize| words.get(index).map(|word| word.to_ascii_lowercase()).unwrap_or_default();
    let expected = || Error::Usage(format!("expected {DEEDS}"));
    Ok(StepKind::Act(match (keyword(0).as_str(), keyword(1).as_str(), words) {
        ("wait", _, [_]) => return Ok(StepKind::Wait),
        ("set", _, [_, name, value @ ..]) => return setting(name, value).map(StepKind::Set),
        ("clock", "next-day", [_, _]) => return Ok(StepKind::NextDay(1)),
        ("clock", "next-day", [_, _, days]) => {
            return next_day::check(days.parse().map_err(|_| expected())?).map(StepKind::NextDay);
        }
        ("stub", "add", [_, _, flags @ ..]) => return stub::read(flags).map(StepKind::AddStub),
        ("stub", "clear", [_, _]) => return Ok(StepKind::ClearStubs),
        ("player", "join", [_, _, name]) => Action::Join { name: (*name).into() },
        ("player", "leave", [_, _, name]) => Action::Leave { name: (*name).into() },
        ("player", "say", [_, _, name, text @ ..]) if !text.is_empty() => {
            Action::Say { name: (*name).into(), text: text.join(" ") }
        }
        ("console", _, [_, line @ ..]) if !line.is_empty() => {
            Action::Console { line: line.join(" ") }
        }
        ("bots", _, [_, count]) => Action::Bots { count: count.parse().map_err(|_| expected())? },
        ("wait" | "set" | "stub" | "player" | "console" | "bots" | "clock", ..)
        | (_, _, [] | [_]) => {
            return Err(expected());
        }
        // As on the command line, `steam off` is short for `set steam off`.
        (_, _, [name, value @ ..]) => return setting(name, value).map(StepKind::Set),
    }))
}

fn setting(name: &str, words: &[&str]) -> Result<Setting, Error> {
    let mut setting = Setting::new(name, "");
    let mut value = Vec::new();
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        let (flag, joined) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
        let mut argument = || joined.or_else(|| words.next()).unwrap_or_default();
        match flag.to_ascii_lowercase().as_str() {
            "--only" => setting.only = Some(argument().parse()?),
            "--for" => setting.lasting = Some(parse_duration(&argument().to_ascii_lowercase())?),
            flag @ ("--route" | "--count" | "--chance") => {
                value.push(format!("{}={}", &flag[2..], argument()));
            }
            _ => value.push(word.to_owned()),
        }
    }
    Ok(Setting { value: value.join(" "), ..setting })
}

fn one_word(duration: Duration) -> String {
    humantime::format_duration(duration).to_string().replace(' ', "")
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let quoted = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
        write!(formatter, "{:<8} ", one_word(self.at))?;
        match &self.kind {
            StepKind::Wait => write!(formatter, "wait"),
            StepKind::Act(Action::Join { name }) => {
                write!(formatter, "player join {}", quoted(name))
            }
            StepKind::Act(Action::Leave { name }) => {
                write!(formatter, "player leave {}", quoted(name))
            }
            StepKind::Act(Action::Say { name, text }) => {
                write!(formatter, "player say {} {}", quoted(name), quoted(text))
            }
            StepKind::Act(Action::Console { line }) => {
                write!(formatter, "console {}", quoted(line))
            }
            StepKind::Act(Action::Bots { count }) => write!(formatter, "bots {count}"),
            StepKind::NextDay(days) => write!(formatter, "clock next-day {days}"),
            StepKind::ClearStubs => write!(formatter, "stub clear"),
            StepKind::AddStub(added) => {
                write!(formatter, "stub add")?;
                stub::flags(added)
                    .try_for_each(|(flag, value)| write!(formatter, " {flag} {}", quoted(&value)))
            }
            StepKind::Set(Setting { name, value, only, lasting }) => {
                write!(formatter, "set {} {}", quoted(name), quoted(value))?;
                only.iter().try_for_each(|service| write!(formatter, " --only {service}"))?;
                lasting
                    .iter()
                    .try_for_each(|&duration| write!(formatter, " --for {}", one_word(duration)))
            }
        }
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "format {FORMAT}")?;
        self.steps.iter().try_for_each(|step| writeln!(formatter, "{step}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scenario_reads_back_from_what_it_prints() {
        let text = "\u{feff}Format 1\r\n0s PLAYER join 'Bob Smith' # note\r\n1m30s steam off --for 90s --only steam\r\n\
                    2m player say Bob \"it's #1\"\n2m set latency 1s jitter=1s\n2m Clock Next-Day\n\
                    2m stub add --path /a --merge '{\"b\": \"#\"}' --header A:b --times=2\n2m stub clear\n3m\u{a0}wait";
        let scenario: Scenario = text.parse().unwrap();
        assert_eq!(
            scenario.steps[0].kind,
            StepKind::Act(Action::Join { name: "Bob Smith".into() })
        );
        assert_eq!(scenario.steps[1].at, Duration::from_secs(90));
        assert_eq!(scenario.to_string().parse(), Ok(scenario));
    }

    #[test]
    fn a_switch_takes_the_flags_of_the_command_line() {
        let step = |text: &str| text.parse::<Scenario>().unwrap().steps.remove(0);
        assert_eq!(
            step(
                "0s set http-status 503 --route /Status --count=2 --chance 0.5 --for=3s --only=steam"
            ),
            step("0s set http-status 503 route=/Status count=2 chance=0.5 --for 3s --only steam")
        );
    }

    #[test]
    fn a_switchs_name_stays_one_word_when_printed() {
        let scenario: Scenario = "format 1\n1s set 'a b\\' on".parse().unwrap();
        assert_eq!(scenario.to_string().parse(), Ok(scenario));
    }

    #[test]
    fn a_mistake_names_its_line() {
        for (line, cause) in [
            ("soon wait", "not a duration"),
            ("1s wait", "never go back"),
            ("9s player jump", "expected set"),
            ("9s console 'a", "quote"),
            ("9s clock next-day 0", "1 to 1456"),
            ("format 2", "format 2"),
            ("9s set steam o\0ff", "NUL"),
        ] {
            let error = format!("5s wait\n\n{line}").parse::<Scenario>().unwrap_err().to_string();
            assert!(error.starts_with("line 3: ") && error.contains(cause), "{error}");
        }
    }
}
