#[co::coroutine]
fn entry() {
    let b: Box<[i32]> = Box::new([1, 2]);
    for x in b.iter() {
        yield_!();
        println!("{x}");
    }
    let r = std::rc::Rc::new(vec![1]);
    for x in r.iter() {
        yield_!();
        println!("{x}");
    }
}
