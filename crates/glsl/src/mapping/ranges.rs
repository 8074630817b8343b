//! The binding or location numbers that are in use.

use std::ops::Range;

/// Sorted, and with a gap between any two.
#[derive(Default)]
pub struct Ranges(Vec<Range<u64>>);

impl Ranges {
    pub fn take(&mut self, start: u64, count: u64) {
        let new = start..start.saturating_add(count);
        let touched =
            self.0.partition_point(|old| old.end < new.start)..self.0.partition_point(|old| old.start <= new.end);
        let joined =
            self.0[touched.clone()].iter().fold(new, |all, old| all.start.min(old.start)..all.end.max(old.end));
        self.0.splice(touched, [joined]);
    }

    /// Takes the first `count` free numbers in a row, from `start` on, and returns the first of them.
    pub fn take_free(&mut self, mut start: u64, count: u64) -> u64 {
        for old in &self.0[self.0.partition_point(|old| old.end <= start)..] {
            if start.saturating_add(count) <= old.start {
                break;
            }
            start = old.end;
        }
        self.take(start, count);
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_filled_by_what_fits() {
        let mut ranges = Ranges::default();
        [(5, 2), (1, 1), (6, 3)].into_iter().for_each(|(start, count)| ranges.take(start, count));
        let starts =
            [(0, 2), (0, 2), (0, 1), (0, 1), (7, 1), (20, 1)].map(|(start, count)| ranges.take_free(start, count));
        assert_eq!(starts, [2, 9, 0, 4, 11, 20]);
        assert_eq!(ranges.0, [0..12, 20..21]);
    }
}
