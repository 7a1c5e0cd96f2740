//! What the quick engines ask of the processor and its memory. None of it changes a count.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use fearless_simd::Level;
use memmap2::{MmapMut, MmapOptions};

use crate::display::Bytes;
use crate::error::{Error, Result};

/// How much longer this processor takes than those that the plans are fitted to, whatever its SIMD level.
/// Servers with the first AVX-512, such as Skylake and Cascade Lake, take about twice as long in every engine.
pub fn processor_slowdown() -> f64 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") && !is_x86_feature_detected!("avx512vbmi") {
        return 2.0;
    }
    1.0
}

/// Below this size an array would lie mostly on small pages, so it gets them all at once.
const SMALL_ARRAY_BYTES: usize = 4 << 20;

/// An array that starts as zeros and lies on huge pages, where reading it at random is far quicker.
pub struct LargeArray<T> {
    pages: MmapMut,
    item: PhantomData<T>,
}

impl<T: Pod> LargeArray<T> {
    pub fn zeroed(length: usize) -> Result<Self> {
        let size = length.saturating_mul(size_of::<T>());
        let mut options = MmapOptions::new();
        // A small page that is read before it is written faults twice, and interrupts every other thread.
        if size < SMALL_ARRAY_BYTES {
            options.populate();
        }
        let pages = options.len(size).map_anon().map_err(|cause| {
            let size = Bytes(size as f64);
            Error::Refused(format!("the system would not give {size} ({cause}); lower the memory limit"))
        })?;
        // Huge pages are only advice: without them a count is slower, and still right.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Self { pages, item: PhantomData })
    }

    /// The first `length` items of the array that is `kept`, which is made anew if it is too short.
    pub fn reuse(kept: &mut Option<Self>, length: usize) -> Result<&mut [T]> {
        let long_enough = kept.take().filter(|array| array.len() >= length);
        Ok(&mut kept.insert(long_enough.map_or_else(|| Self::zeroed(length), Ok)?)[..length])
    }
}

impl<T: Pod> Deref for LargeArray<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.pages)
    }
}

impl<T: Pod> DerefMut for LargeArray<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.pages)
    }
}

/// Asks for one item to be brought into the second-level cache, which leaves the first to the work
/// at hand. An index past the end does no harm.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = Level::baseline().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn fetch_line(sse2: Sse2, line: *const i8) {
                _mm_prefetch::<_MM_HINT_T1>(line);
            }
        );
        fetch_line(sse2, items.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}

/// Runs `work` with AVX2 and the instructions that count and find bits, if `level` has them. Only
/// what is inlined into `work` gains.
#[inline(always)]
pub fn with_bit_instructions<R>(level: Level, work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = level.as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    let _ = level;
    work()
}
