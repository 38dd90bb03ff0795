use super::*;
use crate::backup::manifest::FORMAT;
use crate::backup::pack::Packer;

fn budget(millis: u64) -> Budget {
    Budget::new(Duration::from_millis(millis), tokio::sync::watch::channel(false).1)
}

fn put(shelf: &Shelf, save: &str, made: &str) -> Manifest {
    let made = format!("{made}:00Z").parse().unwrap();
    let manifest = Manifest {
        format: FORMAT,
        file: shelf.free_name(save, made),
        number: shelf.history().first().map_or(1, |it| it.manifest.number + 1),
        made,
        save: Some(save.into()),
        ..Manifest::default()
    };
    let file = shelf.new_file().unwrap();
    Packer::new(file.reopen().unwrap()).finish(&manifest).unwrap();
    shelf.store(file, &manifest.file, true).unwrap();
    manifest
}

fn names(paths: &[PathBuf]) -> Vec<&str> {
    paths.iter().map(|path| path.file_name().unwrap().to_str().unwrap()).collect()
}

#[tokio::test]
async fn only_this_farms_own_backups_are_deleted_in_the_order_of_their_making() {
    let folder = tempfile::tempdir().unwrap();
    let shelf = Shelf::lock(folder.path(), &budget(1000)).await.unwrap();
    let other_farm = put(&shelf, "Other_2", "2027-03-01T08:00");
    let first = put(&shelf, "Farm_1", "2027-03-01T12:00");
    let at = |name: &str| folder.path().join(name);
    fs::copy(at(&first.file), at("Farm_1-2027-03-01T090000Z.zip")).unwrap();
    fs::write(at("Farm_1-2027-03-01T091000Z.zip"), "a stranger's").unwrap();
    std::os::unix::fs::symlink(at(&other_farm.file), at("latest.zip")).unwrap();
    put(&shelf, "Farm_1", "2027-03-01T12:00");
    let newest = put(&shelf, "Farm_1", "2027-03-01T11:00");

    let pruned = shelf.prune(&newest, NonZeroUsize::MIN, |_| true);
    let removed = ["Farm_1-2027-03-01T120000Z_2.zip", "Farm_1-2027-03-01T120000Z.zip"];
    assert_eq!(names(&pruned.removed), removed);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 6, "five files and the lock");
}

#[tokio::test]
async fn a_days_last_backup_that_has_gone_bad_gives_way_to_the_one_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let shelf = Shelf::lock(folder.path(), &budget(1000)).await.unwrap();
    let [early, _, bad, newest] = ["01T10", "01T11", "01T12", "02T10"]
        .map(|time| put(&shelf, "Farm_1", &format!("2027-03-{time}:00")));
    let pruned = shelf.prune(&newest, NonZeroUsize::MIN, |it| !it.ends_with(&bad.file));
    assert_eq!(names(&pruned.removed), [early.file]);
    assert_eq!(pruned.warnings, [bad.file + " is no longer whole, and was left alone"]);
    assert_eq!(history(folder.path()).len(), 3);
}

#[tokio::test]
async fn a_second_backup_waits_for_the_lock_and_then_clears_a_killed_ones_file() {
    let folder = tempfile::tempdir().unwrap();
    let first = Shelf::lock(folder.path(), &budget(1000)).await.unwrap();
    let (_, unfinished) = first.new_file().unwrap().keep().unwrap();
    let refused = Shelf::lock(folder.path(), &budget(1)).await.err().unwrap();
    assert!(refused.to_string().contains("holds its lock") && unfinished.exists());
    drop(first);
    Shelf::lock(folder.path(), &budget(30_000)).await.unwrap();
    assert!(!unfinished.exists());
}

#[tokio::test]
async fn a_name_from_the_host_stays_in_the_folder_and_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let shelf = Shelf::lock(folder.path(), &budget(1000)).await.unwrap();
    let name = put(&shelf, "-../../Höfe y", "2027-03-01T12:00").file;
    assert_eq!(name, "_______Höfe_y-2027-03-01T120000Z.zip");
    assert!(shelf.store(shelf.new_file().unwrap(), &name, true).is_err());
    assert_eq!(history(folder.path()).len(), 1);
}
