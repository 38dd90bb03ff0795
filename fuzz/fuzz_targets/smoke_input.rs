#![no_main]

use smoke::{
    reach::{Target, hosts},
    redact::{Private, Redactor},
};

const KEY: &str = "s3cret-Key-123";

// Targets are only parsed, never reached.
libfuzzer_sys::fuzz_target!(|text: &str| {
    drop((text.parse::<Target>(), hosts::parse(text, "".as_ref())));
    let redactor = Redactor::new(b"salt");
    redactor.learn(Private::Credential, KEY);
    redactor.learn_log_line(text);
    assert!(!redactor.mask_text(&format!("{text} {KEY} {text}")).contains(KEY));
});
