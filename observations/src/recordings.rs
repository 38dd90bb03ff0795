//! Where the recordings lie in a checkout. Only tests read them; no binary does.

use std::path::{Path, PathBuf};

/// The `observations` folder of the checkout that this crate was built from.
pub fn checkout_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A file of the default build's `isolated` recordings, such as `server-http.jsonl`.
pub fn isolated(file: &str) -> PathBuf {
    checkout_folder()
        .join("recordings")
        .join(crate::DEFAULT_BUILD)
        .join("2027-01-04-isolated")
        .join(file)
}
