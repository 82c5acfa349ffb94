/** The MCP app of price_tiers. It speaks the protocol by hand, so that it stays short enough to read in the timeline. */
import type { McpServer } from '@modelcontextprotocol/server';

export const PRICE_APP_URI = 'ui://quote-tools/price-tiers';

const HTML = `<!doctype html>
<html lang="en">
<title>Price tiers</title>
<style>
  body { margin: 0; padding: 14px 16px; color: var(--color-text-primary); font: 13px system-ui, sans-serif; }
  h1 { margin: 0 0 10px; font-size: 16px; }
  #tiers { display: flex; gap: 8px; }
  #tiers p { flex: 1; margin: 0; padding: 8px 10px; border: 1px solid var(--color-border-secondary); border-radius: 6px; }
  #tiers b { display: block; font-size: 18px; }
  #tiers [aria-current] { border-color: var(--color-border-info); background: var(--color-background-info); }
  form { display: flex; align-items: center; gap: 8px; margin-top: 12px; }
  input { width: 72px; }
  input, button { padding: 4px 8px; font: inherit; }
  output { color: var(--color-text-danger); }
</style>
<main>
  <h1>Waiting for the price…</h1>
  <div id="tiers"></div>
  <form>
    <label>Units <input type="number" min="1" required></label>
    <button>Price it</button>
    <output></output>
  </form>
</main>
<script>
  const find = (selector) => document.querySelector(selector);
  const answers = new Map();
  const send = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  const ask = (method, params) => new Promise((resolve) => send({ id: answers.set(answers.size + 1, resolve).size, method, params }));
  let sku;

  function applyContext({ theme, styles }) {
    const { style } = document.documentElement;
    if (theme) style.colorScheme = theme;
    for (const [name, value] of Object.entries(styles?.variables ?? {})) style.setProperty(name, value);
  }

  function show({ structuredContent: price, content }) {
    find('output').value = price ? '' : content[0].text;
    if (!price) return;
    sku = price.sku;
    find('h1').textContent = price.qty + ' × ' + sku + ' cost ' + price.total.toFixed(2);
    find('input').value = price.qty;
    find('#tiers').replaceChildren(...price.tiers.map(({ minQty, unitPrice }) => {
      const tier = document.createElement('p');
      tier.append(Object.assign(document.createElement('b'), { textContent: unitPrice.toFixed(2) }), 'from ' + minQty);
      tier.ariaCurrent = unitPrice === price.unitPrice ? 'true' : null;
      return tier;
    }));
  }

  addEventListener('message', ({ data }) => {
    if (data.method === undefined) answers.get(data.id)?.(data);
    else if (data.id !== undefined) send({ id: data.id, result: {} });
    else if (data.method === 'ui/notifications/tool-result') show(data.params);
    else if (data.method === 'ui/notifications/host-context-changed') applyContext(data.params);
  });

  find('form').addEventListener('submit', async (event) => {
    event.preventDefault();
    const { result, error } = await ask('tools/call', { name: 'price_tiers', arguments: { sku, qty: find('input').valueAsNumber } });
    show(result ?? { content: [{ text: error.message }] });
  });

  const appInfo = { name: 'price-tiers', version: '1.0.0' };
  const appCapabilities = { availableDisplayModes: ['inline', 'fullscreen', 'pip'] };
  ask('ui/initialize', { protocolVersion: '2026-01-26', appInfo, appCapabilities }).then(({ result }) => {
    applyContext(result.hostContext);
    send({ method: 'ui/notifications/initialized' });
    new ResizeObserver(() => send({ method: 'ui/notifications/size-changed', params: { height: document.body.offsetHeight } })).observe(document.body);
  });
</script>
</html>
`;

export function registerPriceApp(mcp: McpServer): void {
  const mimeType = 'text/html;profile=mcp-app';
  mcp.registerResource(
    'price-app',
    PRICE_APP_URI,
    { description: 'The app of price_tiers', mimeType },
    () => ({
      contents: [{ uri: PRICE_APP_URI, mimeType, text: HTML }],
    }),
  );
}
