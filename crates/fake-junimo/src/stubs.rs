//! Answers that a test replaces or patches.

use crate::{ActiveStub, Error, Stack, Stub};

impl Stack {
    /// Adds a stub to those that stand. Of those that match a request, the newest wins.
    ///
    /// ```
    /// use fake_junimo::{Stack, Stub};
    /// use serde_json::json;
    ///
    /// let stack = Stack::start();
    /// stack.stub(Stub::call("GET", "/stats").merge(json!({ "tps": 12.0 })).times(1))?;
    /// let stats = ureq::get(format!("{}/stats", stack.server_url())).call()?.into_body().read_to_string()?;
    /// assert!(stats.contains(r#""tps":12.0"#));
    /// assert!(stack.stubs().is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidStub`] with the cause, and [`Error::Refused`] if the stack holds too many.
    pub fn stub(&self, stub: Stub) -> Result<ActiveStub, Error> {
        self.background.deployment().add_stub(stub)
    }

    /// The stubs that stand, oldest first. A spent one is gone.
    pub fn stubs(&self) -> Vec<ActiveStub> {
        self.background.deployment().shared.stubs.all()
    }

    /// Takes one stub away.
    ///
    /// # Errors
    /// [`Error::NoSuchStub`].
    pub fn remove_stub(&self, id: u64) -> Result<ActiveStub, Error> {
        self.background.deployment().shared.stubs.remove(id)
    }

    /// Takes every stub away, as [`Self::reset`] does too.
    pub fn clear_stubs(&self) {
        self.background.deployment().shared.stubs.clear();
    }
}
