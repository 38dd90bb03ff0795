use super::*;

/// Writes the name as it is, which the tar crate's own setter would refuse to do.
fn entry(name: &str, kind: EntryType, link: &str, size: u64, content: &[u8]) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.as_old_mut().linkname[..link.len()].copy_from_slice(link.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    let mut bytes = [header.as_bytes(), content].concat();
    bytes.resize(bytes.len().next_multiple_of(512), 0);
    bytes
}

fn file(name: &str, content: &str) -> Vec<u8> {
    entry(name, EntryType::Regular, "", content.len() as u64, content.as_bytes())
}

fn ended(entries: &[Vec<u8>]) -> Vec<u8> {
    [entries.concat(), vec![0; 1024]].concat()
}

fn refusal(tar: impl Read) -> String {
    Packer::new(tempfile::tempfile().unwrap()).add(tar, "").unwrap_err().to_string()
}

#[test]
fn files_and_hard_links_are_copied_and_the_rest_is_named_as_left_out() {
    let tar = ended(&[
        entry("./", EntryType::Directory, "", 0, b""),
        file("Höfe_1/Höfe_1", "farm"),
        entry("./Copy_1/Copy_1", EntryType::Link, "./Höfe_1/Höfe_1", 0, b""),
        entry("./secret", EntryType::Symlink, "/etc/shadow", 0, b""),
        entry("./pipe", EntryType::Fifo, "", 0, b""),
        file("./..\\up", "for Windows"),
        file("./server-data/backup.json", "of an earlier backup"),
    ]);
    let stored = tempfile::tempfile().unwrap();
    let mut packer = Packer::new(stored.try_clone().unwrap());
    packer.add(&tar[..], "").unwrap();
    packer.add(&ended(&[file("moved.json", "{}")])[..], SETTINGS_COPY).unwrap();
    assert_eq!(packer.finish(&Manifest::default()).unwrap(), ["secret", "pipe", "..\\up"]);

    let mut zip = zip::ZipArchive::new(stored).unwrap();
    assert_eq!(zip.len(), 4);
    for (name, content) in
        [("Höfe_1/Höfe_1", "farm"), ("Copy_1/Copy_1", "farm"), (SETTINGS_COPY, "{}")]
    {
        assert_eq!(io::read_to_string(zip.by_name(name).unwrap()).unwrap(), content);
    }
}

#[test]
fn a_hostile_archive_is_refused_with_its_cause() {
    let folder = entry("./a/", EntryType::Directory, "", 0, b"");
    for (entries, cause) in [
        (vec![file("./../../.bashrc", "x")], "leaves the folder"),
        (vec![file("/etc/cron.d/x", "x")], "leaves the folder"),
        (vec![entry("./a", EntryType::Link, "../b", 0, b"")], "leaves the folder"),
        (vec![file("./a", "one"), file(".//a", "two")], "lists \"a\" twice"),
        (vec![entry("./a", EntryType::Regular, "", MAX_BYTES + 1, b"")], "over 2 GiB"),
        (vec![folder; MAX_ENTRIES + 1], "over 10000 files"),
        (vec![vec![b'x'; 512]], "cannot be read"),
    ] {
        let said = refusal(&ended(&entries)[..]);
        assert!(said.contains(cause), "{said}");
    }
    let endless_name = entry("././@LongLink", EntryType::GNULongName, "", 1 << 32, b"");
    assert!(refusal(endless_name.chain(io::repeat(b'a'))).contains("header is too long"));
}

#[test]
fn an_archive_that_is_cut_anywhere_is_never_taken_for_whole() {
    let tar = ended(&[file("./a/a", &"x".repeat(700)), file("./a/b", "y")]);
    for length in (0..tar.len()).step_by(64) {
        assert_ne!(refusal(&tar[..length]), "");
    }
}

#[test]
fn a_full_disk_is_blamed_on_this_machine() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    let error = Packer::new(full).add(&ended(&[file("./a/a", "x")])[..], "").unwrap_err();
    assert!(matches!(error, Error::Disk(it) if it.kind() == io::ErrorKind::StorageFull));
}
