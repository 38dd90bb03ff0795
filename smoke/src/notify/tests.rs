//! The answers here are shaped as each service's documentation shows them.

mod formats;
pub mod receiver;

use std::time::{Duration, Instant};

use serde_json::json;
use tempfile::TempDir;

use super::queue::MAX_WAITING;
use super::*;
use receiver::Receiver;

fn message(status: Status, text: &str) -> Message {
    Message { status, text: text.into() }
}

struct Rig {
    hook: Receiver,
    ping: Receiver,
    folder: TempDir,
}

impl Rig {
    fn new() -> Self {
        Self { hook: Receiver::start(), ping: Receiver::start(), folder: TempDir::new().unwrap() }
    }

    /// Not by `open`, which would take the caller's own webhook from the environment.
    fn notifier(&self, format: Format) -> Notifier {
        let webhook = Webhook::new(self.hook.endpoint("/hook/s3cret?thread_id=7"), format);
        let queue = Queue::open(&StateDir::open(self.folder.path()), "vps");
        let ping = Some(Ping::new(self.ping.endpoint("/uuid?create=1")));
        Notifier {
            webhook: Some((webhook, queue)),
            ping,
            webhook_trouble: None,
            ping_trouble: None,
        }
    }

    fn posted(&self) -> Vec<String> {
        let bodies = self.hook.bodies().into_iter();
        let text = |body: serde_json::Value| {
            body["message"].as_str().or(body["content"].as_str()).unwrap().to_owned()
        };
        bodies.map(|body| text(serde_json::from_str(&body).unwrap())).collect()
    }
}

