//! An article as its copies would show it, with a blank for each picture that is not to be had yet.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use crate::article::source::{Reference, Source};
use crate::clock::Clock;
use crate::desk::Desk;
use crate::hash::Digest;
use crate::package::revision::{Picture, illustration_src};
use crate::picture::{self, COVER_SIZE, Encoded, Format};
use crate::problem::Problem;
use crate::targets::blog::{Heading, Sample};
use crate::yaml::values::When;

const BLANK: &str = "preview/blank.svg";
const TO_BE_MADE: &str = "The desk will make this picture";

/// Makes samples, and remembers the last one's pictures, which take far longer than its text.
#[derive(Debug, Default)]
pub struct Sampler {
    fitted: HashMap<(Digest, Fit), Arc<Encoded>>,
}

/// What a picture is fitted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Fit {
    Cover,
    Body,
}

/// A picture from the author's folder, with the key that it is remembered by.
type Fitted = ((Digest, Fit), Arc<Encoded>);

impl Sampler {
    /// The sample of an article, with its pictures as they would be published.
    pub fn sample(&mut self, desk: &Desk, source: Source) -> Result<Sample, Problem> {
        let illustrations = source.keys.illustrations.as_deref().unwrap_or_default();
        let own: BTreeMap<_, _> = source.illustrations().collect();
        let in_text = source.pictures_in_text();
        let wanted: Vec<_> = (in_text.iter().map(|it| (it.src.clone(), Some(it))))
            .chain(
                illustrations.iter().map(|it| (illustration_src(it.chapter), own.get(&it.chapter))),
            )
            .collect();
        let cover = self.fit(&source, source.cover().as_ref(), Fit::Cover);
        let fitted: Vec<_> =
            wanted.par_iter().map(|(_, picture)| self.fit(&source, *picture, Fit::Body)).collect();
        self.fitted = fitted.iter().chain([&cover]).flatten().cloned().collect();

        let opens_with_cover = source.cover_in_text().is_some();
        let (blank, mut files) = (desk.templates().text(BLANK)?, BTreeMap::new());
        let mut place = |fitted: Result<Fitted, &str>| {
            let encoded = fitted.map_or_else(|why| labelled(&blank, why).into(), |(_, it)| it);
            let picture = Picture::of(&encoded);
            files.insert(picture.file.clone(), encoded.bytes.clone());
            picture
        };
        let heading = Heading {
            title: source.title().to_owned(),
            slug: "preview".into(),
            description: source.keys.description.clone(),
            date: date(desk, &source),
            tags: source.tags().to_vec(),
            cover: Some(place(cover).file),
            cover_is_card: source.cover().is_none() && desk.settings().comfyui.is_none(),
        };
        let pictures =
            wanted.into_iter().zip(fitted).map(|((src, _), it)| (src, place(it))).collect();

        let mut document = source.document;
        document.drop_leading_picture(|_| opens_with_cover);
        for wanted in illustrations {
            let src = illustration_src(wanted.chapter);
            document.illustrate(wanted.chapter, &src, wanted.caption.as_deref());
        }
        Ok(Sample { heading, document, pictures, files })
    }

    /// The picture as it would be published, or the words to show in its place.
    fn fit(
        &self,
        source: &Source,
        reference: Option<&Reference>,
        fit: Fit,
    ) -> Result<Fitted, &'static str> {
        let reference = reference.ok_or(TO_BE_MADE)?;
        if reference.url().is_some() {
            return Err("The desk will fetch this picture");
        }
        let bytes = source.picture(reference).or(Err("This picture is missing"))?;
        let key = (Digest::of(&bytes), fit);
        let encoded = match (self.fitted.get(&key), fit) {
            (Some(known), _) => Ok(known.clone()),
            (None, Fit::Cover) => picture::cover(&bytes).map(Arc::new),
            (None, Fit::Body) => picture::for_web(&bytes).map(Arc::new),
        };
        Ok((key, encoded.or(Err("This picture cannot be read"))?))
    }
}

fn labelled(blank: &str, words: &str) -> Encoded {
    let (bytes, (width, height)) = (blank.replace("{{ words }}", words).into_bytes(), COVER_SIZE);
    Encoded { bytes, format: Format::Svg, width, height }
}

fn date(desk: &Desk, source: &Source) -> When {
    let zone = desk.settings().zone();
    let given = source.keys.date.or(source.keys.publish_at);
    given.map_or_else(|| When::at(Clock::system().now(), &zone), |date| date.fixed(&zone))
}
