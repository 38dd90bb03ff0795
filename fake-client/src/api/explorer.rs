//! The API's own documentation, made from the route table.

use super::call::Answer;
use runtime::{
    Env,
    http::{Reply, Route, StatusCode},
};
use serde_json::json;

const TITLE: &str = "JunimoTestClient API";

pub fn is_enabled(env: &Env) -> bool {
    let value = env.get("SDVD_TEST_CLIENT_API_EXPLORER").unwrap_or_default();
    matches!(value, "1" | "true" | "yes") || value.eq_ignore_ascii_case("on")
}

pub async fn openapi<T>(routes: &[Route<T>], content_type: &'static str) -> Answer {
    let mut document =
        json!({ "openapi": "3.0.3", "info": { "title": TITLE, "version": "0.1.0" } });
    for route in routes {
        let responses =
            json!({ "200": { "description": "The result, or a refusal with its reason" } });
        document["paths"][route.path][route.method.to_lowercase()] =
            json!({ "summary": route.summary, "responses": responses });
    }
    Ok(Reply::new(StatusCode::OK).body(content_type, format!("{document:#}")))
}

pub async fn page<T>(routes: &[Route<T>]) -> Answer {
    let rows = routes.iter().map(|route| {
        format!("<tr><td>{}<td><code>{}</code><td>{}\n", route.method, route.path, route.summary)
    });
    let page = format!(
        "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>{TITLE}</title>\n<h1>{TITLE}</h1>\n\
         <p><a href=\"/openapi.json\">OpenAPI document</a>\n<table>\n{}</table>\n",
        rows.collect::<String>()
    );
    Ok(Reply::new(StatusCode::OK).body("text/html", page))
}
