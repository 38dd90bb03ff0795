#![no_main]

#[path = "../../../fake-host/src/shell/syntax.rs"]
mod syntax;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stream {
    Out,
    Err,
}

libfuzzer_sys::fuzz_target!(|text: &str| drop(syntax::parse(text)));
