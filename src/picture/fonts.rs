//! The machine's fonts, listed once.
//!
//! The SVG renderer draws nothing, and says nothing, for a family that it does not have. So every
//! generic family is pointed at one that is there.

use std::sync::OnceLock;

use resvg::usvg::FontdbResolver;
use resvg::usvg::fontdb::Database;

use crate::problem::Problem;

const SANS: &[&str] = &[
    "Noto Sans CJK JP",
    "Noto Sans JP",
    "Hiragino Sans",
    "Hiragino Kaku Gothic ProN",
    "Source Han Sans JP",
    "Source Han Sans",
    "BIZ UDPGothic",
    "IPAexGothic",
    "IPAPGothic",
];
const SERIF: &[&str] = &["Noto Serif CJK JP", "Noto Serif JP", "Hiragino Mincho ProN"];
const MONOSPACE: &[&str] = &["Menlo", "DejaVu Sans Mono", "Noto Sans Mono CJK JP"];

/// A set of fonts with Japanese among them.
pub(super) struct Fonts {
    /// The family that `sans-serif` stands for.
    pub family: &'static str,
    /// Finds the faces for a drawing.
    pub resolver: FontdbResolver,
}

impl Fonts {
    pub fn installed() -> Result<&'static Self, Problem> {
        static INSTALLED: OnceLock<Fonts> = OnceLock::new();
        // A failure is not remembered, so that a running desk finds a font installed later.
        if let Some(fonts) = INSTALLED.get() {
            return Ok(fonts);
        }
        let mut database = Database::new();
        database.load_system_fonts();
        Self::among(database).map(|fonts| INSTALLED.get_or_init(|| fonts))
    }

    pub fn among(mut database: Database) -> Result<Self, Problem> {
        let first_of = |wanted: &[&'static str]| {
            let families = || database.faces().flat_map(|face| &face.families);
            wanted.iter().copied().find(|wanted| families().any(|(name, _)| name == wanted))
        };
        let family = first_of(SANS).ok_or_else(|| {
            Problem::new(
                "this machine has no Japanese font to draw text with",
                "Install one: `sudo apt-get install fonts-noto-cjk` on Debian, or \
                 `brew install --cask font-noto-sans-cjk-jp` on a Mac",
            )
        })?;
        let (serif, monospace) = (first_of(SERIF), first_of(MONOSPACE));
        map_into_memory(&mut database, &[Some(family), serif, monospace]);
        database.set_sans_serif_family(family);
        database.set_serif_family(serif.unwrap_or(family));
        database.set_monospace_family(monospace.unwrap_or(family));
        Ok(Self { family, resolver: FontdbResolver::new(move || database) })
    }
}

/// The resolver would otherwise copy a face, some 20 MB, for every drawing.
#[expect(unsafe_code, reason = "mapping a file is the only way to share it without reading it all")]
fn map_into_memory(database: &mut Database, families: &[Option<&str>]) {
    let is_wanted = |(name, _): &(String, _)| families.contains(&Some(name));
    let faces: Vec<_> = database
        .faces()
        .filter(|face| face.families.iter().any(is_wanted))
        .map(|face| face.id)
        .collect();
    for face in faces {
        // SAFETY: the file must not change while it is mapped. Installers replace a font by renaming
        // a new file over it, which leaves the mapped one as it is.
        unsafe { database.make_shared_face_data(face) };
    }
}
