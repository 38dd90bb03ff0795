//! Stage 2: read a deployment, side by side and within limits, into [`Facts`].

mod api;
mod backup_note;
mod container;
mod copies;
mod deployment;
mod discover;
mod facts;
mod farm_mark;
mod further;
mod game_port;
mod inspected;
mod lasting;
mod layout;
mod log;
mod machine;
pub mod probes;
mod pulse;
mod roles;
mod save_content;
mod save_folder;
mod save_log;
mod saves;
mod server_api;
pub mod views;

pub(crate) use saves::{save_name, stat};

pub use api::{READ_ROUTES, read_api, watch};
pub use backup_note::{BackupNote, OwnCopy};
pub use container::{Container, Mount, Port};
pub use copies::{COPIES_FOLDER, NewestCopy};
pub use deployment::{Deployment, SIDECAR_ROUTES, inspect, read_deployment};
pub use discover::{Choice, DISPOSABLE_LABEL, Found, discover, discover_to_read};
pub use facts::{Facts, NotChecked, Via};
pub use farm_mark::{Baseline, FarmMark};
pub use further::{Further, ask_client};
pub use game_port::{GamePort, Joining};
pub use lasting::{HOST_FOLLOWS_WITHIN, TWO_STEPS, look_again};
pub use layout::{Layout, SAVES_FOLDER, SETTINGS};
pub use log::{Flaw, Log, LogEntry, LogLevel};
pub use machine::Machine;
pub use pulse::{MAX_FRESH_SECONDS, rule_out_a_clock_jump};
pub use save_content::{Content, SaveReader, SavedFarm};
pub use save_folder::Saves;
pub use save_log::SaveLog;
pub use saves::{DOWNLOAD_MARKER, Disk, Pointer, SAVE_POINTER, SaveFile};
pub use server_api::server_api;
