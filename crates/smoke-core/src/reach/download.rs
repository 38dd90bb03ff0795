//! Hands a container's files to a blocking reader as they arrive, so that their size does not matter.

use std::io::{self, Read};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bollard::query_parameters::DownloadFromContainerOptions;
use bytes::{Buf, Bytes};
use flate2::read::GzDecoder;
use futures_util::stream::{BoxStream, StreamExt, TryStreamExt};
use tokio::sync::mpsc;

use super::{Budget, Engine, Failure, FailureKind};

const MAX_WAITING_PIECES: usize = 2;
/// For any one piece to arrive.
const MAX_SILENCE: Duration = Duration::from_secs(30);

/// A tar that Docker has begun to send.
pub struct Download<'a> {
    pieces: BoxStream<'static, Result<Bytes, bollard::errors::Error>>,
    /// `None` at the end.
    next: Option<Bytes>,
    budget: &'a Budget,
}

impl Engine {
    /// Waits for the first piece, so that a missing path is an error here.
    pub async fn download<'a>(
        &self,
        container: &str,
        path: &str,
        budget: &'a Budget,
    ) -> Result<Download<'a>, Failure> {
        let options = DownloadFromContainerOptions { path: path.to_owned() };
        let pieces = self.unbounded()?.download_from_container(container, Some(options)).boxed();
        let mut download = Download { pieces, next: None, budget };
        download.fetch().await?;
        Ok(download)
    }

    /// If the file does not arrive whole, `read` meets an error and never an early end.
    pub async fn stream_file<T: Send + 'static>(
        &self,
        container: &str,
        path: &str,
        budget: &Budget,
        read: impl FnOnce(&mut dyn Read) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        // ssh compresses too, but lets only 2 MiB from before that through in each round trip.
        let (engine, is_gzip) =
            if self.is_far { self.offering_gzip() } else { (self.clone(), Default::default()) };
        let archive = engine.download(container, path, budget).await?;
        if is_gzip.load(Relaxed) {
            archive.read_with(move |gzip| first_file(GzDecoder::new(gzip), read)).await?
        } else {
            archive.read_with(move |tar| first_file(tar, read)).await?
        }
    }
}

impl Download<'_> {
    /// `read` runs on a thread of its own. A failure, or dropping the future, ends its input.
    pub async fn read_with<T: Send + 'static>(
        mut self,
        read: impl FnOnce(Arriving) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let (sender, pieces) = mpsc::channel(MAX_WAITING_PIECES);
        let reading =
            tokio::task::spawn_blocking(move || read(Arriving { pieces, piece: Bytes::new() }));
        while let Some(piece) = self.next.take() {
            if sender.send(piece).await.is_err() {
                break;
            }
            self.fetch().await?;
        }
        drop(sender);
        reading.await.map_err(Failure::other)
    }

    async fn fetch(&mut self) -> Result<(), Failure> {
        let next = async { Ok(self.pieces.try_next().await?) };
        self.next = self.budget.within(MAX_SILENCE, next).await?;
        Ok(())
    }
}

fn first_file<T>(tar: impl Read, read: impl FnOnce(&mut dyn Read) -> T) -> Result<T, Failure> {
    // Raw, since the entries that hold a long name would otherwise be read into memory.
    for entry in tar::Archive::new(tar.chain(EarlyEnd)).entries()?.raw(true) {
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

/// A tar goes on after its last file, so nobody who reads one file should get to its end.
struct EarlyEnd;

impl Read for EarlyEnd {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("Docker's archive ends early"))
    }
}

pub struct Arriving {
    pieces: mpsc::Receiver<Bytes>,
    piece: Bytes,
}

impl Read for Arriving {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.piece.is_empty() {
            let Some(next) = self.pieces.blocking_recv() else { return Ok(0) };
            self.piece = next;
        }
        (&mut self.piece).reader().read(into)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::os::unix::net::{UnixListener, UnixStream};

    use flate2::{Compression, read::GzEncoder};

    use super::*;

    /// An engine that sends its file only as gzip, and only half of that for the path `cut`.
    fn answer(mut stream: UnixStream) -> io::Result<()> {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: String = lines.take_while(|line| !line.is_empty()).collect();
        write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\n")?;
        if !head.contains("Accept-Encoding: gzip") {
            return write!(stream, "\r\n{{\"ApiVersion\":\"1.47\"}}");
        }
        let (mut tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
        header.set_size(3_000_000);
        tar.append_data(&mut header, "save", io::repeat(7).take(3_000_000))?;
        let mut gzip = Vec::new();
        GzEncoder::new(&tar.into_inner()?[..], Compression::fast()).read_to_end(&mut gzip)?;
        write!(stream, "Content-Encoding: gzip\r\n\r\n")?;
        stream.write_all(&gzip[..gzip.len() / if head.contains("=cut") { 2 } else { 1 }])
    }

    #[tokio::test]
    async fn a_far_engine_is_asked_for_gzip_and_a_cut_one_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("docker.sock");
        let listener = UnixListener::bind(&socket).unwrap();
        std::thread::spawn(move || listener.incoming().flatten().try_for_each(answer));
        let mut engine = Engine::at(socket).await;
        engine.is_far = true;
        let budget = Budget::new(Duration::from_secs(60), tokio::sync::watch::channel(false).1);
        let length = |file: &mut dyn Read| io::copy(file, &mut io::sink()).ok();
        for (path, read) in [("whole", Some(3_000_000)), ("cut", None)] {
            assert_eq!(engine.stream_file("id", path, &budget, length).await.unwrap(), read);
        }
    }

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
