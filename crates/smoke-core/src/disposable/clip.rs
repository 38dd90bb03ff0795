//! Video of a disposable server's screen, by the `ffmpeg` in its own container.

use std::pin::Pin;

use bollard::exec::StartExecResults;
use bollard::models::ExecConfig;
use futures_util::StreamExt;
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::task::JoinHandle;

use crate::mask::{Media, MediaKind};
use crate::reach::{BODY_LIMIT, Engine, Failure};

const FILE: &str = "/tmp/smoke-clip.mp4";
/// Above the size at which `-fs` stops the recording.
const CLIP_LIMIT: usize = 24 << 20;
const RECORD: &str =
    "ffmpeg -loglevel error -f x11grab -framerate 5 -i :0 -pix_fmt yuv420p -fs 20M -y";

pub struct Clip {
    keys: Pin<Box<dyn AsyncWrite + Send>>,
    ended: JoinHandle<usize>,
}

impl Clip {
    pub async fn start(engine: &Engine, container: &str) -> Result<Self, Failure> {
        if engine.exec(container, &["ffmpeg", "-version"], None, BODY_LIMIT).await?.exit_code != 0 {
            return Err(Failure::other("the server's image has no ffmpeg"));
        }
        let config = ExecConfig {
            cmd: Some(RECORD.split(' ').chain([FILE]).map(String::from).collect()),
            attach_stdin: Some(true),
            attach_stderr: Some(true),
            ..Default::default()
        };
        let id = engine.docker.create_exec(container, config).await?.id;
        let StartExecResults::Attached { output, input } =
            engine.docker.start_exec(&id, None).await?
        else {
            return Err(Failure::other("Docker did not attach to ffmpeg"));
        };
        let until_it_ends = output.take_while(|frame| std::future::ready(frame.is_ok())).count();
        Ok(Self { keys: input, ended: tokio::spawn(until_it_ends) })
    }

    pub async fn finish(mut self, engine: &Engine, container: &str) -> Result<Media, Failure> {
        // `q` makes ffmpeg complete the file. If it has stopped already, the file tells.
        let _ = self.keys.write_all(b"q").await;
        self.ended.await.map_err(Failure::other)?;
        let bytes = engine.read_file(container, FILE, CLIP_LIMIT).await?;
        Ok(Media { kind: MediaKind::Clip, name: "evening", bytes })
    }
}
