//! Stable sorting that is compiled once. The standard library's is compiled anew for each type and each closure, at about
//! 5 kB a copy in WebAssembly, and the page is a download.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Each item's key is found once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if self.len() > 1 {
            let places = sorted_places(self.len(), &|one, other| compare(&self[one], &self[other]));
            arrange(places, &mut |one, other| self.swap(one, other));
        }
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let keys: Vec<K> = self.iter().map(key).collect();
            let places = sorted_places(keys.len(), &|one, other| keys[one].cmp(&keys[other]));
            arrange(places, &mut |one, other| self.swap(one, other));
        }
    }
}

#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|&one, &other| compare(one, other));
    places
}

/// Moves to each place the item that was at `sources[place]`, going round each cycle of the permutation once.
#[inline(never)]
fn arrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn orders_as_the_standard_stable_sort_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let mut expected: Vec<_> = (0..length).map(|place| (random.u8(..20), place)).collect();
            let (mut by_key, mut by_comparison) = (expected.clone(), expected.clone());
            expected.sort_by_key(|item| item.0);
            by_key.order_by_key(|item| item.0);
            by_comparison.order_by(|one, other| one.0.cmp(&other.0));
            assert_eq!((&by_key, &by_comparison), (&expected, &expected));
        }
    }
}
