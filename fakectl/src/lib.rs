//! Runs a fake JunimoServer deployment and breaks it on purpose.
