use futures_util::FutureExt;

use super::*;

/// A login that TigerVNC 1.12 accepted.
const PASSWORD: &str = "longer-than-eight";
const CHALLENGE: &[u8] = b"\xab\x3b\x7d\x85\x2f\xe3\x86\x10\xa4\x94\x93\x05\xe9\xed\xc1\xe5";
const RESPONSE: &[u8] = b"\xeb\x16\xb9\x0d\xbd\x4b\x1c\x05\x36\x99\xb6\x5d\x33\x8c\x99\x43";

const OK: &[u8] = &[0; 4];
const SCREEN: &[u8] = &[0; SCREEN_BYTES];

struct Script<'a> {
    sends: &'a [u8],
    given: Vec<u8>,
}

impl Wire for Script<'_> {
    async fn take(&mut self, count: usize) -> Result<Vec<u8>, Failure> {
        let taken = self.sends.split_off(..count).map(<[u8]>::to_vec);
        taken.ok_or_else(|| Failure::new(FailureKind::Closed, "the script has ended"))
    }

    async fn give(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.given.extend(bytes);
        Ok(())
    }
}

/// The result, and all that the client sent.
fn against(sends: &[&[u8]]) -> (Result<Login, String>, Vec<u8>) {
    let mut script = Script { sends: &sends.concat(), given: Vec::new() };
    let login = log_in(&mut script, PASSWORD).now_or_never().unwrap();
    (login.map_err(|it| it.detail), script.given)
}

#[test]
fn a_login_is_finished_as_a_shared_viewer_in_each_version() {
    let sent = [b"RFB 003.008\n\x02", RESPONSE, b"\x01"].concat();
    let server = [b"RFB 003.889\n\x02\x13\x02", CHALLENGE, OK, SCREEN];
    assert_eq!(against(&server), (Ok(Login::Asked), sent));
    let sent = [b"RFB 003.003\n", RESPONSE, b"\x01"].concat();
    let server = [b"RFB 003.003\n\0\0\0\x02", CHALLENGE, OK, SCREEN];
    assert_eq!(against(&server), (Ok(Login::Asked), sent));
}

#[test]
fn an_offer_of_none_is_found_beside_a_password_and_its_login_finished() {
    let open = |sent: &[u8]| (Ok(Login::NotAsked), sent.to_vec());
    assert_eq!(
        against(&[b"RFB 003.008\n\x02\x02\x01", OK, SCREEN]),
        open(b"RFB 003.008\n\x01\x01")
    );
    assert_eq!(against(&[b"RFB 003.007\n\x01\x01", SCREEN]), open(b"RFB 003.007\n\x01\x01"));
    assert_eq!(against(&[b"RFB 003.008\n\x01\x01"]).0, Ok(Login::NotAsked));
}

#[test]
fn nothing_else_counts_as_asking_for_the_password() {
    let refused = against(&[b"RFB 003.008\n\x01\x02", CHALLENGE, b"\0\0\0\x01"]);
    assert_eq!(refused.0, Ok(Login::PasswordRefused));
    assert_eq!(against(&[b"RFB 003.008\n\x01\x13"]).0, Ok(Login::Foreign(vec![19])));
    let locked_out = against(&[b"RFB 003.003\n", OK, b"\0\0\0\x1aToo many security failures"]);
    assert!(locked_out.0.unwrap_err().ends_with("away: Too many security failures"));
    assert!(against(&[b"HTTP/1.1 200 OK"]).0.unwrap_err().contains("not RFB"));
    let whole = [b"RFB 003.008\n\x01\x02", CHALLENGE, OK, SCREEN].concat();
    for length in 0..whole.len() {
        assert!(against(&[&whole[..length]]).0.is_err());
    }
}
