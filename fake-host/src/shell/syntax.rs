//! The part of `sh`'s language that tools put after `sh -c`: quotes, variables, lists, pipes, groups and redirections.

use super::Stream;
use std::{iter::Peekable, str::Chars};

const DEEPEST_GROUP: usize = 16;
/// The shell's own words, which decide what the commands after them do. Were they taken for unknown
/// programs, the rest would run all the same: both branches of an `if`, or an `rm` in the wrong folder.
const STEERING_WORDS: &[&str] = &[
    "if", "then", "elif", "else", "fi", "for", "while", "until", "do", "done", "case", "esac", "!",
    "[[", "function", "cd", "export", "unset", "read", "shift", "trap", "eval", "exec", ".",
    "source",
];

#[derive(Debug, PartialEq)]
pub(super) enum Piece {
    Text(String),
    Variable { name: String, fallback: String },
}

pub(super) type Word = Vec<Piece>;

#[derive(Debug, PartialEq)]
pub(super) enum Target {
    Stream(Stream),
    File { path: Word, append: bool },
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Command {
    pub words: Vec<Word>,
    /// In place of words.
    pub group: Option<Script>,
    pub redirections: Vec<(Stream, Target)>,
}

/// When a pipeline runs, given how the one before it ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum When {
    Always,
    AfterSuccess,
    AfterFailure,
}

pub(super) type Script = Vec<(When, Vec<Command>)>;

/// The error names what is not modelled.
pub(super) fn parse(text: &str) -> Result<Script, String> {
    Parser(text.chars().peekable()).script(0)
}

struct Parser<'a>(Peekable<Chars<'a>>);

fn push(word: &mut Word, letter: char) {
    match word.last_mut() {
        Some(Piece::Text(text)) => text.push(letter),
        _ => word.push(Piece::Text(letter.into())),
    }
}

fn is_in_a_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn check_first_word(word: &Word) -> Result<(), String> {
    let Some(Piece::Text(text)) = word.first() else { return Ok(()) };
    match text.split_once('=') {
        Some((name, _)) if name.chars().all(is_in_a_name) => {
            Err(format!("an assignment to {name} in a script"))
        }
        _ if word.len() == 1 && STEERING_WORDS.contains(&text.as_str()) => {
            Err(format!("`{text}` in a script"))
        }
        _ => Ok(()),
    }
}

