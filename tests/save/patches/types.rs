//! The types that a yield waits on, where serde's name for one says too little or too much.

use serde::{Deserialize, Serialize};

use super::*;

macro_rules! types {
    ($($item:item)*) => {$(#[derive(Clone, Default, Serialize, Deserialize)] $item)*};
}

types! {
    struct Threshold { value: u32 }
    #[serde(transparent)] struct HpBelow(u32);
    #[serde(transparent)] struct GoldAbove(u32);
    #[serde(transparent)] struct Hungry(Threshold);
    #[serde(transparent)] struct Thirsty(Threshold);
    #[serde(tag = "kind")] enum Weather { #[default] Rain }
    #[serde(tag = "kind")] enum Mood { #[default] Rain }
    struct Hit<T>(T);
}

macro_rules! never_hold {
    ($($type:ty),*) => {$(
        impl co::Condition<Log> for $type {
            fn holds(&self, _: &Log) -> bool {
                false
            }
        }
    )*};
}

never_hold!(HpBelow, GoldAbove, Hungry, Thirsty);

macro_rules! waiting_on {
    ($($operand:tt)+) => {
        version!(|_log| {
            let _ = yield_!($($operand)+);
        })
    };
}

#[test]
fn another_with_the_same_name_in_serde_outdates_the_save() {
    let swaps = [
        (waiting_on!(co::wait_for(HpBelow(1))), waiting_on!(co::wait_for(GoldAbove(1))), "wait_for(GoldAbove)"),
        (waiting_on!(co::wait_for(Hungry::default())), waiting_on!(co::wait_for(Thirsty::default())), "Thirsty"),
        (waiting_on!(co::next_event::<Weather>()), waiting_on!(co::next_event::<Mood>()), "event(Mood)"),
        (waiting_on!(co::next_event::<Hit<u8>>()), waiting_on!(co::next_event::<Hit<i8>>()), "event(Hit<i8>)"),
        (waiting_on!(co::receive::<Vec<u8>>()), waiting_on!(co::receive::<Vec<i8>>()), "receive(Vec<i8>)"),
        (
            waiting_on!(co::race((idle(), co::timeout(1.0, co::next_event::<HpBelow>())))),
            waiting_on!(co::race((idle(), co::timeout(1.0, co::next_event::<u32>())))),
            "timeout(event(u32))",
        ),
    ];
    for (old, new, words) in swaps {
        assert!(old.finish(&old.save_after(0)).is_ok());
        new.refuses(&old.save_after(0), "quest", words);
    }
}

#[test]
fn was_vouches_that_such_a_type_was_only_renamed() {
    let old = waiting_on!(co::wait_for(HpBelow(1)), label = "hurt");
    waiting_on!(co::wait_for(GoldAbove(1)), label = "hurt").refuses(&old.save_after(0), "quest", "was = \"hurt\"");
    let vouched = waiting_on!(co::wait_for(GoldAbove(1)), label = "wounded", was = "hurt");
    assert!(vouched.finish(&old.save_after(0)).is_ok());
}

#[test]
fn a_flattened_field_may_be_added_and_taken_away() {
    mod flattened {
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        pub struct Threshold {
            value: u32,
            #[serde(flatten)]
            extra: std::collections::BTreeMap<String, u32>,
        }
    }

    let (old, new) =
        (waiting_on!(co::next_event::<Threshold>()), waiting_on!(co::next_event::<flattened::Threshold>()));
    assert!(new.finish(&old.save_after(0)).is_ok() && old.finish(&new.save_after(0)).is_ok());
    assert!(new.finish(&as_format_1(&old.save_after(0))).is_ok());
}

fn as_format_1(save: &Save) -> Save {
    serde_json::from_str(&serde_json::to_string(save).unwrap().replace("\"format\":2", "\"format\":1")).unwrap()
}

#[test]
fn a_registry_tells_them_apart_at_the_top_and_knows_their_names_in_format_1() {
    let (sched, hurt) = (Scheduler::<Log>::new(), || Registry::new().with(|| co::wait_for(HpBelow(0))));
    sched.spawn(co::wait_for(HpBelow(1)));
    let save = sched.save(&hurt().with(|| co::wait_for(GoldAbove(0)))).unwrap();
    let error = sched.load(&save, &Registry::new().with(|| co::wait_for(GoldAbove(0)))).unwrap_err();
    assert_eq!((error.kind(), error.function()), (ErrorKind::Unregistered, Some("wait_for(HpBelow)")));

    let json = serde_json::to_string(&as_format_1(&save)).unwrap().replace("wait_for(HpBelow)", "wait_for(u32)");
    sched.load(&serde_json::from_str(&json).unwrap(), &hurt()).unwrap();
    assert_eq!(sched.len(), 1);
}
