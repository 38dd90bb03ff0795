//! The mod's lines in the log.

use runtime::Process;

/// Prints a line as SMAPI does for the mod.
pub fn log(process: &Process, level: &str, text: &str) {
    let time = process.clock().wall().strftime("%H:%M:%S");
    let text = process.shared().secrets.mask(text).replace(char::is_control, " ");
    process.log(format!("[{time} {level:<5} JunimoTestClient] {text}"));
}
