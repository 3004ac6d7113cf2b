//! Colours from syntect's grammars, which know some two hundred languages and are slow.

use std::sync::LazyLock;

use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};

use super::{Colour, Pen};

/// Grammars backtrack, so a line longer than this many bytes ends the colouring of its block.
const LONGEST_LINE: usize = 1000;
/// Only this many bytes of an article's code go through a grammar.
const BUDGET: usize = 48 * 1024;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The colour for each kind of token. The first match wins.
static COLOURS: LazyLock<Vec<(Scope, Colour)>> = LazyLock::new(|| {
    [
        ("comment", Colour::Comment),
        ("string", Colour::String),
        ("constant", Colour::Constant),
        ("keyword.operator", Colour::Plain),
        ("keyword", Colour::Keyword),
        ("storage", Colour::Keyword),
        ("entity.name.tag", Colour::Keyword),
        ("markup.heading", Colour::Keyword),
        ("entity.name.function", Colour::Function),
        ("support.function", Colour::Function),
        ("support.macro", Colour::Function),
        ("variable.function", Colour::Function),
        ("entity", Colour::Type),
        ("support", Colour::Type),
        ("markup.inserted", Colour::Inserted),
        ("markup.deleted", Colour::Deleted),
        ("meta.diff", Colour::Comment),
    ]
    .map(|(scope, colour)| (Scope::new(scope).expect("a valid scope"), colour))
    .into()
});

/// The grammars, as one article draws on them.
#[derive(Default)]
pub struct Grammars {
    spent: usize,
}

impl Grammars {
    /// Writes code, coloured if its language is known and it fits in what is left of the budget.
    pub fn write(&mut self, pen: &mut Pen<'_>, code: &str, language: &str) {
        let is_affordable = self.spent + code.len() <= BUDGET;
        let mut done = 0;
        if is_affordable && let Some(syntax) = syntax_of(language) {
            self.spent += code.len();
            let (mut state, mut scopes) = (ParseState::new(syntax), ScopeStack::new());
            for line in code.split_inclusive('\n').take_while(|line| line.len() <= LONGEST_LINE) {
                let Ok(changes) = state.parse_line(line, &SYNTAXES) else { break };
                for (range, change) in ScopeRangeIterator::new(&changes, line) {
                    let colour = scopes.apply(change).ok().and_then(|()| colour_of(&scopes));
                    pen.write(colour.unwrap_or(Colour::Plain), &line[range]);
                }
                done += line.len();
            }
        }
        pen.write(Colour::Plain, &code[done..]);
    }
}

fn syntax_of(language: &str) -> Option<&'static SyntaxReference> {
    SYNTAXES.find_syntax_by_token(match language {
        "jsonl" => "json",
        "csharp" => "cs",
        token => token,
    })
}

fn colour_of(scopes: &ScopeStack) -> Option<Colour> {
    let known = |scope: &Scope| COLOURS.iter().find(|(kind, _)| kind.is_prefix_of(*scope));
    scopes.as_slice().iter().rev().find_map(known).map(|&(_, colour)| colour)
}
