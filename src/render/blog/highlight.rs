//! Colours for code, as a handful of classes that the site's style sheet gives meaning to.

use std::sync::LazyLock;

use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::render::html::Html;

/// Grammars backtrack, so a line longer than this many bytes ends the colouring of its block.
const LONGEST_LINE: usize = 1000;

/// Grammars are slow, so only this many bytes of an article's code are coloured.
pub const BUDGET: usize = 48 * 1024;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The class for each kind of token. The first match wins.
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    [
        ("comment", "c"),
        ("string", "s"),
        ("constant", "n"),
        ("keyword.operator", ""),
        ("keyword", "k"),
        ("storage", "k"),
        ("entity.name.tag", "k"),
        ("markup.heading", "k"),
        ("entity.name.function", "f"),
        ("support.function", "f"),
        ("support.macro", "f"),
        ("variable.function", "f"),
        ("entity", "t"),
        ("support", "t"),
        ("markup.inserted", "ins"),
        ("markup.deleted", "del"),
        ("meta.diff", "c"),
    ]
    .map(|(scope, class)| (Scope::new(scope).expect("a valid scope"), class))
    .into()
});

/// Appends code, coloured if its language is known and it fits in what is left of the budget.
pub fn highlight(html: &mut Html, code: &str, language: Option<&str>, budget: &mut usize) {
    let language = language.filter(|_| code.len() <= *budget);
    let syntax = language.and_then(|language| match language.to_ascii_lowercase().as_str() {
        "text" | "txt" | "plain" | "plaintext" | "console" | "mermaid" => None,
        "shell" => SYNTAXES.find_syntax_by_token("sh"),
        "jsonc" | "json5" | "jsonl" => SYNTAXES.find_syntax_by_token("json"),
        "jsx" => SYNTAXES.find_syntax_by_token("tsx"),
        "csharp" => SYNTAXES.find_syntax_by_token("cs"),
        token => SYNTAXES.find_syntax_by_token(token),
    });
    let mut done = 0;
    if let Some(syntax) = syntax {
        *budget -= code.len();
        let (mut state, mut scopes) = (ParseState::new(syntax), ScopeStack::new());
        let mut open = "";
        for line in code.split_inclusive('\n').take_while(|line| line.len() <= LONGEST_LINE) {
            let Ok(changes) = state.parse_line(line, &SYNTAXES) else { break };
            for (range, change) in ScopeRangeIterator::new(&changes, line) {
                let class = if scopes.apply(change).is_ok() { class_of(&scopes) } else { "" };
                if !line[range.clone()].trim().is_empty() {
                    switch(html, &mut open, class);
                }
                html.text(&line[range]);
            }
            done += line.len();
        }
        switch(html, &mut open, "");
    }
    html.text(&code[done..]);
}

fn class_of(scopes: &ScopeStack) -> &'static str {
    let class = |scope: &Scope| CLASSES.iter().find(|(kind, _)| kind.is_prefix_of(*scope));
    scopes.as_slice().iter().rev().find_map(class).map_or("", |(_, class)| class)
}

/// Ends the open span and starts one of another class. The empty class has no span.
fn switch(html: &mut Html, open: &mut &'static str, class: &'static str) {
    if *open == class {
        return;
    }
    if !open.is_empty() {
        html.tag("</span>");
    }
    if !class.is_empty() {
        html.tag("<span class=\"").tag(class).tag("\">");
    }
    *open = class;
}
