//! The standard stable sort, for lists that are not sorted in a hot loop. Called directly, it adds a
//! kilobyte to the page for each type and order. Here it sorts places, and so is compiled once.

use std::cmp::Ordering;
use std::collections::BTreeMap;

pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if self.len() > 1 {
            let swaps = swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
            swaps.into_iter().for_each(|(a, b)| self.swap(a, b));
        }
    }
}

/// The same as `collect`, which would compile another sort.
pub fn ordered_map<K: Ord, V>(entries: impl Iterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}

/// The swaps that put `count` items in order.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::new();
    for first in 0..count {
        let mut place = first;
        while sources[place] != first && sources[place] != place {
            swaps.push((place, sources[place]));
            place = std::mem::replace(&mut sources[place], place);
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_sort_on_every_short_list() {
        for length in 0..7 {
            for code in 0..5u32.pow(length) {
                let list = || (0..length).map(|at| (code / 5u32.pow(at) % 5, at));
                let (mut ours, mut theirs): (Vec<_>, Vec<_>) = (list().collect(), list().collect());
                ours.order_by_key(|item| item.0);
                theirs.sort_by_key(|item| item.0);
                assert_eq!(ours, theirs);
            }
        }
    }
}
