//! A `Task` on a microcontroller. There is no `#[global_allocator]`, so this links only if nothing needs one.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::panic::PanicInfo;
use core::time::Duration;

use coroutine_runtime::{self as co, Task, Wait, coroutines};

#[derive(Default)]
struct Board {
    led: bool,
    button: bool,
}

#[coroutines]
mod scripts {
    use super::*;

    #[coroutine]
    pub fn beacon(#[world] board: &mut Board) {
        while !board.button {
            yield_!(co::race((blink(3).finally(go_dark()), co::wait_until(|board: &Board| board.button))));
            yield_!(Wait::Secs(1.0));
        }
    }

    #[coroutine]
    fn blink(#[world] board: &mut Board, times: u8) {
        for _ in 0..2 * times {
            board.led = !board.led;
            yield_!(Wait::Interval(0.25));
        }
    }

    #[coroutine]
    fn go_dark(#[world] board: &mut Board) {
        board.led = false;
    }
}

/// The linker's default entry point. A real board has a vector table, from a crate such as `cortex-m-rt`.
#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let (mut task, mut board) = (Task::new(scripts::beacon()), Board::default());
    loop {
        // Stands in for the pins, so that none of the script is optimised away.
        task.tick(Duration::from_millis(1), black_box(&mut board));
    }
}

#[panic_handler]
fn halt(_: &PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
