//! A VNC login, by RFC 6143.
//!
//! TigerVNC holds every connection against its caller until that caller logs in, and locks it out
//! after five. So a login that was begun is always finished, and no wrong password is tried.

use des::Des;
use des::cipher::{BlockCipherEncrypt, KeyInit};

use super::{Failure, FailureKind};

const NONE: u8 = 1;
const VNC_AUTHENTICATION: u8 = 2;
const MAX_REASON_BYTES: usize = 200;
/// Of the server's first message after a login: the screen's size and pixel format.
const SCREEN_BYTES: usize = 20;

/// A connection's bytes, however they are framed.
pub trait Wire {
    fn take(&mut self, count: usize) -> impl Future<Output = Result<Vec<u8>, Failure>>;
    fn give(&mut self, bytes: &[u8]) -> impl Future<Output = Result<(), Failure>>;
}

#[derive(Debug, PartialEq)]
pub enum Login {
    /// It asked for the password, and took it.
    Asked,
    /// It offers the security type None.
    NotAsked,
    PasswordRefused,
    /// It offers only these security types, which smoke does not speak.
    Foreign(Vec<u8>),
}

pub async fn log_in(wire: &mut impl Wire, password: &str) -> Result<Login, Failure> {
    let greeting = wire.take(12).await?;
    let minor = match &greeting[..] {
        b"RFB 003.007\n" => 7,
        [b'R', b'F', b'B', b' ', version @ .., b'\n'] if version < b"003.008".as_slice() => 3,
        [b'R', b'F', b'B', b' ', .., b'\n'] => 8,
        _ => return Err(Failure::new(FailureKind::Malformed, "what answers is not RFB")),
    };
    wire.give(format!("RFB 003.00{minor}\n").as_bytes()).await?;
    let offered = security_types(wire, minor).await?;
    let Some(chosen) = [NONE, VNC_AUTHENTICATION].into_iter().find(|it| offered.contains(it))
    else {
        return Ok(Login::Foreign(offered));
    };
    let finished = finish(wire, minor, chosen, password).await;
    Ok(match chosen {
        // The offer is the finding, however the rest went.
        NONE => Login::NotAsked,
        _ if finished? => Login::Asked,
        _ => Login::PasswordRefused,
    })
}

async fn security_types(wire: &mut impl Wire, minor: u8) -> Result<Vec<u8>, Failure> {
    let mut offered = if minor == 3 {
        vec![u8::try_from(number(wire).await?).unwrap_or(u8::MAX)]
    } else {
        let count = wire.take(1).await?[0];
        wire.take(count.into()).await?
    };
    offered.retain(|it| *it != 0);
    if offered.is_empty() {
        let length = number(wire).await? as usize;
        let reason = wire.take(length.min(MAX_REASON_BYTES)).await?;
        let detail = format!("it turns callers away: {}", String::from_utf8_lossy(&reason));
        return Err(Failure::new(FailureKind::Denied, detail));
    }
    Ok(offered)
}

/// Gives whether the server let us in.
async fn finish(
    wire: &mut impl Wire,
    minor: u8,
    chosen: u8,
    password: &str,
) -> Result<bool, Failure> {
    if minor > 3 {
        wire.give(&[chosen]).await?;
    }
    if chosen == VNC_AUTHENTICATION {
        let challenge = wire.take(16).await?;
        wire.give(&response(challenge, password)).await?;
    }
    if (chosen == VNC_AUTHENTICATION || minor == 8) && number(wire).await? != 0 {
        return Ok(false);
    }
    // Shared, or the server would throw out whoever is watching.
    wire.give(&[1]).await?;
    wire.take(SCREEN_BYTES).await?;
    Ok(true)
}

async fn number(wire: &mut impl Wire) -> Result<u32, Failure> {
    Ok(wire.take(4).await?.into_iter().fold(0, |number, byte| number << 8 | u32::from(byte)))
}

/// The key is the password's first eight bytes, each with its bits reversed.
fn response(mut challenge: Vec<u8>, password: &str) -> Vec<u8> {
    let mut key = [0; 8];
    for (part, byte) in key.iter_mut().zip(password.bytes()) {
        *part = byte.reverse_bits();
    }
    let cipher = Des::new(&key.into());
    for block in challenge.as_chunks_mut::<8>().0 {
        cipher.encrypt_block(block.into());
    }
    challenge
}

#[cfg(test)]
mod tests;
