#![no_main]

#[allow(dead_code)]
#[path = "../../../fake-client/src/bin/fake-client/script.rs"]
mod script;
#[allow(dead_code)]
#[path = "../../../fake-client/src/bin/fake-client/transcript.rs"]
mod transcript;

libfuzzer_sys::fuzz_target!(|text: &str| drop(script::parse(text)));
