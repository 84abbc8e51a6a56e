//! The world that the scripts are lent: plain data, and the rules that move it.

use macroquad::math::{Vec2, vec2};
use serde::{Deserialize, Serialize};

pub const SIZE: Vec2 = vec2(560.0, 720.0);
pub const BOSS_HOME: Vec2 = vec2(280.0, 170.0);
pub const BOSS_HP: u32 = 300;
pub const BOSS_RADIUS: f32 = 38.0;
pub const BULLET_RADIUS: f32 = 6.0;
pub const PLAYER_SPEED: f32 = 250.0;
const PLAYER_RADIUS: f32 = 3.0;

/// All that the player can do in one step. The same controls always give the same fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    pub direction: Vec2,
    pub fire: bool,
    pub skip: bool,
    pub slow: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arena {
    pub controls: Controls,
    pub player: Player,
    pub boss: Boss,
    pub bullets: Vec<Bullet>,
    pub shots: Vec<Vec2>,
    pub caption: String,
    pub ending: Option<Ending>,
    seed: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub position: Vec2,
    pub lives: u8,
    /// Seconds of safety left after a hit.
    pub grace: f32,
    reload: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Boss {
    pub position: Vec2,
    pub hp: u32,
    /// From 1; the intro is 0.
    pub phase: u8,
    pub shielded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bullet {
    pub position: Vec2,
    pub velocity: Vec2,
    pub tint: Tint,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tint {
    Rose,
    Amber,
    Violet,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Victory,
    Defeat,
}

impl Default for Arena {
    fn default() -> Self {
        Self {
            controls: Controls::default(),
            player: Player { position: vec2(280.0, 630.0), lives: 3, grace: 0.0, reload: 0.0 },
            boss: Boss { position: vec2(BOSS_HOME.x, -60.0), hp: BOSS_HP, phase: 0, shielded: true },
            bullets: Vec::new(),
            shots: Vec::new(),
            caption: String::new(),
            ending: None,
            seed: 1,
        }
    }
}

impl Arena {
    /// Fires a bullet from the boss.
    pub fn fire(&mut self, angle: f32, speed: f32, tint: Tint) {
        self.bullets.push(Bullet { position: self.boss.position, velocity: Vec2::from_angle(angle) * speed, tint });
    }

    pub fn angle_to_player(&self) -> f32 {
        let offset = self.player.position - self.boss.position;
        offset.y.atan2(offset.x)
    }

    /// A number from 0 to 1. The generator is part of the world, so it rewinds and saves with the rest.
    pub fn random(&mut self) -> f32 {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        f32::from((self.seed >> 16) as u16) / f32::from(u16::MAX)
    }

    pub fn advance(&mut self, dt: f32) {
        self.move_player(dt);
        self.move_shots(dt);
        self.move_bullets(dt);
    }

    fn move_player(&mut self, dt: f32) {
        let player = &mut self.player;
        let moved = player.position + self.controls.direction.normalize_or_zero() * PLAYER_SPEED * dt;
        player.position = moved.clamp(Vec2::splat(12.0), SIZE - 12.0);
        player.grace = (player.grace - dt).max(0.0);
        player.reload = (player.reload - dt).max(0.0);
        if self.controls.fire && player.reload == 0.0 {
            player.reload = 0.09;
            self.shots.push(player.position);
        }
    }

    fn move_shots(&mut self, dt: f32) {
        let boss = &mut self.boss;
        self.shots.retain_mut(|shot| {
            shot.y -= 900.0 * dt;
            let hits = shot.distance(boss.position) < BOSS_RADIUS;
            if hits && !boss.shielded {
                boss.hp = boss.hp.saturating_sub(1);
            }
            !hits && shot.y > 0.0
        });
    }

    fn move_bullets(&mut self, dt: f32) {
        self.bullets.retain_mut(|bullet| {
            bullet.position += bullet.velocity * dt;
            (bullet.position - SIZE / 2.0).abs().cmplt(SIZE / 2.0 + BULLET_RADIUS).all()
        });
        let player = &mut self.player;
        let touches = |bullet: &Bullet| bullet.position.distance(player.position) < BULLET_RADIUS + PLAYER_RADIUS;
        if player.grace == 0.0 && self.bullets.iter().any(touches) {
            player.lives = player.lives.saturating_sub(1);
            player.grace = 2.0;
        }
        if player.lives == 0 {
            self.ending = Some(Ending::Defeat);
        }
    }
}
