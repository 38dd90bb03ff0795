//! Boots the next stack ahead of time, while tests start equal ones in quick succession.
//!
//! A spare is an ordinary new stack that nobody has used. It is handed out before its game's first tick or not at
//! all, so no test can tell, and a slow suite never has one.

use crate::{Builder, Error, Farm, Ports, Stack, wiring};
use parking_lot::Mutex;
use std::{
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread::{self, ThreadId},
    time::{Duration, Instant},
};

/// Less than one tick of the game.
const MAX_AGE: Duration = Duration::from_millis(10);

/// Where to hand the spare to.
type Claim = SyncSender<Stack>;

/// A spare that is ready, or soon will be.
struct Offer {
    options: Builder,
    keeper: ThreadId,
    claims: SyncSender<Claim>,
}

static OFFERS: Mutex<Vec<Offer>> = Mutex::new(Vec::new());
static RECENT_STARTS: Mutex<Vec<(Builder, Instant)>> = Mutex::new(Vec::new());

pub(crate) fn start(options: Builder) -> Result<Stack, Error> {
    if !is_self_contained(&options) {
        return wiring::start(options);
    }
    if let Some(spare) = claim(&options) {
        return Ok(spare);
    }
    if follows_an_equal_start(&options) {
        let options = options.clone();
        thread::Builder::new().name("fake-junimo".into()).spawn(move || keep(&options)).ok();
    }
    wiring::start(options)
}

/// Whether a second one can start without reading or taking anything outside it.
fn is_self_contained(options: &Builder) -> bool {
    let Builder {
        farm,
        ports,
        observations,
        settings,
        state_dir,
        record,
        #[cfg(feature = "ssh")]
        vps,
        ..
    } = options;
    #[cfg(feature = "ssh")]
    if *vps {
        return false;
    }
    matches!(farm, Farm::New | Farm::Sample)
        && *ports == Ports::Free
        && [observations, settings, state_dir, record].iter().all(|path| path.is_none())
}

fn claim(options: &Builder) -> Option<Stack> {
    let offer = OFFERS.lock().extract_if(.., |offer| offer.options == *options).next()?;
    let (claim, spare) = sync_channel(1);
    offer.claims.send(claim).ok()?;
    drop(offer);
    spare.recv().ok()
}

fn follows_an_equal_start(options: &Builder) -> bool {
    let mut recent = RECENT_STARTS.lock();
    recent.retain(|(_, at)| at.elapsed() < MAX_AGE);
    let follows = recent.iter().any(|(earlier, _)| earlier == options);
    recent.push((options.clone(), Instant::now()));
    follows
}

fn offer(options: &Builder) -> Receiver<Claim> {
    let (claims, claimed) = sync_channel(1);
    OFFERS.lock().push(Offer { options: options.clone(), keeper: thread::current().id(), claims });
    claimed
}

/// Boots one spare after another, until one is not wanted in time.
fn keep(options: &Builder) {
    let mut claimed = offer(options);
    while let Ok(spare) = wiring::start(options.clone()) {
        let Ok(claim) = claimed.recv_timeout(MAX_AGE) else { break };
        claimed = offer(options);
        claim.send(spare).ok();
    }
    OFFERS.lock().retain(|offer| offer.keeper != thread::current().id());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Service;

    fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            if let Some(value) = probe() {
                return value;
            }
            assert!(Instant::now() < deadline);
            thread::yield_now();
        }
    }

    #[test]
    fn a_spare_is_like_any_new_stack_and_ends_unless_it_is_wanted() {
        let options = Stack::builder().farm(Farm::Sample).manual_clock().seed(7);
        let mut keeper = thread::spawn(|| {});
        let mut spare = || {
            eventually(|| {
                if keeper.is_finished() {
                    let options = options.clone();
                    keeper = thread::spawn(move || keep(&options));
                }
                assert!(claim(&options.clone().seed(8)).is_none());
                claim(&options)
            })
        };
        let (first, second) = (spare(), spare());
        first.join("Alice").unwrap();
        let ordinary = wiring::start(options.clone()).unwrap();
        let seen = |stack: &Stack| {
            let calls = stack.calls().len();
            (stack.state_json(), calls, stack.log(Service::Server).len())
        };
        assert_eq!(seen(&second), seen(&ordinary));
        assert_ne!(seen(&first), seen(&second));
        eventually(|| keeper.is_finished().then_some(()));
        assert!(OFFERS.lock().is_empty());
    }

    #[test]
    fn a_stack_that_reads_or_writes_a_file_or_takes_fixed_ports_has_no_spare() {
        let plain = || Stack::builder().env("API_KEY", "key").set("steam", "off");
        assert!(is_self_contained(&plain()));
        let others = [
            plain().farm("farm.toml".into()),
            plain().ports(Ports::Usual),
            plain().observations("."),
            plain().settings("."),
            plain().state_dir("."),
            plain().record("."),
        ];
        assert!(!others.iter().any(is_self_contained));
    }
}
