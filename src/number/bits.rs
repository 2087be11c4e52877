//! Small sets as the bits of a word.

/// A bit for each of at most 32 flags, the first lowest. It has no branch to mispredict.
#[inline(always)]
pub(crate) fn mask(flags: impl IntoIterator<Item = bool>) -> u32 {
    let mut mask = 0;
    for (index, flag) in flags.into_iter().enumerate() {
        mask |= u32::from(flag) << index;
    }
    mask
}

/// The places of the bits that are set, ascending.
#[inline(always)]
pub(crate) fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let index = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        index
    })
}
