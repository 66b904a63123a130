//! A limit on the values in a document. Parsed, a tiny value takes hundreds of bytes, so a limit on
//! the length of the text does not bound memory.

use crate::invalid::Invalid;

/// The most values that a board, a rule set or a request may hold. A saved 16×16 game has 1,300.
pub const MAX_VALUES: usize = 10_000;

/// Refuses JSON that holds more than [`MAX_VALUES`] values, without parsing it.
pub fn limit_json_values(json: &[u8]) -> Result<(), Invalid> {
    let (mut in_string, mut is_escaped) = (false, false);
    // Each value but the outermost comes before a comma or a closing bracket. The parser itself
    // refuses brackets that nest deeply.
    let ends_value = |&&byte: &&u8| {
        in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        !in_string && matches!(byte, b',' | b']' | b'}')
    };
    limit_values(json.iter().filter(ends_value))
}

/// Refuses a document with more than [`MAX_VALUES`] values, given an item for each.
pub fn limit_values(mut values: impl Iterator) -> Result<(), Invalid> {
    match values.nth(MAX_VALUES) {
        Some(_) => Err(Invalid::too_large(format!("there are more than {MAX_VALUES} values"))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_count_and_punctuation_in_strings_does_not() {
        let check = |value: serde_json::Value| limit_json_values(value.to_string().as_bytes());
        assert!(check(json!(vec![0; MAX_VALUES])).is_ok());
        assert!(check(json!(["\\\",]}".repeat(MAX_VALUES)])).is_ok());
        assert!(
            check(json!(["\\", vec![0; MAX_VALUES]]))
                .is_err_and(|why| why.kind == crate::InvalidKind::TooLarge)
        );
    }
}
