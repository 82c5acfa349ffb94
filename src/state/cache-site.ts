/**
 * Puts every part of the page that loads on demand into the browser's cache, since the companion that serves it
 * may stop at any time. One goes at a time, to leave the browser's connections to what is needed now.
 */
export async function cacheSite(): Promise<void> {
  const paths = (await (await fetch('/assets/')).json()) as string[];
  // The companion is asked even about what is cached, so that it knows when it may leave.
  for (const path of paths) await (await fetch(path, { cache: 'no-cache', priority: 'low' })).arrayBuffer();
}
