//! Steers the test client through its menus.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::wait::{BOOT_LIMIT, MENU_LIMIT, until};
use crate::disposable::containers::{Rig, Side};
use crate::disposable::vnc;
use crate::reach::{Api, Budget, Exchange, Failure, GAME_PORT};

/// No part of a container's name, which its mask would garble.
const FARMER: &str = "Parsnip";
/// The game takes over what was typed on a later tick.
const TYPING_PAUSE: Duration = Duration::from_millis(200);

pub struct Client<'a> {
    rig: &'a Rig<'a>,
    api: Api,
    pub budget: &'a Budget,
}

pub struct InWorld {
    pub id: i64,
    pub location: String,
}

/// The answer to a command or a wait.
#[derive(Deserialize)]
struct Reply {
    success: bool,
    error: Option<String>,
    #[serde(default)]
    farmhands: Vec<Slot>,
    #[serde(default)]
    messages: Vec<Line>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Slot {
    index: u32,
    is_customized: bool,
}

#[derive(Deserialize)]
struct Line {
    text: String,
}

#[derive(Deserialize)]
struct Status {
    farmer: Option<Farmer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Farmer {
    unique_id: String,
    current_location: Option<String>,
}

fn reply(exchange: &Exchange) -> Result<Reply, String> {
    let reply: Reply = exchange.json()?;
    if reply.success {
        Ok(reply)
    } else {
        Err(format!("{}: {}", exchange.request(), reply.error.unwrap_or_default()))
    }
}

impl<'a> Client<'a> {
    pub async fn start(rig: &'a Rig<'a>, budget: &'a Budget) -> Result<Self, Failure> {
        rig.start_client(budget).await?;
        vnc::announce(rig, Side::Client, budget).await;
        let client = Self { rig, api: rig.api_inside(Side::Client)?, budget };
        client.until(BOOT_LIMIT, async || client.is_at("title").await).await?;
        Ok(client)
    }

    pub async fn connect(&self) -> Result<(), Failure> {
        let address = format!("{}:{GAME_PORT}", self.rig.maker.name(Side::Server.name()));
        self.send("/connect/lan", json!({"address": address})).await?;
        self.until(MENU_LIMIT, async || self.is_at("farmhands").await).await
    }

    pub async fn make_farmer(&self) -> Result<(), Failure> {
        // A server that is busy, as with a save, sends the player back to the list of slots.
        until(self.budget, MENU_LIMIT, async || {
            let slots = self.get("/farmhands").await.map(|it| it.farmhands).unwrap_or_default();
            if !slots.is_empty() {
                let free = slots.iter().find(|slot| !slot.is_customized);
                let free = free.ok_or_else(|| Failure::other("the server offers no free slot"))?;
                let selected = self.send("/farmhands/select", json!({"slotIndex": free.index}));
                if let Err(refusal) = selected.await {
                    return Ok(Err(refusal.detail));
                }
            }
            Ok(self.is_at("character").await)
        })
        .await?;
        self.send("/character/customize", json!({"name": FARMER, "favoriteThing": "Sleep"}))
            .await?;
        self.budget.pause(TYPING_PAUSE).await?;
        self.send("/character/confirm", json!({})).await?;
        self.until(MENU_LIMIT, async || self.is_at("world-ready").await).await
    }

    /// Waits until the farmer is in the world.
    pub async fn farmer(&self) -> Result<InWorld, Failure> {
        self.until(MENU_LIMIT, async || self.in_world().await).await
    }

    pub async fn leaves(&self, location: &str) -> Result<(), Failure> {
        self.until(MENU_LIMIT, async || {
            let has_left = self.in_world().await?.location != location;
            has_left.then_some(()).ok_or_else(|| "the farmer has not moved".into())
        })
        .await
    }

    pub async fn sleep(&self) -> Result<(), Failure> {
        self.send("/actions/sleep", json!({})).await
    }

    pub async fn say(&self, message: &str) -> Result<(), Failure> {
        self.send("/chat/send", json!({"message": message})).await
    }

    /// Waits for a line of the chat box with `words`.
    pub async fn hears(&self, words: &str) -> Result<(), Failure> {
        self.until(MENU_LIMIT, async || {
            let lines = self.get("/chat/history?count=50").await?.messages;
            // The game wraps a long line at any space.
            let unwrapped = |it: &Line| it.text.split_whitespace().collect::<Vec<_>>().join(" ");
            let is_heard = lines.iter().any(|line| unwrapped(line).contains(words));
            is_heard.then_some(()).ok_or_else(|| format!("no line of the chat has \"{words}\""))
        })
        .await
    }

    async fn in_world(&self) -> Result<InWorld, String> {
        let Status { farmer } = self.api.get(self.budget, "/status").await.json()?;
        let in_world = farmer.and_then(|it| {
            Some(InWorld { id: it.unique_id.parse().ok()?, location: it.current_location? })
        });
        in_world.ok_or_else(|| "the test client is not in the world".into())
    }

    async fn is_at(&self, screen: &str) -> Result<(), String> {
        self.get(&format!("/wait/{screen}?timeout=5000")).await.map(drop)
    }

    async fn until<T>(
        &self,
        limit: Duration,
        attempt: impl AsyncFn() -> Result<T, String>,
    ) -> Result<T, Failure> {
        until(self.budget, limit, async || Ok(attempt().await)).await
    }

    async fn get(&self, path: &str) -> Result<Reply, String> {
        reply(&self.api.get(self.budget, path).await)
    }

    async fn send(&self, path: &str, body: Value) -> Result<(), Failure> {
        let exchange = self.api.post(self.budget, path, &body.to_string()).await;
        reply(&exchange).map(drop).map_err(Failure::other)
    }
}
