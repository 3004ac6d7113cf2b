//! TeX as MathML, which browsers draw with no script.

use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
    let config = MathCoreConfig {
        annotation: true,
        allow_unreliable_rendering: true,
        ..MathCoreConfig::default()
    };
    LatexToMathML::new(config).expect("there are no macros to be wrong")
});

/// The `<math>` element for a formula, or why there is none.
pub fn mathml(tex: &str, display: MathDisplay) -> Result<String, String> {
    let converted = CONVERTER.convert_with_local_state(tex, display);
    converted.map(|converted| converted.mathml).map_err(|error| error.to_string())
}
