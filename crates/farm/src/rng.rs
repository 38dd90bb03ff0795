//! The farm's only source of chance.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A generator whose whole state is one number, so that it can be stored and hashed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Leaves the sequence for one that depends on `salt` too.
    pub(crate) fn mix(&mut self, salt: &[u8]) {
        let digest = Sha256::new().chain_update(self.0.to_le_bytes()).chain_update(salt).finalize();
        self.0 = u64::from_le_bytes(std::array::from_fn(|index| digest[index]));
    }

    pub fn number(&mut self) -> u64 {
        let mut generator = fastrand::Rng::with_seed(self.0);
        let number = generator.u64(..);
        self.0 = generator.get_seed();
        number
    }

    /// A number from 0 up to, and without, `bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        self.number() % bound.max(1)
    }

    pub fn guid(&mut self) -> String {
        let (high, low) = (self.number(), self.number());
        format!(
            "{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}",
            high >> 32,
            (high >> 16) & 0xffff,
            high & 0xfff,
            0x8000 | (low >> 50),
            low & 0xffff_ffff_ffff
        )
    }
}
