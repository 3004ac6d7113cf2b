// What a reader can see. Boxes are in page coordinates, taken with the page scrolled to its top.

const OPAQUE = { opacityProperty: true, visibilityProperty: true };
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const AXES = [
  { overflow: "overflowX", start: "left", end: "right" },
  { overflow: "overflowY", start: "top", end: "bottom" },
];
const SMALLEST_TYPE_PX = 4;

function remembered(compute) {
  const known = new Map();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key);
}

const styleOf = remembered((element) => getComputedStyle(element));
const boxOf = remembered((element) => element.getBoundingClientRect());
const widthOf = (box) => box.right - box.left;
const heightOf = (box) => box.bottom - box.top;
const intersect = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

function alphaOf(colour) {
  const alpha = /^rgba\(.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(colour);
  return alpha ? Number(alpha[1] ?? alpha[2]) : 1;
}

// The element that has the window's size, with or without a doctype.
const scroller = () => document.scrollingElement ?? document.documentElement;
// The element whose overflow the window has taken over.
const windowOwner = () =>
  styleOf(document.documentElement).overflow === "visible"
    ? document.body
    : document.documentElement;
const isLocked = (axis) => /hidden|clip/.test(styleOf(windowOwner())[axis.overflow]);

// The part of the page in which an element's content can be read (`reach`, which scrolling
// extends), and the part in which it is drawn now (`view`).
const roomIn = remembered((element) => {
  if (!element) {
    const { clientWidth, clientHeight } = scroller();
    const [right, bottom] = [clientWidth, clientHeight].map((size, axis) =>
      isLocked(AXES[axis]) ? size : Infinity);
    const left = styleOf(document.documentElement).direction === "rtl" ? -Infinity : 0;
    return { reach: { left, top: 0, right, bottom }, view: EVERYWHERE };
  }
  const style = styleOf(element);
  const outer = roomAround(element);
  const clips = style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display);
  if (!clips || element === windowOwner()) return outer;
  const [reach, view, box] = [{ ...outer.reach }, { ...outer.view }, boxOf(element)];
  for (const { overflow, start, end } of AXES.filter((it) => style[it.overflow] !== "visible")) {
    for (const room of [reach, view]) {
      room[start] = Math.max(room[start], box[start]);
      room[end] = Math.min(room[end], box[end]);
    }
    if (/auto|scroll/.test(style[overflow]) && reach[end] - reach[start] >= 10) {
      [reach[start], reach[end]] = [-Infinity, Infinity];
    }
  }
  return { reach, view };
});

function roomAround(element) {
  const { position } = styleOf(element);
  if (position === "fixed") return { reach: EVERYWHERE, view: EVERYWHERE };
  return roomIn(position === "absolute" ? element.offsetParent : element.parentElement);
}

// Whether an effect on an element or around it leaves nothing to read.
const isObscured = remembered((element) => {
  if (!element) return false;
  const { opacity, filter, clip, clipPath } = styleOf(element);
  return (
    opacity < 0.1 ||
    /blur\((?![01](\.\d+)?px)/.test(filter) ||
    /^rect\([01]px, [01]px/.test(clip) ||
    /^inset\(([5-9]\d|100)%|^circle\(0/.test(clipPath) ||
    isObscured(element.parentElement)
  );
});

const isShown = remembered((element) =>
  styleOf(element).display === "contents"
    ? isShown(element.parentElement)
    : element.checkVisibility(OPAQUE) && !isObscured(element));

// The background colour of an element's nearest ancestor that has one, if it is plain.
const groundOf = remembered((element) => {
  const { backgroundColor, backgroundImage, colorScheme } = styleOf(element);
  if (backgroundImage !== "none") return null;
  if (alphaOf(backgroundColor) > 0) return backgroundColor;
  if (element.parentElement) return groundOf(element.parentElement);
  return colorScheme === "normal" ? "rgb(255, 255, 255)" : null;
});

// Whether something other than that background may be drawn behind an element.
function hasBackdrop(element) {
  const meets = (shared) => widthOf(shared) > 0 && heightOf(shared) > 0;
  const isBehind = (it) =>
    !it.element.contains(element) &&
    (isFixed(it.element) || meets(intersect(it.box, boxOf(element))));
  const generates = (it) => it && (generatedBoxes(it).length || generates(it.parentElement));
  return painters(document.body).some(isBehind) || generates(element);
}

const isLegible = remembered((element) => {
  const { fontSize, webkitTextFillColor: ink } = styleOf(element);
  const paintedByBackground = (it) =>
    it && (styleOf(it).backgroundClip === "text" || paintedByBackground(it.parentElement));
  return (
    isShown(element) &&
    parseFloat(fontSize) >= SMALLEST_TYPE_PX &&
    (alphaOf(ink) >= 0.1 || paintedByBackground(element)) &&
    (ink !== groundOf(element) || hasBackdrop(element))
  );
});

// The lines of a text node, or null unless all of it can be read. Each line is the band that its
// letters fill, since the boxes of closely set lines overlap by design.
const linesOf = remembered((node) => {
  const element = node.parentElement;
  if (!isLegible(element)) return null;
  const em = parseFloat(styleOf(element).fontSize);
  const { reach, view } = roomIn(element);
  const range = new Range();
  range.selectNode(node);
  const lines = [];
  for (const { left, top, right, bottom } of range.getClientRects()) {
    if (right - left < 1) continue;
    const middle = (top + bottom) / 2;
    const band = { left, right, top: middle - 0.35 * em, bottom: middle + 0.35 * em };
    const readable = intersect(band, reach);
    const lost = widthOf(band) - widthOf(readable);
    if (heightOf(readable) < 0.4 * em || widthOf(readable) <= 0 || lost > em) return null;
    lines.push({ ...intersect(band, view), node, em });
  }
  return lines.length ? lines : null;
});

function* nodesIn(root, what) {
  const walker = document.createTreeWalker(root, what);
  while (walker.nextNode()) yield walker.currentNode;
}

const wordsIn = (root) => [...nodesIn(root, NodeFilter.SHOW_TEXT)].filter((it) => it.data.trim());
