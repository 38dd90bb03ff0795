//! The control API's routes. `openapi.json` describes each.

use super::{Control, Response, dashboard, document, failure, json, openapi, views::*};
use crate::{actions, body, next_day, reset::Reset, scenario};
use hyper::{StatusCode, header, http::request::Parts};
use runtime::{CallFilter, Error, Expected, Interruption, Service, parse_duration};

use serde::{Deserialize, de::DeserializeOwned};

pub(super) const LONG_POLL: std::time::Duration = std::time::Duration::from_secs(5);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WhyQuery {
    method: String,
    path: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LogQuery {
    pub service: Service,
}

pub(super) fn from_body<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    body::parse(body).map_err(bad_body)
}

fn bad_body(error: serde_json::Error) -> Error {
    Error::Usage(format!("bad JSON body: {error}"))
}

pub(super) fn from_query<T: DeserializeOwned>(head: &Parts) -> Result<T, Error> {
    serde_urlencoded::from_str(head.uri.query().unwrap_or_default())
        .map_err(|error| Error::Usage(format!("bad query: {error}")))
}

pub(super) fn decoded_path(head: &Parts) -> std::borrow::Cow<'_, str> {
    percent_encoding::percent_decode_str(head.uri.path()).decode_utf8_lossy()
}

pub(super) async fn answer(
    control: &Control,
    head: &Parts,
    body: &[u8],
) -> Result<Response, Error> {
    let deployment = &control.deployment;
    let journal = &deployment.shared.journal;
    let calls =
        |calls| json(&Calls { calls, dropped: journal.dropped(), first_seq: journal.first_seq() });
    let path = decoded_path(head);
    let segments: Vec<_> = path.split('/').skip(1).collect();
    Ok(match (head.method.as_str(), segments.as_slice()) {
        ("GET", [""]) => dashboard::page(),
        ("GET", ["dashboard", name]) => {
            dashboard::file(name).unwrap_or_else(|| no_route(&segments))
        }
        ("GET", ["openapi.json"]) => document("application/json", openapi::document(deployment)),
        ("GET", ["state"]) => json(&deployment.state()),
        ("GET", ["addresses"]) => json(&*control.addresses.lock()),
        ("GET", ["usage"]) => {
            json(&Usage { tasks: tokio::runtime::Handle::current().metrics().num_alive_tasks() })
        }
        ("GET", ["switches"]) => json(
            &deployment
                .switches()
                .iter()
                .map(|switch| SwitchView::of(deployment, switch))
                .collect::<Vec<_>>(),
        ),
        ("PUT", ["switches", name]) => {
            let setting = from_body::<SetSwitch>(body)?.setting(name)?;
            let (switch, value) = deployment.check(&setting)?;
            deployment.set(&setting).await?;
            json(&Switched {
                name: switch.name.into(),
                value: value.text().into(),
                conflicts: deployment.conflicts(switch),
            })
        }
        ("PUT", ["switches", name, "rules"]) => {
            let switch = deployment.put_rules(name, &from_body::<PutRules>(body)?.value)?;
            json(&Switched {
                name: switch.name.into(),
                value: deployment.current(switch).text().into(),
                conflicts: deployment.conflicts(switch),
            })
        }
        ("GET", ["stubs"]) => json(&Stubs { stubs: deployment.shared.stubs.all() }),
        ("POST", ["stubs"]) => json(&deployment.add_stub(from_body(body)?)?),
        ("DELETE", ["stubs"]) => json(&Stubs { stubs: deployment.shared.stubs.clear() }),
        ("DELETE", ["stubs", id]) => {
            let id = id.parse().map_err(|_| Error::Usage(format!("{id:?} is no stub's id")))?;
            json(&deployment.shared.stubs.remove(id)?)
        }
        ("POST", ["reset"]) => {
            control.reset(&Reset::from_body(body)?).await?;
            json(&deployment.state())
        }
        ("POST", ["clock", "advance"]) => {
            deployment.advance(parse_duration(&from_body::<Advance>(body)?.by)?).await?;
            json(&deployment.state())
        }
        ("POST", ["clock", "next-day"]) => {
            let NextDay { days } = body::parse_or_default(body).map_err(bad_body)?;
            next_day::run(deployment, days.unwrap_or(1)).await?;
            json(&deployment.state())
        }
        ("GET", ["clock", "jump"]) => json(&Jumping::from(deployment.shared.clock.jump_progress())),
        ("POST", ["clock", "stop"]) => {
            json(&Jumping::from(deployment.shared.clock.interrupt(Interruption::Stop)))
        }
        ("POST", ["actions"]) => {
            json(&Lines { lines: actions::act(deployment, from_body(body)?).await? })
        }
        ("GET", ["calls"]) => {
            calls(journal.wait_for(&from_query::<CallFilter>(head)?.into()).await?)
        }
        ("DELETE", ["calls"]) => {
            journal.clear();
            calls(Vec::new())
        }
        ("GET", ["calls", "next"]) => {
            let next = Expected::from(from_query::<CallFilter>(head)?).within(LONG_POLL);
            calls(journal.wait_for(&next).await?)
        }
        ("GET", ["chat"]) => json(&Chat { chat: deployment.shared.chat.lines() }),
        ("POST", ["calls", "verify"]) => {
            calls(journal.verify(&from_body::<Verify>(body)?.expected()?).await?)
        }
        ("GET", ["logs"]) => {
            json(&Lines { lines: deployment.log(from_query::<LogQuery>(head)?.service) })
        }
        ("GET", ["why"]) => {
            let WhyQuery { method, path } = from_query(head)?;
            json(&Why::of(deployment, &method, &path)?)
        }
        ("GET", ["behaviours"]) => json(
            &deployment
                .shared
                .profile
                .ledger()
                .behaviours()
                .map(CitedBehaviour::from)
                .collect::<Vec<_>>(),
        ),
        ("GET", ["flips"]) => json(&Flips {
            now_ms: deployment.shared.clock.now().as_millis() as u64,
            flips: deployment.shared.flips.all(),
        }),
        ("GET", ["scenarios"]) => json(&scenario::shipped().collect::<Vec<_>>()),
        ("POST", ["scenarios", "chaos"]) => json(&ScenarioText {
            text: from_body::<MakeChaos>(body)?.chaos()?.scenario(deployment)?.to_string(),
        }),
        ("GET", ["scenario"]) => json(&control.runner.progress()),
        ("POST", ["scenario"]) => {
            let Play { text, pace } = from_body(body)?;
            control.runner.start(deployment.clone(), text.parse()?, pace)?;
            deployment.shared.clock.settle().await;
            json(&control.runner.progress())
        }
        ("POST", ["scenario", "stop"]) => {
            control.runner.stop();
            json(&control.runner.progress())
        }
        ("POST", ["down"]) => {
            control.runner.stop();
            deployment.stop();
            control.down.send_replace(true);
            deployment.shared.check_record()?;
            json(&Stopping { pid: std::process::id() })
        }
        _ => no_route(&segments),
    })
}

/// 405 if the OpenAPI document has the path under another method, and 404 otherwise.
fn no_route(segments: &[&str]) -> Response {
    #[derive(Deserialize)]
    struct Document {
        paths: std::collections::BTreeMap<String, serde_json::Map<String, serde_json::Value>>,
    }
    let fits = |template: &str| {
        let parts: Vec<_> = template.split('/').skip(1).collect();
        parts.len() == segments.len()
            && parts
                .iter()
                .zip(segments)
                .all(|(part, segment)| part == segment || part.starts_with('{'))
    };
    let Document { paths } =
        serde_json::from_str(openapi::TEMPLATE).expect("the OpenAPI document is valid");
    let Some((_, operations)) = paths.iter().find(|(template, _)| fits(template)) else {
        return failure(StatusCode::NOT_FOUND, "no such route; GET /openapi.json lists them");
    };
    let methods =
        operations.keys().map(|method| method.to_uppercase()).collect::<Vec<_>>().join(", ");
    let mut response =
        failure(StatusCode::METHOD_NOT_ALLOWED, format!("this route takes {methods}"));
    response.headers_mut().extend(methods.parse().ok().map(|methods| (header::ALLOW, methods)));
    response
}
