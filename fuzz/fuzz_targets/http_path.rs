#![no_main]

use fake_kit::http::{Dialect, HttpListener};

libfuzzer_sys::fuzz_target!(|rest: &str| {
    let path = HttpListener.normalise_path(&format!("/{rest}"));
    assert!(path.starts_with('/') && path.split('/').all(|segment| segment != ".."));
});
