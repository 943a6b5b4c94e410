//! Sorting in little code. The standard sort adds 3 KB of wasm for each type that it sorts.

/// A heapsort: a few times slower than the standard sort, which matters only on long lists.
pub fn sort<T: Ord>(items: &mut Vec<T>) {
    *items = std::collections::BinaryHeap::from(std::mem::take(items)).into_sorted_vec();
}

pub fn sort_by_key<T: Copy, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let mut order: Vec<(K, usize)> = items.iter().map(key).zip(0..).collect();
    sort(&mut order);
    let sorted: Vec<T> = order.into_iter().map(|(_, at)| items[at]).collect();
    items.copy_from_slice(&sorted);
}
