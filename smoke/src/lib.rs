//! Checks a real JunimoServer deployment and says what is wrong.
