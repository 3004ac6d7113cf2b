// Brings an element into view and returns the point at which a click would reach it.
(selector) => {
  const element = document.querySelector(selector);
  if (!element) throw new Error(`nothing matches ${selector}`);
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const box = element.getBoundingClientRect();
  const point = [box.left + box.width / 2, box.top + box.height / 2];
  if (!element.contains(document.elementFromPoint(...point))) {
    throw new Error(`${selector} is hidden or covered`);
  }
  return point;
}
