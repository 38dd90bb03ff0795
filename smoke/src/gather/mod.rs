//! Stage 2: read a deployment, side by side and within limits, into masked [`Facts`].

mod api;
mod container;
mod copies;
mod deployment;
mod discover;
mod facts;
mod farm_mark;
mod lasting;
mod log;
pub mod views;

pub use api::{READ_ROUTES, read_api, watch};
pub use container::{Container, Mount, Port};
pub use copies::{COPIES_FOLDER, NewestCopy};
pub use deployment::{
    DOWNLOAD_MARKER, Deployment, Disk, Machine, SAVE_POINTER, SAVES_FOLDER, SETTINGS,
    SIDECAR_ROUTES, SaveFile, inspect, read_deployment, server_api,
};
pub use discover::{DISPOSABLE_LABEL, Found, discover};
pub use facts::{Facts, NotChecked, Via};
pub use farm_mark::FarmMark;
pub use lasting::look_again;
pub use log::LogLine;
