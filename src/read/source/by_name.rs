//! What each reader does with things that have the same name.

use hashbrown::HashMap;

/// A name that comes again keeps its first position and takes its last item, as a key of an object or a dict does.
pub fn last_of_each<T>(items: Vec<T>, name: fn(&T) -> &str) -> Vec<T> {
    let (mut kept, mut positions) = (Vec::new(), HashMap::<String, usize>::new());
    for item in items {
        match *positions.entry_ref(name(&item)).or_insert(kept.len()) {
            position if position == kept.len() => kept.push(item),
            position => kept[position] = item,
        }
    }
    kept
}

/// Numbers the names that come again.
#[derive(Default)]
pub struct Namesakes(HashMap<String, usize>);

impl Namesakes {
    /// With the separator `-`, the first `Item` stays as it is, and the second is `Item-2`.
    pub fn distinct(&mut self, name: &str, separator: &str) -> String {
        let count = self.0.entry_ref(name).or_default();
        *count += 1;
        if *count == 1 { name.into() } else { format!("{name}{separator}{count}") }
    }
}
