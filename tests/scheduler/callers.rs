//! A panic for a bad argument points at the user's line, however the call was forwarded.

use std::cell::Cell;
use std::panic::{self, Location};

use coroutine_runtime::{CoroutineMgr, Task};

use crate::*;

thread_local! {
    static PANICKED_HERE: Cell<bool> = const { Cell::new(false) };
}

#[test]
fn forwarded_calls_keep_their_caller() {
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        PANICKED_HERE.set(info.location().map(Location::file) == Some(file!()));
        default_hook(info);
    }));
    let calls: [fn(); 6] = [
        || CoroutineMgr::tick(f32::NAN),
        || CoroutineMgr::tick_apart(0.1, f32::NAN),
        || CoroutineMgr::reserve(&Wait::NextFrame, usize::MAX),
        || _ = CoroutineMgr::handle().begin_frame(f32::NAN),
        || _ = Task::new(Wait::NextFrame).tick(f32::NAN, &mut ()),
        || _ = Task::<_, ()>::new(Wait::NextFrame).begin_frame(f32::NAN),
    ];
    for (index, call) in calls.into_iter().enumerate() {
        panic_message(call);
        assert!(PANICKED_HERE.take(), "call {index}");
    }
}
