//! Numbers and names as a reader wants them.

use crate::stats::PValue;

/// The most characters of a user's name that a report keeps.
const NAME_LENGTH: usize = 80;

/// A whole number with its thousands marked, as in `12,345`.
pub fn grouped(number: impl Into<u128>) -> String {
    match number.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", grouped(large / 1000), large % 1000),
    }
}

/// [`grouped`], for a number of things.
pub fn count(number: usize) -> String {
    grouped(number as u64)
}

/// A number with the right form of its noun, as in `1 pair` and `2 pairs`.
pub fn counted(number: usize, one: &str, many: &str) -> String {
    format!("{} {}", count(number), if number == 1 { one } else { many })
}

/// `part` over `whole`, or 0 of nothing.
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// A share as a percentage. Only none reads as 0%, and only all as 100%.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        0.0 => "0%".to_owned(),
        ..0.1 => "<0.1%".to_owned(),
        small @ ..9.95 => format!("{small:.1}%"),
        99.5..100.0 => ">99%".to_owned(),
        large => format!("{large:.0}%"),
    }
}

/// A p-value as a paper prints it, as in `p = 2.55 × 10⁻³⁰`. No line breaks inside it.
pub fn p_equals(p: PValue) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raised = |digit: u8| RAISED[usize::from(digit - b'0')];
    let value = match p.scientific() {
        (_, -3..) => p.to_string(),
        (digits, power) => {
            format!(
                "{digits:.2} × 10⁻{}",
                power.unsigned_abs().to_string().bytes().map(raised).collect::<String>()
            )
        }
    };
    format!("p = {value}").replace(' ', "\u{a0}")
}

/// Items in a sentence, as in `A, B and C`.
pub fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// At most `length` characters. Control characters go: a terminal would obey them, and SVG forbids them.
pub fn clipped(text: &str, length: usize) -> String {
    let is_unfit = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let letters = text.chars().map(|letter| if is_unfit(letter) { '\u{fffd}' } else { letter });
    match text.chars().nth(length) {
        Some(_) => letters.take(length - 1).chain(['…']).collect(),
        None => letters.collect(),
    }
}

/// A name from the user, fit to show.
pub fn name(text: &str) -> String {
    clipped(text, NAME_LENGTH)
}

/// The first `names` of `total`, in a sentence.
pub fn some_of(mut names: Vec<String>, total: usize) -> String {
    names.extend((total > names.len()).then(|| format!("{} more", count(total - names.len()))));
    listed(&names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_in_print() {
        assert_eq!([7, 1000, 24_005_120].map(count), ["7", "1,000", "24,005,120"]);
        let printed = [0.0232, 2.55e-30].map(|p| p_equals(PValue::new(p)).replace('\u{a0}', " "));
        assert_eq!(printed, ["p = 0.0232", "p = 2.55 × 10⁻³⁰"]);
        let shares = [0.0, 1e-5, 0.0432, 0.0999, 0.5, 0.999, 1.0];
        assert_eq!(shares.map(percent), ["0%", "<0.1%", "4.3%", "10%", "50%", ">99%", "100%"]);
    }

    #[test]
    fn a_name_is_short_and_has_no_control_characters() {
        assert_eq!(
            [clipped("Nkx2-5", 6), clipped("ββββ", 3), clipped("a\x1b[2J", 9)],
            ["Nkx2-5", "ββ…", "a\u{fffd}[2J"]
        );
    }
}
