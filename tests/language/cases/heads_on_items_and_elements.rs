struct Level {
    rows: Vec<Vec<u8>>,
    visits: u32,
    script: String,
}

#[co::coroutines]
impl Level {
    #[coroutine]
    fn sweep(&mut self) {
        let mut y = 0;
        for cell in self.rows[y].iter_mut().skip(1) {
            y = 1;
            self.visits += 1;
            yield_!();
            *cell += 10;
        }
        for pair in self.rows[y].windows(traced(2)) {
            for cell in pair.iter().rev().copied() {
                yield_!();
                self.visits += u32::from(cell);
            }
        }
        for (number, line) in self.script.lines().enumerate() {
            for word in line.split_whitespace() {
                let rest = &word[1..];
                for letter in rest.chars() {
                    yield_!();
                    println!("{number} {word} {letter}");
                }
            }
        }
        println!("{:?} {}", self.rows, self.visits);
    }
}

#[co::coroutine]
fn entry() {
    let level = Level { rows: vec![vec![1, 2, 3], vec![4, 5, 6]], visits: 0, script: "go on\nup".into() };
    yield_!(Box::leak(Box::new(level)).sweep());

    let (mut speeds, pushes) = ([1; 3], vec![5, 6]);
    'all: for (speed, push) in speeds.iter_mut().zip(&pushes) {
        loop {
            yield_!();
            *speed += push;
            if *speed > 11 {
                yield_!();
                println!("{push}");
                break 'all;
            } else if *speed > 10 {
                continue 'all;
            }
        }
    }
    println!("{speeds:?}");
}
