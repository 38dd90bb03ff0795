//! What a route's handler is given, and how it answers.

use crate::{
    client::Client,
    game::{Game, Step},
};
use dotnet::{
    ListenerRequest, parse_integer,
    system_text_json::{self, Escaping, FromJson, Options},
};
use runtime::http::{Reply, Request, StatusCode};
use serde::Serialize;
use std::sync::Arc;

/// An error is the message of an exception, and becomes a 500.
pub type Answer = Result<Reply, String>;

pub struct ClientRequest {
    pub client: Arc<Client>,
    pub request: Request,
}

/// How most routes report. A refusal is a 200 too.
#[derive(Serialize)]
pub struct Outcome {
    success: bool,
    message: Option<String>,
    error: Option<String>,
}

impl From<Result<Option<String>, String>> for Outcome {
    fn from(step: Result<Option<String>, String>) -> Self {
        match step {
            Ok(message) => Self { success: true, message, error: None },
            Err(error) => Self { success: false, message: None, error: Some(error) },
        }
    }
}

pub fn json_with(status: StatusCode, value: &impl Serialize) -> Reply {
    Reply::new(status)
        .body("application/json", system_text_json::indented(value, Escaping::Default))
}

pub fn json(value: &impl Serialize) -> Answer {
    Ok(json_with(StatusCode::OK, value))
}

pub fn report(step: Step) -> Answer {
    json(&Outcome::from(step.map(Some)))
}

/// Refuses a body that is `null`, or that lacks a text.
pub fn missing(what: &str) -> Answer {
    report(Err(format!("Missing {what}")))
}

impl ClientRequest {
    /// `None` for the body `null`.
    pub fn body<T: FromJson>(&self) -> Result<Option<T>, String> {
        let text = self.request.body_text();
        system_text_json::read(text.as_bytes(), Options::IGNORE_CASE)
            .map_err(|error| error.to_string())
    }

    /// `None` for a malformed number too.
    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        parse_integer(&self.request.query(name)?)
    }

    /// Answers from the game as it is, even while the game thread stands still.
    pub fn peek<T: Serialize>(&self, read: impl FnOnce(&Game) -> T) -> Answer {
        json(&read(&self.client.game.borrow()))
    }

    /// Answers from the game thread.
    pub async fn read<T: Serialize>(&self, read: impl FnOnce(&Game) -> T) -> Answer {
        self.client.thread.turn().await?;
        self.peek(read)
    }

    /// Takes a step on the game thread. As for a real client, what the server makes of it does not show here.
    pub async fn step(&self, step: impl FnOnce(&mut Game) -> Step) -> Answer {
        report(self.client.act(step).await?.0)
    }

    pub fn timestamp(&self) -> i64 {
        self.client.process.clock().wall().as_millisecond()
    }
}
