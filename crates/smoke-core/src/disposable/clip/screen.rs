//! Records a container's X display with the `ffmpeg` inside it.

use bollard::container::LogOutput;
use futures_util::TryStreamExt;
use tokio::io::AsyncWriteExt;

use super::{Cues, ENCODE, FRAMES_A_SECOND};
use crate::mp4;
use crate::reach::{Engine, Failure};

/// Each frame leaves the container at once and whole, so that a crash loses none.
const STREAM: &str =
    "-movflags empty_moov+default_base_moof+frag_every_frame -flush_packets 1 -f mp4 -";
const MAX_COMPLAINT_BYTES: usize = 2000;

/// Adds to `take` until the play or the container ends, or `room` bytes are used.
pub async fn record(
    engine: &Engine,
    container: &str,
    take: &mut Vec<u8>,
    room: usize,
    cues: &Cues,
) -> Result<(), Failure> {
    let command = format!(
        "ffmpeg -loglevel error -probesize 32 -f x11grab -framerate {FRAMES_A_SECOND} -i :0 \
         {ENCODE} {STREAM}"
    );
    let command: Vec<_> = command.split(' ').collect();
    let (_, mut output, mut keys) = engine.attach(container, &command, true).await?;
    let (mut complaint, mut has_frame, mut has_quit) = (Vec::new(), false, false);
    loop {
        let piece = tokio::select! {
            piece = output.try_next() => piece?,
            () = cues.end(), if has_frame && !has_quit => {
                has_quit = true;
                keys.write_all(b"q").await?;
                continue;
            }
        };
        match piece {
            Some(LogOutput::StdErr { message }) => complaint.extend(message),
            Some(video) => take.extend(video.into_bytes()),
            None => break,
        }
        complaint.truncate(MAX_COMPLAINT_BYTES);
        if !has_frame && !mp4::playable(take).is_empty() {
            has_frame = true;
            cues.ready.notify_one();
        }
        if take.len() > room && (!has_frame || mp4::playable(take).len() >= room) {
            // ffmpeg ends when nobody reads it.
            break;
        }
    }
    if has_frame {
        return Ok(());
    }
    take.clear();
    Err(Failure::other(format!("ffmpeg gave no frame: {}", String::from_utf8_lossy(&complaint))))
}
