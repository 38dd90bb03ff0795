//! `POST /newgame` and `POST /reload`, which replace the loaded world.

use super::{
    call::{Answered, ApiRequest, Response},
    diagnostics::CANCELED,
};
use crate::{
    game::{
        Game,
        loading::{Kind, Loaded},
    },
    json::{Malformed, Object},
    server::Server,
    shapes::Verdict,
};
use farm::{
    Answer, Command, NewGame, Refusal,
    settings::{CabinStrategy, FarmType},
};
use runtime::http::StatusCode;
use std::{sync::Arc, time::Duration};
use tokio::sync::watch;

const LOAD_WAIT: Duration = Duration::from_secs(120);

/// How the real messages name a load.
struct Words {
    action: &'static str,
    started: &'static str,
    work: &'static str,
    busy: &'static str,
}

impl Words {
    fn of(kind: Kind) -> Self {
        match kind {
            Kind::NewGame => Self {
                action: "create new game",
                started: "new game",
                work: "New game creation",
                busy: "A reload is already in progress; cannot start a new game.",
            },
            Kind::Reload => Self {
                action: "reload",
                started: "reload",
                work: "World reload",
                busy: "A new game is already in progress; cannot reload.",
            },
        }
    }
}

fn failure(status: StatusCode, error: impl ToString) -> Answered {
    Ok(Response::json(&Verdict::failed(error)).status(status))
}

fn wanted_game(body: &Object) -> Result<NewGame, Malformed> {
    // Its value is never used, but one of the wrong type voids the body like any other.
    body.flag("allowIpConnections")?;
    let strategy = body.text("cabinStrategy")?;
    Ok(NewGame {
        farm_type: body.get("farmType").map(|value| FarmType::from_json(value).unwrap_or_default()),
        farm_name: body.text("farmName")?,
        starting_cabins: body.number("startingCabins")?,
        cabin_strategy: strategy.map(|name| CabinStrategy::parse(&name).unwrap_or_default()),
        max_players: body.number("maxPlayers")?,
        profit_margin: body.number("profitMargin")?.filter(|margin: &f32| margin.is_finite()),
        separate_wallets: body.flag("separateWallets")?,
    })
}

pub async fn new_game(call: &mut ApiRequest) -> Answered {
    let wanted = call.body().and_then(|body| wanted_game(&body)).unwrap_or_default();
    let online = call.on_game_thread(|game| game.farm.roster().players().len()).await.unwrap_or(0);
    load(call, Kind::NewGame, online, Command::NewGame(wanted)).await
}

pub async fn reload(call: &mut ApiRequest) -> Answered {
    match call.on_game_thread(|game| game.farm.roster().players().len()).await {
        Ok(online) => load(call, Kind::Reload, online, Command::Reload).await,
        Err(_) => failure(
            StatusCode::SERVICE_UNAVAILABLE,
            "Cannot verify connected clients right now (game thread busy, likely a day transition or \
             save sync). Retry after a few seconds.",
        ),
    }
}

async fn load(call: &mut ApiRequest, kind: Kind, online: usize, command: Command) -> Answered {
    let Words { action, started, work, .. } = Words::of(kind);
    if online > 0 {
        return failure(StatusCode::CONFLICT, Refusal::ClientsConnected { action, count: online });
    }
    let server = call.server.clone();
    let Ok(mut loaded) = call.on_game_thread(|game| begin(&server, game, kind, command)).await
    else {
        return failure(
            StatusCode::INTERNAL_SERVER_ERROR,
            format!("Failed to initiate {started}: {CANCELED}"),
        );
    };
    let outcome = async {
        let outcome = loaded.wait_for(Option::is_some).await.ok()?.clone();
        // The mod waits in vain for a save that the game could not read.
        if matches!(outcome, Some(Ok(_))) && server.game().farm.is_active_save_unreadable() {
            std::future::pending::<()>().await;
        }
        outcome
    };
    match server.clock().timeout(LOAD_WAIT, outcome).await.ok().flatten() {
        None => failure(StatusCode::GATEWAY_TIMEOUT, format!("{work} timed out (120s)")),
        Some(Err(refusal @ Refusal::ClientsConnected { .. })) => {
            failure(StatusCode::CONFLICT, refusal)
        }
        Some(Err(refusal)) => {
            failure(StatusCode::INTERNAL_SERVER_ERROR, format!("{work} failed: {refusal}"))
        }
        Some(Ok(Answer::NewGame { farm_type })) if kind == Kind::NewGame => Ok(Response::json(
            &Verdict::done(format!("New game created with farm type {farm_type}")),
        )),
        Some(Ok(_)) => Ok(Response::json(&Verdict::done("World reloaded"))),
    }
}

fn begin(server: &Arc<Server>, game: &mut Game, kind: Kind, command: Command) -> Loaded {
    if let Some(held) = &game.loading.held {
        return held.subscribe();
    }
    let at_once = |result| watch::channel(Some(result)).1;
    match &game.loading.under_way {
        Some((Kind::Reload, loaded)) if kind == Kind::Reload => return loaded.clone(),
        Some((other, _)) if *other != kind => {
            return at_once(Err(Refusal::other(Words::of(kind).busy)));
        }
        _ if game.loading.takes.is_zero() => return at_once(finish(game, command)),
        _ => {}
    }
    game.tell(Command::Unload);
    let (done, loaded) = watch::channel(None);
    game.loading.under_way = Some((kind, loaded.clone()));
    let (slowly, loader) = (server.clock().sleep(game.loading.takes), server.clone());
    server.process.spawn(async move {
        slowly.await;
        loader.ticking().await;
        let mut game = loader.game();
        game.loading.under_way = None;
        done.send_replace(Some(finish(&mut game, command)));
        game.take_snapshot();
    });
    loaded
}

fn finish(game: &mut Game, command: Command) -> Result<Answer, Refusal> {
    // Under `boot loading`, the farm that the server was about to load stands for the save.
    let nothing_loaded_yet = game.farm.world().is_none() && game.farm.saves().active().is_none();
    match command {
        Command::Reload if nothing_loaded_yet => game.load(),
        command => game.apply(command),
    }
}
