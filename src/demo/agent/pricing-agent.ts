import type { Clock } from '../clock';
import { Negotiator } from './executor';
import type { Agent } from './routes';

export const pricingAgent = (clock: Clock): Agent => ({
  about: {
    name: 'pricing-agent',
    description: 'Negotiates with made-up suppliers. It follows a script, and can be steered while it works.',
    skills: [
      {
        id: 'negotiate',
        name: 'Negotiate a price',
        description: 'Steer it by delivery, price or quantity',
        tags: ['purchasing', 'pricing'],
        examples: ['Negotiate 480 × VLV-220', 'Find the cheapest 1000 × GSK-075'],
      },
      {
        id: 'rush-order',
        name: 'Rush an order',
        description: 'Puts the delivery date first',
        tags: ['purchasing', 'delivery'],
        examples: ['Get 40 × PMP-310 as fast as possible'],
      },
    ],
  },
  executor: new Negotiator(clock),
});
