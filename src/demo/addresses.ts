/** Names under .invalid never resolve, so nothing meant for the demo can reach a real host. */
export const DEMO_ADDRESSES = {
  mcp: 'https://quote-tools.demo.invalid/mcp',
  agent: 'https://pricing-agent.demo.invalid',
  quoting: 'https://quoting-agent.demo.invalid',
};

export const isDemoUrl = (url: string): boolean => new URL(url).hostname.endsWith('.demo.invalid');
