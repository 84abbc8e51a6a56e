#[derive(Debug)]
enum E {
    A(Option<&'static (i32, i32)>),
    B(&'static Option<i32>),
}
fn touch(_: &mut Vec<i32>) {}
#[co::coroutine]
fn shared(xs: &[i32], names: &[String]) {
    let own = vec![7, 8];
    for (a, b) in xs.iter().zip(&own) {
        yield_!();
        println!("{a} {b}");
    }
    for n in names.iter().map(|n| n.as_str()) {
        yield_!();
        println!("{n}");
    }
}
#[co::coroutine]
fn entry() {
    yield_!(shared(&[1, 2], vec![String::from("n")].leak()));
    let mut v = vec![1, 2, 3];
    let r = &v[traced(0)];
    println!("{r}");
    touch(&mut v);
    yield_!();
    for x in v.iter().skip(1) {
        if *x == 2 {
            v.push(1);
            yield_!();
            break;
        }
    }
    for x in v.iter().skip(1) {
        if *x == 2 {
            drop(v);
            yield_!();
            break;
        }
        yield_!();
    }
    let mut e = E::B(&Some(1));
    if let E::B(Some(n)) = &e {
        e = E::A(Some(&(1, 2)));
        yield_!();
        println!("{n}");
    }
    if let E::A(Some((a, _b))) = &e {
        yield_!();
        println!("{a}");
    }
    let mut other = E::B(&Some(2));
    if let E::B(Some(n)) = &mut other {
        std::mem::swap(&mut other, &mut E::B(&Some(3)));
        yield_!();
        println!("{n}");
    }
    let mut s: &'static str = "ab cd";
    for word in s.split(' ') {
        s = "zz";
        yield_!();
        println!("{word} {s}");
    }
    let t = String::from("x y");
    for _word in t.split(' ') {
        yield_!();
    }
    for _ in t.lines() {
        yield_!();
    }
    for (_, c) in t.char_indices() {
        yield_!();
        println!("{c}");
    }
    #[keep]
    let n = vec![Noisy("n1"), Noisy("n2")];
    let _g = Noisy("g");
    for _x in n.iter().skip(1) {
        yield_!();
    }
    let first = &n[0];
    yield_!();
    first.touch();
    {
        let dead = vec![Noisy("d1"), Noisy("d2")];
        let _after = Noisy("after");
        for item in dead.iter().skip(1) {
            yield_!();
            item.touch();
        }
        println!("end");
    }
    let x = vec![Some(1)];
    let x = &x[0];
    if let Some(x) = x {
        yield_!();
        println!("{x}");
    }
    let a = [1, 2, 3];
    let y = &a[yield_!(later(1))];
    yield_!();
    println!("{y}");
    for y in yield_!(later(vec![1])).iter() {
        yield_!();
        println!("{y}");
    }
}
#[co::coroutine]
fn later<T>(t: T) -> T {
    yield_!();
    t
}
