//! The routes under `/test/`, which exist only with `SDVD_ENV=test`.

use crate::api::Endpoint;
use fake_kit::http::Route;

pub static ROUTES: &[Route<Endpoint>] = &[];
