//! Port 5800. The bytes that are expected here are those that TigerVNC 1.12 sent.

use e2e::{
    PATIENCE, Stack,
    browser::{Browser, ENTER},
    http, skip_for_lack_of, wait_until,
};
use serde_json::json;
use std::{collections::VecDeque, net::TcpStream, path::Path};
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder, Message, WebSocket};

const SPRING: [u8; 3] = [106, 176, 76];
const WINTER: [u8; 3] = [226, 234, 242];
const WHOLE_SCREEN: [u8; 8] = [0, 0, 0, 0, 5, 0, 2, 0xd0];

struct Viewer(WebSocket<TcpStream>, VecDeque<u8>);

impl Viewer {
    fn offering(url: &str, protocol: &str) -> Option<Self> {
        let address = url.strip_prefix("http://").unwrap();
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let uri = format!("ws://{address}/websockify").parse().unwrap();
        let request = ClientRequestBuilder::new(uri).with_sub_protocol(protocol);
        Some(Self(tungstenite::client(request, stream).ok()?.0, VecDeque::new()))
    }

    fn greeted(url: &str) -> Self {
        let mut viewer = Self::offering(url, "binary").unwrap();
        viewer.expect(b"RFB 003.008\n");
        viewer
    }

    /// Logs in without a password, and gives the desktop's name.
    fn watching(url: &str, is_shared: bool) -> (Self, String) {
        let mut viewer = Self::greeted(url);
        viewer.send(b"RFB 003.008\n").expect(&[1, 1]).send(&[1]).expect(&[0; 4]);
        viewer.send(&[is_shared.into()]);
        viewer
            .expect(b"\x05\x00\x02\xd0 \x18\x00\x01\x00\xff\x00\xff\x00\xff\x10\x08\0\0\0\0\0\0\0");
        let length = viewer.read(1)[0];
        let name = String::from_utf8(viewer.read(length.into())).unwrap();
        (viewer, name)
    }

    fn send(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.send(Message::binary(bytes.to_vec())).unwrap();
        self
    }

    fn read(&mut self, count: usize) -> Vec<u8> {
        while self.1.len() < count {
            self.1.extend(&self.0.read().unwrap().into_data()[..]);
        }
        self.1.drain(..count).collect()
    }

    #[track_caller]
    fn expect(&mut self, bytes: &[u8]) -> &mut Self {
        assert_eq!(self.read(bytes.len()), bytes);
        self
    }

    #[track_caller]
    fn expect_the_end(&mut self) {
        assert!(self.1.is_empty(), "more was sent: {:?}", self.1);
        assert_eq!(self.0.read().unwrap(), Message::Close(None));
    }

    /// The rectangle's left, top, width and height, and its pixels as blue, green, red and 0.
    fn update(&mut self, is_incremental: bool, area: [u8; 8]) -> ([usize; 4], Vec<u8>) {
        self.send(&[3, is_incremental.into()]).send(&area).expect(&[0, 0, 0, 1]);
        let place = [(); 4].map(|()| u16::from_be_bytes(self.read(2).try_into().unwrap()).into());
        let [.., width, height]: [usize; 4] = place;
        (place, self.expect(&[0; 4]).read(width * height * 4))
    }
}

#[test]
fn a_viewer_gets_the_picture_and_then_only_its_changes() {
    let stack = Stack::sample(&[]);
    let (mut viewer, name) = Viewer::watching(&stack.at.vnc, true);
    assert_eq!(name, "Stardew Dedicated Server");
    assert_eq!(Viewer::watching(&stack.at.clients_vnc[0], true).1, "Stardew Test Client");
    let (_, middle_row) = viewer.update(false, [0, 0, 1, 104, 5, 0, 0, 1]);
    let colours: std::collections::BTreeSet<_> = middle_row.chunks(4).collect();
    assert_eq!(Vec::from_iter(colours), [[0; 4], [128, 128, 128, 0]]);

    http::post(&format!("{}/rendering?fps=10", stack.at.server), "");
    let (place, pixels) = viewer.update(true, WHOLE_SCREEN);
    assert_eq!((place, [pixels[2], pixels[1], pixels[0]]), ([0, 0, 1280, 720], SPRING));
    stack.ctl(&["player", "join", "Alice"]);
    let ([.., height], band) = viewer.update(true, WHOLE_SCREEN);
    assert!(height < 720 && band.chunks(4).any(|pixel| pixel == [190, 70, 40, 0]), "{height}");
    let past_the_corner = [4, 0xff, 2, 0xcf, 0, 10, 0, 10];
    assert_eq!(viewer.update(false, past_the_corner).0, [1279, 719, 1, 1]);

    Viewer::watching(&stack.at.vnc, false);
    viewer.expect_the_end();
}

#[test]
fn after_a_reset_to_another_farm_a_viewer_sees_that_farm() {
    let stack = Stack::sample(&["--env", "SERVER_FPS=10"]);
    let corner = || {
        let (mut viewer, _) = Viewer::watching(&stack.at.vnc, true);
        let (_, pixel) = viewer.update(false, [0, 0, 0, 0, 0, 1, 0, 1]);
        [pixel[2], pixel[1], pixel[0]]
    };
    stack.ctl(&["reset", "--farm", "new", "--date", "winter 3"]);
    assert_eq!(corner(), WINTER);
    stack.ctl(&["reset"]);
    assert_eq!(corner(), SPRING);
}

