import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { listPrice, money, roundToCents, SUPPLIERS, type Supplier } from '../catalog';
import type { Clock } from '../clock';
import { PRICE_APP_URI } from './price-app';
import { OrderLine, reportProgress, requireProduct } from './tool-helpers';

export const CATALOG_SEARCH_MS = 3000;
const CARRIERS = [
  { name: 'Road', unitCost: 0.35 },
  { name: 'Air', unitCost: 1.2 },
];
const FREIGHT_STEPS = ['Asking for a rate', 'Adding surcharges'];
const FREIGHT_STEP_MS = 150;

const Pricing = z.object({
  sku: z.string(),
  qty: z.int(),
  unitPrice: z.number(),
  total: z.number(),
  tiers: z.array(z.object({ minQty: z.int(), unitPrice: z.number() })),
});

const annotations = { readOnlyHint: true };

export function registerLookupTools(mcp: McpServer, clock: Clock): void {
  mcp.registerTool(
    'price_tiers',
    {
      description: 'Unit price by quantity',
      inputSchema: OrderLine,
      outputSchema: Pricing,
      annotations,
      _meta: { ui: { resourceUri: PRICE_APP_URI } },
    },
    ({ sku, qty }) => {
      const product = requireProduct(sku);
      const unitPrice = listPrice(product, qty);
      const total = roundToCents(unitPrice * qty);
      const text = `${qty} × ${product.sku}: ${money(unitPrice)} a unit, ${money(total)} in total.`;
      return {
        content: [{ type: 'text', text }],
        structuredContent: { sku: product.sku, qty, unitPrice, total, tiers: product.tiers },
      };
    },
  );

  mcp.registerTool(
    'check_suppliers',
    { description: 'Availability in three catalogs', inputSchema: OrderLine, annotations },
    async ({ sku, qty }, context) => {
      const lines = [`Availability of ${qty} × ${requireProduct(sku).sku}:`];
      const suppliers = Object.values(SUPPLIERS);
      for (const [searched, supplier] of suppliers.entries()) {
        const step = `Searching the catalog of ${supplier.name}`;
        await reportProgress(context, searched, suppliers.length, step);
        await clock.wait(CATALOG_SEARCH_MS, context.mcpReq.signal);
        lines.push(describeAvailability(supplier, qty));
      }
      await reportProgress(context, suppliers.length, suppliers.length, 'Searched every catalog');
      return { content: [{ type: 'text', text: lines.join('\n') }] };
    },
  );
}

function describeAvailability({ name, stock, delivery }: Supplier, qty: number): string {
  const source = stock >= qty ? 'all in stock' : `${stock} in stock, the rest made to order`;
  return `- ${name}: ${source}, delivered ${delivery}`;
}

/** A tool with a deliberate bug, so that the demo has a finding to show. Its description says so. */
export function registerFaultyTool(mcp: McpServer, clock: Clock): void {
  mcp.registerTool(
    'estimate_freight',
    { description: 'Has a bug on purpose: see Findings', inputSchema: OrderLine, annotations },
    async ({ sku, qty }, context) => {
      const lines = [`Freight for ${qty} × ${requireProduct(sku).sku}:`];
      for (const { name, unitCost } of CARRIERS) {
        // The bug: the count starts again for each carrier, and progress must only rise.
        for (const [done, step] of FREIGHT_STEPS.entries()) {
          await reportProgress(context, done, FREIGHT_STEPS.length, `${name}: ${step}`);
          await clock.wait(FREIGHT_STEP_MS, context.mcpReq.signal);
        }
        lines.push(`- ${name}: ${money(unitCost * qty)}`);
      }
      return { content: [{ type: 'text', text: lines.join('\n') }] };
    },
  );
}
