//! Worlds that borrow. Every frame here is lent a value that is made for it alone.

use std::fmt::Display;
use std::mem;

use coroutine_runtime::save::Registry;
use coroutine_runtime::{
    self as co, AnyWorld, Condition, CustomWait, Erased, Handle, Order, Outcome, Scheduler, Script, SharedErased,
    Snapshot, Status, Step, Task, Time, Wait, WorldKind, Yieldable,
};
use serde::{Deserialize, Serialize};

use crate::{DT, panic_message};

#[derive(Clone, Default)]
struct State {
    hp: u32,
}

struct Frame<'a> {
    state: &'a mut State,
    drawn: &'a mut Vec<String>,
}

impl AsMut<State> for Frame<'_> {
    fn as_mut(&mut self) -> &mut State {
        self.state
    }
}

type AnyFrame = co::borrowing!(Frame<'_>);
type Scripts = Scheduler<Frame<'static>, AnyFrame>;

/// Lends `work` a new frame, and gives what was drawn in it.
fn frame(state: &mut State, work: impl FnOnce(&mut Frame<'_>)) -> String {
    let mut drawn = Vec::new();
    work(&mut Frame { state, drawn: &mut drawn });
    drawn.join(" ")
}

fn play(sched: &Scripts, state: &mut State, frames: usize) -> Vec<String> {
    (0..frames).map(|_| frame(state, |cx| sched.tick(DT, cx))).collect()
}

#[co::coroutine(clone, save, debug)]
fn draw(#[world] cx: &mut Frame<'_>, name: &'static str, frames: u32) {
    for number in 0..frames {
        cx.drawn.push(format!("{name}{number}"));
        yield_!();
    }
}

#[co::coroutine(clone, save)]
fn mark(#[world] cx: &mut Frame<'_>, name: &'static str) {
    cx.drawn.push(name.into());
}

#[co::coroutine(clone, save)]
fn nap() {
    yield_!();
}

#[co::coroutine(clone, save)]
fn heal(#[world] state: &mut State) {
    yield_!();
    state.hp += 1;
}

#[derive(Clone, Serialize, Deserialize)]
struct HpAtLeast(u32);

impl Condition<Frame<'_>> for HpAtLeast {
    fn holds(&self, cx: &Frame<'_>) -> bool {
        cx.state.hp >= self.0
    }
}

#[co::coroutine(clone, save)]
fn story(#[world] cx: &mut Frame<'_>) {
    yield_!(nap());
    yield_!(co::all((draw("a", 2), draw("b", 1).boxed())));
    _ = yield_!(co::race((draw("c", 9).finally(mark("lost")), heal().map_world_as_mut::<State>())));
    _ = yield_!(co::timeout(1.5 * DT, draw("d", 9).finally(mark("late"))));
    yield_!(co::all((co::wait_for(HpAtLeast(2)), heal().map_world_as_mut::<State>())));
    cx.drawn.push(format!("hp{}", cx.state.hp));
}

const STORY: [&str; 9] = ["", "a0 b0", "a1", "c0", "c1 lost d0", "d1", "d2 late", "", "hp2"];

#[test]
fn a_scheduler_runs_children_and_combinators_in_either_order() {
    for order in [Order::default(), Order::ByType] {
        let sched = Scripts::borrowing_builder().order(order).build();
        sched.spawn(story());
        assert_eq!(play(&sched, &mut State::default(), STORY.len()), STORY);
        assert!(sched.is_empty());
    }
}

#[test]
fn a_task_runs_the_same_story() {
    let (mut task, mut state) = (Task::<_, _, AnyFrame>::borrowing(story()), State::default());
    assert_eq!(STORY.map(|_| frame(&mut state, |cx| _ = task.tick(DT, cx))), STORY);
    assert!(task.is_done());
}

#[test]
fn the_same_story_is_driven_by_hand() {
    let (mut run, mut state, mut time) = (story().start(), State::default(), Time::new());
    let mut done = false;
    let drawn = STORY.map(|_| {
        time.advance(DT);
        frame(&mut state, |cx| done = run.resume(cx, &time) == Step::Done(()))
    });
    assert_eq!((drawn, done), (STORY.map(String::from), true));
}

#[test]
fn a_stop_runs_its_cleanup_in_a_later_world() {
    #[co::coroutine]
    fn guarded(#[world] _cx: &mut Frame<'_>) {
        yield_!(draw("a", 9).finally(mark("inner")));
    }

    let (sched, state) = (Scripts::borrowing(), &mut State::default());
    let id = sched.spawn(guarded().finally(mark("outer")));
    assert_eq!(play(&sched, state, 1), ["a0"]);
    sched.stop(id);
    assert_eq!(play(&sched, state, 2), ["inner outer", ""]);
    assert_eq!(frame(state, |cx| _ = sched.execute_once(guarded(), cx)), "a0");
    assert_eq!(frame(state, |cx| sched.shutdown(cx)), "inner");

    let mut task = Task::<_, _, AnyFrame>::borrowing(guarded());
    assert_eq!(frame(state, |cx| _ = task.start(cx)), "a0");
    assert_eq!(frame(state, |cx| task.stop(cx)), "inner");

    let (mut run, time) = (guarded().start(), Time::new());
    assert_eq!(frame(state, |cx| _ = run.resume(cx, &time)), "a0");
    assert_eq!(frame(state, |cx| run.stop(cx, &time)), "inner");
}

#[test]
fn a_script_reaches_its_scheduler_with_or_without_the_world() {
    #[co::coroutine]
    fn delegate(#[scheduler] sched: &Scripts) {
        sched.spawn(mark("spawned"));
        yield_!(draw("child", 1));
    }

    #[co::coroutine]
    fn direct(#[world] cx: &mut Frame<'_>, #[scheduler] sched: &Scripts) {
        let id = sched.execute_once(delegate(), cx);
        let outcome = yield_!(id);
        assert_eq!(outcome, Outcome::Finished);
        cx.drawn.push("joined".into());
    }

    let sched = Scripts::borrowing();
    sched.spawn(direct());
    assert_eq!(play(&sched, &mut State::default(), 3), ["child0", "spawned", "joined"]);
}

#[test]
fn a_missing_scheduler_is_named() {
    #[co::coroutine]
    fn lonely(#[scheduler] sched: &Scripts) {
        sched.stop_all();
    }

    let mut task = Task::<_, _, AnyFrame>::borrowing(lonely());
    let message = panic_message(|| _ = frame(&mut State::default(), |cx| _ = task.start(cx)));
    assert!(message.contains("Frame") && message.contains("by a `Task`"), "{message}");
}

#[test]
fn handles_guards_and_registered_scripts_work() {
    let (sched, state) = (Scripts::borrowing(), &mut State::default());
    let mut handle: Handle<Frame<'static>, AnyFrame> = Handle::default();
    assert!(!handle.is_alive());
    handle = sched.handle();
    let guard = handle.guard(handle.new_group());
    handle.spawn_in(guard.group(), draw("a", 9));
    let mut id = None;
    assert_eq!(frame(state, |cx| id = Some(sched.register(draw("b", 9), true, cx))), "b0");
    assert_eq!(play(&sched, state, 1), ["a0 b1"]);
    drop(guard);
    assert_eq!(frame(state, |cx| sched.restart(id.unwrap(), cx).unwrap()), "b0");
    assert_eq!(play(&sched, state, 1), ["b1"]);
    assert_eq!(sched.status(id.unwrap()), Some(Status::Running));
}

#[test]
fn a_snapshot_or_a_save_of_any_frame_gives_the_rest_of_the_story() {
    let registry = Registry::borrowing().with(story);
    let (sched, mut state, mut snapshot) = (Scripts::borrowing(), State::default(), Snapshot::default());
    sched.spawn(story());
    for played in 0..STORY.len() {
        let (restored, loaded, rest) = (Scripts::borrowing(), Scripts::borrowing(), &STORY[played..]);
        sched.snapshot_into(&mut snapshot).unwrap();
        restored.restore(&snapshot).unwrap();
        assert_eq!(play(&restored, &mut state.clone(), rest.len()), rest);

        let json = serde_json::to_string(&sched.save(&registry).unwrap()).unwrap();
        loaded.load(&serde_json::from_str(&json).unwrap(), &registry).unwrap();
        assert_eq!(play(&loaded, &mut state.clone(), rest.len()), rest);
        play(&sched, &mut state, 1);
    }
}

#[test]
fn a_task_is_cloned_and_saved_in_every_frame() {
    let (mut task, mut state) = (Task::<_, _, AnyFrame>::borrowing(story()), State::default());
    for expected in STORY {
        task = serde_json::from_str(&serde_json::to_string(&task.clone()).unwrap()).unwrap();
        assert_eq!(frame(&mut state, |cx| _ = task.tick(DT, cx)), expected);
    }
}

#[test]
fn a_custom_wait_needs_no_world_or_a_part_of_it() {
    struct Twice(bool);

    impl CustomWait for Twice {
        type World = AnyWorld;
        type Output = ();

        fn poll(&mut self, _: &mut AnyWorld, _: Time) -> Option<()> {
            mem::replace(&mut self.0, true).then_some(())
        }
    }

    struct Charge;

    impl CustomWait for Charge {
        type World = State;
        type Output = u32;

        fn poll(&mut self, state: &mut State, _: Time) -> Option<u32> {
            state.hp += 5;
            (state.hp >= 10).then_some(state.hp)
        }
    }

    #[co::coroutine]
    fn charge(#[world] _state: &mut State) -> u32 {
        yield_!(Charge)
    }

    fn state_of<'a>(cx: &'a mut Frame<'_>) -> &'a mut State {
        cx.state
    }

    #[co::coroutine]
    fn wait(#[world] cx: &mut Frame<'_>) {
        yield_!(Twice(false));
        let hp = yield_!(charge().map_world(state_of));
        cx.drawn.push(hp.to_string());
    }

    let sched = Scripts::borrowing();
    sched.spawn(wait());
    assert_eq!(play(&sched, &mut State::default(), 3), ["", "", "10"]);
}

#[test]
fn erased_scripts_are_stored_yielded_and_scheduled() {
    type AnyStep = Erased<Frame<'static>, (), AnyFrame>;

    #[co::coroutine]
    fn in_turn(#[world] _cx: &mut Frame<'_>, steps: Vec<AnyStep>) {
        for step in steps {
            yield_!(step);
        }
    }

    let (sched, state) = (Scripts::borrowing(), &mut State::default());
    let last = draw("b", 9).finally(mark("stopped"));
    let steps = vec![AnyStep::borrowing(draw("a", 1)), AnyStep::borrowing(Wait::NextFrame), AnyStep::borrowing(last)];
    let id = sched.spawn(AnyStep::borrowing(in_turn(steps)));
    assert_eq!(play(&sched, state, 3), ["a0", "", "b0"]);
    sched.stop(id);
    assert_eq!(play(&sched, state, 1), ["stopped"]);

    let shared = SharedErased::<_, _, AnyFrame>::borrowing(draw("c", 2));
    sched.spawn(co::all((shared.clone(), shared)));
    assert_eq!(play(&sched, state, 2), ["c0 c0", "c1 c1"]);
}

#[test]
fn a_tuple_of_references_is_a_world() {
    #[co::coroutine(clone, save)]
    fn add(#[world] world: &mut (&mut u32, &str)) {
        loop {
            *world.0 += u32::try_from(world.1.len()).unwrap();
            yield_!();
        }
    }

    let (sched, mut total) = (Scheduler::<_, co::borrowing!((&mut u32, &str))>::borrowing(), 0);
    sched.spawn(add());
    for length in 1..=3 {
        sched.tick(DT, &mut (&mut total, &"x".repeat(length)));
    }
    assert_eq!(total, 6);
}

#[test]
fn a_world_has_two_lifetimes_and_a_type_parameter() {
    struct Pair<'a, 'b, T> {
        input: &'a T,
        output: &'b mut String,
    }

    #[co::coroutine(clone)]
    fn echo<T: Display>(#[world] pair: &mut Pair<'_, '_, T>) {
        *pair.output += &pair.input.to_string();
        yield_!();
    }

    #[co::coroutine(clone)]
    fn echo_twice<T: Display>(#[world] _pair: &mut Pair<'_, '_, T>) {
        yield_!(echo::<T>());
        yield_!(echo::<T>());
    }

    let (sched, mut output) = (Scheduler::<_, co::borrowing!(Pair<'_, '_, u8>)>::borrowing(), String::new());
    sched.spawn(echo_twice::<u8>());
    for input in 1..=3 {
        sched.tick(DT, &mut Pair { input: &input, output: &mut output });
    }
    assert_eq!(output, "12");
}

#[test]
fn a_script_that_is_generic_over_its_world_names_the_part() {
    #[co::coroutine]
    fn reset<T: Default>(#[world] part: &mut T) {
        yield_!();
        *part = T::default();
    }

    let (sched, mut state) = (Scripts::borrowing(), State { hp: 3 });
    sched.spawn(reset::<State>().map_world_as_mut::<State>());
    play(&sched, &mut state, 2);
    assert_eq!(state.hp, 0);
}

#[co::coroutines(clone, save)]
impl Frame<'_> {
    #[coroutine]
    fn hurt(#[world] self: &mut Frame<'_>) {
        self.state.hp -= 1;
        yield_!();
    }

    #[coroutine]
    fn hurt_twice(#[world] self: &mut Frame<'_>) {
        yield_!(Self::hurt());
        yield_!(Self::hurt());
        self.show_hp();
    }

    fn show_hp(&mut self) {
        self.drawn.push(self.state.hp.to_string());
    }
}

