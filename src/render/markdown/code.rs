//! Code and formulas for a generator, which looks for its shortcodes even inside them.

use std::borrow::Cow;

use math_core::MathDisplay;

use crate::render::{Generator, math};

/// Shows as nothing, and breaks up a sign that Hugo has no way to escape.
const WORD_JOINER: char = '\u{2060}';

/// A block of code.
pub fn block(code: &str, language: Option<&str>, generator: Generator) -> String {
    if needs_html(code, generator) {
        return format!(
            "<pre><code>{}</code></pre>",
            entities(&html_escape::encode_text(code), "{\n")
        );
    }
    let is_plain =
        |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || "+#-_".contains(c));
    let fence = "`".repeat(longest_run_of_backticks(code).max(2) + 1);
    format!(
        "{fence}{}\n{}\n{fence}",
        language.filter(is_plain).unwrap_or_default(),
        protect(code, generator)
    )
}

/// Code within a line.
pub fn span(code: &str, generator: Generator) -> String {
    let code = code.replace('\n', " ");
    if code.is_empty() {
        return code;
    }
    if needs_html(&code, generator) {
        return format!("<code>{}</code>", entities(&html_escape::encode_text(&code), MARKERS));
    }
    let ticks = "`".repeat(longest_run_of_backticks(&code) + 1);
    let is_padded = code.starts_with(' ') && code.ends_with(' ') && !code.trim().is_empty();
    let pad = if is_padded || code.starts_with('`') || code.ends_with('`') { " " } else { "" };
    format!("{ticks}{pad}{}{pad}{ticks}", protect(&code, generator))
}

/// A formula as MathML that Markdown leaves alone, if the generator keeps HTML.
pub fn mathml(tex: &str, display: MathDisplay, generator: Generator) -> Option<String> {
    let mathml = generator.keeps_html().then(|| math::mathml(tex, display).ok())??;
    Some(entities(&mathml, MARKERS))
}

/// What Markdown or a template would act on between inline tags.
const MARKERS: &str = "\\`*_[]~|{}$\n";

fn entities(html: &str, characters: &str) -> String {
    let mut safe = String::with_capacity(html.len());
    for c in html.chars() {
        if characters.contains(c) {
            safe.push_str(&entity(c));
        } else {
            safe.push(c);
        }
    }
    safe
}

/// A character as a numeric reference.
pub fn entity(c: char) -> String {
    format!("&#{};", u32::from(c))
}

/// Zola's way of escaping a template's braces differs between its versions. Entities work in all.
fn needs_html(code: &str, generator: Generator) -> bool {
    generator == Generator::Zola
        && ["{{", "{%", "{#", "<!--"].iter().any(|sign| code.contains(sign))
}

/// For Hugo, turns `{{< x >}}` into `{{</* x */>}}`, which it shows as the former.
fn protect(code: &str, generator: Generator) -> Cow<'_, str> {
    if generator != Generator::Hugo || !(code.contains("{{") || code.contains("<!--more-->")) {
        return code.into();
    }
    let code = code.replace("{{<", "\0<").replace("{{%", "\0%");
    let mut pieces = code.split('\0');
    let mut safe = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (sign, rest) = piece.split_at(1);
        let close = if sign == "<" { ">}}" } else { "%}}" };
        safe.push_str(&match rest.split_once(close) {
            Some((inside, after)) => format!("{{{{{sign}/*{inside}*/{close}{after}"),
            None => format!("{{{{{WORD_JOINER}{piece}"),
        });
    }
    safe.replace("<!--more-->", &format!("<!--{WORD_JOINER}more-->")).into()
}

fn longest_run_of_backticks(code: &str) -> usize {
    code.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
