//! A volume or a bind.

use serde::Serialize;

#[derive(Clone, Serialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Mount {
    #[serde(rename = "Type")]
    kind: &'static str,
    /// Only a volume has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub source: String,
    pub destination: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    driver: Option<&'static str>,
    /// Empty for a volume that nobody named.
    mode: &'static str,
    #[serde(rename = "RW")]
    pub writable: bool,
    propagation: &'static str,
}

/// The rest of `path`, if it is `folder` or lies in it.
pub(crate) fn below<'path>(path: &'path str, folder: &str) -> Option<&'path str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    (rest.is_empty() || rest.starts_with('/')).then(|| rest.trim_start_matches('/'))
}

impl Mount {
    /// Where Docker keeps a volume's files.
    pub fn place_of(volume: &str) -> String {
        format!("/var/lib/docker/volumes/{volume}/_data")
    }

    pub fn volume(name: String, destination: &str) -> Self {
        Self {
            kind: "volume",
            driver: Some("local"),
            propagation: "",
            name: Some(name.clone()),
            ..Self::bind(Self::place_of(&name), destination)
        }
    }

    pub fn anonymous(name: String, destination: &str) -> Self {
        Self { mode: "", ..Self::volume(name, destination) }
    }

    pub fn bind(source: String, destination: &str) -> Self {
        Self {
            kind: "bind",
            name: None,
            source,
            destination: destination.into(),
            driver: None,
            mode: "rw",
            writable: true,
            propagation: "rprivate",
        }
    }

    pub fn read_only(self) -> Self {
        Self { mode: "ro", writable: false, ..self }
    }

    pub fn is_anonymous(&self) -> bool {
        self.mode.is_empty()
    }

    pub fn holds(&self, path: &str) -> bool {
        below(path, &self.destination).is_some()
    }

    /// Its entry in `HostConfig.Binds`, if the compose file asked for it.
    pub fn as_requested(&self) -> Option<String> {
        let source = self.name.as_ref().unwrap_or(&self.source);
        (!self.is_anonymous()).then(|| format!("{source}:{}:{}", self.destination, self.mode))
    }
}
