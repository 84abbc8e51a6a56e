//! A short scene that shows nesting, pause, continue, restart and stop.

use std::thread::sleep;
use std::time::Duration;

use coroutine_runtime::{CoroutineMgr, Time, Wait, coroutines};

#[coroutines]
mod scripts {
    use super::*;

    /// Walks to `place`, and returns how many steps that took.
    #[coroutine]
    fn walk(#[time] time: Time, place: &'static str) -> u32 {
        let steps = 3;
        for step in 1..=steps {
            yield_!(Wait::Secs(0.3));
            say(time, &format!("  step {step} towards the {place}"));
        }
        steps
    }

    #[coroutine]
    pub fn patrol(#[time] time: Time) {
        say(time, "The guard leaves the barracks.");
        loop {
            // A child runs inside its parent, and hands back its result.
            let steps = yield_!(walk("gate"));
            say(time, &format!("The guard reaches the gate in {steps} steps."));
            yield_!(walk("tower"));
        }
    }
}

fn say(time: Time, line: &str) {
    println!("{:4.1} s  {line}", time.elapsed().as_secs_f32());
}

/// The game loop: one tick a frame.
fn play(frames: u32) {
    let frame = Duration::from_millis(20);
    for _ in 0..frames {
        sleep(frame);
        CoroutineMgr::tick(frame);
    }
}

fn main() -> Result<(), coroutine_runtime::Error> {
    let guard = CoroutineMgr::register(scripts::patrol(), true);
    let report =
        |what: &str| say(CoroutineMgr::time(), &format!("[{what}: {:?}]", CoroutineMgr::status(guard).unwrap()));
    play(65);

    CoroutineMgr::pause(guard);
    report("pause");
    play(50);

    CoroutineMgr::continue_(guard);
    report("continue, with 0.2 s of the step left");
    play(15);

    report("restart");
    CoroutineMgr::restart(guard)?;
    play(35);

    CoroutineMgr::stop(guard);
    report("stop");
    play(25);
    Ok(())
}
