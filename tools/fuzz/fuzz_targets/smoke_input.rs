#![no_main]

use smoke_core::{
    mask::{Mask, Private},
    reach::{Target, hosts},
};

const KEY: &str = "s3cret-Key-123";

// Targets are only parsed, never reached.
libfuzzer_sys::fuzz_target!(|text: &str| {
    drop((text.parse::<Target>(), hosts::parse(text, "".as_ref())));
    let mask = Mask::new(Default::default());
    mask.learn(Private::Credential, KEY);
    mask.learn_log_line(text);
    assert!(!mask.quoted(&format!("{text} {KEY} {text}")).contains(KEY));
});
