//! Rules out at a glance that one name is a misspelling of another.

/// A misspelling has one edit for so many letters, up to `MOST_EDITS`.
const LETTERS_PER_EDIT: usize = 4;
const MOST_EDITS: usize = 2;

/// How many edits a word of so many letters may be away from the one that was meant.
pub fn tolerated_edits(letters: usize) -> usize {
    (letters / LETTERS_PER_EDIT).min(MOST_EDITS)
}

/// Which letters a name has and how many, whatever their case and whatever separates them.
#[derive(Clone, Copy)]
pub struct Sketch {
    set: u64,
    count: usize,
    edits: usize,
    /// Other scripts have letters that change in number with their case, so a sketch says nothing about them.
    is_ascii: bool,
}

impl Sketch {
    #[inline(never)]
    pub fn of(name: &[u8]) -> Sketch {
        let (mut set, mut count) = (0, 0);
        for letter in name.iter().filter(|byte| !matches!(byte, b' ' | b'_' | b'-')) {
            (set, count) = (set | 1 << (letter.to_ascii_lowercase() % 64), count + 1);
        }
        Sketch { set, count, edits: tolerated_edits(name.len()), is_ascii: name.is_ascii() }
    }

    /// An edit changes the number of letters by one at most, and their set by two.
    #[inline]
    pub fn may_misspell(&self, meant: &Sketch) -> bool {
        self.count.abs_diff(meant.count) <= self.edits
            && (self.set ^ meant.set).count_ones() as usize <= 2 * self.edits
            || !(self.is_ascii && meant.is_ascii)
    }
}