#[test]
fn a_method_has_self_as_its_world() {
    let (sched, mut state) = (Scripts::borrowing(), State { hp: 5 });
    let registry = Registry::borrowing().with(Frame::hurt_twice);
    sched.spawn(Frame::hurt_twice());
    play(&sched, &mut state, 1);
    sched.load(&sched.save(&registry).unwrap(), &registry).unwrap();
    assert_eq!(play(&sched, &mut state, 2), ["", "3"]);
}

#[test]
fn generic_code_takes_a_scheduler_of_either_kind() {
    fn finish<W, K: WorldKind<W>>(sched: &Scheduler<W, K>, script: impl Script<W, K>, world: &mut K::World<'_>) {
        sched.spawn(script);
        while !sched.is_empty() {
            sched.tick(DT, world);
        }
    }

    let mut state = State::default();
    finish(&Scheduler::new(), heal(), &mut state);
    assert_eq!(state.hp, 1);
    assert_eq!(frame(&mut state, |cx| finish(&Scripts::borrowing(), draw("a", 2), cx)), "a0 a1");
}

#[test]
fn generic_code_that_knows_only_owned_worlds_needs_no_new_bound() {
    fn everywhere<W: 'static, C: Script<W, Output = ()> + Clone>(script: C, world: &mut W) {
        let sched = Scheduler::default();
        sched.execute_once(Erased::new(script.clone()), world);
        sched.execute_once(co::all((script.clone(), Wait::NextFrame)), world);
        sched.tick(DT, world);
        in_a_task(script, world);
    }

    fn in_a_task<W, C: Yieldable<W>>(script: C, world: &mut W) {
        let mut task = Task::new(script);
        while task.tick(DT, world).is_none() {}
    }

    let mut state = State::default();
    everywhere(heal(), &mut state);
    assert_eq!(state.hp, 3);
}

