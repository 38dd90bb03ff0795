//! What the operator chose, rightly or not. Each switch's seam writes its own field.

use jiff::SignedDuration;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ApiPort {
    #[default]
    Mapped,
    Unpublished,
    /// The published port leads to a container port on which nothing listens.
    Dead,
    /// `API_PORT` has this value, while the mapping still leads to 8080.
    Moved(u16),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum GamePort {
    #[default]
    Udp,
    Tcp,
    Unpublished,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SavesMount {
    #[default]
    Named,
    Anonymous,
    None,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Setup {
    /// `None` is the tag that goes with the build.
    pub image_tag: Option<String>,
    pub sidecar_tag: Option<String>,
    pub old_image: bool,
    pub arm: bool,
    pub host_network: bool,
    pub api_port: ApiPort,
    pub game_port: GamePort,
    pub saves: SavesMount,
    /// Where a folder of the host is mounted among the mods.
    pub mods_mount: Option<&'static str>,
    pub clock_skew: SignedDuration,
    pub free_disk_bytes: Option<u64>,
    pub memory_bytes: Option<u64>,
    pub slow_stop: bool,
}

impl Setup {
    pub fn free_disk(&self) -> u64 {
        self.free_disk_bytes.unwrap_or(40 << 30)
    }

    pub fn memory(&self) -> u64 {
        self.memory_bytes.unwrap_or(8 << 30)
    }
}
