#![no_main]

#[path = "../../../fake-host/src/docker/unpack.rs"]
#[allow(dead_code)]
mod unpack;

libfuzzer_sys::fuzz_target!(|upload: &[u8]| {
    for (path, _) in unpack::unpack(upload.to_vec().into()).unwrap_or_default() {
        assert!(!path.starts_with('/') && path.split('/').all(|part| part != ".."), "{path}");
    }
});
