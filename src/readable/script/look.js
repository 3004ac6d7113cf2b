// The account of a page that `page.rs` reads.

const VERBATIM = "pre, code, kbd, samp, math, mjx-container, .katex, a[href^='#'], a[href*=tag]";
const ARTICLES = 50;

const textOf = (node) => node.textContent.toWellFormed();
const blockOf = remembered((element) =>
  /^(inline|contents|ruby)/.test(styleOf(element).display)
    ? blockOf(element.parentElement)
    : element);

async function look(site) {
  await settle(site);
  const outermost = all(site.article).filter((it) => !it.parentElement?.closest(site.article));
  const lines = outermost.length ? linesOnPage() : [];
  const read = (article) => readArticle(article, site, lines);
  return {
    headings: [...all("h1, h2, h3"), ...all(site.title)].map((it) => readHeading(it, site)),
    paywall: all(site.paywall).length > 0,
    layout: readLayout(),
    articles: await Promise.all(outermost.slice(0, ARTICLES).map(read)),
  };
}

function readHeading(heading, site) {
  const hasLetters = (node) => /[\p{L}\p{N}]/u.test(node.textContent);
  return {
    text: textOf(heading),
    top: heading.matches(site.title ?? "h1") || heading.matches("h1"),
    linked: Boolean(heading.closest("a[href]")) || all("a[href]", heading).some(hasLetters),
    shown: wordsIn(heading).filter(hasLetters).some(linesOf),
  };
}

async function readArticle(article, site, lines) {
  const body = bodyOf(article, site);
  const isIgnored = remembered((it) => Boolean(it.closest(`rt, rp, ${site.ignore ?? "rt"}`)));
  const runs = [];
  const pictures = coversAbove(body, article, site).map((it) => describe(it, 0, site));
  let block;
  for (const node of nodesIn(body, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT)) {
    const element = node.parentElement;
    if (isIgnored(element)) continue;
    if (node.localName === "br") block = null;
    if (node.localName === "img" && !node.closest("nav, article footer") && takesRoom(node)) {
      pictures.push(describe(node, runs.length, site));
    }
    if (node instanceof Text && (node.data.trim() ? linesOf(node) : block === blockOf(element))) {
      if (block !== blockOf(element)) runs.push({ text: "\n", verbatim: false });
      block = blockOf(element);
      runs.push({ text: textOf(node), verbatim: Boolean(element.closest(VERBATIM)) });
    }
  }
  const isOurs = (node) => article.contains(node) && !isIgnored(node.parentElement);
  const overlap = textOnText(lines, isOurs) ?? boxOnText(lines.filter((it) => isOurs(it.node)));
  return { runs, overlap, pictures: await withThumbnails(pictures) };
}

// Themes put the cover in a header outside the text, or outside the article altogether.
function coversAbove(body, article, site) {
  return [...document.images].filter((picture) => {
    const above = body.compareDocumentPosition(picture) === Node.DOCUMENT_POSITION_PRECEDING;
    const marked = site.cover && picture.matches(site.cover);
    const owner = picture.closest(site.article);
    const foreign = picture.closest("aside, nav") || (owner && !article.contains(picture));
    const striking = isLarge(picture) && picture.naturalWidth > 0;
    return above && !foreign && takesRoom(picture) && (marked || striking);
  });
}

function readLayout() {
  const { clientWidth: width, scrollWidth, scrollHeight: height } = scroller();
  let protruding = null;
  if (scrollWidth > width + 1 && !isLocked(AXES[0])) {
    const sticksOut = (box) => box.right > width + 1;
    const isWide = (it) => !isFixed(it) && sticksOut(intersect(boxOf(it), roomAround(it).view));
    const word = () => wordsIn(document.body).find((it) => linesOf(it)?.some(sticksOut));
    protruding = (all("body *").find(isWide) ?? word()?.parentElement ?? document.body).localName;
  }
  return { width, height, protruding };
}
