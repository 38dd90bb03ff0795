//! RFB's handshake, up to the result of the login.

use crate::{
    display::Display,
    link::{Ended, Link, counted},
    lockout::Lockout,
};
use des::cipher::{BlockCipherEncrypt, KeyInit};
use runtime::cite;

const NO_PASSWORD: u8 = 1;
const VNC_AUTH: u8 = 2;
const ZERO: &[u8] = &0u32.to_be_bytes();
const FAILED: &[u8] = &1u32.to_be_bytes();

#[derive(Clone, Copy, PartialEq)]
enum Version {
    V3_3,
    V3_7,
    V3_8,
}

pub async fn log_in(display: &Display, link: &mut Link) -> Result<(), Ended> {
    let journal = |status, cites| display.process.journal("VNC", "/websockify", status, [cites]);
    if !display.lockout.lock().admits(display.process.clock().now()) {
        journal(429, cite!("vnc.lockout"));
        link.send(&[b"RFB 003.003\n", ZERO, &counted("Too many security failures")]).await?;
        return Err(Ended);
    }
    let version = agree_on_version(link).await?;
    let security = if display.password().is_some() { VNC_AUTH } else { NO_PASSWORD };
    if version == Version::V3_3 {
        link.send(&[&u32::from(security).to_be_bytes()]).await?;
    } else {
        link.send(&[&[1, security]]).await?;
        if link.read().await? != [security] {
            return Err(Ended);
        }
    }
    if let Some(password) = display.password() {
        let mut challenge = [0; 16];
        getrandom::fill(&mut challenge).map_err(|_| Ended)?;
        link.send(&[&challenge]).await?;
        if link.read().await? != response(password, challenge) {
            journal(401, cite!("vnc.password"));
            let reason = (version == Version::V3_8).then(|| counted("Authentication failure"));
            link.send(&[FAILED, &reason.unwrap_or_default()]).await?;
            return Err(Ended);
        }
    }
    *display.lockout.lock() = Lockout::default();
    journal(200, cite!("vnc.password", "vnc.display"));
    if security == VNC_AUTH || version == Version::V3_8 {
        link.send(&[ZERO]).await?;
    }
    Ok(())
}

async fn agree_on_version(link: &mut Link) -> Result<Version, Ended> {
    link.send(&[b"RFB 003.008\n"]).await?;
    Ok(match numbers_in(&link.read().await?).ok_or(Ended)? {
        (3, ..7) => Version::V3_3,
        (3, 7) => Version::V3_7,
        (3, _) => Version::V3_8,
        (major, minor) => {
            let reason = format!("Client needs protocol version {major}.{minor}, server has 3.8");
            link.send(&[&[0], &counted(&reason)]).await?;
            return Err(Ended);
        }
    })
}

fn numbers_in(greeting: &[u8; 12]) -> Option<(u16, u16)> {
    let (major, minor) = str::from_utf8(greeting).ok()?.strip_prefix("RFB ")?.split_once('.')?;
    Some((major.parse().ok()?, minor.trim_end().parse().ok()?))
}

/// The key is the password's first eight bytes, each with its bits reversed.
fn response(password: &str, mut challenge: [u8; 16]) -> [u8; 16] {
    let mut key = [0; 8];
    for (place, byte) in key.iter_mut().zip(password.bytes()) {
        *place = byte.reverse_bits();
    }
    let cipher = des::Des::new(&key.into());
    for block in challenge.as_chunks_mut::<8>().0 {
        cipher.encrypt_block(block.into());
    }
    challenge
}

#[test]
fn the_response_is_the_one_that_tigervnc_takes() {
    let response = response("secret-long-password", *b"0123456789abcdef");
    assert_eq!(u128::from_be_bytes(response), 0x328ad19c460ca1ba755fdfa068c27380);
}
