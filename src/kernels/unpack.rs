//! Bits back to text, a byte a cell.

/// The bytes that [`unpack`] may write past the cells that were asked for.
pub const SLACK: usize = 64;

/// Fills all of the output but its [`SLACK`] with the symbols for a row's bits, from one column on.
pub fn unpack(row: &[u64], first: usize, symbols: [u8; 2], output: &mut [u8]) {
    let (row, shift) = (&row[first / 64..], first % 64);
    let words = (output.len() - SLACK).div_ceil(64);
    let output = &mut output.as_chunks_mut::<64>().0[..words];
    if shift == 0 {
        return spell(row, symbols, output);
    }
    let mut shifted = [0; 64];
    for (output, start) in output.chunks_mut(64).zip((0..).step_by(64)) {
        let word = |place: usize| row.get(start + place).copied().unwrap_or(0);
        (0..output.len()).for_each(|place| shifted[place] = word(place) >> shift | word(place + 1) << (64 - shift));
        spell(&shifted, symbols, output);
    }
}

fn spell(words: &[u64], symbols: [u8; 2], output: &mut [[u8; 64]]) {
    #[cfg(target_arch = "x86_64")]
    if crate::simd::has_avx2() {
        // SAFETY: `has_avx2` has checked for the one feature that the function enables.
        return unsafe { with_avx2(words, symbols, output) };
    }
    portably(words, symbols, output);
}

fn portably(words: &[u64], [clear, set]: [u8; 2], output: &mut [[u8; 64]]) {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    for (text, &word) in output.iter_mut().zip(words) {
        for (text, byte) in text.as_chunks_mut::<8>().0.iter_mut().zip(word.to_le_bytes()) {
            // Byte `i` keeps bit `i`, and adding 0x7f carries that bit to the byte's top.
            let flags = (((u64::from(byte) * EACH_BYTE) & 0x8040_2010_0804_0201) + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE;
            *text = ((u64::from(clear) * EACH_BYTE) ^ (flags * u64::from(clear ^ set))).to_le_bytes();
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2(words: &[u64], [clear, set]: [u8; 2], output: &mut [[u8; 64]]) {
    use std::arch::x86_64::*;
    const EACH_BYTE: i64 = 0x0101_0101_0101_0101;
    let halves = [0, 4].map(|first| {
        _mm256_setr_epi64x(first * EACH_BYTE, (first + 1) * EACH_BYTE, (first + 2) * EACH_BYTE, (first + 3) * EACH_BYTE)
    });
    let own_bit = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
    let (clear, flip) = (_mm256_set1_epi8(clear as i8), _mm256_set1_epi8((clear ^ set) as i8));
    for (text, &word) in output.iter_mut().zip(words) {
        let word = _mm256_set1_epi64x(word as i64);
        for (text, half) in text.as_chunks_mut::<32>().0.iter_mut().zip(halves) {
            let is_set = _mm256_cmpeq_epi8(_mm256_and_si256(_mm256_shuffle_epi8(word, half), own_bit), own_bit);
            *text = bytemuck::cast(_mm256_xor_si256(clear, _mm256_and_si256(is_set, flip)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_window_of_a_row_is_spelt_bit_for_bit() {
        let mut random = fastrand::Rng::with_seed(1);
        let row = [(); 4].map(|()| random.u64(..));
        let spelt: Vec<u8> = (0..256).map(|column| b".#"[(row[column / 64] >> (column % 64) & 1) as usize]).collect();
        for first in [0, 1, 2, 63, 64, 65] {
            for length in [0, 1, 2, 63, 64, 65, 190] {
                let mut output = vec![0; length + SLACK];
                unpack(&row, first, *b".#", &mut output);
                assert_eq!(output[..length], spelt[first..first + length]);
            }
        }
        let mut output = [[0; 64]; 4];
        portably(&row, *b".#", &mut output);
        assert_eq!(output.as_flattened(), spelt);
    }
}
