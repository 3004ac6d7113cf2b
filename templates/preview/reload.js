// Follows the article's files. Only the report and the frames are renewed, so that each copy keeps
// its scroll position.
async function follow() {
  const report = document.getElementById("report");
  const version = await (await fetch("version")).text();
  if (version === report.dataset.version) return;

  const html = await (await fetch(".")).text();
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("report");
  const wasOpen = report.querySelector("details[open]") !== null;
  fresh.querySelector("details")?.toggleAttribute("open", wasOpen);
  report.replaceWith(fresh);
  for (const frame of document.querySelectorAll("iframe")) {
    if (frame.contentDocument) frame.contentWindow.location.reload();
    else frame.src = frame.getAttribute("src");
  }
}

(async () => {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, 300));
    document.getElementById("offline").hidden = await follow().then(() => true, () => false);
  }
})();
