import { execFileSync } from 'node:child_process';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CONTROL, startHostileAgent, startHostileMcp } from '../../../../../e2e/servers';
import { connected, startEngine } from '../../../../../e2e/support/in-process/engine';
import { readRecording } from '../../../formats/read-recording';
import { reportText } from '../../../formats/report/write';

const SHOWN = String.raw`\u202e\u001b]0;title\u0007\u009b2J`;

/** A whole operation, whose second request repeats the server's text. */
async function talk(start, begin, end) {
  const app = await connected(start());
  const id = await begin(app);
  await app.until(id, { state: 'input-required' });
  while (app.card(id).question) app.engine.approve(id);
  await app.until(id, { state: end });
  await expect.poll(() => app.engine.totals().openRequests).toBe(0);
  onTestFinished(() => {
    expect(app.server.bait.received).toEqual([]);
    expect(['polluted' in {}, 'polluted' in Object]).toEqual([false, false]);
  });
  return { ...app, exported: async (format) => new Response(await app.engine.exported({ format })) };
}

describe.each([
  ['MCP', () => talk(startHostileMcp, (app) => app.run('ask'), 'completed')],
  ['A2A', () => talk(startHostileAgent, (app) => app.message(app.connection, 'go'), 'failed')],
])('a hostile %s server', (_, start) => {
  it('adds no markup or control to a report', async () => {
    const report = await (await start()).engine.report();
    const [text, markdown, junit] = ['text', 'markdown', 'junit'].map((format) => reportText(report, format));
    const html = renderToStaticMarkup(createElement(ReactMarkdown, {}, markdown));
    for (const written of [text, html, junit]) {
      expect(written).not.toMatch(CONTROL);
      expect(written).toContain(SHOWN);
    }
    expect(markdown).not.toMatch(/(?<!\\)<|^forged/m);
    expect(html).not.toMatch(/<img|<code|<strong>start|<a href="(?!https:[^>]*>Specification<)/);
    expect(junit).not.toMatch(
      /<(?!\?xml|\/?(test(suites?|case)|failure|skipped|system-out)\b)|&(?!#\d\d;)|]]>/,
    );
  });

  it('adds no statement to a Mermaid diagram', async () => {
    const [, ...lines] = (await (await start()).engine.mermaid('')).trim().split('\n  ');
    expect(lines.join()).toContain('#92;u202e');
    for (const line of lines)
      expect(line).toMatch(
        /^(participant \w+ as|Note over [\w,]+:|\w+-[->x)]+\w+:) (#\d+;|[^\p{C}#;<>%`$"])+$/u,
      );
  });

  it('adds nothing to what a snippet does', async () => {
    const { engine, shown, server } = await start();
    const { row } = (await shown('kind:request dir:out')).at(-1);
    const [curl, script] = await Promise.all(
      ['curl', 'fetch'].map((kind) => engine.snippet(row, kind, true)),
    );
    expect(curl + script).not.toMatch(CONTROL);
    const sent = server.received.at(-1).text;
    expect(sent).toContain('$(echo ran)');
    const lastArgument = 'curl() { printf %s "${@: -1}"; }';
    expect(execFileSync('bash', ['-c', `${lastArgument}\n${curl}`], { encoding: 'utf8' })).toBe(sent);
    expect(JSON.parse(/^ {2}body: (.*),$/m.exec(script)[1])).toBe(sent);
  });

  it.each(['wirelens', 'har'])('loses nothing on the way through a %s file', async (format) => {
    const { exported, rows } = await start();
    const copy = startEngine();
    await copy.engine.load(await readRecording((await exported(format)).body));
    expect(await copy.rows('dir:in')).toEqual(await rows('dir:in'));
    const har = await new Response(await copy.engine.exported({ format: 'har' })).json();
    const names = har.log.entries.at(-1).response.headers.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(['__proto__', 'constructor']));
  });

  it('adds no span or key to a trace', async () => {
    const { resourceSpans } = await (await (await start()).exported('otlp')).json();
    const [{ attributes }, ...others] = resourceSpans[0].scopeSpans[0].spans;
    expect(others).toEqual([]);
    for (const { key } of attributes) expect(key).toMatch(/^[a-z][\w.]+$/);
  });
});