#[test]
fn methods_that_take_the_world_are_values() {
    fn apply(part: impl Fn(&Scheduler<State>, &mut State), sched: &Scheduler<State>, state: &mut State) {
        part(sched, state);
    }

    let (sched, mut state) = (Scheduler::new(), State::default());
    sched.execute_once(heal(), &mut state);
    sched.begin_frame(DT);
    for part in [Scheduler::update, Scheduler::end_of_frame] {
        part(&sched, &mut state);
    }
    assert_eq!(state.hp, 1);

    sched.spawn(heal());
    let shutdown: fn(&Scheduler<State>, &mut State) = Scheduler::shutdown;
    apply(Scheduler::run_cleanups, &sched, &mut state);
    apply(shutdown, &sched, &mut state);
    assert!(sched.is_empty());
}

#[test]
fn a_world_may_still_borrow_for_the_whole_run() {
    #[co::coroutine]
    #[allow(clippy::needless_lifetimes)]
    fn rotate<'a>(#[world] names: &mut Vec<&'a str>, last: &'a str) {
        let first = names.remove(0);
        yield_!();
        names.extend([first, last]);
    }

    #[co::coroutine]
    #[allow(unknown_lints, mismatched_lifetime_syntaxes)]
    fn push(#[world] _names: &mut Vec<&str>, name: &str) {
        yield_!(rotate(name));
    }

    let text = String::from("abc");
    let (mut task, mut names) = (Task::new(push(&text[2..])), vec![&text[..1], &text[1..2]]);
    while task.tick(DT, &mut names).is_none() {}
    assert_eq!(names, ["b", "a", "c"]);
}
