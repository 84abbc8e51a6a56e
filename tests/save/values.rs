//! Whatever serde can describe comes back exactly, even where JSON has no way to say it.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fmt::Debug;

use coroutine_runtime::save::ErrorKind;
use coroutine_runtime::{self as co, Step, Time};
use serde::{Deserialize, Serialize};

use crate::Format;

#[co::coroutine(save)]
fn hold<T: Serialize + Deserialize<'static> + 'static>(value: T) -> T {
    yield_!();
    value
}

fn through<T: Serialize + Deserialize<'static> + 'static>(format: Format, value: T) -> T {
    let mut running = hold(value).start();
    assert!(matches!(running.resume(&mut (), &Time::new()), Step::Yield(_)));
    let Step::Done(value) = format.round_trip(&running).resume(&mut (), &Time::new()) else { panic!("it yields once") };
    value
}

/// Compares the `Debug` text, which tells `-0.0` from `0.0` and takes NaN for itself.
#[track_caller]
fn survives<T: Serialize + Deserialize<'static> + Clone + Debug + 'static>(value: T) {
    for format in Format::BOTH {
        assert_eq!(format!("{:?}", through(format, value.clone())), format!("{value:?}"), "{format:?}");
    }
}

#[test]
fn extreme_numbers() {
    survives((u64::MAX, i64::MIN, u128::MAX, i128::MIN, i128::from(u64::MAX), 7u128, -7i128));
    survives([f64::NAN, f64::INFINITY, -0.0, f64::MIN_POSITIVE, f64::MAX, 0.1 + 0.2, 5e-324]);
    survives([f32::NAN, f32::NEG_INFINITY, -0.0, f32::MAX, 0.1, 7.038_531e-26]);
}

#[test]
fn random_floats() {
    let mut rng = fastrand::Rng::with_seed(7);
    survives((0..5000).map(|_| (f64::from_bits(rng.u64(..)), rng.f64())).collect::<Vec<_>>());
    survives((0..5000).map(|_| (f32::from_bits(rng.u32(..)), rng.f32())).collect::<Vec<_>>());
}

#[test]
fn nested_options() {
    survives([None, Some(None), Some(Some(None)), Some(Some(Some(())))]);
}

#[test]
fn keys_that_are_not_strings_or_that_look_like_escapes() {
    survives(BTreeMap::from([((1, 2), 'a'), ((3, 4), 'b')]));
    survives(BTreeMap::from([(String::from("$some"), 1)]));
    survives(BTreeMap::from([(String::from("$float"), String::from("NaN"))]));
}

#[test]
fn every_kind_of_variant_and_bytes() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    enum Order {
        Hold,
        Follow(Option<u32>),
        Move(i8, i8),
        Say { line: CString },
    }
    survives([Order::Hold, Order::Follow(None), Order::Move(-1, 1), Order::Say { line: c"hi".into() }]);
}

#[test]
fn attributes_that_postcard_alone_cannot_read() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Amount {
        Exactly(f32),
        Between { least: u8, most: Option<u8> },
    }
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Loot {
        amount: Amount,
        #[serde(flatten)]
        extra: BTreeMap<String, bool>,
    }
    survives(Loot { amount: Amount::Exactly(0.1), extra: [("cursed".into(), true)].into() });
    survives(Loot { amount: Amount::Between { least: 1, most: None }, extra: BTreeMap::new() });
}

#[test]
fn static_text_is_interned_once() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Line {
        speaker: Option<&'static str>,
        words: String,
    }
    survives((Line { speaker: Some("guard"), words: "halt".into() }, &b"raw"[..]));
    assert_eq!(through(Format::Json, "again").as_ptr(), through(Format::Postcard, "again").as_ptr());
}

#[test]
fn the_deepest_value_that_saves_also_loads() {
    #[derive(Serialize, Deserialize)]
    struct Nest(Vec<Nest>);
    let nest = |depth| (0..depth).fold(Nest(Vec::new()), |inner, _| Nest(vec![inner]));

    let deepest = (0..).take_while(|&depth| hold(nest(depth)).start().save().is_ok()).last().unwrap();
    assert_eq!(hold(nest(deepest + 1)).start().save().unwrap_err().kind(), ErrorKind::TooDeep);
    for format in Format::BOTH {
        assert_eq!(through(format, nest(deepest)).0.len(), 1);
    }
}

#[test]
fn a_wide_integer_that_serde_could_not_read_back_is_refused_when_it_is_saved() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Asset {
        Id(u128),
        Count(u64),
        Path(String),
    }
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Outer<T> {
        beside: i128,
        #[serde(flatten)]
        inner: BTreeMap<String, T>,
    }
    fn outer<T>(inner: T) -> Outer<T> {
        Outer { beside: i128::MIN, inner: [("inner".into(), inner)].into() }
    }

    let refusals = [
        hold(Asset::Id(u128::MAX)).start().save(),
        hold(Asset::Id(1)).start().save(),
        hold(outer(1_u128)).start().save(),
    ];
    for error in refusals.map(Result::unwrap_err) {
        assert!(
            error.kind() == ErrorKind::Unsaveable && error.to_string().contains("`value`: serde cannot"),
            "{error}"
        );
    }
    survives((Asset::Path(u128::MAX.to_string()), outer(1_u64)));
}
