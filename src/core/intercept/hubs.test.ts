import { expect, test } from 'vitest';
import { clock } from '../../browser/clock';
import { Hub } from './hub';
import { Hubs, NO_TAP } from './hubs';
import { answerForHub, remoteHub } from './remote-hub';

const rule = (id, times) => ({ id, filter: id, action: 'hold', times });

function tapOn(hub, id) {
  const tap = { settings: undefined, released: [] };
  const control = {
    configure: async (settings) => void (tap.settings = settings),
    release: async (held) => void tap.released.push(held),
  };
  return Object.assign(tap, hub.join(id, control));
}

/** A page, whose calls to its companion go through JSON as they do on the relay. */
function pageOf(companion) {
  const own = new Hub();
  const hubs = new Hubs(own, () => {});
  let close;
  const closed = new Promise((_, reject) => (close = reject));
  const answers = [];
  async function ask(call) {
    const answer = await Promise.race([closed, answerForHub(companion, JSON.stringify(call))]);
    answers.push(answer);
    return JSON.parse(answer).result;
  }
  const following = companion && hubs.followCompanion(remoteHub(ask, clock));
  return { own, hubs, answers, cutOff: () => (close(new Error('closed')), following) };
}

test('with no tap and no companion, a rule is refused with what to do', async () => {
  await expect(pageOf().hubs.addRule(rule('a'))).rejects.toThrow(NO_TAP);
});

test('one rule acts inside the page and on the companion’s taps, with one count', async () => {
  const companion = new Hub();
  const { own, hubs } = pageOf(companion);
  const [inside, outside] = [tapOn(own, 'inside'), tapOn(companion, 'outside')];
  await hubs.addRule(rule('a', 2));
  expect([inside.settings.rules, outside.settings.rules]).toEqual([[rule('a', 2)], [rule('a', 2)]]);
  expect([await inside.claim('a'), await outside.claim('a'), await inside.claim('a')]).toEqual([
    true,
    true,
    false,
  ]);
});

test('the demo’s own settings never reach a real tap, nor look as if they did', async () => {
  const companion = new Hub();
  const { own, hubs } = pageOf(companion);
  const real = tapOn(companion, 'real');
  await Promise.all([own.addRule(rule('demo')), own.holdDestructiveTools(true)]);
  await hubs.refresh();
  expect(real.settings).toEqual({ rules: [], holdsDestructiveTools: false });
  expect(hubs.state).toMatchObject({ rules: [{ id: 'demo', isLocal: true }], holdsDestructiveTools: false });
});

test('a second page sees what is held, whose text it is sent once, and only one page decides', async () => {
  const companion = new Hub();
  const tap = tapOn(companion, 'tap');
  tap.report({ added: [{ id: 'm', tap: 'tap', since: 0, text: 'a long text' }], ended: [] });
  const pages = [pageOf(companion), pageOf(companion)];
  for (const { hubs } of pages) await hubs.refresh();
  const [{ hubs, answers }] = pages;
  answers.length = 0;
  await hubs.addRule(rule('a'));
  expect(hubs.state.held).toMatchObject([{ text: 'a long text' }]);
  expect(answers.join()).not.toContain('a long text');
  const outcomes = await Promise.allSettled(pages.map((page) => page.hubs.release('m', 'forward')));
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
  expect(tap.released).toEqual(['m']);
});

test('a page is sent only what has changed among the held, and all of it once it has fallen behind', async () => {
  const companion = new Hub();
  const tap = tapOn(companion, 'tap');
  const answers = [];
  async function ask(call) {
    answers.unshift(JSON.parse(await answerForHub(companion, JSON.stringify(call))).result);
    return answers[0];
  }
  const [quick, slow] = [remoteHub(ask, clock), remoteHub(ask, clock)];
  const message = (n) => ({ id: `m${n}`, since: n });
  tap.report({ added: [0, 1, 2].map(message), ended: [] });
  for (const page of [quick, slow]) await page.state();
  for (let n = 3; n < 40; n++) {
    const change = { added: [message(n)], ended: [`m${n - 2}`] };
    tap.report(change);
    expect(await quick.state()).toEqual(await companion.state());
    expect(answers[0]).toMatchObject(change);
  }
  expect((await slow.state()).held).toEqual([0, 38, 39].map(message));
});

test('releases that come together share their questions, and each sees its own outcome', async () => {
  const companion = new Hub();
  const added = Array.from({ length: 100 }, (_, since) => ({ id: `m${since}`, since }));
  tapOn(companion, 'tap').report({ added, ended: [] });
  const { hubs, answers } = pageOf(companion);
  await hubs.refresh();
  async function release(message) {
    await hubs.release(message.id, 'forward');
    expect(hubs.state.held).not.toContainEqual(message);
  }
  await Promise.all(added.map(release));
  expect(answers.filter((answer) => answer.includes('version')).length).toBeLessThan(10);
});

test('gives up on a companion that is frozen, but not on waiting for its next change', async () => {
  const timers = [];
  const hub = remoteHub(() => new Promise(() => {}), { after: (_, callback) => timers.push(callback) });
  const calls = [hub.addRule(rule('a')), hub.state()];
  void hub.state(1);
  expect(timers.map((fire) => fire())).toHaveLength(2);
  for (const call of calls) await expect(call).rejects.toThrow('does not answer');
});

test('says that the companion has stopped while it had rules', async () => {
  const { hubs, cutOff } = pageOf(new Hub());
  await hubs.addRule(rule('a'));
  await cutOff();
  expect(hubs.state).toMatchObject({ rules: [], isCutOff: true });
  await expect(hubs.removeRule('a')).rejects.toThrow('The companion has stopped');
});
