//! A loopback port for a program that cannot pick a free one safely by itself.

use socket2::{Domain, Socket, Type};
use std::net::SocketAddr;

/// Bound but never listening: it refuses callers, and the system gives its number to nobody else. A program that
/// asks for the number with `SO_REUSEADDR`, as servers do, can still listen on it.
pub struct HeldPort {
    pub number: u16,
    _holder: Socket,
}

impl HeldPort {
    pub fn free() -> Self {
        let holder = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        holder.set_reuse_address(true).unwrap();
        holder.bind(&SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
        Self { number: holder.local_addr().unwrap().as_socket().unwrap().port(), _holder: holder }
    }
}
