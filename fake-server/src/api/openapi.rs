//! The OpenAPI document and `/docs`, made from the route table.

use super::{
    call::{JSON, Response},
    endpoint::Endpoint,
};
use crate::{json, server::Server};
use runtime::http::Route;
use serde_json::json;

pub const PATH: &str = "/swagger/v1/swagger.json";
const TITLE: &str = "Stardew Dedicated Server API";

pub fn document(
    server: &Server,
    routes: impl Iterator<Item = &'static Route<Endpoint>>,
) -> Response {
    let render = || {
        let mut document = json!({
            "openapi": "3.0.0",
            "info": {
                "title": TITLE,
                "description": "Reads and steers a Stardew Valley farm that JunimoServer hosts.",
                "version": "v1",
            },
        });
        for route in routes {
            let Some((name, schema)) = route.answer.returns else { continue };
            let content =
                json!({ JSON: { "schema": { "$ref": format!("#/components/schemas/{name}") } } });
            document["paths"][route.path][route.method.to_lowercase()] = json!({
                "summary": route.summary,
                "responses": { "200": { "description": name, "content": content } },
            });
            document["components"]["schemas"][name] = schema();
        }
        json::to_bytes(&document)
    };
    Response::ok(JSON, server.openapi.get_or_init(render).clone())
}

/// The real page loads a viewer from the internet. This one needs nothing.
pub fn page(routes: impl Iterator<Item = &'static Route<Endpoint>>) -> Response {
    let rows = routes.map(|Route { method, path, summary, .. }| {
        format!("<tr><td>{method}<td><code>{path}</code><td>{summary}\n")
    });
    let page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{TITLE}</title>\n\
         <style>body {{ font-family: sans-serif; margin: 2em }} td {{ padding: .2em 1em .2em 0 }}</style>\n\
         <h1>{TITLE}</h1>\n<p><a id=\"api-reference\" href=\"{PATH}\">OpenAPI document</a>\n\
         <table>\n{}</table>\n</html>\n",
        rows.collect::<String>()
    );
    Response::ok("text/html", page.into())
}
