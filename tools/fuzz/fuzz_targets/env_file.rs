#![no_main]

use runtime::env_file::parse;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let read = parse(text);
    if !text.contains('\r') {
        assert_eq!(parse(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), read);
    }
});