async fn deliver_until(notifier: &mut Notifier, is_done: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !is_done() {
        assert!(Instant::now() < deadline);
        notifier.deliver().await;
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

#[tokio::test]
async fn an_alert_outlives_an_outage_and_a_restart_and_comes_before_its_recovery() {
    let rig = Rig::new();
    rig.hook.answer_next("503 Down", "");
    let mut first = rig.notifier(Format::Json);
    first.push(message(Status::Fail, "frozen"));
    first.push(message(Status::Ok, "thawed"));
    first.deliver().await;
    assert_eq!(rig.posted(), ["frozen"]);
    for _restart in 0..2 {
        rig.notifier(Format::Json).deliver().await;
        assert_eq!(rig.posted(), ["frozen", "frozen", "thawed"]);
    }
}

#[tokio::test]
async fn alerts_get_through_where_nothing_can_be_stored() {
    let rig = Rig::new();
    let mut notifier = rig.notifier(Format::Json);
    std::fs::write(rig.folder.path().join("alerts"), "in the way").unwrap();
    notifier.push(message(Status::Fail, "frozen"));
    notifier.deliver().await;
    notifier.deliver().await;
    assert_eq!(rig.posted(), ["frozen"]);
}

#[test]
fn a_newer_smokes_queue_is_left_as_it_is() {
    let rig = Rig::new();
    rig.notifier(Format::Json).push(message(Status::Fail, "frozen"));
    let file = rig.folder.path().join("alerts").read_dir().unwrap().next().unwrap().unwrap().path();
    let stored = std::fs::read_to_string(&file).unwrap();
    assert!(stored.contains(r#""format": 1"#) && !stored.contains("s3cret"), "{stored}");
    std::fs::write(&file, r#"{"format":2}"#).unwrap();
    rig.notifier(Format::Json).push(message(Status::Fail, "again"));
    assert_eq!(std::fs::read_to_string(file).unwrap(), r#"{"format":2}"#);
}

#[test]
fn a_full_queue_keeps_no_recovery_without_its_alert_and_counts_what_it_drops() {
    for seed in 0..20 {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut queue = Queue::open(&StateDir::open(&file.path().join("state")), "vps");
        let (mut random, now) = (fastrand::Rng::with_seed(seed), Timestamp::now());
        let mut pushed = 0;
        for outage in 0..20 {
            let reminders = if random.u8(..5) == 0 { 40 } else { random.usize(..3) };
            let mut all = vec![message(Status::Fail, &format!("alert {outage}"))];
            all.extend(vec![message(Status::Fail, "still"); reminders]);
            all.push(message(Status::Ok, &format!("over {outage}")));
            pushed += all.len();
            for one in all {
                queue.push(one, now);
            }
        }
        let mut sent = Vec::new();
        while let Some(next) = queue.next(now) {
            sent.push(next.message.text);
            queue.mark_sent();
        }
        assert!(sent.len() <= MAX_WAITING && sent.last().unwrap() == "over 19");
        assert!(sent[0].contains(&format!("dropped: {}.", pushed - sent.len())), "{sent:?}");
        for (place, text) in sent.iter().enumerate().filter(|it| it.1.contains("over")) {
            let alert = text.replace("over", "alert");
            assert!(sent[..place].iter().any(|it| it.ends_with(&alert)), "{sent:?}");
        }
    }
}

#[test]
fn a_late_message_says_when_it_was_written() {
    let folder = TempDir::new().unwrap();
    let mut queue = Queue::open(&StateDir::open(folder.path()), "vps");
    queue.push(message(Status::Fail, "frozen"), "2026-03-01T10:00:00Z".parse().unwrap());
    let at = |time: &str| queue.next(time.parse().unwrap()).unwrap().message.text;
    assert_eq!(at("2026-03-01T10:01:00Z"), "frozen");
    assert_eq!(at("2026-03-02T00:00:00Z"), "(Delayed since 2026-03-01 10:00 UTC.)\nfrozen");
}

#[tokio::test]
async fn a_rate_limit_is_sat_out() {
    for (head, body) in [
        ("429 Too Many Requests\r\nRetry-After: 65", ""),
        ("429 Too Many Requests", r#"{"retry_after":64.57,"global":false}"#),
        ("429 Too Many Requests\r\nRetry-After: 1e300", ""),
        ("200 OK\r\nX-RateLimit-Remaining: 0\r\nX-RateLimit-Reset-After: 64.57", "{}"),
        (
            "503 Down\r\nDate: Wed, 21 Oct 2015 07:26:00 GMT\r\nRetry-After: Wed, 21 Oct 2015 07:28:00 GMT",
            "",
        ),
    ] {
        let rig = Rig::new();
        rig.hook.answer_next(head, body);
        let mut notifier = rig.notifier(Format::Discord);
        for text in ["one", "two"] {
            notifier.push(message(Status::Fail, text));
            notifier.deliver().await;
        }
        assert_eq!(rig.posted(), ["one"], "{head}");
    }
    let rig = Rig::new();
    rig.hook.answer_next("429 Too Many Requests", r#"{"retry_after":0.05}"#);
    let mut notifier = rig.notifier(Format::Discord);
    notifier.push(message(Status::Fail, "one"));
    deliver_until(&mut notifier, || rig.posted() == ["one", "one"]).await;
    assert_eq!(rig.hook.requests()[0], "POST /hook/s3cret?thread_id=7&wait=true");
}

#[tokio::test]
async fn a_deleted_discord_webhook_is_found_at_the_start_left_alone_and_told_by_the_ping() {
    let rig = Rig::new();
    rig.hook.answer_next("404 Not Found", r#"{"message": "Unknown Webhook", "code": 10015}"#);
    let mut notifier = rig.notifier(Format::Discord);
    notifier.verify().await;
    assert!(notifier.webhook_trouble.as_ref().unwrap().contains("deleted"));
    notifier.push(message(Status::Fail, "frozen"));
    notifier.deliver().await;
    assert_eq!(rig.hook.requests(), ["GET /hook/s3cret?thread_id=7"]);
    assert_eq!(rig.ping.requests(), ["GET /uuid/fail?create=1"]);
}

#[tokio::test]
async fn a_strangers_404_at_the_start_is_told_and_stops_no_alert() {
    let rig = Rig::new();
    rig.hook.answer_next("404 Not Found", "cannot GET /hook/s3cret");
    let mut notifier = rig.notifier(Format::Discord);
    notifier.verify().await;
    assert!(notifier.webhook_trouble.as_ref().unwrap().starts_with("it answered 404"));
    notifier.push(message(Status::Fail, "frozen"));
    deliver_until(&mut notifier, || rig.posted() == ["frozen"]).await;
    assert_eq!(notifier.webhook_trouble, None);
}

#[tokio::test]
async fn a_webhook_that_keeps_failing_fails_the_ping_until_it_works() {
    let rig = Rig::new();
    for _ in 0..3 {
        rig.hook.answer_next("500 Oops", "cannot POST /hook/s3cret");
    }
    let mut notifier = rig.notifier(Format::Json);
    notifier.push(message(Status::Fail, "frozen"));
    let last_ping_is = |line: &str| rig.ping.requests().last().is_some_and(|it| it == line);
    deliver_until(&mut notifier, || last_ping_is("GET /uuid/fail?create=1")).await;
    assert_eq!(notifier.webhook_trouble.as_deref(), Some("it answered 500"));
    deliver_until(&mut notifier, || rig.posted().len() == 4).await;
    assert!(!notifier.webhook.unwrap().0.is_dead());
}

#[tokio::test]
async fn a_text_that_is_refused_holds_up_nothing_and_is_still_an_alert() {
    let rig = Rig::new();
    rig.hook.answer_next("400 Bad Request", "");
    let mut notifier = rig.notifier(Format::Json);
    notifier.push(message(Status::Fail, "a filtered word"));
    notifier.push(message(Status::Ok, "thawed"));
    notifier.deliver().await;
    let posted = rig.posted();
    assert!(posted[1].starts_with("Fail: ") && posted[2] == "thawed", "{posted:?}");
}

#[tokio::test]
async fn quick_rounds_ping_at_once_and_leave_room_for_a_failure_within_five_a_minute() {
    let receiver = Receiver::start();
    let mut ping = Ping::new(receiver.endpoint("/api/push/t0ken?status=up&msg=OK"));
    for is_well in [[true; 10], [false; 10], [true; 10]].concat() {
        ping.send(is_well).await;
    }
    let requests = receiver.requests();
    assert_eq!(requests[..4], ["GET /api/push/t0ken?status=up&msg=OK"; 4]);
    assert!(requests.len() == 5 && requests[4].contains("?status=down&"), "{requests:?}");
}
