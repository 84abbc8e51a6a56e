//! Which types draw the warning of an early release. Each `expect` fails the build if its warning is missing.
#![deny(deprecated, unfulfilled_lint_expectations)]
#![allow(clippy::zombie_processes, reason = "no process is started")]

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, RwLockReadGuard, mpsc};
use std::{fs, io, net, process, thread};

use coroutine_runtime as co;

use crate::{Noisy, drops, finish};

macro_rules! warns {
    ($($type:ty),+ $(,)?) => {$(
        #[expect(deprecated)]
        const _: () = {
            #[co::coroutine]
            fn _releases(make: fn() -> $type) {
                let value = make();
                std::hint::black_box(&value);
                yield_!();
            }
        };
    )+};
}

warns! {
    fs::File, io::BufReader<fs::File>, io::BufWriter<Vec<u8>>, io::LineWriter<Vec<u8>>, io::StdoutLock<'static>,
    io::PipeWriter, net::TcpListener, net::TcpStream, net::UdpSocket, process::Child, process::ChildStdin,
    mpsc::Sender<u32>, mpsc::SyncSender<u32>, mpsc::Receiver<u32>, thread::JoinHandle<()>,
    MutexGuard<'static, u32>, RwLockReadGuard<'static, u32>,
    Option<Noisy>, Result<Noisy, String>, Result<u32, Noisy>, Box<Noisy>, Rc<Noisy>, Arc<[Noisy]>, Vec<Noisy>,
    [Noisy; 2], (Noisy,), (u32, String, Noisy), HashMap<String, Noisy>, io::Result<fs::File>,
    Rc<RefCell<Option<Box<Noisy>>>>, Arc<Mutex<Vec<(co::Wait, mpsc::Sender<u32>)>>>,
}

#[cfg(unix)]
warns!(std::os::fd::OwnedFd, std::os::unix::net::UnixStream);

#[co::coroutine]
#[expect(deprecated)]
fn copies_a_field() -> u32 {
    let pair = (1, Noisy("pair"));
    let count = pair.0;
    yield_!();
    assert_eq!(drops(), ["pair"]);
    count
}

#[co::coroutine]
#[expect(deprecated)]
fn borrows_a_temporary() {
    if let 1 = Vec::from([Noisy("list")]).len() {
        yield_!();
        assert_eq!(drops(), ["list"]);
    }
}

#[test]
fn what_is_warned_of_is_gone_after_the_yield() {
    assert_eq!(finish!(copies_a_field()), (1, 1));
    assert_eq!(finish!(borrows_a_temporary()), ((), 1));
}
