//! Markowitz's order: next is the row whose entries in and out have the least product.
//!
//! Minimum degree takes every entry to have a mirror image. Where few do, this order fills in far less.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::groups::Groups;

/// Each row's position, and about how many entries the factors will have. There are under 2¹⁶ rows.
pub(super) fn order(pattern: &Groups) -> (Vec<u32>, usize) {
    let n = pattern.len();
    let (mut columns, mut rows) = (vec![Vec::new(); n], vec![Vec::new(); n]);
    for (row, &column) in pattern.pairs() {
        columns[row].push(column);
        rows[column as usize].push(row as u32);
    }
    // The product and the row share a word, which compares faster than a pair.
    let cost = |columns: &[Vec<u32>], rows: &[Vec<u32>], at: u32| {
        Reverse(
            ((columns[at as usize].len() * rows[at as usize].len()) as u64) << 32 | u64::from(at),
        )
    };
    let mut queue: BinaryHeap<_> = (0..n as u32).map(|at| cost(&columns, &rows, at)).collect();
    let (mut positions, mut done, mut fill) = (vec![u32::MAX; n], 0, 0);
    let (mut seen, mut stamp) = (vec![0_usize; n], 0);
    while let Some(next) = queue.pop() {
        let (product, pivot) = ((next.0 >> 32) as usize, next.0 as u32);
        if positions[pivot as usize] != u32::MAX || next != cost(&columns, &rows, pivot) {
            continue;
        }
        // What is left will be dense in a few steps, whatever their order.
        if product > ((n - done) / 24).pow(2) {
            break;
        }
        positions[pivot as usize] = done as u32;
        done += 1;
        let after = std::mem::take(&mut columns[pivot as usize]);
        let before = std::mem::take(&mut rows[pivot as usize]);
        fill += after.len() + before.len();
        after.iter().for_each(|&column| rows[column as usize].retain(|&row| row != pivot));
        for &row in &before {
            let own = &mut columns[row as usize];
            own.retain(|&column| column != pivot);
            stamp += 1;
            own.iter().chain([&row]).for_each(|&column| seen[column as usize] = stamp);
            for &column in after.iter().filter(|&&column| seen[column as usize] != stamp) {
                own.push(column);
                rows[column as usize].push(row);
            }
        }
        queue.extend(after.iter().chain(&before).map(|&at| cost(&columns, &rows, at)));
    }
    let mut left: Vec<_> = (0..n as u32).filter(|&at| positions[at as usize] == u32::MAX).collect();
    left.sort_unstable_by_key(|&at| cost(&columns, &rows, at).0);
    (done as u32..).zip(&left).for_each(|(position, &at)| positions[at as usize] = position);
    (positions, fill + done + left.len().pow(2))
}