#[test]
fn each_version_of_rfb_asks_for_the_password() {
    let stack = Stack::sample(&["--env", "VNC_PASSWORD=made-up-password"]);
    let reason = b"\0\0\0\x16Authentication failure";
    for (version, reason) in [("008", &reason[..]), ("889", reason), ("007", b"")] {
        let mut viewer = Viewer::greeted(&stack.at.vnc);
        viewer.send(format!("RFB 003.{version}\n").as_bytes()).expect(&[1, 2]).send(&[2]).read(16);
        viewer.send(&[0; 16]).expect(&[0, 0, 0, 1]).expect(reason).expect_the_end();
    }
    let client = &stack.at.clients_vnc[0];
    Viewer::greeted(client).send(b"RFB 003.003\n").expect(&[0, 0, 0, 2]);
    Viewer::greeted(client).send(b"RFB 003.008\n").expect(&[1, 2]).send(&[1]).expect_the_end();
    let too_new = b"\0\0\0\x001Client needs protocol version 4.0, server has 3.8";
    Viewer::greeted(client).send(b"RFB 004.000\n").expect(too_new).expect_the_end();
}

#[test]
fn unfinished_logins_lock_every_viewer_out() {
    let stack = Stack::sample(&[]);
    let is_locked = || {
        let locked = b"RFB 003.003\n\0\0\0\0\0\0\0\x1aToo many security failures";
        Viewer::offering(&stack.at.vnc, "binary").unwrap().expect(locked).expect_the_end();
    };
    (0..5).for_each(|_| drop(Viewer::greeted(&stack.at.vnc)));
    is_locked();
    stack.ctl(&["clock", "advance", "10s"]);
    Viewer::greeted(&stack.at.vnc);
    stack.ctl(&["clock", "advance", "19s"]);
    is_locked();
    stack.ctl(&["clock", "advance", "1s"]);
    Viewer::watching(&stack.at.vnc, true);
    Viewer::greeted(&stack.at.vnc);
}

#[test]
fn malformed_rfb_ends_that_connection_only() {
    let stack = Stack::sample(&[]);
    let (mut bystander, _) = Viewer::watching(&stack.at.vnc, true);
    Viewer::greeted(&stack.at.vnc).send(b"GET / HTTP/1").expect_the_end();
    let endless_clipboard = [6, 0, 0, 0, 0x7f, 0xff, 0xff, 0xff];
    for malformed in [&[99; 5][..], &[0; 20], &endless_clipboard] {
        Viewer::watching(&stack.at.vnc, true).0.send(malformed).expect_the_end();
    }
    assert_eq!(bystander.update(false, [0, 0, 0, 0, 0, 2, 0, 1]).0, [0, 0, 2, 1]);
}

#[test]
fn the_vnc_port_serves_only_novnc_and_the_websocket() {
    let stack = Stack::sample(&["--env", "FAKE_NOVNC=viewer"]);
    let get = |path| http::get(&format!("{}{path}", stack.at.vnc));
    assert!(get("/").body.contains("Install Debian's package"));
    std::fs::create_dir(stack.folder().join("viewer")).unwrap();
    std::fs::write(stack.folder().join("viewer/ui.js"), "ours").unwrap();
    assert_eq!(get("/ui.js").body, "ours");
    assert_eq!(["/../stdout", "/status", "/websockify"].map(|it| get(it).status), [400, 404, 400]);
    assert!(Viewer::offering(&stack.at.vnc, "chat").is_none());
}

#[test]
fn novnc_in_chromium_shows_the_farm_and_refuses_a_wrong_password() {
    if !Path::new("/usr/share/novnc").is_dir() {
        return skip_for_lack_of("novnc");
    }
    let stack = Stack::sample(&["--env", "VNC_PASSWORD=made-up-password"]);
    let Some(browser) = Browser::open(&stack.at.vnc) else { return };
    let log_in = |password| {
        let field = "#noVNC_credentials_dlg.noVNC_open #noVNC_password_input";
        // noVNC tries to focus the field only once, which on a busy machine is before it shows.
        let is_asked = format!(
            "document.querySelector({field:?})?.checkVisibility({{visibilityProperty: true}})"
        );
        wait_until("noVNC asks for the password", || browser.evaluate(&is_asked) == true);
        browser.press(field, &format!("{password}{ENTER}"));
    };
    log_in("wrong");
    browser.wait_for_text("#noVNC_status", "Authentication failure");

    browser.evaluate("document.querySelector('#noVNC_connect_button').click()");
    log_in("made-up-password");
    let corner = "[...document.querySelector('#noVNC_container canvas')\
        .getContext('2d').getImageData(0, 0, 1, 1).data]";
    let shows = |[red, green, blue]: [u8; 3]| {
        let colour = json!([red, green, blue, 255]);
        wait_until(&format!("the corner is {colour}"), || browser.evaluate(corner) == colour);
    };
    shows([0; 3]);
    http::post(&format!("{}/rendering?fps=10", stack.at.server), "");
    shows(SPRING);
    http::post(&format!("{}/time?value=1900", stack.at.server), "");
    shows(SPRING.map(|channel| channel / 2));
}
