//! Finds the name that a misspelt one was meant to be, at a bounded cost.

/// Longer names are not compared.
const LONGEST: usize = 64;
/// Roughly the characters compared for one report, which take a few tenths of a second.
const BUDGET: usize = 20_000_000;

pub struct Near<T> {
    pub candidate: T,
    /// The two differ only in case, spaces, dashes and underscores.
    pub is_same_word: bool,
    /// Two letters are swapped, or one is dropped or doubled, which seldom makes another word.
    pub is_typo: bool,
    /// No other candidate is as near.
    pub is_only: bool,
}

impl<T> Near<T> {
    pub fn is_sure(&self) -> bool {
        self.is_only && (self.is_same_word || self.is_typo)
    }
}

pub struct Speller {
    budget: usize,
}

impl Default for Speller {
    fn default() -> Self {
        Speller { budget: BUDGET }
    }
}

fn fold(word: &str, into: &mut Vec<char>) {
    into.clear();
    // A dash is a sign or a range unless it stands between two letters.
    let is_joint = |at: usize| {
        word[..at].ends_with(char::is_alphabetic) && word[at + 1..].starts_with(char::is_alphabetic)
    };
    let letters = word
        .char_indices()
        .filter(|&(at, c)| !matches!(c, ' ' | '_') && (c != '-' || !is_joint(at)))
        .map(|(_, c)| c);
    if word.is_ascii() {
        into.extend(letters.map(|letter| letter.to_ascii_lowercase()));
    } else {
        into.extend(letters.flat_map(char::to_lowercase));
    }
}

/// For folded words one edit apart. In a part as short as the `s` of `timeout_s`, one letter is the meaning.
fn is_typo(written: &str, a: &[char], b: &[char]) -> bool {
    let is_swap = || a.iter().all(|letter| b.contains(letter)) && b.iter().all(|letter| a.contains(letter));
    let mut parts = written.split(|c: char| !c.is_lowercase());
    (a.len() != b.len() || is_swap()) && parts.next_back().is_some_and(|last| last.len() > 2)
}

impl Speller {
    pub fn nearest<'c, T>(
        &mut self,
        word: &str,
        candidates: impl Iterator<Item = (&'c str, T)>,
    ) -> Option<Near<T>> {
        if word.len() > LONGEST {
            return None;
        }
        let (mut own, mut other) = (Vec::with_capacity(LONGEST), Vec::with_capacity(LONGEST));
        fold(word, &mut own);
        let tolerance = (own.len() / 4).min(2);
        let mut best: Option<(usize, Near<T>)> = None;
        for (name, candidate) in candidates {
            self.budget = self.budget.checked_sub(8 + name.len().min(LONGEST))?;
            if name.len() > LONGEST {
                continue;
            }
            fold(name, &mut other);
            let Some(distance) = self.distance(&own, &other, tolerance) else { continue };
            match &mut best {
                Some((least, near)) if distance >= *least => near.is_only &= distance > *least,
                _ => {
                    best = Some((
                        distance,
                        Near {
                            candidate,
                            is_same_word: distance == 0,
                            is_typo: distance == 1 && is_typo(word, &own, &other),
                            is_only: true,
                        },
                    ))
                }
            }
        }
        best.map(|(_, near)| near).filter(|_| !own.is_empty())
    }

    fn distance(&mut self, a: &[char], b: &[char], tolerance: usize) -> Option<usize> {
        let digits = |word: &[char]| word.iter().filter(|c| c.is_numeric()).copied().collect::<Vec<_>>();
        let letters = |word: &[char]| word.iter().fold(0u64, |set, &c| set | 1 << (c as u32 % 64));
        // An edit changes the set of letters by two at most, and `line1` is no misspelling of `line2`.
        if a.len().abs_diff(b.len()) > tolerance
            || (letters(a) ^ letters(b)).count_ones() as usize > 2 * tolerance
            || digits(a) != digits(b)
        {
            return None;
        }
        self.budget = self.budget.saturating_sub(a.len() * b.len());
        let text = |word: &[char]| word.iter().collect::<String>();
        Some(if a == b { 0 } else { strsim::osa_distance(&text(a), &text(b)) })
            .filter(|&distance| distance <= tolerance)
    }
}
