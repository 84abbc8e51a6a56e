use std::io::{BufRead, Cursor, Read};

struct Bag(Vec<&'static str>);

impl Bag {
    fn keys(&self) -> Vec<Noisy> {
        traced(&self.0).iter().map(|name| Noisy(name)).collect()
    }
    fn values(self) -> std::vec::IntoIter<&'static str> {
        self.0.into_iter()
    }
    fn chunks(&mut self, size: u8) -> Query {
        self.0.clear();
        Query(size)
    }
}

struct Query(u8);

impl Query {
    fn take(self, name: &str) -> Self {
        Self(self.0 + name.len() as u8)
    }
    fn map(self, change: impl Fn(u8) -> u8) -> std::ops::Range<u8> {
        0..change(self.0)
    }
}

#[co::coroutine(clone)]
fn cloned() {
    let bag = Bag(vec!["rope", "torch"]);
    let mut seen = 0;
    for name in bag.values().skip(1).map(move |name| {
        seen += 1;
        (seen, name)
    }) {
        yield_!();
        println!("{name:?}");
    }
}

#[co::coroutine]
fn entry() {
    let reader = Cursor::new("one\ntwo");
    yield_!();
    for line in reader.lines() {
        yield_!();
        println!("{line:?}");
    }
    let readers = (Cursor::new([1, 2]), Cursor::new("x,y"));
    for byte in readers.0.bytes().zip(readers.1.split(b',')) {
        yield_!();
        println!("{byte:?}");
    }
    for line in Cursor::new("three").lines().map_while(Result::ok) {
        yield_!();
        println!("{line}");
    }

    let mut bag = Bag(vec!["a", "b"]);
    for _key in bag.keys() {
        yield_!();
        println!("holding");
    }
    for key in bag.keys() {
        yield_!();
        key.touch();
    }
    for n in bag.chunks(traced(1)).take("ab").map(|n| n.pow(1)) {
        yield_!();
        println!("{n}");
    }
    yield_!(cloned());

    for round in 0..3 {
        let reader = Cursor::new("four\nfive");
        yield_!();
        if round == 1 {
            for line in reader.lines() {
                if line.unwrap() == "five" {
                    yield_!();
                    break;
                }
                yield_!();
            }
        }
    }
}
