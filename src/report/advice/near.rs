//! Finds the name that a misspelt one was meant to be, at a bounded cost.

use std::sync::{Mutex, PoisonError};

use hashbrown::HashMap;

use crate::schema::{Sketch, tolerated_edits};

/// Longer names are not compared.
const LONGEST: usize = 64;
/// Roughly the characters compared for one report, which take a few tenths of a second.
const BUDGET: usize = 20_000_000;
const COST_PER_CANDIDATE: usize = 8;
const COST_PER_LETTER: usize = 8;

pub struct Near<T> {
    pub candidate: T,
    /// The two differ only in case, spaces, dashes and underscores.
    pub is_same_word: bool,
    /// No other candidate is as near.
    pub is_only: bool,
}

impl<T> Near<T> {
    pub fn is_sure(&self) -> bool {
        self.is_only && self.is_same_word
    }
}

pub struct Speller {
    budget: usize,
    /// Some search was given up.
    pub has_run_out: bool,
}

impl Speller {
    pub fn with_budget(budget: u64) -> Self {
        Speller { budget: budget.try_into().unwrap_or(usize::MAX), has_run_out: false }
    }
}

impl Default for Speller {
    fn default() -> Self {
        Speller { budget: BUDGET, has_run_out: false }
    }
}

/// A schema's lists of names, each sorted by spelling when it is first asked for. So a batch reads a long `enum` once,
/// and not once for each record that misses it.
pub struct Spellings<'a, T> {
    /// By the address of the list's owner, which stays where it is for as long as the schema is compiled.
    lists: Mutex<HashMap<usize, BySpelling<'a, T>>>,
}

type BySpelling<'a, T> = HashMap<Vec<char>, Vec<(&'a str, T)>>;

impl<T> Default for Spellings<'_, T> {
    fn default() -> Self {
        Spellings { lists: Mutex::default() }
    }
}

