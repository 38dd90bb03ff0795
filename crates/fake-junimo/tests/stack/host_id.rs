//! Each stack, or state folder, is a host of its own.

use crate::{address, sample};
use fake_junimo::Stack;
use replay::Wire;

fn host_of(stack: &Stack) -> String {
    let request = "GET /health HTTP/1.1\r\nHost: localhost\r\nX-Fake-Junimo: ?\r\n\r\n";
    let answer = Wire::exchange(stack.fakes(), address(stack.server_url()), request).unwrap();
    answer.header(observations::FAKE_HOST_HEADER).unwrap().to_owned()
}

#[test]
fn two_stacks_with_one_seed_are_two_hosts_and_a_reset_keeps_each() {
    let (one, other) = (sample(), sample());
    let id = host_of(&one);
    assert_ne!(id, host_of(&other));
    assert_eq!(one.state().hash, other.state().hash);
    one.reset().unwrap();
    assert_eq!(host_of(&one), id);
    assert_eq!(crate::get(&one, "/health").header(observations::FAKE_HOST_HEADER), None);
}

#[test]
fn a_state_folder_stays_one_host_even_when_its_saves_are_lost() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let run = |n: usize| host_of(&Stack::builder().state_dir(folders[n].path()).start().unwrap());
    let id = run(0);
    std::fs::remove_dir_all(folders[0].path().join("saves")).unwrap();
    assert_eq!(run(0), id);
    assert_ne!(run(1), id);
}
