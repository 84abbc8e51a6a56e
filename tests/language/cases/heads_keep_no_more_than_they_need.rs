use std::cell::RefCell;
use std::ops::Index;

struct Pos {
    x: usize,
}
struct Grid(Vec<u8>);

impl Index<Pos> for Grid {
    type Output = u8;
    fn index(&self, at: Pos) -> &u8 {
        &self.0[at.x]
    }
}

impl Grid {
    fn keys(&self) -> std::ops::Range<usize> {
        0..self.0.len()
    }
}

fn names(w: &World) -> &[Enemy] {
    &w.enemies
}

#[co::coroutine]
fn entry(#[world] w: &mut World) {
    // An index that crosses no yield needs no `Clone`.
    let grid = Grid(vec![1, 2]);
    let cell = &grid[Pos { x: 1 }];
    println!("{cell}");
    let shared = RefCell::new(grid);
    for key in shared.borrow().keys() {
        yield_!();
        println!("{key} {}", shared.borrow().0[key]);
    }
    for n in Some(1).iter().skip(0) {
        yield_!();
        println!("{n}");
    }
    let ids = vec![1, 2];
    for (id, enemy) in ids.iter().zip(w.enemies.iter()) {
        if enemy.hp > *id {
            yield_!();
            break;
        }
    }
    for enemy in names(w).iter().skip(1) {
        if enemy.hp > 0 {
            yield_!();
            break;
        }
    }
    for (n, part) in (traced(3)..).zip(ids.chunks(traced(1))) {
        yield_!();
        println!("{n} {part:?}");
    }
    let mut rules = (String::from(","), 0);
    for part in "a,b".to_owned().split(&rules.0) {
        yield_!();
        rules.1 += part.len();
    }
    println!("{rules:?}");
}
