export const CARD_VERSION = '1.0.0';

/** The agent card in wire form. */
export function describeAgent(endpoint: string): object {
  return {
    name: 'pricing-agent',
    description: 'Negotiates with made-up suppliers. It follows a script, and can be steered while it works.',
    version: CARD_VERSION,
    supportedInterfaces: [{ url: endpoint, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming: true },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/markdown'],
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
  };
}
