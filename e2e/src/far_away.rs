//! A slow link on loopback.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

/// A loopback port that leads to `port` with this round trip, for as long as the process lives.
pub fn far_away(port: u16, round_trip: Duration) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let near_port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for near in listener.incoming().flatten() {
            // The TCP handshake.
            thread::sleep(round_trip);
            let far = TcpStream::connect(("127.0.0.1", port)).unwrap();
            delay(near.try_clone().unwrap(), far.try_clone().unwrap(), round_trip / 2);
            delay(far, near, round_trip / 2);
        }
    });
    near_port
}

fn delay(mut from: TcpStream, mut to: TcpStream, by: Duration) {
    to.set_nodelay(true).unwrap();
    let (sender, under_way) = mpsc::channel::<(Instant, Vec<u8>)>();
    thread::spawn(move || {
        for (due, bytes) in under_way {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            to.write_all(&bytes).ok();
        }
        to.shutdown(Shutdown::Write).ok();
    });
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            sender.send((Instant::now() + by, buffer[..length].to_vec())).ok();
        }
    });
}
