//! Hands a container's file to a blocking reader as it arrives, so that its size does not matter.

use std::io::{self, Read};

use bollard::query_parameters::DownloadFromContainerOptions;
use bytes::{Buf, Bytes};
use futures_util::TryStreamExt;
use tokio::sync::mpsc;

use super::{Engine, Failure, FailureKind};

const MAX_WAITING_PIECES: usize = 2;

impl Engine {
    /// `read` runs on a thread of its own. If the file does not arrive whole, it meets an error
    /// and never an early end. Dropping the future ends it too.
    pub async fn stream_file<T: Send + 'static>(
        &self,
        container: &str,
        path: &str,
        read: impl FnOnce(&mut dyn Read) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let options = DownloadFromContainerOptions { path: path.to_owned() };
        let archive = self.unbounded()?.download_from_container(container, Some(options));
        let (sender, pieces) = mpsc::channel(MAX_WAITING_PIECES);
        let arriving = Arriving { pieces, piece: Bytes::new() };
        let reading = tokio::task::spawn_blocking(move || first_file(arriving, read));
        let mut archive = std::pin::pin!(archive);
        while let Some(piece) = archive.try_next().await? {
            if sender.send(piece).await.is_err() {
                break;
            }
        }
        drop(sender);
        reading.await.map_err(Failure::other)?
    }
}

fn first_file<T>(tar: impl Read, read: impl FnOnce(&mut dyn Read) -> T) -> Result<T, Failure> {
    // Raw, since the entries that hold a long name would otherwise be read into memory.
    for entry in tar::Archive::new(tar).entries()?.raw(true) {
        let mut entry = entry?;
        let kind = entry.header().entry_type();
        if kind.is_file() {
            return Ok(read(&mut entry));
        }
        if !kind.is_pax_local_extensions() && !kind.is_gnu_longname() {
            break;
        }
    }
    Err(Failure::new(FailureKind::Malformed, "it is a link or a folder"))
}

struct Arriving {
    pieces: mpsc::Receiver<Bytes>,
    piece: Bytes,
}

impl Read for Arriving {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.piece.is_empty() {
            // A tar goes on after its last file, so nobody should get to its end.
            let next = self.pieces.blocking_recv();
            self.piece = next.ok_or_else(|| io::Error::other("Docker's archive ends early"))?;
        }
        (&mut self.piece).reader().read(into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_behind_a_long_name_is_found_and_a_cut_archive_is_an_error() {
        let (mut tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
        header.set_size(2000);
        tar.append_data(&mut header, "я".repeat(80), &[7; 2000][..]).unwrap();
        let tar = tar.into_inner().unwrap();
        let length_from = |bytes: &[u8]| {
            let arriving = Arriving { pieces: mpsc::channel(1).1, piece: bytes.to_vec().into() };
            first_file(arriving, |file| file.read_to_end(&mut Vec::new()).ok()).unwrap()
        };
        assert_eq!(length_from(&tar), Some(2000));
        assert_eq!(length_from(&tar[..2500]), None);
    }
}
