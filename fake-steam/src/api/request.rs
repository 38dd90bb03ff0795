//! What a handler reads from a request: the account and the body.

use crate::{account::Account, sidecar::Sidecar};
use dotnet::{
    Exception,
    system_text_json::{self, FromJson, Options},
};
use runtime::http::{Request, header::CONTENT_TYPE};
use std::sync::Arc;

const UNREADABLE: &str = "Unable to read the request as JSON because the request content type";
const KNOWN_CHARSETS: [&str; 7] =
    ["utf-8", "us-ascii", "ascii", "iso-8859-1", "latin1", "utf-16", "utf-32"];

pub struct SidecarRequest<'a> {
    pub sidecar: &'a Sidecar,
    pub request: &'a Request,
    pub id: Option<&'a str>,
}

impl SidecarRequest<'_> {
    /// The first `account` parameter, if it is a number.
    pub fn account_number(&self) -> Option<i32> {
        let mut pairs = form_urlencoded::parse(self.request.uri.query()?.as_bytes());
        pairs.find(|(key, _)| key.eq_ignore_ascii_case("account"))?.1.trim_ascii().parse().ok()
    }

    pub fn account(&self) -> Result<&Arc<Account>, Exception> {
        let number = self.account_number().unwrap_or(0);
        let account =
            usize::try_from(number).ok().and_then(|index| self.sidecar.accounts.get(index));
        account.ok_or_else(|| Exception::new(format!("Account {number} not configured")))
    }

    /// The account, after its login has been tried.
    pub async fn ready_account(&self) -> Result<&Arc<Account>, Exception> {
        let account = self.account()?;
        account.ensure_logged_in().await.map(|()| account)
    }

    /// `None` for a literal `null`.
    pub fn body<T: FromJson>(&self) -> Result<Option<T>, Exception> {
        let sent = self
            .request
            .headers
            .get(CONTENT_TYPE)
            .map(|value| String::from_utf8_lossy(value.as_bytes()));
        let sent = sent.unwrap_or_default();
        let mut parts = sent.split(';').map(str::trim);
        let media_type = parts.next().unwrap_or_default().to_ascii_lowercase();
        if media_type != "application/json" && !media_type.ends_with("+json") {
            return Err(Exception::new(format!(
                "{UNREADABLE} '{sent}' is not a known JSON content type."
            )));
        }
        let charset = parts
            .filter_map(|part| part.split_once('='))
            .find(|(key, _)| key.eq_ignore_ascii_case("charset"));
        if let Some((_, charset)) = charset
            && !KNOWN_CHARSETS.iter().any(|known| known.eq_ignore_ascii_case(charset))
        {
            return Err(Exception::new(format!(
                "{UNREADABLE} charset '{charset}' is not a known encoding."
            )));
        }
        Ok(system_text_json::read(&self.request.body, Options::WEB)?)
    }
}
