// Bringing a page to the state in which a patient reader would see it.

const PATIENCE_MS = { load: 3000, content: 4000, scrolling: 10000, pictures: 20000 };

const all = (selector, root = document) => (selector ? [...root.querySelectorAll(selector)] : []);
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const within = (ms, promise) => Promise.race([promise, pause(ms)]);

// Unlike a style element, an adopted sheet is allowed under any content security policy.
function restyle(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets.push(sheet);
}

async function settle(site) {
  restyle(`* {
    scroll-behavior: auto !important; scroll-snap-type: none !important;
    content-visibility: visible !important; pointer-events: auto !important;
  }`);
  // A picture that is decoded on demand is blank in a screenshot of what lies below the fold.
  for (const picture of document.images) Object.assign(picture, { loading: "eager", decoding: "sync" });
  // A tracker that never finishes must not hold the check up.
  if (document.readyState !== "complete") {
    await within(PATIENCE_MS.load, new Promise((loaded) => addEventListener("load", loaded)));
  }
  const hasText = () => all(site.article).some((it) => bodyOf(it, site).textContent.trim());
  const deadline = performance.now() + (document.scripts.length ? PATIENCE_MS.content : 0);
  while (!hasText() && performance.now() < deadline) await pause(50);

  const inArticles = (selector) => all(site.article).flatMap((it) => all(selector, it));
  for (const fold of inArticles("details")) {
    fold.removeAttribute("name");
    fold.open = true;
  }
  finishAnimations();
  if (document.scripts.length) await scrollPast(inArticles("p, li, h2, h3, img"));
  for (const picture of document.images) picture.loading = "eager";
  const arrivals = inArticles("img").map((picture) => picture.decode());
  await within(PATIENCE_MS.pictures, Promise.allSettled(arrivals));
  await within(PATIENCE_MS.load, document.fonts.ready);
  closePopups(site);
  finishAnimations();
  scrollTo(0, 0);
}

// Scripts load pictures and fade text in as they come into view.
async function scrollPast(elements) {
  const isBlank = (it) => it.localName === "img" && it.complete && it.naturalWidth <= 1;
  const isWaiting = (it) => it.checkVisibility() && (!it.checkVisibility(OPAQUE) || isBlank(it));
  const deadline = performance.now() + PATIENCE_MS.scrolling;
  for (const element of elements) {
    for (let frames = 0; frames < 12 && isWaiting(element); frames++) {
      if (performance.now() > deadline) return;
      element.scrollIntoView({ block: "center" });
      await within(1000, new Promise(requestAnimationFrame));
      await pause(0);
      finishAnimations();
    }
  }
}

function finishAnimations() {
  for (const animation of document.getAnimations()) {
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  }
}

// Takes pop-ups away, with the veil behind them and their lock on scrolling.
function closePopups(site) {
  const apart = (it) => !it.matches(site.article) && !it.querySelector(site.article);
  const floats = (it) => styleOf(it).position === "absolute" || isFixed(it);
  const popups = all(site.popups).filter((it) => it.checkVisibility() && floats(it) && apart(it));
  if (!popups.length) return;
  const hide = (it) => it.style.setProperty("display", "none", "important");
  popups.forEach((popup) => popup.close?.());
  popups.forEach(hide);
  const isVeil = (it) => getComputedStyle(it).position === "fixed" && !it.innerText?.trim();
  document.elementsFromPoint(innerWidth / 2, innerHeight / 2).filter(isVeil).forEach(hide);
  restyle("html, body { overflow-y: visible !important }");
}

function bodyOf(article, site) {
  return all(site.body, article)[0] ?? article;
}
