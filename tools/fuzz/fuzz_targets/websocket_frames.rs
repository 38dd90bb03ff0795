#![no_main]

#[allow(dead_code)]
#[path = "../../../fake-server/src/frames.rs"]
mod frames;
#[allow(dead_code)]
#[path = "../../../fake-server/src/json.rs"]
mod json;

use futures_util::FutureExt;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut reader, mut stream) = (frames::Reader::default(), bytes);
    while reader.next(&mut stream).now_or_never().unwrap().is_ok() {}
});
