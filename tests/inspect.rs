//! The inspector, as data and as a tree.

mod common;

use coroutine_runtime::{self as co, CoroutineMgr, Scheduler, Status, Time, Wait};

const FIRST_LINE: u32 = line!();
#[co::coroutine(debug)]
fn patrol(name: &'static str) {
    let laps = 2;
    yield_!(co::race((walk(3).finally(walk(0)), Wait::Secs(2.0), walk(9))), label = "round");
    println!("{name} did {laps} laps");
}

#[co::coroutine(debug)]
fn walk(steps: u32) {
    let mut left = steps;
    while left > 0 {
        yield_!(Wait::Frames(5));
        left -= 1;
    }
}

#[co::coroutine]
fn rest() {
    let secret = 1;
    yield_!(Wait::Secs(2.0));
    println!("{secret}");
}

fn at(offset: u32) -> String {
    format!("{}:{}", file!(), FIRST_LINE + offset)
}

#[test]
fn the_tree_shows_each_yield_and_the_locals_under_debug() {
    let sched = Scheduler::new();
    assert_eq!(sched.inspect().to_string(), "no coroutines");
    sched.execute_once(patrol("Ada"), &mut ());
    sched.tick(0.5, &mut ());
    sched.register(rest(), false, &mut ());
    sched.spawn(walk(1));
    let expected = format!(
        "\
#1v0 rest: Idle
#0v0 patrol: Running, waits for 4 frames or 1.50 s
└─ patrol at {} (round) with name = \"Ada\", laps = 2
   └─ race
      ├─ walk at {} with left = 3
      └─ walk at {} with left = 9
#2v0 walk: Running, waits for the next frame",
        at(4),
        at(12),
        at(12)
    );
    assert_eq!(sched.inspect().to_string(), expected);
}

#[test]
fn the_data_holds_the_same_and_a_pause_keeps_what_is_left() {
    let sched = Scheduler::new();
    let group = sched.new_group();
    let id = sched.execute_once_in(group, walk(2), &mut ());
    sched.tick(0.1, &mut ());
    sched.pause(id);
    sched.tick(0.1, &mut ());

    let [report] = &sched.inspect().coroutines[..] else { panic!("there is one coroutine") };
    assert_eq!((report.id, report.name, report.status, report.group), (id, "walk", Status::Paused, Some(group)));
    assert_eq!(report.remaining, [Wait::Frames(4)]);
    let frame = report.stack.as_ref().unwrap();
    assert_eq!(frame.site.map(|site| (site.file, site.line, site.label)), Some((file!(), FIRST_LINE + 12, None)));
    assert_eq!(frame.locals.iter().map(|local| (local.name, &*local.value)).collect::<Vec<_>>(), [("left", "2")]);
}

#[test]
fn a_wait_on_an_id_names_it() {
    #[co::coroutine]
    fn follow(id: co::CoroutineId) {
        yield_!(id);
    }
    let leader = CoroutineMgr::execute_once(rest());
    CoroutineMgr::execute_once(follow(leader));
    let report = CoroutineMgr::inspect().coroutines.pop().unwrap();
    assert!(report.remaining.is_empty());
    assert!(report.to_string().ends_with(&format!("└─ join with id = {leader:?}")), "{report}");
}

#[test]
fn a_coroutine_can_inspect_its_own_scheduler() {
    #[co::coroutine]
    fn overlay(#[world] text: &mut String, #[scheduler] sched: &Scheduler<String>) {
        yield_!();
        *text = sched.inspect().to_string();
    }
    let (sched, mut text) = (Scheduler::new(), String::new());
    sched.execute_once(overlay(), &mut text);
    sched.tick(0.1, &mut text);
    assert_eq!(text, "#0v0 overlay: Running");
}

#[test]
fn a_coroutine_driven_by_hand_has_a_stack() {
    let mut running = rest().start();
    assert_eq!(running.stack().to_string(), "rest");
    let _ = running.resume(&mut (), &Time::new());
    assert_eq!(running.stack().to_string(), format!("rest at {}", at(20)));
}

#[test]
fn debug_and_save_add_nothing_to_the_state_or_to_a_resume() {
    macro_rules! measure {
        ($($option:ident),*) => {{
            #[co::coroutine($($option),*)]
            fn count(mut n: u64) {
                while n > 0 {
                    yield_!();
                    n -= 1;
                }
            }
            let mut running = count(3).start();
            (common::allocations(|| _ = running.resume(&mut (), &Time::new())), size_of_val(&running))
        }};
    }
    assert_eq!(measure!(debug, save), (0, measure!().1));
}

#[test]
fn each_kind_of_condition_is_named() {
    struct HpBelow(u32);

    impl co::Condition<u32> for HpBelow {
        fn holds(&self, hp: &u32) -> bool {
            *hp < self.0
        }
    }

    fn is_dead(hp: &u32) -> bool {
        *hp == 0
    }

    #[co::coroutine]
    fn watch(#[world] _hp: &mut u32, floor: u32) {
        yield_!(co::race((
            co::wait_while(|hp: &u32| {
                // Line breaks and comments do not spread it over the tree.
                *hp > floor // Nor does one at the end of a line.
            }),
            co::wait_for(HpBelow(10))
        )));
    }

    let (sched, mut hp) = (Scheduler::new(), 100);
    sched.execute_once(watch(5), &mut hp);
    sched.execute_once(co::wait_until(is_dead), &mut hp);
    let text = sched.inspect().to_string();
    let lines: Vec<_> =
        text.lines().map(|line| line.replace("inspect::each_kind_of_condition_is_named::", "")).collect();
    assert!(lines[1].ends_with(" on `wait_while(|hp: &u32| { *hp > floor }), wait_for(HpBelow(10))`"), "{text}");
    assert_eq!(lines[3..5], ["      ├─ wait_while", "      └─ wait_for with condition = HpBelow"]);
    assert_eq!(lines[6], "└─ wait_until with condition = is_dead");
}
