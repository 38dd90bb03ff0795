//! A switch and its values without their type, for all that handles every switch alike.

use super::{About, Hidden, Holds, Switch, Words};
use crate::Error;
use std::{
    any::Any,
    borrow::Cow,
    ops::Deref,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

/// Between the rules of a list.
const AND: &str = "; ";
const MAX_RULES: usize = 100;

/// All that is known of one [`Switch`].
#[derive(Debug)]
pub struct Declaration {
    about: About,
    /// Whether its listed values are only examples.
    pub takes_parameters: bool,
    pub restarts: bool,
    pub holds: Holds,
    listed: fn(usize) -> Option<&'static str>,
    parse: fn(&mut Words) -> Result<Fault, String>,
}

/// A checked value of some switch.
#[derive(Clone, Debug)]
pub struct Value {
    text: Cow<'static, str>,
    /// Oldest first. The default has none, and only a switch that holds rules has more than one.
    rules: Vec<Rule>,
}

/// One fault of a value. It equals its clones, and no other that reads the same.
#[derive(Clone, Debug)]
pub struct Rule {
    text: Arc<str>,
    expired: Arc<AtomicBool>,
    fault: Fault,
}

#[derive(Clone, Debug)]
struct Fault {
    typed: Arc<dyn Any + Send + Sync>,
    hides: &'static [Hidden],
}

fn listed<S: Switch>(index: usize) -> Option<&'static str> {
    S::CHOICES.get(index).map(|(word, _)| *word).or(S::EXAMPLES.get(index).copied())
}

fn parse<S: Switch>(words: &mut Words) -> Result<Fault, String> {
    let fault = S::parse(words)?;
    Ok(Fault { hides: fault.hides(), typed: Arc::new(fault) })
}

impl Declaration {
    pub const fn of<S: Switch>() -> &'static Self {
        &const {
            Self {
                about: S::ABOUT,
                takes_parameters: S::CHOICES.is_empty(),
                restarts: S::RESTARTS,
                holds: S::HOLDS,
                listed: listed::<S>,
                parse: parse::<S>,
            }
        }
    }

    /// Its values besides the default: all of them, or some examples.
    pub fn faults(&self) -> impl Iterator<Item = &'static str> + use<> {
        (0..).map_while(self.listed)
    }

    /// The default, then [`Self::faults`].
    pub fn values(&self) -> Vec<&'static str> {
        [self.default].into_iter().chain(self.faults()).collect()
    }

    /// What one or more of its listed values hide.
    pub fn hides(&self) -> Vec<Hidden> {
        let mut all = Vec::new();
        let faults = self.faults().filter_map(|text| self.read(text).ok());
        for hidden in faults.flat_map(|value| value.hides().collect::<Vec<_>>()) {
            if !all.contains(hidden) {
                all.push(*hidden);
            }
        }
        all
    }

    pub fn default_value(&self) -> Value {
        Value { text: self.default.into(), rules: Vec::new() }
    }

    pub(crate) fn within_limit(&self, rules: Vec<Rule>) -> Result<Value, Error> {
        if rules.len() > MAX_RULES {
            let About { name, default, .. } = self.about;
            return Err(Error::Refused(format!(
                "{name} holds at most {MAX_RULES} rules; {default} clears them"
            )));
        }
        Ok(self.value_of(rules))
    }

    pub(crate) fn value_of(&self, rules: Vec<Rule>) -> Value {
        if rules.is_empty() {
            return self.default_value();
        }
        Value { text: rules.iter().map(Rule::text).collect::<Vec<_>>().join(AND).into(), rules }
    }

    /// The one place where a switch's text is parsed.
    pub fn read(&self, text: &str) -> Result<Value, Error> {
        if self.default.eq_ignore_ascii_case(text.trim()) {
            return Ok(self.default_value());
        }
        let parts = if self.holds == Holds::Rules { text.split(AND).collect() } else { vec![text] };
        let rules = parts.into_iter().map(|part| self.read_rule(part));
        self.within_limit(rules.collect::<Result<_, _>>()?)
    }

    fn read_rule(&self, text: &str) -> Result<Rule, Error> {
        let listed = self.faults().find(|listed| listed.eq_ignore_ascii_case(text.trim()));
        let fault = Words::parse(listed.unwrap_or(text)).and_then(|mut words| {
            let fault = (self.parse)(&mut words)?;
            words.finish().map(|()| fault)
        });
        let fault = fault.map_err(|cause| self.refusal(text, &cause))?;
        Ok(Rule { text: listed.unwrap_or(text).into(), expired: Arc::default(), fault })
    }

    fn refusal(&self, text: &str, cause: &str) -> Error {
        let values = self.values().join(", ");
        let accepted = if self.takes_parameters { "for example:" } else { "its values are" };
        let cause = format!("{cause}; {accepted} {values}");
        Error::InvalidValue { switch: self.name, value: text.into(), cause }
    }
}

impl Deref for Declaration {
    type Target = About;

    fn deref(&self) -> &About {
        &self.about
    }
}

impl Value {
    /// As the user wrote it, or as the switch lists it.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_fault(&self) -> bool {
        !self.rules.is_empty()
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The newest, and `None` if it is the default.
    ///
    /// # Panics
    /// If it is a value of another switch.
    pub fn fault<S: Switch>(&self) -> Option<&S> {
        self.rules.last().map(Rule::fault)
    }

    pub fn hides(&self) -> impl Iterator<Item = &'static Hidden> {
        self.rules.iter().flat_map(|rule| rule.fault.hides)
    }
}

impl Rule {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its time is over, so it does not come back with the list that it was in.
    pub(crate) fn expire(&self) {
        self.expired.store(true, Relaxed);
    }

    pub(crate) fn is_expired(&self) -> bool {
        self.expired.load(Relaxed)
    }

    pub(crate) fn fault<S: Switch>(&self) -> &S {
        self.fault.typed.downcast_ref().expect("two switches have one name")
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.text, &other.text)
    }
}
