//! A switch and its values without their type, for all that handles every switch alike.

use super::{About, Hidden, Switch, Words};
use crate::Error;
use std::{any::Any, borrow::Cow, ops::Deref, sync::Arc};

/// All that is known of one [`Switch`].
#[derive(Debug)]
pub struct Declaration {
    about: About,
    /// Whether its listed values are only examples.
    pub takes_parameters: bool,
    pub restarts: bool,
    listed: fn(usize) -> Option<&'static str>,
    parse: fn(&mut Words) -> Result<Fault, String>,
}

/// A checked value of some switch.
#[derive(Clone, Debug)]
pub struct Value {
    text: Cow<'static, str>,
    fault: Option<Fault>,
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
        for hidden in faults.flat_map(|value| value.hides()) {
            if !all.contains(hidden) {
                all.push(*hidden);
            }
        }
        all
    }

    pub fn default_value(&self) -> Value {
        Value { text: self.default.into(), fault: None }
    }

    /// The one place where a switch's text is parsed.
    pub fn read(&self, text: &str) -> Result<Value, Error> {
        if self.default.eq_ignore_ascii_case(text.trim()) {
            return Ok(self.default_value());
        }
        let listed = self.faults().find(|listed| listed.eq_ignore_ascii_case(text.trim()));
        let fault = Words::parse(listed.unwrap_or(text)).and_then(|mut words| {
            let fault = (self.parse)(&mut words)?;
            words.finish().map(|()| fault)
        });
        let fault = fault.map_err(|cause| self.refusal(text, &cause))?;
        let text = listed.map_or_else(|| text.to_owned().into(), Cow::from);
        Ok(Value { text, fault: Some(fault) })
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
        self.fault.is_some()
    }

    /// `None` if it is the default.
    ///
    /// # Panics
    /// If it is a value of another switch.
    pub fn fault<S: Switch>(&self) -> Option<&S> {
        Some(self.fault.as_ref()?.typed.downcast_ref().expect("two switches have one name"))
    }

    pub fn hides(&self) -> &'static [Hidden] {
        self.fault.as_ref().map_or(&[], |fault| fault.hides)
    }
}
