//! The control API: HTTP and JSON on a port of its own, which no fault touches.

#[cfg(feature = "cli")]
mod client;
mod dashboard;
mod guard;
mod openapi;
#[cfg(feature = "cli")]
mod peers;
mod routes;
mod runner;
pub mod views;

#[cfg(feature = "cli")]
pub use client::{Client, ClientError};
#[cfg(feature = "cli")]
pub use peers::{Peers, Programs};

use crate::reset::Reset;
use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::{StatusCode, body::Incoming, header, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
#[cfg(feature = "cli")]
use peers::answer;
#[cfg(not(feature = "cli"))]
use routes::answer;
use runtime::{
    Deployment, Error, Port, accept_all,
    descriptors::Headroom,
    http::{MAX_HEADER_BYTES, linger},
};
use serde::Serialize;
use std::{convert::Infallible, net::SocketAddr, sync::Arc, time::Duration};
use tokio::sync::watch;

const MAX_BODY_BYTES: usize = 1 << 20;
const MAX_BODY_WAIT: Duration = Duration::from_secs(30);
/// Sent, as `false`, only when a command's effect may not be visible yet.
const SETTLED_HEADER: &str = "x-fake-junimo-settled";

type Response = hyper::Response<Full<Bytes>>;

pub struct Control {
    deployment: Arc<Deployment>,
    port: Port,
    down: watch::Sender<bool>,
    runner: runner::ScenarioRunner,
    #[cfg(feature = "cli")]
    peers: Peers,
    addresses: parking_lot::Mutex<serde_json::Value>,
}

impl Control {
    /// Serves until the runtime ends.
    pub fn serve(deployment: Arc<Deployment>, port: Port) -> Result<Arc<Self>, Error> {
        Self::new(deployment, port).listen()
    }

    /// The deployment must hold the peers' twins.
    #[cfg(feature = "cli")]
    pub(crate) fn serve_for(
        deployment: Arc<Deployment>,
        port: Port,
        peers: Peers,
    ) -> Result<Arc<Self>, Error> {
        Self { peers, ..Self::new(deployment, port) }.listen().inspect(peers::follow)
    }

    fn new(deployment: Arc<Deployment>, port: Port) -> Self {
        Self {
            deployment,
            port,
            down: watch::Sender::new(false),
            runner: Default::default(),
            #[cfg(feature = "cli")]
            peers: Peers::default(),
            addresses: serde_json::json!({}).into(),
        }
    }

    fn listen(self) -> Result<Arc<Self>, Error> {
        let listener = self.port.listen().map_err(|error| {
            Error::Refused(format!("cannot listen on {}: {error}", self.address()))
        })?;
        let control = Arc::new(self);
        let serving = control.clone();
        tokio::spawn(accept_all(listener, Headroom::OF_THE_CONTROL_PORT, move |stream, _| {
            let control = serving.clone();
            tokio::spawn(async move {
                let service = service_fn(|request| {
                    Box::pin(async { Ok::<_, Infallible>(control.answer(request).await) })
                });
                let mut serving = http1::Builder::new()
                    .half_close(true)
                    .max_header_size(MAX_HEADER_BYTES)
                    .timer(TokioTimer::new())
                    .serve_connection(TokioIo::new(stream), service);
                (&mut serving).await.ok();
                linger(serving.into_parts().io.into_inner()).await;
            });
        }));
        Ok(control)
    }

    pub fn address(&self) -> SocketAddr {
        self.port.address()
    }

    /// Sets what `GET /addresses` and the dashboard show.
    pub fn announce(&self, addresses: &impl Serialize) {
        *self.addresses.lock() = serde_json::to_value(addresses).unwrap_or_default();
    }

    /// Also ends the scenario that is playing.
    pub async fn reset(&self, to: &Reset) -> Result<(), Error> {
        let arrange = to.prepare(&self.deployment)?;
        arrange();
        self.runner.forget();
        self.deployment.reset().await
    }

    /// Resolves once `POST /down` has stopped the containers. Let the clock settle before ending the
    /// runtime, so that the answer goes out.
    pub async fn asked_down(&self) {
        self.down.subscribe().wait_for(|down| *down).await.ok();
    }

    async fn answer(&self, request: hyper::Request<Incoming>) -> Response {
        let (head, body) = request.into_parts();
        if let Err(reason) = guard::admit(&head.headers, self.address().ip()) {
            return failure(StatusCode::FORBIDDEN, reason);
        }
        let Ok(Ok(body)) =
            tokio::time::timeout(MAX_BODY_WAIT, Limited::new(body, MAX_BODY_BYTES).collect()).await
        else {
            return failure(
                StatusCode::PAYLOAD_TOO_LARGE,
                "the body must arrive whole within 30 s, and be at most 1 MiB",
            );
        };
        let (clock, body) = (&self.deployment.shared.clock, body.to_bytes());
        let (outcome, settled) = clock.settling(answer(self, &head, &body)).await;
        let mut response = outcome.unwrap_or_else(|error| {
            let status = match error {
                Error::NoSuchStub(_) => StatusCode::NOT_FOUND,
                _ if error.is_usage() => StatusCode::BAD_REQUEST,
                _ => StatusCode::CONFLICT,
            };
            failure(status, error.to_string())
        });
        if !settled && head.method != hyper::Method::GET {
            response
                .headers_mut()
                .insert(SETTLED_HEADER, header::HeaderValue::from_static("false"));
        }
        response
    }
}

fn document(content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, header::HeaderValue::from_static(value))));
    response
}

fn json(value: &impl Serialize) -> Response {
    document("application/json", serde_json::to_vec(value).expect("views have string keys"))
}

fn failure(status: StatusCode, cause: impl Into<String>) -> Response {
    let mut response = json(&views::Failure { error: cause.into() });
    *response.status_mut() = status;
    response
}
