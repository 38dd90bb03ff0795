//! Takes a connection over from HTTP, for an exec or an attach.

use super::call::{DockerRequest, Handover, Response, empty};
use hyper::{
    StatusCode,
    ext::ReasonPhrase,
    header::{self, HeaderValue},
    upgrade::Upgraded,
};
use hyper_util::rt::TokioIo;
use tokio::sync::oneshot;

pub(super) fn is_asked_for(call: &DockerRequest) -> bool {
    call.request.headers().contains_key(header::UPGRADE)
}

/// `talk` gets the connection, or `None` if the caller has left.
pub(super) fn hijack<F: Future<Output = ()> + Send>(
    call: &mut DockerRequest,
    content_type: &'static str,
    talk: impl FnOnce(Option<TokioIo<Upgraded>>) -> F + Send + 'static,
) -> Response {
    let agent = call.request.headers().get(header::USER_AGENT).and_then(|it| it.to_str().ok());
    let needs_time = agent
        .is_some_and(|agent| agent.contains("docker-sdk-python") || agent.contains("docker-py"));
    let (upgrade, handovers) =
        (hyper::upgrade::on(&mut call.request), call.caller.handovers.clone());
    call.machine.process.spawn(async move {
        let connection = upgrade.await.ok();
        let (done, wait) = oneshot::channel();
        handovers.send(Handover { needs_time, done }).ok();
        wait.await.ok();
        talk(connection.map(TokioIo::new)).await;
    });
    let mut response = empty(StatusCode::SWITCHING_PROTOCOLS);
    response.extensions_mut().insert(ReasonPhrase::from_static(b"UPGRADED"));
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONNECTION, "Upgrade"),
        (header::UPGRADE, "tcp"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
