// Wraps a function so that it runs once the page is parsed, and reports which page that was.
(read) => async (argument) => {
  if (document.readyState === "loading") {
    await new Promise((parsed) => document.addEventListener("DOMContentLoaded", parsed));
  }
  const result = (await read(argument)) ?? null;
  const [navigation] = performance.getEntriesByType("navigation");
  // An error status with no body leaves the browser on a page of its own.
  const url = location.protocol === "chrome-error:" ? navigation.name : location.href;
  return [{ url, status: navigation.responseStatus, title: document.title }, result];
}
