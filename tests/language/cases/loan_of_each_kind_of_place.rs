use std::{collections::BTreeMap, rc::Rc};

#[co::coroutine]
fn bump(#[lent] number: &mut i32, by: i32) {
    yield_!();
    *number += by;
    yield_!();
    println!("now {number}");
}

#[co::coroutine]
fn show(#[lent] numbers: &[i32], #[lent] _: &str, #[lent] unit: &str) -> usize {
    yield_!();
    println!("{numbers:?} {unit}");
    numbers.len()
}

#[co::coroutine]
fn entry() {
    let (mut grid, mut pair, mut boxed) = (vec![vec![1, 2], vec![3, 4, 5]], (1, (2, 3)), Box::new(7));
    let (shared, mut row) = (Rc::new([8, 9]), 0);
    let names = BTreeMap::from([(String::from("a"), vec![1])]);
    row += 1;
    yield_!(bump(lend!(&mut grid[traced(row)][traced(2)]), traced(10)));
    yield_!(bump(lend!(&mut pair.1.0), 1));
    yield_!(bump(lend!(&mut *boxed), 1));
    yield_!(bump(lend!(&mut boxed), 1));
    yield_!(bump(lend!(&mut 5), 1));
    let count = yield_!(show(lend!(&grid[row][traced(1)..]), "skipped", lend!("m"))) + yield_!(show(lend!(&*shared), lend!("x"), "s"));
    let key = String::from("a");
    yield_!(show(lend!(&names[&key]), "", lend!(&key)));
    yield_!(show(&[1, 2], "", lend!(&key[..row])));
    let part = &mut pair.0;
    yield_!(bump(lend!(part), 4));
    *part += 1;
    println!("{grid:?} {pair:?} {boxed} {count} {row}");
}
