#![no_main]

use dotnet::HttpListener;
use runtime::http::Dialect;

libfuzzer_sys::fuzz_target!(|rest: &str| {
    let path = HttpListener.normalise_path(&format!("/{rest}"));
    assert!(path.starts_with('/') && path.split('/').all(|segment| segment != ".."));
});
