//! The seam of `boot`: whether the API port is open, the game ticks, and a farm is loaded.

use super::start_script::{self, Stage};
use crate::{server::Server, switches::Boot};
use dotnet::HttpListener;
use farm::Level;
use runtime::{Cites, Error, Listening, PortRole, Process, cite};
use std::sync::Arc;
use tokio::sync::watch;

const CITES: Cites = cite!("server.boot-lines");

pub fn watch(process: &Process) -> watch::Receiver<Stage> {
    let (tell, stage) = watch::channel(Stage::Ready);
    process.on_switch(move |fault| {
        tell.send_replace(match fault {
            Some(Boot::Downloading) => Stage::Downloading,
            Some(Boot::Launching) => Stage::Launching,
            Some(Boot::Loading) => Stage::Loading,
            None => Stage::Ready,
        });
    });
    stage
}

/// `None` if the API is turned off.
pub fn open_api(server: &Arc<Server>) -> Result<Option<Listening>, Error> {
    let Server { process, log, environment, .. } = &**server;
    if !environment.api_enabled {
        log.line(Level::Info, CITES, "API service is disabled (API_ENABLED=false)");
        return Ok(None);
    }
    let listening = process.serve_http(&HttpListener, server.clone())?;
    let port = process.container().address(PortRole::Api).map_or(0, |address| address.port());
    log.line(
        Level::Info,
        CITES,
        format!("API server listening on port {port} (docs: http://localhost:{port}/docs)"),
    );
    if environment.api_key.is_some() {
        let text = "API authentication enabled - all endpoints require Authorization header";
        log.line(Level::Info, CITES, text);
    } else {
        let (edge, warning) = ("*".repeat(71), "WARNING: API authentication is disabled!");
        log.line(Level::Warn, CITES, format!("{edge}\n*    {warning:<65}*\n{edge}"));
    }
    log.phase("api_listener_ready");
    Ok(Some(listening))
}

/// Follows the switch while the server runs.
pub async fn follow(
    server: &Arc<Server>,
    mut stage: watch::Receiver<Stage>,
    mut api: Option<Listening>,
) -> Result<(), Error> {
    while stage.changed().await.is_ok() {
        server.game().set_launching(false);
        if *stage.borrow_and_update() != Stage::Ready {
            server.game().stop_hosting();
        }
        if *stage.borrow() == Stage::Downloading {
            api.into_iter().for_each(Listening::close);
            server.process.hang_up_on_http_callers();
            server.signals.api_closed.notify_waiters();
            drop(start_script::wait_for_game_files(&server.process, &mut stage).await);
            api = open_api(server)?;
        }
        let mut game = server.game();
        game.set_launching(*stage.borrow() == Stage::Launching);
        if *stage.borrow() == Stage::Ready && game.farm.world().is_none() {
            game.load().ok();
        }
    }
    Ok(())
}
