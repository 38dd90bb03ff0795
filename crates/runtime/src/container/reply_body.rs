//! A reply's body on its way out, whole or as a fault of the wire shapes it.

use crate::wire::{Ending, RequestFault};
use bytes::Bytes;
use futures_util::{StreamExt, stream::BoxStream};
use hyper::body::{Body, Frame, SizeHint};
use std::{
    io,
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};

const PIECES_A_SECOND: u64 = 50;

/// Unlike `Full`, it can hide its length, so that even an empty body is sent chunked.
pub(super) enum ReplyBody {
    Whole { bytes: Option<Bytes>, chunked: bool },
    Shaped(BoxStream<'static, io::Result<Bytes>>),
}

impl ReplyBody {
    pub(super) fn new(mut bytes: Bytes, chunked: bool, fault: Option<&RequestFault>) -> Self {
        let rate = fault.and_then(|fault| fault.bytes_per_second);
        let cut = match fault.and_then(|fault| fault.ending) {
            Some(Ending::Cut(percent)) => Some(bytes.len() * percent / 100),
            _ => None,
        };
        if rate.is_none() && cut.is_none() {
            return Self::Whole { bytes: Some(bytes), chunked };
        }
        bytes.truncate(cut.unwrap_or(usize::MAX));
        let pieces = futures_util::stream::unfold(bytes, move |mut rest| async move {
            let size = rate.map_or(usize::MAX, |rate| rate.div_ceil(PIECES_A_SECOND) as usize);
            let piece = rest.split_to(size.min(rest.len()));
            if let Some(rate) = rate {
                tokio::time::sleep(Duration::from_secs_f64(piece.len() as f64 / rate as f64)).await;
            }
            (!piece.is_empty()).then_some((Ok(piece), rest))
        });
        let break_off = futures_util::stream::iter(cut).then(|_| async {
            // hyper drops what it has not flushed when a body fails.
            tokio::task::yield_now().await;
            Err(io::ErrorKind::ConnectionAborted.into())
        });
        Self::Shaped(pieces.chain(break_off).boxed())
    }
}

impl Body for ReplyBody {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let next = match self.get_mut() {
            Self::Whole { bytes, .. } => {
                Poll::Ready(bytes.take().filter(|bytes| !bytes.is_empty()).map(Ok))
            }
            Self::Shaped(pieces) => pieces.poll_next_unpin(context),
        };
        next.map_ok(Frame::data)
    }

    fn is_end_stream(&self) -> bool {
        matches!(self, Self::Whole { bytes, chunked } if bytes.as_ref().is_none_or(|bytes| bytes.is_empty() && !chunked))
    }

    fn size_hint(&self) -> SizeHint {
        match self {
            Self::Whole { bytes: Some(bytes), chunked: false } => {
                SizeHint::with_exact(bytes.len() as u64)
            }
            _ => SizeHint::default(),
        }
    }
}
