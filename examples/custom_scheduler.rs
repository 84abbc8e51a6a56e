//! A scheduler of your own: start each call, resume it by hand, and keep a list of wake times.

use coroutine_runtime::{self as co, Step, Time, Wait};

#[co::coroutine]
fn ring(#[world] log: &mut Vec<String>, #[time] time: Time, bell: &'static str, gap: f32) -> &'static str {
    for stroke in 1..=3 {
        yield_!(Wait::Secs(gap));
        log.push(format!("{:.2} s: {bell} {stroke}", time.elapsed().as_secs_f32()));
    }
    bell
}

fn main() {
    let (mut log, mut time) = (Vec::new(), Time::new());

    // Each is a plain value, beside the time at which it is next due.
    let mut sleepers = vec![(0.0, ring("ding", 0.5).start()), (0.0, ring("dong", 0.75).start())];

    while !sleepers.is_empty() {
        let now = time.elapsed().as_secs_f32();
        sleepers.retain_mut(|(wake_at, coroutine)| {
            if now < *wake_at {
                return true;
            }
            match coroutine.resume(&mut log, &time) {
                Step::Yield(Wait::Secs(secs)) => *wake_at = now + secs,
                // This scheduler treats every other wait as the next frame.
                Step::Yield(_) => {}
                Step::Done(bell) => {
                    log.push(format!("{bell} is done"));
                    return false;
                }
            }
            true
        });
        log.drain(..).for_each(|line| println!("{line}"));
        time.advance(1.0 / 64.0);
    }
}
