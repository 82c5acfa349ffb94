import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { DEFAULT_PRODUCT, DEFAULT_QTY, money, PRODUCTS } from '../catalog';
import { DEFAULT_HOLD_HOURS, type Holds } from './holds';

const PRICE_LIST = [
  'sku,name,min_qty,unit_price',
  ...PRODUCTS.flatMap(({ sku, name, tiers }) =>
    tiers.map(({ minQty, unitPrice }) => [sku, name, minQty, money(unitPrice)].join(',')),
  ),
].join('\n');

const TERMS = `# Terms of sale

- Prices are per unit, before tax.
- The tier that an order reaches applies to every unit in it.
- A hold needs approval, and lasts ${DEFAULT_HOLD_HOURS} hours unless it names a last day.
- This distributor is made up: nothing is ever sold or shipped.
`;

const QuoteRequest = z.object({
  sku: z.string().default(DEFAULT_PRODUCT.sku).describe('Product code'),
  // A prompt's arguments are always strings.
  qty: z.string().default(String(DEFAULT_QTY)).describe('Units wanted'),
});

/** The resources and the prompt. */
export function registerDocuments(mcp: McpServer, holds: Holds): void {
  function registerText(name: string, description: string, mimeType: string, read: () => string): void {
    mcp.registerResource(name, `quote://${name}`, { description, mimeType }, ({ href }) => ({
      contents: [{ uri: href, mimeType, text: read() }],
    }));
  }

  registerText('price-list', 'Every product and its tiers', 'text/csv', () => PRICE_LIST);
  registerText('terms', 'Terms of sale', 'text/markdown', () => TERMS);
  registerText('held-stock', 'What is on hold now', 'application/json', () =>
    // Without the handles: whoever has one can release its hold.
    JSON.stringify(holds.active().map(({ sku, qty, expiresAt }) => ({ sku, qty, expiresAt }))),
  );

  mcp.registerPrompt(
    'draft_quote',
    { description: 'Write a quote for a customer', argsSchema: QuoteRequest },
    ({ sku, qty }) => {
      const text = `Draft a quote for ${qty} × ${sku}. Take the price from price_tiers and the delivery date from check_suppliers, and keep to quote://terms.`;
      return { messages: [{ role: 'user', content: { type: 'text', text } }] };
    },
  );
}
