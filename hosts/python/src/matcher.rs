//! Runs the matches that may never end in a child process, since that can be killed and a thread cannot.
//!
//! The child is a fresh interpreter that runs `misfit/_matcher.py`, and imports nothing of the caller's. It is started
//! when such a match first comes up, and kept for the next. A request is the pattern, the flags and the string, each
//! after its length. The reply is one byte.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{self, Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{mem, thread};

use misfit::host::Backtracking;
use pyo3::prelude::*;

const PULSE_INTERVAL: Duration = Duration::from_millis(10);

static IDLE: Mutex<Vec<Matcher>> = Mutex::new(Vec::new());

/// A child process, and the thread that talks to it. No platform's pipes can be read with a timeout, and a channel can.
struct Matcher {
    child: Child,
    /// The process that started it. A fork of that process has neither the child nor the thread.
    owner: u32,
    requests: Sender<Vec<u8>>,
    replies: Receiver<bool>,
}

/// Whether the pattern matches, or why no process could tell. If `pulse` unwinds, the process is killed.
pub fn matches(search: Backtracking, pulse: impl Fn()) -> Result<bool, String> {
    let matcher = take_idle().map_or_else(Matcher::start, Ok)?;
    let mut request = Vec::new();
    for field in [search.pattern, search.flags.as_bytes(), search.string.as_bytes()] {
        request.extend((field.len() as u64).to_le_bytes());
        request.extend(field);
    }
    // If the thread has ended, the wait below says so.
    _ = matcher.requests.send(request);
    loop {
        match matcher.replies.recv_timeout(PULSE_INTERVAL) {
            Ok(is_match) => {
                idle().push(matcher);
                return Ok(is_match);
            }
            Err(RecvTimeoutError::Timeout) => pulse(),
            Err(RecvTimeoutError::Disconnected) => return Err("it ended, perhaps for lack of memory".into()),
        }
    }
}

fn idle() -> MutexGuard<'static, Vec<Matcher>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take_idle() -> Option<Matcher> {
    loop {
        let mut matcher = idle().pop()?;
        if matcher.owner != process::id() {
            mem::forget(matcher);
        } else if matches!(matcher.child.try_wait(), Ok(None)) {
            return Some(matcher);
        }
    }
}

impl Matcher {
    fn start() -> Result<Matcher, String> {
        let (program, arguments): (OsString, Vec<OsString>) =
            Python::attach(|py| py.import("misfit._matcher")?.call_method0("command")?.extract())
                .map_err(|error: PyErr| error.to_string())?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(|error| error.to_string())?;
        let (mut input, mut output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let ((requests, pending), (answered, replies)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        let matcher = Matcher { child, owner: process::id(), requests, replies };
        let relay = move || -> io::Result<()> {
            for request in pending {
                let mut reply = [0];
                input.write_all(&request)?;
                output.read_exact(&mut reply)?;
                // Any other byte is from a program that is not the matcher, and must not be taken for an answer.
                if reply[0] > 1 || answered.send(reply == [1]).is_err() {
                    break;
                }
            }
            Ok(())
        };
        thread::Builder::new().spawn(relay).map_err(|error| error.to_string())?;
        Ok(matcher)
    }
}

impl Drop for Matcher {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The child's side. It never returns: the process exits when its input closes, even in the middle of a match. So it
/// does not outlive a parent that was killed.
#[pyfunction]
pub fn serve_matches() {
    let (received, requests) = mpsc::channel();
    thread::spawn(move || {
        let read_request = || Ok::<_, io::Error>([read_field()?, read_field()?, read_field()?]);
        while read_request().is_ok_and(|request| received.send(request).is_ok()) {}
        process::exit(0);
    });
    for [pattern, flags, string] in requests {
        let (flags, string) = (&String::from_utf8_lossy(&flags), &String::from_utf8_lossy(&string));
        let reply = [u8::from(Backtracking { pattern: &pattern, flags, string }.run())];
        if io::stdout().write_all(&reply).and_then(|()| io::stdout().flush()).is_err() {
            break;
        }
    }
    process::exit(0);
}

fn read_field() -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    io::stdin().read_exact(&mut length)?;
    let mut field = vec![0; u64::from_le_bytes(length) as usize];
    io::stdin().read_exact(&mut field)?;
    Ok(field)
}
