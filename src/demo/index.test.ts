import { afterEach, describe, expect, it, vi } from 'vitest';
import { DEMO_ADDRESSES } from './addresses';
import { createDemo } from './index';
import { DemoClient, resultOf, userMessage } from '../../e2e/support/in-process/demo';

const CARD_PATH = '/.well-known/agent-card.json';

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

describe('routing', () => {
  it('serves a cacheable card that names the endpoint', async () => {
    const demo = createDemo(DEMO_ADDRESSES);
    const response = await demo(new Request(DEMO_ADDRESSES.agent + CARD_PATH));
    const { supportedInterfaces, skills } = await response.json();
    expect(supportedInterfaces[0].url).toBe(`${DEMO_ADDRESSES.agent}/a2a`);
    expect(skills[0].examples[0]).toBe('Negotiate 480 × VLV-220');
    const headers = { 'If-None-Match': response.headers.get('ETag') ?? '' };
    expect((await demo(new Request(DEMO_ADDRESSES.agent + CARD_PATH, { headers }))).status).toBe(304);
  });

  it.each([
    new URL(CARD_PATH, DEMO_ADDRESSES.mcp).href,
    `${DEMO_ADDRESSES.agent}/mcp`,
    `${DEMO_ADDRESSES.agent}/`,
  ])('has nothing at %s', async (url) => {
    expect((await createDemo(DEMO_ADDRESSES)(new Request(url))).status).toBe(404);
  });

  it.each(['http://127.0.0.1:7000', 'http://localhost:7000'])(
    'serves both on a shared port, as %s',
    async (origin) => {
      const demo = createDemo({
        mcp: 'http://127.0.0.1:7000/mcp',
        agent: 'http://127.0.0.1:7000',
        quoting: 'http://127.0.0.1:7000/quoting',
      });
      expect((await demo(new Request(origin + CARD_PATH))).status).toBe(200);
      const card = await (await demo(new Request(`${origin}/quoting${CARD_PATH}`))).json();
      expect(card.supportedInterfaces[0].url).toBe('http://127.0.0.1:7000/quoting/a2a');
      expect((await demo(new Request(`${origin}/mcp`))).status).toBe(405);
    },
  );
});

describe("the agent's JSON-RPC binding", () => {
  it.each([
    ['text that is not JSON', '{', -32700],
    ['JSON that is not a request', '[]', -32600],
    ['a request with no version header', '{"jsonrpc":"2.0","id":1,"method":"ListTasks","params":{}}', -32009],
  ])('refuses %s', async (_name, body, code) => {
    const response = await createDemo(DEMO_ADDRESSES)(
      new Request(`${DEMO_ADDRESSES.agent}/a2a`, { method: 'POST', body }),
    );
    expect((await response.json()).error.code).toBe(code);
  });

  it('refuses a file part', async () => {
    const message = { ...userMessage(''), parts: [{ raw: 'aGk=' }] };
    const response = await new DemoClient().a2a('SendMessage', { message });
    expect((await response.json()).error.code).toBe(-32005);
  });

  it('lists tasks by the page', async () => {
    const demo = new DemoClient();
    for (const text of ['one', 'two', 'three']) {
      await demo.a2a('SendMessage', {
        message: userMessage(text),
        configuration: { returnImmediately: true },
      });
    }
    const all = await resultOf(demo.a2a('ListTasks', {}));
    const first = await resultOf(demo.a2a('ListTasks', { pageSize: 2 }));
    const second = await resultOf(demo.a2a('ListTasks', { pageSize: 2, pageToken: first.nextPageToken }));
    expect([...first.tasks, ...second.tasks]).toEqual(all.tasks);
    expect(second).toMatchObject({ nextPageToken: '', totalSize: 3 });
  });

  it('keeps a quiet stream alive until its request is aborted', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const [set, clear] = [vi.spyOn(globalThis, 'setTimeout'), vi.spyOn(globalThis, 'clearTimeout')];
    const abort = new AbortController();
    const response = await new DemoClient().a2a(
      'SendStreamingMessage',
      { message: userMessage('go') },
      abort.signal,
    );
    let text = '';
    const sink = new WritableStream<string>({ write: (chunk) => void (text += chunk) });
    const reading = response.body?.pipeThrough(new TextDecoderStream()).pipeTo(sink);

    await vi.advanceTimersByTimeAsync(20_000);
    expect(text.match(/^: keep-alive$/gm)).toHaveLength(2);
    abort.abort();
    await expect(reading).rejects.toMatchObject({ name: 'AbortError' });
    // Not a count of all timers, since what earlier files left running in this process sets some too.
    const next = set.mock.calls.findLastIndex(([, delay]) => delay === 15_000);
    expect(clear).toHaveBeenCalledWith(set.mock.results[next].value);
  });
});
