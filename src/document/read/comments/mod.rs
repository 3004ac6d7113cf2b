//! Private comments, `<!-- -->` and `%% %%`, taken out before anything else reads the text.
//!
//! CommonMark would publish one that starts within a paragraph and runs past its end. Marks that
//! could as well be text are refused: one guess would lose words, and the other would leak them.

mod pair;
mod sentence;

use self::pair::Pair;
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
        let is_in_address = |at| open == "%%" && survey.is_in_address(at);
        if start < done
            || survey.code_at(start).is_some()
            || is_in_address(start)
            || source::is_escaped(text, start)
        {
            continue;
        }
        // Two bytes on, and not four, because `<!-->` is a whole comment.
        let mut closers = text[start + 2..].match_indices(close).map(|(at, _)| start + 2 + at);
        let Some(end) = closers.find(|&at| !is_in_address(at)) else {
            let what = format!("`{open}` opens a private comment that is never closed");
            let remedy = format!("Close it with `{close}`, or write `\\{open}` to show it as text");
            return Err(Problem::new(what, remedy).at_line(source.line(start)));
        };
        let pair = Pair { text, previous: done, start, end, after: end + close.len() };
        let is_unclear =
            if open == "%%" { pair.may_be_percent_signs() } else { pair.may_be_named_tags() };
        if is_unclear {
            let what = format!(
                "it is unclear whether the text from `{open}` here to `{close}` on line {} is a \
                 private comment",
                source.line(end)
            );
            let remedy = "To show the marks, put each in backticks, or an address in <angle \
                          brackets>; to hide the text, put each mark on a line of its own";
            return Err(Problem::new(what, remedy).at_line(source.line(start)));
        }
        done = pair.after;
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
