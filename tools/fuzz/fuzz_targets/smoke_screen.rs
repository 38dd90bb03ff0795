#![no_main]

use futures_util::FutureExt;
use smoke_core::mp4;
use smoke_core::reach::Failure;
use smoke_core::reach::rfb::{self, Wire};

struct Server<'a>(&'a [u8]);

impl Wire for Server<'_> {
    async fn take(&mut self, count: usize) -> Result<Vec<u8>, Failure> {
        assert!(count <= 255, "the server chose how much is kept");
        self.0.split_off(..count).map(<[u8]>::to_vec).ok_or_else(|| Failure::other("closed"))
    }

    async fn give(&mut self, _: &[u8]) -> Result<(), Failure> {
        Ok(())
    }
}

// What a container sends as VNC, and as video.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(rfb::log_in(&mut Server(bytes), "password").now_or_never().is_some());
    let clip = mp4::playable(bytes);
    assert_eq!(mp4::playable(clip), clip);
});
