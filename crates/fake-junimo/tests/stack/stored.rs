//! A state folder, as the tests of saves see it.

use fake_junimo::{Builder, Service, Stack};
use serde_json::Value;
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

pub const POINTER: &str = "saves/.smapi/mod-data/junimohost.server/junimohost.gameloader.json";

/// As the game before 1.6 wrote it, and as an editor left it: indented, with a cabin that has no interior.
pub const REAL_SAVE: &str = "\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\"?>
<SaveGame xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">
  <player><name>Mo</name><farmName>Hill &amp; Dale</farmName><isCustomized>true</isCustomized>
    <homeLocation>FarmHouse</homeLocation><UniqueMultiplayerID>-7</UniqueMultiplayerID><money>9000</money></player>
  <locations><GameLocation xsi:type=\"Farm\"><buildings>
    <Building><indoors xsi:type=\"Cabin\"><uniqueName>Cabin1</uniqueName>
      <farmhand><name>Jo</name><isCustomized>true</isCustomized><homeLocation>Cabin1</homeLocation>
        <UniqueMultiplayerID>8</UniqueMultiplayerID></farmhand></indoors>
      <tileX>23</tileX><tileY>6</tileY><buildingType>Log Cabin</buildingType></Building>
    <Building><tileX>14</tileX><tileY>6</tileY><buildingType>Log Cabin</buildingType></Building>
  </buildings></GameLocation></locations>
  <currentSeason>fall</currentSeason><dayOfMonth>9</dayOfMonth><year>3</year>
  <uniqueIDForThisGame>42</uniqueIDForThisGame><whichFarm>2</whichFarm><gameVersion>1.5.6</gameVersion>
</SaveGame>
";

pub struct State(tempfile::TempDir);

impl State {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With one save, which is the active one.
    pub fn holding(name: &str, save: &str) -> Self {
        let state = Self::new();
        state.put("saves/.fake-junimo", "");
        state.put(&format!("saves/Saves/{name}/{name}"), save);
        state.put(POINTER, format!("{{\"SaveNameToLoad\":\"{name}\"}}"));
        state
    }

    pub fn path(&self, within: &str) -> PathBuf {
        self.0.path().join(within)
    }

    pub fn put(&self, within: &str, content: impl AsRef<[u8]>) {
        let path = self.path(within);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn text(&self, within: &str) -> String {
        fs::read_to_string(self.path(within)).unwrap()
    }

    pub fn builder(&self) -> Builder {
        Stack::builder().manual_clock().clients(0).state_dir(self.0.path())
    }

    pub fn up(&self) -> Stack {
        self.builder().start().unwrap()
    }

    /// Every file, by its path within the folder.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        fn walk(root: &Path, folder: &Path, files: &mut BTreeMap<String, Vec<u8>>) {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    walk(root, &path, files);
                } else {
                    let within = path.strip_prefix(root).unwrap().display().to_string();
                    files.insert(within, fs::read(&path).unwrap());
                }
            }
        }
        let mut files = BTreeMap::new();
        walk(self.0.path(), self.0.path(), &mut files);
        files
    }

    pub fn keeps(&self, content: impl AsRef<[u8]>) -> bool {
        self.files().values().any(|file| file == content.as_ref())
    }
}

pub fn farm(stack: &Stack) -> Value {
    stack.state_json()["farm"].take()
}

pub fn save_name(stack: &Stack) -> String {
    farm(stack)["save"].as_str().unwrap().to_owned()
}

/// Within the state folder.
pub fn main_file(stack: &Stack) -> String {
    format!("saves/Saves/{0}/{0}", save_name(stack))
}

pub fn characters(stack: &Stack) -> Vec<String> {
    let farm = farm(stack);
    let names = farm["farmhands"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
    names.filter(|name| !name.is_empty()).map(String::from).collect()
}

pub fn ids(stack: &Stack) -> Vec<i64> {
    let farm = farm(stack);
    farm["farmhands"].as_array().unwrap().iter().map(|it| it["id"].as_i64().unwrap()).collect()
}

/// `player` joins, passes out, and leaves in the morning.
pub fn play_a_day(stack: &Stack, player: &str) {
    stack.join(player).unwrap();
    crate::ask(stack, stack.server_url(), "POST /time?value=2550", "");
    stack.advance(Duration::from_secs(60)).unwrap();
    stack.leave(player).unwrap();
}

pub fn post(stack: &Stack, path: &str) {
    let answer = crate::ask(stack, stack.server_url(), &format!("POST {path}"), "{}").json();
    assert_eq!(answer["success"], true, "{answer}");
}

pub fn restart(stack: &Stack) {
    stack.fakes().run(|fakes| async move {
        let server = fakes.container(Service::Server).unwrap();
        server.stop(0);
        fakes.shared.clock.settle().await;
        server.start().unwrap();
        fakes.shared.clock.settle().await;
    });
}

pub fn logged(stack: &Stack, text: &str) -> bool {
    stack.log(Service::Server).iter().any(|line| line.contains(text))
}
