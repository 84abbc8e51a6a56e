use std::borrow::Cow;
use std::collections::VecDeque;
#[derive(Debug, Clone)]
struct P {
    name: String,
    tags: Vec<&'static str>,
    hp: i32,
}
#[co::coroutine]
fn generic<T: std::fmt::Debug + Clone + 'static>(items: Vec<T>, skip: usize) {
    for (i, x) in items.iter().enumerate().skip(skip) {
        yield_!();
        println!("{i} {x:?}");
    }
    for pair in items.iter().zip(items.iter().skip(1)) {
        yield_!();
        println!("{pair:?}");
    }
    for x in items.iter().cloned() {
        yield_!();
        println!("{x:?}");
    }
}
#[co::coroutine]
fn entry(#[world] w: &mut World) {
    yield_!(generic(vec![1, 2, 3], 1));
    let mut ps =
        vec![P { name: "a,b".into(), tags: vec!["x", "y"], hp: 1 }, P { name: "c".into(), tags: vec![], hp: 2 }];
    let sep = String::from(",");
    for p in &ps {
        for s in p.name.split(&sep) {
            yield_!();
            println!("{s} {}", p.hp);
        }
    }
    let c = ',';
    for s in ps[0].name.split(c).map(str::len) {
        yield_!();
        println!("{s}");
    }
    for P { hp, tags, .. } in ps.iter_mut().filter(|p| p.hp > 0) {
        yield_!();
        *hp += 1;
        for t in tags {
            yield_!();
            *t = "z";
        }
    }
    for &t in ps[0].tags.iter().take(5) {
        yield_!();
        println!("{t}");
    }
    for t in ps[0].tags.iter().chain(["k"].iter()) {
        yield_!();
        println!("{t}");
    }
    for t in ps[0].tags.iter().chain(&["k"]) {
        yield_!();
        println!("{t}");
    }
    let cow: Cow<str> = Cow::Owned("q r".into());
    for s in cow.split_whitespace().rev() {
        yield_!();
        println!("{s}");
    }
    let d: VecDeque<_> = [1, 2, 3].into();
    for (a, (b, c)) in d.iter().zip(ps.iter().zip(1..)) {
        yield_!();
        println!("{a} {b:?} {c}");
    }
    for w2 in w.queue.clone().windows(2) {
        let [a, b] = w2 else { continue };
        yield_!();
        w.score += (a + b) as i32;
    }
    let mut e = w.enemies.clone();
    let Enemy { name, pos: Vec2 { x, .. }, .. } = &mut e[1];
    yield_!();
    name.push('!');
    *x += 1.0;
    let boxed = Box::new(Some(3));
    if let Some(n) = &*boxed {
        yield_!();
        println!("{n}");
    }
    let o = Some(String::from("o"));
    for s in o.iter() {
        yield_!();
        println!("{s}");
    }
    match o {
        Some(ref s) if s.len() == 1 => {
            yield_!();
            println!("{s}")
        }
        Some(s) => {
            yield_!();
            drop(s)
        }
        None => {}
    }
    let mut it = 0;
    let r = match &e[it].hp {
        0 => 0,
        hp => {
            it += 1;
            yield_!();
            *hp
        }
    };
    println!("{r} {it} {e:?}");
    let (a, _) = &(String::from("a"), 1);
    yield_!();
    println!("{a}");
    for x in ps.iter().skip(1) {
        yield_!();
        println!("{x:?}");
    }
}
