//! The choice of instructions, and the kernels under one name.

use std::sync::LazyLock;

use super::layout::{Column, ColumnPair, PANEL};
#[cfg(target_arch = "x86_64")]
use super::lines::{self, Lines};
use super::modulus::Modulus;
use super::portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512, montgomery};
use dashu_int::UBig;
use dashu_int::monty::MontgomeryRepr;
use num_modular::Reducer;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

macro_rules! dispatch {
    ($kernel:expr, $name:ident($($argument:expr),*)) => {
        match $kernel {
            Kernel::Portable => portable::$name($($argument),*),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(on) => lines::$name(on, $($argument),*),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512(on) => lines::$name(on, $($argument),*),
        }
    };
}

impl Kernel {
    /// The kernels that this processor runs, slowest first, under their names.
    pub(super) fn available() -> impl Iterator<Item = (&'static str, Self)> + Clone {
        let all = [
            Some(("portable", Self::Portable)),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(|on| ("avx2", Self::Avx2(on))),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(|on| ("avx512", Self::Avx512(on))),
        ];
        all.into_iter().flatten()
    }

    pub(crate) fn chosen() -> Self {
        static CHOSEN: LazyLock<Kernel> = LazyLock::new(|| {
            let (forced, all) = (std::env::var("ABSORB_KERNEL").ok(), Kernel::available());
            let forced = all.clone().find(|(name, _)| forced.as_deref() == Some(name));
            forced.or(all.last()).map_or(Kernel::Portable, |(_, kernel)| kernel)
        });
        *CHOSEN
    }

    /// Whether there are 32 registers of 512 bits.
    #[inline(always)]
    pub(super) fn has_wide_registers(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return matches!(self, Self::Avx512(_));
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// Runs `work`, compiled for this kernel's instructions as far as it is inlined. Only there are
    /// the kernels fast. It is given this kernel as a constant, so that it need not dispatch again.
    #[inline(always)]
    pub(crate) fn run<T>(self, work: impl FnOnce(Self) -> T) -> T {
        match self {
            Self::Portable => work(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(on) => on.run(
                #[inline(always)]
                move || work(Self::Avx2(on)),
            ),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(on) => on.run(
                #[inline(always)]
                move || work(Self::Avx512(on)),
            ),
        }
    }

    /// Σ column·factor.
    #[inline(always)]
    pub(crate) fn combination<'a>(
        self,
        terms: impl Iterator<Item = (&'a Column, i32)> + Clone,
    ) -> [i64; PANEL] {
        dispatch!(self, combination(terms))
    }

    /// Σ `panel[j]`·`x[j]`, over the shorter of the two.
    #[inline(always)]
    pub(crate) fn dense(self, panel: &[Column], x: &[i32]) -> [i64; PANEL] {
        self.combination(panel.iter().zip(x.iter().copied()))
    }

    /// Winograd's form of [`Self::dense`], with half the multiplications: over pairs of columns a, b
    /// and of entries x, y it sums (a + y)·(b + x) − x·y. That is too large by its value for a vector
    /// of zeros, which may differ between kernels. Entries are under 2²⁹, and come in pairs.
    #[inline(always)]
    pub(crate) fn paired(self, panel: &[Column], x: &[i32]) -> [i64; PANEL] {
        dispatch!(self, paired(panel.as_chunks().0, x.as_chunks().0))
    }

    /// The products of a short panel with two vectors, wrapping at 32 bits. Each item of `x` has two
    /// entries of the first vector and the same two of the second.
    #[inline(always)]
    pub(crate) fn short(self, panel: &[ColumnPair], x: &[[[i16; 2]; 2]]) -> [[i32; PANEL]; 2] {
        dispatch!(self, short(panel, x))
    }

    /// Residues within ±(p + 1)/2. At either end, kernels may differ by p.
    #[inline(always)]
    pub(crate) fn reduce<const K: usize>(self, by: Modulus, sums: [i64; K]) -> [i32; K] {
        dispatch!(self, reduce(by, sums))
    }

    /// The product of `factors` over some power of 2, modulo an odd number above 1.
    pub(crate) fn product_modulo(self, modulus: &UBig, factors: &[&UBig]) -> UBig {
        let parts: Option<Vec<UBig>> = match self {
            Self::Portable => None,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(on) => montgomery::partial_products(on, modulus, factors),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(on) => montgomery::partial_products(on, modulus, factors),
        };
        let residues: Vec<_> = match parts {
            Some(parts) => parts.into_iter().map(|part| part % modulus).collect(),
            None => factors.iter().map(|&factor| factor % modulus).collect(),
        };
        let ring = MontgomeryRepr::new(modulus.clone());
        residues.into_iter().reduce(|product, next| ring.mul(&product, &next)).unwrap_or(UBig::ONE)
    }
}
