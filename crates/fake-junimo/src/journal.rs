//! The calls that the fakes have answered, and expectations about them.

use crate::{Call, CallFilter, ChatLine, Error, Expected, Stack};
use runtime::{Deployment, Shared};
use std::sync::Arc;
use tokio::runtime::{Handle, RuntimeFlavor};

impl Stack {
    /// The journal, oldest call first.
    pub fn calls(&self) -> Vec<Call> {
        self.calls_matching(&CallFilter::default())
    }

    /// Part of the journal, oldest call first.
    pub fn calls_matching(&self, filter: &CallFilter) -> Vec<Call> {
        self.shared().journal.calls(filter)
    }

    /// Empties the journal, and leaves the farm, the switches and the chat as they are.
    pub fn clear_calls(&self) {
        self.shared().journal.clear();
    }

    /// What players and callers of the API have said in the public chat, oldest line first.
    pub fn chat(&self) -> Vec<ChatLine> {
        self.shared().chat.lines()
    }

    /// The ids of the behaviours behind the answers and the faults that were set, also before a reset and in calls that were dropped.
    pub fn behaviours_used(&self) -> Vec<&'static str> {
        self.shared().journal.behaviours_used()
    }

    /// The ledger that the ids of behaviours refer to.
    pub fn ledger(&self) -> &observations::Ledger {
        self.shared().profile.ledger()
    }

    /// Asserts that the journal has the expected calls, and returns them. With [`Expected::within`] it blocks the
    /// thread, so an asynchronous test needs [`Self::verify_async`].
    ///
    /// ```
    /// use fake_junimo::{Expected, Stack};
    ///
    /// let stack = Stack::start();
    /// ureq::get(format!("{}/status", stack.server_url())).call()?;
    /// stack.verify(Expected::call("GET", "/status").answered(200).times(1));
    /// # Ok::<(), ureq::Error>(())
    /// ```
    ///
    /// # Panics
    /// If it does not. The message shows the nearest calls.
    #[track_caller]
    pub fn verify(&self, expected: Expected) -> Vec<Call> {
        match self.try_verify(expected) {
            Ok(calls) => calls,
            Err(error) => panic!("{error}"),
        }
    }

    /// Like [`Self::verify`], with [`Error::Unmet`] in place of the panic.
    pub fn try_verify(&self, expected: Expected) -> Result<Vec<Call>, Error> {
        let waits = !expected.within.is_zero();
        let mut outcome = self.background.run(|deployment| verify(expected, deployment));
        if let Err(Error::Unmet { report, .. }) = &mut outcome
            && waits
            && Handle::try_current()
                .is_ok_and(|it| it.runtime_flavor() == RuntimeFlavor::CurrentThread)
        {
            *report += "\nthe wait blocked this test's other tasks; use verify_async(..).await";
        }
        outcome
    }

    /// Like [`Self::verify`], while the test's other tasks go on.
    ///
    /// ```
    /// use fake_junimo::{Expected, Stack};
    /// use std::time::Duration;
    /// use tokio::{io::AsyncWriteExt, net::TcpStream};
    ///
    /// # #[tokio::main(flavor = "current_thread")] async fn main() {
    /// let stack = Stack::start();
    /// let address = stack.server_url().replace("http://", "");
    /// let _poller = tokio::spawn(async move {
    ///     let mut server = TcpStream::connect(address).await?;
    ///     server.write_all(b"GET /status HTTP/1.1\r\nHost: localhost\r\n\r\n").await?;
    ///     server.readable().await
    /// });
    /// stack.verify_async(Expected::call("GET", "/status").within(Duration::from_secs(30))).await;
    /// # }
    /// ```
    ///
    /// # Panics
    /// If the calls do not come in time.
    #[track_caller]
    pub fn verify_async(&self, expected: Expected) -> impl Future<Output = Vec<Call>> {
        // A future's own panic would name this line, not the test's.
        let caller = std::panic::Location::caller();
        async move {
            let outcome = self.try_verify_async(expected).await;
            outcome.unwrap_or_else(|error| panic!("{error}\nexpected at {caller}"))
        }
    }

    /// Like [`Self::try_verify`], while the test's other tasks go on.
    pub async fn try_verify_async(&self, expected: Expected) -> Result<Vec<Call>, Error> {
        self.background.run_async(|deployment| verify(expected, deployment)).await
    }

    fn shared(&self) -> &Shared {
        &self.background.deployment().shared
    }
}

async fn verify(expected: Expected, deployment: Arc<Deployment>) -> Result<Vec<Call>, Error> {
    deployment.shared.journal.verify(&expected).await
}
