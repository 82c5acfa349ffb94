import type { ServerContext } from '@modelcontextprotocol/server';
import * as z from 'zod';
import {
  DEFAULT_PRODUCT,
  DEFAULT_QTY,
  describeUnknownSku,
  findProduct,
  MAX_QTY,
  type Product,
} from '../catalog';

/** The arguments that most tools share. The defaults make an untouched form worth sending. */
export const OrderLine = z.object({
  sku: z.string().default(DEFAULT_PRODUCT.sku).describe('Product code'),
  qty: z.int().min(1).max(MAX_QTY).default(DEFAULT_QTY).describe('Units wanted'),
});

/** The SDK turns what a tool throws into a result with `isError`. */
export function requireProduct(sku: string): Product {
  const product = findProduct(sku);
  if (!product) throw new Error(describeUnknownSku(sku));
  return product;
}

/** Sends nothing unless the caller gave a progress token. */
export async function reportProgress(
  { mcpReq }: ServerContext,
  progress: number,
  total: number,
  message: string,
): Promise<void> {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return;
  await mcpReq.notify({
    method: 'notifications/progress',
    params: { progressToken, progress, total, message },
  });
}
