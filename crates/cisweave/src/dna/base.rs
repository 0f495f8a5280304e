//! Letters and their codes: A, C, G, T are 0 to 3 in either case, and all else is [`UNKNOWN`].

/// The code of `N` and of every other ambiguous letter.
pub const UNKNOWN: u8 = 4;

/// The letter of each code.
pub const LETTERS: [u8; 5] = *b"ACGTN";

/// The code of a letter. Written without a table so that loops over it vectorise.
#[inline(always)]
pub const fn code(letter: u8) -> u8 {
    let upper = letter & !0x20;
    let known = (upper == b'A') | (upper == b'C') | (upper == b'G') | (upper == b'T');
    if known { ((upper >> 1) ^ (upper >> 2)) & 3 } else { UNKNOWN }
}

/// The codes of `letters`.
pub fn encode(letters: &[u8]) -> Vec<u8> {
    letters.iter().map(|&letter| code(letter)).collect()
}

/// Whether a letter is A, C, G or T, in either case.
#[inline]
pub fn is_known(letter: u8) -> bool {
    code(letter) != UNKNOWN
}

/// Turns lower-case letters, which mark repeats, into N.
pub fn mask_lower_case(letters: &mut [u8]) {
    letters.iter_mut().filter(|letter| letter.is_ascii_lowercase()).for_each(|letter| *letter = b'N');
}

/// The end of each word of this many known bases, from 1 to 16, and its codes on each strand.
#[inline]
pub fn words_on_both_strands(letters: &[u8], length: usize) -> impl Iterator<Item = (usize, [u32; 2])> {
    let (mut plus, mut minus, mut known) = (0_u32, 0_u32, 0);
    (1..).zip(letters).filter_map(move |(end, &letter)| {
        let code = code(letter);
        plus = (plus << 2 | u32::from(code & 3)) & u32::MAX >> (32 - 2 * length);
        minus = minus >> 2 | u32::from(!code & 3) << (2 * length - 2);
        known = if code == UNKNOWN { 0 } else { known + 1 };
        (known >= length).then_some((end, [plus, minus]))
    })
}

/// The end of each word of this many known bases, up to 15, and its codes at two bits a base.
pub fn words(codes: impl Iterator<Item = u8>, length: usize) -> impl Iterator<Item = (usize, u32)> {
    let (mut packed, mut known) = (0_u32, 0);
    (1..).zip(codes).filter_map(move |(end, code)| {
        packed = (packed << 2 | u32::from(code & 3)) & ((1 << (2 * length)) - 1);
        known = if code == UNKNOWN { 0 } else { known + 1 };
        (known >= length).then_some((end, packed))
    })
}

/// The IUPAC complement of a letter, in the same case.
#[inline]
pub const fn complement(letter: u8) -> u8 {
    const TABLE: [u8; 256] = {
        let (from, to) = (b"ACGTRYKMBVDH", b"TGCAYRMKVBHD");
        let mut table = [0; 256];
        let mut index = 0;
        while index < 256 {
            table[index] = index as u8;
            index += 1;
        }
        index = 0;
        while index < from.len() {
            table[from[index] as usize] = to[index];
            table[from[index].to_ascii_lowercase() as usize] = to[index].to_ascii_lowercase();
            index += 1;
        }
        table
    };
    TABLE[letter as usize]
}

/// The other strand of `letters`, read 5′ to 3′.
pub fn reverse_complement(letters: &[u8]) -> Vec<u8> {
    letters.iter().rev().map(|&letter| complement(letter)).collect()
}

/// Adds each known base of a word to the counts of its column.
pub fn count_into(columns: &mut [[f64; 4]], codes: impl IntoIterator<Item = u8>) {
    let counts = columns.iter_mut().zip(codes).filter_map(|(column, code)| column.get_mut(usize::from(code)));
    counts.for_each(|count| *count += 1.0);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_four_bases_have_codes() {
        for letter in 0..=u8::MAX {
            let expected = b"ACGT".iter().position(|base| letter.eq_ignore_ascii_case(base));
            assert_eq!(code(letter), expected.map_or(UNKNOWN, |code| code as u8), "{letter}");
        }
    }

    #[test]
    fn the_other_strand_keeps_case_and_ambiguity() {
        assert_eq!(reverse_complement(b"AGatNRw"), b"wYNatCT");
    }
}
