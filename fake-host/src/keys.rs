//! The host's key and the one key that may log in, both made anew for each stack.

use russh::keys::{Algorithm, PrivateKey, PublicKey, key::safe_rng, ssh_key::LineEnding};
use std::{
    fs::File,
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

pub(crate) struct Keys {
    pub host: PrivateKey,
    pub user: PublicKey,
}

pub(crate) fn generate() -> io::Result<PrivateKey> {
    PrivateKey::random(&mut safe_rng(), Algorithm::Ed25519).map_err(io::Error::other)
}

/// OpenSSH ignores a key that others can read. A file that is already there is left alone.
pub(crate) fn write_private(path: &Path, text: &str) -> io::Result<()> {
    File::options().write(true).create_new(true).mode(0o600).open(path)?.write_all(text.as_bytes())
}

impl Keys {
    /// Writes the user's private key to `user_key`.
    pub fn generate(user_key: &Path) -> io::Result<Self> {
        let user = generate()?;
        write_private(user_key, &user.to_openssh(LineEnding::LF).map_err(io::Error::other)?)?;
        Ok(Self { host: generate()?, user: user.public_key().clone() })
    }

    pub fn known_hosts_line(&self, port: u16) -> io::Result<String> {
        let key = self.host.public_key().to_openssh().map_err(io::Error::other)?;
        Ok(match port {
            22 => format!("127.0.0.1,localhost {key}\n"),
            _ => format!("[127.0.0.1]:{port},[localhost]:{port} {key}\n"),
        })
    }
}
