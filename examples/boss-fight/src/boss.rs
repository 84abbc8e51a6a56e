//! All that the boss does, as coroutines.

use std::f32::consts::TAU;

use coroutine_runtime::{Scheduler, Wait, Winner, all, coroutines, race, tween, wait_until};
use macroquad::math::{Vec2, vec2};

pub use self::scripts::{encounter, intro};
use crate::arena::{Arena, BOSS_HOME, BOSS_HP, Ending, Tint};

// `clone` is for rewinding, `save` for quick-saves and `debug` for the overlay.
#[coroutines(clone, save, debug)]
mod scripts {
    use super::*;

    /// Each phase loops for ever, and ends by losing its race.
    #[coroutine]
    pub fn encounter(#[world] arena: &mut Arena, #[scheduler] sched: &Scheduler<Arena>) {
        // A coroutine of its own, so that it can be skipped with no other script ageing.
        let intro = sched.execute_once(intro(), arena);
        let skip = yield_!(race((intro, wait_until(|arena: &Arena| arena.controls.skip))), label = "intro");
        if let Winner::Second(()) = skip {
            sched.fast_forward(intro, f32::INFINITY, arena).expect("the intro lost its race, so it is still running");
        }
        yield_!(begin_phase(1, "I. The Watch"));
        yield_!(race((watch(), wait_until(|arena: &Arena| arena.boss.hp <= BOSS_HP * 2 / 3))), label = "phase 1");
        yield_!(begin_phase(2, "II. The Hunt"));
        yield_!(race((hunt(), wait_until(|arena: &Arena| arena.boss.hp <= BOSS_HP / 3))), label = "phase 2");
        yield_!(begin_phase(3, "III. The Storm"));
        yield_!(race((storm(), wait_until(|arena: &Arena| arena.boss.hp == 0))), label = "phase 3");
        arena.bullets.clear();
        yield_!(say("The light... goes out."), label = "last words");
        arena.ending = Some(Ending::Victory);
    }

    #[coroutine]
    pub fn intro(#[world] arena: &mut Arena) {
        yield_!(glide(BOSS_HOME, 2.0));
        yield_!(say("Who wakes the Warden?"));
        yield_!(say("Then dance, little ship."));
    }

    #[coroutine]
    fn begin_phase(#[world] arena: &mut Arena, phase: u8, #[lent] title: &str) {
        arena.bullets.clear();
        (arena.boss.phase, arena.boss.shielded) = (phase, true);
        yield_!(all((say(lend!(title)), glide(BOSS_HOME, 1.0))));
        arena.boss.shielded = false;
    }

    #[coroutine]
    fn watch(#[world] arena: &mut Arena) {
        loop {
            yield_!(rings(4, 22));
            yield_!(volley(3));
        }
    }

    #[coroutine]
    fn hunt(#[world] arena: &mut Arena) {
        loop {
            let target = vec2(120.0 + 320.0 * arena.random(), 130.0 + 90.0 * arena.random());
            yield_!(all((glide(target, 1.5), volley(4))));
            yield_!(spiral(3, 0.23, Tint::Violet));
        }
    }

    #[coroutine]
    fn storm(#[world] arena: &mut Arena) {
        loop {
            yield_!(all((spiral(4, 0.17, Tint::Violet), spiral(3, -0.21, Tint::Amber), rings(3, 26))));
            yield_!(volley(2));
        }
    }

    #[coroutine]
    fn rings(#[world] arena: &mut Arena, count: u32, bullets: u32) {
        for _ in 0..count {
            let turn = arena.random() * TAU;
            fire_around(arena, bullets, turn, 120.0, Tint::Rose);
            yield_!(Wait::Interval(0.9));
        }
    }

    #[coroutine]
    fn spiral(#[world] arena: &mut Arena, arms: u32, twist: f32, tint: Tint) {
        for step in 0..32_u8 {
            fire_around(arena, arms, f32::from(step) * twist, 150.0, tint);
            yield_!(Wait::Interval(0.09));
        }
    }

    #[coroutine]
    fn volley(#[world] arena: &mut Arena, fans: u32) {
        for _ in 0..fans {
            for spread in [-0.36, -0.18, 0.0, 0.18, 0.36] {
                arena.fire(arena.angle_to_player() + spread, 230.0, Tint::Amber);
            }
            yield_!(Wait::Interval(0.4));
        }
    }

    #[coroutine]
    fn glide(#[world] arena: &mut Arena, to: Vec2, secs: f32) {
        let from = arena.boss.position;
        yield_!(tween(secs, |arena: &mut Arena, t| arena.boss.position = from.lerp(to, t)).ease(smoothstep));
    }

    /// Types a line out, and leaves it up for a moment.
    #[coroutine]
    fn say(#[world] arena: &mut Arena, #[lent] line: &str) {
        for letter in line.chars() {
            arena.caption.push(letter);
            yield_!(Wait::Interval(0.04));
        }
        yield_!(Wait::Secs(1.0));
        arena.caption.clear();
    }
}

fn smoothstep(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

fn fire_around(arena: &mut Arena, bullets: u32, turn: f32, speed: f32, tint: Tint) {
    for index in 0..bullets {
        arena.fire(turn + TAU * index as f32 / bullets as f32, speed, tint);
    }
}
