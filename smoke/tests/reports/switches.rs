//! Every fault ends cleanly.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use control::scenario::shipped;
use fake_junimo::{ClockMode, Farm};
use runtime::switch::{Declaration, Hidden};
use serde_json::json;

use crate::support::{Checks, Rig, Via, call, each, request, sample};

/// Longer than the sidecar's pauses between two tries at logging in.
const RECOVERY_SECONDS: u64 = 200;

fn all_switches() -> Vec<&'static Declaration> {
    sample().start().unwrap().fakes().deployment().switches()
}

fn no_failure(checks: &Checks, after: &str) -> Result<(), String> {
    checks.first_failure().map_or(Ok(()), |failure| Err(format!("after {after}: {failure:?}")))
}

#[test]
fn every_listed_value_goes_on_and_off_and_leaves_a_healthy_stack() {
    let Some(_) = e2e::tool("ssh") else { return };
    each(&all_switches(), |switch| {
        let rig = Rig::start(sample());
        rig.smoke(Via::Http).are("pass");
        for value in switch.faults() {
            rig.set(switch.name, value);
            rig.wait(5);
            rig.set(switch.name, switch.default);
            rig.wait(RECOVERY_SECONDS);
            if (switch.name, value) == ("steam-login", "disabled") {
                // Like the real one, the sidecar now logs in again only when it is asked to.
                rig.send(rig.stack.steam_url(), &request("GET /steam/ready", ""));
            }
            let outcome = rig.smoke(Via::Http).compare("pass");
            outcome.map_err(|alarm| format!("after {} {value}: {alarm}", switch.name))?;
        }
        no_failure(&rig.smoke(Via::Ssh), switch.name)
    });
}

#[test]
fn every_shipped_scenario_plays_on_both_farms_and_ends_well() {
    let on_both =
        |story: control::scenario::Shipped| [(story.clone(), Farm::New), (story, Farm::Sample)];
    each(&shipped().flat_map(on_both).collect::<Vec<_>>(), |(story, farm)| {
        let rig = Rig::start(sample().farm(farm.clone()));
        let name = format!("{} on {farm:?}", story.name);
        rig.stack.play_named(&story.name).map_err(|error| format!("{name}: {error}"))?;
        assert_eq!(rig.stack.state().flipped, [""; 0], "{name}");
        no_failure(&rig.smoke(Via::Http), &name)
    });
}

#[test]
fn conflicts_name_switches_and_values_that_exist() {
    let switches = all_switches();
    let named = |name: &str| *switches.iter().find(|switch| switch.name == name).expect(name);
    for hider in &switches {
        assert!(hider.faults().all(|value| hider.read(value).is_ok()), "{}", hider.name);
        for hidden in hider.hides() {
            assert_ne!(hidden, Hidden::Switch(hider.name));
            assert!(switches.iter().any(|it| hidden.covers(it)), "{} hides {hidden}", hider.name);
        }
    }
    let rig = Rig::start(sample());
    rig.set("boot-hang", "game");
    rig.set("world-stuck", "night");
    let notes = rig.stack.fakes().deployment().conflicts(named("world-stuck"));
    assert_eq!(notes, ["world-stuck does not show while boot-hang is game"]);
}

/// Ends the load after a panic too.
struct Done<'a>(&'a AtomicBool);

impl Drop for Done<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

#[test]
fn a_thousand_flips_under_load_never_hang_the_control_api() {
    let Some(_) = e2e::tool("ssh") else { return };
    let rig = Rig::start(sample().clock(ClockMode::Real));
    let (stack, switches, done) = (&rig.stack, all_switches(), AtomicBool::new(false));
    let control = |line: &str, body: serde_json::Value| {
        let answer =
            call(stack.control_url(), &request(line, &body.to_string()), Duration::from_secs(60));
        let answer = answer.unwrap_or_else(|error| panic!("{line} {body}: {error}"));
        assert!(answer.starts_with("HTTP/1.1 200"), "{line} {body}: {answer}");
    };
    stack.bots(3).unwrap();
    let loads = [
        (stack.server_url(), "GET /status"),
        (stack.server_url(), "POST /time?value=900"),
        (stack.steam_url(), "GET /steam/ready"),
    ];
    std::thread::scope(|scope| {
        let _done = Done(&done);
        for (url, line) in loads {
            let done = &done;
            scope.spawn(move || {
                while !done.load(Relaxed) {
                    if call(url, &request(line, ""), Duration::from_millis(50)).is_err() {
                        std::thread::sleep(Duration::from_millis(2));
                    }
                }
            });
        }
        let (mut rng, mut faults) = (fastrand::Rng::with_seed(7), Vec::<&Declaration>::new());
        for _ in 0..1000 {
            // With most faults on at once, the server would hardly ever be up.
            let (switch, value) = if rng.usize(..8) < faults.len() {
                let switch = faults.swap_remove(rng.usize(..faults.len()));
                (switch, switch.default)
            } else {
                let switch = switches[rng.usize(..switches.len())];
                faults.push(switch);
                (switch, rng.choice(switch.values()).unwrap())
            };
            control(&format!("PUT /switches/{}", switch.name), json!({ "value": value }));
        }
    });
    control("POST /reset", json!({}));
    rig.smoke(Via::Ssh).are("pass");
    rig.smoke(Via::Http).are("pass");
}
