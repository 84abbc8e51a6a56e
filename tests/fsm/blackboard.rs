//! Named, typed values.

use coroutine_runtime::fsm::Blackboard;

use crate::errors::assert_fails;
use crate::probe::{B, running};

#[test]
fn values_survive_a_change_of_state() {
    let (mut machine, mut world) = running();
    machine.blackboard_mut().set("score", 1_u32).unwrap();
    world.on("A.leave", |cx| *cx.blackboard.get_mut::<u32>("score").unwrap() += 1);
    world.on("B.enter", |cx| {
        let score: u32 = cx.blackboard.remove("score").unwrap();
        cx.blackboard.set("title", format!("scored {score}")).unwrap();
    });
    machine.change_to::<B>(&mut world).unwrap();
    assert_eq!(machine.blackboard().get::<String>("title").unwrap(), "scored 2");
    assert_fails(machine.blackboard().get::<u32>("score"), "the blackboard has no value `score`");
}

#[test]
fn a_type_mismatch_names_both_types_and_keeps_the_value() {
    let mut board = Blackboard::new();
    board.set("hp", 3_u32).unwrap();
    let message = "the blackboard's `hp` is a `u32`, not a `f32`";
    assert_fails(board.get::<f32>("hp"), message);
    assert_fails(board.get_mut::<f32>("hp"), message);
    assert_fails(board.set("hp", 1.0_f32), message);
    assert_fails(board.remove::<f32>("hp"), message);
    assert_eq!(board.remove("hp"), Ok(3_u32));
    assert!(!board.has("hp"));
    assert_eq!(board.set("hp", 1.0_f32), Ok(()));
}
