//! What a build should show: the answers of its fake, in several states.

use std::collections::{BTreeMap, BTreeSet};

use fake_junimo::{Service, Stack};
use junimo_save_file::{Outline, read_outline};
use observations::{Edit, Feature, Profile};
use serde_json::{Value, json};

use super::question::Question;
use super::reply::Reply;
use super::sample::Seen;
use super::shape::Shape;
use super::tour::Tour;
use smoke_core::gather::{SAVE_POINTER, SAVES_FOLDER, SETTINGS};
use smoke_core::mask::recording::Entry;

#[derive(Debug, Default)]
pub struct Expected {
    /// An object of each header's text.
    pub headers: Shape,
    pub body: Shape,
}

/// The states that the fake is taken through only for a target that was seen in them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scope {
    booting: bool,
    launching: bool,
    client: bool,
}

impl Scope {
    pub fn of(seen: &Seen) -> Self {
        let client = seen.samples.iter().any(|it| it.question.service == "client");
        Self { booting: seen.is_booting, launching: seen.is_launching, client }
    }
}

type Answers = BTreeMap<(Question, u16), Expected>;

#[derive(Debug)]
pub struct Reference {
    pub profile: Profile,
    /// By question, and whether it was asked without the key.
    pub statuses: BTreeMap<(Question, bool), BTreeSet<u16>>,
    answers: Answers,
    /// For a request that came before the first tick. Its answer may come after it.
    launching: Answers,
    pub log: Vec<String>,
    pub save: Outline,
    /// The file, as the fake writes it.
    pub settings: Value,
}

impl Reference {
    pub async fn of(profile: &Profile, scope: Scope) -> Result<Self, fake_junimo::Error> {
        let mut tour =
            Tour::start(profile, |it| it.env("SERVER_PASSWORD", "the-reference-password"))?;
        let mut reference = Self {
            profile: profile.clone(),
            statuses: BTreeMap::new(),
            answers: Answers::new(),
            launching: Answers::new(),
            log: Vec::new(),
            save: active_save(&tour.stack).expect("the sample farm is saved as it boots"),
            settings: read_json(&tour.stack, SETTINGS).unwrap_or_default(),
        };
        let running = tour.running().await?;
        reference.learn(&running);
        if scope.launching {
            learn(&mut reference.launching, &Seen::of(&running));
            learn(&mut reference.launching, &Seen::of(&tour.launching().await?));
        }
        let responder = Edit::Feature { name: Feature::BootResponder };
        if scope.booting && profile.changes.iter().any(|change| change.edit == responder) {
            reference.learn(&tour.booting().await?);
        }
        reference.log = tour.stack.log(Service::Server);
        if scope.client {
            reference.learn(&Tour::start(profile, |it| it.clients(1))?.client().await?);
        }
        Ok(reference)
    }

    fn learn(&mut self, entries: &[Entry]) {
        let seen = Seen::of(entries);
        for (sample, reply) in seen.replies() {
            let key = (sample.question.clone(), sample.locked);
            self.statuses.entry(key).or_default().insert(reply.status);
        }
        learn(&mut self.answers, &seen);
    }

    /// For an answer with one of the fake's statuses. The snapshot's age comes with the first tick.
    pub fn expected(&self, question: &Question, reply: &Reply) -> &Expected {
        let key = (question.clone(), reply.status);
        let is_early = !reply.headers.contains_key("x-snapshot-age-ms");
        self.launching.get(&key).filter(|_| is_early).unwrap_or(&self.answers[&key])
    }
}

fn learn(answers: &mut Answers, seen: &Seen) {
    for (sample, reply) in seen.replies() {
        let expected = answers.entry((sample.question.clone(), reply.status)).or_default();
        expected.headers.learn(&json!(reply.headers));
        expected.body.learn(&reply.body(&sample.question));
    }
}

fn read_json(stack: &Stack, path: &str) -> Option<Value> {
    serde_json::from_slice(&stack.read_file(Service::Server, path)?).ok()
}

fn active_save(stack: &Stack) -> Option<Outline> {
    let pointer = read_json(stack, SAVE_POINTER)?;
    let name = pointer["SaveNameToLoad"].as_str()?;
    let save = stack.read_file(Service::Server, &format!("{SAVES_FOLDER}/Saves/{name}/{name}"))?;
    read_outline(&*save).ok()
}
