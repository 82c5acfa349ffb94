/** Makes the worker fail the queries that `window.failing` lists, or spoils its answer about the newest card. */
export function breakQueries() {
  // oxlint-disable-next-line typescript/unbound-method -- it is called with its worker
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, ...rest) {
    const fails = window.failing?.includes(message.path?.at(-1));
    post.call(this, fails ? { ...message, path: ['engine', 'broken'] } : message, ...rest);
  };
  const descriptor = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data');
  Object.defineProperty(MessageEvent.prototype, 'data', {
    get() {
      const data = descriptor.get.call(this);
      if (window.failing?.includes('the newest card') && data?.value?.cards?.[0])
        data.value.cards[0].trail = [];
      return data;
    },
  });
}

/** Lets every query succeed again, and resolves once the page shows all that had failed until then. */
export const mendQueries = (page) =>
  page.evaluate(async () => {
    window.failing = undefined;
    // The worker answers in order.
    await window.wirelens.connections();
    await new Promise(requestAnimationFrame);
  });
