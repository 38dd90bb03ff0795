//! The tables of known lines, as types.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use url::Url;

use crate::judge::Restart;

pub(super) static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let text = concat!(include_str!("lines.toml"), "\n", include_str!("marks.toml"));
    toml::from_str(text).expect("a test reads the tables")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Table {
    pub line: Vec<Signature>,
    pub stage: Vec<Stage>,
    pub mark: BTreeMap<Mark, Phrases>,
}

/// Words of a line, each with the place that shows them being printed.
pub type Phrases = BTreeMap<String, Evidence>;

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub enum Evidence {
    /// `AuthService.cs:941,1010`, in JunimoServer at b0c7598.
    Upstream { file: String, lines: Vec<usize> },
    /// A public report, or another program's source.
    Public(Url),
}

impl TryFrom<String> for Evidence {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let evidence = if text.starts_with("https://") {
            Url::parse(&text).ok().map(Self::Public)
        } else {
            text.split_once(':').and_then(|(file, lines)| {
                let lines =
                    lines.split(',').map(|line| line.parse().ok()).collect::<Option<_>>()?;
                Some(Self::Upstream { file: file.into(), lines })
            })
        };
        evidence.ok_or(format!("{text:?} is neither FILE:LINE nor a URL"))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    /// Who reports it.
    pub check: Option<Topic>,
    pub means: Meaning,
    /// `{name}` stands for the first word in single quotes of the line.
    pub cause: String,
    #[serde(default)]
    pub fix: String,
    pub restart: Option<Restart>,
    pub says: Phrases,
    /// Words of which the entry must have one besides.
    pub with: Option<Vec<String>>,
    /// A later line that ends it. So does every restart.
    pub cured_by: Option<Mark>,
    /// Seconds after which it no longer counts.
    pub lasts: Option<i64>,
    /// Seconds for which the server may still mend it by itself. Until then it is a warning.
    pub patience: Option<i64>,
    /// It keeps out no one who joins by address, so under `--lan` it is a warning.
    #[serde(default)]
    pub steam_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    Failure,
    Warning,
    Harmless,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    /// Docker's `State.Error`, for `container`.
    Docker,
    Boot,
    WorldLoaded,
    ErrorLoop,
    GameFiles,
    Mods,
    Lobbies,
    SteamSidecar,
    SteamLogin,
    /// The sidecar's download, for `boot`.
    Download,
    LogErrors,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    pub doing: String,
    pub says: Phrases,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    ContainerBegan,
    ScriptBegan,
    ScriptFailed,
    ServiceFailed,
    GameBegan,
    ModsLaunched,
    OwnModBegan,
    BootEnded,
    GameEnded,
    AppId,
    LoadBegan,
    GameSaved,
    SteamDropped,
    SteamConnected,
    SteamLobbyAsked,
    SteamLobbyMade,
    SteamLobbySet,
    LobbiesLinked,
    GalaxyBack,
    LoggedIn,
    Displaced,
    TokenExpiry,
    SignInPrompt,
    DownloadMoved,
    DownloadEnded,
}
