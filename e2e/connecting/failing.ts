/** Connects through `window.wirelens`, which is quicker than typing, to a server that leaves a banner instead. */
export const failToConnect = ({ page }, address: string) =>
  page.evaluate(async (given) => {
    const connection = await window.wirelens.connect(given).catch(() => undefined);
    if (connection) throw new Error(`${given} was expected to fail.`);
  }, address);
