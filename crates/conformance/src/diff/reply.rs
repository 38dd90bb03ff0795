//! One answer, in the one form that is compared: HTTP, WebSocket, UDP and files alike.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::question::{OPENAPI, Question};
use smoke_core::reach::{Answer, too_many_nodes};

#[derive(Debug)]
pub struct Reply<'a> {
    pub status: u16,
    pub headers: BTreeMap<String, String>,
    pub text: Cow<'a, str>,
}

impl<'a> Reply<'a> {
    pub fn of(answer: &'a Answer) -> Self {
        let mut headers = BTreeMap::<String, String>::new();
        // The echo of a request's id is smoke's own word.
        for (name, value) in answer.headers.iter().filter(|(name, _)| name != "x-request-id") {
            match headers.get_mut(name) {
                Some(earlier) if earlier != value && name != "date" => {
                    *earlier += &format!(", {value}")
                }
                _ => drop(headers.insert(name.clone(), value.clone())),
            }
        }
        Self { status: answer.status, headers, text: answer.body.as_str().into() }
    }

    pub fn of_text(text: impl Into<Cow<'a, str>>) -> Self {
        Self { status: 200, headers: BTreeMap::new(), text: text.into() }
    }

    /// A body that is not JSON is one string. A tree can be fifty times the size of its text, so
    /// hold one at a time.
    pub fn body(&self, question: &Question) -> Value {
        if let Some(why) = too_many_nodes(&self.text) {
            return why.into();
        }
        let body = serde_json::from_str(&self.text).unwrap_or_else(|_| Value::from(&*self.text));
        if question.request == OPENAPI && self.status == 200 && body.is_object() {
            routes_of(&body)
        } else {
            body
        }
    }
}

/// The document's prose is the fake's own, and `/test/*` comes and goes with `SDVD_ENV`.
fn routes_of(document: &Value) -> Value {
    let sorted = |mut fields: Map<_, _>| {
        fields.sort_keys();
        Value::Object(fields)
    };
    let methods = |item: &Value| {
        let names = item.as_object().into_iter().flat_map(Map::keys);
        sorted(names.map(|name| (name.clone(), json!({}))).collect())
    };
    let paths = document["paths"].as_object().into_iter().flatten();
    let paths = paths.filter(|(path, _)| !path.starts_with("/test/"));
    json!({ "paths": sorted(paths.map(|(path, item)| (path.clone(), methods(item))).collect()) })
}
