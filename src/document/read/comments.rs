//! Private comments, `<!-- -->` and `%% %%`, taken out before anything else reads the text.
//!
//! CommonMark would publish one that starts within a paragraph and runs past its end.

use super::source::{self, Edit, Source};
use crate::document::Remark;
use crate::limits;
use crate::problem::Problem;

/// What stands in for a comment on lines of its own, so that it still parts two lists.
pub const EMPTY: &str = "<!---->";

/// The source without its comments.
pub fn remove<'a>(
    mut source: Source<'a>,
    remarks: &mut Vec<Remark>,
) -> Result<Source<'a>, Problem> {
    if !source.text.contains("<!--") && !source.text.contains("%%") {
        return Ok(source);
    }
    for _ in 0..limits::NESTING {
        let mut edits = Vec::new();
        let finished = find(&source, &mut edits, remarks)?;
        source = source.edited(&edits);
        if finished {
            return Ok(source);
        }
    }
    Err(Problem::new("too many comments hold unclosed code", "Remove the backticks from them"))
}

/// Finds the comments and returns true, or stops after one in which code seemed to start, since
/// what is code after it must then be worked out afresh.
fn find(
    source: &Source,
    edits: &mut Vec<Edit>,
    remarks: &mut Vec<Remark>,
) -> Result<bool, Problem> {
    let (text, survey) = (&*source.text, source.survey());
    let mut done = 0;
    for (start, _) in text.match_indices(['<', '%']) {
        let forms = [("<!--", "-->"), ("%%", "%%")];
        let Some((open, close)) =
            forms.into_iter().find(|(open, _)| text[start..].starts_with(open))
        else {
            continue;
        };
        if start < done || survey.code_at(start).is_some() || source::is_escaped(text, start) {
            continue;
        }
        // Two bytes on, and not four, because `<!-->` is a whole comment.
        let inside = text[start + 2..].split_once(close).map(|(inside, _)| inside);
        let is_percentage = open == "%%"
            && text[..start].ends_with(|c: char| c.is_ascii_digit())
            && inside
                .is_none_or(|it| it.contains('\n') || it.ends_with(|c: char| c.is_ascii_digit()));
        if is_percentage {
            continue;
        }
        let Some(inside) = inside else {
            let what = format!("`{open}` opens a private comment that is never closed");
            let remedy = format!("Close it with `{close}`, or write `\\{open}` to show it as text");
            return Err(Problem::new(what, remedy).at_line(source.line(start)));
        };
        done = start + 2 + inside.len() + close.len();
        if open == "%%" {
            remarks.push(Remark::new(source.line(start), "a private `%%` comment is left out"));
        }
        let stands_alone = source::margin(text, start).is_some() && source::ends_line(text, done);
        edits.push((start..done, if stands_alone { EMPTY } else { "" }.into()));
        if survey.code_at(done - 1).is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}
