//! One binary runs on any processor, so the newer instructions are chosen at run time.

/// Runs `work` as compiled for AVX2 and the bit-counting instructions, if this processor has them.
/// That applies to what is inlined into `work`, so its hot functions are `#[inline(always)]`.
#[inline(always)]
pub fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn tuned<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") {
            #[allow(unsafe_code)]
            // SAFETY: the processor has every feature that `tuned` enables.
            return unsafe { tuned(work) };
        }
    }
    work()
}
