//! What every case can use, in both of its forms.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}
impl Vec2 {
    pub fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }
    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }
}

#[derive(Clone, Debug)]
pub struct Enemy {
    pub name: String,
    pub hp: i32,
    pub pos: Vec2,
}

#[derive(Debug)]
pub struct World {
    pub score: i32,
    pub enemies: Vec<Enemy>,
    pub queue: Vec<u32>,
}
impl World {
    pub fn sample() -> Self {
        let enemy = |name: &str, hp, x| Enemy { name: name.into(), hp, pos: Vec2::new(x, 0.0) };
        World { score: 0, enemies: vec![enemy("bat", 2, 3.0), enemy("ogre", 5, 8.0)], queue: vec![1, 2, 3] }
    }
    pub fn enemy_mut(&mut self, i: usize) -> &mut Enemy {
        &mut self.enemies[i]
    }
}

/// Prints when it is dropped.
#[derive(Debug)]
pub struct Noisy(pub &'static str);
impl Noisy {
    pub fn touch(&self) {
        println!("touch {}", self.0)
    }
}
impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {}", self.0)
    }
}

/// Prints when it is evaluated.
pub fn traced<T: std::fmt::Debug>(value: T) -> T {
    println!("eval {value:?}");
    value
}
