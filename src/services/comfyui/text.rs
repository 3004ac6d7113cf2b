//! ComfyUI's prompt syntax, which ordinary prose runs into.

use crate::text;

/// Words as a prompt that means just those words. Unescaped, `(16:9)` is "16" at nine times the
/// weight, and `embedding:` loads a file on the server.
pub fn escape(words: &str) -> String {
    // Backslashes go first, since one before a bracket would undo its escape.
    let plain = words.replace('\\', " ").replace("embedding:", "embedding ");
    text::one_line(&plain).replace('(', r"\(").replace(')', r"\)")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_neither_weighs_words_nor_loads_files() {
        assert_eq!(escape("a screen (16:9)\nat dusk"), r"a screen \(16:9\) at dusk");
        assert_eq!(
            escape(r"\(x:nan) embedding:secret embedding:"),
            r"\(x:nan\) embedding secret embedding"
        );
    }
}
