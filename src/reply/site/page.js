// All that the desk does inside the site's pages. Only `press` changes anything.
async ({ task, selectors: written, sendLabel, expected }) => {
  const PATIENCE_MS = 5000;
  // CSS takes a no-break or full-width space for part of a name, which silently matches nothing.
  const selectors = Object.fromEntries(
    Object.entries(written).map(([name, selector]) => [name, selector.replace(/\s/g, " ")]),
  );
  const all = (name, within = document) => [...within.querySelectorAll(selectors[name])];
  const outermost = (found) => found.filter((a) => !found.some((b) => a !== b && b.contains(a)));
  const innermost = (found) => found.filter((a) => !found.some((b) => a !== b && a.contains(b)));
  const has = (element, name) => element.matches(selectors[name]) || all(name, element).length > 0;
  const words = (element) => (element?.innerText ?? "").trim();
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });

  const bubbles = () => outermost(all("thread").flatMap((thread) => all("bubble", thread)));
  const outsideBubbles = (element) => !bubbles().some((bubble) => bubble.contains(element));
  const boxes = () => all("box").filter((box) => shown(box) && outsideBubbles(box));
  const plain = (label) => label.normalize("NFKC").trim();
  const sends = (button) => plain(words(button) || button.value) === plain(sendLabel);
  const buttons = () => all("button").filter((it) => sends(it) && shown(it) && outsideBubbles(it));
  // There must be one box and one button, which belong together and to nothing that must not be sent.
  const obstacle = () => {
    const [[box], [button]] = [boxes(), buttons()];
    const count = { boxes: boxes().length, buttons: buttons().length };
    if (count.boxes !== 1 || count.buttons !== 1) return { kind: "count", ...count };
    if ([button, button.form].some((it) => it?.closest(selectors.never))) return { kind: "forbidden" };
    return box.form === button.form ? null : { kind: "apart" };
  };
  const controls = () => (obstacle() ? null : { box: boxes()[0], button: buttons()[0] });

  const readBubble = (bubble) => {
    const bodies = all("body", bubble);
    const prose = innermost(bodies.filter((body) => body.querySelector("p")));
    const main = prose.length > 0 ? prose : outermost(bodies);
    const time = all("time", bubble)[0];
    const links = [...bubble.querySelectorAll("a[href]")].filter((a) => a.origin !== location.origin);
    const others = outermost(bodies).filter((body) => !main.includes(body));
    return {
      own: has(bubble, "own"),
      sender: words(all("sender", bubble)[0]),
      time: time?.getAttribute("datetime") || words(time),
      has_body: bodies.length > 0,
      text: main.map(words).join("\n"),
      extras: [...others.map(words), ...links.map((link) => link.href)],
    };
  };
  const messages = () => bubbles().filter((bubble) => !has(bubble, "notice")).map(readBubble);

  // What holds the messages may hold more of the client's words, such as the job's title.
  const isApartFromMessages = (element) =>
    outsideBubbles(element) && !has(element, "thread") && !has(element, "bubble");
  // The visible text of an element, without the parts that a client can write.
  const siteText = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data.replace(/\s+/g, " ");
    const skipped = "h1, h2, h3, h4, h5, h6, a, textarea";
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(skipped) || !shown(node)) return "";
    const text = [...node.childNodes].map(siteText).join("");
    return getComputedStyle(node).display === "inline" ? text : `\n${text}\n`;
  };

  const read = () => ({
    found: Object.fromEntries(Object.keys(selectors).map((name) => [name, all(name).length])),
    rows: all("inbox")
      .flatMap((inbox) => all("row_link", inbox))
      .map((link) => ({ link: link.href, text: words(link.closest(selectors.row) ?? link) })),
    bubbles: messages(),
    obstacle: obstacle(),
    status: outermost(all("status").filter(isApartFromMessages)).map(siteText).join("\n"),
  });

  // The site draws its pages by script, so a page is read once it has content and holds still.
  const readWhenDrawn = async () => {
    const deadline = performance.now() + PATIENCE_MS;
    for (let before; ; await new Promise((wake) => setTimeout(wake, 100))) {
      const page = read();
      const now = JSON.stringify(page);
      const isDrawn = page.rows.length + page.bubbles.length > 0;
      const isRefusal = page.found.challenge > 0 && page.found.inbox + page.found.thread === 0;
      const isStill = now === before && document.readyState === "complete";
      if (((isDrawn || isRefusal) && isStill) || performance.now() > deadline) return page;
      before = now;
    }
  };

  const markBox = () => controls()?.box.setAttribute("data-henshubu-box", "") ?? null;

  // The check and the click are one turn of the page's event loop, so nothing comes between them,
  // and the click goes to the element itself, not to a place where another may have moved.
  const press = () => {
    const found = controls();
    const now = messages();
    const isAsRead = now.length === expected.bubbles && now.at(-1).text === expected.last;
    if (!found || found.button.disabled || found.box.value !== expected.text || !isAsRead) return false;
    found.button.click();
    return true;
  };

  return { read, readWhenDrawn, markBox, press }[task]();
}
