//! For a fake whose web server goes away while its process lives on.

use crate::Process;

impl Process {
    /// Ends every open HTTP connection, whatever it is doing.
    pub fn hang_up_on_http_callers(&self) {
        std::mem::take(&mut *self.container().connections.lock()).end();
    }
}
