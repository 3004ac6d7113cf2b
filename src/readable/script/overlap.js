// Text that lies under other text, or under a box.

// Formulas, ruby and diagrams stack their glyphs on purpose.
const STACKED = "math, mjx-container, .katex, svg, rt";

const isFixed = remembered((element) =>
  Boolean(element) && (styleOf(element).position === "fixed" || isFixed(element.parentElement)));

// The drawn lines of the whole page, from the top down.
function linesOnPage() {
  return wordsIn(document.body)
    .filter((node) => !node.parentElement.closest(STACKED) && !isFixed(node.parentElement))
    .flatMap((node) => linesOf(node) ?? [])
    .filter((line) => widthOf(line) > 0 && heightOf(line) > 0)
    .sort((a, b) => a.top - b.top);
}

function textOnText(lines, isOurs) {
  for (const [index, upper] of lines.entries()) {
    for (let next = index + 1; lines[next]?.top < upper.bottom; next++) {
      const lower = lines[next];
      const [shared, em] = [intersect(upper, lower), Math.min(upper.em, lower.em)];
      if (widthOf(shared) > em && heightOf(shared) > 0.12 * em) {
        const [ours, other] = isOurs(upper.node) ? [upper, lower] : [lower, upper];
        if (isOurs(ours.node)) return { text: textOf(ours.node), under: textOf(other.node) };
      }
    }
  }
}

const fills = (style) =>
  alphaOf(style.backgroundColor) * style.opacity >= 0.5 ||
  style.backgroundImage !== "none" ||
  style.backdropFilter.includes("blur");

// The styles of an element's `::before` and `::after`, where they are filled and float.
const generatedBoxes = (element) =>
  ["::before", "::after"]
    .map((pseudo) => getComputedStyle(element, pseudo))
    .filter((it) => it.content !== "none" && /absolute|fixed/.test(it.position) && fills(it));

// What could hide text: pictures, filled boxes, and the filled boxes that CSS generates.
const painters = remembered((root) => {
  const found = [];
  for (const element of all("*", root).filter((it) => isShown(it) && !it.closest("button"))) {
    const [style, own] = [styleOf(element), boxOf(element)];
    if (element.matches("img, video, canvas, iframe") || fills(style)) {
      found.push({ element, box: intersect(own, roomAround(element).view) });
    }
    if (style.position === "static") continue;
    for (const pseudo of generatedBoxes(element).filter((it) => !(it.zIndex < 0))) {
      const [left, top] = [own.left + parseFloat(pseudo.left), own.top + parseFloat(pseudo.top)];
      const [right, bottom] = [left + parseFloat(pseudo.width), top + parseFloat(pseudo.height)];
      found.push({ element, box: { left, top, right, bottom }, generated: true });
    }
  }
  return found.filter(({ box }) => widthOf(box) > 0 && heightOf(box) > 0);
});

// Geometry finds the few suspects, and the browser then says which is on top.
function boxOnText(lines) {
  const { clientHeight, scrollHeight } = scroller();
  const range = Math.max(0, scrollHeight - clientHeight);
  for (const { element, box, generated } of painters(document.body)) {
    const fixed = isFixed(element);
    for (const line of lines) {
      // A fixed box hides a line only if no amount of scrolling brings the line out.
      const middle = (line.top + line.bottom) / 2;
      const [highest, lowest] = fixed
        ? [Math.max(middle - range, line.em), Math.min(middle, clientHeight - line.em)]
        : [middle, middle];
      if (highest < box.top || lowest > box.bottom) continue;
      const shared = intersect(line, box);
      const needed = Math.max(2 * line.em, Math.min(4 * line.em, 0.9 * widthOf(line)));
      if (widthOf(shared) < needed) continue;
      if (!generated && element.contains(line.node)) continue;
      // Labels sit on the corner of a code block, whose lines can be scrolled out from under them.
      const code = line.node.parentElement.closest("pre");
      if (code && widthOf(box) < widthOf(boxOf(code)) / 2) continue;
      if (isOnTop(element, line.node, (shared.left + shared.right) / 2, middle)) {
        return { text: textOf(line.node), under: null };
      }
    }
  }
}

function isOnTop(element, node, x, y) {
  scrollTo(0, y - scroller().clientHeight / 2);
  const stack = document.elementsFromPoint(x, y - scrollY);
  scrollTo(0, 0);
  const [above, below] = [element, node.parentElement].map((it) => stack.indexOf(it));
  return above >= 0 && above <= below;
}
