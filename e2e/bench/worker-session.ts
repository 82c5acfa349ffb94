/** The DevTools protocol for the engine's worker, to which Playwright gives no session of its own. */
async function workerSession(page) {
  const session = await page.context().newCDPSession(page);
  const attached = new Promise((resolve) =>
    session.on(
      'Target.attachedToTarget',
      ({ sessionId, targetInfo }) => /\/worker-/.test(targetInfo.url) && resolve(sessionId),
    ),
  );
  await session.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: false });
  const sessionId = await attached;
  const waiting = new Map();
  session.on('Target.receivedMessageFromTarget', ({ message }) => {
    const { id, result } = JSON.parse(message);
    waiting.get(id)?.(result);
  });
  return {
    send: (method, params = {}) =>
      new Promise((resolve) => {
        const id = waiting.size + 1;
        waiting.set(id, resolve);
        void session.send('Target.sendMessageToTarget', {
          sessionId,
          message: JSON.stringify({ id, method, params }),
        });
      }),
  };
}

/** Of the page and the worker together, after collecting garbage: JavaScript, the DOM, and array buffers. */
export async function megabytesHeld(page) {
  let bytes = 0;
  for (const session of [await page.context().newCDPSession(page), await workerSession(page)]) {
    await session.send('HeapProfiler.collectGarbage');
    const { usedSize, embedderHeapUsedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
    bytes += usedSize + embedderHeapUsedSize + backingStorageSize;
  }
  return bytes / 1e6;
}
