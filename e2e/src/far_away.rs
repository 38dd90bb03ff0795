//! A slow link on loopback.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::SeqCst},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

/// A loopback port that leads to `port` with this round trip, for as long as the process lives.
pub fn far_away(port: u16, round_trip: Duration) -> u16 {
    counting_trips(port, round_trip).0
}

/// Also gives, as each connection ends, how many round trips its caller made one after another.
///
/// All that one side sends counts as an answer to all that had reached it. So the count is never
/// too low, and it is exact if the two sides need little time in comparison with `round_trip`.
pub fn counting_trips(port: u16, round_trip: Duration) -> (u16, mpsc::Receiver<u32>) {
    let (counted, counts) = mpsc::channel();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let near_port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for near in listener.incoming().flatten() {
            // The TCP handshake.
            thread::sleep(round_trip);
            let far = TcpStream::connect(("127.0.0.1", port)).unwrap();
            let [near, far] =
                [near, far].map(|stream| Arc::new(End { stream, crossings: 2.into() }));
            let (caller, callee, counted) = (near.clone(), far.clone(), counted.clone());
            thread::spawn(move || delay(&far, near, round_trip / 2));
            thread::spawn(move || {
                delay(&caller, callee, round_trip / 2);
                counted.send(caller.crossings.load(SeqCst) / 2).ok();
            });
        }
    });
    (near_port, counts)
}

struct End {
    stream: TcpStream,
    /// The longest chain of one-way trips that has led here. The TCP handshake is the first two.
    crossings: AtomicU32,
}

/// Returns when `from` has no more to send.
fn delay(from: &End, to: Arc<End>, by: Duration) {
    to.stream.set_nodelay(true).unwrap();
    let (sender, under_way) = mpsc::channel::<(Instant, u32, Vec<u8>)>();
    thread::spawn(move || {
        for (due, crossings, bytes) in under_way {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            to.crossings.fetch_max(crossings, SeqCst);
            (&to.stream).write_all(&bytes).ok();
        }
        to.stream.shutdown(Shutdown::Write).ok();
    });
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = (&from.stream).read(&mut buffer) {
        let crossings = from.crossings.load(SeqCst) + 1;
        sender.send((Instant::now() + by, crossings, buffer[..length].to_vec())).ok();
    }
}
