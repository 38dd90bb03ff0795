//! What Steam has for download: a few placeholders under the real files' names.

use super::GAME_APP;

pub const MANIFEST_ID: u64 = 1_111_111_111_111_111_111;
pub const MANIFEST_REQUEST_CODE: u64 = 2_222_222_222_222_222_222;
pub const CDN_HOST: &str = "cdn.invalid";
pub const CONTENT_HASHES: &str = "Content/ContentHashes.json";
const PLACEHOLDER: &str = "stub\n";

pub struct Depot {
    pub app_id: u32,
    pub id: u32,
    /// Where the sidecar puts it, below the game folder.
    pub folder: &'static str,
    pub files: &'static [DepotFile],
}

pub struct DepotFile {
    pub path: &'static str,
    pub content: &'static str,
    pub need: Need,
}

pub enum Need {
    Always,
    /// Audio, which a server does without.
    Never,
    ForLanguage(&'static str),
}

const fn placeholder(path: &'static str, need: Need) -> DepotFile {
    DepotFile { path, content: PLACEHOLDER, need }
}

pub static GAME: Depot = Depot {
    app_id: GAME_APP,
    id: 413_153,
    folder: "",
    files: &[
        placeholder("StardewValley", Need::Always),
        placeholder("Content/Fonts/SmallFont.xnb", Need::Always),
        placeholder("Content/Fonts/SmallFont.pt-BR.xnb", Need::ForLanguage("pt-BR")),
        placeholder("Content/XACT/Wave Bank.xwb", Need::Never),
        DepotFile {
            path: CONTENT_HASHES,
            content: r#"{"Fonts/SmallFont.xnb":"a","Fonts/SmallFont.pt-BR.xnb":"b"}"#,
            need: Need::Always,
        },
    ],
};

pub static STEAMWORKS_SDK: Depot = Depot {
    app_id: 1007,
    id: 1006,
    folder: "/.steam-sdk",
    files: &[placeholder("linux64/steamclient.so", Need::Always)],
};
