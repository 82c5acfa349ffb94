/** Runs `work` in a new tab that has nothing cached or stored for the site. */
export async function onFirstVisit(context, url: string, work) {
  const page = await context.newPage();
  const session = await context.newCDPSession(page);
  await session.send('Network.clearBrowserCache');
  await session.send('Storage.clearDataForOrigin', { origin: new URL(url).origin, storageTypes: 'all' });
  await session.detach();
  await page.addInitScript(() => {
    /** Resolves once the frame is painted that shows `text` inside an element that matches `selector`. */
    window.painted = (selector, text) =>
      new Promise((resolve) => {
        function shows(node) {
          const element = node instanceof Element ? node : node.parentElement;
          const inside = element?.closest(selector) ? node : element?.querySelector(selector);
          return inside?.textContent.includes(text);
        }
        const observer = new MutationObserver((changes) => {
          const nodes = changes.flatMap(({ type, target, addedNodes }) =>
            type === 'childList' ? [...addedNodes] : [target],
          );
          if (!nodes.some(shows)) return;
          observer.disconnect();
          requestAnimationFrame(() => scheduler.postTask(resolve, { priority: 'user-blocking' }));
        });
        observer.observe(document, { subtree: true, childList: true, characterData: true });
      });
  });
  const outcome = await work(page);
  await page.close();
  return outcome;
}
