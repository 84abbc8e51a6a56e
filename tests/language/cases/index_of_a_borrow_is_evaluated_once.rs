use std::collections::BTreeMap;
use std::rc::Rc;

#[co::coroutine]
fn entry() {
    let mut grid = vec![vec![1, 2, 3], vec![4, 5, 6]];
    let mut row = 0;
    let cell = &mut grid[traced(row)][traced(2)];
    row += 1;
    yield_!();
    *cell += 10;
    let mut from = 1;
    let tail = &grid[row][traced(from)..];
    from += 1;
    yield_!();
    let span = 0..from;
    let head: &[i32] = &grid[0][span];
    for _ in 0..2 {
        yield_!();
        println!("{head:?} {tail:?}");
    }

    let stock = BTreeMap::from([(1, "rope"), (2, "torch")]);
    let (fixed, mut moving) = (1, 2);
    let (first, second) = (&stock[&fixed], &stock[&moving]);
    moving -= 1;
    yield_!();
    println!("{first} {second} {moving}");

    let shared = Rc::new(String::from("camp"));
    let name = &*shared;
    let initial = &name[..1];
    yield_!();
    println!("{name} {initial} {grid:?}");
}
