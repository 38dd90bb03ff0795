//! `smoke diff` against a server whose every answer is at the size limit.

use crate::{children::ours, rounds::show};
use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Instant,
};

const ANSWER_BYTES: usize = 512 << 10;
const TIMEOUT_SECONDS: u64 = 60;
/// What lets `smoke` take each answer for the mod's, and go on asking.
const STATUS: &str = r#""playerCount":0,"maxPlayers":4,"serverVersion":"1.4.1","gameVersion":"1.6.15","isOnline":true,"isReady":true,"farmName":"Hill","day":1,"season":"fall","year":1,"timeOfDay":600"#;

/// What fills an answer: its opening, its parts by number, and its end.
type Filling = (&'static str, fn(usize) -> String, &'static str);

const FILLINGS: [(&str, Filling); 7] = [
    ("one long text", (r#""note":""#, |_| "all work and no play".into(), "\"")),
    ("empty objects", (r#""players":["#, |_| "{}".into(), "]")),
    ("tiny objects", (r#""players":["#, |_| r#"{"a":0}"#.into(), "]")),
    // As many objects as are still compared one by one, and the most nodes beside them.
    (
        "objects and numbers",
        (r#""players":["#, |number| if number < 39_000 { r#"{"":0}"# } else { "0" }.into(), "]"),
    ),
    ("new fields", ("", |number| format!(r#""f{number}":0"#), "")),
    ("names", (r#""players":["#, |number| format!(r#"{{"name":"n{number:x}"}}"#), "]")),
    (
        "cabins' ids, which conform",
        (r#""savedPositionPlayerIds":["#, |number| (number % 10).to_string(), "]"),
    ),
];

fn body((opening, part, end): Filling) -> String {
    let mut body = format!("{{{STATUS},{opening}{}", part(0));
    for next in (1..).map(part) {
        if body.len() + next.len() + end.len() + 2 > ANSWER_BYTES {
            break;
        }
        body.extend([",", &next]);
    }
    body + end + "}"
}

/// Gives its URL, and the count of the bodies' bytes that it has sent.
fn serve(body: String) -> (String, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let sent = Arc::new(AtomicUsize::new(0));
    let counter = sent.clone();
    let head = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close";
    let answer = format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    thread::spawn(move || {
        for mut caller in listener.incoming().flatten() {
            BufReader::new(&caller).lines().map_while(Result::ok).find(String::is_empty);
            if caller.write_all(answer.as_bytes()).is_ok() {
                counter.fetch_add(body.len(), Relaxed);
            }
        }
    });
    (url, sent)
}

pub fn run() {
    for (name, filling) in FILLINGS {
        let ((url, sent), folder) = (serve(body(filling)), tempfile::tempdir().unwrap());
        let mut diff = Command::new("time");
        diff.args(["-f", "%M"]).arg(ours("smoke").get_program()).current_dir(&folder);
        diff.args(["diff", "--target", &url, "--timeout", &format!("{TIMEOUT_SECONDS}s")]);
        // With a key, each question is asked without it too.
        diff.env("SMOKE_STATE_DIR", "smoke-state").env("API_KEY", "the-bench-key-1");
        let start = Instant::now();
        let output = diff.output().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        let (report, complaints) =
            [output.stdout, output.stderr].map(String::from_utf8).map(Result::unwrap).into();
        assert!(report.contains(" changed, "), "diff gave no report: {complaints}");
        let peak = complaints.lines().last().unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6;
        let answers = sent.load(Relaxed) as f64 / 1e6;
        show(&format!("smoke diff, {answers:.0} MB of {name}: peak memory"), peak, "MB");
        show("  against the answers' size", peak / answers, "x");
        show("  time, against --timeout", seconds / TIMEOUT_SECONDS as f64, "x");
    }
}