impl<'a, T: Copy> Spellings<'a, T> {
    /// Those of the owner's names that differ from the word only in case and separators. Two are enough to show a tie.
    pub fn same_words<Owner>(
        &self,
        word: &str,
        owner: &Owner,
        names: impl Iterator<Item = (&'a str, T)>,
    ) -> Vec<(&'a str, T)> {
        if word.len() > LONGEST {
            return Vec::new();
        }
        let folded = |word: &str| {
            let mut letters = Vec::new();
            fold(word, &mut letters);
            letters
        };
        let mut lists = self.lists.lock().unwrap_or_else(PoisonError::into_inner);
        let list = lists.entry(std::ptr::from_ref(owner).addr()).or_insert_with(|| {
            let mut list = BySpelling::new();
            for entry in names.filter(|(name, _)| name.len() <= LONGEST) {
                list.entry(folded(entry.0)).or_default().push(entry);
            }
            list
        });
        list.get(&folded(word)).into_iter().flatten().take(2).copied().collect()
    }
}

/// Lower case without separators, so that `in_stock`, `inStock` and `In Stock` are the same.
fn fold(word: &str, into: &mut Vec<char>) {
    into.clear();
    let is_between = |at: usize, is_kind: fn(char) -> bool| {
        word[..at].ends_with(is_kind) && word[at + 1..].starts_with(is_kind)
    };
    let letters = word
        .char_indices()
        .filter(|&(at, c)| match c {
            // `line1_2` is not `line12`.
            ' ' | '_' => is_between(at, char::is_numeric),
            // In `-1`, `A-` and `1-10`, the dash is a sign or a range.
            '-' => !is_between(at, char::is_alphabetic),
            _ => true,
        })
        .map(|(_, c)| c);
    if word.is_ascii() {
        into.extend(letters.map(|letter| letter.to_ascii_lowercase()));
    } else {
        into.extend(letters.flat_map(char::to_lowercase));
    }
}

/// Whether two texts are the same words, as `inStock` and `IN_STOCK` are, and `MB` and `mb` are not.
pub fn are_ordinary_spellings(a: &str, b: &str) -> bool {
    let (a_words, b_words) = (words_of(a), words_of(b));
    let is_same = |(a, b): (&&str, &&str)| {
        let word = a.to_lowercase();
        a == b || word == b.to_lowercase() && !case_may_matter(&word, a_words.len() == 1)
    };
    a_words.len() == b_words.len() && a_words.iter().zip(&b_words).all(is_same)
}

/// In a short word the case may be the meaning: `mW` is not `MW`, and `MBps` is not `Mbps`. So it may change
/// only in a listed word, or in a label such as `p1`. `word` is in lower case.
fn case_may_matter(word: &str, is_alone: bool) -> bool {
    const SHORT_WORDS: [&str; 24] = [
        "an", "as", "at", "be", "by", "do", "go", "id", "if", "in", "is", "it", "me", "my", "no", "of", "ok",
        "on", "or", "so", "to", "up", "us", "we",
    ];
    let is_label = word.starts_with(char::is_alphabetic) && word.ends_with(char::is_numeric);
    match word.chars().filter(|c| c.is_alphabetic()).count() {
        1 if word == "a" => is_alone,
        1 => !is_label,
        2 => !SHORT_WORDS.contains(&word),
        _ => word.ends_with("bps"),
    }
}

/// Splits at separators, and where a capital begins a word, as in `inStock` and `HTTPError`.
fn words_of(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in text.split([' ', '_', '-']).filter(|run| !run.is_empty()) {
        let mut start = 0;
        for (at, letter) in run.char_indices().skip(1) {
            let follows_small = run[..at].ends_with(char::is_lowercase);
            let leads_small = run[at + letter.len_utf8()..].starts_with(char::is_lowercase);
            if letter.is_uppercase() && (follows_small || leads_small) {
                words.push(&run[start..at]);
                start = at;
            }
        }
        words.push(&run[start..]);
    }
    words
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
        let (tolerance, sketch) = (tolerated_edits(own.len()), Sketch::of(word.as_bytes()));
        let mut best: Option<(usize, Near<T>)> = None;
        for (name, candidate) in candidates {
            let left = self.budget.checked_sub(COST_PER_CANDIDATE + name.len().min(LONGEST));
            self.has_run_out |= left.is_none();
            self.budget = left?;
            if name.len() > LONGEST || !sketch.may_misspell(&Sketch::of(name.as_bytes())) {
                continue;
            }
            fold(name, &mut other);
            let Some(distance) = self.distance(&own, &other, tolerance) else { continue };
            match &mut best {
                Some((least, near)) if distance >= *least => near.is_only &= distance > *least,
                _ => best = Some((distance, Near { candidate, is_same_word: distance == 0, is_only: true })),
            }
        }
        if own.is_empty() { None } else { best.map(|(_, near)| near) }
    }

    fn distance(&mut self, a: &[char], b: &[char], tolerance: usize) -> Option<usize> {
        self.budget = self.budget.saturating_sub(COST_PER_LETTER * a.len());
        // `line1` is no misspelling of `line2`.
        let is_digit = |letter: &&char| letter.is_numeric();
        edits(a, b, tolerance).filter(|_| a.iter().filter(is_digit).eq(b.iter().filter(is_digit)))
    }
}

/// How many letters must be changed, added, dropped or swapped with the next. With at most two, trying each way is
/// quicker than filling a table.
fn edits(mut a: &[char], mut b: &[char], most: usize) -> Option<usize> {
    while let ([first, a_rest @ ..], [other, b_rest @ ..]) = (a, b)
        && first == other
    {
        (a, b) = (a_rest, b_rest);
    }
    if a.is_empty() || b.is_empty() || most == 0 {
        return Some(a.len() + b.len()).filter(|&count| count <= most);
    }
    let is_swapped = a.get(1) == b.first() && b.get(1) == a.first();
    let ways = [(1, 1), (1, 0), (0, 1), (2, 2)].into_iter().take(if is_swapped { 4 } else { 3 });
    Some(1 + ways.filter_map(|(in_a, in_b)| edits(&a[in_a..], &b[in_b..], most - 1)).min()?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_the_edits_that_strsim_counts() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = || -> String { (0..random.usize(..7)).map(|_| random.char('a'..='c')).collect() };
        for _ in 0..20_000 {
            let (a, b) = (word(), word());
            let found = super::edits(&Vec::from_iter(a.chars()), &Vec::from_iter(b.chars()), 2);
            assert_eq!(found, Some(strsim::osa_distance(&a, &b)).filter(|&count| count <= 2), "{a} {b}");
        }
    }
}
