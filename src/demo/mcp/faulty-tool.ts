import type { McpServer } from '@modelcontextprotocol/server';
import { money } from '../catalog';
import type { Clock } from '../clock';
import { OrderLine, reportProgress, requireProduct } from './tool-helpers';

const CARRIERS = [
  { name: 'Road', unitCost: 0.35 },
  { name: 'Air', unitCost: 1.2 },
];
const STEPS = ['Asking for a rate', 'Adding surcharges'];
const STEP_MS = 150;

/** A tool with a deliberate bug, so that the demo has a finding to show. Its description says so. */
export function registerFaultyTool(mcp: McpServer, clock: Clock): void {
  mcp.registerTool(
    'estimate_freight',
    {
      description: 'Has a bug on purpose: see Findings',
      inputSchema: OrderLine,
      annotations: { readOnlyHint: true },
    },
    async ({ sku, qty }, context) => {
      const lines = [`Freight for ${qty} × ${requireProduct(sku).sku}:`];
      for (const { name, unitCost } of CARRIERS) {
        // The bug: the count starts again for each carrier, and progress must only rise.
        for (const [done, step] of STEPS.entries()) {
          await reportProgress(context, done, STEPS.length, `${name}: ${step}`);
          await clock.wait(STEP_MS, context.mcpReq.signal);
        }
        lines.push(`- ${name}: ${money(unitCost * qty)}`);
      }
      return { content: [{ type: 'text', text: lines.join('\n') }] };
    },
  );
}
