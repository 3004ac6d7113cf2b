//! `:::` blocks, rewritten as the `<details>` and `<aside>` that the HTML reader understands.

use crate::document::read::source::FILLER;
use crate::document::{Remark, Tone};

/// The containers that are open at a point in the source.
#[derive(Default)]
pub struct Containers {
    open: Vec<Container>,
    /// What follows the title that is being passed.
    after_title: Option<String>,
}

struct Container {
    element: &'static str,
    margin: String,
    line: usize,
}

impl Containers {
    /// Reads a line from its colons on: how many bytes to replace, and with what.
    pub fn fence(
        &mut self,
        margin: &str,
        rest: &str,
        line: usize,
        remarks: &mut Vec<Remark>,
    ) -> Option<(usize, String)> {
        let whole = rest.lines().next().unwrap_or_default();
        let (name, mut title) = first_word(whole.trim_start_matches(':'));
        if name.is_empty() {
            // The closing tag takes the margin of the opening one, to end a list that it follows.
            let Container { element, margin, .. } = self.open.pop_if(|_| title.is_empty())?;
            return Some((whole.len(), format!("\n{margin}</{element}>\n{margin}")));
        }
        let mut name = name.to_ascii_lowercase();
        // `:::message alert`, `:::note warn`
        if let (kind @ ("info" | "warn" | "alert"), after) = first_word(title)
            && matches!(name.as_str(), "message" | "note")
        {
            (name, title) = (kind.into(), after);
        }
        let element = if name == "details" { "details" } else { "aside" };
        if element == "aside" && Tone::named(&name).is_none() {
            remarks.push(Remark::new(
                line,
                format!("`:::{name}` is not known, and is shown as a note"),
            ));
        }
        self.open.push(Container { element, margin: margin.into(), line });
        self.after_title = Some(format!("\n{margin}\n{margin}</summary>\n{margin}"));
        // The filler keeps a title such as `1. Setup` from starting a list.
        let html = format!("<{element} class=\"{name}\"><summary>\n{margin}\n{margin}{FILLER} ");
        match title.trim_end().strip_circumfix('[', ']') {
            Some(bracketed) => Some((whole.len(), html + bracketed)),
            None => Some((whole.len() - title.len(), html)),
        }
    }

    /// What to insert at the end of the current line.
    pub fn end_of_line(&mut self) -> Option<String> {
        self.after_title.take()
    }

    /// Reports the containers that are still open at the end.
    pub fn finish(self, remarks: &mut Vec<Remark>) {
        remarks.extend(self.open.iter().map(|open| Remark::new(open.line, Remark::UNCLOSED_BLOCK)));
    }
}

/// The ASCII word that starts a text, and what follows the blanks after it.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let after = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    (&text[..text.len() - after.len()], after.trim_start())
}
