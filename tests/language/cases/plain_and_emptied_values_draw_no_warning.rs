use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

#[derive(Debug)]
struct Named(#[allow(dead_code)] String);

impl std::ops::Mul<i32> for Named {
    type Output = Self;
    fn mul(self, _: i32) -> Self {
        self
    }
}

impl std::ops::Mul<u8> for Named {
    type Output = Self;
    fn mul(self, _: u8) -> Self {
        self
    }
}

fn some(name: &'static str) -> Option<Noisy> {
    Some(Noisy(name))
}

#[co::coroutine]
fn plain<T: std::fmt::Debug>(generic: Option<T>) {
    let (text, boxed, shared) = (String::from("a"), Some(Box::new(1)), Rc::<str>::from("b"));
    let maps = (HashMap::from([(1, vec![Named("c".into())])]), BTreeMap::from([("d", [1.0])]));
    let hidden: Box<dyn Fn() -> usize> = Box::new(|| 1);
    let closure = Some(move || text.len());
    let error = "x".parse::<u32>().map_err(std::io::Error::other);
    println!("{generic:?} {boxed:?} {shared} {maps:?} {} {} {error:?}", hidden(), closure.is_some());
    yield_!();
}

#[co::coroutine]
fn settled_by_the_default_integer() {
    let doubled: Vec<_> = [1, 2].iter().map(|n| n * 2).collect();
    let (alone, pair) = (&1 + 2, (&1.5 * 2.0, Named("a".into())));
    let scaled = Some(Named("b".into()) * 2);
    println!("{doubled:?} {alone} {pair:?} {scaled:?}");
    yield_!();
}

#[co::coroutine]
fn emptied() {
    let unwrapped = some("unwrapped");
    let _first = unwrapped.unwrap();
    let (mut taken, mut reset, mut swapped) = (some("taken"), some("reset"), some("swapped"));
    drop((taken.take(), std::mem::take(&mut swapped)));
    println!("{reset:?}");
    reset = None;
    println!("{reset:?}");
    let pair = (1, Noisy("field"));
    let _second = pair.1;
    let mut list = vec![Noisy("listed")];
    list.clear();
    let thread = std::thread::spawn(|| 1);
    println!("{:?}", thread.join());
    let matched = some("matched");
    if let Some(_held) = matched {
        yield_!();
    }
    match some("scrutinee") {
        Some(_held) => yield_!(),
        _ => yield_!(),
    }
}

#[co::coroutine]
fn entry() {
    yield_!(plain(Some(1)));
    yield_!(settled_by_the_default_integer());
    yield_!(emptied());
}
