#![no_main]

use junimo_save_file::{Source, read_info, read_outline, read_save};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = (read_info(bytes), read_outline(bytes));
    if read_save(bytes).is_ok() && bytes.ends_with(b"</SaveGame>") {
        assert!(read_save(&bytes[..bytes.len() - 1]).is_err() || bytes[0] == 0x78);
    }
    if bytes.starts_with(b"PK") {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let _ = Source::open(file.path()).and_then(|mut source| source.check());
    }
});
