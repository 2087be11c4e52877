//! Lists grouped by a key.

/// Many short lists in one allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Groups<T = u32> {
    offsets: Vec<usize>,
    items: Vec<T>,
}

impl<T> Default for Groups<T> {
    fn default() -> Self {
        Self { offsets: vec![0], items: Vec::new() }
    }
}

impl<T> Groups<T> {
    /// Group `i` is `offsets[i]..offsets[i + 1]` of the items.
    pub(crate) fn from_parts(offsets: Vec<usize>, items: Vec<T>) -> Self {
        debug_assert_eq!(offsets.last(), Some(&items.len()));
        Self { offsets, items }
    }

    /// No groups yet, but room for so many groups and items.
    pub(crate) fn with_capacity(count: usize) -> Self {
        let mut offsets = Vec::with_capacity(count + 1);
        offsets.push(0);
        Self { offsets, items: Vec::with_capacity(count) }
    }

    /// Sorts `(key, item)` pairs into `count` groups by counting. Each group keeps their order.
    pub(crate) fn by_key(count: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self
    where
        T: Clone + Default,
    {
        let mut offsets = vec![0; count + 2];
        pairs.clone().for_each(|(key, _)| offsets[key + 2] += 1);
        for key in 2..offsets.len() {
            offsets[key] += offsets[key - 1];
        }
        let mut items = vec![T::default(); offsets[count + 1]];
        pairs.for_each(|(key, item)| {
            items[offsets[key + 1]] = item;
            offsets[key + 1] += 1;
        });
        offsets.pop();
        Self { offsets, items }
    }

    /// Makes room for so many more items.
    pub(crate) fn reserve(&mut self, items: usize) {
        self.items.reserve(items);
    }

    /// Puts an item in a group, which [`Self::end_group`] ends.
    #[inline(always)]
    pub(crate) fn add(&mut self, item: T) {
        self.items.push(item);
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, group: impl IntoIterator<Item = T>) {
        self.items.extend(group);
        self.end_group();
    }

    #[inline(always)]
    pub(crate) fn end_group(&mut self) {
        self.offsets.push(self.items.len());
    }

    pub(crate) fn sort_each_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        for ends in self.offsets.windows(2) {
            self.items[ends[0]..ends[1]].sort_unstable_by_key(&key);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Where each group starts in [`Self::items`], and then where the last one ends.
    pub(crate) fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// Every item, with the number of its group.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (usize, &T)> + Clone {
        self.iter()
            .enumerate()
            .flat_map(|(group, items)| items.iter().map(move |item| (group, item)))
    }

    /// The items of all the groups, end to end.
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &[T]> + ExactSizeIterator + Clone {
        self.offsets.windows(2).map(|ends| &self.items[ends[0]..ends[1]])
    }
}

/// The columns of each row of a graph, wherever they are stored. They may repeat, and be in any order.
#[derive(Clone, Copy)]
pub(crate) struct Pattern<'a> {
    /// Row `i` is `offsets[i]..offsets[i + 1]` of the columns.
    pub(crate) offsets: &'a [usize],
    pub(crate) columns: &'a [u32],
}

impl<'a> Pattern<'a> {
    pub(crate) fn len(self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub(crate) fn span(self, row: usize) -> std::ops::Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }

    #[inline]
    pub(crate) fn columns(self, row: usize) -> &'a [u32] {
        &self.columns[self.span(row)]
    }
}

impl Groups {
    pub(crate) fn pattern(&self) -> Pattern<'_> {
        Pattern { offsets: &self.offsets, columns: &self.items }
    }

    /// Takes the groups as the rows of a square pattern, whose columns ascend, and gives each row its
    /// column's entries too.
    pub(crate) fn symmetric(&self) -> Self {
        let transpose = Self::by_key(
            self.len(),
            self.pairs().map(|(row, &column)| (column as usize, row as u32)),
        );
        if transpose == *self {
            return transpose;
        }
        let mut both = Self::default();
        for (own, mirrored) in self.iter().zip(transpose.iter()) {
            let missing = mirrored.iter().filter(|column| own.binary_search(column).is_err());
            both.push(own.iter().chain(missing).copied());
        }
        both
    }
}

impl<T> std::ops::Index<usize> for Groups<T> {
    type Output = [T];

    #[inline]
    fn index(&self, group: usize) -> &[T] {
        &self.items[self.offsets[group]..self.offsets[group + 1]]
    }
}
