//! The `filters` parameter of lists and events.

use super::call::{DockerRequest, Refusal};
use crate::project::Labels;
use regex_lite::Regex;
use serde::Deserialize;
use std::collections::BTreeMap;

/// Libraries send lists, and the CLI sends maps.
#[derive(Deserialize)]
#[serde(untagged)]
enum Values {
    List(Vec<String>),
    Map(BTreeMap<String, bool>),
}

pub(super) struct Filters(BTreeMap<String, Vec<String>>);

impl Filters {
    /// `unmodelled` are the names that Docker knows and we do not.
    pub fn of(call: &DockerRequest, known: &[&str], unmodelled: &[&str]) -> Result<Self, Refusal> {
        let text = call.query("filters").unwrap_or_else(|| "{}".into());
        let parsed: BTreeMap<String, Values> = serde_json::from_str(&text)
            .map_err(|error| Refusal::bad_request(format!("invalid filter: {error}")))?;
        if let Some(name) = parsed.keys().find(|name| !known.contains(&name.as_str())) {
            return Err(if unmodelled.contains(&name.as_str()) {
                Refusal::not_modelled(format_args!("the filter '{name}'"))
            } else {
                Refusal::bad_request(format!("invalid filter '{name}'"))
            });
        }
        let lists = parsed.into_iter().map(|(name, values)| match values {
            Values::List(list) => (name, list),
            Values::Map(map) => (name, map.into_keys().collect()),
        });
        Ok(Self(lists.collect()))
    }

    pub fn values(&self, name: &str) -> &[String] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// True if the filter is absent, or one of its values fits.
    pub fn any(&self, name: &str, fits: impl Fn(&str) -> bool) -> bool {
        let values = self.values(name);
        values.is_empty() || values.iter().any(|value| fits(value))
    }

    /// Each value of this filter is a regular expression.
    pub fn admit_name(&self, name: &str) -> bool {
        self.any("name", |pattern| Regex::new(pattern).is_ok_and(|it| it.is_match(name)))
    }

    /// Unlike the others, this filter needs every one of its values.
    pub fn admit_labels(&self, labels: &Labels) -> bool {
        self.values("label").iter().all(|wanted| match wanted.split_once('=') {
            Some((key, value)) => labels.get(key).is_some_and(|found| found == value),
            None => labels.contains_key(wanted),
        })
    }
}
