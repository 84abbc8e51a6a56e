//! Reads as much of Markdown as these checks need: fenced blocks, headings and inline links.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Page {
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    /// The lines outside the blocks.
    prose: Vec<String>,
}

pub struct Block {
    /// The file and the line of the opening fence, for messages.
    pub place: String,
    pub fence_line: usize,
    /// The last line of prose before the block.
    pub caption: String,
    /// What follows the opening fence, such as `rust,compile_fail`.
    pub info: String,
    pub lines: Vec<String>,
}

impl Page {
    pub fn read(path: &Path) -> Page {
        Page::parse(path, &fs::read_to_string(path).unwrap())
    }

    pub fn parse(path: &Path, text: &str) -> Page {
        let mut page = Page { path: path.into(), blocks: Vec::new(), prose: Vec::new() };
        let mut lines = text.lines().zip(1..);
        while let Some((line, number)) = lines.next() {
            if let Some(info) = line.trim().strip_prefix("```") {
                let inside = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
                page.blocks.push(Block {
                    place: format!("{}:{number}", path.display()),
                    fence_line: number,
                    caption: page.prose.iter().rfind(|line| !line.is_empty()).cloned().unwrap_or_default(),
                    info: info.into(),
                    lines: inside.map(String::from).collect(),
                });
            } else {
                page.prose.push(line.into());
            }
        }
        page
    }

    /// The target of each link and image.
    pub fn links(&self) -> Vec<String> {
        let outside_code: String = self.prose.join("\n").split('`').step_by(2).collect();
        outside_code.split("](").skip(1).map(|rest| rest.split(')').next().unwrap().into()).collect()
    }

    /// The anchor of each heading, as GitHub spells it.
    pub fn anchors(&self) -> Vec<String> {
        let headings = self.prose.iter().filter(|line| line.starts_with('#'));
        let spell = |heading: &String| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
        };
        headings.map(spell).collect()
    }
}

impl Block {
    /// rustdoc takes a block that names no language for Rust.
    pub fn is_rust(&self) -> bool {
        matches!(self.info.split(',').next(), Some("" | "rust"))
    }
}
