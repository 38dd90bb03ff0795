//! Video of a container while a play goes on.

mod screen;
mod stills;

use std::cell::Cell;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};

use super::containers::{Rig, Side};
use crate::reach::{BODY_LIMIT, Budget, Failure, STEP_LIMIT};

const FRAMES_A_SECOND: u32 = 5;
const MAX_CLIP_BYTES: usize = 20_000_000;
/// H.264 in this pixel format plays in every browser, and needs even sides.
const ENCODE: &str = "-vf crop=trunc(iw/2)*2:trunc(ih/2)*2 -pix_fmt yuv420p \
    -c:v libx264 -threads 1 -preset ultrafast -tune zerolatency -crf 28 -g 25";
const RETRY: Duration = Duration::from_millis(400);
/// Lets the screen show how the play ended.
const LINGER: Duration = Duration::from_millis(400);

#[derive(Clone, Copy)]
enum Source {
    /// The X display, by the image's own `ffmpeg`, as in JunimoServer's images.
    Screen,
    /// Screenshots, which this machine's `ffmpeg` joins.
    Stills,
}

pub struct Camera<'a> {
    rig: &'a Rig<'a>,
    pub side: Side,
    /// Known once the container has run.
    source: Cell<Option<Source>>,
}

/// What one camera has of one play.
#[derive(Default)]
pub struct Footage {
    /// A restart of the container ends one take, and another begins.
    takes: Vec<Vec<u8>>,
    stills: stills::Stills,
    trouble: Option<Failure>,
}

/// What passes between a camera and the play.
struct Cues {
    /// The camera has a frame, or can have none yet.
    ready: Notify,
    has_ended: watch::Receiver<bool>,
}

impl Cues {
    async fn end(&self) {
        self.has_ended.clone().wait_for(|it| *it).await.ok();
    }
}

/// Records while `play` runs. A container may start, stop or restart meanwhile.
pub async fn during<T>(
    cameras: &[&Camera<'_>],
    budget: &Budget,
    play: impl Future<Output = T>,
) -> (T, Vec<Footage>) {
    if cameras.is_empty() {
        return (play.await, Vec::new());
    }
    let (end, has_ended) = watch::channel(false);
    let cues = |_| Cues { ready: Notify::new(), has_ended: has_ended.clone() };
    let cues: Vec<_> = cameras.iter().map(cues).collect();
    let played = async {
        let ready = join_all(cues.iter().map(|it| it.ready.notified()));
        budget.step(async { Ok(ready.await) }).await.ok();
        let done = play.await;
        budget.pause(LINGER).await.ok();
        end.send_replace(true);
        done
    };
    let rolling = cameras.iter().zip(&cues).map(|(camera, cues)| camera.roll(cues, budget));
    tokio::join!(played, join_all(rolling))
}

impl<'a> Camera<'a> {
    pub fn new(rig: &'a Rig<'a>, side: Side) -> Self {
        Self { rig, side, source: Cell::new(None) }
    }

    async fn roll(&self, cues: &Cues, budget: &Budget) -> Footage {
        let mut footage = Footage::default();
        let overdue = async {
            cues.end().await;
            sleep(if budget.is_interrupted() { Duration::ZERO } else { 2 * STEP_LIMIT }).await;
        };
        let takes = async {
            while footage.size() < MAX_CLIP_BYTES {
                let is_last = *cues.has_ended.borrow();
                if let Err(failure) = self.take(&mut footage, cues, budget).await {
                    footage.trouble = Some(failure);
                }
                cues.ready.notify_one();
                if is_last || (*cues.has_ended.borrow() && footage.size() > 0) {
                    break;
                }
                timeout(RETRY, cues.end()).await.ok();
            }
        };
        tokio::select! { () = takes => {}, () = overdue => {} }
        footage
    }

    async fn take(&self, footage: &mut Footage, cues: &Cues, run: &Budget) -> Result<(), Failure> {
        // A play that ran out of time is the one that somebody wants to see.
        let budget = run.for_clean_up(STEP_LIMIT);
        let (engine, container) = (&self.rig.host.engine, self.rig.container(self.side)?);
        if self.source.get().is_none() {
            let ask = ["sh", "-c", "command -v ffmpeg || echo none"];
            let said = budget.step(engine.exec(container, &ask, None, BODY_LIMIT)).await?;
            if said.exit_code != 0 {
                return Err(Failure::other(said.complaint("sh")));
            }
            let has_ffmpeg = said.stdout.starts_with(b"/");
            self.source.set(Some(if has_ffmpeg { Source::Screen } else { Source::Stills }));
        }
        if let Some(Source::Screen) = self.source.get() {
            let room = MAX_CLIP_BYTES - footage.size();
            footage.takes.push(Vec::new());
            let take = footage.takes.last_mut().expect("it was just added");
            return screen::record(engine, container, take, room, cues).await;
        }
        footage.stills.add(self.rig.screenshot(self.side, &budget).await.map_err(Failure::other)?);
        Ok(())
    }
}

impl Footage {
    fn size(&self) -> usize {
        self.takes.iter().map(|it| crate::mp4::playable(it).len()).sum::<usize>()
            + self.stills.size()
    }

    /// At least one MP4 file.
    pub async fn into_clips(self) -> Result<Vec<Vec<u8>>, Failure> {
        if self.stills.size() > 0 {
            return Ok(vec![self.stills.encode().await?]);
        }
        let mut clips: Vec<_> =
            self.takes.iter().map(|it| crate::mp4::playable(it).to_vec()).collect();
        clips.retain(|clip| !clip.is_empty());
        if clips.is_empty() {
            return Err(self.trouble.unwrap_or_else(|| Failure::other("no frame came in time")));
        }
        Ok(clips)
    }
}
