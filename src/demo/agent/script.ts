// What the agent says. A paragraph is a Markdown block or a list item, so a steer can come between any two.
import { listPrice, money, roundToCents, SUPPLIERS, type Supplier } from '../catalog';
import { GOALS, type Terms } from './terms';

export interface Paragraph {
  markdown: string;
  /** A silence after it. */
  pauseMs?: number;
}

export function survey(terms: Terms): Paragraph[] {
  const { product, qty } = terms;
  return [
    { markdown: `## ${qty} × ${product.sku}\n\n` },
    { markdown: `The list price at this quantity is ${money(listPrice(product, qty))}. Opening offers:\n\n` },
    ...Object.values(SUPPLIERS).map((supplier) => ({
      markdown: `- ${supplier.name} asks ${money(priceAfter(0.25, supplier, terms))}, delivered ${supplier.delivery}.\n`,
    })),
  ];
}

export function bargain(terms: Terms): Paragraph[] {
  const supplier = SUPPLIERS[terms.preference];
  const price = (concession: number): string => money(priceAfter(concession, supplier, terms));
  return [
    { markdown: `\n### Talks with ${supplier.name}\n\n` },
    { markdown: `They are the best choice for ${GOALS[terms.preference]}.\n\n` },
    { markdown: `- I offer ${price(1.5)} a unit for all ${terms.qty}.\n` },
    { markdown: `- They come down to ${price(0.6)}, with freight on top.\n` },
    { markdown: `- I offer ${price(1.2)} with freight included, and wait.\n`, pauseMs: 1200 },
    { markdown: `- They include freight and settle at ${price(1)}.\n` },
    { markdown: `- They confirm delivery on ${supplier.delivery}.\n` },
  ];
}

/** A remark that interrupts the script, such as the reply to a steer. */
export function aside(note: string): string {
  return `\n> ${note}\n\n`;
}

export function conclusion(terms: Terms): string {
  return `\n**Best offer:** ${describeOffer(terms)}, from ${SUPPLIERS[terms.preference].name}.\n\n`;
}

export function question(terms: Terms): string {
  return `The best offer is ${describeOffer(terms)}. Accept it?`;
}

export function confirmation(terms: Terms): string {
  const supplier = SUPPLIERS[terms.preference];
  const total = money(priceAfter(1, supplier, terms) * terms.qty);
  return `## Order confirmed

- ${terms.qty} × ${terms.product.sku} from ${supplier.name}
- ${describeOffer(terms)}
- ${total} in total
`;
}

function describeOffer(terms: Terms): string {
  const supplier = SUPPLIERS[terms.preference];
  return `${money(priceAfter(1, supplier, terms))} a unit, delivered ${supplier.delivery}`;
}

/** The unit price with a share of the supplier's discount taken off; 1 is where it settles. */
function priceAfter(concession: number, { discount }: Supplier, { product, qty }: Terms): number {
  return roundToCents(listPrice(product, qty) * (1 - discount * concession));
}
