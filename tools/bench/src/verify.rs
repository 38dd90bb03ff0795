//! `smoke verify` beside libxml2's streaming reader, and `smoke run` on a save of a real size.

use crate::{
    children::{Up, ours, succeed},
    rounds::{repeated, show, shuffled},
    smoke::{over_ssh, time_taken},
};
use std::{fmt::Write, fs, path::Path, process::Command, time::Duration};

/// A save of the fakes, filled up with the short, dense elements that make up most of the game's.
fn save_of(megabytes: usize, folder: &Path) -> std::path::PathBuf {
    let state = folder.join("state");
    succeed(
        ours("fakectl")
            .args(["exec", "--farm", "sample", "--state-dir"])
            .arg(&state)
            .args(["--", "true"]),
    );
    let save = fs::read_dir(state.join("saves/Saves")).unwrap().next().unwrap().unwrap();
    let file = save.path().join(save.file_name());
    let mut xml = fs::read_to_string(&file).unwrap().replace("</SaveGame>", "<objects>");
    let mut random = fastrand::Rng::with_seed(1);
    while xml.len() < megabytes * 1_000_000 {
        let (x, y, kind) = (random.u8(..80), random.u8(..65), random.u16(..900));
        write!(
            xml,
            "<item><key><Vector2><X>{x}</X><Y>{y}</Y></Vector2></key><value>\
             <Object xsi:type=\"Object\"><isLostItem>false</isLostItem><category>0</category>\
             <hasBeenInInventory>false</hasBeenInInventory><name>Weeds</name>\
             <parentSheetIndex>{kind}</parentSheetIndex><quality>0</quality><stack>1</stack>\
             <tileLocation><X>{x}</X><Y>{y}</Y></tileLocation><owner>0</owner><type>Litter</type>\
             <canBeSetDown>true</canBeSetDown><preserve xsi:nil=\"true\" /></Object></value></item>"
        )
        .unwrap();
    }
    fs::write(&file, xml + "</objects></SaveGame>").unwrap();
    file
}

/// The kernel's own high-water mark, by GNU time: the run is too short to be sampled.
fn peak_mb(file: &Path) -> f64 {
    let mut time = Command::new("time");
    time.args(["-f", "%M"]).arg(ours("smoke").get_program()).arg("verify").arg(file);
    let kib = String::from_utf8(time.output().unwrap().stderr).unwrap();
    kib.trim().parse::<f64>().unwrap() * 1024.0 / 1e6
}

pub fn run() {
    for megabytes in [4, 40] {
        let folder = tempfile::tempdir().unwrap();
        let file = save_of(megabytes, folder.path());
        let [verify, xmllint] = shuffled(
            9,
            [&mut || time_taken(ours("smoke").arg("verify").arg(&file)), &mut || {
                time_taken(Command::new("xmllint").args(["--stream", "--noout"]).arg(&file))
            }],
        );
        verify.show(&format!("smoke verify, {megabytes} MB"), "ms");
        xmllint.over(&verify).show("  speed against xmllint --stream --noout", "x");
        show("  peak memory", peak_mb(&file), "MB");
    }

    let folder = tempfile::tempdir().unwrap();
    let state = folder.path().join("state");
    let file = save_of(7, folder.path());
    let large = fs::read(&file).unwrap();
    let host = Up::start(&["--state-dir", state.to_str().unwrap()]);
    fs::write(&file, large).unwrap();
    let far = || over_ssh(&[&host], Some(Duration::from_millis(100)), time_taken);
    repeated(5, far).show("smoke run, a new 7 MB save, 100 ms round trip", "ms");
}
