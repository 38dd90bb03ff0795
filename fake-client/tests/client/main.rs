mod joining;
mod playing;
mod recordings;
#[cfg(feature = "cli")]
mod scripted;
mod standalone;
mod support;
