// The pictures on a page.

const LARGE = { width: 120, height: 60 };
// The shape of a cover, so that a picture and a cover cut from it give the same thumbnail.
const THUMBNAIL = { width: 21, height: 11 };
// Pictures further down are compared by address alone.
const THUMBNAILS = 12;

function isLarge(picture) {
  return widthOf(boxOf(picture)) >= LARGE.width && heightOf(boxOf(picture)) >= LARGE.height;
}

function stateOf(picture) {
  if (!picture.complete) return "pending";
  return picture.naturalWidth ? "loaded" : "broken";
}

// A broken picture may have no size, and is reported all the same. A placeholder is not a picture.
function takesRoom(picture) {
  if (!isShown(picture)) return false;
  if (stateOf(picture) !== "loaded") return true;
  const placeholder = picture.naturalWidth === 1 && picture.matches("[data-src]");
  const shown = intersect(boxOf(picture), roomAround(picture).reach);
  return !placeholder && widthOf(shown) >= 1 && heightOf(shown) >= 1;
}

function describe(picture, after, site) {
  return {
    element: picture,
    source: (picture.currentSrc || picture.src).slice(0, 2000),
    after,
    state: stateOf(picture),
    large: isLarge(picture),
    cover: Boolean(site.cover) && picture.matches(site.cover),
  };
}

// Only a page with two large pictures can have its cover twice.
async function withThumbnails(pictures) {
  const large = pictures.filter((it) => it.large && it.state === "loaded").slice(0, THUMBNAILS);
  if (large.length > 1) {
    await Promise.all(large.map(async (it) => (it.thumbnail = await thumbnailOf(it.element))));
  }
  return pictures.map(({ element, ...picture }) => picture);
}

async function thumbnailOf(picture) {
  try {
    if (!picture.currentSrc.startsWith("data:") && new URL(picture.currentSrc).origin !== origin) {
      // Another host's pixels can be read only if it is asked, and agrees.
      picture = Object.assign(new Image(), { crossOrigin: "anonymous", src: picture.currentSrc });
      await within(PATIENCE_MS.load, picture.decode());
    }
    const { width, height } = THUMBNAIL;
    const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    const scale = Math.max(width / picture.naturalWidth, height / picture.naturalHeight);
    const [wide, high] = [picture.naturalWidth * scale, picture.naturalHeight * scale];
    if (!(wide > 0 && Number.isFinite(wide))) return null;
    pen.fillStyle = "white";
    pen.fillRect(0, 0, width, height);
    pen.imageSmoothingQuality = "medium";
    pen.drawImage(picture, (width - wide) / 2, (height - high) / 2, wide, high);
    return [...pen.getImageData(0, 0, width, height).data].filter((_, index) => index % 4 < 3);
  } catch {
    return null;
  }
}
