//! A fake VPS: an SSH server and the part of Docker's API that tools use.
