//! TeX as MathML, which browsers draw with no script.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::thread;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

/// The converter recurses with no limit of its own, at most once for each of these.
const NESTING_SIGNS: [char; 5] = ['\\', '{', '[', '^', '_'];
/// The most signs in one formula.
const MOST_SIGNS: usize = 2000;
/// The signs that any thread's stack has room for.
const FEW_SIGNS: usize = 16;
/// Ample room for one level, even in a debug build.
const STACK_PER_SIGN: usize = 64 * 1024;

static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
    let config = MathCoreConfig { allow_unreliable_rendering: true, ..MathCoreConfig::default() };
    LatexToMathML::new(config, Vec::new()).expect("there are no macros to be wrong")
});

/// The `<math>` element for a formula, with its TeX for those who copy it, or why there is none.
pub fn mathml(tex: &str, display: MathDisplay) -> Result<String, String> {
    let element = convert(&respell(tex), display)?;
    let (open, inside) = element.trim_end_matches("</math>").split_once('>').unwrap_or_default();
    let source = format!(
        "<annotation encoding=\"application/x-tex\">{}</annotation>",
        html_escape::encode_text(tex)
    );
    Ok(format!("{open}><semantics><mrow>{inside}</mrow>{source}</semantics></math>"))
}

/// Swaps spellings that KaTeX takes, and the converter does not, for their twins.
fn respell(tex: &str) -> String {
    let tex = tex.replace("\\left<", "\\left\\langle ").replace("\\right>", "\\right\\rangle ");
    // The converter lets `\displaystyle` run on past the end of its cell.
    if tex.contains("\\begin") && tex.contains("\\displaystyle") {
        return tex.replace("\\displaystyle", " ").replace("\\frac", "\\dfrac");
    }
    tex
}

fn convert(tex: &str, display: MathDisplay) -> Result<String, String> {
    let attempt = || {
        // The converter panics on a few formulas that it cannot lay out.
        match catch_unwind(AssertUnwindSafe(|| CONVERTER.convert_with_local_state(tex, display))) {
            Ok(converted) => converted.map(|it| it.mathml).map_err(|error| error.to_string()),
            Err(_) => Err("it cannot be laid out".into()),
        }
    };
    match tex.matches(NESTING_SIGNS).count() {
        ..=FEW_SIGNS => attempt(),
        signs @ ..=MOST_SIGNS => thread::scope(|scope| {
            let roomy = thread::Builder::new().stack_size(signs * STACK_PER_SIGN);
            let worker = roomy.spawn_scoped(scope, attempt).map_err(|error| error.to_string())?;
            worker.join().expect("its panics are caught")
        }),
        _ => Err("it is too long".into()),
    }
}
