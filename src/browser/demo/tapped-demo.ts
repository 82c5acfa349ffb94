import type { InterceptRule } from '../../core/intercept/api';
import type { Fetch } from '../../core/net/ports/fetch-sender';
import { createDemo } from '../../demo';
import { DEMO_ADDRESSES } from '../../demo/addresses';
import type { Clock } from '../../demo/clock';
import type { Upstream } from '../../demo/quoting/clients';
import type { PageTap, TapHost } from './page-tap';

/** It goes to the page's own hub, which no real tap joins. */
const FIRST_HOLD: InterceptRule = {
  id: 'demo-hold',
  filter: 'tool:hold_stock kind:request',
  action: 'hold',
  times: 1,
};

/** The demo, with a tap before each server that its quoting agent calls. The taps load with the first quote. */
export function createTappedDemo(loadHost: () => Promise<TapHost>, clock?: Clock): Fetch {
  function tapped(name: string, url: string, rule?: InterceptRule): Upstream {
    let tap: PageTap | undefined;
    return {
      url,
      async fetch(input, init) {
        const [host, { PageTap }] = await Promise.all([loadHost(), import('./page-tap')]);
        const onStart = rule && (() => host.hub.addRule(rule));
        tap ??= new PageTap(host, { name, caller: 'quoting-agent', address: url, upstream: demo, onStart });
        return tap.fetch(input, init);
      },
    };
  }

  const upstreams = {
    tools: tapped('quote-tools', DEMO_ADDRESSES.mcp, FIRST_HOLD),
    pricing: tapped('pricing-agent', DEMO_ADDRESSES.agent),
  };
  const demo: Fetch = createDemo(DEMO_ADDRESSES, { clock, upstreams });
  return demo;
}
