//! Makes the fakes' answers those of another build, by applying its profile to them.

mod fields;

use crate::{
    Cites, Error, Service,
    http::{Reply, StatusCode, header},
};
use hyper::header::{HeaderName, HeaderValue};
use observations::{Change, Edit, Feature, Folder, Ledger, Profile, builds};
use serde_json::Value;
use std::path::Path;

/// Gives the value of an added field that the profile leaves to the fake. `None` leaves the field out.
pub type Computed<'a> = &'a dyn Fn(&str) -> Option<(Value, Cites)>;

/// The build that a deployment follows, and the ledger that explains it.
pub struct BuildProfile {
    pub build: String,
    changes: Vec<(Change, Cites)>,
    /// `None` for the built-in one, which is parsed only when somebody asks.
    ledger: Option<Ledger>,
}

impl BuildProfile {
    /// `observations` is laid over the built-in ledger.
    pub fn load(build: &str, observations: Option<&Path>) -> Result<Self, Error> {
        let among =
            |profiles| Self::of(builds::resolve(profiles, build).map_err(Error::Usage)?.clone());
        if observations.is_none() {
            return among(builds::embedded());
        }
        let unusable = |error: observations::LedgerError| Error::Refused(error.to_string());
        let folder = Folder::open(observations).map_err(unusable)?;
        let profiles = folder.profiles().map_err(unusable)?;
        let profile = among(&profiles)?;
        Ok(Self { ledger: Some(Ledger::of(&folder).map_err(unusable)?), ..profile })
    }

    pub fn of(profile: Profile) -> Result<Self, Error> {
        let Profile { build, changes, .. } = profile;
        let checked = |change: Change| match flaw(&change) {
            Some(flaw) => Err(Error::Refused(format!("build {build}: {change}: {flaw}"))),
            None => {
                let cites = Cites::from_data(&change.behaviours);
                Ok((change, cites))
            }
        };
        let changes = changes.into_iter().map(checked).collect::<Result<_, _>>()?;
        Ok(Self { build, changes, ledger: None })
    }

    pub(crate) fn unchanged(build: &str) -> Self {
        Self { build: build.into(), changes: Vec::new(), ledger: None }
    }

    pub fn ledger(&self) -> &Ledger {
        self.ledger.as_ref().unwrap_or_else(|| Ledger::embedded())
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn has(&self, name: Feature) -> bool {
        self.changes.iter().any(|(change, _)| change.edit == Edit::Feature { name })
    }

    fn naming(&self, service: Service, method: &str, path: &str) -> Vec<&(Change, Cites)> {
        let is_this = |request: &String| request.split_once(' ') == Some((method, path));
        let names = |change: &Change| {
            change.service == service.name() && change.requests.iter().any(is_this)
        };
        self.changes.iter().filter(|(change, _)| names(change)).collect()
    }

    /// What the profile's changes to a route rest on.
    pub fn cites(&self, service: Service, method: &str, path: &str) -> Vec<Cites> {
        self.naming(service, method, path).iter().map(|(_, cites)| *cites).collect()
    }

    pub fn is_gone(&self, service: Service, method: &str, path: &str) -> bool {
        self.naming(service, method, path).iter().any(|(change, _)| change.edit == Edit::RouteGone)
    }

    /// `None` if it is as in the default build.
    pub fn is_public(&self, service: Service, method: &str, path: &str) -> Option<bool> {
        self.naming(service, method, path).iter().rev().find_map(|(change, _)| match change.edit {
            Edit::RoutePublic => Some(true),
            Edit::RouteGuarded => Some(false),
            _ => None,
        })
    }

    /// `request` reads like `GET /status`. The reply already has the web server's own headers.
    pub fn rewrite(&self, service: Service, request: &str, reply: &mut Reply, computed: Computed) {
        let mut json: Option<Value> = None;
        for (change, cites) in &self.changes {
            if !change.covers(service.name(), request, reply.status.as_u16()) {
                continue;
            }
            match &change.edit {
                Edit::Feature { .. } => continue,
                Edit::RouteGone | Edit::RoutePublic | Edit::RouteGuarded => {}
                Edit::Status { to } => reply.status = (*to).try_into().unwrap_or(reply.status),
                Edit::Body { text } => (json, reply.body) = (None, text.clone().into()),
                Edit::HeaderDropped { name } => drop(reply.headers.remove(name)),
                Edit::Header { name, value, .. } => {
                    if let (Ok(name), Ok(value)) = (HeaderName::try_from(name), value.try_into()) {
                        reply.headers.insert::<HeaderName>(name, value);
                    }
                }
                edit => {
                    json = json.or_else(|| serde_json::from_slice(&reply.body).ok());
                    let Some(json) = &mut json else { continue };
                    reply.cites.extend(fields::apply(edit, json, computed));
                }
            }
            if !reply.cites.contains(cites) {
                reply.cites.push(*cites);
            }
        }
        if let Some(json) = json {
            reply.body = json.to_string().into();
        }
        if let Some(length) = reply.headers.get_mut(header::CONTENT_LENGTH) {
            *length = reply.body.len().into();
        }
    }

    /// For the reply to a WebSocket message. `request` reads like `WS ping`.
    pub fn rewrite_message(&self, service: Service, request: &str, message: &mut Value) {
        for (change, _) in &self.changes {
            if change.covers(service.name(), request, StatusCode::SWITCHING_PROTOCOLS.as_u16()) {
                fields::apply(&change.edit, message, &|_| None);
            }
        }
    }
}

/// Why a change could never take effect.
fn flaw(change: &Change) -> Option<&'static str> {
    const OURS: [&str; 4] = [
        "content-length",
        "transfer-encoding",
        observations::FAKE_HEADER,
        observations::FAKE_HOST_HEADER,
    ];
    if !Service::ALL.iter().any(|service| service.name() == change.service) {
        return Some("no such service");
    }
    match &change.edit {
        Edit::Status { to } if !(200..600).contains(to) => Some("a status is from 200 to 599"),
        Edit::Header { name, .. } | Edit::HeaderDropped { name }
            if HeaderName::try_from(name).is_ok_and(|name| OURS.contains(&name.as_str())) =>
        {
            Some("a profile cannot change this header")
        }
        Edit::Header { name, value, .. }
            if HeaderName::try_from(name).is_err() || HeaderValue::try_from(value).is_err() =>
        {
            Some("not a valid header")
        }
        edit if edit.pointer().is_some_and(|at| !at.starts_with('/')) => {
            Some("`at` is a JSON pointer, such as /farmName")
        }
        _ => None,
    }
}
