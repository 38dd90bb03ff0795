//! One viewer: its login, and then the parts of the picture that it asks for.

use crate::{
    display::Display,
    link::{Ended, Link, counted},
    login::log_in,
    messages::{self, Area, Message, PixelFormat},
};
use bytes::Buf;
use runtime::{Picture, Size};
use std::time::Duration;
use tokio::time::{Instant, sleep_until};

/// In real time, and only while a viewer waits for a change.
const REDRAW_EVERY: Duration = Duration::from_millis(100);
const ROWS_A_MESSAGE: usize = 16;
const RAW_ENCODING: [u8; 4] = [0; 4];

pub async fn run(display: &Display, mut link: Link) {
    let (Ok(()) | Err(Ended)) = welcome(display, &mut link).await;
    link.close().await;
}

async fn welcome(display: &Display, link: &mut Link) -> Result<(), Ended> {
    log_in(display, link).await?;
    let [is_shared] = link.read().await?;
    if is_shared == 0 {
        display.taken_over.notify_waiters();
    }
    let taken_over = display.taken_over.notified();
    let [width, height] = [display.size.width, display.size.height].map(u16::to_be_bytes);
    link.send(&[&width, &height, &PixelFormat::NATIVE, &counted(display.name())]).await?;
    tokio::select! {
        ended = show(display, link) => ended,
        () = taken_over => Ok(()),
    }
}

async fn show(display: &Display, link: &mut Link) -> Result<(), Ended> {
    let mut format = PixelFormat::parse(&PixelFormat::NATIVE).map_err(|_| Ended)?;
    let (mut shown, mut awaited) = (None, None);
    let mut next_redraw = Instant::now();
    loop {
        while let Some((message, length)) = messages::parse(&link.unread).map_err(|_| Ended)? {
            link.unread.advance(length);
            match message {
                Message::SetPixelFormat(wanted) => format = wanted,
                Message::UpdateRequest { is_incremental, area } => {
                    awaited = on_screen(area, display.size).or(awaited);
                    if !is_incremental {
                        shown = None;
                    }
                }
                Message::Ignored => {}
            }
        }
        tokio::select! {
            filled = link.fill() => filled?,
            () = sleep_until(next_redraw), if awaited.is_some() => {
                next_redraw = Instant::now() + REDRAW_EVERY;
                let picture = display.picture();
                let area = awaited.and_then(|area| changed(area, shown.as_ref(), &picture));
                if let Some(area) = area {
                    send(link, &picture, area, &format).await?;
                    // After a part of the screen, we do not know what the viewer holds of the rest.
                    shown = awaited.take().map(|area| (area, picture));
                }
            }
        }
    }
}

fn on_screen(area: Area, size: Size) -> Option<Area> {
    let (right, bottom) = (area.right.min(size.width), area.bottom.min(size.height));
    (area.left < right && area.top < bottom).then_some(Area { right, bottom, ..area })
}

fn rows(picture: &Picture, area: Area) -> impl Iterator<Item = &[u8]> {
    let rows = picture.rows().take(area.bottom.into()).skip(area.top.into());
    rows.map(move |row| &row[area.left.into()..area.right.into()])
}

/// The band of `area` from its first row that the viewer lacks to its last.
fn changed(area: Area, shown: Option<&(Area, Picture)>, now: &Picture) -> Option<Area> {
    let comparable = shown.filter(|(held, before)| *held == area && before.palette == now.palette);
    let Some((_, before)) = comparable else { return Some(area) };
    let pairs = rows(before, area).zip(rows(now, area)).zip(area.top..);
    let mut differing = pairs.filter(|((before, now), _)| before != now).map(|(_, y)| y);
    let top = differing.next()?;
    Some(Area { top, bottom: differing.last().unwrap_or(top) + 1, ..area })
}

async fn send(
    link: &mut Link,
    picture: &Picture,
    area: Area,
    format: &PixelFormat,
) -> Result<(), Ended> {
    let place = [area.left, area.top, area.right - area.left, area.bottom - area.top];
    let one_rectangle = [0, 0, 0, 1];
    link.send(&[&one_rectangle, place.map(u16::to_be_bytes).as_flattened(), &RAW_ENCODING]).await?;
    let colours: Vec<_> = picture.palette.iter().map(|&colour| format.pixel(colour)).collect();
    for band in rows(picture, area).collect::<Vec<_>>().chunks(ROWS_A_MESSAGE) {
        let runs = band.iter().flat_map(|row| row.chunk_by(u8::eq));
        let runs: Vec<_> = runs.map(|run| colours[usize::from(run[0])].repeat(run.len())).collect();
        link.send(&[&runs.concat()]).await?;
    }
    Ok(())
}
