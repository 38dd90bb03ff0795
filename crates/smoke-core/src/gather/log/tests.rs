use super::*;

fn container(log: &[u8]) -> Container {
    Container { log: Log::parse(log), ..Container::default() }
}

fn entry(line: &str) -> LogEntry {
    LogEntry::parse(line).unwrap()
}

#[test]
fn tag_colours_and_head_come_apart_at_any_width() {
    for tag in ["", "[app] ", "[app         ] ", "[app           ] "] {
        let it = entry(&format!(
            "2027-01-04T06:00:00.5Z {tag}\x1b[39;49m\x1b[91m[06:00:00 ERROR Farm Type Manager] [x] Broken\r\r"
        ));
        assert_eq!(it.at.unwrap().to_string(), "2027-01-04T06:00:00.5Z");
        assert_eq!(it.tag.as_deref(), (!tag.is_empty()).then_some("app"));
        assert_eq!((it.source.as_deref(), it.message()), (Some("Farm Type Manager"), "[x] Broken"));
        assert!(it.is_error() && it.is_from_app());
    }
    assert_eq!(entry("[cont-secrets] loading").tag.unwrap(), "cont-secrets");
    assert!(!entry("[openbox     ] Openbox-Message: Unable to find a menu").is_from_app());
}

#[test]
fn a_short_head_is_no_tag_and_takes_its_level_from_the_colour() {
    let it = entry("\x1b[39;49m\x1b[91m[game] An error occurred in the base update loop");
    assert_eq!((it.tag.as_deref(), it.source.as_deref()), (None, Some("game")));
    assert!(it.is_error());
    assert_eq!(entry("[app         ] [SMAPI] Loading mods...").level, None);
    let it = entry("[SteamService] ERROR: Duplicate Steam usernames in STEAM_ACCOUNTS +0.0s");
    assert!(it.tag.is_none() && it.is_error());
}

#[test]
fn an_entry_holds_its_exception_and_frames_and_nothing_else() {
    let log = Log::parse(
        b"[app         ] [10:00:00 ERROR game] An error occurred. Technical details:
[app         ] System.Exception: outer
[xvnc        ]  Connections: accepted
[app         ]  ---> System.IO.IOException: inner
[app         ]    at A.B()
[app         ] Setting breakpad minidump AppID = 413150
[app         ] Unhandled exception. System.Exception: last
[app         ]    at C.D()
",
    );
    let [error, other, native, abort] = &log.entries[..] else { panic!("{log:?}") };
    assert_eq!((error.exceptions().count(), error.top_frame()), (2, Some("at A.B()")));
    assert!(!other.is_from_app() && native.rest.is_empty());
    assert!(abort.is_abort() && abort.is_error() && abort.rest == ["at C.D()"]);
}

#[test]
fn a_progress_bar_shows_its_last_state() {
    let it = entry("[app         ] \r  0  0\r  0  0 curl: (6) Could not resolve host\r");
    assert_eq!(it.text, "0  0 curl: (6) Could not resolve host");
}

#[test]
fn a_long_log_keeps_each_kind_in_order_with_its_count() {
    let chatter: String = (0..3500).map(|n| format!("[10:00:00 TRACE Mod] tick {n}\n")).collect();
    let (lost, back) = ("[10:00:00 WARN  Mod] lost\n", "[10:00:00 INFO  Mod] back\n");
    let log = Log::parse([&chatter, lost, back, lost, &chatter].concat().as_bytes());
    let others = log.entries.iter().filter(|it| !it.contains("tick"));
    let others: Vec<_> = others.map(|it| (it.message(), it.count())).collect();
    assert_eq!(others, [("back", 1), ("lost", 2)]);
    assert_eq!(log.entries.len(), 3003);
    assert_eq!(log.entries.iter().map(LogEntry::count).sum::<usize>(), 7003);
}

#[test]
fn what_is_kept_does_not_grow_with_the_log() {
    let word = |n: usize| n.to_string().bytes().map(|it| char::from(it + 49)).collect::<String>();
    let mut digest = Digest::default();
    for n in 0..6000 {
        digest.feed(format!("2027-01-04T06:00:00Z [06:00:00 ERROR Mod] {}\n", word(n)).as_bytes());
    }
    for _ in 0..1000 {
        digest.feed(b"   at One.Endless.Recursion()\n");
    }
    for _ in 0..100 {
        digest.feed(&[b'x'; 1 << 16]);
    }
    let log = Log::of(digest);
    assert!(log.entries.len() <= 4000 && log.gap_until.is_some());
    assert!(log.entries.iter().all(|it| it.lines().map(String::len).sum::<usize>() < 3000));
}

#[test]
fn a_log_that_cannot_be_trusted_says_why() {
    let good = "[10:00:00 INFO  SMAPI] Loaded 3 mods:\n";
    let utf16: Vec<u8> = good.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mixed = format!("{good}10:00:01 | ERROR | game | Broken\n");
    for (log, why) in [
        (&utf16[..], "not UTF-8"),
        (b"\xba\xf1\xf0\x7a\xf0\n", "not UTF-8"),
        (&good.as_bytes()[..9], "cut in the middle"),
        (b"", "no line"),
        (b"{\"time\":1,\"msg\":\"Loaded 3 mods:\"}\n", "does not know"),
        (b"[SMAPI] Loaded 3 mods:\n", "does not know"),
        (mixed.as_bytes(), "does not know"),
    ] {
        let refusal = format!("{:?}", container(log).log_is_whole().unwrap_err());
        assert!(refusal.contains(why), "{refusal}");
    }
    for log in
        [format!("\u{feff}{good}").as_bytes(), b"[10:00:00 INFO  game] Andr\xe9 left\r\n\r\n"]
    {
        container(log).log_is_whole().unwrap();
    }
}
