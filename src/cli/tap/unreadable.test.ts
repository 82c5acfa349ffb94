import { expect, it } from 'vitest';
import { startEngine } from '../../../e2e/support/in-process/engine';
import { sightingsIn } from '../../../e2e/support/tap/http-tap';
import { ANSWER_CHECK_MS } from '../../core/net/client/answer-watchdog';
import { TapLog } from './log';

const call = (id) => `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"ratio"}}\n`;
const answer = (id, ratio) => `{"jsonrpc":"2.0","id":${id},"result":{"content":[],"ratio":${ratio}}}\n`;

it.each(['stdio', 'an event stream'])(
  'a tapped call on %s says that its answer cannot be read',
  async (way) => {
    const log = new TapLog(way === 'stdio' ? 'stdio:node' : 'http://localhost/mcp');
    const isProcess = way === 'stdio';
    const begin = (request) => log.begin({ url: log.address, headers: [], ...request });
    const process = isProcess && begin({ method: 'START', channel: 'stdio' });
    if (process) process.respond({ status: 200, statusText: '', headers: [] });
    function send(id) {
      const seen = process || begin({ method: 'POST' });
      seen.record('client', Buffer.from(call(id)));
      if (!process) {
        seen.endRequest(true);
        seen.respond({ status: 200, statusText: '', headers: [['Content-Type', 'text/event-stream']] });
      }
      return (text) => seen.record('server', Buffer.from(process ? text : `data: ${text}\n`));
    }
    const [, reply] = [send(1), send(2)];
    reply(answer(2, 'NaN'));

    const { engine, clock } = startEngine();
    clock.hurry(ANSWER_CHECK_MS);
    void engine.observe(log.info, sightingsIn(log));
    const unreadable = { state: 'unknown', output: expect.stringContaining('“ratio” is NaN') };
    await expect.poll(() => engine.operations()).toMatchObject([{ state: 'working' }, unreadable]);
    reply(answer(2, 1));
    await expect
      .poll(() => engine.operations())
      .toMatchObject([{ state: 'working' }, { state: 'completed' }]);
  },
);
