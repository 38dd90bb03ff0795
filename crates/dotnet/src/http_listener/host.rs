//! The listener makes a URL of each request's host, and refuses the request if `System.Uri` refuses that.

use super::encoding::Encoding;
use hyper::header;
use runtime::http::Request;

const MAX_LABEL: usize = 63;
/// For a name whose labels are too long for DNS.
const MAX_OTHER_NAME: usize = 256;

/// The URL as the listener's error page gives it, if it is invalid.
pub(super) fn invalid_url(request: &Request) -> Option<String> {
    let header = || Some(request.last_header(header::HOST)?.as_bytes());
    let host = request.uri.host().map(str::as_bytes).or_else(header).filter(|it| !it.is_empty())?;
    // It cuts at the first colon, which leaves `[` of an IPv6 address.
    let host = host.split(|&byte| byte == b':').next()?;
    if is_valid(host) {
        return None;
    }
    let target = request.uri.path_and_query().map_or("", |target| target.as_str());
    let [host, target] = [host, target.as_bytes()].map(|text| Encoding::Latin1.decode(text));
    Some(format!("http://{host}:{}{target}", request.port).chars().map(as_html).collect())
}

fn is_valid(host: &[u8]) -> bool {
    let authority = host.split(|byte| b"/?#".contains(byte)).next().unwrap_or_default();
    let name = authority.rsplit(|&byte| byte == b'@').next().unwrap_or_default();
    let max_label = if name.len() > MAX_OTHER_NAME { MAX_LABEL } else { MAX_OTHER_NAME };
    let is_letter =
        |&byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | 0xa0..);
    let mut labels = name.strip_suffix(b".").unwrap_or(name).split(|&byte| byte == b'.');
    labels.all(|label| (1..=max_label).contains(&label.len()) && label.iter().all(is_letter))
}

fn as_html(letter: char) -> String {
    match letter {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '"' => "&quot;".into(),
        '\'' | '\u{a0}'..='\u{ff}' => format!("&#{};", u32::from(letter)),
        _ => letter.into(),
    }
}

#[cfg(test)]
mod tests {
    /// The verdicts are those of .NET 6.0.36.
    #[test]
    fn service_names_and_addresses_pass_and_punctuation_does_not() {
        for host in ["sdvd_server-1", "127.0.0.1", "a.", "-a", "bücher.de", "u@a", "a/b"] {
            assert!(super::is_valid(host.as_bytes()), "{host}");
        }
        for host in ["", "[", "a b", ".a", "a..b", "a,b", "*", "u@", "a%41", &"a".repeat(257)] {
            assert!(!super::is_valid(host.as_bytes()), "{host}");
        }
    }
}
