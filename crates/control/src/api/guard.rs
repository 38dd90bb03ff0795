//! Keeps web pages from reaching the control API, whether across origins or by rebinding a name.

use hyper::{HeaderMap, header, http::uri::Authority};
use std::net::IpAddr;

pub(super) fn admit(headers: &HeaderMap, bound_to: IpAddr) -> Result<(), &'static str> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !host.parse().is_ok_and(|host: Authority| is_ours(host.host(), bound_to)) {
        return Err(
            "foreign Host header: address the control API as localhost or by its IP address",
        );
    }
    if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
        return Err("foreign Origin header: other web pages may not use the control API");
    }
    Ok(())
}

fn is_ours(name: &str, bound_to: IpAddr) -> bool {
    match name.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || !bound_to.is_loopback(),
        // Containers call each other by service name. No public site has a name without a dot.
        Err(_) => {
            name.eq_ignore_ascii_case("localhost")
                || (!bound_to.is_loopback() && !name.contains('.'))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(host: &str, origin: Option<&str>, bound_to: [u8; 4]) -> bool {
        let mut headers = HeaderMap::new();
        headers.insert(header::HOST, host.parse().unwrap());
        headers.extend(origin.map(|origin| (header::ORIGIN, origin.parse().unwrap())));
        admit(&headers, bound_to.into()).is_ok()
    }

    #[test]
    fn only_our_own_names_and_pages_are_admitted() {
        let (loopback, everywhere) = ([127, 0, 0, 1], [0; 4]);
        assert!(admits("localhost:9999", Some("http://localhost:9999"), loopback));
        assert!(admits("[::1]:9999", None, loopback));
        assert!(admits("steam-auth:9999", None, everywhere));
        assert!(!admits("steam-auth:9999", None, loopback));
        assert!(!admits("127.0.0.1.example.test", None, everywhere));
        assert!(!admits("localhost:9999", Some("http://localhost:3000"), loopback));
        assert!(!admits("localhost:9999", Some("null"), loopback));
    }
}
