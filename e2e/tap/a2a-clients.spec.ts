import { Message } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { ClientFactory as OlderClientFactory } from 'a2a-sdk-v03/client';
import { startA2aAgent, startA2aV03Agent } from '../servers';
import { expect, test } from '../support/fixtures';

const current = (text) =>
  Message.fromJSON({ messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }] });
const older = (text) => ({
  kind: 'message',
  messageId: crypto.randomUUID(),
  role: 'user',
  parts: [{ kind: 'text', text }],
});

const DIALECTS = {
  '1.0': [startA2aAgent, ClientFactory, current],
  0.3: [startA2aV03Agent, OlderClientFactory, older],
};

for (const [version, [start, Factory, messageOf]] of Object.entries(DIALECTS)) {
  for (const binding of ['JSONRPC', 'HTTP+JSON']) {
    test(`the user steers, cancels and answers tasks of the official A2A ${version} client, over ${binding}`, async ({
      ui,
      cli,
      serve,
    }) => {
      const agent = await serve(start({ bindings: [binding] }));
      const tap = cli(['tap', agent.url]);
      const client = await new Factory().createFromUrl(await tap.tapUrl());
      async function eventsOf(text) {
        let seen = '';
        for await (const event of client.sendMessageStream({ message: messageOf(text) }))
          seen += JSON.stringify(event);
        return seen;
      }

      const slow = eventsOf('slow 600 100');
      await ui.open(await tap.pageUrl());
      await ui.expectState('working');
      await expect(ui.connections).toContainText(`A2A ${version}`);
      expect(await ui.texts('kind:log')).toMatch(
        new RegExp(`card.* names ${agent.url}/\\w+\\. The client was given ${await tap.tapUrl()}`),
      );
      await ui.card.getByRole('textbox', { name: 'Reply' }).fill('go left');
      await ui.press('Steer');
      await expect(ui.card).toContainText('delivered');
      await ui.press('Cancel');
      await ui.expectState('canceled');
      expect(await slow).toContain('steered: go left');

      await eventsOf('ask');
      await ui.expectState('input-required');
      await ui.press('Approve');
      await expect(ui.card).toContainText('approved: yes');
      await expect(ui.cards).toHaveCount(2);
    });
  }
}
