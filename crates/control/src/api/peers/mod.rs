//! Lets one container's control API stand for a whole stack of containers.
//!
//! Each other container has a twin in this one's deployment, which runs nothing but holds its switches and state.
//! So timed switches, scenarios and the dashboard need not know of peers.

mod peer;
mod stubs;

use super::{
    Control, Response, json,
    routes::{self, LogQuery, from_body, from_query},
    views::{Advance, Lines, SetSwitch},
};
use crate::reset::Reset;
use hyper::http::request::Parts;
use peer::Peer;
use runtime::{
    Container, Env, Error, Interruption, Program, Service, Shared, parse_duration, switch::Holds,
};
use std::{sync::Arc, time::Duration};
use tokio::sync::Mutex;

const RETRY: Duration = Duration::from_secs(1);

/// Makes the program of a service, for the switches and routes that it declares.
pub type Programs = fn(Service) -> Option<Program>;

#[derive(Default)]
pub struct Peers {
    all: Vec<Peer>,
    /// Held while a twin and its peer may differ.
    turn: Mutex<()>,
}

impl Peers {
    /// `FAKE_PEERS`, such as `steam=steam-auth:9999,client=test-client:9999`.
    pub fn named_in(env: &Env, shared: &Arc<Shared>, programs: Programs) -> Result<Self, Error> {
        let mut all = Vec::<Peer>::new();
        let entries = env.get("FAKE_PEERS").unwrap_or_default().split(',').map(str::trim);
        for entry in entries.filter(|entry| !entry.is_empty()) {
            let named = entry.split_once('=').and_then(|(service, address)| {
                Some((programs(service.parse().ok()?)?, super::Client::new(address).ok()?))
            });
            let (program, client) = named.ok_or_else(|| {
                Error::Usage(format!(
                    "FAKE_PEERS: {entry:?} is not steam=HOST:PORT or client=HOST:PORT, or this is not the server"
                ))
            })?;
            let alike = all.iter().filter(|peer| peer.twin.service() == program.service).count();
            let name = match program.service {
                Service::Client => format!("client-{alike}"),
                service => service.name().into(),
            };
            all.push(Peer::new(shared, name, program, client)?);
        }
        Ok(Self { all, ..Self::default() })
    }

    pub fn twins(&self) -> impl Iterator<Item = Arc<Container>> {
        self.all.iter().map(|peer| peer.twin.clone())
    }

    /// A peer that is down misses this turn, and gets its switches when it is back.
    async fn catch_up(&self) {
        futures_util::future::join_all(self.all.iter().map(Peer::catch_up)).await;
    }
}

/// Follows each peer's journal, and passes on what timers and scenarios flip.
pub(super) fn follow(control: &Arc<Control>) {
    for index in 0..control.peers.all.len() {
        let control = control.clone();
        tokio::spawn(async move {
            let Peers { all, turn } = &control.peers;
            loop {
                let turn = turn.lock().await;
                let answers = all[index].catch_up().await.is_ok();
                drop(turn);
                if !answers || all[index].news().await.is_err() {
                    tokio::time::sleep(RETRY).await;
                }
            }
        });
    }
}

/// The peers go first, since the server calls on them as soon as it notices a change.
pub(super) async fn answer(
    control: &Control,
    head: &Parts,
    body: &[u8],
) -> Result<Response, Error> {
    let (peers, deployment) = (&control.peers, &control.deployment);
    if peers.all.is_empty() {
        return routes::answer(control, head, body).await;
    }
    let path = routes::decoded_path(head);
    let segments: Vec<_> = path.split('/').skip(1).collect();
    // A jump holds the turn until it is over.
    match (head.method.as_str(), segments.as_slice()) {
        (_, ["clock", "jump" | "stop"]) => return routes::answer(control, head, body).await,
        ("POST", ["reset"]) => {
            // A wrong request must not reset the peers.
            drop(Reset::from_body(body)?.prepare(deployment)?);
            deployment.shared.clock.interrupt(Interruption::Reset);
        }
        _ => {}
    }
    let turn = peers.turn.lock().await;
    peers.catch_up().await;
    match (head.method.as_str(), segments.as_slice()) {
        ("PUT", ["switches", name]) => {
            let setting = from_body::<SetSwitch>(body)?.setting(name)?;
            let (switch, value) = deployment.check(&setting)?;
            for peer in peers.all.iter().filter(|peer| peer.twin.holds(switch)) {
                if setting.only.is_none_or(|only| only == peer.twin.service()) {
                    let whole = if switch.holds == Holds::Rules && value.is_fault() {
                        peer.twin.rules_with(switch, &value, setting.lasting.is_none())?
                    } else {
                        value.clone()
                    };
                    let sent = peer.set(switch, whole.text()).await;
                    // If it was the only one addressed, nothing has happened yet.
                    if setting.only.is_some() || deployment.holders(switch).count() == 1 {
                        sent.map_err(|error| peer.unreachable(error))?;
                    }
                }
            }
        }
        ("POST", ["reset"]) => {
            control.runner.stop();
            for peer in &peers.all {
                peer.reset().await.ok();
            }
        }
        ("POST", ["clock", "advance"]) => {
            let advance: Advance = from_body(body)?;
            deployment.check_jump(parse_duration(&advance.by)?)?;
            for peer in &peers.all {
                peer.advance(&advance).await.ok();
            }
        }
        ("GET", ["logs"]) => {
            let LogQuery { service } = from_query(head)?;
            let mut lines = deployment.log(service);
            for peer in peers.all.iter().filter(|peer| peer.twin.service() == service) {
                lines.extend(peer.log().await.map_err(|error| peer.unreachable(error))?);
            }
            return Ok(json(&Lines { lines }));
        }
        ("POST" | "DELETE", ["stubs", ..]) | ("PUT", ["switches", _, "rules"]) => {
            let response = routes::answer(control, head, body).await;
            peers.catch_up().await;
            return response;
        }
        ("POST", ["down"]) => {
            return Err(Error::Refused(
                "Docker runs this stack, and would restart it; use docker compose down".into(),
            ));
        }
        // These may wait for a peer's calls, which arrive only while nobody holds the turn.
        _ => {
            drop(turn);
            return routes::answer(control, head, body).await;
        }
    }
    let response = routes::answer(control, head, body).await?;
    peers.catch_up().await;
    // A reset and an advance answer with the state, of which the peers' part has only now come in.
    Ok(if head.method == "POST" { json(&deployment.state()) } else { response })
}
