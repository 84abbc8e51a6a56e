use coroutine_runtime::Wait::{NextFrame, Secs};
use coroutine_runtime::{self as co, Scheduler, Wait};

use crate::stage::*;

impl AsMut<u32> for Game {
    fn as_mut(&mut self) -> &mut u32 {
        &mut self.hp
    }
}

#[co::coroutine]
fn heal(#[world] hp: &mut u32, wait: Wait) -> u32 {
    yield_!(wait);
    *hp += 1;
    *hp
}

#[co::coroutine]
fn set(#[world] value: &mut f32, to: f32) {
    *value = to;
}

#[test]
fn a_script_for_a_part_runs_in_the_whole() {
    let mut stage = Stage::new();
    stage.play(heal(NextFrame).map_world(|game: &mut Game| &mut game.hp));
    stage.play(heal(NextFrame).map_world_as_mut());
    assert_eq!(stage.run(1), "1@1, 2@1");
}

#[test]
fn the_part_is_found_again_for_each_resume_and_for_the_cleanup() {
    let mut stage = Stage::new();
    stage.game.values = vec![9.0; 3];
    let slide = co::tween(0.2, |value: &mut f32, t| *value = t.round()).finally(set(-1.0));
    let id = stage.play(slide.map_world(|game: &mut Game| &mut game.values[game.hp as usize]));
    stage.game.hp = 1;
    stage.run(1);
    stage.game.hp = 2;
    stage.sched.stop(id);
    stage.run(1);
    assert_eq!(stage.game.values, [0.0, 1.0, -1.0]);
}

#[test]
fn maps_compose_and_may_capture() {
    let (mut stage, index) = (Stage::new(), 1);
    stage.game.values = vec![0.0; 2];
    let in_list = set(5.0).map_world(move |list: &mut Vec<f32>| &mut list[index]);
    stage.play(in_list.map_world(|game: &mut Game| &mut game.values));
    assert_eq!(stage.game.values, [0.0, 5.0]);
}

#[test]
fn a_pause_reaches_the_deadlines_inside() {
    let mut stage = Stage::new();
    let id = stage.play(co::all((heal(Secs(0.2)), heal(Secs(0.3)))).map_world(|game: &mut Game| &mut game.hp));
    stage.sched.pause(id);
    stage.run(10);
    stage.sched.continue_(id);
    assert_eq!(stage.run(9), "(1, 2)@13");
}

#[test]
fn a_script_that_asks_for_the_scheduler_of_the_part_fails() {
    #[co::coroutine]
    fn manage(#[scheduler] sched: &Scheduler<u32>) {
        sched.stop_all();
    }
    let mut stage = Stage::new();
    stage.play(manage().map_world(|game: &mut Game| &mut game.hp));
    stage.assert_failed_with("scheduler");
}
