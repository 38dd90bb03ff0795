//! A command's options, as `getopt_long` reads them.

use super::Stop;

pub(super) struct Options<'a> {
    /// Under their first names, in order. One without a value has an empty one.
    given: Vec<(&'static str, &'a str)>,
    pub operands: Vec<&'a str>,
}

impl<'a> Options<'a> {
    /// Each of `known` is an option's names with `|` between them, and `=` at the end if it takes a value:
    /// `"H|header="`.
    pub fn parse(arguments: &'a [String], known: &[&'static str]) -> Result<Self, Stop> {
        let mut options = Self { given: Vec::new(), operands: Vec::new() };
        let mut arguments = arguments.iter().map(String::as_str);
        while let Some(argument) = arguments.next() {
            let Some(mut rest) = argument.strip_prefix('-').filter(|rest| !rest.is_empty()) else {
                options.operands.push(argument);
                continue;
            };
            if rest == "-" {
                options.operands.extend(arguments.by_ref());
                break;
            }
            while !rest.is_empty() {
                let name;
                (name, rest) = match rest.strip_prefix('-') {
                    Some(long) => long.split_once('=').unwrap_or((long, "")),
                    None => rest.split_at(rest.ceil_char_boundary(1)),
                };
                let names = |option: &'static str| option.trim_end_matches('=').split('|');
                let option = known.iter().find(|option| names(option).any(|it| it == name));
                let option =
                    option.ok_or_else(|| Stop::NotModelled(format!("the option {name:?}")))?;
                let value = match (option.ends_with('='), rest) {
                    (false, _) => Some(""),
                    (true, "") => arguments.next(),
                    (true, _) => Some(std::mem::take(&mut rest)),
                };
                let value = value
                    .ok_or_else(|| Stop::Failed(2, format!("option {argument} needs a value")))?;
                options.given.extend(names(option).next().map(|first| (first, value)));
            }
        }
        Ok(options)
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &'a str> {
        self.given.iter().filter(move |(given, _)| *given == name).map(|(_, value)| *value)
    }

    pub fn value(&self, name: &str) -> Option<&'a str> {
        self.values(name).last()
    }

    pub fn has(&self, name: &str) -> bool {
        self.value(name).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_may_be_joined_long_or_after_an_operand() {
        let arguments =
            ["-sm5", "url", "--header", "a", "--header=b", "--", "-x"].map(String::from);
        let Ok(options) = Options::parse(&arguments, &["s", "m=", "H|header="]) else {
            panic!("refused")
        };
        assert!(options.has("s"));
        assert_eq!(options.value("m"), Some("5"));
        assert_eq!(options.values("H").collect::<Vec<_>>(), ["a", "b"]);
        assert_eq!(options.operands, ["url", "-x"]);
        assert!(matches!(Options::parse(&arguments, &["s"]), Err(Stop::NotModelled(_))));
    }
}
