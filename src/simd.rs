//! Choosing vector instructions at run time.
//!
//! Kernels are plain loops that the compiler vectorises. [`vectorized`] compiles one twice, for any processor and for
//! those with AVX2, and picks at run time. Setting `GRIDLANG_PORTABLE` forces the first, and `GRIDLANG_NO_AVX512` stops
//! at AVX2, so that tests can run every copy.

#[cfg(all(target_arch = "x86_64", feature = "host"))]
fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some()
}

#[cfg(all(target_arch = "x86_64", not(feature = "host")))]
fn is_set(_: &str) -> bool {
    false
}

/// Whether AVX2 and the bit instructions of its generation (BMI1, BMI2, POPCNT, LZCNT) may be used.
#[cfg(target_arch = "x86_64")]
#[inline]
pub fn has_avx2() -> bool {
    static PRESENT: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
            && !is_set("GRIDLANG_PORTABLE")
    });
    *PRESENT
}

/// Runs `work` with the best instructions that the processor has. Only code inlined into it gains, so mark the closure
/// and what it calls `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `has_avx2` has checked each feature that the function enables.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Whether [`vectorized_widely`] uses AVX-512.
#[inline]
pub fn has_avx512() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        static PRESENT: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512vl")
                && has_avx2()
                && !is_set("GRIDLANG_NO_AVX512")
        });
        *PRESENT
    }
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// As [`vectorized`], with a third copy for AVX-512. That has one instruction for any function of three bits, so it is
/// for loops of nothing but bit logic.
#[inline(always)]
pub fn vectorized_widely<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if has_avx512() {
        #[target_feature(enable = "avx512f,avx512vl")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `has_avx512` has checked each feature that the function enables.
        return unsafe { with_avx512(work) };
    }
    vectorized(work)
}

/// Asks for a word's cache line ahead of its use. The word need not exist.
#[inline(always)]
pub fn prefetch(words: &[u64], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it faults on no address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(words.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (words, index);
}

#[cfg(all(test, target_arch = "x86_64", feature = "host"))]
mod tests {
    use super::{has_avx2, has_avx512, is_set};

    #[test]
    fn the_widest_instructions_allowed_are_chosen() {
        let allows_avx2 = !is_set("GRIDLANG_PORTABLE");
        let allows_avx512 = allows_avx2 && !is_set("GRIDLANG_NO_AVX512");
        assert_eq!(has_avx2(), allows_avx2 && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2"));
        assert_eq!(has_avx512(), allows_avx512 && is_x86_feature_detected!("avx512vl"));
    }

    /// The choice is made once in a process, so each needs a new one.
    #[test]
    fn the_kernels_pass_their_tests_with_each_narrower_instruction_set() {
        for variable in ["GRIDLANG_PORTABLE", "GRIDLANG_NO_AVX512"] {
            let mut command = std::process::Command::new(std::env::current_exe().unwrap());
            let ended = command.env(variable, "1").args(["kernels::cellwise", "the_widest"]).output().unwrap();
            let report = String::from_utf8_lossy(&ended.stdout);
            let ran_both = report.contains("the_widest") && report.contains("each_gate");
            assert!(ended.status.success() && ran_both, "{variable}: {report}");
        }
    }
}
