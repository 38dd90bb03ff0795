//! A player's evening: the server starts, a client joins and sleeps, and the farm is restarted.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::containers::Rig;
use super::images::Images;
use crate::backup::Restorable;
use crate::gather::views::{Date, Farmhands, Status, World};
use crate::gather::{Log, inspect, server_api};
use crate::options::Disposable;
use crate::reach::Budget;
use crate::reach::{Api, Exchange, Failure, Service};
use crate::text::{Text, text};

const FARMER: &str = "Smoke";
const CLIENT_PORT: u16 = 5123;
const POLL: Duration = Duration::from_millis(500);
const BOOT_LIMIT: Duration = Duration::from_secs(600);
const MENU_LIMIT: Duration = Duration::from_secs(60);
const NIGHT_LIMIT: Duration = Duration::from_secs(180);

/// The test client's answer to a command or a wait.
#[derive(Deserialize)]
struct Reply {
    success: bool,
    error: Option<String>,
    #[serde(default)]
    farmhands: Vec<Slot>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Slot {
    index: u32,
    is_customized: bool,
}

fn reply(exchange: &Exchange) -> Result<Reply, String> {
    let reply: Reply = exchange.json()?;
    if reply.success {
        Ok(reply)
    } else {
        Err(format!("{}: {}", exchange.request(), reply.error.unwrap_or_default()))
    }
}

/// Tries until `attempt` succeeds. Giving up, it says why the last attempt did not.
async fn until<T>(
    budget: &Budget,
    limit: Duration,
    attempt: impl AsyncFn() -> Result<Result<T, String>, Failure>,
) -> Result<T, Failure> {
    let mut why = String::new();
    let attempts = async {
        loop {
            match attempt().await? {
                Ok(done) => return Ok(done),
                Err(not_yet) => why = not_yet,
            }
            tokio::time::sleep(POLL).await;
        }
    };
    let done = budget.within(limit, attempts).await;
    done.map_err(|failure| Failure::new(failure.kind, format!("{failure}; last seen: {why}")))
}

async fn world_when(
    server: &Api,
    budget: &Budget,
    is_wanted: impl Fn(&World) -> bool,
) -> Result<World, String> {
    let Status { is_online, world, .. } = server.get(budget, "/status").await.json()?;
    let is_settled = is_online && world.is_ready && !world.is_night_in_progress();
    if is_settled && is_wanted(&world) {
        Ok(world)
    } else {
        Err(format!("{}, {} online, settled: {is_settled}", world.moment(), world.player_count()))
    }
}

/// Waits for the server to have a farm, and gives up at once if it never will.
async fn online(rig: &Rig<'_>, budget: &Budget) -> Result<(Api, World), Failure> {
    let (engine, found) = (&rig.host.engine, rig.found());
    let found = found.ok_or_else(|| Failure::other("the server was not started"))?;
    until(budget, BOOT_LIMIT, async || {
        let container = inspect(engine, &found.server, budget).await?;
        if !container.is_running() {
            return Err(Failure::other(format!("it exited with {}", container.exit_code)));
        }
        let (server, _) = server_api(rig.host, &container, budget).await;
        let world = world_when(&server, budget, |_| true).await;
        if world.is_err()
            && found.sidecar.is_none()
            && (Log::read(engine, &container, budget).await.entries.last())
                .is_some_and(|entry| entry.contains("aiting for game files"))
        {
            return Err(Failure::other("it waits for the game's files"));
        }
        Ok(world.map(|world| (server, world)))
    })
    .await
}

pub async fn start(
    rig: &mut Rig<'_>,
    images: &Images,
    wanted: &Disposable,
    backup: Option<&Restorable>,
    budget: &Budget,
) -> Result<(Api, Text), Failure> {
    rig.start_server(images, wanted, backup, budget).await?;
    let (server, world) = online(rig, budget).await?;
    rig.visit.emit("server_ready", "the farm is up");
    let farm = if backup.is_some() { "a farm" } else { "a new farm" };
    Ok((server, text!("{farm} came up on {date}", farm, date = world.date.to_string())))
}

pub async fn join(
    rig: &Rig<'_>,
    image: &str,
    server: &Api,
    budget: &Budget,
) -> Result<(Api, Text), Failure> {
    let id = rig.start_client(image, budget).await?;
    let client = Api::on_port_inside(Service::Client, CLIENT_PORT, &rig.host.engine, &id);
    let wait = async |limit, what: &str| {
        let path = format!("/wait/{what}?timeout=5000");
        until(budget, limit, async || Ok(reply(&client.get(budget, &path).await))).await
    };
    let send = async |path, body: serde_json::Value| {
        reply(&client.post(budget, path, &body.to_string()).await).map_err(Failure::other)
    };
    wait(BOOT_LIMIT, "title").await?;
    send("/connect/lan", json!({"address": format!("{}:24642", rig.name("server"))})).await?;
    wait(MENU_LIMIT, "farmhands").await?;
    let slots = reply(&client.get(budget, "/farmhands").await).map_err(Failure::other)?.farmhands;
    let free = slots.iter().find(|slot| !slot.is_customized);
    let free = free.ok_or_else(|| Failure::other("the server offers no free slot"))?;
    send("/farmhands/select", json!({"slotIndex": free.index})).await?;
    wait(MENU_LIMIT, "character").await?;
    send("/character/customize", json!({"name": FARMER, "favoriteThing": "Sleep"})).await?;
    send("/character/confirm", json!({})).await?;
    wait(MENU_LIMIT, "world-ready").await?;
    until(budget, MENU_LIMIT, async || Ok(has_farmer(server, budget).await)).await?;
    rig.visit.emit("connect_completed", "the test client has joined");
    Ok((client, "a test client joined by address and made a farmer".into()))
}

async fn has_farmer(server: &Api, budget: &Budget) -> Result<(), String> {
    let Farmhands { farmhands } = server.get(budget, "/farmhands").await.json()?;
    let found = farmhands.iter().any(|farmhand| farmhand.is_customized);
    found.then_some(()).ok_or_else(|| "the server does not list the new farmer".into())
}

pub async fn night(
    rig: &Rig<'_>,
    client: &Api,
    server: &Api,
    budget: &Budget,
) -> Result<(Date, Text), Failure> {
    let with_player = async || Ok(world_when(server, budget, |it| it.player_count() > 0).await);
    let evening = until(budget, MENU_LIMIT, with_player).await?.date;
    rig.visit.emit("wait", "going to sleep");
    reply(&client.post(budget, "/actions/sleep", "{}").await).map_err(Failure::other)?;
    let next_day = async || Ok(world_when(server, budget, |it| it.date != evening).await);
    let morning = until(budget, NIGHT_LIMIT, next_day).await?.date;
    let seen = text!(
        "the farmer slept on {evening} and woke on {morning}",
        evening = evening.to_string(),
        morning = morning.to_string()
    );
    Ok((morning, seen))
}

pub async fn restart(rig: &Rig<'_>, saved: &Date, budget: &Budget) -> Result<(Api, Text), Failure> {
    rig.visit.emit("wait", "restarting the server");
    let name = rig.name("server");
    let restarted = async { Ok(rig.host.engine.docker.restart_container(&name, None).await?) };
    budget.within(MENU_LIMIT, restarted).await?;
    let (server, world) = online(rig, budget).await?;
    if world.date != *saved {
        return Err(Failure::other(format!("saved on {saved}, it came back on {}", world.date)));
    }
    until(budget, MENU_LIMIT, async || Ok(has_farmer(&server, budget).await)).await?;
    Ok((
        server,
        text!(
            "after a restart it is still {saved}, and the farmer is there",
            saved = saved.to_string()
        ),
    ))
}

/// Only gives the lobby its time. If no code comes, the invite-code check says so.
pub async fn wait_for_lobby(rig: &Rig<'_>, server: &Api, budget: &Budget) {
    if rig.found().is_some_and(|found| found.sidecar.is_some()) {
        let _ = until(budget, MENU_LIMIT, async || Ok(has_invite_code(server, budget).await)).await;
    }
}

async fn has_invite_code(server: &Api, budget: &Budget) -> Result<(), String> {
    let Status { joining, .. } = server.get(budget, "/status").await.json()?;
    joining.steam_invite_code.or(joining.invite_code).map(drop).ok_or_else(|| "no code".into())
}
