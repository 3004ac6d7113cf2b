//! HTML under construction, in which text can only ever be text.

use std::fmt::{Display, Write};

/// A growing piece of HTML.
#[derive(Default)]
pub struct Html(String);

impl Html {
    /// Appends markup that is part of the program.
    pub fn tag(&mut self, markup: &'static str) -> &mut Self {
        self.0.push_str(markup);
        self
    }

    /// Appends markup that holds numbers, or that a library has made and escaped.
    pub fn markup(&mut self, markup: impl Display) -> &mut Self {
        write!(self.0, "{markup}").expect("a String takes any text");
        self
    }

    /// Appends text.
    pub fn text(&mut self, text: &str) -> &mut Self {
        html_escape::encode_text_to_string(text, &mut self.0);
        self
    }

    /// Appends ` name="value"`.
    pub fn attribute(&mut self, name: &'static str, value: &str) -> &mut Self {
        self.tag(" ").tag(name).tag("=\"");
        html_escape::encode_double_quoted_attribute_to_string(value, &mut self.0);
        self.tag("\"")
    }

    /// Appends an attribute unless its value is empty.
    pub fn optional(&mut self, name: &'static str, value: &str) -> &mut Self {
        if value.is_empty() { self } else { self.attribute(name, value) }
    }

    /// The finished HTML.
    pub fn finish(self) -> String {
        self.0
    }
}
