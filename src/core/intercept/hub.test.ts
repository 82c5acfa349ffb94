import { describe, expect, it } from 'vitest';
import type { HeldMessage, InterceptRule, InterceptSettings, Release } from './api';
import { Hub, NO_LONGER_HELD, RULE_GONE } from './hub';

const rule = (id: string, times?: number): InterceptRule => ({ id, filter: id, action: 'hold', times });

const message = (id: string, tap: string, since = 0): HeldMessage => ({
  id,
  tap,
  since,
  dir: 'out',
  text: '{}',
  protocol: 'mcp',
  reason: 'a rule',
  isRequest: true,
});

function join(hub: Hub, id: string, earlier?: InterceptRule[]) {
  const got = { settings: undefined as InterceptSettings | undefined, releases: [] as [string, Release][] };
  const control = {
    async configure(settings: InterceptSettings) {
      await Promise.resolve();
      got.settings = settings;
    },
    release: async (held: string, how: Release) => void got.releases.push([held, how]),
    cancel: async () => {},
  };
  return { got, control, ...hub.join(id, control, earlier) };
}

describe('the hub', () => {
  it('has a rule in force on every tap when it resolves, and gives it to one that joins later', async () => {
    const hub = new Hub();
    const early = join(hub, 'early');
    await hub.addRule(rule('a'));
    expect(early.got.settings?.rules).toEqual([rule('a')]);
    const late = join(hub, 'late');
    await late.configured;
    expect(late.got.settings?.rules).toEqual([rule('a')]);
  });

  it('counts a rule’s times across taps', async () => {
    const hub = new Hub();
    const [one, other] = [join(hub, 'one'), join(hub, 'other')];
    await hub.addRule(rule('a', 2));
    expect(await one.claim('a')).toBe(true);
    expect((await hub.state()).rules).toEqual([rule('a', 1)]);
    expect(await Promise.all([other.claim('a'), one.claim('a')])).toEqual([true, false]);
    expect((await hub.state()).rules).toEqual([]);
    await expect(hub.changeRule(rule('a', 5))).rejects.toThrow(RULE_GONE);
  });

  it('keeps a changed rule in its place', async () => {
    const hub = new Hub();
    await Promise.all([hub.addRule(rule('a')), hub.addRule(rule('b')), hub.changeRule(rule('a', 3))]);
    expect(hub.settings.rules).toEqual([rule('a', 3), rule('b')]);
  });

  it('lets only the first of two decisions reach the tap that holds the message', async () => {
    const hub = new Hub();
    const [one, other] = [join(hub, 'one'), join(hub, 'other')];
    one.report({ added: [message('late', 'one', 2)], ended: [] });
    other.report({ added: [message('early', 'other', 1)], ended: [] });
    expect((await hub.state()).held.map(({ id }) => id)).toEqual(['early', 'late']);
    const first = hub.release('early', 'drop');
    await expect(hub.release('early', 'forward')).rejects.toThrow(NO_LONGER_HELD);
    await first;
    await expect(hub.release('early', 'forward')).rejects.toThrow(NO_LONGER_HELD);
    expect([one.got.releases, other.got.releases]).toEqual([[], [['early', 'drop']]]);
  });

  it('keeps a message whose release the tap refused', async () => {
    const hub = new Hub();
    const tap = join(hub, 'tap');
    tap.report({ added: [message('m', 'tap')], ended: [] });
    tap.control.release = () => Promise.reject(new Error('Only a request can be answered.'));
    await expect(hub.release('m', { result: {} })).rejects.toThrow('Only a request');
    tap.control.release = async () => {};
    await expect(hub.release('m', 'forward')).resolves.toBeUndefined();
  });

  it('adopts the rules that taps bring, but nothing that the user has since undone', async () => {
    const hub = new Hub();
    const earlier = [rule('a'), rule('b', 2)];
    const fresh = join(hub, 'fresh');
    await join(hub, 'first', earlier).configured;
    expect(fresh.got.settings?.rules).toEqual(earlier);
    await hub.removeRule('a');
    const second = join(hub, 'second', earlier);
    await second.configured;
    expect(second.got.settings?.rules).toEqual([rule('b', 2)]);
  });

  it('wakes a page when a tap leaves, and is not misled by the end of a tap’s old link', async () => {
    const hub = new Hub();
    const [old, current] = [join(hub, 'tap'), join(hub, 'tap')];
    current.report({ added: [message('m', 'tap')], ended: [] });
    old.leave();
    const { version, held } = await hub.state();
    expect(held).toHaveLength(1);
    const next = hub.state(version);
    current.leave();
    expect(await next).toMatchObject({ taps: [], held: [] });
  });
});
