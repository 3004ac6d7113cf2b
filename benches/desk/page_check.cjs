// The peer: one launch, then the desk's own in-page script and a like screenshot, view by view.
// Prints the milliseconds from launch to close, so Node's start and the imports are not counted.

const { chromium } = require("playwright-core");
const { program, script, pages, reuseTabs } = JSON.parse(require("fs").readFileSync(0, "utf8"));

const SCREENS = [
  { viewport: { width: 1280, height: 800 } },
  { viewport: { width: 390, height: 844 }, isMobile: true },
];

(async () => {
  const start = performance.now();
  const browser = await chromium.launch({ executablePath: program, args: ["--disable-gpu"] });
  for (const screen of SCREENS) {
    let tab;
    for (const { url, site } of pages) {
      tab ??= await browser.newPage(screen);
      await tab.goto(url);
      const seen = await tab.evaluate(`(${script})(${JSON.stringify(site)})`);
      if (!seen.articles[0].runs.length) throw new Error(`no text at ${url}`);
      await tab.screenshot({ type: "jpeg", quality: 70, fullPage: true });
      if (!reuseTabs) tab = await tab.close();
    }
  }
  await browser.close();
  console.log(performance.now() - start);
})();
