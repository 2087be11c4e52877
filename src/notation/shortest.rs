//! The shortest decimal that stands for a float.

/// Its digits without zeros at their end, and the number of places that they are moved by. The float is finite and above 0.
pub(crate) fn shortest_decimal(float: f64) -> (u64, i32) {
    let mut buffer = ryu::Buffer::new();
    let text = buffer.format_finite(float);
    let (number, exponent) =
        text.split_once('e').map_or((text, 0), |(number, own)| (number, own.parse().unwrap_or(0)));
    let (whole, part) = number.split_once('.').unwrap_or((number, ""));
    let mut digits = whole
        .bytes()
        .chain(part.bytes())
        .fold(0, |digits, digit| 10 * digits + u64::from(digit - b'0'));
    let mut places = part.len() as i32 - exponent;
    while digits > 0 && digits.is_multiple_of(10) {
        (digits, places) = (digits / 10, places - 1);
    }
    (digits, places)
}
