use std::cell::RefCell;
use std::sync::mpsc;
use std::thread;

use coroutine_runtime::{CoroutineMgr, Status, Wait};

use crate::*;

#[test]
fn each_thread_has_its_own_manager() {
    let id = CoroutineMgr::register(Wait::Frames(2), true);
    thread::spawn(move || {
        assert_eq!(CoroutineMgr::status(id), None);
        (0..5).for_each(|_| CoroutineMgr::tick(DT));
    })
    .join()
    .unwrap();
    CoroutineMgr::tick(DT);
    assert_eq!(CoroutineMgr::status(id), Some(Status::Running));
    CoroutineMgr::tick(DT);
    assert_eq!(CoroutineMgr::status(id), Some(Status::Finished));
}

#[test]
fn destructors_may_call_it_while_the_thread_ends() {
    thread_local! {
        static EARLIER: RefCell<Option<Box<dyn std::any::Any>>> = const { RefCell::new(None) };
        static LATER: RefCell<Option<Box<dyn std::any::Any>>> = const { RefCell::new(None) };
    }

    let (sender, survived) = mpsc::channel();
    let caller = move || {
        let sender = sender.clone();
        OnDrop(move || {
            let id = CoroutineMgr::execute_once(Wait::NextFrame);
            CoroutineMgr::stop(id);
            sender.send(CoroutineMgr::status(id)).unwrap();
        })
    };
    thread::spawn(move || {
        EARLIER.set(Some(Box::new(caller())));
        CoroutineMgr::execute_once(hold(caller()));
        CoroutineMgr::execute_once(hold(OnDrop(|| panic!("this must not abort the process"))));
        LATER.set(Some(Box::new(caller())));
    })
    .join()
    .unwrap();
    assert_eq!(survived.iter().collect::<Vec<_>>(), [None; 3]);
}
