//! What the control API takes and gives.

use crate::scenario::{Chaos, Pace};
use observations::{Behaviour, Evidence, Grade, Ledger};
use runtime::{
    Call, CallFilter, ChatLine, Cites, Deployment, Error, Expected, JumpProgress, Key, Outcome,
    Service, Setting, parse_duration,
    switch::{Declaration, Holds, Kind},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Serialize, Deserialize)]
pub struct Failure {
    pub error: String,
}

/// A behaviour of the ledger.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CitedBehaviour {
    pub id: String,
    pub says: String,
    pub grade: Grade,
    pub evidence: Vec<Evidence>,
}

impl From<&Behaviour> for CitedBehaviour {
    fn from(behaviour: &Behaviour) -> Self {
        let Behaviour { id, says, evidence, .. } = behaviour.clone();
        Self { id, says, evidence, grade: behaviour.grade() }
    }
}

impl CitedBehaviour {
    pub fn of(ledger: &Ledger, cites: impl IntoIterator<Item = Cites>) -> Vec<Self> {
        let mut seen = std::collections::BTreeSet::new();
        let ids = cites.into_iter().flat_map(Cites::ids).filter(|id| seen.insert(**id));
        ids.filter_map(|id| ledger.get(id)).map(Self::from).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SwitchView {
    pub name: String,
    pub values: Vec<String>,
    pub default: String,
    pub current: String,
    pub effect: String,
    pub evidence: Vec<CitedBehaviour>,
    /// Whether `values` are only examples.
    pub takes_parameters: bool,
    /// Whether `current` is a list of rules, with `; ` between them.
    #[serde(default)]
    pub holds_rules: bool,
    pub group: String,
    pub kind: Kind,
    /// What some of its values hide: a switch, `group:NAME`, or `*` for every other.
    pub hides: Vec<String>,
    /// The value in each service that has the switch.
    pub services: BTreeMap<Service, String>,
}

impl SwitchView {
    pub fn of(deployment: &Deployment, switch: &Declaration) -> Self {
        Self {
            name: switch.name.into(),
            values: switch.values().into_iter().map(Into::into).collect(),
            default: switch.default.into(),
            current: deployment.current(switch).text().into(),
            effect: switch.effect.into(),
            evidence: CitedBehaviour::of(deployment.shared.profile.ledger(), [switch.cites]),
            takes_parameters: switch.takes_parameters,
            holds_rules: switch.holds == Holds::Rules,
            group: switch.group.0.into(),
            kind: switch.kind,
            hides: switch.hides().iter().map(ToString::to_string).collect(),
            services: deployment
                .holders(switch)
                .map(|holder| (holder.service(), holder.switch_value(switch).text().into()))
                .collect(),
        }
    }
}

/// The body of `PUT /switches/{name}`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetSwitch {
    pub value: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<Service>,
    #[serde(default, rename = "for", skip_serializing_if = "Option::is_none")]
    pub lasting: Option<String>,
}

impl SetSwitch {
    pub fn setting(self, name: &str) -> Result<Setting, Error> {
        let lasting = self.lasting.as_deref().map(parse_duration).transpose()?;
        Ok(Setting { name: name.into(), value: self.value, only: self.only, lasting })
    }
}

/// The body of `PUT /switches/{name}/rules`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PutRules {
    pub value: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stubs {
    pub stubs: Vec<runtime::ActiveStub>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Switched {
    pub name: String,
    pub value: String,
    /// Switches that now hide this one, or that it hides.
    pub conflicts: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Flips {
    pub now_ms: u64,
    pub flips: Vec<runtime::Flip>,
}

/// The body of `POST /scenario`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Play {
    pub text: String,
    #[serde(default)]
    pub pace: Pace,
}

/// The body of `POST /scenarios/chaos`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MakeChaos {
    pub seed: u64,
    pub flips: u32,
    pub every: String,
    #[serde(default)]
    pub among: Vec<String>,
}

impl MakeChaos {
    pub fn chaos(self) -> Result<Chaos, Error> {
        Ok(Chaos {
            seed: self.seed,
            flips: self.flips,
            every: parse_duration(&self.every)?,
            among: self.among,
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScenarioText {
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Advance {
    pub by: String,
}

/// The body of `POST /clock/next-day`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NextDay {
    pub days: Option<u32>,
}

/// The jump that is under way, or that has just been stopped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Jumping {
    pub jump: Option<Jump>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Jump {
    pub done_ms: u64,
    pub wanted_ms: u64,
}

impl From<Option<JumpProgress>> for Jumping {
    fn from(progress: Option<JumpProgress>) -> Self {
        let jump = progress.map(|JumpProgress { done, wanted }| Jump {
            done_ms: done.as_millis() as u64,
            wanted_ms: wanted.as_millis() as u64,
        });
        Self { jump }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lines {
    pub lines: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calls {
    pub calls: Vec<Call>,
    /// How many older calls the journal no longer holds.
    pub dropped: u64,
    /// The `seq` of the oldest call that the journal holds, or else of the next one.
    #[serde(default)]
    pub first_seq: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chat {
    pub chat: Vec<ChatLine>,
}

/// The body of `POST /calls/verify`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Verify {
    pub filter: CallFilter,
    pub query: BTreeMap<String, Scalar>,
    pub headers: BTreeMap<String, Scalar>,
    pub body_json: Option<serde_json::Value>,
    pub outcome: Option<Outcome>,
    pub key: Option<Key>,
    /// 1 by default, or 0 if `at_most` is given.
    pub at_least: Option<usize>,
    pub at_most: Option<usize>,
    pub within: Option<String>,
}

impl Verify {
    pub fn expected(self) -> Result<Expected, Error> {
        let within = self.within.as_deref().map(parse_duration).transpose()?.unwrap_or_default();
        let at_least = self.at_least.unwrap_or(self.at_most.is_none().into());
        let mut expected =
            Expected { at_least, at_most: self.at_most, within, ..self.filter.into() };
        let pairs = |map: BTreeMap<_, _>| map.into_iter().map(|(name, Scalar(text))| (name, text));
        let matchers = &mut expected.matchers;
        matchers.query.extend(pairs(self.query));
        matchers.headers.extend(pairs(self.headers));
        (matchers.body_json, matchers.outcome, matchers.key) =
            (self.body_json, self.outcome, self.key);
        Ok(expected)
    }
}

/// The text of a parameter or header, which a caller may give as a number or a boolean too.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Scalar(pub String);

impl TryFrom<serde_json::Value> for Scalar {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        use serde_json::Value;
        match value {
            Value::String(text) => Ok(Self(text)),
            Value::Number(_) | Value::Bool(_) => Ok(Self(value.to_string())),
            _ => Err("a value in query or headers must be a string, a number or a boolean"),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stopping {
    pub pid: u32,
}

/// For finding leaks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub tasks: usize,
}

/// A route and the behaviours behind it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Why {
    pub service: Service,
    pub method: String,
    pub path: String,
    pub summary: String,
    pub behaviours: Vec<CitedBehaviour>,
}

impl Why {
    /// One for each service that has the route.
    pub fn of(deployment: &Deployment, method: &str, path: &str) -> Result<Vec<Self>, Error> {
        let path =
            format!("/{}", path.split('?').next().unwrap_or_default().trim_start_matches('/'));
        let mut found = Vec::new();
        let mut near = Vec::new();
        for container in
            Service::ALL.into_iter().filter_map(|service| deployment.container(service))
        {
            for route in container.routes() {
                if route.path == path && route.method.eq_ignore_ascii_case(method) {
                    let profile = &deployment.shared.profile;
                    let changed = profile.cites(container.service(), route.method, route.path);
                    let cites = [route.cites].into_iter().chain(changed);
                    let behaviours = CitedBehaviour::of(profile.ledger(), cites);
                    let (method, summary) = (route.method.into(), route.summary.into());
                    found.push(Self {
                        service: container.service(),
                        method,
                        path: path.clone(),
                        summary,
                        behaviours,
                    });
                } else if strsim::jaro_winkler(route.path, &path) > 0.9 {
                    near.push(format!("{} {} ({})", route.method, route.path, container.service()));
                }
            }
        }
        match (found.is_empty(), near.is_empty()) {
            (false, _) => Ok(found),
            (true, true) => Err(Error::Refused(format!("no fake has the route {method} {path}"))),
            (true, false) => Err(Error::Refused(format!(
                "no fake has the route {method} {path}; near it: {}",
                near.join(", ")
            ))),
        }
    }
}
