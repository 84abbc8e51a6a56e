//! A hero fights an orc and a slowed goblin. Each enemy has a group, so it can be slowed, stunned and frozen by itself.

use coroutine_runtime::{self as co, Error, Group, Scheduler, Wait};

const HIT_STOP_FRAMES: u32 = 3;
const STUN_FRAMES: u32 = 30;

struct Fight {
    frame: u32,
    enemies: [Enemy; 2],
}

struct Enemy {
    name: &'static str,
    hp: u32,
}

const ORC: usize = 0;
const GOBLIN: usize = 1;

impl Fight {
    fn log(&self, who: usize, what: impl std::fmt::Display) {
        println!("frame {:3}: the {} {what}", self.frame, self.enemies[who].name);
    }
}

#[derive(Clone)]
struct Hit(u32);

/// It knows nothing of stuns or slowness: its group sees to those.
#[co::coroutine]
fn attack(#[world] fight: &mut Fight, me: usize) {
    loop {
        yield_!(Wait::Interval(0.5));
        fight.log(me, "swings");
    }
}

/// Hits that arrive during a flinch or a hold wait in the mailbox, in order.
#[co::coroutine]
fn take_hits(#[world] fight: &mut Fight, me: usize) {
    loop {
        let Hit(damage) = yield_!(co::receive());
        fight.enemies[me].hp -= damage;
        fight.log(me, format_args!("takes {damage}, and has {} left", fight.enemies[me].hp));
        yield_!(Wait::Secs(0.1));
    }
}

#[co::coroutine]
fn release(#[scheduler] sched: &Scheduler<Fight>, group: Group) {
    sched.release_group(group);
}

/// Run this outside `group`, or it freezes itself. The cleanup gives the hold back even if this is stopped.
#[co::coroutine]
fn hold(#[scheduler] sched: &Scheduler<Fight>, group: Group, frames: u32) {
    sched.hold_group(group);
    yield_!(Wait::Frames(frames).finally(release(group)));
}

fn main() -> Result<(), Error> {
    let mut fight = Fight { frame: 0, enemies: [Enemy { name: "orc", hp: 30 }, Enemy { name: "goblin", hp: 10 }] };
    let sched = Scheduler::new();
    let enemies = sched.new_group();
    let [(orc, orc_health), (goblin, _)] = [ORC, GOBLIN].map(|who| {
        let group = sched.new_group_in(enemies);
        sched.execute_once_in(group, attack(who), &mut fight);
        (group, sched.execute_once_in(group, take_hits(who), &mut fight))
    });

    for frame in 1..=150 {
        fight.frame = frame;
        sched.tick(1.0 / 60.0, &mut fight);
        match frame {
            15 => {
                fight.log(GOBLIN, "is slowed to half speed, half way to its swing");
                sched.set_group_time_scale(goblin, 0.5)?;
            }
            40 => {
                fight.log(ORC, format_args!("is stunned for {STUN_FRAMES} frames"));
                sched.execute_once(hold(orc, STUN_FRAMES), &mut fight);
            }
            50 => {
                fight.log(ORC, format_args!("is hit twice, and all enemies freeze for {HIT_STOP_FRAMES} frames"));
                sched.send(orc_health, Hit(7))?;
                sched.send(orc_health, Hit(5))?;
                sched.execute_once(hold(enemies, HIT_STOP_FRAMES), &mut fight);
            }
            60 => fight.log(ORC, format_args!("is still stunned, with {} hits to take", sched.mailbox_len(orc_health))),
            _ => {}
        }
    }
    Ok(())
}
