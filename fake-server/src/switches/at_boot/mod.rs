//! The switches that a boot reads, before there is a server to attach a seam to.

pub(crate) mod obstacles;
mod stage;

pub use stage::BootStage;

use runtime::switch::Group;

const BOOT: Group = Group("boot");

runtime::switches! {
    boot::Boot,
    boot_crash::BootCrash,
    boot_hang::BootHang,
    game_update::GameUpdate,
    mod_version::ModVersion,
    slow_boot::SlowBoot,
    steam_sdk::SteamSdk,
}
