use std::collections::VecDeque;

#[co::coroutine]
fn s(xs: &[i32]) {
    for (i, x) in xs.iter().enumerate().rev() {
        yield_!();
        println!("{i} {x}");
    }
    for (i, x) in xs.iter().rev().enumerate() {
        yield_!();
        println!("{i} {x}");
    }
}

#[co::coroutine]
fn entry() {
    let mut d: VecDeque<i32> = [1, 2].into();
    d.push_front(0);
    for x in &mut d {
        yield_!();
        *x += 1;
    }
    for &x in d.iter().rev() {
        yield_!();
        println!("{x}");
    }
    let mut a = [(1, 2), (3, 4)];
    for (p, q) in &mut a {
        yield_!();
        *p += *q;
        yield_!();
        *q = 0;
    }
    println!("{a:?}");
    yield_!(s(&[7, 8]));
}
