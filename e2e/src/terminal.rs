//! A program at a pseudo-terminal, with somebody to type there.

use crate::wait_until;
use nix::{
    libc,
    sys::termios::{LocalFlags, tcgetattr},
};
use std::{
    fs::File,
    io::{Read, Write},
    os::unix::process::CommandExt,
    process::Command,
    sync::{Arc, Mutex},
};

pub struct Terminal {
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
}

impl Terminal {
    /// Becomes the controlling terminal and the standard input of `command`.
    #[allow(unsafe_code)]
    pub fn of(command: &mut Command) -> Self {
        let pair = nix::pty::openpty(None, None).unwrap();
        // SAFETY: setsid and ioctl are async-signal-safe, and the closure allocates nothing.
        unsafe {
            command.stdin(pair.slave).pre_exec(|| {
                nix::unistd::setsid()?;
                nix::errno::Errno::result(libc::ioctl(0, libc::TIOCSCTTY as _, 0))?;
                Ok(())
            });
        }
        let terminal = Self { keyboard: pair.master.into(), screen: Arc::default() };
        let (mut output, screen) =
            (terminal.keyboard.try_clone().unwrap(), terminal.screen.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 1024];
            while let Ok(length @ 1..) = output.read(&mut bytes) {
                screen.lock().unwrap().extend(&bytes[..length]);
            }
        });
        terminal
    }

    pub fn screen(&self) -> String {
        String::from_utf8_lossy(&self.screen.lock().unwrap()).into()
    }

    #[track_caller]
    pub fn wait_for(&self, prompt: &str, times: usize) {
        wait_until(prompt, || self.screen().matches(prompt).count() >= times);
    }

    pub fn press(&self, keys: &str) {
        (&self.keyboard).write_all(keys.as_bytes()).unwrap();
    }

    pub fn echoes(&self) -> bool {
        tcgetattr(&self.keyboard).unwrap().local_flags.contains(LocalFlags::ECHO)
    }
}
