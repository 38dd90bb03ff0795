//! A log that is too long to be read to its end.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};

use super::*;

const STARTED: &str = "2027-01-01T10:00:00Z";
const LATER: &str = "2027-01-09T10:00:00Z";

/// As an engine whose log, read from the boot, never ends.
fn answer(mut stream: UnixStream) -> io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: String = lines.take_while(|line| !line.is_empty()).collect();
    write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")?;
    if head.contains("tail=") {
        let newest = format!("{LATER} [10:00:00 INFO  game] The newest line\n");
        stream.write_all(newest.repeat(MAX_NEWEST).as_bytes())
    } else if head.contains("since=") {
        writeln!(stream, "{STARTED} [10:00:00 ERROR SMAPI] The boot's line")?;
        let filler = format!("{STARTED} [10:00:00 TRACE game] {}\n", "x".repeat(1 << 20));
        loop {
            stream.write_all(filler.as_bytes())?;
        }
    } else {
        stream.write_all(br#"{"ApiVersion":"1.47"}"#)
    }
}

#[tokio::test]
async fn an_endless_log_is_cut_off_and_keeps_its_boot_and_its_newest_lines() {
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("docker.sock");
    let listener = UnixListener::bind(&socket).unwrap();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            std::thread::spawn(|| answer(stream));
        }
    });
    let engine = Engine::at(socket).await;

    let since = LogPart::Since(STARTED.parse().unwrap());
    let mut digest = Digest::default();
    let read = stream(&engine, "id", since, &mut digest);
    let reached = tokio::time::timeout(Duration::from_secs(60), read).await;
    assert!(matches!(reached, Ok(Ok(Reached::Limit))));

    let mut server =
        Container { id: "id".into(), started_at: STARTED.parse().ok(), ..Container::default() };
    let (_running, interrupted) = tokio::sync::watch::channel(false);
    server.log =
        Log::read(&engine, &server, &Budget::new(Duration::from_secs(60), interrupted)).await;
    assert!(server.entries().next().unwrap().contains("The boot's line"));
    assert!(server.entries().next_back().unwrap().contains("The newest line"));
    assert_eq!(server.log.gap_until, LATER.parse().ok());
    assert!(server.log_is_readable().is_ok());
    assert!(server.log_is_whole().unwrap_err().0.contains("too long"));
}
