//! Makes a video of screenshots with this machine's `ffmpeg`, for an image that has none.

use std::io::ErrorKind;
use std::process::Stdio;
use std::time::Instant;

use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use super::{ENCODE, FRAMES_A_SECOND};
use crate::reach::Failure;

/// Each PNG, and when it was taken.
#[derive(Default)]
pub struct Stills(Vec<(Instant, Vec<u8>)>);

impl Stills {
    pub fn add(&mut self, png: Vec<u8>) {
        self.0.push((Instant::now(), png));
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(|(_, png)| png.len()).sum()
    }

    /// Each picture stays until the next was taken, and the last for a second.
    fn frames(&self) -> impl Iterator<Item = &[u8]> {
        let frame = |at: Instant| ((at - self.0[0].0) * FRAMES_A_SECOND).as_secs() as usize;
        self.0.iter().enumerate().flat_map(move |(index, (at, png))| {
            let until_next = self.0.get(index + 1).map(|(next, _)| frame(*next) - frame(*at));
            std::iter::repeat_n(&png[..], until_next.unwrap_or(FRAMES_A_SECOND as usize))
        })
    }

    pub async fn encode(&self) -> Result<Vec<u8>, Failure> {
        let file = tempfile::NamedTempFile::new()?;
        let arguments = format!(
            "-loglevel error -f image2pipe -c:v png -framerate {FRAMES_A_SECOND} -i - \
             {ENCODE} -movflags faststart -f mp4 -y"
        );
        let mut command = Command::new("ffmpeg");
        command.args(arguments.split(' ')).arg(file.path()).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut ffmpeg = command.spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => Failure::other("neither the image nor this machine has ffmpeg"),
            _ => error.into(),
        })?;
        let mut input = ffmpeg.stdin.take().expect("it is piped");
        let feed = async move {
            for png in self.frames() {
                // If ffmpeg has ended, it says why.
                if input.write_all(png).await.is_err() {
                    break;
                }
            }
        };
        let output = tokio::join!(feed, ffmpeg.wait_with_output()).1?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Failure::other(format!("this machine's ffmpeg failed: {}", said.trim())));
        }
        Ok(std::fs::read(file.path())?)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_clip_keeps_the_time_between_its_pictures() {
        let start = Instant::now();
        let still = |(ms, png)| (start + Duration::from_millis(ms), vec![png]);
        let stills = Stills([(0, b'a'), (450, b'b'), (1000, b'c')].map(still).into());
        assert_eq!(stills.frames().collect::<Vec<_>>().concat(), b"aabbbccccc");
    }
}
