//! Makes up names, for definitions, arguments and tools, that are legal and not in use.

use hashbrown::{HashMap, HashSet};

/// Room for the number that tells a name from one that is taken.
const LONGEST_SUFFIX: usize = "_1000000".len();

pub struct FreeNames {
    taken: HashSet<String>,
    /// The last number that was put after each name, so that a thousand clashes do not each count up from 2.
    numbers: HashMap<String, usize>,
    longest: usize,
}

impl FreeNames {
    pub fn new(taken: impl IntoIterator<Item = impl Into<String>>, longest: usize) -> Self {
        FreeNames { taken: taken.into_iter().map(Into::into).collect(), numbers: HashMap::new(), longest }
    }

    /// Gives `city`, or if that is taken `city_2`, then `city_3`. A name that is too long is cut.
    pub fn claim(&mut self, wanted: &str) -> String {
        let cut = |room: usize| &wanted[..wanted.floor_char_boundary(self.longest - room)];
        let mut name = cut(0).to_string();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(cut(LONGEST_SUFFIX).into()).or_insert(1);
            *number += 1;
            let suffix = format!("_{number}");
            name = [cut(suffix.len()), &suffix].concat();
        }
        name
    }
}

/// Keeps ASCII letters, digits and this punctuation, and joins what is left with underscores: `$max size` becomes
/// `max_size`.
pub fn with_underscores(name: &str, punctuation: &str) -> String {
    let is_forbidden =
        |character: char| !character.is_ascii_alphanumeric() && !punctuation.contains(character);
    name.split(is_forbidden).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}
