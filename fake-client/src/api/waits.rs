//! The routes that answer once the game reaches a state.

use super::call::{Answer, ClientRequest, json};
use crate::game::{Game, Screen};
use dotnet::ListenerRequest;
use serde::Serialize;
use std::time::Duration;

const DEFAULT_TIMEOUT_MS: i32 = 30_000;
/// The mod gives each look at a stalled game this long, and then pauses, whatever the timeout.
const LOOK_LIMIT: Duration = Duration::from_secs(2);
const POLL_PAUSE: Duration = Duration::from_millis(100);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Waited<'a> {
    success: bool,
    condition: Option<&'a str>,
    error: Option<String>,
    waited_ms: i64,
}

/// `None` while the wait goes on.
type Verdict = Option<Result<(), String>>;

async fn wait_for_verdict(
    call: &ClientRequest,
    name: &str,
    judge: impl Fn(&Game) -> Verdict,
) -> Answer {
    let (client, clock) = (&call.client, call.client.process.clock());
    let timeout_ms = call.number("timeout").unwrap_or(DEFAULT_TIMEOUT_MS);
    let began = clock.now();
    let deadline = began + Duration::from_millis(timeout_ms.try_into().unwrap_or(0));
    let mut game = client.game.subscribe();
    while clock.now() < deadline {
        if !client.thread.turn_within(LOOK_LIMIT).await {
            clock.sleep(POLL_PAUSE).await;
            continue;
        }
        let verdict = judge(&game.borrow_and_update());
        if let Some(verdict) = verdict {
            let waited_ms = (clock.now() - began).as_millis() as i64;
            return json(&Waited {
                success: verdict.is_ok(),
                condition: Some(name),
                error: verdict.err(),
                waited_ms,
            });
        }
        clock.timeout(deadline.saturating_sub(clock.now()), game.changed()).await.ok();
    }
    let error = Some(format!("Timeout waiting for {name} after {timeout_ms}ms"));
    json(&Waited { success: false, condition: Some(name), error, waited_ms: timeout_ms.into() })
}

async fn wait_until(call: &ClientRequest, name: &str, holds: impl Fn(&Game) -> bool) -> Answer {
    wait_for_verdict(call, name, |game| holds(game).then_some(Ok(()))).await
}

pub async fn menu(call: ClientRequest) -> Answer {
    let Some(wanted) = call.request.query("type").filter(|wanted| !wanted.is_empty()) else {
        let error = Some("Missing 'type' query parameter".into());
        return json(&Waited { success: false, condition: None, error, waited_ms: 0 });
    };
    wait_until(&call, &format!("menu:{wanted}"), |game| {
        let (menu, sub_menu) = game.screen.names();
        sub_menu.into_iter().chain([menu]).any(|name| name.eq_ignore_ascii_case(&wanted))
    })
    .await
}

pub async fn farmhands(call: ClientRequest) -> Answer {
    wait_for_verdict(&call, "farmhand-menu", |game| match &game.screen {
        Screen::Farmhands(stage) if stage.slots().is_empty() => stage.failure().map(Err),
        Screen::Farmhands(_) => Some(Ok(())),
        _ => None,
    })
    .await
}

pub async fn character(call: ClientRequest) -> Answer {
    wait_until(&call, "character-customization", |game| game.character().is_some()).await
}

pub async fn connected(call: ClientRequest) -> Answer {
    wait_until(&call, "connected", |game| game.view().is_some()).await
}

pub async fn world_ready(call: ClientRequest) -> Answer {
    wait_until(&call, "world-ready", |game| game.view().is_some()).await
}

pub async fn text_input(call: ClientRequest) -> Answer {
    wait_until(&call, "text-input", |game| matches!(game.screen, Screen::InviteCode)).await
}

pub async fn title(call: ClientRequest) -> Answer {
    wait_until(&call, "title", |game| matches!(game.screen, Screen::Title)).await
}

pub async fn disconnected(call: ClientRequest) -> Answer {
    wait_until(&call, "disconnected", |game| matches!(game.screen, Screen::Title)).await
}
