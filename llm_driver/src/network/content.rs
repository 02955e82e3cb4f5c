//! A body that is kept: a small one in memory, and a large one in a file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use futures::{Stream, StreamExt, TryStreamExt, stream};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, StreamBody};
use hyper::body::{Body as _, Frame, Incoming};
use tempfile::NamedTempFile;
use tokio_util::io::ReaderStream;

/// The most bytes of a body that stay in memory, and that are sent at once.
const CHUNK: usize = 64 << 10;
/// The most bytes of a body that are ever read whole, to compare, to change or to store them inline.
pub(super) const SMALL: u64 = 1 << 20;

pub(super) type Body = UnsyncBoxBody<Bytes, io::Error>;

#[derive(Debug, Clone)]
pub(super) enum Content {
    Bytes(Bytes),
    File(PathBuf),
}

/// Makes a [`Content`] of the chunks that pass by.
pub(super) struct Spool {
    bytes: Vec<u8>,
    file: Option<NamedTempFile>,
    folder: PathBuf,
    room: u64,
}

impl Content {
    pub fn len(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File(path) => path.metadata().map_or(0, |file| file.len()),
        }
    }

    /// Its bytes, if it has no more than `most`.
    pub fn read(&self, most: u64) -> Option<Bytes> {
        match self {
            _ if self.len() > most => None,
            Self::Bytes(bytes) => Some(bytes.clone()),
            Self::File(path) => fs::read(path).ok().map(Bytes::from),
        }
    }

    pub fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(&bytes[..]),
            Self::File(path) => Box::new(File::open(path)?),
        })
    }

    pub fn chunks(&self) -> impl Stream<Item = io::Result<Bytes>> + Send + use<> {
        match self.clone() {
            Self::Bytes(bytes) => stream::iter([Ok(bytes)]).left_stream(),
            Self::File(path) => stream::once(tokio::fs::File::open(path))
                .map_ok(|file| ReaderStream::with_capacity(file, CHUNK))
                .try_flatten()
                .right_stream(),
        }
    }
}

impl Default for Content {
    fn default() -> Self {
        Self::Bytes(Bytes::new())
    }
}

impl Spool {
    /// It takes up to `room` bytes. Its file goes into `folder`, and stays there.
    pub fn new(folder: &Path, room: u64) -> Self {
        Self { bytes: Vec::new(), file: None, folder: folder.to_owned(), room }
    }

    /// Takes in all of `body`.
    pub async fn fill(mut self, body: Incoming) -> io::Result<Content> {
        let mut chunks = body.into_data_stream();
        while let Some(chunk) = chunks.next().await {
            self.write_all(&chunk.map_err(io::Error::other)?)?;
        }
        self.finish()
    }

    /// `body` as it comes. If it fits, `keep` gets it before its last chunk is passed on.
    pub fn tee(self, body: Incoming, keep: impl FnOnce(Content) + Send + 'static) -> Body {
        let finish = |(spool, keep): (Self, _)| drop(spool.finish().map(keep));
        let mut copy = Some((self, keep));
        // Whoever knows the length of a body does not ask for its end.
        copy.take_if(|_| body.is_end_stream()).map(finish);

        let chunks = stream::unfold((body, copy), move |(mut body, mut copy)| async move {
            let frame = body.frame().await.map(|frame| frame.map_err(io::Error::other));
            let chunk = frame.map(|frame| Ok(frame?.into_data().unwrap_or_default()));
            match &chunk {
                Some(Ok(chunk)) => drop(copy.take_if(|(spool, _)| spool.write_all(chunk).is_err())),
                Some(Err(_)) => copy = None,
                None => {}
            }
            copy.take_if(|_| chunk.is_none() || body.is_end_stream()).map(finish);
            Some((chunk?, (body, copy)))
        });
        self::body(chunks)
    }

    pub fn finish(self) -> io::Result<Content> {
        Ok(match self.file {
            Some(file) => Content::File(file.keep()?.1),
            None => Content::Bytes(self.bytes.into()),
        })
    }
}

impl Write for Spool {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        self.room = self.room.checked_sub(chunk.len() as u64).ok_or(io::ErrorKind::FileTooLarge)?;
        self.bytes.extend_from_slice(chunk);
        if self.file.is_none() && self.bytes.len() > CHUNK {
            self.file = Some(NamedTempFile::new_in(&self.folder)?);
        }
        if let Some(file) = &mut self.file {
            file.write_all(&self.bytes)?;
            self.bytes.clear();
        }
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn body(chunks: impl Stream<Item = io::Result<Bytes>> + Send + 'static) -> Body {
    StreamBody::new(chunks.map_ok(Frame::data)).boxed_unsync()
}
