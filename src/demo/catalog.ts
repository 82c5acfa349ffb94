// The made-up distributor that both servers work for.

interface Tier {
  minQty: number;
  unitPrice: number;
}

export interface Product {
  sku: string;
  name: string;
  /** In order of rising quantity. */
  tiers: [Tier, ...Tier[]];
}

export interface Supplier {
  name: string;
  stock: number;
  delivery: string;
  /** The share of the list price that it gives up when pressed. */
  discount: number;
}

export type Preference = 'speed' | 'balance' | 'price';

export const DEFAULT_PRODUCT = product('VLV-220', 'Brass ball valve', [12.9, 12.1, 11.4]);
export const DEFAULT_QTY = 480;
export const MAX_QTY = 100_000;

export const PRODUCTS: Product[] = [
  DEFAULT_PRODUCT,
  product('PMP-310', 'Circulation pump', [148, 139.5, 131]),
  product('GSK-075', 'Flange gasket', [1.8, 1.55, 1.3]),
];

/** Each supplier is the best choice for one preference. */
export const SUPPLIERS: Record<Preference, Supplier> = {
  speed: { name: 'Supplier A', stock: 600, delivery: '20 February', discount: 0.048 },
  balance: { name: 'Supplier B', stock: 2400, delivery: '9 March', discount: 0.088 },
  price: { name: 'Supplier C', stock: 150, delivery: '6 April', discount: 0.127 },
};

export function findProduct(sku: string): Product | undefined {
  return PRODUCTS.find((known) => known.sku === sku.trim().toUpperCase());
}

export function describeUnknownSku(sku: string): string {
  return `Unknown SKU "${sku}". Known SKUs: ${PRODUCTS.map((known) => known.sku).join(', ')}.`;
}

export function listPrice({ tiers }: Product, qty: number): number {
  return (tiers.findLast(({ minQty }) => qty >= minQty) ?? tiers[0]).unitPrice;
}

export function roundToCents(amount: number): number {
  return Math.round(amount * 100) / 100;
}

export function money(amount: number): string {
  return amount.toFixed(2);
}

function product(sku: string, name: string, [single, box, pallet]: [number, number, number]): Product {
  return {
    sku,
    name,
    tiers: [
      { minQty: 1, unitPrice: single },
      { minQty: 100, unitPrice: box },
      { minQty: 400, unitPrice: pallet },
    ],
  };
}