impl Parser<'_> {
    fn take(&mut self, text: &str) -> bool {
        let mut ahead = self.0.clone();
        let found = text.chars().all(|letter| ahead.next() == Some(letter));
        if found {
            self.0 = ahead;
        }
        found
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.0.next_if(|letter| fits(*letter))).collect()
    }

    fn skip(&mut self, letters: &str) {
        self.take_while(|letter| letters.contains(letter));
    }

    fn script(&mut self, depth: usize) -> Result<Script, String> {
        let (mut script, mut when) = (Script::new(), When::Always);
        loop {
            self.skip(" \t\n;");
            if self.take("#") {
                self.take_while(|letter| letter != '\n');
                continue;
            }
            match (self.0.peek(), depth) {
                (None, 0) => return Ok(script),
                (None, _) => return Err("a { without its }".into()),
                (Some('}'), 1..) => return Ok(script),
                _ => {}
            }
            let mut pipeline = vec![self.command(depth)?];
            let next = loop {
                if self.take("&&") {
                    break When::AfterSuccess;
                } else if self.take("||") {
                    break When::AfterFailure;
                } else if self.take("|") {
                    pipeline.push(self.command(depth)?);
                } else {
                    break When::Always;
                }
            };
            script.push((std::mem::replace(&mut when, next), pipeline));
        }
    }

    fn command(&mut self, depth: usize) -> Result<Command, String> {
        let mut command = Command::default();
        self.skip(" \t\n");
        if self.take("{") {
            if depth == DEEPEST_GROUP {
                return Err(format!("groups more than {DEEPEST_GROUP} deep"));
            }
            command.group = Some(self.script(depth + 1)?);
            self.0.next();
        }
        loop {
            self.skip(" \t");
            if self.take("2>") {
                command.redirections.push((Stream::Err, self.target()?));
            } else if self.take("1>") || self.take(">") {
                command.redirections.push((Stream::Out, self.target()?));
            } else if self.0.peek().is_none_or(|letter| ";&|\n#".contains(*letter)) {
                break;
            } else {
                command.words.push(self.word()?);
            }
        }
        command.words.first().map_or(Ok(()), check_first_word)?;
        if command.words.is_empty() == command.group.is_some() {
            Ok(command)
        } else {
            Err("a background job, or an operator without its command".into())
        }
    }

    fn target(&mut self) -> Result<Target, String> {
        if self.take("&1") {
            return Ok(Target::Stream(Stream::Out));
        } else if self.take("&2") {
            return Ok(Target::Stream(Stream::Err));
        }
        let append = self.take(">");
        self.skip(" \t");
        Ok(Target::File { path: self.word()?, append })
    }

    fn word(&mut self) -> Result<Word, String> {
        let (mut word, mut quote) = (Word::new(), None);
        while let Some(letter) = self.0.next_if(|it| quote.is_some() || !" \t\n;&|>".contains(*it))
        {
            match (letter, quote) {
                _ if Some(letter) == quote => quote = None,
                (_, Some('\'')) => push(&mut word, letter),
                ('\'' | '"', None) => quote = Some(letter),
                ('\\', _) => match self.0.next_if(|it| quote.is_none() || "$`\"\\\n".contains(*it))
                {
                    Some('\n') => {}
                    escaped => push(&mut word, escaped.unwrap_or('\\')),
                },
                ('$', _) => word.push(self.variable()?),
                ('`', _) | ('(' | ')' | '<' | '*', None) => {
                    return Err(format!("{letter} in a script"));
                }
                _ => push(&mut word, letter),
            }
        }
        quote.map_or(Ok(word), |quote| Err(format!("a {quote} that is never closed")))
    }

    fn variable(&mut self) -> Result<Piece, String> {
        let braced = self.take("{");
        let name = match self.0.next_if(|letter| letter.is_ascii_digit() || *letter == '?') {
            Some(letter) => letter.into(),
            None => self.take_while(is_in_a_name),
        };
        let has_fallback = braced && self.take(":-");
        let fallback = self.take_while(|letter| has_fallback && !"}$'\"".contains(letter));
        let is_special = self.0.peek().is_some_and(|letter| "(@*#$!".contains(*letter));
        if (braced && !self.take("}")) || (name.is_empty() && is_special) {
            return Err("an expansion other than $NAME and ${NAME:-text}".into());
        }
        Ok(if name.is_empty() {
            Piece::Text("$".into())
        } else {
            Piece::Variable { name, fallback }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_keep_operators_as_text() {
        let script = parse(r#"echo 'a; b' "c | \"d\" \n" e\>f"#).unwrap();
        let words =
            ["echo", "a; b", r#"c | "d" \n"#, "e>f"].map(|text| vec![Piece::Text(text.into())]);
        assert_eq!(
            script,
            [(When::Always, vec![Command { words: words.into(), ..Command::default() }])]
        );
    }

    #[test]
    fn what_is_not_modelled_is_named_and_never_guessed_at() {
        let deep = "{ ".repeat(10_000);
        for script in
            ["echo $(id)", "echo `id`", "cat *", "cat < a", "a &", "| a", "echo 'a", "{ a;", &deep]
        {
            assert!(parse(script).is_err(), "{script}");
        }
    }

    #[test]
    fn a_script_that_is_steered_is_refused_whole() {
        for (script, what) in [
            ("if false; then\n rm a\nfi", "`if`"),
            ("true; { for it in a b; do\n rm $it\ndone; }", "`for`"),
            ("cd /tmp; rm -r a", "`cd`"),
            ("! false || rm a", "`!`"),
            ("save=$1; rm -r /saves/$save", "an assignment to save"),
        ] {
            assert_eq!(parse(script), Err(format!("{what} in a script")));
        }
        assert!(parse("echo if a=b done").is_ok());
    }
}
