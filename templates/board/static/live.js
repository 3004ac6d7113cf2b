// Keeps a page current: when the desk's pulse changes, the parts that differ are replaced.
// The board works without this script.

const address = document.querySelector("link[rel=canonical]")?.href ?? location.href;
const shown = new Map([...document.querySelectorAll("[data-live]")].map((it) => [it.id, it.outerHTML]));
let pulse;

async function read(url) {
  const response = await fetch(new URL(url, location.origin), { signal: AbortSignal.timeout(10_000) });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

async function refresh() {
  const now = await read("/board/pulse");
  if (now === pulse) return;
  const page = new DOMParser().parseFromString(await read(address), "text/html");
  for (const part of page.querySelectorAll("[data-live]")) {
    if (shown.get(part.id) === part.outerHTML) continue;
    shown.set(part.id, part.outerHTML);
    // A click that was meant for the old findings must not approve new ones.
    for (const button of part.querySelectorAll("button[value=approved]")) {
      button.disabled = true;
      setTimeout(() => (button.disabled = false), 2000);
    }
    document.getElementById(part.id).replaceWith(part);
  }
  document.title = page.title;
  pulse = now;
}

async function follow() {
  if (!document.hidden) {
    document.getElementById("offline").hidden = await refresh().then(() => true, () => false);
  }
  setTimeout(follow, 1500);
}

follow();
