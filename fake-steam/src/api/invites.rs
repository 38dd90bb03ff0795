//! The two routes by which fakes find each other from an invite code. The real sidecar has neither.

use super::{Api, error, json};
use runtime::http::{Method, Reply, Request, StatusCode};
use serde::Deserialize;
use serde_json::json;
use std::net::IpAddr;

#[derive(Deserialize)]
struct Published {
    /// Left out by a server that listens on every address.
    host: Option<IpAddr>,
    port: u16,
}

impl Api {
    /// `None` for any request that the real sidecar could get.
    pub(super) fn answer_for_steam(&self, request: &Request) -> Option<Reply> {
        request.headers.get(observations::FAKE_HEADER)?;
        let code = request.path.strip_prefix("/_fake/invites/")?;
        let steam_is_up = !self.sidecar.context.steam.conditions().down;
        let reply = match request.method {
            Method::PUT => match serde_json::from_slice(&request.body) {
                Ok(Published { host, port }) => {
                    let host = host.unwrap_or(request.peer.ip().to_canonical());
                    self.invites.publish(code, (host, port).into());
                    json(StatusCode::OK, json!({}))
                }
                Err(cause) => {
                    error(StatusCode::BAD_REQUEST, &format!("expected {{\"port\":N}}: {cause}"))
                }
            },
            Method::GET => match self.invites.look_up(code).filter(|_| steam_is_up) {
                Some(address) => json(StatusCode::OK, json!({ "address": address })),
                None => Reply::new(StatusCode::NOT_FOUND),
            },
            _ => return None,
        };
        Some(Reply { journaled: false, ..reply })
    }
}
