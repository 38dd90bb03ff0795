//! Is the fault in the check and not in the server: the wrong port, proxy or key?

use crate::gather::{Facts, Via};
use crate::judge::Restart::{DoesNotHelp, HelpsButLosesTheDay};
use crate::judge::signatures::RESTART;
use crate::judge::{Judged, Verdict};
use crate::reach::{Answer, Failure, FailureKind};
use crate::text::{Text, quote, text};

pub fn api(facts: &Facts) -> Judged {
    if facts.deployment.as_ref().is_some_and(|it| !it.server.is_api_enabled()) {
        return Ok(Verdict::warn(
            "the API is turned off, so the game itself cannot be checked",
            "Set API_ENABLED=true and API_KEY in .env, then run: `docker compose up -d`",
        )
        .blocking());
    }
    let answer = match &facts.exchange("/status")?.outcome {
        Ok(answer) => answer,
        Err(failure) if matches!(failure.kind, FailureKind::TooLarge | FailureKind::Malformed) => {
            return Ok(something_else().evidence([&failure.detail]));
        }
        Err(failure) => return unanswered(facts, failure),
    };
    if facts.status().is_ok() || answer.is_key_refusal() {
        return Ok(Verdict::pass("JunimoServer's API answers"));
    }
    let (cause, fix) = match answer.status {
        502..=504 | 520..=530 => (
            "a proxy answers with its error page: it cannot reach the server behind it",
            "Check the proxy's upstream address and port, and run: `docker compose ps`",
        ),
        300..=399 => (
            "the address redirects, and smoke sends its key nowhere else",
            "Give the final address as the target: usually https:// in place of http://. If it leads to a login page, set the proxy's token in SMOKE_HEADER_<NAME>.",
        ),
        401 | 403 | 407 => (
            "a proxy in front of the server wants a login of its own",
            "Set or correct SMOKE_PROXY_LOGIN=USER:PASSWORD, or SMOKE_HEADER_<NAME> for a token. Or use --target ssh://user@host.",
        ),
        404 => (
            "there is no /status here: the path prefix or the port is wrong",
            "Give the address under which /status is found, without /status itself.",
        ),
        _ => return Ok(something_else().evidence(describe(answer))),
    };
    Ok(Verdict::fail(cause, fix, DoesNotHelp).evidence(describe(answer)))
}

fn unanswered(facts: &Facts, failure: &Failure) -> Judged {
    /// A shorter wait was cut off by `--timeout`.
    const MIN_WAIT_MS: u64 = 500;
    let deployment = facts.deployment.as_ref();
    let was_given_time = facts.exchange("/status")?.elapsed_ms >= MIN_WAIT_MS
        || deployment.is_some_and(|it| matches!(it.published_port, Some(Err(_))));
    let had_opened =
        deployment.is_some_and(|it| it.server.last_entry_with("API server listening").is_some());
    let (cause, fix, restart) = match failure.kind {
        // The API has threads of its own, which answer through a freeze and through a night.
        FailureKind::TimedOut if was_given_time => (
            "the server's process hangs: its API takes a connection and does not answer",
            text!("Unless the host is just overloaded, only a restart helps. {restart}", restart = RESTART),
            HelpsButLosesTheDay,
        ),
        FailureKind::Refused | FailureKind::Closed if had_opened => (
            "the server's API does not answer any more, though it had started",
            text!("The game may still run, so let the players sleep first. {restart}", restart = RESTART),
            HelpsButLosesTheDay,
        ),
        FailureKind::Refused | FailureKind::Closed => (
            "the server's API does not answer",
            "See whether the mod loaded: `docker compose logs server`. The image tagged latest (1.4.1) has no API.".into(),
            DoesNotHelp,
        ),
        // Such as an image without curl, which says nothing about the server.
        _ => {
            let cause = text!("the API could not be asked: {why}", why = &failure.detail);
            let fix = "Run smoke again with a longer --timeout, or give the API's address as the target.";
            return Ok(Verdict::warn(cause, fix).blocking());
        }
    };
    Ok(Verdict::fail(cause, fix, restart).evidence([&failure.detail]))
}

fn something_else() -> Verdict {
    Verdict::fail(
        "what answers here is not JunimoServer's API",
        "Check the port: the API is on 8080 by default, the VNC page on 5800.",
        DoesNotHelp,
    )
}

fn describe(answer: &Answer) -> [Text; 2] {
    let kind = answer.header("content-type").unwrap_or("no content type");
    let start: Vec<_> = answer.body.split_whitespace().take(30).collect();
    let (status, kind) = (answer.status, quote(kind));
    [text!("GET /status answered {status} ({kind})", status, kind), start.join(" ").into()]
}

pub fn key(facts: &Facts) -> Judged {
    // Later builds leave /status open, so it proves nothing about the key.
    let answer = |path| facts.exchange(path).ok().and_then(|exchange| exchange.answer());
    if !["/status", "/settings"].into_iter().filter_map(answer).any(Answer::is_key_refusal) {
        facts.require("/settings", &["game"])?;
        return Ok(Verdict::pass(if facts.has_key {
            "the key is accepted"
        } else {
            "the API needs no key, so keep its port closed to the internet"
        }));
    }
    let (cause, fix) = match (facts.via, facts.has_key) {
        _ if facts.is_key_displaced => (
            "the proxy's login takes the Authorization header, so the API key does not reach the server",
            "Have the proxy set Authorization to Bearer and the API_KEY once it has checked the login. Or use --target ssh://user@host.",
        ),
        (_, false) => (
            "the server wants an API key, and none was given",
            "Set API_KEY, or pass the deployment's .env with --env-file.",
        ),
        (Via::Http, true) => (
            "the server rejects this API key",
            "Use the API_KEY of the deployment's .env, and see that a proxy passes Authorization on.",
        ),
        _ => (
            "the server rejects the API_KEY of its own container, and any that smoke was given",
            "Look for spaces or quotes around API_KEY in .env, then run: `docker compose up -d`",
        ),
    };
    Ok(Verdict::fail(cause, fix, DoesNotHelp).evidence(["401 Unauthorized"]))
}
