struct P {
    pts: Vec<i32>,
    n: i32,
}

#[co::coroutine]
fn entry() {
    let mut p = P { pts: vec![1, 2], n: 0 };
    for x in &p.pts {
        yield_!();
        p.n += x;
    }
    for x in &mut p.pts {
        p.n += 1;
        yield_!();
        *x += p.n;
    }
    println!("{:?}", p.pts);
}
