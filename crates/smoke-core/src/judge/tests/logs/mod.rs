//! Logs that no fake printed: the words are those of upstream's source, of SMAPI's, of the
//! supervisor's and of users' reports.

mod endings;
mod running;

use super::*;

const BOOT: &str = "\
[init        ] container is starting...
[supervisor  ] starting service 'app'...
Initializing SMAPI...
Game already initialized, skipping.
SMAPI already initialized, skipping.
Starting SMAPI...
[10:00:00 INFO  SMAPI] SMAPI 4.5.2 with Stardew Valley 1.6.15 build 24356 on Unix 6.8.0.0
[10:00:00 DEBUG SMAPI] Loading mods...";
const UP: &str = "\
[10:00:00 INFO  JunimoServer] Loading services...
[10:00:00 INFO  JunimoServer] API server listening on port 8080 (docs: http://localhost:8080/docs)
Setting breakpad minidump AppID = 413150
[10:00:00 INFO  JunimoServer] Connected to Steam servers!
[10:00:00 INFO  JunimoServer] Steam lobby created via HTTP: 109775240000000001
[10:00:00 DEBUG JunimoServer] Galaxy invite code generated: SABC";

fn ago(seconds: i64) -> jiff::Timestamp {
    "2027-01-01T11:00:00Z".parse::<jiff::Timestamp>().unwrap()
        - jiff::SignedDuration::from_secs(seconds)
}

/// Blocks of lines, each printed so many seconds ago. The game's get the supervisor's tag.
fn log(blocks: &[(i64, &str)]) -> Log {
    let mut text = String::new();
    for (seconds, block) in blocks {
        for line in block.lines() {
            let tag = if line.get(13..15) == Some("] ") && line[1..].starts_with(char::is_lowercase)
            {
                ""
            } else {
                "[app           ] "
            };
            text += &format!("{} {tag}{line}\r\n", ago(*seconds));
        }
    }
    Log::parse(text.as_bytes())
}

/// A healthy server that booted an hour ago, and has since printed `blocks`.
fn running(blocks: &[(i64, &str)]) -> Facts {
    over_docker(&[], |it| {
        it.server.log = log(&[&[(3600, BOOT), (3600, UP)], blocks].concat());
        it.server.env.insert("STEAM_AUTH_URL".into(), "http://steam-auth:3001".into());
        it.files.insert(DOWNLOAD_MARKER, Ok(r#"{"downloadedAt":"2027-01-01T10:30:00Z"}"#.into()));
    })
}

/// One whose API does not answer.
fn silent(blocks: &[(i64, &str)], change: impl FnOnce(&mut Container)) -> Facts {
    let facts = over_docker(&[], |it| {
        (it.server.log, it.server.started_at) = (log(blocks), Some(ago(blocks[0].0)));
        change(&mut it.server);
    });
    Facts { exchanges: Vec::new(), ..facts }
}

/// What the check `id` says, whatever those before it do.
fn said(facts: &Facts, id: &str) -> Verdict {
    let check = CHECKS.iter().find(|check| check.id == id).unwrap();
    CheckResult::new(id, (check.judge)(facts)).verdict
}

#[track_caller]
fn assert_says(facts: &Facts, id: &str, status: Status, words: &str) {
    let verdict = said(facts, id);
    let has_words = verdict.message.contains(words) || verdict.fix.contains(words);
    assert!(verdict.status == status && has_words, "{id}: {words:?} in {verdict:?}");
}

const ON_THE_LOG: [&str; 5] = ["game-files", "mods", "error-loop", "lobbies", "log-errors"];

#[test]
fn a_healthy_log_passes_with_its_noise_and_its_chat() {
    let noise = "\
[10:00:01 ERROR game] Game.Initialize() caught exception initializing XACT.
Microsoft.Xna.Framework.Audio.NoAudioHardwareException (0x80004005): OpenAL device could not be initialized
[nginx       ] 2027/01/01 10:00:01 [error] 7#7: open() failed
[10:00:02 ERROR JunimoServer] Server is not running.
[10:00:03 TRACE JunimoServer] Chat from Ann: Steam SDK not found, Galaxy auth lost, NoMatch
[10:00:04 WARN  JunimoServer] Error handling request: System.Net.HttpListenerException (32): Broken pipe";
    for id in ON_THE_LOG {
        assert_says(&running(&[(5, noise)]), id, Status::Pass, "");
    }
}

#[test]
fn a_log_that_cannot_be_trusted_passes_no_check() {
    let good = format!("{BOOT}\n{UP}\n");
    let utf16: Vec<u8> = good.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let wrapped: String = good.lines().map(|it| format!("{}\n", json!({ "msg": it }))).collect();
    let unread = || Log { flaw: Some(Flaw::Unread(Failure::other("no driver"))), ..Log::default() };
    for id in ON_THE_LOG {
        for (log, why) in [
            (Log::parse(&utf16), "not UTF-8"),
            (Log::parse(good.trim_end().as_bytes()), "cut in the middle"),
            (Log::parse(wrapped.as_bytes()), "does not know"),
            (Log::default(), "no line"),
            (unread(), "no driver"),
        ] {
            let mut facts = running(&[]);
            facts.deployment.as_mut().unwrap().server.log = log;
            assert_says(&facts, id, Status::Skip, why);
        }
    }
}

#[test]
fn what_lies_in_an_unread_part_is_neither_passed_nor_blamed() {
    let lost = "[10:00:05 WARN  JunimoServer] Galaxy auth lost (GameServer mode), invocation #1";
    let mut facts = running(&[(3000, lost), (60, "[10:59:00 INFO  JunimoServer] Healthcheck ✓")]);
    facts.deployment.as_mut().unwrap().server.log.gap_until = Some(ago(60));
    for id in ["game-files", "lobbies", "log-errors"] {
        assert_says(&facts, id, Status::Skip, "too long");
    }
    assert_says(&facts, "mods", Status::Pass, "boot");

    let rotated = log(&[(60, "[10:59:00 INFO  JunimoServer] Healthcheck ✓")]);
    facts.deployment.as_mut().unwrap().server.log = rotated;
    assert_says(&facts, "mods", Status::Skip, "lines of the boot");
    assert_says(&facts, "lobbies", Status::Skip, "does not show");
}
